package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gattina"
	"gattina/classifier"
	"gattina/internal/head"
	"gattina/internal/lexical"
	"gattina/internal/text"
	"gattina/train"
)

func (p *profile) openNS(ctx context.Context, out holdout) (*classifier.NS, error) {
	if p.encoder == nil {
		return refitted(ctx, p, head.NS, out, classifier.OpenNS, classifier.BuiltinNS)
	}
	return refitted(ctx, p, head.NS, out, classifier.OpenNS, classifier.CompactNS)
}

// scores maps headlines to their NS.
type scores map[string]float64

func (s scores) add(ctx context.Context, ns *classifier.NS, rows []row) error {
	var texts []string
	for _, t := range titles(rows) {
		texts = append(texts, t.Text)
	}
	values, err := ns.Score(ctx, texts)
	for i, value := range values {
		s[texts[i]] = value
	}
	return err
}

func (s scores) print(ctx context.Context, name string, rows []row) error {
	lookUp := scorer(func(item gattina.Item) (float64, error) { return s[item.Headline], nil })
	report, err := train.EvalNS(ctx, lookUp, titles(rows), train.Options{})
	printEstimate(fmt.Sprintf("%s (AUC %.3f)", name, report.AUC), report.BalancedAccuracy)
	return err
}

func printNS(ctx context.Context, name string, ns *classifier.NS, rows []row) error {
	s := scores{}
	if err := s.add(ctx, ns, rows); err != nil {
		return err
	}
	return s.print(ctx, name, rows)
}

// measureNS prints balanced accuracies, then the tests for shortcuts.
func (p *profile) measureNS(ctx context.Context) error {
	human := where(p.data.human(), isTest)
	human = where(human, func(r row) bool { return r.URL != "" || oneIn(3, r) }) // a sample, to spare the encoder
	generated := where(p.data.generated(), isTest)
	ns, err := p.openNS(ctx, holdout{})
	if err != nil {
		return err
	}
	if err := printNS(ctx, "in domain", ns, slices.Concat(human, generated)); err != nil {
		return err
	}
	for _, set := range []string{"it_candidates", "it_imitations"} {
		titled := map[string]bool{}
		for _, r := range p.data.rows(set) {
			titled[r.ID] = true
		}
		matched := where(slices.Concat(human, generated), func(r row) bool {
			return titled[r.ID] && (r.generator == "" || (r.Instruction == "imitation") == (set == "it_imitations"))
		})
		if err := printNS(ctx, "both classes on the articles of "+set, ns, matched); err != nil {
			return err
		}
	}
	if err := p.measureShortcuts(ctx, ns, human, generated); err != nil || !*heldOut {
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
		if err := printNS(ctx, generator+" held out", without, rows); err != nil {
			return err
		}
	}
	return nil
}

// measureHeldOutOutlets scores each row with the head that did not see its outlet. Rows with no outlet are dealt out in turn.
func (p *profile) measureHeldOutOutlets(ctx context.Context, rows []row) error {
	pooled := scores{}
	for n, outlets := range outletGroups {
		ns, err := p.openNS(ctx, holdout{outlets: outlets})
		if err != nil {
			return err
		}
		var unseen []row
		for i, r := range rows {
			if r.outlets == outlets || r.outlets == "" && i%len(outletGroups) == n {
				unseen = append(unseen, r)
			}
		}
		if err := pooled.add(ctx, ns, unseen); err != nil {
			return err
		}
	}
	return pooled.print(ctx, "outlet held out", rows)
}

func (p *profile) measureShortcuts(ctx context.Context, ns *classifier.NS, human, generated []row) error {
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
		add("human titles", r.Title)
		if i%3 == 0 {
			add("human titles in capitals", strings.ToUpper(r.Title))
		}
		if words := strings.Fields(r.Title); i%10 == 0 && len(words) >= 6 {
			random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
			add("shuffled words", strings.Join(words, " "))
			add("a repeated word", strings.Repeat(words[0]+" ", 3+i/10%6))
			add("keyboard gibberish", gibberish(random, 3+i/10%6))
		}
	}
	for _, r := range generated {
		add("generated titles", r.Candidate)
		if lexical.CasingOf(lexical.Tokens(r.Candidate)) == lexical.TitleCase {
			add("generated titles in Title Case", r.Candidate)
		}
	}
	for _, r := range where(p.data.english(), isTest) {
		for _, s := range text.Sentences(r.Title + "\n" + r.Text) {
			if len(s.Text) < 100 && len(text.Words(s.Text)) >= 5 {
				add("English", s.Text)
			}
		}
	}
	values, err := ns.Score(ctx, texts)
	var t tally
	for i, s := range values {
		t.count("called human: "+names[i], s >= 0.5)
	}
	t.print()
	return err
}

// gibberish is what a hand makes of neighbouring keys, which is not the kind that the grammar was fitted on.
func gibberish(random *rand.Rand, words int) (s string) {
	const keys = "qwertyuiopasdfghjklzxcvbnm"
	for range words {
		s += keys[random.IntN(len(keys)-6):][:3+random.IntN(4)] + " "
	}
	return s
}
