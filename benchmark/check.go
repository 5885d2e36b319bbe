package benchmark

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"gattina"
	"gattina/check"
	"gattina/dataset"
	"gattina/internal/text"
)

// NoteSummaryOnly is the code of the note on a row whose article is only a feed's summary.
const NoteSummaryOnly = "summary_only"

var (
	noArticle   = gattina.Note{Code: "no_article", Message: "there is no article, so only the style was checked"}
	summaryOnly = gattina.Note{Code: NoteSummaryOnly, Message: "the item has only a summary, so it was checked against that"}
)

// CheckOptions adjust [Check]. The zero value suits a Judge with the default options.
type CheckOptions struct {
	// Rules check the style of the rows that the scorer is not asked about. Give the Judge the same, as Options.Check.
	Rules check.Options
	// StyleOnly leaves the articles unread. The scorer may then be nil.
	StyleOnly bool
}

// A Text is the headline or another field of a checked row, as it was given, with its own findings.
type Text struct {
	Field check.Field
	// Column names the text's column. It is empty for the headline.
	Column, Text string
	Findings     []check.Finding
}

// Check yields each row with what is wrong with its headline, kicker, standfirst, SEO title and push text,
// in the way that [Score] yields scores. A result has the findings of all those texts, and the lowest of
// their facts scores. The scorer must compute [gattina.Facts], and need compute nothing else.
func Check(ctx context.Context, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error], opts CheckOptions) iter.Seq2[Scored, error] {
	style, err := check.New(opts.Rules)
	if err == nil && scorer == nil && !opts.StyleOnly {
		err = errors.New("checking facts needs a scorer")
	}
	if err != nil {
		return func(yield func(Scored, error) bool) { yield(Scored{}, err) }
	}
	return stream(ctx, rows, func(ctx context.Context, batch []Scored) error {
		var items []gattina.Item
		var waiting []*Scored
		for i := range batch {
			switch s := &batch[i]; {
			case s.Row.Failed():
			case opts.StyleOnly:
				s.checkStyle(ctx, style)
			case !text.HasStory(text.Story(s.Row.Text, text.Article(s.Row.Text), s.Row.Headline(), s.Row.Title)):
				s.unchecked, s.Result.Notes = true, []gattina.Note{noArticle}
				s.checkStyle(ctx, style)
			default:
				items, waiting = append(items, s.items()...), append(waiting, s)
			}
		}
		results, err := scoreEach(ctx, scorer, items)
		if err != nil {
			return err
		}
		for _, s := range waiting {
			if s.Row.SummaryOnly {
				s.Result.Notes = []gattina.Note{summaryOnly}
			}
			own := results[:len(s.Texts)]
			results = results[len(own):]
			s.gather(own)
		}
		return ctx.Err()
	})
}

// items fills in a row's Texts, and returns an item for each.
func (s *Scored) items() []gattina.Item {
	row := s.Row
	s.Texts = []Text{{Field: check.Headline, Text: row.Headline()}}
	items := []gattina.Item{{Headline: row.Headline(), Article: row.Text, Reference: row.Reference()}}
	for _, extra := range row.Extras {
		if text.HasWords(extra.Text) {
			field := check.Field(extra.Role)
			s.Texts = append(s.Texts, Text{Field: field, Column: extra.Column, Text: extra.Text})
			// As the reference, the title supports nothing where the article repeats it.
			items = append(items, gattina.Item{Headline: extra.Text, Article: row.Text, Reference: cmp.Or(row.Title, row.Candidate), Field: field})
		}
	}
	return items
}

func (s *Scored) checkStyle(ctx context.Context, style *check.Checker) {
	var results []gattina.Result
	for _, item := range s.items() {
		report, err := style.Run(ctx, check.Input{Text: item.Headline, Field: item.Field})
		results = append(results, gattina.Result{Findings: report.Findings, Err: err})
	}
	s.gather(results)
}

// gather makes one result of those of a row's texts. If any text could not be checked, the row fails.
func (s *Scored) gather(results []gattina.Result) {
	s.Result.Findings, s.Result.Signature = []check.Finding{}, results[0].Signature
	for i, result := range results {
		if result.Err != nil || result.Findings == nil {
			s.fail(cmp.Or(result.Err, errors.New("the scorer gave no findings: it must compute facts")))
			return
		}
		s.Texts[i].Findings = result.Findings
		s.Result.Findings = append(s.Result.Findings, result.Findings...)
		if facts, ok := result.Scores[gattina.Facts]; ok && (s.Result.Scores == nil || facts < s.Result.Scores[gattina.Facts]) {
			s.Result.Scores = map[gattina.Metric]float64{gattina.Facts: facts}
		}
	}
}
