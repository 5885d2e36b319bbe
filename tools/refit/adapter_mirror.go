package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"gattina/internal/pair"
	"gattina/internal/text"
)

// A mirror is an edit made to the article instead of the headline, so that the false form becomes the true one.
// A model that judges by a headline's tone gets these wrong.
type mirror struct {
	change
	article, before, after string // the headline is before, a wording, and after
	wording, wrong, kind   string
}

// A change is the fewest words in which a false wording differs from a true one.
type change struct{ from, to string }

func changeOf(wording, wrong string) change {
	from, to := strings.Fields(wording), strings.Fields(wrong)
	// A word of context is kept where the change is no more than a "non".
	enough := func(a, b []string) bool { return len(a) > 1 && len(b) > 1 }
	for enough(from, to) && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	for enough(from, to) && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	return change{strings.Join(from, " "), strings.Join(to, " ")}
}

func mirrors(f factsData, edits []edit) (all []mirror) {
	for _, e := range edits {
		var form []string
		for _, p := range e.Parts {
			form = append(form, p.True[0])
		}
		for i, p := range e.Parts {
			m := mirror{article: f.textOf(e.ID), before: strings.Join(form[:i], ""), after: strings.Join(form[i+1:], "")}
			for _, wrong := range p.False {
				found := slices.ContainsFunc(p.True, func(wording string) bool {
					m.change, m.wording, m.wrong, m.kind = changeOf(wording, wrong.Text), wording, wrong.Text, wrong.Error
					return m.isClean()
				})
				if found && !slices.Contains([]string{"absent_name", "invention"}, m.kind) {
					all = append(all, m)
				}
			}
		}
	}
	return all
}

// isClean reports whether the article has the very words, seldom, and the rest of the headline does not rest on them.
func (m mirror) isClean() bool {
	const shortest, mostPlaces = 4, 3
	places, rest := len(findWords(m.article, m.from)), m.before+" "+m.after
	return len(m.from) >= shortest && m.to != "" && places > 0 && places <= mostPlaces &&
		len(findWords(rest, m.from))+len(findWords(rest, m.to)) == 0
}

func (m mirror) lesson(random *rand.Rand) (pair.Lesson, bool) {
	c := claim{article: m.exchange(m.article), Candidate: m.before + m.wrong + m.after}
	// What was obtained was also asked for, so the modest form of an overclaim stays true.
	if m.kind != "overclaim" && random.IntN(5) < 2 {
		c.Candidate, c.Error = m.before+m.wording+m.after, m.kind
		c.start, c.end = len(m.before), len(m.before)+len(m.wording)
	}
	return c.lesson(looseNoise), true
}

// exchange puts each of the two phrases in the other's places.
func (c change) exchange(s string) string {
	other := map[int]change{}
	for _, way := range []change{c, {c.to, c.from}} {
		for _, at := range findWords(s, way.from) {
			other[at] = way
		}
	}
	var out strings.Builder
	for at := 0; at < len(s); {
		if way, found := other[at]; found {
			out.WriteString(way.to)
			at += len(way.from)
		} else {
			out.WriteByte(s[at])
			at++
		}
	}
	return out.String()
}

// findWords returns the places of a phrase in s, as whole words.
func findWords(s, phrase string) (places []int) {
	isLetter := func(at int) bool {
		return at >= 0 && at < len(s) && (s[at] >= 0xc3 && s[at] < 0xc6 || text.HasWords(s[at:at+1]))
	}
	for at := 0; phrase != ""; at += len(phrase) {
		next := strings.Index(s[at:], phrase)
		if next < 0 {
			break
		}
		if at += next; !isLetter(at-1) && !isLetter(at+len(phrase)) {
			places = append(places, at)
		}
	}
	return places
}
