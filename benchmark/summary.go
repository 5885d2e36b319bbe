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
	"gattina/abstractiveness"
	"gattina/internal/stats"
)

// A Summary totals scored rows by model. The zero value is ready to use.
type Summary struct {
	// MeansOnly keeps memory constant, by giving up [ModelSummary.Ratio].
	MeansOnly bool
	// Signature is that of every result added.
	Signature string
	// Models are in order of first appearance.
	Models []*ModelSummary

	byName map[string]*ModelSummary
}

// A ModelSummary totals the rows of one model.
type ModelSummary struct {
	Model string
	// Rows counts all the rows, and Failed those among them that are in no mean.
	Rows, Failed int
	// Notes counts the rows with each code of note.
	Notes map[string]int

	sums   map[gattina.Metric]float64
	counts map[gattina.Metric]int
	ratios map[gattina.Metric][]float64
}

// Add counts a row. It refuses a result whose signature differs from the others'.
func (s *Summary) Add(scored Scored) error {
	row, result := scored.Row, scored.Result
	if !row.Failed() {
		if s.Signature != "" && s.Signature != result.Signature {
			return fmt.Errorf("%s: scored as %s, but earlier rows as %s; score them all alike", row.Where(), result.Signature, s.Signature)
		}
		s.Signature = result.Signature
	}
	m := s.model(row.Model)
	m.Rows++
	if row.Failed() {
		m.Failed++
		return nil
	}
	for metric, score := range result.Scores {
		m.sums[metric] += score
		m.counts[metric]++
		if !s.MeansOnly && IsRatio(metric) {
			m.ratios[metric] = append(m.ratios[metric], score)
		}
	}
	for _, note := range result.Notes {
		m.Notes[note.Code]++
	}
	return nil
}

func (s *Summary) model(name string) *ModelSummary {
	if s.byName == nil {
		s.byName = map[string]*ModelSummary{}
	}
	m := s.byName[name]
	if m == nil {
		m = &ModelSummary{
			Model: name, Notes: map[string]int{}, sums: map[gattina.Metric]float64{},
			counts: map[gattina.Metric]int{}, ratios: map[gattina.Metric][]float64{},
		}
		s.byName[name], s.Models = m, append(s.Models, m)
	}
	return m
}

// Mean returns a metric's mean over the n rows that have it. It is NaN if none has.
func (m *ModelSummary) Mean(metric gattina.Metric) (mean float64, n int) {
	n = m.counts[metric]
	return m.sums[metric] / float64(n), n
}

// Ratio describes a variant of AR.
func (m *ModelSummary) Ratio(metric gattina.Metric) Ratio { return RatioOf(m.ratios[metric]) }

// IsRatio reports whether a metric is a variant of AR, whose mean a few huge values decide.
func IsRatio(metric gattina.Metric) bool {
	return metric == gattina.AR || metric == gattina.AR2 || metric == gattina.ARL
}

// A Ratio describes N values of AR by their median, and their shares above the paper's two levels.
type Ratio struct {
	N                      int
	Median, Above1, Above2 float64
}

// RatioOf describes values of AR.
func RatioOf(values []float64) Ratio {
	if len(values) == 0 {
		return Ratio{}
	}
	levels := map[abstractiveness.Level]float64{}
	for _, ar := range values {
		levels[abstractiveness.LevelOf(ar)]++
	}
	n, urgent := float64(len(values)), levels[abstractiveness.Urgent]
	return Ratio{len(values), stats.Median(values), (levels[abstractiveness.Look] + urgent) / n, urgent / n}
}

// A Gate gives the least mean that each model must reach on some metrics.
type Gate map[gattina.Metric]float64

// ErrGate is wrapped by the error of a gate that fails.
var ErrGate = errors.New("gate failed")

// ParseGate reads a gate such as "ha=0.5,ns=0.3".
func ParseGate(s string) (Gate, error) {
	gate := Gate{}
	for part := range strings.SplitSeq(s, ",") {
		name, number, _ := strings.Cut(part, "=")
		bound, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil || math.IsNaN(bound) || math.IsInf(bound, 0) {
			return nil, fmt.Errorf("%q is not a metric and a number, as in ha=0.5,ns=0.3", part)
		}
		metric, err := gattina.ParseMetric(name)
		if err != nil {
			return nil, err
		}
		if _, twice := gate[metric]; twice {
			return nil, fmt.Errorf("%s has two bounds; give one", metric)
		}
		gate[metric] = bound
	}
	return gate, nil
}

// Check returns an [ErrGate] with a line for each fault. A gate fails on a mean
// below its bound, and wherever the mean cannot be trusted: with no rows, with
// a metric that no row has, or with failed rows. An empty Gate always passes.
func (g Gate) Check(s *Summary) error {
	if len(g) == 0 {
		return nil
	}
	var faults []error
	fail := func(format string, args ...any) {
		faults = append(faults, fmt.Errorf("%w: %s", ErrGate, fmt.Sprintf(format, args...)))
	}
	if len(s.Models) == 0 {
		fail("there are no rows")
	}
	for _, m := range s.Models {
		if m.Failed > 0 {
			fail("%s: %d of %d rows failed, and are in no mean", m.Model, m.Failed, m.Rows)
		}
		for _, metric := range slices.Sorted(maps.Keys(g)) {
			if mean, n := m.Mean(metric); n == 0 {
				fail("%s: no row has %s, which lacks its inputs or is not among the metrics", m.Model, metric)
			} else if !(mean >= g[metric]) { // true for NaN too
				fail("%s: mean %s is %.6g, below %v", m.Model, metric, mean, g[metric])
			}
		}
	}
	return errors.Join(faults...)
}
