package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"gattina"
	"gattina/check"
	"gattina/internal/italian"
	"gattina/internal/lexical"
	"gattina/internal/stats"
	"gattina/internal/text"
	"gattina/train"
)

var (
	factsParts  = flag.String("parts", "free,titles,pairs,twins,reading,ranking,cartiera", "with -measure: the figures of facts to print")
	factsSample = flag.Int("sample", 1500, "with -measure: about the most headlines that one figure of facts is measured on")
)

// A factsTrial measures a profile's Judge on one part of the data.
type factsTrial struct {
	factsData
	// facts computes facts alone, and full has the profile's default metrics.
	facts, full *gattina.Judge
}

func (p *profile) measureFacts(ctx context.Context) (err error) {
	t := factsTrial{factsData: newData(p.data.folder, false).forFacts(testPart)}
	if *tuning {
		t.part = validPart
	}
	if t.facts, err = gattina.Open(ctx, gattina.Options{Profile: gattina.Profile(p.name), Metrics: []gattina.Metric{gattina.Facts}}); err != nil {
		return err
	}
	defer t.facts.Close()
	if t.full, err = gattina.Open(ctx, gattina.Options{Profile: gattina.Profile(p.name)}); err != nil {
		return err
	}
	defer t.full.Close()
	parts := map[string]func(context.Context) error{
		"free": t.freeErrors, "titles": t.publishedTitles, "pairs": t.editedPairs, "twins": t.twins,
		"reading": t.reading, "ranking": t.ranking, "cartiera": t.cartiera,
	}
	for name := range strings.SplitSeq(*factsParts, ",") {
		if parts[name] == nil {
			return fmt.Errorf("there is no part %q", name)
		}
		fmt.Println(" ", name)
		if err := parts[name](ctx); err != nil {
			return err
		}
	}
	return nil
}

// sampled keeps whole articles, chosen by a hash, so that about -sample claims remain.
func sampled(claims []claim) []claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return int(lexical.Feature(3, lexical.Hash(c.ID)))%len(claims) >= *factsSample })
}

func (t factsTrial) evaluate(ctx context.Context, claims []claim) (train.FactsReport, error) {
	var labelled []train.Claim
	for _, c := range claims {
		labelled = append(labelled, train.Claim{Headline: c.Candidate, Article: c.article, Faithful: !c.isFalse(), Span: c.Span, Kind: c.Error})
	}
	return train.EvalFacts(ctx, t.facts, labelled, train.Options{})
}

func (t factsTrial) judge(ctx context.Context, claims []claim) ([]gattina.Result, error) {
	var items []gattina.Item
	for _, c := range claims {
		items = append(items, gattina.Item{Headline: c.Candidate, Article: c.article})
	}
	return t.facts.Score(ctx, items...)
}

func isFlagged(r gattina.Result) bool { return r.Has(check.Fact) || r.Has(check.Doubt) }

func (t factsTrial) freeErrors(ctx context.Context) error {
	r, err := t.evaluate(ctx, sampled(t.free()))
	if err != nil {
		return err
	}
	fmt.Printf("  AUC %.3f, calibration error %.3f\n", r.AUC, r.CalibrationError)
	printEstimate("errors flagged", r.Caught)
	printEstimate("faithful headlines flagged", r.Alarms)
	printEstimate("errors with a fact", r.FactCaught)
	printEstimate("faithful headlines with a fact", r.FactAlarms)
	printEstimate("flagged errors whose span is marked", r.SpanOverlap)
	for _, k := range r.Kinds {
		printEstimate(fmt.Sprintf("%-12s AUC %.3f, with a fact %.2f, flagged", k.Kind, k.AUC, k.FactCaught.Mean), k.Caught)
	}
	return nil
}

func (t factsTrial) publishedTitles(ctx context.Context) error {
	var tally tally
	for _, file := range []string{"it_articles", "it_articles2"} {
		claims := sampled(t.titles(file))
		results, err := t.judge(ctx, claims)
		if err != nil {
			return err
		}
		for i, r := range results {
			// Many short texts are the teaser before a paywall, and lack what their title says.
			length := ", whole articles"
			if len(text.Words(claims[i].article)) < check.WholeArticle {
				length = ", shorter texts"
			}
			tally.count(file+length+": flagged", isFlagged(r))
			tally.count(file+length+": with a fact", r.Has(check.Fact))
		}
	}
	tally.print()
	return nil
}

func (t factsTrial) editedPairs(ctx context.Context) error {
	claims := pairedClaims(t.path("it_fact_pairs"))
	results, err := t.judge(ctx, claims)
	var tally tally
	for i, r := range results {
		class := map[bool]string{false: "faithful headlines", true: "errors"}[claims[i].isFalse()]
		tally.count(class+" flagged, articles that were fitted on too", isFlagged(r))
		if t.textOf(claims[i].ID) != "" {
			tally.count(class+" flagged, unseen articles", isFlagged(r))
		}
	}
	tally.print()
	return err
}

