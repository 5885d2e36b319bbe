package train

import (
	"context"
	"errors"
	"math"
	"slices"

	"gattina/classifier"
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

// EvalHA measures a model on triplets, through a function such as [classifier.HA.Score].
func EvalHA(ctx context.Context, score func(context.Context, []classifier.Pair) ([]classifier.Fit, error), triplets []Triplet, opts Options) (HAReport, error) {
	if len(triplets) == 0 {
		return HAReport{}, errors.New("no triplets to measure")
	}
	var positives, negatives []float64
	right := 0
	for batch := range slices.Chunk(triplets, 64) {
		var pairs []classifier.Pair
		for _, t := range batch {
			pairs = append(pairs, classifier.Pair{Headline: t.Positive, Article: t.Anchor}, classifier.Pair{Headline: t.Negative, Article: t.Anchor})
		}
		fits, err := score(ctx, pairs)
		if err != nil {
			return HAReport{}, err
		}
		for fit := range slices.Chunk(fits, 2) {
			positives, negatives = append(positives, fit[0].Score), append(negatives, fit[1].Score)
			if fit[0].Score > fit[1].Score {
				right++
			}
		}
		opts.report("measuring", len(positives), len(triplets))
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

// EvalNS measures a model on titles of both classes, through a function such as [classifier.NS.Score].
func EvalNS(ctx context.Context, score func(context.Context, []string) ([]float64, error), titles []Title, opts Options) (NSReport, error) {
	if err := needBothClasses(titles, 1); err != nil {
		return NSReport{}, err
	}
	var human, generated []float64
	var c confusion
	var gaps [10]float64
	for batch := range slices.Chunk(titles, 512) {
		scores, err := score(ctx, each(batch, func(t Title) string { return t.Text }))
		if err != nil {
			return NSReport{}, err
		}
		for i, s := range scores {
			c.add(batch[i].Generated, s < 0.5, 1)
			if band := min(int(10*s), 9); batch[i].Generated {
				generated, gaps[band] = append(generated, s), gaps[band]+s
			} else {
				human, gaps[band] = append(human, s), gaps[band]+s-1
			}
		}
		opts.report("measuring", len(human)+len(generated), len(titles))
	}
	report := NSReport{
		Accuracy:         stats.Proportion(int(c.caught+c.passed), len(titles)),
		BalancedAccuracy: meanShare(stats.Proportion(int(c.caught), len(generated)), stats.Proportion(int(c.passed), len(human))),
		F1:               c.f1(),
		AUC:              stats.AUC(human, generated),
	}
	for _, gap := range gaps {
		report.CalibrationError += math.Abs(gap) / float64(len(titles))
	}
	return report, nil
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
