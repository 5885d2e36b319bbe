// Package text prepares texts and splits them into words and sentences, the
// same way for every metric and check.
package text

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"html"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The largest texts that we accept, in bytes. MaxHeadline holds for references too.
const (
	MaxArticle  = 1 << 20
	MaxHeadline = 64 << 10
)

// CheckLimits returns an error that names the first text over its limit.
func CheckLimits(headline, article, reference string) error {
	switch {
	case len(headline) > MaxHeadline:
		return tooLong("headline", headline, "64 KiB")
	case len(article) > MaxArticle:
		return tooLong("article", article, "1 MiB")
	case len(reference) > MaxHeadline:
		return tooLong("reference", reference, "64 KiB")
	}
	return nil
}

func tooLong(role, s, limit string) error {
	return fmt.Errorf("the %s has %d bytes, over the limit of %s", role, len(s), limit)
}

// Headline prepares a headline: it decodes HTML entities, applies [Normalize],
// turns CRLF into LF and trims space. Tags stay, as part of what is judged.
// Preparing the result again changes nothing.
func Headline(s string) string { return settle(s, clean) }

// Article prepares an article or a reference as [Headline] does, after
// reducing it to its text if it holds real markup, and to its story if it is a whole page.
func Article(s string) string {
	return settle(s, func(s string) string {
		if s = unwrapCDATA(s); IsPage(s) {
			if page, err := ParsePage(s); err == nil { // one that is over the limits keeps all its text
				return clean(page.Story)
			}
		}
		if hasMarkup(s) {
			s = stripMarkup(s)
		}
		return clean(s)
	})
}

// ArticleKey identifies an article and its reference, prepared or not. Keys are stored in files.
func ArticleKey(article, reference string) string {
	return key(Article(article), Article(reference))
}

// PairKey is like [ArticleKey], but the same for texts that differ only in the
// style of their quotes, dashes and spaces. It is never stored.
func PairKey(article, reference string) string {
	retype := func(s string) string {
		return strings.Join(strings.Fields(typewriter().Replace(Article(s))), "")
	}
	return key(retype(article), retype(reference))
}

// typewriter undoes what a word processor does to typed text.
var typewriter = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`, "″", `"`,
		"‘", "'", "’", "'", "‚", "'", "ʼ", "'", "′", "'", "´", "'", "`", "'",
		"‐", "-", "‑", "-", "–", "-", "—", "-", "−", "-", "--", "-", "…", "...")
})

func key(article, reference string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d:%s%s", len(article), article, reference))
	return hex.EncodeToString(sum[:16])
}

// maxPasses keeps the time of [settle] linear. Real feeds escape their text two or three times.
const maxPasses = 8

// settle repeats step until nothing changes, since one step can uncover work
// for the next: feeds escape their HTML.
func settle(s string, step func(string) string) string {
	for range maxPasses {
		next := step(s)
		if next == s {
			break
		}
		s = next
	}
	return s
}

func clean(s string) string {
	s = Normalize(decodeEntities(s))
	return strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n"))
}

// Normalize returns s in NFC, without invisible format characters such as the
// soft hyphen. Each stray byte becomes U+FFFD, as it does in JSON.
func Normalize(s string) string {
	if isPlain(s) {
		return s
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= softHyphen && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, s))
}

const softHyphen = '\u00ad'

func isPlain(s string) bool {
	for _, r := range s {
		if r >= utf8.RuneSelf && !isPlainRune(r) {
			return false
		}
	}
	return true
}

// isPlainRune reports whether r is Latin-1 or common punctuation, which need no normalising.
func isPlainRune(r rune) bool {
	return r <= unicode.MaxLatin1 && r != softHyphen || '‐' <= r && r <= '…' || r == '€'
}

// decodeEntities decodes entities, however many times they were escaped.
// Unlike a browser it wants their semicolon, or "Giorno&notte" would hold a ¬.
func decodeEntities(s string) string {
	if !strings.Contains(s, "&") || !strings.Contains(s, ";") {
		return s
	}
	const longestEntity = len("&CounterClockwiseContourIntegral;")
	out := make([]byte, 0, len(s))
	for piece := range strings.SplitAfterSeq(s, ";") {
		out = append(out, piece...)
		tail := out[max(0, len(out)-longestEntity):]
		if at := bytes.LastIndexByte(tail, '&'); at >= 0 && tail[len(tail)-1] == ';' {
			entity := string(tail[at:])
			decoded := html.UnescapeString(entity)
			if whole := decoded == ";" || !strings.HasSuffix(decoded, ";"); whole {
				out = append(out[:len(out)-len(entity)], decoded...)
			}
		}
	}
	return string(out)
}
