package train

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"unicode/utf8"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"gattina/internal/head"
	"gattina/internal/text"
	"gattina/internal/tfidf"
)

// An Article is a story with the title that a journalist gave it.
type Article struct {
	Title, Text string
	// Others are more headlines that fit it, such as faithful ones by an LLM. They teach HA to accept rewording.
	Others []string
	// Key names the article, so that a split keeps its versions on one side. Empty means the text itself.
	Key string
}

func (a Article) key() string { return cmp.Or(a.Key, a.Text) }

// A Triplet is an article, its own title, and the title of a similar article.
type Triplet struct{ Anchor, Positive, Negative string }

const (
	minCharacters = 350      // of an article, in the paper's recipe
	sameArticle   = 1 - 1e-4 // a cosine of 1, but for rounding
)

// usable prepares the articles as the scorer will, and drops those that the recipe does.
func usable(articles []Article) []Article {
	prepared := each(articles, func(a Article) Article {
		return Article{text.Headline(a.Title), text.Article(a.Text), each(a.Others, text.Headline), a.Key}
	})
	return slices.DeleteFunc(prepared, func(a Article) bool {
		return utf8.RuneCountInString(a.Text) < minCharacters || !text.HasWords(a.Text) || !text.HasWords(a.Title)
	})
}

// Triplets follows the paper's recipe. It drops articles under 350 characters,
// pairs each of the rest with the nearest one not yet used, and drops pairs
// that are the same text or share their title. Nearness is the cosine of
// opts.Encoder's embeddings or, with no encoder, of TF-IDF vectors.
func Triplets(ctx context.Context, articles []Article, opts Options) ([]Triplet, error) {
	articles = usable(articles)
	cosines, err := similarities(ctx, articles, opts)
	if err != nil {
		return nil, err
	}
	var triplets []Triplet
	used := make([]bool, len(articles))
	for i, row := range cosines {
		if used[i] {
			continue
		}
		used[i] = true
		for _, j := range tfidf.Nearest(row, 1, func(j int) bool { return !used[j] }) {
			if used[j] = true; differ(articles[i], articles[j], row[j]) {
				triplets = append(triplets, Triplet{articles[i].Text, articles[i].Title, articles[j].Title})
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(triplets) == 0 {
		return nil, fmt.Errorf("%w: a triplet needs two different articles with a title and at least %d characters", ErrTooLittle, minCharacters)
	}
	return triplets, nil
}

func differ(a, b Article, cosine float32) bool {
	return cosine < sameArticle && a.Title != b.Title && a.Text != b.Text && a.key() != b.key()
}

// similarities yields each article's cosines with all of them, until ctx ends.
// A row lasts until the next, so no n × n matrix is ever held.
func similarities(ctx context.Context, articles []Article, opts Options) (iter.Seq2[int, []float32], error) {
	texts := each(articles, func(a Article) string { return a.Text })
	var rows iter.Seq2[int, []float32]
	if opts.Encoder == nil {
		rows = tfidf.New(texts).Similarities()
	} else {
		embeddings, err := embedAll(ctx, "embedding articles", texts, opts)
		if err != nil {
			return nil, err
		}
		rows = dotProducts(embeddings)
	}
	return func(yield func(int, []float32) bool) {
		for i, row := range rows {
			if ctx.Err() != nil || !yield(i, row) {
				return
			}
			opts.report("pairing articles", i+1, len(articles))
		}
	}, nil
}

func embedAll(ctx context.Context, stage string, texts []string, opts Options) (all [][]float32, err error) {
	for batch := range slices.Chunk(texts, 128) {
		embeddings, err := head.Embed(ctx, opts.Encoder, batch)
		if err != nil {
			return nil, err
		}
		all = append(all, embeddings...)
		opts.report(stage, len(all), len(texts))
	}
	return all, nil
}

func dotProducts(vectors [][]float32) iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		const block = 64
		n, flat := len(vectors), slices.Concat(vectors...)
		matrix := func(data []float32, columns int) blas32.General {
			return blas32.General{Rows: len(data) / columns, Cols: columns, Stride: columns, Data: data}
		}
		products := make([]float32, block*n)
		for first := 0; first < n; first += block {
			rows, width := min(block, n-first), len(vectors[0])
			blas32.Gemm(blas.NoTrans, blas.Trans, 1, matrix(flat[first*width:][:rows*width], width), matrix(flat, width), 0, matrix(products[:rows*n], n))
			for r := range rows {
				if !yield(first+r, products[r*n:][:n]) {
					return
				}
			}
		}
	}
}
