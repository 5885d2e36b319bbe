package classifier

import (
	"context"
	"strings"

	"gattina/internal/cache"
	"gattina/internal/head"
	"gattina/internal/model"
	"gattina/internal/text"
	"gattina/sbert"
)

// A Pair is a headline and the article that it should fit.
type Pair struct{ Headline, Article string }

// A Fit is the HA of a pair.
type Fit struct {
	Score float64
	// Cut is set if the model read only the article's start. Our heads read all of it.
	Cut bool
}

// HA scores how well headlines fit articles. It is safe for concurrent use.
type HA struct {
	model    haModel
	articles *cache.Cache[string, reading]
	// readsHeadings is set for a head of the first format, which keeps the scores that it always gave.
	readsHeadings bool
}

type haModel interface {
	read(ctx context.Context, articles []string) ([]reading, error)
	score(ctx context.Context, headlines []string, articles []reading) ([]Fit, error)
	Hash() (string, error)
	Close() error
}

// A reading is what a model keeps of an article.
type reading struct {
	article   *head.Article // a head's
	embedding []float32     // a bi-encoder's
	cut       bool
}

const (
	cacheBytes       = 8 << 20  // of readings, with their texts
	windowCacheBytes = 32 << 20 // the same, with room for the windows of the longest article
	entryBytes       = 1 << 10  // what the cache itself spends on each
	batchBytes       = 1 << 20  // of articles read at once
)

func newHA(m haModel, budget int) *HA {
	return &HA{model: m, articles: cache.New(budget, func(article string, r reading) int {
		if r.article != nil {
			return entryBytes + len(article) + r.article.Bytes()
		}
		return entryBytes + len(article) + 4*len(r.embedding)
	})}
}

// BuiltinHA returns the head that reads words, names and numbers alone.
func BuiltinHA(opts Options) (*HA, error) { return loadHA("builtin HA", head.BuiltinHA, opts) }

// CompactHA returns the compact profile's head. It needs opts.Encoder to be
// sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2.
func CompactHA(opts Options) (*HA, error) { return loadHA("compact HA", head.CompactHA, opts) }

// OpenHA loads a head that package train wrote, or else a sentence encoder.
// That one is used as in the paper: HA is the cosine of the embeddings of the
// headline and of the article's start, and 0 if that is negative.
func OpenHA(folder string, opts Options) (*HA, error) {
	file, found, err := readHead(folder)
	if err != nil {
		return nil, err
	}
	if found {
		return loadHA(folder, file, opts)
	}
	encoder, err := model.Open(folder, opts.Options)
	if err != nil {
		return nil, err
	}
	return CosineHA(encoder), nil
}

// CosineHA is [OpenHA] for a sentence encoder that is open already, such as an [sbert.Model].
// It runs on the encoder's threads. Closing the HA closes the encoder.
func CosineHA(encoder interface{ Loaded() *model.Model }) *HA {
	return newHA(biEncoder{encoder.Loaded()}, cacheBytes)
}

func loadHA(name, file string, opts Options) (*HA, error) {
	f, err := load(name, file, head.HA, opts)
	if err != nil {
		return nil, err
	}
	budget := cacheBytes
	if f.encoder != nil && f.Format == 1 {
		budget = windowCacheBytes
	}
	ha := newHA(haHead{f}, budget)
	ha.readsHeadings = f.Format == 1
	return ha, nil
}

// Classify is [HA.Score] for a [Classifier]. It leaves out a heading that merely repeats the headline or the title.
func (ha *HA) Classify(ctx context.Context, inputs []Input) ([]Output, error) {
	pairs := make([]Pair, len(inputs))
	for i, in := range inputs {
		if pairs[i] = (Pair{in.Headline, in.Article}); !ha.readsHeadings {
			pairs[i].Article = strings.TrimSpace(text.WithoutHeading(in.Article, in.Headline, in.Title))
		}
	}
	fits, err := ha.Score(ctx, pairs)
	outputs := make([]Output, len(fits))
	for i, fit := range fits {
		outputs[i] = Output{Score: fit.Score, Cut: fit.Cut}
	}
	return outputs, err
}

// Score returns the fit of each pair. A result depends on its pair alone.
// An article that comes again, in this call or soon after, is read once.
func (ha *HA) Score(ctx context.Context, pairs []Pair) ([]Fit, error) {
	fits := make([]Fit, 0, len(pairs))
	for len(fits) < len(pairs) {
		var headlines, articles []string
		for rest, size := pairs[len(fits):], 0; len(rest) > 0 && size < batchBytes; rest = rest[1:] {
			headlines, articles = append(headlines, rest[0].Headline), append(articles, rest[0].Article)
			size += len(rest[0].Article)
		}
		readings, err := ha.articles.GetAll(ctx, articles, func(missing []int) ([]reading, error) {
			unread := make([]string, len(missing))
			for n, i := range missing {
				unread[n] = articles[i]
			}
			return ha.model.read(ctx, unread)
		})
		if err != nil {
			return nil, err
		}
		batch, err := ha.model.score(ctx, headlines, readings)
		if err != nil {
			return nil, err
		}
		fits = append(fits, batch...)
	}
	return fits, nil
}

// Hash returns a SHA-256, in hexadecimal, of all in the model and its encoder that a score depends on.
func (ha *HA) Hash() (string, error) { return ha.model.Hash() }

// Close frees a Hugging Face model. It leaves a head's encoder open.
func (ha *HA) Close() error { return ha.model.Close() }

type haHead struct{ fitted }

func (h haHead) read(ctx context.Context, texts []string) ([]reading, error) {
	articles, err := h.Read(ctx, h.threads, h.encoder, texts)
	readings := make([]reading, len(articles))
	for i, a := range articles {
		readings[i].article = a
	}
	return readings, err
}

func (h haHead) score(ctx context.Context, texts []string, articles []reading) ([]Fit, error) {
	read := make([]*head.Article, len(articles))
	for i, a := range articles {
		read[i] = a.article
	}
	scores, err := h.Fits(ctx, h.threads, h.encoder, texts, read)
	fits := make([]Fit, len(scores))
	for i, score := range scores {
		fits[i].Score = score
	}
	return fits, err
}

type biEncoder struct{ *model.Model }

func (b biEncoder) Hash() (string, error) { return b.Identity() }

func (b biEncoder) read(ctx context.Context, texts []string) ([]reading, error) {
	embeddings, err := b.Encode(ctx, texts)
	if err != nil {
		return nil, err
	}
	readings := make([]reading, len(texts))
	return readings, b.Options.Pool.For(ctx, len(texts), func(i int) {
		readings[i] = reading{embedding: embeddings[i], cut: !b.Fits(texts[i])}
	})
}

func (b biEncoder) score(ctx context.Context, headlines []string, articles []reading) ([]Fit, error) {
	embeddings, err := b.Encode(ctx, headlines)
	if err != nil {
		return nil, err
	}
	fits := make([]Fit, len(headlines))
	for i, a := range articles {
		fits[i] = Fit{Score: max(0, sbert.Cosine(embeddings[i], a.embedding)), Cut: a.cut}
	}
	return fits, nil
}
