package pair

import (
	"strings"

	"gattina/internal/bert"
)

// A small encoder needs many examples to learn which words two texts share. Marks tell it outright.
const (
	inClaim       = 1 << iota // the token is of the claim, and not of the evidence
	sameWord                  // the other text has this very word
	sameFamily                // or one of its family
	onlyElsewhere             // the article has one, but not in the evidence
	nowhere                   // the article has none
	sameBefore                // the other text has it after the same word of content
	sameAfter                 // or before the same one
	hasRival                  // the other text has another word in its place
	afterGap                  // a part of the article was left out before it

	markCount = iota
)

// Links draw a word's attention to its counterparts in the other text.
const (
	toFamily = iota
	toRival  // what stands in its place: after or before the same word

	linkKinds
)

// compare marks the words of both texts, and returns the links from the claim's words to those of the evidence.
func compare(claim, evidence []placedWord, inArticle uint64) (links []bert.Link) {
	mark := func(i, j int, marks uint32) {
		claim[i].marks |= marks
		evidence[j].marks |= marks
	}
	for i, a := range claim {
		for j, b := range evidence {
			if a.stem == b.stem && strings.EqualFold(a.form, b.form) {
				mark(i, j, sameWord)
			}
			if !related(a.word, b.word) {
				continue
			}
			mark(i, j, sameFamily)
			links = append(links, bert.Link{From: i, To: j, Kind: toFamily})
			for _, way := range []struct {
				step int
				same uint32
			}{{-1, sameBefore}, {1, sameAfter}} {
				switch x, y := neighbour(claim, i, way.step), neighbour(evidence, j, way.step); {
				case x < 0 || y < 0:
				case related(claim[x].word, evidence[y].word):
					mark(i, j, way.same)
				default:
					mark(x, y, hasRival)
					links = append(links, bert.Link{From: x, To: y, Kind: toRival})
				}
			}
		}
	}
	for i, w := range claim {
		switch {
		case !w.content || w.marks&sameFamily != 0:
		case inArticle>>i&1 != 0:
			claim[i].marks |= onlyElsewhere
		default:
			claim[i].marks |= nowhere
		}
	}
	for j, w := range evidence {
		if w.opens {
			evidence[j].marks |= afterGap
		}
	}
	return links
}

// neighbour returns the nearest word of content before or after the i-th, or -1.
func neighbour(words []placedWord, i, step int) int {
	for next := i + step; next >= 0 && next < len(words) && !words[max(next, next-step)].opens; next += step {
		if words[next].content {
			return next
		}
	}
	return -1
}
