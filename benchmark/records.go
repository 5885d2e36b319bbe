package benchmark

import (
	"math"
	"slices"

	"gattina"
	"gattina/dataset"
)

// Records returns the comparison as flat, unrounded rows for a [dataset.Writer].
// The field kind tells them apart: model, control, titles, whole, source, test, facts_test and note.
// An absent number has no field.
func (c *Comparison) Records() []dataset.Fields {
	var records []dataset.Fields
	add := func(kind string, r record, last ...dataset.Field) {
		r = append(record{}.with("kind", kind), r...).with("by", c.By).with("signature", c.Signature).with("format", dataset.Version)
		records = append(records, dataset.Fields(append(r, last...))) // so that a table starts with the leaderboard's columns
	}
	for _, s := range c.Models {
		add("model", c.standingRecord(s))
	}
	for _, s := range c.Controls {
		add("control", c.standingRecord(s))
	}
	if c.Titles.Words.N > 0 {
		add("titles", record{}.with("n", c.Titles.Words.N).withHabits(c.Titles))
	}
	for _, s := range c.Whole {
		add("whole", c.standingRecord(s))
	}
	for _, board := range c.Sources {
		for _, s := range board.Models {
			add("source", append(record{}.with("source", board.Source), c.standingRecord(s)...))
		}
	}
	addTests := func(kind string, tests []PairTest) {
		for _, t := range tests {
			add(kind, record{}.with("model", t.A).with("n", t.Difference.N), record{}.with("against", t.B).
				withEstimate("difference", t.Difference).with("p", t.P).with("p_holm", t.Holm).with("significant", t.Significant())...)
		}
	}
	addTests("test", c.Tests)
	addTests("facts_test", c.AheadOnFacts)
	for _, note := range append([]string{c.Verdict(), ProfileNote(c.Signature)}, c.Notes...) {
		add("note", nil, dataset.Field{Name: "note", Value: note})
	}
	return records
}

func (c *Comparison) standingRecord(s Standing) record {
	r := record{}.with("model", s.Name)
	if s.Rank > 0 {
		r = r.with("rank", s.Rank)
	}
	r = r.with("n", s.N).with("failed", s.Failed)
	for _, metric := range c.Metrics {
		if score, ok := s.Scores[metric]; ok {
			r = r.withEstimate(string(metric), score).with(string(metric)+"_n", score.N)
		}
	}
	if s.Findings.Fact.N > 0 {
		r = r.withEstimate("fact_share", s.Findings.Fact).withEstimate("doubt_share", s.Findings.Doubt)
	}
	if s.AR.N > 0 && slices.Contains(c.Metrics, gattina.AR) {
		r = r.with("ar_median", s.AR.Median).with("ar_above_1", s.AR.Above1).with("ar_above_2", s.AR.Above2)
	}
	return r.withHabits(s.Habits)
}

type record dataset.Fields

func (r record) with(name string, value any) record {
	if number, ok := value.(float64); ok && math.IsNaN(number) {
		return r
	}
	return append(r, dataset.Field{Name: name, Value: value})
}

func (r record) withEstimate(name string, e Estimate) record {
	return r.with(name, e.Mean).with(name+"_low", e.Low).with(name+"_high", e.High)
}

func (r record) withHabits(h Habits) record {
	return r.with("colon", h.Colon.Mean).with("no_articles", h.NoArticles.Mean).with("capitals", h.Capitals.Mean).
		with("words", h.Words.Mean).with("characters", h.Characters.Mean)
}
