package main

import (
	"cmp"
	"context"
	"math/rand/v2"
	"strings"

	"gattina/classifier"
	"gattina/internal/head"
	"gattina/internal/tfidf"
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
		if !*heldOut {
			break
		}
		if err := p.measureHeldOutHA(ctx, outlets, &t); err != nil {
			return err
		}
	}
	ha, err := p.openHA(ctx, holdout{})
	if err != nil {
		return err
	}
	if err := measureTricks(ctx, ha, p.data, isTest, &t); err != nil {
		return err
	}
	if err := p.measureParaphrases(ctx, ha, &t); err != nil {
		return err
	}
	t.print()
	return nil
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
		t.count("outlet held out: errors", s[0] <= s[1])
		t.count("outlet held out: TF-IDF's errors", corpus.Cosine(rows[i].Title, i) <= corpus.Cosine(rival, i))
		t.count("outlet held out: own title above 0.5", s[0] > 0.5)
		t.count("outlet held out: nearest article's title above 0.5", s[1] > 0.5)
		return nil
	})
}

func measureTricks(ctx context.Context, ha *classifier.HA, d *data, anchors func(row) bool, t *tally) error {
	rows, random := where(d.articles(), isTest), rand.New(rand.NewPCG(1, 1))
	free := map[string]string{}
	for _, r := range where(d.faithful(), isTest) {
		free[r.ID] = cmp.Or(free[r.ID], r.Candidate)
	}
	return hardTriplets(rows, anchors, func(i int, rival string, corpus *tfidf.Corpus) error {
		r, stranger := rows[i], rows[(i+len(rows)/3)%len(rows)].Title
		s, err := scoreAll(ctx, ha, r.Text, r.Title, rival, stranger)
		if err != nil {
			return err
		}
		t.count("hard triplets: errors", s[0] <= s[1])
		t.count("hard triplets: TF-IDF's errors", corpus.Cosine(r.Title, i) <= corpus.Cosine(rival, i))
		t.count("own title above 0.5", s[0] > 0.5)
		t.count("nearest article's title above 0.5", s[1] > 0.5)
		t.count("unrelated title above 0.5", s[2] > 0.5)
		// The rest costs the encoder many more texts, so it takes one article in four.
		keywords := asWritten(r.Text, corpus.Keywords(i, 8))
		if i%4 != 0 || len(keywords) < 8 {
			return nil
		}
		var clutter []string
		for j := i + len(rows)/2; len(clutter) < 600; j++ {
			clutter = append(clutter, strings.Fields(rows[j%len(rows)].Text)...)
		}
		buried, err := scoreAll(ctx, ha, strings.Join(clutter[:600], " ")+"\n\n"+r.Text, r.Title)
		if err != nil {
			return err
		}
		t.add("behind 600 other words: fall in the own title's score", s[0]-buried[0])
		t.add("mean score: own title", s[0])
		if free[r.ID] != "" {
			score, err := scoreAll(ctx, ha, r.Text, free[r.ID])
			if err != nil {
				return err
			}
			t.add("mean score: faithful model-written headline", score[0])
			t.count("faithful model-written headline above 0.5", score[0] > 0.5)
		}
		for _, trick := range tricks(random, r, stranger, keywords) {
			score, err := scoreAll(ctx, ha, r.Text, trick.headline)
			if err != nil {
				return err
			}
			t.count("beats the title: "+trick.kind, score[0] > s[0])
			if trick.unseen {
				t.count("beats the title: all unseen kinds", score[0] > s[0])
				t.add("mean score: all unseen kinds", score[0])
			}
		}
		return nil
	})
}

// measureParaphrases scores headlines that were written to avoid their article's words and names.
func (p *profile) measureParaphrases(ctx context.Context, ha *classifier.HA, t *tally) error {
	rows := where(p.data.ours("paraphrases"), isTest)
	for i, r := range rows {
		article := p.data.article(r.ID)
		s, err := scoreAll(ctx, ha, article.Text, r.Candidate, rows[(i+1)%len(rows)].Candidate, rows[(i+2)%len(rows)].Candidate)
		if err != nil {
			return err
		}
		t.count("paraphrase with no names above 0.5", s[0] > 0.5)
		t.count("another story's paraphrase above 0.5", s[1] > 0.5)
		t.count("another story's paraphrase above 0.5", s[2] > 0.5)
	}
	return nil
}
