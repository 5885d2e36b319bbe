package facts

import (
	"slices"
)

const (
	// evidenceSentences is how many sentences a headline is aligned with, besides the neighbours of the best one.
	evidenceSentences = 5
	// alreadyFound is what a word still counts for once a chosen sentence has it, so that the next ones bring the other words.
	alreadyFound = 0.4
	// unrelated is the likeness up to which two words do not match at all, and synonymous that from which they match as well as two stems can.
	unrelated, synonymous = 0.35, 0.75
	// faint is the likeness that chance alone can give.
	faint = 0.22
	// otherStem is the best match between words of different stems.
	otherStem = 0.8
)

// A likeness says how well each term of an article stands for one word of a headline.
type likeness struct {
	match   []float32 // by term, from 0 to 1
	nearest float32   // the likeness of the nearest term with another stem
	related float32   // the sum of the likenesses that are more than faint: how much of the article is on the word's topic
	own     *term     // the term with the same stem, if any
}

func compare(t *term, article *Passage) likeness {
	l := likeness{match: make([]float32, len(article.terms))}
	for i := range article.terms {
		switch other := &article.terms[i]; {
		case other.stem == t.stem:
			l.match[i], l.own = 1, other
		case other.prefix == t.prefix:
			l.match[i], l.nearest = otherStem, max(l.nearest, synonymous)
		case t.meaning != nil && other.meaning != nil:
			like := t.meaning.likeness(other.meaning)
			l.nearest, l.related = larger(l.nearest, like), l.related+larger(like-faint, 0)
			// Roma is like Milano, and 3 like 4, but one never stands for the other.
			if like > unrelated && !t.number && (!t.name || !other.name) {
				l.match[i] = otherStem * min(1, (like-unrelated)/(synonymous-unrelated))
			}
		}
	}
	return l
}

// An alignment lays one sentence of a headline against the sentences of an article that are most like it.
// Nothing in it depends on where in the article those are.
type alignment struct {
	vocabulary        *Vocabulary
	headline, article *Passage
	words             []word    // the headline's
	weights           []float32 // of the words, adding up to 1
	likeness          []likeness
	inSentence        [][]float32 // the best match of each word in each sentence
	overlap           []float32   // the weighted sum of those, for each sentence
	best              int         // the sentence with the most overlap

	evidence   []*word
	sentenceOf []int       // of each word of the evidence
	match      [][]float32 // of each word with each word of the evidence
	taken      []float32   // the best match of each word of the evidence
}

func (v *Vocabulary) align(headline *Passage, s sentence, article *Passage) *alignment {
	a := &alignment{vocabulary: v, headline: headline, article: article, words: headline.words[s.first:s.stop], overlap: make([]float32, len(article.sentences))}
	var total float32
	for _, w := range a.words {
		weight := headline.terms[w.term].rarity
		if w.kind == grammar {
			weight /= 4
		}
		a.weights, total = append(a.weights, weight), total+weight
	}
	a.inSentence = matrix(len(a.words), len(article.sentences))
	for i, w := range a.words {
		a.weights[i] /= total
		a.likeness = append(a.likeness, compare(&headline.terms[w.term], article))
		for t, match := range a.likeness[i].match {
			if match > 0 {
				for _, s := range article.terms[t].sentences {
					a.inSentence[i][s] = max(a.inSentence[i][s], match)
				}
			}
		}
		for s, match := range a.inSentence[i] {
			a.overlap[s] += a.weights[i] * match
		}
	}
	a.best = argmax(a.overlap)
	for _, s := range a.chooseSentences() {
		for j := article.sentences[s].first; j < article.sentences[s].stop; j++ {
			a.evidence, a.sentenceOf = append(a.evidence, &article.words[j]), append(a.sentenceOf, s)
		}
	}
	a.match, a.taken = matrix(len(a.words), len(a.evidence)), make([]float32, len(a.evidence))
	for i, row := range a.match {
		for j, w := range a.evidence {
			row[j] = a.likeness[i].match[w.term]
			a.taken[j] = max(a.taken[j], row[j])
		}
	}
	return a
}

