package dataset

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"
)

const (
	// maxDepth is far more than a feed needs, even with XHTML in it. Open elements take memory.
	maxDepth = 256
	// These bound an item with all that we pass over in it. A post with 10,000 comments has a third of each.
	maxItemBytes  = 32 << 20
	maxItemTokens = 2_000_000
)

// An xmlReader reads XML in bounded memory. It knows HTML's entities and no others, so it fetches and expands nothing.
type xmlReader struct {
	decoder *xml.Decoder
	window  *window
	depth   int
	start   int64  // of the current item
	tokens  int    // in it so far
	space   string // the root's namespace
}

func newXMLReader(r io.Reader) *xmlReader {
	w := &window{r: controlsAsSpaces{r}, line: 1}
	decoder := xml.NewDecoder(w)
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is UTF-8 by now
	return &xmlReader{decoder: decoder, window: w}
}

// controlsAsSpaces replaces the control characters that XML forbids. WordPress exports them as they were pasted.
type controlsAsSpaces struct{ io.Reader }

func (c controlsAsSpaces) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	for i, b := range p[:n] {
		if b < ' ' && b != 0 && !isSpace(b) {
			p[i] = ' '
		}
	}
	return n, err
}

func (x *xmlReader) startItem() { x.start, x.tokens = x.decoder.InputOffset(), 0 }

func (x *xmlReader) line() int { return x.window.line }

func (x *xmlReader) token() (xml.Token, error) {
	token, err := x.decoder.Token()
	x.window.take(x.decoder.InputOffset(), "")
	switch x.tokens++; token.(type) {
	case xml.StartElement:
		x.depth++
	case xml.EndElement:
		x.depth--
	}
	syntax, broken := errors.AsType[*xml.SyntaxError](err)
	switch {
	case broken && strings.Contains(syntax.Msg, "UTF-8"):
		return nil, errNotUTF8
	case broken && strings.Contains(syntax.Msg, "unexpected EOF"):
		return nil, errors.New("broken XML: the file is cut off")
	case broken:
		return nil, fmt.Errorf("broken XML: %.200s", syntax.Msg)
	case x.depth > maxDepth:
		return nil, fmt.Errorf("the XML is nested deeper than the limit of %d levels", maxDepth)
	case x.decoder.InputOffset()-x.start > maxItemBytes, x.tokens > maxItemTokens:
		return nil, errors.New("the item is over the limit of 32 MiB, or of 2 million tags and texts")
	}
	return token, err
}

// children calls visit for each element in the current one. What visit leaves unread is passed over.
func (x *xmlReader) children(visit func(name string, start xml.StartElement) error) error {
	for depth := x.depth; x.depth >= depth; {
		token, err := x.token()
		if start, ok := token.(xml.StartElement); ok && x.depth == depth+1 {
			if depth == 0 {
				x.space = start.Name.Space
			}
			err = visit(x.name(start.Name), start)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// name returns an element's name with the usual prefix of its namespace, or none for RSS and Atom.
func (x *xmlReader) name(n xml.Name) string {
	prefix := n.Space // as it stays if the file does not declare it
	switch space := strings.TrimSuffix(n.Space, "/"); {
	case space == "", n.Space == x.space, strings.HasSuffix(space, "purl.org/rss/1.0"), strings.HasSuffix(space, "/2005/Atom"), strings.HasSuffix(space, "/rdf/simple/0.9"):
		return n.Local
	case strings.HasSuffix(space, "/modules/content"):
		prefix = "content"
	case strings.Contains(space, "purl.org/dc/"):
		prefix = "dc"
	case strings.Contains(space, "wordpress.org/export/") && strings.HasSuffix(space, "/excerpt"):
		prefix = "excerpt"
	case strings.Contains(space, "wordpress.org/export/"):
		prefix = "wp"
	}
	return prefix + ":" + n.Local
}

// text reads the rest of the current element. If that holds elements, as XHTML does, the result is HTML.
func (x *xmlReader) text() (string, error) {
	var out strings.Builder
	for depth := x.depth; out.Len() <= MaxRow; {
		token, err := x.token()
		if err != nil || x.depth < depth {
			return strings.TrimSpace(out.String()), err
		}
		switch token := token.(type) {
		case xml.StartElement:
			out.WriteString("<" + token.Name.Local)
			for _, name := range []string{"class", "id", "href"} { // these tell a box of links from the story
				if value := xmlAttribute(token, name); value != "" {
					fmt.Fprintf(&out, ` %s="%s"`, name, html.EscapeString(value))
				}
			}
			out.WriteByte('>')
		case xml.EndElement:
			if token.Name.Local != "br" {
				out.WriteString("</" + token.Name.Local + ">")
			}
		case xml.CharData:
			if x.depth > depth {
				out.WriteString(html.EscapeString(string(token)))
			} else {
				out.Write(token)
			}
		}
	}
	return "", ErrRowTooLong
}

// texts reads the named elements of the current one.
func (x *xmlReader) texts(targets map[string]*string) error {
	return x.children(func(name string, _ xml.StartElement) error { return x.into(targets[name]) })
}

// into reads the current element into target, unless that is nil or has been filled.
func (x *xmlReader) into(target *string) error {
	if target == nil {
		return nil
	}
	s, err := x.text()
	*target = cmp.Or(*target, s)
	return err
}

func xmlAttribute(start xml.StartElement, name string) string {
	for _, a := range start.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
