package head

import (
	"context"
	"slices"

	"gattina/internal/lexical"
	"gattina/internal/pool"
	"gattina/internal/text"
	"gattina/internal/vector"
)

// This file holds what only heads of format 1 do. Above all, their HA embeds every window of an article.

func (h *Head) nameFormat1Inputs() {
	h.Match.Inputs = []string{
		"found", "exact", "found_rare", "words_found", "words_missing", "names_found", "names_missing", "numbers_found", "numbers_missing",
		"frequent", "tfidf", "very_early", "early", "in_clause", "in_sentences", "in_paragraphs", "in_pairs", "in_triples", "linked",
		"headline_mass", "article_length",
	}
	if h.Encoder != "" {
		h.Match.Inputs = append(h.Match.Inputs, "best_window", "best_3_windows", "best_8_windows", "best_two_in_a_row", "first_window", "all_windows")
		h.Reworded.Inputs = h.Match.Inputs
	}
	h.Tricks.Inputs = []string{
		"grammar", "exact", "all_exact", "frequent", "very_early", "in_pairs", "in_triples", "linked", "in_sentences",
		"tail_frequent", "tail_exact", "tail_in_pairs", "copied", "all_copied", "long_copy", "headline_length", "little_words", "lower_case",
	}
}

func (p *Pair) format1Score() float64 {
	const mostReworded = 0.55 // meaning alone passes a headline, but cannot tell a story from its sequel
	h, x := p.head, p.Inputs(p.head.Match.Inputs)
	score := lexical.Sigmoid(h.Match.Logit(x))
	if h.Encoder != "" {
		score += (1 - score) * mostReworded * lexical.Sigmoid(2*h.Reworded.Logit(x))
	}
	least := 0.1
	if p.isShortCopy() {
		least = 0.6
	}
	return score * max(least, gate(h.Tricks.Logit(p.Inputs(h.Tricks.Inputs)))) * variety(p.headline)
}

func (h *Head) format1Natural(headline lexical.Headline, embedding []float32) float64 {
	features, grammar := StyleFeatures(headline)
	if headline.Count(func(t lexical.Token) bool { return t.Text != t.Lower }) == 0 {
		features, _ = StyleFeatures(headline.InSentenceCase())
	}
	return lexical.Sigmoid(h.Human(features, embedding)) * italian(h.Grammar.Logit(grammar), headline)
}

// embedWindows gives each article the unit embeddings of its windows.
func embedWindows(ctx context.Context, threads *pool.Pool, encoder Encoder, articles []*Article) error {
	pieces := make([][][]int32, len(articles))
	if err := threads.For(ctx, len(articles), func(i int) { pieces[i] = windows(ctx, encoder, articles[i].text) }); err != nil {
		return err
	}
	vectors, err := units(encoder.EncodeTokens(ctx, slices.Concat(pieces...)))
	if err != nil {
		return err
	}
	for i, a := range articles {
		a.windows, vectors = slices.Clone(vectors[:len(pieces[i])]), vectors[len(pieces[i]):]
		a.centre = UnitSum(a.windows...)
	}
	return nil
}

// windows cuts a text into windows of tokens. They end where sentences do,
// so the windows of a story hardly depend on what comes before it.
func windows(ctx context.Context, encoder Encoder, article string) (all [][]int32) {
	longest := max(1, min(96, encoder.MaxTokens()))
	shortest := longest / 4
	var open []int32
	for _, sentence := range text.Sentences(article) {
		for rest := sentence.Text; rest != "" && ctx.Err() == nil; {
			var part string
			part, rest = cutNear(rest, 4096)
			open = append(open, encoder.Tokenize(part)...)
		}
		if len(open) >= shortest {
			count := (len(open) + longest - 1) / longest
			for i := range count {
				all = append(all, open[i*len(open)/count:(i+1)*len(open)/count])
			}
			open = nil
		}
	}
	if len(open) > 0 {
		all = append(all, open)
	}
	return all
}

// windowCosines describes how close a headline's embedding is to the windows of an article.
type windowCosines struct {
	descending            []float64
	twoInARow, first, all float64
}

func compareWindows(ctx context.Context, encoder Encoder, headlines []string, pairs []*Pair) error {
	embeddings, err := Embed(ctx, encoder, headlines)
	for i, embedding := range embeddings {
		if p := pairs[i]; err == nil && len(p.article.windows) > 0 {
			p.windows = newWindowCosines(embedding, p.article)
		}
	}
	return err
}

func newWindowCosines(embedding []float32, a *Article) windowCosines {
	cosines, twoInARow := make([]float64, len(a.windows)), -1.0
	for i, w := range a.windows {
		cosines[i] = vector.Dot(w, embedding)
		twoInARow = max(twoInARow, (cosines[i]+cosines[max(0, i-1)])/2)
	}
	first := cosines[0]
	slices.Sort(cosines)
	slices.Reverse(cosines)
	return windowCosines{cosines, twoInARow, first, vector.Dot(a.centre, embedding)}
}

func (w windowCosines) best(n int) (mean float64) {
	best := w.descending[:min(n, len(w.descending))]
	for _, c := range best {
		mean += c / float64(len(best))
	}
	return mean
}
