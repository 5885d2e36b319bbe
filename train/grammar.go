package train

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gattina/internal/head"
	"gattina/internal/lexical"
	"gattina/internal/lexical/logistic"
)

// A Grammar tells Italian from word lists, shuffles, gibberish and other languages. Every
// head holds one, and lowers the score of a headline that fails it.
type Grammar struct{ table lexical.Table }

// FitGrammar learns word order by telling Italian headlines and sentences from
// spoilt copies of them, and from the foreign ones. Few programs need it:
// heads take the embedded grammar by default.
func FitGrammar(ctx context.Context, italian, foreign []string, opts Options) (*Grammar, error) {
	random := opts.random()
	var examples []logistic.Example
	add := func(s string, positive bool, weight float64) {
		features := slices.Clone(head.GrammarFeatures(lexical.NewHeadline(s)))
		examples = append(examples, logistic.Example{Features: features, Positive: positive, Weight: weight / float64(2*len(italian))})
	}
	for _, s := range italian {
		words := strings.Fields(s)
		if len(words) < 4 {
			add(s, true, 1)
			continue
		}
		recase := func(s string) string { return s }
		if random.IntN(5) == 0 {
			recase = strings.ToLower
		}
		add(recase(s), true, 1)
		add(recase(strings.Join(shuffled(random, words), " ")), false, 0.35)
		add(recase(lexical.Capitalise(strings.Join(shuffled(random, words), " "))), false, 0.35)
		add(recase(wordList(random, words)), false, 0.3)
		if random.IntN(4) == 0 {
			some := words[:2+random.IntN(len(words)-1)]
			add(strings.Join(each(some, func(word string) string { return string(shuffled(random, []rune(strings.ToLower(word)))) }), " "), false, 0.5)
		}
	}
	if !slices.ContainsFunc(examples, func(e logistic.Example) bool { return !e.Positive }) {
		return nil, errors.New("a grammar needs Italian texts of four words or more")
	}
	for _, s := range foreign {
		add(s, false, 1)
	}
	const steps = 50
	model := logistic.Model{Cells: 1 << 19, Penalty: 4e-7}
	params, err := model.Fit(ctx, examples, func(step int, _ []float64) bool {
		opts.report("fitting the grammar", step, steps)
		return step < steps
	})
	if err != nil {
		return nil, err
	}
	return &Grammar{model.Table(params)}, nil
}
