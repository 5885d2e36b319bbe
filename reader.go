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
func llmSource(l *locator) (source, error) {
	if l.opts.Facts != "" {
		return source{}, errors.New("--facts and --reader each choose who reads the article; give one")
	}
	r, err := reader.New(l.opts.Reader, l.opts.ReaderOptions)
	if err != nil {
		return source{}, err
	}
	name := strings.Map(func(c rune) rune {
		if c == '|' || c == '@' || !unicode.IsPrint(c) { // The first two divide a signature.
			return '_'
		}
		return c
	}, r.Name())
	return readerSource(l, "llm/"+name, func(classifier.Options) (classifier.Classifier, error) { return r, nil })
}
