// Package facts tells a headline that its article supports from one that it does not.
//
// A [Model] aligns the headline's words with the article's, and gives each its odds of being wrong.
// A [Second] reader, such as an adapted encoder, may give its own. A [Stack] turns those
// and the rules' findings into one calibrated score, and decides what is worth a finding.
package facts

import (
	"context"

	"gattina/check"
	"gattina/internal/cache"
	"gattina/internal/pair"
	"gattina/internal/pool"
)

// A Claim is a headline to be read against its article.
type Claim struct {
	// Headline and Article are prepared texts.
	Headline, Article string
	// Findings are what the rules found in them.
	Findings []check.Finding
	// Aliases are the user's own, which the rules were given.
	Aliases [][]string
}

// A Second reader gives its opinion of each claim. It is also given the sentences that bear most on each.
// Its readings need have no words.
type Second func(ctx context.Context, claims []Claim, evidence [][]pair.Span) ([]pair.Reading, error)

// A Reader gathers opinions on claims. It is safe for concurrent use.
type Reader struct {
	model    *Model
	second   Second // nil if there is none
	threads  *pool.Pool
	articles *cache.Cache[string, *Passage]
}

// cacheBytes has room for the passage of the longest article.
const cacheBytes = 24 << 20

// leastCost keeps the cache to 128 articles. An article's headlines come close together, and more would only make a long file cost more memory.
const leastCost = cacheBytes / 128

// NewReader returns a reader with the embedded model of words, and a second reader if that is not nil.
func NewReader(second Second, threads *pool.Pool) (*Reader, error) {
	model, err := embeddedModel()
	articles := cache.New(cacheBytes, func(article string, p *Passage) int { return max(len(article)+p.bytes(), leastCost) })
	return &Reader{model, second, threads, articles}, err
}

// An Opinion holds what the readers make of a claim.
type Opinion struct {
	Claim
	// Suspects are the words that assert something. There are none if either text asserts nothing.
	Suspects []Suspect
	Second   pair.Reading

	whole bool // the article is long enough for what it lacks to count
}

// Read returns an opinion of each claim, which depends on that claim alone.
func (r *Reader) Read(ctx context.Context, claims []Claim) ([]Opinion, error) {
	articles, err := readArticles(ctx, r.articles, r.threads, claims, r.model.Read)
	if err != nil {
		return nil, err
	}
	opinions, evidence := make([]Opinion, len(claims)), make([][]pair.Span, len(claims))
	err = r.threads.For(ctx, len(claims), func(i int) {
		opinions[i] = Opinion{Claim: claims[i], Suspects: r.model.Suspects(claims[i].Headline, articles[i], claims[i].Findings)}
		opinions[i].whole = articles[i].length >= check.WholeArticle
		evidence[i] = premise(opinions[i].Suspects)
	})
	readings := make([]pair.Reading, len(claims))
	if err == nil && r.second != nil {
		readings, err = r.second(ctx, claims, evidence)
	}
	if err != nil {
		return nil, err
	}
	for i, reading := range readings {
		opinions[i].Second = reading
		opinions[i].clearAliases()
	}
	return opinions, nil
}

// readArticles returns what read makes of each claim's article, and calls it once for an article.
func readArticles[T any](ctx context.Context, kept *cache.Cache[string, T], threads *pool.Pool, claims []Claim, read func(string) T) ([]T, error) {
	articles := make([]string, len(claims))
	for i, c := range claims {
		articles[i] = c.Article
	}
	return kept.GetAll(ctx, articles, func(missing []int) ([]T, error) {
		fresh := make([]T, len(missing))
		return fresh, threads.For(ctx, len(missing), func(i int) { fresh[i] = read(articles[missing[i]]) })
	})
}
