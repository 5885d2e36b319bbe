package facts

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gattina/internal/cache"
	"gattina/internal/pair"
	"gattina/internal/pool"
)

// Adapted makes a second reader of an adapted encoder, which chooses its own evidence.
func Adapted(r *pair.Reader, threads *pool.Pool) Second {
	const bytesPerByte = 8 // of a split text
	kept := cache.New(cacheBytes, func(article string, _ *pair.Text) int { return bytesPerByte * len(article) })
	return func(ctx context.Context, claims []Claim, _ [][]pair.Span) ([]pair.Reading, error) {
		articles, err := readArticles(ctx, kept, threads, claims, pair.Split)
		if err != nil {
			return nil, err
		}
		split := make([]pair.Claim, len(claims))
		for i, c := range claims {
			split[i] = pair.Claim{Headline: c.Headline, Article: articles[i]}
		}
		return r.Read(ctx, split)
	}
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
