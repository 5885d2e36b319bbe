package clickbait

import (
	_ "embed"
	"strings"
	"sync"

	"gattina/internal/italian"
	"gattina/internal/lexical"
)

// The table was fitted to this list, so a change to it needs a refit.
//
//go:embed cues.txt
var cueList string

// cues maps the key of a word to the hash of its class.
var cues = sync.OnceValue(func() map[string]uint64 {
	classes := map[string]uint64{}
	for class, line := range italian.Lines(cueList) {
		for key := range italian.Forms(line) {
			if classes[key] == 0 {
				classes[key] = lexical.Hash(class)
			}
		}
	}
	return classes
})

// cueEndings give a class to the words that the list lacks: verbs that address the reader, and superlatives.
var cueEndings = map[string][]string{
	"reader":  {"erai", "irai", "rrai", "drai", "prai", "erete", "irete", "drete", "resti", "reste", "atelo", "atela", "ateli", "atele", "atevi", "arti", "erti", "irti"},
	"amazing": {"issimo", "issima", "issimi", "issime"},
}

// cueOf returns the hash of a word's class, or 0 if it has none.
func cueOf(t lexical.Token) uint64 {
	if class := cues()[italian.Key(t.Lower)]; class != 0 {
		return class
	}
	for class, endings := range cueEndings {
		for _, ending := range endings {
			if len(t.Lower) > len(ending)+1 && strings.HasSuffix(t.Lower, ending) {
				return lexical.Hash(class)
			}
		}
	}
	return 0
}

// appendCues describes a headline's cues, the grammar round them, and how much it tells:
// a bait seldom has a name, a figure or a quote.
func appendCues(features []uint32, h lexical.Headline) []uint32 {
	var count, names, figures, quotes uint64
	frame := []uint64{0}
	for i, t := range h {
		switch cue := cueOf(t); {
		case cue != 0:
			count++
			features, frame = append(features, lexical.Feature(cueGrams, cue)), append(frame, cue)
		case isGrammar(t):
			frame = append(frame, lexical.Hash(t.Lower))
		default:
			frame = append(frame, uint64(t.Shape))
		}
		switch {
		case t.Lower == `"`:
			quotes = 1
		case i == 0: // An opening capital is no name, and an opening figure often counts a list.
		case t.Shape == lexical.Number:
			figures = 1
		case (t.Shape == lexical.Capitalised || t.Shape == lexical.UpperCase) && h[i-1].Shape != lexical.Mark:
			names++
		}
	}
	// The counts are capped where examples grow too few to tell them apart.
	return append(lexical.AppendGrams(features, cueFrameGrams, append(frame, 0), 2),
		lexical.Feature(namesAndFigures, min(names, 3), figures),
		lexical.Feature(cuesAndQuotes, min(count, 4), quotes),
		lexical.Feature(cuesAndLength, min(count, 3), uint64(min(len(h)/3, 8))))
}
