package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gattina/classifier"
	"gattina/internal/head"
	"gattina/internal/text"
	"gattina/train"
)

func (p *profile) openNS(ctx context.Context, out holdout) (*classifier.NS, error) {
	if p.encoder == nil {
		return refitted(ctx, p, head.NS, out, classifier.OpenNS, classifier.BuiltinNS)
	}
	return refitted(ctx, p, head.NS, out, classifier.OpenNS, classifier.CompactNS)
}

type nsScorer = func(context.Context, []string) ([]float64, error)

func printNS(ctx context.Context, name string, score nsScorer, rows []row) error {
	report, err := train.EvalNS(ctx, score, titles(rows), train.Options{})
	printEstimate(fmt.Sprintf("%s (AUC %.3f)", name, report.AUC), report.BalancedAccuracy)
	return err
}

// measureNS prints balanced accuracies, then the tests for shortcuts.
func (p *profile) measureNS(ctx context.Context) error {
	human := where(slices.Concat(p.data.articles, p.data.headlines), isTest)
	generated := where(p.data.generated, isTest)
	ns, err := p.openNS(ctx, holdout{})
	if err != nil {
		return err
	}
	if err := printNS(ctx, "in domain", ns.Score, slices.Concat(human, generated)); err != nil {
		return err
	}
	matched := slices.Concat(where(p.data.articles, isTest), where(generated, func(r row) bool { return r.Text != "" }))
	if err := printNS(ctx, "in domain, it_articles and it_candidates", ns.Score, matched); err != nil {
		return err
	}
	if err := p.measureHeldOutOutlets(ctx, slices.Concat(human, generated)); err != nil {
		return err
	}
	for _, generator := range generators {
		without, err := p.openNS(ctx, holdout{generator: generator})
		if err != nil {
			return err
		}
		rows := slices.Concat(human, where(generated, func(r row) bool { return r.generator == generator }))
		if err := printNS(ctx, generator+" held out", without.Score, rows); err != nil {
			return err
		}
	}
	return p.measureShortcuts(ctx, ns, human)
}

// measureHeldOutOutlets scores each row with the head that did not see its outlet. Rows with no outlet are dealt out in turn.
func (p *profile) measureHeldOutOutlets(ctx context.Context, rows []row) error {
	scores := map[string]float64{}
	for n, outlets := range outletGroups {
		ns, err := p.openNS(ctx, holdout{outlets: outlets})
		if err != nil {
			return err
		}
		var texts []string
		for i, t := range titles(rows) {
			if rows[i].outlets == outlets || rows[i].outlets == "" && i%len(outletGroups) == n {
				texts = append(texts, t.Text)
			}
		}
		part, err := ns.Score(ctx, texts)
		if err != nil {
			return err
		}
		for i, s := range part {
			scores[texts[i]] = s
		}
	}
	return printNS(ctx, "outlet held out", func(_ context.Context, texts []string) (found []float64, _ error) {
		for _, s := range texts {
			found = append(found, scores[s])
		}
		return found, nil
	}, rows)
}

func (p *profile) measureShortcuts(ctx context.Context, ns *classifier.NS, human []row) error {
	colons := map[string]int{} // above 0 for an outlet with a colon in over 60% of its titles
	for _, r := range human {
		if colons[r.Source] -= 3; strings.Contains(r.Title, ":") {
			colons[r.Source] += 5
		}
	}
	var names, texts []string
	add := func(name, headline string) { names, texts = append(names, name), append(texts, headline) }
	random := rand.New(rand.NewPCG(1, 1))
	for i, r := range human {
		if colons[r.Source] > 0 {
			add("titles of colon-heavy outlets", r.Title)
		} else {
			add("titles of the other outlets", r.Title)
		}
		if words := strings.Fields(r.Title); i%10 == 0 && len(words) >= 6 {
			random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
			add("shuffled words", strings.Join(words, " "))
			add("a repeated word", strings.Repeat(words[0]+" ", 3+i/10%6))
		}
	}
	for _, r := range where(p.data.english, isTest) {
		for _, s := range text.Sentences(r.Title) {
			add("English", s.Text)
		}
	}
	scores, err := ns.Score(ctx, texts)
	var t tally
	for i, s := range scores {
		t.count("called human: "+names[i], s >= 0.5)
	}
	t.print()
	return err
}
