package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"mime"
	"mime/multipart"
	"net/mail"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html/charset"

	"gattina/internal/text"
)

var (
	// firstTag matches the start of XML or HTML, and captures the name of its doctype or else of its first element.
	firstTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(text.Prolog + `<(?:!doctype\s+)?(?:[a-z0-9]+:)?([a-z][\w-]*)[\s/>\[]`)
	})
	xmlEncoding = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)
	})
)

// rootElement returns the lower-case name of the element that XML or HTML starts with, and "" for other text.
func rootElement(r *bufio.Reader) string {
	if !bytes.HasPrefix(firstBytes(r), []byte("<")) {
		return ""
	}
	head, _ := r.Peek(r.Size())
	if match := firstTag().FindSubmatch(head); match != nil {
		return strings.ToLower(string(match[1]))
	}
	return ""
}

// encodingOf returns the encoding that XML or HTML declares, else the one that
// the user named, else the one that a browser would take. Other text has the user's.
func encodingOf(r *bufio.Reader, named string) string {
	if rootElement(r) == "" {
		return named
	}
	head, _ := r.Peek(r.Size())
	_, declared, _ := charset.DetermineEncoding(head, "")
	if match := xmlEncoding().FindSubmatch(head); match != nil {
		declared = strings.ToLower(string(match[1]))
	} else if declared == "windows-1252" { // also the library's answer where nothing is declared
		return cmp.Or(named, declared)
	}
	if declared == "utf-8" {
		return named // which applies only if the text is not UTF-8 after all
	}
	return declared
}

// savedPage yields the story of a web page.
func savedPage(r io.Reader, id string) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		_, page, err := readPage(r)
		record := story{id: id, title: page.Headline, content: page.Story, source: page.Site, author: page.Author, url: page.URL}.record(1)
		record.Bad = cmp.Or(err, checkText([]byte(page.Headline+page.Story)))
		yield(record, nil)
	}
}

func readPage(r io.Reader) (source string, page text.Page, err error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxRow+1))
	if len(data) > MaxRow {
		err = errors.New("the page is over the limit of 8 MiB")
	}
	if source = string(data); err == nil {
		page, err = text.ParsePage(source)
	}
	return source, page, err
}

// isArchivedPage recognises MHTML, which browsers call a web page in a single file.
func isArchivedPage(r *bufio.Reader) bool {
	start := string(firstBytes(r)) // so that a pipe is not kept waiting for other formats
	return start == "Fr" && startsWith(r, "From: <Saved by") || start == "MI" && startsWith(r, "MIME-Version:")
}

// unarchive returns the page itself, which is the first part of MHTML.
func unarchive(r io.Reader) (_ io.Reader, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("the MHTML file is cut off or damaged: %w", err)
		}
	}()
	message, err := mail.ReadMessage(io.LimitReader(r, 3*MaxRow)) // quoted-printable takes up to three bytes for one
	if err != nil {
		return nil, err
	}
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	return multipart.NewReader(message.Body, parameters["boundary"]).NextPart()
}
