package gattina

import (
	"context"
	"fmt"

	"gattina/classifier"
	"gattina/sbert"
)

// A part is a metric that a model computes.
type part struct {
	Definition
	name  string // for the signature
	model model
}

type model interface {
	// score gets candidates that have words and the metric's inputs. It may add notes to them.
	score(ctx context.Context, batch []*candidate) ([]float64, error)
	Hash() (string, error)
}

func (p part) scoreBatch(ctx context.Context, batch []*candidate) error {
	var worded []*candidate
	for _, c := range batch {
		switch {
		case !c.canScore(p.Definition):
		case c.Headline == "" && p.Name != Facts:
			c.Scores[p.Name] = 0
		default:
			worded = append(worded, c)
		}
	}
	if len(worded) == 0 {
		return nil
	}
	scores, err := p.model.score(ctx, worded)
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	for i, c := range worded {
		c.Scores[p.Name] = scores[i]
	}
	return nil
}

type similarity struct {
	*sbert.Model
	threads *sbert.Pool
}

func (s similarity) score(ctx context.Context, batch []*candidate) ([]float64, error) {
	texts := make([]string, 0, 2*len(batch))
	for _, c := range batch {
		texts = append(texts, c.Headline, c.Reference)
	}
	vectors, err := s.Encode(ctx, texts)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(batch))
	return scores, s.threads.For(ctx, len(batch), func(i int) {
		scores[i] = sbert.Cosine(vectors[2*i], vectors[2*i+1])
		if c := batch[i]; !s.Fits(c.Headline) || !s.Fits(c.Reference) {
			c.note(NoteTextCut, fmt.Sprintf("SBERT read only the first %d tokens of the headline or reference", s.MaxTokens()))
		}
	})
}

type fit struct{ *classifier.HA }

func (ha fit) score(ctx context.Context, batch []*candidate) ([]float64, error) {
	pairs := make([]classifier.Pair, len(batch))
	for i, c := range batch {
		pairs[i] = classifier.Pair{Headline: c.Headline, Article: c.Article}
	}
	fits, err := ha.Score(ctx, pairs)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(batch))
	for i, f := range fits {
		if scores[i] = f.Score; f.Cut {
			batch[i].note(NoteArticleCut, "the article was cut: HA read only as much as its model takes")
		}
	}
	return scores, nil
}

type naturalness struct{ *classifier.NS }

func (ns naturalness) score(ctx context.Context, batch []*candidate) ([]float64, error) {
	headlines := make([]string, len(batch))
	for i, c := range batch {
		headlines[i] = c.Headline
	}
	return ns.Score(ctx, headlines)
}
