package benchmark

import (
	"gattina"
	"gattina/internal/stats"
)

// An Estimate is a mean over N articles, with its 95% interval from Low to High.
// Mean is NaN if N is 0, and the interval is NaN if N is under 2.
type Estimate = stats.Estimate

// alpha is the level under which a corrected p-value counts as a real difference.
const alpha = 0.05

// A Comparison says which model writes the best headlines, and whether its lead is real.
type Comparison struct {
	// Signature is that of every score in it.
	Signature string
	// By is the metric that ranks the models, and Metrics are all that have a score.
	By      gattina.Metric
	Metrics []gattina.Metric
	// Shared counts the articles on which every ranked model has a score. If there
	// are any, the means, habits, tests and controls are over those articles alone.
	Shared int
	// Models is the leaderboard, best first, then the models that cannot be ranked.
	Models []Standing
	// Whole has the models over all their articles, if that is more than the shared ones.
	Whole []Standing
	// Sources has a leaderboard for each source, if there are several.
	Sources []SourceBoard
	// Controls show what a score means. They are never ranked.
	Controls []Standing
	// Titles are the habits of the human titles.
	Titles Habits
	// Tests has each pair of ranked models with at least two articles in common.
	Tests []PairTest
	// AheadOnFacts has the tests on facts in which a model is significantly ahead of the leader.
	AheadOnFacts []PairTest
	// Blind is a sample of articles to read without knowing who wrote which headline.
	Blind []BlindArticle
	// Notes qualify the results. Show them wherever those are shown.
	Notes []string
	Gaps
}

// A SourceBoard is the leaderboard on the articles of one source.
type SourceBoard struct {
	Source string
	Models []Standing
}

// A Standing is one row of a leaderboard or a summary.
type Standing struct {
	Name string
	// Rank starts at 1, and equal means share one. It is 0 for a row that is not ranked.
	Rank int
	// N counts the rows behind the means, and Failed the failed ones. A comparison counts articles
	// instead, and Failed those, shared or not, for which the model has only failed rows.
	N, Failed int
	// Scores has no entry for an absent metric.
	Scores map[gattina.Metric]Estimate
	// AR describes that metric, whose mean a few rows can carry away.
	AR       Ratio
	Findings FindingShares
	Habits   Habits
	// Best and Worst are the extremes among all the model's headlines, the most extreme first.
	Best, Worst []Exhibit

	ratios     map[gattina.Metric]Ratio
	referenced Estimate // the share of its quality scores whose parts include a reference
}

// A Ratio describes N values of AR by their median, and their shares above the paper's two levels.
type Ratio struct {
	N                      int
	Median, Above1, Above2 float64
}

// FindingShares are the shares of the checked headlines that have a finding of each group, and none at all.
type FindingShares struct{ Fact, Doubt, Style, Clean Estimate }

// Habits are traits of form in which LLMs differ from journalists, as package check
// counts them: three shares of the headlines, and two mean lengths.
type Habits struct {
	Colon, NoArticles, Capitals Estimate
	Words, Characters           Estimate
}

// A PairTest is a paired t-test of two models on one metric.
type PairTest struct {
	// A is ranked above B.
	A, B string
	// Difference is the mean of A's score less B's.
	Difference Estimate
	// P is the two-sided p-value, and Holm the same after correction for all the pairs.
	P, Holm float64
}

// Significant reports whether the difference is more than chance explains.
func (t PairTest) Significant() bool { return t.Holm < alpha }

// wonBy reports whether A is significantly better than B, if the test was made on metric.
func (t PairTest) wonBy(metric gattina.Metric) bool {
	return t.Significant() && merit(metric, t.Difference.Mean) > 0
}

// An Exhibit is a headline beside its article. The texts are as they were judged.
type Exhibit struct {
	Headline, Title, Article, Source string
	// Score is that of the ranking metric.
	Score float64
}

// A BlindArticle has the headlines of one article, in an order that hides their authors.
type BlindArticle struct {
	Article   string
	Headlines []BlindHeadline
}

// A BlindHeadline is a headline by a model, or the article's own title.
type BlindHeadline struct{ Headline, Author string }
