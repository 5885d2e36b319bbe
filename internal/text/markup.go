package text

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var realTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(?:/[a-zA-Z][a-zA-Z0-9:-]*\s*|[bB][rR](?:\s*/?|\s+[a-z]+=[^<>]*))>`)
})

// hasMarkup looks for a closing tag or a <br>, which no inequality resembles.
func hasMarkup(s string) bool {
	return strings.Contains(s, "<") && realTag().MatchString(s)
}

// unwrapCDATA removes the marks round CDATA sections, which HTML would take for comments.
func unwrapCDATA(s string) string {
	if !strings.Contains(s, "<![CDATA[") {
		return s
	}
	return strings.NewReplacer("<![CDATA[", "", "]]>", "").Replace(s)
}

// stripMarkup returns the text that a browser would show, with a line for each block.
func stripMarkup(s string) string {
	var out strings.Builder
	hidden := false
	for tokens := html.NewTokenizer(strings.NewReader(s)); ; {
		kind := tokens.Next()
		raw := string(tokens.Raw()) // raw, since entities are decoded later
		switch kind {
		case html.ErrorToken:
			return tidyLines(out.String() + raw) // raw is a "<" that never closed, and what follows
		case html.TextToken:
			if !hidden {
				out.WriteString(strings.ReplaceAll(raw, "\n", " "))
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, hasAttributes := tokens.TagName()
			tag := atom.Lookup(name)
			hidden = kind == html.StartTagToken && isHidden(tag)
			switch {
			case isBlock(tag):
				out.WriteByte('\n')
			case tag == 0 && hasAttributes && !bytes.ContainsAny(name, "-:") && !strings.Contains(raw, "="):
				out.WriteString(raw) // prose, such as <<queste virgolette>>
			}
		}
	}
}

func tidyLines(s string) string {
	var lines []string
	for line := range strings.Lines(s) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

func isHidden(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Noscript, atom.Iframe, atom.Title:
		return true
	}
	return false
}

func isBlock(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Div, atom.Dl, atom.Dt, atom.Figcaption, atom.Figure, atom.Footer, atom.Form,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr, atom.Li, atom.Main, atom.Nav,
		atom.Ol, atom.Option, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Td, atom.Th, atom.Tr, atom.Ul:
		return true
	}
	return false
}
