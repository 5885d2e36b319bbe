package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gattina/internal/italian"
	"gattina/internal/lexical"
	"gattina/internal/pair"
	"gattina/internal/text"
)

// A forger makes a true headline false by rule. It changes only words that the article has, so that the article tells.
type forger struct{ opposites map[string][]string }

// newForger takes as opposites the single words that several edits exchange: a lone edit may fit only its own sentence.
func newForger(edits []edit) forger {
	const sightings = 3
	f, seen := forger{map[string][]string{}}, map[change]int{}
	for _, e := range edits {
		for _, p := range e.Parts {
			for _, wrong := range p.False {
				c := changeOf(p.True[0], wrong.Text)
				if wrong.Error != "opposite" || strings.Contains(c.from+c.to, " ") || min(len(c.from), len(c.to)) <= 3 {
					continue
				}
				c = change{min(c.from, c.to), max(c.from, c.to)}
				if seen[c]++; seen[c] == sightings {
					f.opposites[c.from], f.opposites[c.to] = append(f.opposites[c.from], c.to), append(f.opposites[c.to], c.from)
				}
			}
		}
	}
	return f
}

func (f forger) fromTitle(c claim, random *rand.Rand) (pair.Lesson, bool) {
	l := c.lesson(0)
	// The rarer and harder errors are tried first.
	ways := []func(*pair.Lesson, string, *rand.Rand){exchangeNames, f.reverse, negate, misname, miscount}
	first := random.IntN(len(ways)) * random.IntN(2)
	for _, way := range slices.Concat(ways[first:], ways[:first]) {
		if way(&l, c.article, random); l.Errors != nil {
			return l, true
		}
	}
	return l, false
}

// fromSentence takes a short sentence of the article as a headline, true or forged.
func (f forger) fromSentence(c claim, random *rand.Rand) (pair.Lesson, bool) {
	const shortest, longest = 7, 20
	sentences := slices.DeleteFunc(text.Sentences(c.article), func(s text.Sentence) bool {
		words := len(strings.Fields(s.Text))
		return words < shortest || words > longest
	})
	if len(sentences) == 0 {
		return pair.Lesson{}, false
	}
	c.Candidate = strings.TrimSuffix(pick(random, sentences).Text, ".")
	if random.IntN(4) == 0 {
		return c.lesson(0), true
	}
	return f.fromTitle(c, random)
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// replace puts a wrong text in the place of a span, which lies after any earlier error.
func replace(l *pair.Lesson, at pair.Span, wrong string) {
	l.Headline = l.Headline[:at.Start] + wrong + l.Headline[at.End:]
	l.Errors = append(l.Errors, pair.Span{Start: at.Start, End: at.Start + len(wrong)})
}

// names returns the runs of capitalised words in s that the article too writes with a capital inside a sentence.
func names(s, article string) (runs []pair.Span) {
	for _, t := range lexical.Tokens(s) {
		key := italian.Key(t.Text)
		if t.Shape != lexical.Capitalised || len(t.Text) < 3 || italian.IsFunctionWord(key) || italian.IsCommon(key) {
			continue
		}
		if n := len(runs); n > 0 && runs[n-1].End+1 == t.Start && t.Gap == " " {
			runs[n-1].End = t.End()
		} else {
			runs = append(runs, pair.Span{Start: t.Start, End: t.End()})
		}
	}
	return slices.DeleteFunc(runs, func(run pair.Span) bool {
		return !slices.ContainsFunc(findWords(article, s[run.Start:run.End]), func(at int) bool {
			return at > 1 && article[at-2] >= 'a' && article[at-2] <= 'z'
		})
	})
}

// listed matches what stands between two names whose order makes no difference.
var listed = regexp.MustCompile(`^[\s,–-]*$|^\s*(e|ed|o|con|contro|vs)\s|\s(e|ed|o)\s*$|\bincontr`)

func exchangeNames(l *pair.Lesson, article string, random *rand.Rand) {
	runs := names(l.Headline, article)
	if len(runs) < 2 {
		return
	}
	i := random.IntN(len(runs) - 1)
	a, b := runs[i], runs[i+1]
	first, second := l.Headline[a.Start:a.End], l.Headline[b.Start:b.End]
	if first == second || listed.MatchString(l.Headline[a.End:b.Start]) {
		return
	}
	replace(l, a, second)
	shift := len(second) - len(first)
	replace(l, pair.Span{Start: b.Start + shift, End: b.End + shift}, first)
}

// misname gives a part to someone whom the article never names in the same sentence.
func misname(l *pair.Lesson, article string, random *rand.Rand) {
	runs := names(l.Headline, article)
	if len(runs) == 0 {
		return
	}
	run := pick(random, runs)
	var beside string
	for _, s := range text.Sentences(article) {
		if strings.Contains(s.Text, l.Headline[run.Start:run.End]) {
			beside += s.Text
		}
	}
	others := slices.DeleteFunc(names(article, article), func(other pair.Span) bool {
		return slices.ContainsFunc(strings.Fields(article[other.Start:other.End]), func(word string) bool { return strings.Contains(beside+l.Headline, word) })
	})
	if len(others) > 0 {
		other := pick(random, others)
		replace(l, run, article[other.Start:other.End])
	}
}

var wholeNumber = regexp.MustCompile(`(?:^|\s)(\d{1,4})\s`)

// miscount takes another figure of the article, far enough from the right one to be no rounding.
func miscount(l *pair.Lesson, article string, random *rand.Rand) {
	at := wholeNumber.FindStringSubmatchIndex(l.Headline)
	if at == nil || findWords(article, l.Headline[at[2]:at[3]]) == nil {
		return
	}
	right, _ := strconv.Atoi(l.Headline[at[2]:at[3]])
	figures := []string{strconv.Itoa(2*right + 1)}
	for _, match := range wholeNumber.FindAllStringSubmatch(article, -1) {
		figures = append(figures, match[1])
	}
	wrong := pick(random, figures)
	if n, _ := strconv.Atoi(wrong); 4*n > 5*right || 5*n < 4*right {
		replace(l, pair.Span{Start: at[2], End: at[3]}, wrong)
	}
}

var finiteVerb = regexp.MustCompile(`(?i)(?:^|[\s"«“])((non )?(?:si |ci |c['’])?(?:è|ha|hanno|sono|era|sarà|saranno|può|possono|vuole|siamo|abbiamo|\pL+r(?:à|anno|emo))) `)

// negate adds a "non", or takes one away.
func negate(l *pair.Lesson, _ string, _ *rand.Rand) {
	at := finiteVerb.FindStringSubmatchIndex(l.Headline)
	if at == nil || strings.Contains(l.Headline, "?") {
		return
	}
	span, verb := pair.Span{Start: at[2], End: at[3]}, l.Headline[at[2]:at[3]]
	wrong := "non " + strings.ToLower(verb)
	if at[4] >= 0 {
		wrong = l.Headline[at[5]:at[3]]
	} else if strings.Contains(strings.ToLower(l.Headline), "non ") {
		return
	}
	if verb != strings.ToLower(verb) {
		wrong = lexical.Capitalise(wrong)
	}
	replace(l, span, wrong)
}

func (f forger) reverse(l *pair.Lesson, article string, random *rand.Rand) {
	tokens := slices.DeleteFunc(lexical.Tokens(l.Headline), func(t lexical.Token) bool {
		return f.opposites[t.Text] == nil || findWords(article, t.Text) == nil
	})
	if len(tokens) > 0 {
		t := pick(random, tokens)
		replace(l, pair.Span{Start: t.Start, End: t.End()}, pick(random, f.opposites[t.Text]))
	}
}