// chooseSentences returns the evidence, in the article's order.
func (a *alignment) chooseSentences() (chosen []int) {
	gains, found := slices.Clone(a.overlap), make([]float32, len(a.words))
	for range min(evidenceSentences, len(gains)) {
		s := argmax(gains)
		chosen, gains[s] = append(chosen, s), -1
		for i, matches := range a.inSentence {
			if more := matches[s] - found[i]; more > 0 {
				found[i] = matches[s]
				for other, match := range matches {
					gains[other] -= (1 - alreadyFound) * a.weights[i] * more * match
				}
			}
		}
	}
	// A sentence often leaves its subject to the one before, and its outcome to the one after.
	chosen = append(chosen, max(a.best-1, 0), min(a.best+1, len(gains)-1))
	slices.Sort(chosen)
	return slices.Compact(chosen)
}

// An echo says, for each word of a headline and each place in the evidence, how
// close the word's matches are before that place and after it.
type echo struct{ before, after [][]float32 }

// echo fades each match by a factor for each word of distance, and by another at a sentence's end.
func (a *alignment) echo(perWord, perSentence float32) echo {
	n := len(a.evidence)
	fade := make([]float32, n)  // between a word and the one before it
	width := make([]float32, n) // across a word
	for j, w := range a.evidence {
		// An auxiliary, or the rest of a name, puts little distance between two words.
		if width[j] = perWord; w.kind == grammar || j > 0 && continuesName(a.evidence[j-1], w) {
			width[j] = (2 + perWord) / 3
		}
	}
	for j := 1; j < n; j++ {
		switch a.sentenceOf[j] - a.sentenceOf[j-1] {
		case 0:
			fade[j] = 1
		case 1:
			fade[j] = perSentence
		}
	}
	e := echo{matrix(len(a.words), n), matrix(len(a.words), n)}
	for i, match := range a.match {
		before, after := e.before[i], e.after[i]
		for j := 1; j < n; j++ {
			before[j] = fade[j] * larger(match[j-1], width[j-1]*before[j-1])
			k := n - 1 - j
			after[k] = fade[k+1] * larger(match[k+1], width[k+1]*after[k+1])
		}
	}
	return e
}

// A phrase is a run of words of the headline.
type phrase struct{ first, last int }

// A fit says, for each place in the evidence, how well the other words of the headline surround it.
type fit struct {
	ordered []float32 // each on the side that it has in the headline
	any     []float32 // on either side
}

// fit weighs the words outside a phrase by their rarity, and by a factor for each word of distance from it.
func (a *alignment) fit(p phrase, e echo, perWord float32, into fit) {
	clear(into.ordered)
	clear(into.any)
	var weights [longestSentence]float32
	total := float32(1e-6)
	for _, side := range [...]struct{ from, step int }{{p.first - 1, -1}, {p.last + 1, 1}} {
		for k, near := side.from, float32(1); k >= 0 && k < len(a.words); k += side.step {
			weights[k], total = near*a.weights[k], total+near*a.weights[k]
			if a.words[k].kind != grammar {
				near *= perWord
			}
		}
	}
	for k := range a.words {
		weight := weights[k] / total
		if weight < 0.01 {
			continue
		}
		same, other := e.before[k], e.after[k]
		if k > p.last {
			same, other = other, same
		}
		for j, s := range same {
			into.ordered[j] += weight * s
			into.any[j] += weight * larger(s, other[j])
		}
	}
}

// continuesName reports whether two words in a row are parts of one name.
func continuesName(first, second *word) bool {
	return first.kind == name && second.kind == name && second.traits&(opensClause|coordinated) == 0 && second.preposition <= 1
}

// larger is max without its costly care for NaN.
func larger(x, y float32) float32 {
	if x > y {
		return x
	}
	return y
}

func matrix(rows, columns int) [][]float32 {
	cells, m := make([]float32, rows*columns), make([][]float32, rows)
	for i := range m {
		m[i] = cells[i*columns : (i+1)*columns]
	}
	return m
}

func argmax(values []float32) int { return slices.Index(values, slices.Max(values)) }
