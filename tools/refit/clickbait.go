package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gattina/internal/clickbait"
	"gattina/internal/lexical"
	"gattina/internal/lexical/logistic"
	"gattina/train"
)

// A baitSet holds headlines of one origin, by the fold of their article or else of their words.
// Fold 0 is the test split.
type baitSet struct {
	name   string
	isBait bool
	weight float64 // of the whole set
	folds  [5][]string
}

const (
	publishedSet = "titles of it_articles"
	gaugeSet     = "published titles that no fit sees"
)

func (d *data) baitSets() []*baitSet {
	var sets []*baitSet
	add := func(name string, isBait bool, weight float64, rows []row) {
		set := &baitSet{name: name, isBait: isBait, weight: weight}
		for _, r := range rows {
			fold := train.Fold(r.key)
			set.folds[fold] = append(set.folds[fold], r.Title)
		}
		sets = append(sets, set)
	}
	written := func(name string) (rows []row) {
		file, err := os.ReadFile(filepath.Join("tools", "refit", "clickbait", name))
		if err != nil {
			log.Fatal(err)
		}
		for line := range strings.Lines(string(file)) {
			rows = append(rows, row{Title: strings.TrimSpace(line), key: strings.TrimSpace(line)})
		}
		return rows
	}
	public := map[string][]row{}
	for _, r := range readLines[struct{ ID, Title, Label, Lang string }](d.path("clickbait")) {
		if r.Lang == "it" {
			public[r.Label] = append(public[r.Label], row{Title: r.Title, key: r.ID})
		}
	}
	// Much clickbait is about health and science. Without plain headlines on those, the model would learn the topic.
	var science []row
	for _, e := range readLines[edit](d.path("it_fact_edits")) {
		if strings.HasPrefix(e.ID, "science") {
			r := row{key: e.ID}
			for _, p := range e.Parts {
				r.Title += p.True[0]
			}
			science = append(science, r)
		}
	}
	add("clickbait of ClickBaIT", true, 0.37, public["clickbait"])
	add("clickbait that we wrote", true, 0.12, written("bait.txt"))
	add(publishedSet, false, 0.29, d.rows("it_articles"))
	others := d.rows("it_articles2", "it_headlines", "it_headlines2")
	isGauge := func(r row) bool { return lexical.Feature(5, lexical.Hash(r.key))%8 == 0 }
	add("other published titles", false, 0.16, where(others, func(r row) bool { return !isGauge(r) }))
	add(gaugeSet, false, 0, where(others, isGauge))
	add("other titles of ClickBaIT", false, 0, public["not_clickbait"])
	add("plain science headlines", false, 0.03, science)
	add("plain headlines that we wrote", false, 0.03, written("plain.txt"))
	for _, name := range []string{"test-bait.txt", "test-plain.txt"} {
		set := &baitSet{name: name}
		for _, r := range written(name) {
			set.folds[0] = append(set.folds[0], r.Title)
		}
		sets = append(sets, set)
	}
	return sets
}

// baitAlarms is the share of published titles that may be flagged. We promise 4%.
const baitAlarms = 0.033

// writeClickbait fits the table. Its threshold comes from published titles that were each left out of a fit.
func (p *profile) writeClickbait(ctx context.Context) error {
	if p.encoder != nil {
		return nil
	}
	sets := p.data.baitSets()
	logits := map[string][]float64{}
	for fold := 1; fold < len(sets[0].folds); fold++ {
		table, err := fitClickbait(ctx, sets, fold)
		if err != nil {
			return err
		}
		for _, set := range sets {
			for _, title := range set.folds[fold] {
				logits[set.name] = append(logits[set.name], table.Logit(clickbait.Features(title)))
			}
		}
	}
	published := slices.Sorted(slices.Values(logits[publishedSet]))
	threshold := published[int((1-baitAlarms)*float64(len(published)))]
	var tally tally
	for _, set := range sets {
		for _, logit := range logits[set.name] {
			tally.count("flagged when left out: "+set.name, logit > threshold)
		}
	}
	tally.print()
	table, err := fitClickbait(ctx, sets, 0)
	if err != nil {
		return err
	}
	// The logits shift from one fit to the next, so the threshold carries over as the share of the gauge that it flags.
	var gauge []float64
	for _, title := range slices.Concat(sets[slices.IndexFunc(sets, func(s *baitSet) bool { return s.name == gaugeSet })].folds[1:]...) {
		gauge = append(gauge, table.Logit(clickbait.Features(title)))
	}
	slices.Sort(gauge)
	passing, _ := slices.BinarySearch(slices.Sorted(slices.Values(logits[gaugeSet])), threshold)
	table.Bias -= float32(gauge[passing])
	file, err := clickbait.Encode(table)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join("internal", "clickbait", "fitted.bin"), file, 0o644)
}

// fitClickbait fits on all but the test split and one more fold.
func fitClickbait(ctx context.Context, sets []*baitSet, without int) (lexical.Table, error) {
	const steps = 50
	var examples []logistic.Example
	for _, set := range sets {
		if set.weight == 0 {
			continue
		}
		folds := set.folds
		folds[0], folds[without] = nil, nil
		titles := slices.Concat(folds[:]...)
		for _, title := range titles {
			examples = append(examples, logistic.Example{Features: clickbait.Features(title), Positive: set.isBait, Weight: set.weight / float64(len(titles))})
		}
	}
	model := logistic.Model{Cells: 1 << 17, Penalty: 2e-5, Contrasted: true}
	params, err := model.Fit(ctx, examples, func(step int, _ []float64) bool { return step < steps })
	if err != nil {
		return lexical.Table{}, err
	}
	return model.Table(params), nil
}

func (p *profile) measureClickbait(context.Context) error {
	var tally tally
	for _, set := range p.data.baitSets() {
		for _, title := range set.folds[0] {
			tally.count("flagged: "+set.name, clickbait.Is(title))
		}
	}
	tally.print()
	return nil
}
