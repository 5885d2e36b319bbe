package gattina

import (
	"context"
	"fmt"

	"gattina/internal/model"
	"gattina/sbert"
)

func locateSBERT(l *locator) (source, error) {
	at, s, err := l.find(SBERT)
	s.open = func() (scorer, error) {
		encoder, err := l.Encoder(at.Folder)
		return similarity{encoder}, err
	}
	return s, err
}

// similarity computes SBERT.
type similarity struct{ encoder *model.Model }

func (s similarity) Hash() (string, error) { return s.encoder.Identity() }

func (s similarity) score(ctx context.Context, m Metric, batch []*candidate) error {
	texts := make([]string, 0, 2*len(batch))
	for _, c := range batch {
		texts = append(texts, c.Headline, c.Reference)
	}
	vectors, err := s.encoder.Encode(ctx, texts)
	if err != nil {
		return err
	}
	return s.encoder.Options.Pool.For(ctx, len(batch), func(i int) {
		c := batch[i]
		c.Scores[m] = sbert.Cosine(vectors[2*i], vectors[2*i+1])
		if !s.encoder.Fits(c.Headline) || !s.encoder.Fits(c.Reference) {
			c.note(NoteTextCut, fmt.Sprintf("SBERT read only the first %d tokens of the headline or reference", s.encoder.MaxTokens()))
		}
	})
}