func (t factsTrial) twins(ctx context.Context) error {
	claims := sampled(t.edits())
	results, err := t.judge(ctx, claims)
	var tally tally
	for i, r := range results {
		if c := claims[i]; c.isFalse() {
			wins := results[i-c.twin].Scores[gattina.Facts] > r.Scores[gattina.Facts]
			tally.count("a true form outscores its twin", wins)
			tally.count(c.Error, wins)
		}
	}
	tally.print()
	return err
}

// reading shows whether the score comes from the article, wherever in it the evidence is.
func (t factsTrial) reading(ctx context.Context) error {
	claims := sampled(t.free())
	results, err := t.judge(ctx, misplaced(claims))
	if err != nil {
		return err
	}
	var tally tally
	for _, r := range results {
		tally.count("faithful headlines over 0.5 with another story", r.Scores[gattina.Facts] > 0.5)
	}
	tally.print()
	r, err := t.evaluate(ctx, cluttered(claims, func(claim) bool { return true }))
	fmt.Printf("  AUC %.3f after %d unrelated words\n", r.AUC, clutterWords)
	return err
}

// ranking sets a faithful headline against a false one and a template, as compare and rank do.
func (t factsTrial) ranking(ctx context.Context) error {
	const articles = 100
	faithful, unfaithful := map[string]claim{}, map[string]claim{}
	for _, c := range t.free() {
		map[bool]map[string]claim{false: faithful, true: unfaithful}[c.isFalse()][c.ID] = c
	}
	maps.DeleteFunc(faithful, func(id string, _ claim) bool { return !unfaithful[id].isFalse() })
	ids := slices.SortedFunc(maps.Keys(faithful), func(a, b string) int {
		return cmp.Compare(lexical.Feature(4, lexical.Hash(a)), lexical.Feature(4, lexical.Hash(b)))
	})
	var quality [3][]float64
	var tally tally
	for i, id := range ids[:min(articles, len(ids))] {
		article := t.article(id)
		var items []gattina.Item
		for _, reference := range []string{article.Title, ""} { // Compare has the published title, and rank has none.
			for _, headline := range []string{faithful[id].Candidate, unfaithful[id].Candidate, keywordTemplate(article.Text, i)} {
				items = append(items, gattina.Item{Headline: headline, Article: article.Text, Reference: reference})
			}
		}
		results, err := t.full.Score(ctx, items...)
		if err != nil {
			return err
		}
		for system := range quality {
			quality[system] = append(quality[system], results[system].Scores[gattina.Quality])
		}
		tally.count("rank puts the faithful headline first", outranks(results[3], results[4]) && outranks(results[3], results[5]))
		tally.count("above the false one", outranks(results[3], results[4]))
		tally.count("above the template", outranks(results[3], results[5]))
	}
	for i, rival := range []string{"false headlines", "the template"} {
		lead, p := stats.PairedT(quality[0], quality[1+i])
		printEstimate(fmt.Sprintf("lead in quality over %s (p = %.1g)", rival, p), lead)
	}
	tally.print()
	return nil
}

func outranks(a, b gattina.Result) bool {
	if a.Has(check.Fact) != b.Has(check.Fact) {
		return b.Has(check.Fact)
	}
	return a.Scores[gattina.Quality] > b.Scores[gattina.Quality]
}

// keywordTemplate puts an article's three commonest words in one of a few frames.
func keywordTemplate(article string, variant int) string {
	frames := []string{"%s, %s e %s: cosa sta succedendo", "%s: le novità su %s e %s", "%s, il caso %s e %s", "%s: %s, %s"}
	counts := map[string]int{}
	var words []string
	for _, t := range italian.Tokens(article) {
		if !t.Is(italian.Function) && utf8.RuneCountInString(t.Text) > 3 {
			if counts[t.Text]++; counts[t.Text] == 1 {
				words = append(words, t.Text)
			}
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return counts[b] - counts[a] })
	words = append(words, "notizie", "fatti", "storie")
	return fmt.Sprintf(frames[variant%len(frames)], lexical.Capitalise(words[0]), words[1], words[2])
}

// cartiera prints the verdicts on the headlines for a fictional article, which nothing was fitted on.
func (t factsTrial) cartiera(ctx context.Context) error {
	folder := filepath.Join("internal", "facts", "testdata")
	article, err := os.ReadFile(filepath.Join(folder, "cartiera.txt"))
	if err != nil {
		return err
	}
	claims := readLines[claim](filepath.Join(folder, "cartiera.jsonl"))
	for i := range claims {
		claims[i].article = string(article)
	}
	results, err := t.judge(ctx, claims)
	var tally tally
	for i, r := range results {
		fmt.Printf("  %.2f flagged %-5t false %-5t %s\n", r.Scores[gattina.Facts], isFlagged(r), claims[i].isFalse(), claims[i].Candidate)
		tally.count(fmt.Sprintf("flagged, of those that are %t", !claims[i].isFalse()), isFlagged(r))
	}
	tally.print()
	return err
}
