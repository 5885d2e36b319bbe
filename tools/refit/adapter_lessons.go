package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gattina/internal/pair"
)

// A source gives lessons of one kind. Its items are drawn in a shuffled order, so that each comes once before any comes twice.
type source struct {
	name    string
	perStep float64
	order   []int
	lesson  func(item int, random *rand.Rand) (pair.Lesson, bool)
}

func newSource[T any](name string, perStep float64, items []T, lesson func(T, *rand.Rand) (pair.Lesson, bool)) source {
	order := rand.New(rand.NewPCG(uint64(len(items)), *adapterRound-1)).Perm(len(items))
	return source{name, perStep, order, func(i int, random *rand.Rand) (pair.Lesson, bool) { return lesson(items[i], random) }}
}

// draw returns the source's share of a step.
func (s source) draw(step int, random *rand.Rand) (lessons []pair.Lesson) {
	for n := int(s.perStep * float64(step)); len(s.order) > 0 && n < int(s.perStep*float64(step+1)); n++ {
		if l, ok := s.lesson(s.order[n%len(s.order)], random); ok {
			lessons = append(lessons, l)
		}
	}
	return lessons
}

// The chance that a headline taken as true says something that its text lacks.
const (
	writtenNoise = 0.01
	looseNoise   = 0.07 // published titles, and those written with no thought of their truth
)

const (
	wholeArticle = 150  // words; a title often rests on what a shorter text leaves out
	writtenRows  = 2000 // freely worded rows that earn one place in each step, so that a few are not learnt by heart
)

// lessonSources returns what the adapter learns from, about 20 lessons to a step.
func lessonSources(f factsData) []source {
	edits, written := f.editRows(), f.free()
	loose := slices.DeleteFunc(f.titles("it_articles", "it_articles2", "it_candidates", "it_imitations"), func(c claim) bool {
		return len(strings.Fields(c.article)) < wholeArticle || strings.HasPrefix(c.ID, "facta") // a debunk's title may quote the false claim
	})
	faithful := slices.Concat(loose, slices.DeleteFunc(slices.Clone(written), claim.isFalse))
	forger := newForger(edits)
	taught := func(noise float64) func(claim, *rand.Rand) (pair.Lesson, bool) {
		return func(c claim, _ *rand.Rand) (pair.Lesson, bool) { return c.lesson(noise), true }
	}
	return []source{
		newSource("edits", 5, edits, func(e edit, random *rand.Rand) (pair.Lesson, bool) { return e.lesson(f.textOf(e.ID), random), true }),
		newSource("mirrored edits", 1.5, mirrors(f, edits), mirror.lesson),
		newSource("freely worded", min(1+float64(len(written))/writtenRows, 6), written, taught(writtenNoise)),
		newSource("published and model-written titles", 1.8, loose, taught(looseNoise)),
		newSource("forged titles", 1.4, faithful, forger.fromTitle),
		newSource("sentences", 0.8, loose, forger.fromSentence),
		newSource("other stories", 0.3, misplaced(faithful), taught(0)),
		newSource("entailment", 5, entailments(f.data), entailment.lesson),
	}
}

func (c claim) lesson(noise float64) pair.Lesson {
	l := pair.Lesson{Claim: pair.Claim{Headline: c.Candidate, Article: pair.Split(c.article)}, Noise: noise}
	if c.isFalse() {
		l.Errors = []pair.Span{{Start: c.start, End: c.end}}
	}
	return l
}

// plainErrors are the kinds that the marks nearly give away, and that need fewer lessons.
var plainErrors = []string{"absent_name", "number"}

// lesson draws a form of the headline. It may have several errors, since each word is judged by itself.
func (e edit) lesson(article string, random *rand.Rand) pair.Lesson {
	wrong := make([]string, len(e.Parts))
	for errors := []int{0, 0, 0, 0, 1, 1, 1, 1, 2, 2}[random.IntN(10)]; errors > 0; errors-- {
		best, bestPart, bestText := math.Inf(1), 0, ""
		for i, p := range e.Parts {
			for _, option := range p.False {
				wait := random.ExpFloat64()
				if slices.Contains(plainErrors, option.Error) {
					wait *= 2
				}
				if wrong[i] == "" && wait < best {
					best, bestPart, bestText = wait, i, option.Text
				}
			}
		}
		wrong[bestPart] += bestText
	}
	l := pair.Lesson{Claim: pair.Claim{Article: pair.Split(article)}, Noise: writtenNoise}
	for i, p := range e.Parts {
		if wrong[i] == "" {
			l.Headline += p.True[random.IntN(len(p.True))]
			continue
		}
		l.Errors = append(l.Errors, pair.Span{Start: len(l.Headline), End: len(l.Headline) + len(wrong[i])})
		l.Headline += wrong[i]
	}
	return l
}

// An entailment is a row of nli_pairs.
type entailment struct{ Premise, Hypothesis, Label, Lang, Origin, Page string }

// entailments returns the short pairs, and the Italian ones several times.
func entailments(d *data) (kept []entailment) {
	const longest, italianTimes = 60, 3
	for _, e := range readLines[entailment](d.path("nli_pairs")) {
		if e.Page != "" {
			e.Premise = e.Page + ": " + e.Premise
		}
		times := 1
		if e.Lang == "it" {
			times = italianTimes
		}
		if len(strings.Fields(e.Premise)) <= longest && len(strings.Fields(e.Hypothesis)) <= longest/2 {
			kept = append(kept, slices.Repeat([]entailment{e}, times)...)
		}
	}
	// Labels come in threes. With half of the neutral ones, the classes are more even, and the most disputed is smaller.
	random := rand.New(rand.NewPCG(5, 6))
	return slices.DeleteFunc(kept, func(e entailment) bool { return e.Label == "neutral" && random.IntN(2) == 0 })
}

func (e entailment) lesson(*rand.Rand) (pair.Lesson, bool) {
	c := claim{Candidate: e.Hypothesis, article: e.Premise}
	if e.Label != "entailment" {
		c.Error, c.end = e.Label, len(e.Hypothesis)
	}
	return c.lesson(looseNoise / 2), true
}
