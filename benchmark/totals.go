package benchmark

import (
	"maps"
	"math"
	"strings"

	"gattina"
	"gattina/abstractiveness"
	"gattina/check"
	"gattina/internal/stats"
)

// A measure is anything that is averaged over headlines: a metric, or one of the traits below.
type measure = gattina.Metric

// No metric has a name with a space, so these are apart from them all.
const (
	withFact       measure = "with fact"
	withDoubt      measure = "with doubt"
	withStyle      measure = "with style"
	withNoFinding  measure = "with no finding"
	withColon      measure = "with colon"
	withNoArticles measure = "with no articles"
	withCapitals   measure = "with capitals"
	inWords        measure = "in words"
	inCharacters   measure = "in characters"
	// withReference is kept beside quality, whose parts depend on it.
	withReference measure = "with reference"
)

func isMetric(m measure) bool { return !strings.Contains(string(m), " ") }

// measuresOf returns a row's scores and which groups of findings it has, or nil for a failed row.
func measuresOf(s Scored) map[measure]float64 {
	if s.Row.Failed() {
		return nil
	}
	measures := map[measure]float64{}
	maps.Copy(measures, s.Result.Scores)
	if r := s.Result; r.Findings != nil {
		measures[withFact], measures[withDoubt] = indicator(r.Has(check.Fact)), indicator(r.Has(check.Doubt))
		measures[withStyle], measures[withNoFinding] = indicator(r.Has(check.Style)), indicator(len(r.Findings) == 0 && !s.unchecked)
	}
	return measures
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// groups are totals by name, in order of first appearance.
type groups struct {
	list   []*totals
	byName map[string]*totals
}

func (g *groups) get(name string, keep func(measure) bool) *totals {
	t := g.byName[name]
	if t == nil {
		if g.byName == nil {
			g.byName = map[string]*totals{}
		}
		t = newTotals(strings.Clone(name), keep)
		g.byName[t.name], g.list = t, append(g.list, t)
	}
	return t
}

func (g *groups) standings() (standings []Standing) {
	for _, t := range g.list {
		standings = append(standings, t.standing())
	}
	return standings
}

// totals add up the headlines of one model, source or author. Every mean in the package comes from one.
type totals struct {
	name      string
	n, failed int
	series    map[measure]*series
	// keep chooses the measures whose values are kept, for an interval or a median.
	keep func(measure) bool
}

type series struct {
	n      int
	sum    float64
	values []float64
}

func keepAll(measure) bool  { return true }
func keepNone(measure) bool { return false }

func newTotals(name string, keep func(measure) bool) *totals {
	return &totals{name: name, series: map[measure]*series{}, keep: keep}
}

// add counts one headline by its measures, or a failure if they are nil.
func (t *totals) add(measures map[measure]float64) {
	if measures == nil {
		t.failed++
		return
	}
	t.n++
	for m, value := range measures {
		s := t.series[m]
		if s == nil {
			s = &series{}
			t.series[m] = s
		}
		if s.n, s.sum = s.n+1, s.sum+value; t.keep(m) {
			s.values = append(s.values, value)
		}
	}
}

func (t *totals) mean(m measure) Estimate {
	s := t.series[m]
	switch {
	case s == nil:
		return stats.Mean(nil)
	case s.values == nil:
		return Estimate{N: s.n, Mean: s.sum / float64(s.n), Low: math.NaN(), High: math.NaN()}
	}
	return stats.Mean(s.values)
}

// share is the mean of an indicator with Wilson's interval, since Student's has no width at 0% or 100%.
func (t *totals) share(m measure) Estimate {
	e := t.mean(m)
	wilson := stats.Proportion(countOf(e), e.N)
	e.Low, e.High = wilson.Low, wilson.High
	return e
}

// countOf returns how many headlines a share stands for.
func countOf(share Estimate) int {
	if share.N == 0 {
		return 0
	}
	return int(math.Round(share.Mean * float64(share.N)))
}

func (t *totals) standing() Standing {
	s := Standing{
		Name: t.name, N: t.n, Failed: t.failed, Scores: map[gattina.Metric]Estimate{}, ratios: map[gattina.Metric]Ratio{},
		Findings:   FindingShares{t.share(withFact), t.share(withDoubt), t.share(withStyle), t.share(withNoFinding)},
		Habits:     Habits{t.share(withColon), t.share(withNoArticles), t.share(withCapitals), t.mean(inWords), t.mean(inCharacters)},
		referenced: t.mean(withReference),
	}
	for m, series := range t.series {
		if isMetric(m) {
			s.Scores[m] = t.mean(m)
		}
		if isRatio(m) && series.values != nil {
			s.ratios[m] = ratioOf(series.values)
		}
	}
	s.AR = s.ratios[gattina.AR]
	return s
}

// isRatio reports whether a metric is a variant of AR, whose mean a few huge values decide.
func isRatio(metric gattina.Metric) bool {
	return metric == gattina.AR || metric == gattina.AR2 || metric == gattina.ARL
}

func ratioOf(values []float64) Ratio {
	levels := map[abstractiveness.Level]float64{}
	for _, ar := range values {
		levels[abstractiveness.LevelOf(ar)]++
	}
	n, urgent := float64(len(values)), levels[abstractiveness.Urgent]
	return Ratio{len(values), stats.Median(values), (levels[abstractiveness.Look] + urgent) / n, urgent / n}
}
