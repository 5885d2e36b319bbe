package train

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gattina/internal/head"
	"gattina/internal/tfidf"
)

const (
	minArticles = 40 // the least that FitHA accepts
	// ownSubstance is how many articles teach more about words and tricks than the embedded head knows.
	ownSubstance = 5000
	// maxArticles is as many as the small nets can learn from. Any others still serve as rivals.
	maxArticles = 8000
	rivalCount  = 3
)

var (
	matchInputs = []string{
		"found", "exact", "found_rare", "words_found", "words_missing", "names_found", "names_missing", "numbers_found", "numbers_missing",
		"frequent", "tfidf", "very_early", "early", "in_clause", "in_sentences", "in_paragraphs", "in_pairs", "in_triples", "linked",
		"densest_place", "headline_mass", "article_length",
	}
	termInputs = []string{
		"rarity", "in_titles", "name", "number", "place", "found", "found_rare", "exact", "frequent", "very_early", "early",
		"linked", "in_pair", "in_triple", "prominence", "headline_mass", "article_length",
	}
)

// FitHA fits a head by a triplet loss: an article's title must beat the titles
// of its nearest articles. A second term puts fitting titles above 0.5 and the
// others below. The head also marks down headlines that say nothing: with 5,000
// articles it learns that from them, and with fewer it borrows it from the embedded head.
func FitHA(ctx context.Context, articles []Article, opts Options) (*Head, error) {
	a, err := newArchive(ctx, articles, maxArticles, opts)
	if err != nil {
		return nil, err
	}
	h, err := a.fit(ctx)
	if err != nil {
		return nil, err
	}
	return &Head{head: h}, nil
}

// enough returns the usable articles in a random order.
func enough(articles []Article, opts Options) ([]Article, error) {
	if articles = usable(articles); len(articles) < minArticles {
		return nil, fmt.Errorf("%w: %d articles with a title and at least %d characters; HA needs %d", ErrTooLittle, len(articles), minCharacters, minArticles)
	}
	return shuffled(opts.random(), articles), nil
}

// An archive turns articles into contests.
type archive struct {
	Options
	random   *rand.Rand
	articles []Article
	rivals   [][]int // the nearest others, for each of the first articles
}

// newArchive finds rivals for up to most articles.
func newArchive(ctx context.Context, all []Article, most int, opts Options) (a *archive, err error) {
	a = &archive{Options: opts, random: opts.random()}
	if opts.Encoder != nil {
		a.Encoder = &memory{opts.Encoder, map[string][]float32{}}
	}
	if a.articles, err = enough(all, opts); err != nil {
		return nil, err
	}
	if a.Substance == nil && len(a.articles) >= ownSubstance {
		if a.Substance, err = FitSubstance(ctx, all, opts); err != nil {
			return nil, err
		}
	}
	total := min(len(a.articles), most)
	for i, row := range tfidf.New(each(a.articles, func(a Article) string { return a.Text })).Similarities() {
		if i == total || ctx.Err() != nil {
			break
		}
		rivals := tfidf.Nearest(row, rivalCount, func(j int) bool { return differ(a.articles[i], a.articles[j], row[j]) })
		if len(rivals) == 0 {
			return nil, fmt.Errorf("%w: every article repeats the title, the text or the url of %q", ErrTooLittle, a.articles[i].Title)
		}
		a.rivals = append(a.rivals, rivals)
		a.report("comparing words", i+1, total)
	}
	return a, ctx.Err()
}

func (a *archive) fit(ctx context.Context) (*head.Head, error) {
	h, err := a.blank(head.HA)
	if err != nil {
		return nil, err
	}
	const units = 8
	inputs := matchInputs
	if a.Encoder != nil {
		inputs = append(slices.Clip(inputs), "cosine")
	}
	contests, err := a.contests(ctx, h, min(len(a.articles), maxArticles), func(p *head.Pair) *view {
		return &view{p.Inputs(inputs), p.TermInputs(termInputs)}
	})
	if err != nil {
		return nil, err
	}
	h.Match, h.Terms, err = fitNets(ctx, "fitting", contests, layout{inputs, units}, layout{termInputs, units}, a.Options)
	return h, err
}

// contests returns those of the first n articles.
func (a *archive) contests(ctx context.Context, h *head.Head, n int, see func(*head.Pair) *view) (contests []contest, err error) {
	for i := range n {
		r := a.newRound(h, i)
		if err := cmp.Or(ctx.Err(), r.compare(ctx, a.Encoder)); err != nil {
			return nil, err
		}
		contests = append(contests, r.contests(see)...)
		a.report("reading articles", i+1, n)
	}
	return contests, nil
}

// A memory encodes each text once, since a title meets several articles.
type memory struct {
	head.Encoder
	known map[string][]float32
}

func (m *memory) Encode(ctx context.Context, texts []string) ([][]float32, error) {
	unknown := slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return m.known[s] != nil })
	vectors, err := m.Encoder.Encode(ctx, unknown)
	for i, v := range vectors {
		m.known[unknown[i]] = v
	}
	return each(texts, func(s string) []float32 { return m.known[s] }), err
}
