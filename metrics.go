package gattina

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gattina/internal/overlap"
)

// A Metric is the name of a score.
type Metric string

// The default metrics. Under the [Paper] profile, Facts and Quality come only on request.
const (
	RougeL  Metric = "rouge_l" // F1 of the longest subsequence of words shared with the reference
	SBERT   Metric = "sbert"   // cosine of the embeddings of headline and reference
	HA      Metric = "ha"      // how well the headline fits the article, 0 to 1
	NS      Metric = "ns"      // how much the headline reads like a journalist's, 0 to 1
	Overall Metric = "overall" // the mean of those four, if all are present
	Facts   Metric = "facts"   // the chance that the article supports all that the headline asserts
	Quality Metric = "quality" // Facts times the mean of those of the first four that are present
	RA      Metric = "ra"      // how far the reference rewords the article
	SA      Metric = "sa"      // how far the headline rewords the article
	AR      Metric = "ar"      // the headline's novelty over the reference's
)

// The metrics on request. Those ending in 2 count pairs of adjacent words, and
// those ending in L the longest common subsequence.
const (
	Rouge1 Metric = "rouge_1"
	Rouge2 Metric = "rouge_2"
	RA2    Metric = "ra_2"
	SA2    Metric = "sa_2"
	AR2    Metric = "ar_2"
	RAL    Metric = "ra_l"
	SAL    Metric = "sa_l"
	ARL    Metric = "ar_l"
)

// A Direction says which end of a metric's range is the better one.
type Direction int

// The directions.
const (
	Higher  Direction = iota // a higher score is better
	Lower                    // a lower score is better
	Neither                  // the score describes a headline, and cannot rank it
)

// A Definition says what a metric needs, and how to read its scores.
type Definition struct {
	Name Metric
	// An item that lacks a text that the metric needs gets no score for it.
	NeedsArticle, NeedsReference bool
	// Min and Max bound the scores. Either may be infinite.
	Min, Max  float64
	Direction Direction
}

// A recipe says how a Judge computes a metric. It has one of words, model and combine.
type recipe struct {
	Definition
	onRequest bool
	// words computes the score from the texts alone.
	words formula
	// model finds the model that computes it.
	model func(*locator) (source, error)
	// readsEmpty is set if the model is to get a headline with no words too. Otherwise that scores 0.
	readsEmpty bool
	// combine computes it from the scores of parts, which come earlier in the list.
	combine formula
	parts   []Metric
}

// A formula returns a candidate's score, or false if it has none.
type formula func(*candidate) (score float64, ok bool)

// recipes is the one list of gattina's own metrics, in the order of tables.
var recipes = []recipe{
	{Definition: ranking(RougeL, reference, 0), words: rouge(overlap.LCS)},
	{Definition: ranking(SBERT, reference, -1), model: locateSBERT},
	{Definition: ranking(HA, article, 0), model: locateHA},
	{Definition: ranking(NS, headlineAlone, 0), model: locateNS},
	{Definition: ranking(Overall, article|reference, -0.25), combine: overall, parts: paperParts},
	{Definition: ranking(Facts, article, 0), model: locateFacts, readsEmpty: true},
	{Definition: ranking(Quality, article, 0), combine: quality, parts: append([]Metric{Facts}, paperParts...)},
	{Definition: describing(RA, article|reference), words: ra(overlap.Unigrams)},
	{Definition: describing(SA, article), words: sa(overlap.Unigrams)},
	{Definition: describing(AR, article|reference), words: ar(overlap.Unigrams)},
	{Definition: ranking(Rouge1, reference, 0), words: rouge(overlap.Unigrams), onRequest: true},
	{Definition: ranking(Rouge2, reference, 0), words: rouge(overlap.Bigrams), onRequest: true},
	{Definition: describing(RA2, article|reference), words: ra(overlap.Bigrams), onRequest: true},
	{Definition: describing(SA2, article), words: sa(overlap.Bigrams), onRequest: true},
	{Definition: describing(AR2, article|reference), words: ar(overlap.Bigrams), onRequest: true},
	{Definition: describing(RAL, article|reference), words: ra(overlap.LCS), onRequest: true},
	{Definition: describing(SAL, article), words: sa(overlap.LCS), onRequest: true},
	{Definition: describing(ARL, article|reference), words: ar(overlap.LCS), onRequest: true},
}

