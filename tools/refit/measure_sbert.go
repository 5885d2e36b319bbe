package main

import (
	"context"
	"fmt"
	"math"

	"gattina/internal/stats"
	"gattina/sbert"
)

// measureSBERT prints how the encoder's cosines follow human ratings. We fit nothing to these files, so all rows count.
func (p *profile) measureSBERT(ctx context.Context) error {
	if p.encoder == nil {
		return nil
	}
	for _, name := range []string{"it_stsb_dev", "it_news_pairs"} {
		rows := readLines[row](p.data.path(name))
		var texts []string
		for _, r := range rows {
			texts = append(texts, r.Sentence1, r.Sentence2)
		}
		vectors, err := p.encoder.Encode(ctx, texts)
		if err != nil {
			return err
		}
		var cosines, ratings []float64
		for i, r := range rows {
			cosines, ratings = append(cosines, sbert.Cosine(vectors[2*i], vectors[2*i+1])), append(ratings, r.Score)
		}
		// The interval is Fisher's, with Bonett and Wright's variance for ranks.
		rho := stats.Spearman(cosines, ratings)
		z, reach := math.Atanh(rho), 1.96*math.Sqrt((1+rho*rho/2)/float64(len(rows)-3))
		printEstimate(fmt.Sprint(name, ": Spearman's rho"), stats.Estimate{N: len(rows), Mean: rho, Low: math.Tanh(z - reach), High: math.Tanh(z + reach)})
	}
	return nil
}
