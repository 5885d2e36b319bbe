package main

import (
	"context"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gattina/check"
	"gattina/internal/boost"
	"gattina/internal/facts"
	"gattina/internal/lexical"
	"gattina/internal/lexical/logistic"
)

// A bag is some words of a headline. At least one word of a false bag is wrong, and none of a true one.
type bag struct {
	first, end int // its sightings
	isFalse    bool
	weight     float64
	fold       int
}

// A lesson is what the model of words is fitted on.
type lesson struct {
	sightings []facts.Sighting
	bags      []bag
}

const (
	// cueFolds is the number of parts that the articles are cut in, so that the trees
	// meet the cues' weight as it will be on a new article.
	cueFolds = 6
	// bystanders is the share of a false headline's other words that is kept, as words that are right.
	bystanders = 0.3
	// clutteredShare is one in how many articles get unrelated text before them.
	clutteredShare = 6
)

// The forest is as large as the model's megabyte allows.
const (
	factsTrees = 640
	factsRate  = 0.055
)

// lesson gathers the claims to fit on. Freely worded ones weigh most, as they are most like those that users bring.
func (f factsData) lesson(ctx context.Context, v *facts.Vocabulary) (l lesson, err error) {
	published := f.titles("it_articles", "it_articles2")
	var claims []claim
	weights := map[string]float64{}
	for _, source := range []struct {
		claims []claim
		weight float64
	}{
		{f.edits(), 1},
		{f.free(), 3},
		{published, 1},
		{f.titles("it_candidates", "it_imitations"), 0.7},
		{recast(slices.Concat(f.edits(), f.free())), 0.5},
		{misplaced(every(3, published)), 1},
	} {
		for _, c := range source.claims {
			claims, weights[c.ID+c.Candidate] = append(claims, c), source.weight
		}
	}
	claims = cluttered(claims, func(c claim) bool { return lexical.Feature(1, lexical.Hash(c.ID))%clutteredShare == 0 })
	slices.SortStableFunc(claims, func(a, b claim) int { return strings.Compare(a.ID, b.ID) })
	findings, err := ruleFindings(ctx, claims)
	if err != nil {
		return l, err
	}
	random := rand.New(rand.NewPCG(7, 8))
	var withoutFold [cueFolds]facts.Vocabulary
	edits := f.editRows()
	for fold := range withoutFold {
		withoutFold[fold] = *v
		withoutFold[fold].Links = fitLinks(v, slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return foldOf(e.ID) == fold }))
	}
	var article *facts.Passage
	for i, c := range claims {
		if i == 0 || c.ID != claims[i-1].ID {
			article = v.Read(c.article)
		}
		var wrong, right []facts.Sighting
		for _, s := range withoutFold[foldOf(c.ID)].Sight(c.Candidate, article, findings[i]) {
			if s.Within(c.start, c.end) {
				wrong = append(wrong, s)
			} else if !c.isFalse() || random.Float64() < bystanders {
				right = append(right, s)
			}
		}
		b := bag{weight: weights[c.ID+c.Candidate], fold: foldOf(c.ID)}
		l.add(b, right)
		b.isFalse = true
		l.add(b, wrong)
	}
	log.Printf("facts: %d claims, %d words", len(claims), len(l.sightings))
	return l, nil
}

func foldOf(id string) int { return int(lexical.Feature(2, lexical.Hash(id)) % cueFolds) }

func (l *lesson) add(b bag, words []facts.Sighting) {
	if len(words) > 0 {
		b.first, b.end = len(l.sightings), len(l.sightings)+len(words)
		l.sightings, l.bags = append(l.sightings, words...), append(l.bags, b)
	}
}

func ruleFindings(ctx context.Context, claims []claim) ([][]check.Finding, error) {
	checker, err := check.New(check.Options{})
	if err != nil {
		return nil, err
	}
	findings := make([][]check.Finding, len(claims))
	for i, c := range claims {
		report, err := checker.Run(ctx, check.Input{Text: c.Candidate, Article: c.article})
		if err != nil {
			return nil, err
		}
		findings[i] = report.Findings
	}
	return findings, nil
}

// fitCues fits the table of cues on all folds but one, or on all for a fold that does not exist.
func (l *lesson) fitCues(ctx context.Context, without int) (lexical.Table, error) {
	const steps = 12
	var examples []logistic.Example
	for _, b := range l.bags {
		weight := b.weight / float64(len(l.sightings))
		if b.isFalse {
			weight /= math.Sqrt(float64(b.end - b.first)) // Not every word of a long span is wrong.
		}
		for _, s := range l.sightings[b.first:b.end] {
			if b.fold != without {
				examples = append(examples, logistic.Example{Features: s.Cues, Positive: b.isFalse, Weight: weight})
			}
		}
	}
	model := logistic.Model{Cells: 1 << 17, Penalty: 3e-6}
	params, err := model.Fit(ctx, examples, func(step int, _ []float64) bool { return step < steps })
	if err != nil {
		return lexical.Table{}, err
	}
	return model.Table(params), nil
}

// slopes gives the derivatives of the bags' cross-entropy. A false bag's blame is shared
// among its words by how likely each is to be wrong, given that at least one is.
func (l *lesson) slopes(outputs []float32, slopes []boost.Slope) {
	for _, b := range l.bags {
		allRight := 1.0
		for i := b.first; i < b.end; i++ {
			p := lexical.Sigmoid(float64(outputs[i]) + facts.Prior)
			slopes[i] = boost.Slope{Gradient: float32(b.weight * p), Hessian: float32(b.weight * p * (1 - p))}
			allRight *= 1 - p
		}
		if b.isFalse {
			for i := b.first; i < b.end; i++ {
				slopes[i].Gradient *= float32(1 - 1/(1-allRight))
			}
		}
	}
}

// fitWords fits the model that gives each word its odds of being wrong.
func (f factsData) fitWords(ctx context.Context, v facts.Vocabulary) (*facts.Model, error) {
	l, err := f.lesson(ctx, &v)
	if err != nil {
		return nil, err
	}
	v.Links = fitLinks(&v, f.editRows())
	m, rows := &facts.Model{Vocabulary: v}, make([][]float32, len(l.sightings))
	for fold := range cueFolds + 1 { // The last table, of all folds, is the one that stays.
		if m.Cues, err = l.fitCues(ctx, fold); err != nil {
			return nil, err
		}
		for _, b := range l.bags {
			for i := b.first; i < b.end && b.fold == fold; i++ {
				rows[i] = l.sightings[i].Features
				rows[i][0] = float32(m.Cues.Logit(l.sightings[i].Cues))
			}
		}
	}
	m.Forest = boost.Fit(rows, factsTrees, factsRate, l.slopes)
	return m, nil
}