// inputs is a set of the texts that a metric needs beside the headline.
type inputs uint8

const (
	headlineAlone inputs = 0
	article       inputs = 1
	reference     inputs = 2
)

// ranking defines a metric whose best score is 1.
func ranking(name Metric, needs inputs, lowest float64) Definition {
	return Definition{name, needs&article != 0, needs&reference != 0, lowest, 1, Higher}
}

func describing(name Metric, needs inputs) Definition {
	return Definition{name, needs&article != 0, needs&reference != 0, 0, math.Inf(1), Neither}
}

func recipeOf(m Metric) (recipe, bool) {
	if i := slices.IndexFunc(recipes, func(r recipe) bool { return r.Name == m }); i >= 0 {
		return recipes[i], true
	}
	return recipe{}, false
}

// defined holds every metric's definition: gattina's own, and then those from [Define].
var defined struct {
	sync.RWMutex
	list []Definition
}

func init() {
	for _, r := range recipes {
		defined.list = append(defined.list, r.Definition)
	}
}

// A metric's name is a column in files, a word in flags and a key in signatures.
var metricName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// Define adds a metric that a [Scorer] of your own computes, so that the other packages can
// store, gate, rank and report it. It holds for the whole process. Defining a metric again in
// the same way does nothing. If Min and Max are both 0, the scores have no bounds.
func Define(d Definition) error {
	if d.Min == 0 && d.Max == 0 {
		d.Min, d.Max = math.Inf(-1), math.Inf(1)
	}
	switch {
	case !metricName.MatchString(string(d.Name)):
		return fmt.Errorf("the metric %q needs a name of lower-case letters, digits and underscores", d.Name)
	case !(d.Min < d.Max):
		return fmt.Errorf("the metric %s needs a Min below its Max", d.Name)
	case d.Direction < Higher || d.Direction > Neither:
		return errors.New("a metric's direction is Higher, Lower or Neither")
	}
	defined.Lock()
	defer defined.Unlock()
	switch i := slices.IndexFunc(defined.list, func(old Definition) bool { return old.Name == d.Name }); {
	case i < 0:
		defined.list = append(defined.list, d)
	case defined.list[i] != d:
		return fmt.Errorf("the metric %s is already defined in another way", d.Name)
	}
	return nil
}

// Definition returns m's definition. A metric that nobody defined needs nothing,
// has no bounds, and is better when it is higher.
func (m Metric) Definition() Definition {
	defined.RLock()
	defer defined.RUnlock()
	if i := slices.IndexFunc(defined.list, func(d Definition) bool { return d.Name == m }); i >= 0 {
		return defined.list[i]
	}
	return Definition{Name: m, Min: math.Inf(-1), Max: math.Inf(1)}
}

// NeedsArticle reports whether m is absent for an item with no article.
func (m Metric) NeedsArticle() bool { return m.Definition().NeedsArticle }

// NeedsReference reports whether m is absent for an item with no reference.
func (m Metric) NeedsReference() bool { return m.Definition().NeedsReference }

// HigherIsBetter reports whether m's direction is [Higher].
func (m Metric) HigherIsBetter() bool { return m.Definition().Direction == Higher }

// AllMetrics returns every metric, in the order that tables show them. Those from [Define] come last.
func AllMetrics() (metrics []Metric) {
	defined.RLock()
	defer defined.RUnlock()
	for _, d := range defined.list {
		metrics = append(metrics, d.Name)
	}
	return metrics
}

// DefaultMetrics returns the metrics that the default profile computes unless others are chosen.
// [Options.ChosenMetrics] gives them for any options.
func DefaultMetrics() (metrics []Metric) {
	for _, r := range recipes {
		if !r.onRequest {
			metrics = append(metrics, r.Name)
		}
	}
	return metrics
}

// ParseMetric returns the metric of a name in any letter case, or an error that lists the names.
func ParseMetric(name string) (Metric, error) {
	if m := Metric(strings.ToLower(strings.TrimSpace(name))); slices.Contains(AllMetrics(), m) {
		return m, nil
	}
	return "", fmt.Errorf("unknown metric %q; choose from %v", name, AllMetrics())
}
