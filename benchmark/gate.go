package benchmark

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gattina"
	"gattina/benchmark/report"
	"gattina/benchmark/run"
	"gattina/check"
)

// ErrGate is wrapped by the error of a gate that fails. That error has a line for each fault.
var ErrGate = errors.New("gate failed")

// Gaps are rows that the input should have given, and did not. Any gap fails every gate.
type Gaps struct {
	// Skipped counts the bad rows that were passed over.
	Skipped int
	// Unfinished names the run files whose failed rows are set aside, to be tried again.
	Unfinished []string

	last string // the file that was inspected last
}

// Skip counts a bad row. Give it to the reader as dataset.Options.Skip.
func (g *Gaps) Skip(error) { g.Skipped++ }

// Inspect notes those of the files that are unfinished runs. The file of every row that is counted is inspected already.
func (g *Gaps) Inspect(paths ...string) {
	for _, path := range paths {
		if path != g.last && !slices.Contains(g.Unfinished, path) && run.Retrying(path) {
			g.Unfinished = append(g.Unfinished, path)
		}
		g.last = path
	}
}

// faults are the reasons why a gate fails.
type faults []error

func (f *faults) addIf(holds bool, format string, args ...any) {
	if holds {
		*f = append(*f, fmt.Errorf("%w: %s", ErrGate, report.Plain(fmt.Sprintf(format, args...))))
	}
}

func (g *Gaps) faults() (f faults) {
	f.addIf(g.Skipped > 0, "%s skipped, and so never judged", report.Count(g.Skipped, "bad row"))
	for _, path := range g.Unfinished {
		f.addIf(true, "%s is unfinished: generate has yet to try its failed rows again", path)
	}
	return f
}

// A Gate gives the least mean that each model must reach on some metrics.
// For a metric on which lower is better, it gives the highest mean allowed.
type Gate map[gattina.Metric]float64

// ParseGate reads a gate such as "ha=0.5,ns=0.3". It takes any name, since a stored file may have metrics of its own.
func ParseGate(s string) (Gate, error) {
	gate := Gate{}
	for part := range strings.SplitSeq(s, ",") {
		name, number, _ := strings.Cut(part, "=")
		metric := gattina.Metric(strings.ToLower(strings.TrimSpace(name)))
		bound, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil || metric == "" || math.IsNaN(bound) || math.IsInf(bound, 0) {
			return nil, fmt.Errorf("%q is not a metric and a number, as in ha=0.5,ns=0.3", part)
		}
		if _, twice := gate[metric]; twice {
			return nil, fmt.Errorf("%s has two bounds; give one", metric)
		}
		gate[metric] = bound
	}
	return gate, nil
}

// Check returns an [ErrGate] if a mean misses its bound, and wherever a mean cannot be trusted: with no
// rows, a metric that no row has, facts that some row lacks, failed rows or [Gaps]. An empty Gate always passes.
func (g Gate) Check(s *Summary) error { return g.check(s.Models(), &s.Gaps) }

// Check applies a gate to each model's means over all its articles, shared or not.
func (c *Comparison) Check(gate Gate) error {
	if c.Whole != nil {
		return gate.check(c.Whole, &c.Gaps)
	}
	return gate.check(c.Models, &c.Gaps)
}

func (g Gate) check(models []Standing, gaps *Gaps) error {
	if len(g) == 0 {
		return nil
	}
	f := gaps.faults()
	f.addIf(len(models) == 0, "there are no rows")
	for _, m := range models {
		f.addIf(m.Failed > 0, "%s: %d of %d rows failed, and are in no mean", m.Name, m.Failed, m.N+m.Failed)
		for _, metric := range slices.Sorted(maps.Keys(g)) {
			// The comparisons are negated, so that a NaN fails them.
			switch score, bound := m.Scores[metric], g[metric]; {
			case score.N == 0:
				f.addIf(true, "%s: no row has %s, which lacks its inputs or is not among the metrics", m.Name, metric)
			case score.N < m.N && (metric == gattina.Facts || metric == gattina.Quality):
				f.addIf(true, "%s: %d of %d rows have no %s, for want of an article to check against", m.Name, m.N-score.N, m.N, metric)
			case metric.Definition().Direction == gattina.Lower:
				f.addIf(!(score.Mean <= bound), "%s: mean %s is %.6g, above %v", m.Name, metric, score.Mean, bound)
			default:
				f.addIf(!(score.Mean >= bound), "%s: mean %s is %.6g, below %v", m.Name, metric, score.Mean, bound)
			}
		}
	}
	return errors.Join(f...)
}

// FailOn is the gate of [Check]. It returns an [ErrGate] if any row has a finding of the group or of a graver
// one. What was not checked never passes, so it also fails on a failed row, a row with no article, and [Gaps].
func FailOn(group check.Group, s *Summary) error {
	f := s.faults()
	f.addIf(s.Failed > 0, "%d of %d rows failed, and were not checked", s.Failed, s.Rows)
	for _, m := range s.Models() {
		f.addIf(m.Findings.Fact.N < m.N, "%s: %d of %d rows were not checked", m.Name, m.N-m.Findings.Fact.N, m.N)
		found := func(g check.Group, share Estimate) {
			f.addIf(share.Mean > 0, "%s: %d of %d rows have a %s finding", m.Name, countOf(share), m.N, g)
		}
		if found(check.Fact, m.Findings.Fact); group != check.Fact {
			found(check.Doubt, m.Findings.Doubt)
		}
		if group != check.Fact && group != check.Doubt {
			found(check.Style, m.Findings.Style)
		}
	}
	f.addIf(s.Unchecked > 0, "%d of %d rows have no article to check against", s.Unchecked, s.Rows)
	return errors.Join(f...)
}
