package facts

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gattina/internal/bert"
	"gattina/internal/cache"
	"gattina/internal/model"
	"gattina/internal/pair"
	"gattina/internal/tune"
)

// Adapted makes a second reader of an encoder and an adapter's file. It chooses its own evidence.
// The encoder must stay open until release is called.
func Adapted(encoder *model.Model, file []byte) (read Second, release func(), err error) {
	about, err := tune.Inspect(file)
	if err != nil {
		return nil, nil, err
	}
	hash, err := encoder.Hash()
	if err != nil {
		return nil, nil, err
	}
	if hash != about.Encoder {
		return nil, nil, fmt.Errorf("the adapter was fitted to the weights %.12s of %s, and this encoder's are %.12s; use that encoder, or train an adapter on this one",
			about.Encoder, about.EncoderName, hash)
	}
	opts := bert.Options{Pool: encoder.Options.Pool, Int8: encoder.Options.Precision == model.Fast}
	reader, err := pair.Open(pair.Encoder{Tokenizer: encoder.Tokenizer, Config: encoder.Config}, encoder.Weights, file, opts)
	if err != nil {
		return nil, nil, err
	}
	const bytesPerByte = 8 // of a split text
	kept := cache.New(cacheBytes, func(article string, _ *pair.Text) int { return max(bytesPerByte*len(article), leastCost) })
	return func(ctx context.Context, claims []Claim, _ [][]pair.Span) ([]pair.Reading, error) {
		articles, err := readArticles(ctx, kept, opts.Pool, claims, pair.Split)
		if err != nil {
			return nil, err
		}
		split := make([]pair.Claim, len(claims))
		for i, c := range claims {
			split[i] = pair.Claim{Headline: c.Headline, Article: articles[i]}
		}
		readings, err := reader.Read(ctx, split)
		return readings, cmp.Or(err, encoder.Weights.Err())
	}, reader.Close, nil
}

// surest bounds an entailment model's log-odds. Such models are sure of nearly everything, rightly or not.
const surest = 6

// Entailment makes a second reader of a function that gives the chance that each premise entails its hypothesis.
func Entailment(entails func(ctx context.Context, premises, hypotheses []string) ([]float64, error)) Second {
	return func(ctx context.Context, claims []Claim, evidence [][]pair.Span) ([]pair.Reading, error) {
		premises, hypotheses := make([]string, len(claims)), make([]string, len(claims))
		for i, c := range claims {
			var sentences []string
			for _, at := range evidence[i] {
				sentences = append(sentences, c.Article[at.Start:at.End])
			}
			premises[i], hypotheses[i] = strings.Join(sentences, " "), c.Headline
		}
		chances, err := entails(ctx, premises, hypotheses)
		readings := make([]pair.Reading, len(chances))
		for i, chance := range chances {
			readings[i] = pair.Reading{Logit: min(max(math.Log((1-chance)/chance), -surest), surest), Evidence: evidence[i]}
		}
		return readings, err
	}
}

// premiseSentences fit in the 512 tokens of an entailment model, however long they are.
const premiseSentences = 4

// premise returns the sentences that bear on the most words, in the article's order.
func premise(suspects []Suspect) []pair.Span {
	votes := map[pair.Span]int{}
	var sentences []pair.Span
	for _, s := range suspects {
		for _, e := range [...]extent{s.evidence, s.found} {
			at := pair.Span{Start: e.start, End: e.end}
			if votes[at]++; votes[at] == 1 {
				sentences = append(sentences, at)
			}
		}
	}
	slices.SortStableFunc(sentences, func(a, b pair.Span) int { return votes[b] - votes[a] })
	sentences = sentences[:min(len(sentences), premiseSentences)]
	slices.SortFunc(sentences, func(a, b pair.Span) int { return cmp.Compare(a.Start, b.Start) })
	return sentences
}
