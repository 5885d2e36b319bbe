package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// recast makes false headlines of the true ones that name someone of their article. It gives the part
// to another name of the article's opening, and it exchanges two names that are not in a list.
func recast(claims []claim) (changed []claim) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, c := range claims {
		own, others := cast(c)
		if len(own) == 0 {
			continue
		}
		c.Error = "swap"
		old := own[random.IntN(len(own))]
		if len(others) > 0 {
			name := others[random.IntN(len(others))]
			if random.IntN(2) == 0 {
				name = surname(name)
			}
			changed = append(changed, c.marking(strings.Replace(c.Candidate, old, name, 1), name))
		}
		other := own[random.IntN(len(own))]
		if isList := strings.Contains(c.Candidate, " e "); !isList && !strings.Contains(old, other) && !strings.Contains(other, old) {
			changed = append(changed, c.marking(strings.NewReplacer(old, other, other, old).Replace(c.Candidate), old, other))
		}
	}
	return changed
}

// marking returns the claim with another headline, and a span that covers some names in it.
func (c claim) marking(headline string, names ...string) claim {
	c.Candidate, c.start, c.end = headline, len(headline), 0
	for _, name := range names {
		at := max(strings.Index(headline, name), 0)
		c.start, c.end = min(c.start, at), max(c.end, at+len(name))
	}
	return c
}

// namePattern finds a run of capitalised words inside a sentence.
var namePattern = regexp.MustCompile(`[\p{Ll},] (\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}+)*)`)

// cast returns the names of an article's opening that its headline has, as it has them, and those that it has no part of.
func cast(c claim) (own, others []string) {
	const opening = 1500 // bytes
	if c.isFalse() {
		return nil, nil
	}
	for _, match := range namePattern.FindAllStringSubmatch(c.article[:min(opening, len(c.article))], -1) {
		name := match[1]
		hasFirst, hasLast := strings.Contains(c.Candidate, strings.Fields(name)[0]), strings.Contains(c.Candidate, surname(name))
		switch {
		case strings.Contains(c.Candidate, name) && !strings.HasPrefix(c.Candidate, name+","): // not a label of place or topic
			own = append(own, name)
		case hasLast && !hasFirst:
			own = append(own, surname(name))
		case !hasLast && !hasFirst:
			others = append(others, name)
		}
	}
	slices.Sort(own)
	return slices.Compact(own), others
}

func surname(name string) string { return name[strings.LastIndex(name, " ")+1:] }
