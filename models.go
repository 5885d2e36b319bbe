package gattina

import (
	"context"
	"fmt"

	"gattina/internal/pool"
)

// A part is a metric that a model computes.
type part struct {
	metric Metric
	name   string // for the signature
	score  func(ctx context.Context, batch []*candidate) ([]float64, error)
}

// scoreBatch scores the candidates that have the metric's inputs.
func (p part) scoreBatch(ctx context.Context, batch []*candidate) error {
	var worded []*candidate
	for _, c := range batch {
		if !c.canScore(p.metric) {
			continue
		}
		if c.Scores[p.metric] = 0; c.Headline != "" {
			worded = append(worded, c)
		}
	}
	scores, err := p.score(ctx, worded)
	if err != nil {
		return fmt.Errorf("%s: %w", p.metric, err)
	}
	for i, c := range worded {
		c.Scores[p.metric] = scores[i]
	}
	return nil
}

type models struct{ parts []part }

func loadModels(ctx context.Context, _ Options, _ *pool.Pool) (*models, error) {
	return &models{}, ctx.Err()
}

func (*models) close() error { return nil }
