package head

import (
	"math"

	"gattina/internal/lexical"
)

// pairInputs are the numbers that a net can read of a pair. A net's file lists
// the names of its own. A share weighs each word by its rarity.
var pairInputs = map[string]func(p *Pair) float64{
	// How much of the headline is in the article.
	"found":           shareOf(found),
	"exact":           shareOf(exact),
	"all_exact":       func(p *Pair) float64 { return one(p.sum(exact) == float64(len(p.terms))) },
	"found_rare":      func(p *Pair) float64 { return p.mass(times(rarity, found)) / (p.mass(rarity) + tiny) },
	"words_found":     amountOf(times(is(lexical.LowerCase), found)),
	"words_missing":   amountOf(times(is(lexical.LowerCase), missing)),
	"names_found":     amountOf(times(is(lexical.Capitalised), found)),
	"names_missing":   amountOf(times(is(lexical.Capitalised), missing)),
	"numbers_found":   amountOf(times(is(lexical.Number), found)),
	"numbers_missing": amountOf(times(is(lexical.Number), missing)),

	// Whether the article is about those words.
	"frequent":   shareOf(frequent),
	"very_early": shareOf(early(25)),
	"early":      shareOf(early(150)),
	"tfidf": func(p *Pair) float64 {
		product := p.mass(func(t *term) float64 { return t.rarity * sublinear(t.count) })
		return math.Sqrt(product / (math.Sqrt(p.mass(rarity)+tiny)*p.article.norm + tiny))
	},

	// Whether they stand together there.
	"in_clause":     func(p *Pair) float64 { return p.nearby[clauseSpan] / (p.total + tiny) },
	"in_sentences":  func(p *Pair) float64 { return p.nearby[sentenceSpan] / (p.total + tiny) },
	"in_paragraphs": func(p *Pair) float64 { return p.nearby[paragraphSpan] / (p.total + tiny) },
	"in_pairs":      shareOf(inPhrase(2)),
	"in_triples":    shareOf(inPhrase(3)),
	"linked":        shareOf(linked),
	"densest_place": func(p *Pair) float64 { return math.Log1p(float64(min(p.densest, 2000))) },

	// What the rest should be read against.
	"headline_mass":   func(p *Pair) float64 { return math.Log1p(p.total + tiny) },
	"headline_length": func(p *Pair) float64 { return math.Log1p(p.words()) },
	"article_length":  func(p *Pair) float64 { return math.Log(float64(min(max(len(p.article.stems), 50), 2000))) },
	"little_words":    func(p *Pair) float64 { return p.sum(func(t *term) float64 { return one(!t.isContent()) }) / p.words() },
	"lower_case":      shareOf(is(lexical.LowerCase)),

	// Signs of a copy, or of keywords added at the end.
	"copied":        func(p *Pair) float64 { return float64(p.longestPhrase()) / p.words() },
	"all_copied":    func(p *Pair) float64 { return one(p.longestPhrase() == len(p.terms)) },
	"long_copy":     func(p *Pair) float64 { return math.Log1p(float64(max(0, p.longestPhrase()-5))) },
	"tail_frequent": func(p *Pair) float64 { return p.tail().mass(frequent) },
	"tail_exact":    func(p *Pair) float64 { return p.tail().share(exact) },
	"tail_in_pairs": func(p *Pair) float64 { return p.tail().share(inPhrase(2)) },

	// Signs of keywords set in a frame: they are strangers to their neighbours, and all else is small talk.
	"grammar":    func(p *Pair) float64 { return min(max(p.head.Grammar.Logit(GrammarFeatures(p.headline)), -8), 4) },
	"frame":      func(p *Pair) float64 { return min(max(p.head.Frames.Logit(p.FrameFeatures()), -8), 8) },
	"prominence": func(p *Pair) float64 { return p.mass(p.article.prominence) / (p.mass(exact) + tiny) },
	"lone_keywords": func(p *Pair) float64 {
		return p.sum(func(t *term) float64 { return p.article.prominence(t) * one(!t.linked) })
	},
	"plain_support": func(p *Pair) float64 {
		return p.mass(func(t *term) float64 { return t.likeness * (1 - p.article.prominence(t)) })
	},
	"inflected":    amountOf(func(t *term) float64 { return one(t.count == 0 && t.related > 0) }),
	"missing_rare": amountOf(times(rarity, missing)),

	// What the encoder sees.
	"cosine": func(p *Pair) float64 { return p.Cosine },
	// The same in format 1.
	"best_window":       func(p *Pair) float64 { return p.windows.best(1) },
	"best_3_windows":    func(p *Pair) float64 { return p.windows.best(3) },
	"best_8_windows":    func(p *Pair) float64 { return p.windows.best(8) },
	"best_two_in_a_row": func(p *Pair) float64 { return p.windows.twoInARow },
	"first_window":      func(p *Pair) float64 { return p.windows.first },
	"all_windows":       func(p *Pair) float64 { return p.windows.all },
}

// termInputs are the numbers that a net can read of one word of a headline.
var termInputs = map[string]func(p *Pair, t *term) float64{
	"rarity":         alone(rarity),
	"in_titles":      func(p *Pair, t *term) float64 { return t.rarity - p.head.InTitles.Rarity(t.stem) },
	"name":           alone(func(t *term) float64 { return one(t.shape == lexical.Capitalised || t.shape == lexical.UpperCase) }),
	"number":         alone(is(lexical.Number)),
	"place":          func(p *Pair, t *term) float64 { return float64(t.index) / p.words() },
	"found":          alone(found),
	"found_rare":     alone(times(rarity, found)),
	"exact":          alone(exact),
	"frequent":       alone(frequent),
	"very_early":     alone(early(25)),
	"early":          alone(early(150)),
	"linked":         alone(linked),
	"in_pair":        alone(inPhrase(2)),
	"in_triple":      alone(inPhrase(3)),
	"prominence":     func(p *Pair, t *term) float64 { return p.article.prominence(t) },
	"headline_mass":  func(p *Pair, _ *term) float64 { return math.Log1p(p.total) },
	"article_length": func(p *Pair, _ *term) float64 { return pairInputs["article_length"](p) },
}

// Inputs returns the values of the named inputs.
func (p *Pair) Inputs(names []string) []float32 {
	x := make([]float32, len(names))
	for i, name := range names {
		x[i] = float32(pairInputs[name](p))
	}
	return x
}

// TermInputs returns the values of the named inputs for each content word of the headline.
func (p *Pair) TermInputs(names []string) (rows [][]float32) {
	for i := range p.terms {
		if t := &p.terms[i]; t.isContent() {
			x := make([]float32, len(names))
			for j, name := range names {
				x[j] = float32(termInputs[name](p, t))
			}
			rows = append(rows, x)
		}
	}
	return rows
}
