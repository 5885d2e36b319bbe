package train

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gattina/internal/head"
	"gattina/internal/lexical"
	"gattina/internal/tfidf"
)

// minArticles is the least that FitHA accepts.
const minArticles = 40

// FitHA fits a head by a triplet loss: an article's title must beat the titles
// of its nearest articles, by words and by embedding. A second term puts
// fitting titles above 0.5 and the others below. The head also learns to mark
// down lists of keywords and copied sentences. Articles under 350 characters,
// or with no title, only tell it which words are common.
func FitHA(ctx context.Context, articles []Article, opts Options) (*Head, error) {
	all := articles
	articles = usable(articles)
	if len(articles) < minArticles {
		return nil, fmt.Errorf("%w: %d articles with a title and at least %d characters; HA needs %d", ErrTooLittle, len(articles), minCharacters, minArticles)
	}
	h, err := opts.blank(head.HA)
	if err != nil {
		return nil, err
	}
	h.Commonness = lexical.Commonness(slices.Values(each(all, func(a Article) string { return a.Text })), 18)
	a := archive{Options: opts, head: h, random: opts.random()}
	a.articles = shuffled(a.random, articles)
	if err := a.findRivals(ctx); err != nil {
		return nil, err
	}
	// A batch at a time: the windows of a whole archive would not fit in memory.
	const batch = 64
	for first := 0; first < len(articles); first += batch {
		last := min(first+batch, len(articles))
		if err := a.addContests(ctx, first, last); err != nil {
			return nil, err
		}
		opts.report("reading articles", last, len(articles))
	}
	if h.Match, err = fitNet(ctx, "fitting", a.fit, 6, 1e-3, opts); err != nil {
		return nil, err
	}
	if h.Tricks, err = fitNet(ctx, "learning tricks", a.tricks, 10, 3e-5, opts); err != nil {
		return nil, err
	}
	if opts.Encoder != nil {
		if h.Reworded, err = fitNet(ctx, "learning paraphrases", a.rewordings, 4, 2e-3, opts); err != nil {
			return nil, err
		}
		h.Reworded.Bias-- // only a clear paraphrase is raised
	}
	h.Tricks.Bias += 1.5 // a real title gets the benefit of the doubt
	return &Head{h}, nil
}

// An archive turns articles into contests.
type archive struct {
	Options
	head     *head.Head
	random   *rand.Rand
	articles []Article
	titles   [][]float32 // embeddings
	rivals   [][]int     // each article's nearest others
	keywords [][]string

	fit, tricks, rewordings []contest // for each of the nets
}

func (a *archive) findRivals(ctx context.Context) (err error) {
	corpus := tfidf.New(each(a.articles, func(a Article) string { return a.Text }))
	a.rivals = make([][]int, len(a.articles))
	note := func(i int, row []float32, count int) {
		a.rivals[i] = append(a.rivals[i], tfidf.Nearest(row, count, func(j int) bool { return differ(a.articles[i], a.articles[j], row[j]) })...)
	}
	for i, row := range corpus.Similarities() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if note(i, row, 3); len(a.rivals[i]) == 0 {
			return fmt.Errorf("%w: every article repeats the title, the text or the url of %q", ErrTooLittle, a.articles[i].Title)
		}
		a.keywords = append(a.keywords, corpus.Keywords(i, 5+a.random.IntN(8)))
		a.report("comparing words", i+1, len(a.articles))
	}
	if a.Encoder != nil {
		cosines, err := similarities(ctx, a.articles, a.Options)
		if err != nil {
			return err
		}
		for i, row := range cosines {
			note(i, row, 1)
		}
	}
	a.titles, err = embedAll(ctx, "reading titles", each(a.articles, func(a Article) string { return lexical.NewHeadline(a.Title).String() }), a.Options)
	return err
}

