package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gattina"
	"gattina/internal/stats"
)

// An Estimate is a share, Mean, of N cases, with its 95% interval from Low to High.
type Estimate = stats.Estimate

// HAReport holds the paper's figures for HA. A distance is 1 − HA.
type HAReport struct {
	// Accuracy is the share of triplets whose own title scores higher. A tie is an error.
	Accuracy                           Estimate
	PositiveDistance, NegativeDistance float64
	// Margin is the mean negative distance less the mean positive one.
	Margin float64
	AUC    float64
}

// EvalHA measures a scorer's HA on triplets.
func EvalHA(ctx context.Context, scorer gattina.Scorer, triplets []Triplet, opts Options) (HAReport, error) {
	if len(triplets) == 0 {
		return HAReport{}, errors.New("no triplets to measure")
	}
	var items []gattina.Item
	for _, t := range triplets {
		items = append(items, gattina.Item{Headline: t.Positive, Article: t.Anchor}, gattina.Item{Headline: t.Negative, Article: t.Anchor})
	}
	scores, err := scoreAll(ctx, scorer, gattina.HA, items, opts)
	if err != nil {
		return HAReport{}, err
	}
	var positives, negatives []float64
	right := 0
	for pair := range slices.Chunk(scores, 2) {
		positives, negatives = append(positives, pair[0]), append(negatives, pair[1])
		if pair[0] > pair[1] {
			right++
		}
	}
	positive, negative := stats.Mean(positives).Mean, stats.Mean(negatives).Mean
	return HAReport{stats.Proportion(right, len(triplets)), 1 - positive, 1 - negative, positive - negative, stats.AUC(positives, negatives)}, nil
}

// NSReport holds the figures for NS. A title counts as generated when it scores under 0.5.
type NSReport struct {
	Accuracy Estimate
	// BalancedAccuracy is the mean of the accuracies on the two classes.
	BalancedAccuracy Estimate
	// F1 is that of the generated class.
	F1  float64
	AUC float64
	// CalibrationError is the mean gap between the score and the share of human
	// titles, over ten bands of scores weighted by their size.
	CalibrationError float64
}

// EvalNS measures a scorer's NS on titles of both classes.
func EvalNS(ctx context.Context, scorer gattina.Scorer, titles []Title, opts Options) (NSReport, error) {
	if err := needBothClasses(titles, 1); err != nil {
		return NSReport{}, err
	}
	items := each(titles, func(t Title) gattina.Item { return gattina.Item{Headline: t.Text} })
	scores, err := scoreAll(ctx, scorer, gattina.NS, items, opts)
	if err != nil {
		return NSReport{}, err
	}
	var human, generated []float64
	var c confusion
	for i, s := range scores {
		c.add(titles[i].Generated, s < 0.5, 1)
		if titles[i].Generated {
			generated = append(generated, s)
		} else {
			human = append(human, s)
		}
	}
	return NSReport{
		Accuracy:         stats.Proportion(int(c.caught+c.passed), len(titles)),
		BalancedAccuracy: meanShare(stats.Proportion(int(c.caught), len(generated)), stats.Proportion(int(c.passed), len(human))),
		F1:               c.f1(),
		AUC:              stats.AUC(human, generated),
		CalibrationError: calibrationError(human, generated, float64(len(human))/float64(len(titles))),
	}, nil
}

// calibrationError is the mean gap between a score and the share of positives, over ten bands
// of scores weighted by their size. The positives together weigh the given share.
func calibrationError(positives, negatives []float64, share float64) (sum float64) {
	var gaps [10]float64
	for _, s := range positives {
		gaps[min(max(int(10*s), 0), 9)] += (s - 1) * share / float64(len(positives))
	}
	for _, s := range negatives {
		gaps[min(max(int(10*s), 0), 9)] += s * (1 - share) / float64(len(negatives))
	}
	for _, gap := range gaps {
		sum += math.Abs(gap)
	}
	return sum
}

func resultsOf(ctx context.Context, scorer gattina.Scorer, items []gattina.Item, opts Options) (all []gattina.Result, err error) {
	for batch := range slices.Chunk(items, 128) {
		results, err := scorer.Score(ctx, batch...)
		if err != nil {
			return nil, err
		}
		all = append(all, results...)
		opts.report("measuring", len(all), len(items))
	}
	return all, nil
}

func scoreAll(ctx context.Context, scorer gattina.Scorer, metric gattina.Metric, items []gattina.Item, opts Options) (scores []float64, err error) {
	results, err := resultsOf(ctx, scorer, items, opts)
	for i, r := range results {
		score, present := r.Scores[metric]
		if !present {
			return nil, fmt.Errorf("the scorer gave no %s for %.80q", metric, items[i].Headline)
		}
		scores = append(scores, score)
	}
	return scores, err
}

// meanShare averages two independent shares, and joins their intervals as Newcombe does.
func meanShare(a, b Estimate) Estimate {
	mean := (a.Mean + b.Mean) / 2
	return Estimate{
		N: a.N + b.N, Mean: mean,
		Low:  mean - math.Hypot(a.Mean-a.Low, b.Mean-b.Low)/2,
		High: mean + math.Hypot(a.High-a.Mean, b.High-b.Mean)/2,
	}
}

// confusion counts generated titles that were caught, human ones that were passed, and errors.
type confusion struct{ caught, passed, wrong float64 }

func (c *confusion) add(generated, calledGenerated bool, weight float64) {
	switch {
	case generated != calledGenerated:
		c.wrong += weight
	case generated:
		c.caught += weight
	default:
		c.passed += weight
	}
}

func (c confusion) f1() float64 {
	if c.caught == 0 {
		return 0
	}
	return 2 * c.caught / (2*c.caught + c.wrong)
}
