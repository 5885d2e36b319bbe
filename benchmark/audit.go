package benchmark

import (
	"cmp"
	"fmt"
	"slices"

	"gattina"
	"gattina/check"
	"gattina/internal/text"
)

// These limits keep an audit's memory, and its page, the same size for an archive of any length.
const (
	mostStories   = 1000 // with findings
	mostUnchecked = 200
	mostNames     = 1000 // sources or authors; the rest are totalled as one
	mostTexts     = 8    // of one story
	mostFindings  = 12   // of one text
	mostRunes     = 1000 // of a text, a message or its evidence
)

// An Audit totals the rows of [Check] for an editor, and keeps the worst stories. The zero value is
// ready to use. Package benchmark/html writes it as a page.
type Audit struct {
	Summary
	// Worst are the stories with findings, up to a thousand of them. Those with a fact finding come first, then
	// those with a doubt, and within each group those that their articles are least likely to support.
	Worst []Story
	// NotChecked are the first stories that failed or have no article.
	NotChecked []Story
	// Gravest counts all the stories by their gravest finding. Those with none are under "".
	Gravest map[check.Group]int
	// Remarks tell the reader about the input, such as what was left out of it.
	Remarks []string

	sources, authors, writers, fields groups
}

// A Story is what an audit keeps of a row. Its texts are as they were judged, so the findings' Start and End refer to them.
type Story struct {
	ID, Where, Source, Author, URL string
	// Texts are the headline, and those of the other fields that have findings.
	Texts []Text
	// Gravest is the group of its gravest finding.
	Gravest check.Group
	// Error says why a failed row was not checked.
	Error       string
	SummaryOnly bool

	facts    float64
	findings int
}

// Add counts a row from [Check].
func (a *Audit) Add(s Scored) error {
	if err := a.Summary.Add(s); err != nil {
		return err
	}
	story, measures := Story{Gravest: gravest(s.Result), facts: s.Result.Scores[gattina.Facts], findings: len(s.Result.Findings)}, measuresOf(s)
	if s.unchecked {
		measures = nil // or a story with no article would count as one with no fault
	}
	a.sources.bounded(s.Row.Source).add(measures)
	a.authors.bounded(s.Row.Author).add(measures)
	a.writers.bounded(s.Row.Model).add(measures)
	if measures == nil {
		if len(a.NotChecked) < mostUnchecked {
			a.NotChecked = append(a.NotChecked, story.of(s))
		}
		return nil
	}
	for _, t := range s.Texts {
		a.fields.bounded(string(t.Field)).add(measuresOf(Scored{Result: gattina.Result{Findings: t.Findings}}))
	}
	if a.Gravest == nil {
		a.Gravest = map[check.Group]int{}
	}
	a.Gravest[story.Gravest]++
	// A story goes after those that are just as bad.
	at, _ := slices.BinarySearchFunc(a.Worst, story, func(kept, next Story) int { return cmp.Or(compareStories(kept, next), -1) })
	if story.Gravest != "" && at < mostStories {
		a.Worst = slices.Insert(a.Worst[:min(len(a.Worst), mostStories-1)], at, story.of(s))
	}
	return nil
}

// BySource returns the shares of each source's stories that have findings. Failed counts those that were not checked.
func (a *Audit) BySource() []Standing { return a.sources.standings() }

// ByAuthor is [Audit.BySource] for authors.
func (a *Audit) ByAuthor() []Standing { return a.authors.standings() }

// ByModel is [Audit.BySource] for the models that wrote the headlines.
func (a *Audit) ByModel() []Standing { return a.writers.standings() }

// ByField returns the shares of headlines, kickers and so on that have findings.
func (a *Audit) ByField() []Standing { return a.fields.standings() }

func (g *groups) bounded(name string) *totals {
	if name = clipText(name); len(g.list) >= mostNames && g.byName[name] == nil {
		name = "…"
	}
	return g.get(name, keepNone)
}

var gravestFirst = []check.Group{check.Fact, check.Doubt, check.Style}

func gravest(r gattina.Result) check.Group {
	if i := slices.IndexFunc(gravestFirst, r.Has); i >= 0 {
		return gravestFirst[i]
	}
	return ""
}

func compareStories(a, b Story) int {
	if a.Gravest == check.Style && b.Gravest == check.Style {
		return b.findings - a.findings
	}
	return cmp.Or(slices.Index(gravestFirst, a.Gravest)-slices.Index(gravestFirst, b.Gravest), cmp.Compare(a.facts, b.facts), b.findings-a.findings)
}

// of fills in a story's texts. They are copies, since a part of a row would keep all of it in memory.
func (story Story) of(s Scored) Story {
	row := s.Row
	story.ID, story.Where, story.URL = clipText(row.ID), row.Where(), clipText(row.Fields.Text("url"))
	story.Source, story.Author, story.Error, story.SummaryOnly = clipText(row.Source), clipText(row.Author), clipText(row.Error), row.SummaryOnly
	if row.Failed() {
		s.Texts = []Text{{Field: check.Headline, Text: cmp.Or(row.Headline(), row.Title)}}
	}
	for i, t := range s.Texts {
		if i > 0 && len(t.Findings) == 0 || len(story.Texts) == mostTexts {
			continue
		}
		t.Text, t.Findings = clipText(text.Headline(t.Text)), slices.Clone(t.Findings[:min(len(t.Findings), mostFindings)])
		for j := range t.Findings {
			f := &t.Findings[j]
			f.Span.Text, f.Message, f.Evidence = clipText(f.Span.Text), clipText(f.Message), clipText(f.Evidence)
		}
		story.Texts = append(story.Texts, t)
	}
	return story
}

func clipText(s string) string { return clip(s, mostRunes) }

// clip returns a copy of s, cut to a number of characters.
func clip(s string, runes int) string {
	clipped := fmt.Sprintf("%.*s", runes, s)
	if len(clipped) < len(s) {
		return clipped + "…"
	}
	return clipped
}
