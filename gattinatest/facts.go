package gattinatest

import (
	"fmt"
	"math"

	"gattina"
	"gattina/check"
	"gattina/internal/text"
)

// NoFactFindings asserts that package check finds no number, name or quote in the
// headline that its article lacks. An item with no article or no headline fails.
// Under 200 words an article is too short to tell, and yields only doubts, which pass.
func NoFactFindings(t TestingT, item gattina.Item) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return Facts{}.NoFindings(t, item)
}

// FactFindingsAtMost asserts that at most a share of the headlines, from 0 to 1,
// have a fact finding or no words. An item with no article fails the whole set.
func FactFindingsAtMost(t TestingT, items []gattina.Item, share float64) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return Facts{}.FindingsAtMost(t, items, share)
}

// Facts makes the same assertions under other settings.
type Facts struct {
	Options check.Options
	// Doubts makes doubts count as fact findings do.
	Doubts bool
}

// NoFindings is [NoFactFindings] with these settings.
func (f Facts) NoFindings(t TestingT, item gattina.Item) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return f.FindingsAtMost(t, []gattina.Item{item}, 0)
}

// FindingsAtMost is [FactFindingsAtMost] with these settings.
func (f Facts) FindingsAtMost(t TestingT, items []gattina.Item, share float64) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return report(t, f.atMost(items, share))
}

type offender struct {
	index    int
	headline string
	findings []check.Finding
}

func (f Facts) atMost(items []gattina.Item, share float64) error {
	if math.IsNaN(share) || share < 0 || share > 1 {
		return fmt.Errorf("the share of headlines with findings is %v; give one from 0 to 1", share)
	}
	offenders, err := f.offenders(items)
	if err != nil {
		return err
	}
	got := float64(len(offenders)) / float64(len(items))
	if got <= share {
		return nil
	}
	if len(items) == 1 {
		fail := failf("the article does not support the headline")
		offenders[0].explain(fail, "headline")
		return fail
	}
	fail := failf("%d of %d headlines are not supported by their articles: a share of %s, want at most %v",
		len(offenders), len(items), beside(got, share), share)
	for _, o := range offenders[:min(shown, len(offenders))] {
		o.explain(fail, fmt.Sprint("item ", o.index))
	}
	return fail
}

func (f Facts) offenders(items []gattina.Item) (offenders []offender, err error) {
	if len(items) == 0 {
		return nil, errEmptySet
	}
	checker, err := check.New(f.Options)
	if err != nil {
		return nil, err
	}
	for i, item := range items {
		checked, err := checker.Check(item.Headline, item.Article)
		if err != nil {
			return nil, fmt.Errorf("cannot check item %d: %w", i, err)
		}
		if checked.StyleOnly {
			return nil, fmt.Errorf("item %d has no article to check %s against", i, excerpt(item.Headline))
		}
		findings := checked.In(check.Fact)
		if f.Doubts {
			findings = append(findings, checked.In(check.Doubt)...)
		}
		if len(findings) > 0 || !text.HasWords(checked.Headline) {
			offenders = append(offenders, offender{i, checked.Headline, findings})
		}
	}
	return offenders, nil
}

func (o offender) explain(f *failure, label string) {
	f.addf(label, "%s", excerpt(o.headline))
	if len(o.findings) == 0 {
		f.addf("empty", "the headline has no words")
	}
	for _, finding := range o.findings {
		f.addf(string(finding.Kind), "%s", finding.Message)
		if finding.Evidence != "" {
			f.addf("evidence", "%q", finding.Evidence)
		}
	}
}
