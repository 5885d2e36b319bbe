package gattina

import (
	"errors"
	"strings"
	"unicode"

	"gattina/classifier"
	"gattina/reader"
)

// ReaderOptions say how [Options.Reader] is named and asked, and where its replies are kept.
type ReaderOptions = reader.Options

// llmSource makes an LLM the reader of the article.
func llmSource(opts Options) (source, error) {
	if opts.Facts != "" {
		return source{}, errors.New("--facts and --reader each choose who reads the article; give one")
	}
	r, err := reader.New(opts.Reader, opts.ReaderOptions)
	if err != nil {
		return source{}, err
	}
	name := strings.Map(func(c rune) rune {
		if c == '|' || c == '@' || !unicode.IsPrint(c) { // The first two divide a signature.
			return '_'
		}
		return c
	}, r.Name())
	return readerSource(opts, "llm/"+name, func(classifier.Options) (classifier.Classifier, error) { return r, nil })
}
