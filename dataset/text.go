package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gattina/internal/text"
)

// ReadText reads one article in plain text, under the limit and the encoding rules of [Read].
func ReadText(r io.Reader, encoding string) (string, error) {
	r, err := decode(r, encoding)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(r, text.MaxArticle+1))
	if err != nil {
		return "", err
	}
	if len(data) > text.MaxArticle {
		return "", errors.New("the article is over the limit of 1 MiB")
	}
	return string(data), checkText(data)
}

// decode follows a byte-order mark, else the named encoding. UTF-8 passes untouched, for checkText to see.
func decode(r io.Reader, name string) (io.Reader, error) {
	fallback := encoding.Nop
	if name != "" {
		named, err := htmlindex.Get(name)
		if err != nil {
			return nil, fmt.Errorf("unknown encoding %q; try windows-1252, latin1, utf-16le or macintosh", name)
		}
		if named != unicode.UTF8 {
			fallback = named
		}
	}
	return transform.NewReader(r, unicode.BOMOverride(fallback.NewDecoder())), nil
}

// checkText refuses bytes that are not text in UTF-8. NUL is the mark of UTF-16.
func checkText(data []byte) error {
	switch {
	case bytes.Count(data, []byte{0}) > len(data)/4:
		return errors.New("this is not text, or is UTF-16 with no byte-order mark; try --encoding utf-16le")
	case !utf8.Valid(data):
		return errors.New("the text is not UTF-8; name its encoding, as in --encoding windows-1252")
	}
	return nil
}
