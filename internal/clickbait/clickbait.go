// Package clickbait recognises Italian headlines that withhold their news, point
// forward to it or bait the reader, with a logistic regression on their wording.
package clickbait

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"gattina/internal/italian"
	"gattina/internal/lexical"
)

// The kinds of feature.
const (
	wordGrams = iota
	stemGrams
	frameGrams
	letterGrams
	cueGrams
	cueFrameGrams
	namesAndFigures
	cuesAndQuotes
	cuesAndLength
)

// letters is the length of a run of letters.
const letters = 5

// Features returns what the model sees of a headline. Its typography and casing leave no trace.
func Features(headline string) []uint32 {
	h := lexical.NewHeadline(headline)
	// A wording counts once, however often it comes back, but each cue adds to the bait.
	features := wording(h)
	slices.Sort(features)
	return appendCues(slices.Compact(features), h)
}

// isGrammar reports whether a frame keeps a token. Of other words it keeps only the shape.
func isGrammar(t lexical.Token) bool {
	return t.Shape == lexical.Mark || italian.IsFunctionWord(t.Lower)
}

// wording describes a headline's words, stems, runs of letters and grammar.
func wording(h lexical.Headline) []uint32 {
	// A zero stands for each end, so that how a headline opens and closes counts.
	words, frame := []uint64{0}, []uint64{0}
	var stems []uint64
	var features []uint32
	for _, t := range h {
		word := lexical.Hash(t.Lower)
		words = append(words, word)
		if isGrammar(t) {
			frame = append(frame, word)
			continue
		}
		stems = append(stems, uint64(lexical.StemOf(t.Lower)))
		if frame = append(frame, uint64(t.Shape)); t.Shape != lexical.LowerCase {
			continue
		}
		// Runs of letters join a family of words, and show a verb's person.
		for padded, i := " "+t.Lower+" ", 0; i+letters <= len(padded); i++ {
			features = append(features, lexical.Feature(letterGrams, lexical.Hash(padded[i:i+letters])))
		}
	}
	features = lexical.AppendGrams(features, wordGrams, append(words, 0), 1, 2)
	features = lexical.AppendGrams(features, stemGrams, stems, 1)
	return lexical.AppendGrams(features, frameGrams, append(frame, 0), 1, 2, 3)
}

// Encode returns the file of a table whose logit is positive for clickbait: a line of JSON, and then its cells.
func Encode(t lexical.Table) ([]byte, error) {
	header, err := json.Marshal(t)
	return append(append(header, '\n'), t.Cells()...), err
}

//go:embed fitted.bin
var file string

var table = sync.OnceValue(func() (t lexical.Table) {
	header, cells, _ := strings.Cut(file, "\n")
	err := json.Unmarshal([]byte(header), &t)
	if _, whole := t.Take(cells); err != nil || !whole {
		panic("clickbait: the embedded table is damaged")
	}
	return t
})

// Is reports whether a headline reads as clickbait.
func Is(headline string) bool { return table().Logit(Features(headline)) > 0 }
