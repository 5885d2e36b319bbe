package gattina

import (
	"context"
	"fmt"
)

// A scorer computes one metric with a model.
type scorer interface {
	// score records m in candidates that have the texts that it needs. It may add notes to them.
	score(ctx context.Context, m Metric, batch []*candidate) error
	// Hash identifies all in the model that a score depends on.
	Hash() (string, error)
}

// A source is a metric's model, with its files on disk, but not yet loaded.
type source struct {
	name   string // for the signature
	custom bool   // it is not the profile's
	open   func() (scorer, error)
}

// A part is a metric with its model.
type part struct {
	recipe
	source
	scorer scorer
	hash   string
}

// loadParts fetches all the models before it loads any, so that a missing one is reported at once.
func loadParts(ctx context.Context, l *locator) ([]part, error) {
	parts, err := l.locateAll()
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(parts) && ctx.Err() == nil; i++ {
		p := &parts[i]
		if p.scorer, err = p.open(); err == nil {
			p.hash, err = p.scorer.Hash()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return parts, ctx.Err()
}

func (p part) scoreBatch(ctx context.Context, batch []*candidate) error {
	var chosen []*candidate
	for _, c := range batch {
		switch {
		case !c.canScore(p.Definition) || c.Err != nil:
		case c.Headline == "" && !p.readsEmpty:
			c.Scores[p.Name] = 0
		default:
			chosen = append(chosen, c)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	if err := p.scorer.score(ctx, p.Name, chosen); err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	return nil
}
