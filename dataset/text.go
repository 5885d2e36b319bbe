package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gattina/internal/text"
)

// ReadText reads one article, in plain text or as a web page, under the limits and the encoding rules of [Read].
// A page that is too long for an article comes back as its story.
func ReadText(r io.Reader, encoding string) (string, error) {
	in, err := asUTF8(bufio.NewReaderSize(r, bufferSize), encoding, false)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(in, text.MaxArticle+1))
	if err != nil {
		return "", err
	}
	article := string(data)
	if text.IsPage(article) {
		source, page, err := readPage(io.MultiReader(bytes.NewReader(data), in))
		if article = source; err != nil {
			return "", err
		} else if len(source) > text.MaxArticle || !utf8.ValidString(source) {
			article = page.Story
		}
	}
	if len(article) > text.MaxArticle {
		return "", errors.New("the article is over the limit of 1 MiB")
	}
	return article, checkText([]byte(article))
}

// asUTF8 returns the text of a file, or the page in an MHTML file.
func asUTF8(r *bufio.Reader, encoding string, live bool) (*bufio.Reader, error) {
	if isArchivedPage(r) {
		page, err := unarchive(r)
		if err != nil {
			return nil, err
		}
		r = bufio.NewReaderSize(page, bufferSize)
	}
	decoded, err := decode(r, encodingOf(r, encoding), live)
	return bufio.NewReaderSize(decoded, bufferSize), err
}

// A decoder gives text as UTF-8. It passes ASCII on as it comes, and settles at
// the first other byte whether the named encoding applies: one flag covers all
// the files of a command, and those in UTF-8 must stay as they are.
type decoder struct {
	r       *bufio.Reader
	named   encoding.Encoding
	live    bool      // a look ahead must not wait for more text
	settled io.Reader // nil while all has been ASCII
}

// decode follows a byte-order mark, else the named encoding. Other bytes pass untouched, for checkText to see.
func decode(r *bufio.Reader, name string, live bool) (io.Reader, error) {
	named, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	switch {
	case err != nil:
		return nil, fmt.Errorf("unknown encoding %.40q; try windows-1252, latin1, utf-16le or macintosh", name)
	case named == unicode.UTF8, hasByteOrderMark(r):
		return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), nil
	}
	d := &decoder{r: r, named: named, live: live}
	if label, _ := htmlindex.Name(named); strings.HasPrefix(label, "utf-16") && bytes.IndexByte(d.ahead(), 0) >= 0 {
		return named.NewDecoder().Reader(r), nil // its ASCII is valid UTF-8, but for the zeros
	}
	return d, nil
}

func hasByteOrderMark(r *bufio.Reader) bool {
	return startsWith(r, "\xff\xfe") || startsWith(r, "\xfe\xff") || startsWith(r, "\ufeff")
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.settled != nil {
		return d.settled.Read(p)
	}
	if _, err := d.r.Peek(1); err != nil {
		return 0, err
	}
	next, _ := d.r.Peek(min(len(p), d.r.Buffered()))
	switch ascii := slices.IndexFunc(next, func(c byte) bool { return c >= utf8.RuneSelf }); {
	case ascii < 0:
		return d.r.Read(p)
	case ascii > 0:
		return d.r.Read(p[:ascii])
	}
	if d.settled = d.r; !startsAsUTF8(d.ahead()) {
		d.settled = d.named.NewDecoder().Reader(d.r)
	}
	return d.settled.Read(p)
}

// ahead returns the next bytes, and consumes nothing.
func (d *decoder) ahead() []byte {
	n := d.r.Size()
	if d.live {
		n = max(d.r.Buffered(), 1)
	}
	next, _ := d.r.Peek(n)
	if len(next) < n {
		return append(slices.Clip(next), '\n') // the text ends here, so no character is merely cut
	}
	return next
}

// startsAsUTF8 reports whether data is valid UTF-8, allowing for a cut in its last character.
func startsAsUTF8(data []byte) bool {
	for r, size := rune(0), 0; utf8.FullRune(data); data = data[size:] {
		if r, size = utf8.DecodeRune(data); r == utf8.RuneError && size == 1 {
			return false
		}
	}
	return true
}

var errNotUTF8 = errors.New("the text is not UTF-8; name its encoding, as in --encoding windows-1252")

// checkText refuses bytes that are not text in UTF-8. NUL is the mark of UTF-16.
func checkText(data []byte) error {
	switch {
	case bytes.Count(data, []byte{0}) > len(data)/4:
		return errors.New("this is not text, or is UTF-16 with no byte-order mark; try --encoding utf-16le")
	case !utf8.Valid(data):
		return errNotUTF8
	}
	return nil
}
