package gattina

import (
	"fmt"
	"slices"
	"strings"

	"gattina/internal/overlap"
)

// The default metrics.
const (
	RougeL  Metric = "rouge_l" // F1 of the longest subsequence of words shared with the reference
	SBERT   Metric = "sbert"   // cosine of the embeddings of headline and reference
	HA      Metric = "ha"      // how well the headline fits the article, 0 to 1
	NS      Metric = "ns"      // how much the headline reads like a journalist's, 0 to 1
	Overall Metric = "overall" // the mean of those four, if all are present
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

// A definition says what a metric needs and how it is computed.
type definition struct {
	name   Metric
	traits trait
	// words computes a word metric from overlaps of unit. The others come from models.
	words func(c *candidate, unit overlap.Unit) (score float64, ok bool)
	unit  overlap.Unit
}

type trait uint8

const (
	needsArticle trait = 1 << iota
	needsReference
	byDefault
	quality // higher is better, and an empty headline earns 0
)

// definitions is the one list of metrics, in the order of tables.
var definitions = []definition{
	{RougeL, needsReference | quality | byDefault, (*candidate).rouge, overlap.LCS},
	{name: SBERT, traits: needsReference | quality | byDefault},
	{name: HA, traits: needsArticle | quality | byDefault},
	{name: NS, traits: quality | byDefault},
	{name: Overall, traits: needsArticle | needsReference | quality | byDefault},
	{RA, needsArticle | needsReference | byDefault, (*candidate).ra, overlap.Unigrams},
	{SA, needsArticle | byDefault, (*candidate).sa, overlap.Unigrams},
	{AR, needsArticle | needsReference | byDefault, (*candidate).ar, overlap.Unigrams},
	{Rouge1, needsReference | quality, (*candidate).rouge, overlap.Unigrams},
	{Rouge2, needsReference | quality, (*candidate).rouge, overlap.Bigrams},
	{RA2, needsArticle | needsReference, (*candidate).ra, overlap.Bigrams},
	{SA2, needsArticle, (*candidate).sa, overlap.Bigrams},
	{AR2, needsArticle | needsReference, (*candidate).ar, overlap.Bigrams},
	{RAL, needsArticle | needsReference, (*candidate).ra, overlap.LCS},
	{SAL, needsArticle, (*candidate).sa, overlap.LCS},
	{ARL, needsArticle | needsReference, (*candidate).ar, overlap.LCS},
}

var overallParts = []Metric{RougeL, SBERT, HA, NS}

// AllMetrics returns every metric, in the order that tables show them.
func AllMetrics() []Metric { return metricsWith(0) }

// DefaultMetrics returns the eight metrics that are computed unless others are chosen.
func DefaultMetrics() []Metric { return metricsWith(byDefault) }

func metricsWith(t trait) (metrics []Metric) {
	for _, d := range definitions {
		if d.traits&t == t {
			metrics = append(metrics, d.name)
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

// NeedsArticle reports whether m is absent for an item with no article.
func (m Metric) NeedsArticle() bool { return m.is(needsArticle) }

// NeedsReference reports whether m is absent for an item with no reference.
func (m Metric) NeedsReference() bool { return m.is(needsReference) }

// HigherIsBetter reports whether m can rank headlines. RA, SA and AR only describe them.
func (m Metric) HigherIsBetter() bool { return m.is(quality) }

func (m Metric) is(t trait) bool {
	return slices.ContainsFunc(definitions, func(d definition) bool { return d.name == m && d.traits&t != 0 })
}
