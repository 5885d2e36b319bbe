// Package tfidf weighs words by sublinear TF-IDF. It finds similar articles and
// their keywords for training, and is the baseline that HA is measured against.
package tfidf

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"gattina/internal/text"
)

// A Corpus holds the unit vectors of some texts.
type Corpus struct {
	ids     map[string]int32
	words   []string
	holders []int32 // how many texts hold each word
	vectors [][]entry
}

// An entry is a word's weight in a text. Its id is the word's in a vector, and the text's in a posting list.
type entry struct {
	id     int32
	weight float32
}

// New weighs the words of texts.
func New(texts []string) *Corpus {
	c := &Corpus{ids: map[string]int32{}}
	for _, s := range texts {
		words := text.Words(s)
		for _, word := range words {
			if _, known := c.ids[word]; !known {
				word = strings.Clone(word)
				c.ids[word], c.words, c.holders = int32(len(c.words)), append(c.words, word), append(c.holders, 0)
			}
		}
		vector := c.count(words)
		for _, e := range vector {
			c.holders[e.id]++
		}
		c.vectors = append(c.vectors, vector)
	}
	for _, v := range c.vectors {
		c.weigh(v)
	}
	return c
}

// count counts the words that the corpus knows, in the order of their ids.
func (c *Corpus) count(words []string) (vector []entry) {
	var ids []int32
	for _, word := range words {
		if id, known := c.ids[word]; known {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for i, id := range ids {
		if i == 0 || id != ids[i-1] {
			vector = append(vector, entry{id: id})
		}
		vector[len(vector)-1].weight++
	}
	return slices.Clone(vector)
}

// weigh turns counts into a unit vector, as scikit-learn's TfidfVectorizer does with sublinear_tf.
func (c *Corpus) weigh(vector []entry) {
	squares := 0.0
	for i, e := range vector {
		weight := (1 + math.Log(float64(e.weight))) * (1 + math.Log(float64(1+len(c.vectors))/float64(1+c.holders[e.id])))
		vector[i].weight = float32(weight)
		squares += weight * weight
	}
	for i := range vector {
		vector[i].weight /= float32(math.Sqrt(squares))
	}
}

// Cosine compares s with text i.
func (c *Corpus) Cosine(s string, i int) (cosine float64) {
	query := c.count(text.Words(s))
	c.weigh(query)
	for _, q := range query {
		if at, found := slices.BinarySearchFunc(c.vectors[i], q.id, func(e entry, id int32) int { return cmp.Compare(e.id, id) }); found {
			cosine += float64(q.weight * c.vectors[i][at].weight)
		}
	}
	return cosine
}

// Keywords returns the n heaviest words of text i, but for those of under four letters.
func (c *Corpus) Keywords(i, n int) (keywords []string) {
	heaviest := slices.SortedStableFunc(slices.Values(c.vectors[i]), func(a, b entry) int { return cmp.Compare(b.weight, a.weight) })
	for _, e := range heaviest {
		if word := c.words[e.id]; len(word) > 3 && len(keywords) < n {
			keywords = append(keywords, word)
		}
	}
	return keywords
}

// Similarities yields each text's cosines with all of them. A row lasts until
// the next. Words in over 5,000 texts are left out: they weigh little and cost most.
func (c *Corpus) Similarities() iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		postings := make([][]entry, len(c.words))
		for i, vector := range c.vectors {
			for _, e := range vector {
				if c.holders[e.id] <= 5000 {
					postings[e.id] = append(postings[e.id], entry{int32(i), e.weight})
				}
			}
		}
		row := make([]float32, len(c.vectors))
		for i, vector := range c.vectors {
			clear(row)
			for _, e := range vector {
				for _, p := range postings[e.id] {
					row[p.id] += e.weight * p.weight
				}
			}
			if !yield(i, row) {
				return
			}
		}
	}
}

// Nearest returns the places of the k highest cosines that are allowed, the highest first.
func Nearest(cosines []float32, k int, allowed func(j int) bool) (nearest []int) {
	for j, cosine := range cosines {
		at := len(nearest)
		for at > 0 && cosine > cosines[nearest[at-1]] {
			at--
		}
		if at < k && allowed(j) {
			nearest = slices.Insert(nearest, at, j)[:min(k, len(nearest)+1)]
		}
	}
	return nearest
}
