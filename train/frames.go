package train

import (
	_ "embed"
	"strings"

	"gattina/internal/lexical"
)

//go:embed frames.txt
var framesFile string

// A phrasebook holds wordings that fit any story, by the sections of frames.txt.
type phrasebook map[string][]string

// newPhrasebook returns one of two halves, 0 or 1, that share no wording.
func newPhrasebook(half int) phrasebook {
	book, section := phrasebook{}, ""
	for line := range strings.Lines(framesFile) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section = strings.Trim(line, "[]")
		default:
			// Wordings that start alike go to the same half.
			for phrase := range strings.SplitSeq(line, "|") {
				words := strings.Fields(strings.ReplaceAll(phrase, "_", ""))
				start := strings.Join(words[:min(2, len(words))], " ")
				if section == "joint" || int(lexical.Feature(0, lexical.Hash(start))%2) == half {
					book[section] = append(book[section], phrase)
				}
			}
		}
	}
	return book
}

// frame returns a headline of empty wordings, with _ where its keywords go.
func (t *trickster) frame() string {
	part := func() string {
		noun, joint := pick(t.random, t.book["noun"]), pick(t.random, t.book["joint"])
		clause := pick(t.random, t.book["clause"])
		return pick(t.random, []string{
			clause, clause, clause, clause, noun, noun + " " + joint + " _", noun + " " + joint + " _", noun + " _",
			pick(t.random, t.book["subject"]) + " " + pick(t.random, t.book["remark"]), pick(t.random, t.book["subject"]) + " " + pick(t.random, t.book["remark"]),
			"ecco " + noun + " " + joint + " _", noun + " e " + pick(t.random, t.book["noun"]),
		})
	}
	first, stop := part(), pick(t.random, []string{": ", ": ", ": ", ", ", ", ", ". ", " - "})
	for {
		frame := pick(t.random, []string{first, "_" + stop + first, "_" + stop + first, first + stop + "_", first + stop + part(), "_, " + first + stop + part()})
		if strings.Contains(frame, "_") {
			return frame
		}
	}
}
