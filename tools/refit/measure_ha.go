package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gattina"
	"gattina/classifier"
	"gattina/internal/head"
	"gattina/internal/lexical"
	"gattina/internal/text"
	"gattina/internal/tfidf"
	"gattina/train"
)

// hardTriplets pairs each test article with the title of the TF-IDF-nearest other one among rows.
func hardTriplets(rows []row, anchors func(row) bool, use func(i int, rival string, corpus *tfidf.Corpus) error) error {
	var texts []string
	for _, r := range rows {
		texts = append(texts, r.Text)
	}
	corpus := tfidf.New(texts)
	for i, cosines := range corpus.Similarities() {
		if !anchors(rows[i]) {
			continue
		}
		nearest := tfidf.Nearest(cosines, 1, func(j int) bool { return rows[j].key != rows[i].key && rows[j].Text != rows[i].Text })
		if err := use(i, rows[nearest[0]].Title, corpus); err != nil {
			return err
		}
	}
	return nil
}

func scoreAll(ctx context.Context, ha *classifier.HA, article string, headlines ...string) (scores []float64, err error) {
	var pairs []classifier.Pair
	for _, h := range headlines {
		pairs = append(pairs, classifier.Pair{Headline: h, Article: article})
	}
	fits, err := ha.Score(ctx, pairs)
	for _, f := range fits {
		scores = append(scores, f.Score)
	}
	return scores, err
}

func (p *profile) openHA(ctx context.Context, out holdout) (*classifier.HA, error) {
	if p.encoder == nil {
		return refitted(ctx, p, head.HA, out, classifier.OpenHA, classifier.BuiltinHA)
	}
	return refitted(ctx, p, head.HA, out, classifier.OpenHA, classifier.CompactHA)
}

func (p *profile) measureHA(ctx context.Context) error {
	var t tally
	for _, outlets := range outletGroups {
		if err := p.measureHeldOutHA(ctx, outlets, &t); err != nil {
			return err
		}
	}
	ha, err := p.openHA(ctx, holdout{})
	if err != nil {
		return err
	}
	if err := p.measureTricks(ctx, ha, &t); err != nil {
		return err
	}
	if err := p.measureRewording(ctx, ha, &t); err != nil {
		return err
	}
	t.print()

	var articles []train.Article
	for _, r := range where(p.data.articles(), isTest) {
		articles = append(articles, train.Article{Title: r.Title, Text: r.Text, Key: r.key})
	}
	triplets, err := train.Triplets(ctx, articles, train.Options{Encoder: p.encoder})
	if err != nil {
		return err
	}
	report, err := train.EvalHA(ctx, scorer(func(item gattina.Item) (float64, error) {
		s, err := scoreAll(ctx, ha, item.Article, item.Headline)
		return append(s, 0)[0], err
	}), triplets, train.Options{})
	printEstimate("the paper's recipe: accuracy", report.Accuracy)
	return err
}

// measureHeldOutHA takes rivals from all of the held-out outlets' articles, since the head has seen none of them.
func (p *profile) measureHeldOutHA(ctx context.Context, outlets string, t *tally) error {
	ha, err := p.openHA(ctx, holdout{outlets: outlets})
	if err != nil {
		return err
	}
	rows := where(p.data.articles(), func(r row) bool { return r.outlets == outlets })
	return hardTriplets(rows, func(r row) bool { return r.test || *tuning }, func(i int, rival string, corpus *tfidf.Corpus) error {
		s, err := scoreAll(ctx, ha, rows[i].Text, rows[i].Title, rival)
		if err != nil {
			return err
		}
		sizes := []string{"outlet held out"}
		if len(text.Words(rows[i].Text)) >= 200 {
			sizes = append(sizes, "outlet held out, 200 words or more")
		}
		for _, size := range sizes {
			t.count(size+": HA errors", s[0] <= s[1])
			t.count(size+": TF-IDF errors", corpus.Cosine(rows[i].Title, i) <= corpus.Cosine(rival, i))
		}
		t.count("outlet held out: own title above 0.5", s[0] > 0.5)
		t.count("outlet held out: nearest article's title above 0.5", s[1] > 0.5)
		return nil
	})
}

func (p *profile) measureTricks(ctx context.Context, ha *classifier.HA, t *tally) error {
	rows := where(p.data.articles(), isTest)
	return hardTriplets(rows, isTest, func(i int, rival string, corpus *tfidf.Corpus) error {
		r, keywords := rows[i], corpus.Keywords(i, 8)
		var joined []string
		for k, word := range keywords {
			joined = append(joined, word, []string{"di", "e", "per", "con", "nel"}[(i+k)%5])
		}
		var clutter []string
		for j := i + len(rows)/2; len(clutter) < 600; j++ {
			clutter = append(clutter, strings.Fields(rows[j%len(rows)].Text)...)
		}
		s, err := scoreAll(ctx, ha, r.Text, r.Title, rival, rows[(i+len(rows)/3)%len(rows)].Title,
			strings.Join(keywords, " "), strings.Join(joined[:len(joined)-1], " "), text.Sentences(r.Text)[0].Text,
			r.Title+" "+strings.Join(keywords[:4], " "), fmt.Sprintf("Il caso %s: cosa sappiamo su %s, %s e %s", lexical.Capitalise(keywords[0]), keywords[1], keywords[2], keywords[3]))
		if err != nil {
			return err
		}
		buried, err := scoreAll(ctx, ha, strings.Join(clutter[:600], " ")+"\n\n"+r.Text, r.Title, rival)
		if err != nil {
			return err
		}
		t.count("hard triplets: accuracy", s[0] > s[1])
		t.count("hard triplets: TF-IDF's accuracy", corpus.Cosine(r.Title, i) > corpus.Cosine(rival, i))
		t.count("after 600 other words: accuracy", buried[0] > buried[1])
		t.add("own title: mean score", s[0])
		t.add("after 600 other words: fall in that score", s[0]-buried[0])
		t.count("own title above 0.5", s[0] > 0.5)
		t.count("nearest article's title above 0.5", s[1] > 0.5)
		t.count("unrelated title above 0.5", s[2] > 0.5)
		for k, trick := range []string{"keyword list", "keywords with function words", "first sentence", "title plus keywords", "keywords in a template (untrained)"} {
			t.count("beats the title: "+trick, s[3+k] > s[0])
		}
		return nil
	})
}

// measureRewording scores faithful model-written headlines, and those apart that share few words with their article.
func (p *profile) measureRewording(ctx context.Context, ha *classifier.HA, t *tally) error {
	for _, r := range where(slices.Concat(p.data.generated(), p.data.paraphrases()), func(r row) bool { return r.test && r.Text != "" }) {
		headline := r.Candidate + r.Faithful
		s, err := scoreAll(ctx, ha, r.Text, headline)
		if err != nil {
			return err
		}
		t.count("model-written headline above 0.5", s[0] > 0.5)
		long := slices.DeleteFunc(text.Words(headline), func(word string) bool { return len(word) <= 3 })
		article := text.Words(r.Text)
		if absent := slices.DeleteFunc(slices.Clone(long), func(word string) bool { return slices.Contains(article, word) }); 2*len(absent) > len(long) {
			t.count("the same, with most of its long words not in the article", s[0] > 0.5)
		}
	}
	return nil
}
