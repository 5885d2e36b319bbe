// Package gattinatest asserts on the quality of headlines in Go tests.
//
// As in testify's package assert, an assertion reports through t, lets the test
// go on, and returns whether it passed. None passes for lack of evidence: an
// error, an item that was not checked, an absent metric, an empty set or a NaN bound is a failure.
//
//	var judge = gattinatest.Shared(gattina.Options{Profile: gattina.Builtin})
//
//	func TestHeadline(t *testing.T) {
//		item := gattina.Item{Headline: write(article), Article: article}
//		gattinatest.FactsAtLeast(t, judge, item, 0.5)
//		gattinatest.AtLeast(t, judge, item, gattina.HA, 0.5)
//		gattinatest.NoStyleFindings(t, item)
//	}
//
// Two environment variables let tests write files: GATTINA_UPDATE=1 stores the
// baselines of [NoWorse], and GATTINA_RECORD=1 the replies of [Replay].
package gattinatest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"gattina"
	"gattina/check"
)

// TestingT is what an assertion needs of a test: a [testing.TB] or testify's TestingT.
type TestingT interface {
	Errorf(format string, args ...any)
}

type helper interface{ Helper() }

// Shared returns the test binary's one scorer for these options. It opens at its
// first use, so tests that do not score load no model; if it cannot open, every
// assertion that uses it fails with the cause.
func Shared(opts gattina.Options) gattina.Scorer {
	settings := opts.Check
	opts.Check = check.Options{} // scorers that differ only in these share their models
	open := sync.OnceValues(func() (*gattina.Judge, error) { return gattina.Open(context.Background(), opts) })
	scorer := &lazyScorer{open}
	// Two LLM readers can look alike and answer differently, as two recordings do.
	if opts.Reader == nil {
		first, _ := scorers.LoadOrStore(fmt.Sprintf("%#v", opts), scorer)
		scorer = first.(*lazyScorer)
	}
	if reflect.ValueOf(settings).IsZero() {
		return scorer
	}
	return &lazyScorer{sync.OnceValues(func() (*gattina.Judge, error) {
		judge, err := scorer.open()
		if err != nil {
			return nil, err
		}
		return judge.WithCheck(settings)
	})}
}

var scorers sync.Map

type lazyScorer struct {
	open func() (*gattina.Judge, error)
}

func (s *lazyScorer) Score(ctx context.Context, items ...gattina.Item) ([]gattina.Result, error) {
	judge, err := s.open()
	if err != nil {
		return nil, err
	}
	return judge.Score(ctx, items...)
}

var errEmptySet = errors.New("the set has no items")

// report fails t if there is an error. Callers mark themselves as helpers, since no function can do it for them.
func report(t TestingT, err error) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	if err != nil {
		t.Errorf("%v", err)
	}
	return err == nil
}

func contextOf(t TestingT) context.Context {
	if t, ok := t.(interface{ Context() context.Context }); ok {
		return t.Context()
	}
	return context.Background()
}

// A failure is a sentence that says what went wrong, and labelled lines of evidence.
type failure struct{ text strings.Builder }

func failf(format string, args ...any) *failure {
	f := new(failure)
	fmt.Fprintf(&f.text, format, args...)
	return f
}

func (f *failure) Error() string { return f.text.String() }

func (f *failure) addf(label, format string, args ...any) {
	fmt.Fprintf(&f.text, "\n  %-10s %s", label+":", fmt.Sprintf(format, args...))
}

// quote adds the start of a text, if there is one.
func (f *failure) quote(label, s string) {
	if s != "" {
		f.addf(label, "%s", excerpt(s))
	}
}

// list adds a headline and its findings.
func (f *failure) list(label, headline string, findings []check.Finding) {
	f.addf(label, "%s", excerpt(headline))
	for _, finding := range findings {
		f.addf(string(finding.Kind), "%s", finding.Message)
		if finding.Evidence != "" {
			f.addf("evidence", "%q", finding.Evidence)
		}
	}
}

func excerpt(s string) string {
	if runes := []rune(s); len(runes) > 160 {
		s = string(runes[:160]) + "…"
	}
	return fmt.Sprintf("%q", s)
}

// shown is how many items of a set a failure lists.
const shown = 5
