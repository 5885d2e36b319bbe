package html

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gattina/benchmark"
	"gattina/benchmark/report"
	"gattina/check"
)

// openStories is how many stories of a section show at first. The rest are a click away.
const openStories = 25

// A section lists the stories whose gravest finding is of one group.
type section struct {
	Group       check.Group
	Total       int
	First, More []benchmark.Story
	// Unlisted counts those that the audit had no room for.
	Unlisted int
}

// WriteAudit writes an audit as a page in a language: the totals, the worst stories with
// their faulty words marked beside the evidence, and the rates by source, author and field.
func WriteAudit(w io.Writer, a *benchmark.Audit, language check.Language) error {
	say := phrasesIn(language)
	var sections []section
	for _, group := range []check.Group{check.Fact, check.Doubt, check.Style} {
		stories := slices.DeleteFunc(slices.Clone(a.Worst), func(s benchmark.Story) bool { return s.Gravest != group })
		first := min(len(stories), openStories)
		sections = append(sections, section{group, a.Gravest[group], stories[:first], stories[first:], a.Gravest[group] - len(stories)})
	}
	fields := a.ByField()
	for i := range fields {
		fields[i].Name = say(fields[i].Name)
	}
	rateTable := rater{say, a.Signature == ""}.table
	rates := []report.Table{rateTable("source", a.BySource()), rateTable("author", a.ByAuthor())}
	if len(fields) > 1 {
		rates = append(rates, rateTable("field", fields))
	}
	if models := a.ByModel(); len(models) > 1 {
		rates = append(rates, rateTable("model", models))
	}
	checked, clean := a.Rows-a.Failed-a.Unchecked, a.Gravest[""]
	return execute(w, "audit.html", template.FuncMap{"say": say, "marked": marked, "isLink": isLink}, struct {
		*benchmark.Audit
		Language                         check.Language
		Sections                         []section
		Checked, Flagged, Clean, NotRead int
		Rates                            []report.Table
	}{a, cmp.Or(language, check.English), sections, checked, checked - clean, clean, a.Failed + a.Unchecked + a.Skipped,
		slices.DeleteFunc(rates, func(t report.Table) bool { return t.Rows == nil })})
}

// A rater words tables of rates.
type rater struct {
	say       phrases
	styleOnly bool // no article was read, so a rate of errors would be a false zero
}

// table has no rows if the stories name no source, or no author.
func (r rater) table(by string, standings []benchmark.Standing) report.Table {
	say := r.say
	t := report.Table{Title: say("by " + by), Caption: say("rates caption"), Labels: 1}
	if len(standings) == 1 && standings[0].Name == "" {
		return t
	}
	t.Header = []string{say(by), say("checked"), say("with fact"), say("with doubt"), say("with style"), say("not checked")}
	count := func(share benchmark.Estimate) int {
		if share.N == 0 {
			return 0
		}
		return int(math.Round(share.Mean * float64(share.N)))
	}
	slices.SortFunc(standings, func(a, b benchmark.Standing) int {
		return cmp.Or(count(b.Findings.Fact)-count(a.Findings.Fact), count(b.Findings.Doubt)-count(a.Findings.Doubt), b.N-a.N, strings.Compare(a.Name, b.Name))
	})
	for _, s := range standings {
		if r.styleOnly {
			s.Findings.Fact.N, s.Findings.Doubt.N = 0, 0
		}
		row := t.Add(report.Cells(cmp.Or(s.Name, say("unnamed")), strconv.Itoa(s.N)))
		for _, share := range []benchmark.Estimate{s.Findings.Fact, s.Findings.Doubt, s.Findings.Style} {
			cell := report.Cell{Text: "–"}
			if share.N > 0 {
				cell = report.Cell{Text: fmt.Sprintf("%.1f%%", 100*share.Mean), Margin: fmt.Sprintf("(%d)", count(share))}
			}
			row.Cells = append(row.Cells, cell)
		}
		row.Cells = append(row.Cells, report.Cell{Text: strconv.Itoa(s.Failed)})
	}
	return t
}

// A piece is a stretch of a text, with the group of the gravest finding that covers it, if any.
type piece struct {
	Text  string
	Group check.Group
}

// marked cuts a text at the edges of its findings, which come gravest first.
func marked(t benchmark.Text) (pieces []piece) {
	runes := []rune(t.Text)
	groupAt := func(at int) check.Group {
		for _, f := range t.Findings {
			// A fault of style in the whole text, such as its length, would hide every other mark.
			whole := f.Group == check.Style && f.Span.End-f.Span.Start >= len(runes)
			if f.Span.Start <= at && at < f.Span.End && !whole {
				return f.Group
			}
		}
		return ""
	}
	for start, end := 0, 0; start < len(runes); start = end {
		for end < len(runes) && groupAt(end) == groupAt(start) {
			end++
		}
		pieces = append(pieces, piece{string(runes[start:end]), groupAt(start)})
	}
	return pieces
}

func isLink(url string) bool {
	return strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")
}