func (a *archive) addContests(ctx context.Context, first, last int) error {
	batch := a.articles[first:last]
	read, err := a.head.Read(ctx, a.pool(), a.Encoder, each(batch, func(a Article) string { return a.Text }))
	if err != nil {
		return err
	}
	others, embeddings, err := head.ReadHeadlines(ctx, a.pool(), a.Encoder, slices.Concat(each(batch, func(a Article) []string { return a.Others })...))
	if err != nil {
		return err
	}
	for n, article := range read {
		fitting := []headline{a.title(first + n)}
		for range batch[n].Others {
			fitting, others, embeddings = append(fitting, headline{others[0], embeddings[0]}), others[1:], embeddings[1:]
		}
		plain := a.addArticle(first+n, article, fitting, 1)
		buried := a.addArticle(first+n, a.buried(article, read), fitting, 0.4)
		// A contest each way asks for a draw: clutter should not move the title's score.
		a.fit = append(a.fit, contest{plain, buried, 0.15}, contest{buried, plain, 0.15})
	}
	return nil
}

// buried puts other stories before the article, as a page's clutter or a live blog would.
func (a *archive) buried(article *head.Article, others []*head.Article) *head.Article {
	stems, windows := article.Stems, article.Windows
	for clutter := 200 + a.random.IntN(500); len(stems)-len(article.Stems) < clutter; {
		other := others[a.random.IntN(len(others))]
		stems, windows = slices.Concat(other.Stems, stems), slices.Concat(other.Windows, windows)
	}
	return a.head.NewArticle(stems, windows)
}

type headline struct {
	words     lexical.Headline
	embedding []float32
}

func (a *archive) title(i int) headline {
	return headline{lexical.NewHeadline(a.articles[i].Title), a.titles[i]}
}

// reworded imitates a paraphrase of title i, which archives lack: most of its
// words give way to those of other titles, and its embedding drifts a little.
func (a *archive) reworded(i int) headline {
	common := func(word string) bool { return len(word) > 3 && word == strings.ToLower(word) && word[0] > '9' }
	var words, spare []string
	other := 0
	for range 6 {
		other = a.random.IntN(len(a.articles))
		spare = append(spare, slices.DeleteFunc(strings.Fields(a.articles[other].Title), func(word string) bool { return !common(word) })...)
	}
	for word := range strings.FieldsSeq(a.articles[i].Title) {
		if len(spare) > 0 && (len(word) > 3 || word[0] <= '9') && a.random.IntN(8) > 0 {
			word, spare = spare[0], spare[1:]
		}
		words = append(words, word)
	}
	embedding := head.UnitSum(a.titles[i], a.titles[i], a.titles[other])
	return headline{lexical.NewHeadline(lexical.Capitalise(strings.Join(words, " "))), embedding}
}

// addArticle says which headlines of article i should beat which, and on which side of the boundary they belong.
// It returns how the article's own title matches it.
func (a *archive) addArticle(i int, article *head.Article, fitting []headline, weight float64) []float32 {
	features := func(h headline) head.Features { return a.head.Features(h.words, h.embedding, article) }
	fit := func(winner, loser []float32, share float64) {
		a.fit = append(a.fit, contest{winner, loser, weight * share})
	}
	trick := func(winner, loser []float32, share float64) {
		a.tricks = append(a.tricks, contest{winner, loser, weight * share})
	}
	rivals := each(a.rivals[i], func(j int) head.Features { return features(a.title(j)) })
	perRival := 1 / float64(len(rivals))
	for n, title := range each(fitting, features) {
		share := 1.0
		if n > 0 {
			share = 0.2 / float64(len(fitting)-1)
		}
		fit(title.Match, boundary, share)
		trick(title.Tricks, boundary, 3*share)
	}
	own := features(fitting[0])
	for _, rival := range rivals {
		fit(own.Match, rival.Match, 3*perRival)
		fit(boundary, rival.Match, 0.7*perRival)
	}
	trick(rivals[0].Tricks, boundary, 1)
	stranger := features(a.title((i + 1 + a.random.IntN(len(a.articles)-1)) % len(a.articles)))
	fit(boundary, stranger.Match, 0.5)
	if a.Encoder != nil {
		a.rewordings = append(a.rewordings,
			contest{features(a.reworded(i)).Match, boundary, weight},
			contest{own.Match, boundary, weight * 0.5},
			contest{boundary, rivals[0].Match, weight * 0.5},
			contest{boundary, stranger.Match, weight})
	}
	for _, s := range tricks(a.random, a.articles[i], a.keywords[i]) {
		trick(boundary, features(headline{lexical.NewHeadline(s), a.titles[i]}).Tricks, 0.15)
	}
	return own.Match
}
