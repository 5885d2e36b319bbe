package dataset

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strings"

	"gattina/internal/text"
)

// A feed reads RSS, Atom, or the RSS with more elements that WordPress exports, one item at a time.
type feed struct {
	*xmlReader
	atom          bool
	title, author string
	names         map[string]string // of an export's authors, by their logins
	yield         func(Record, error) bool
}

func feedItems(r io.Reader) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		f := &feed{xmlReader: newXMLReader(r), names: map[string]string{}, yield: yield}
		if err := f.children(f.visit); !errors.Is(err, io.EOF) && !errors.Is(err, errStopped) {
			yield(Record{Line: f.line()}, err)
		}
	}
}

// visit reads an element that is not inside an item.
func (f *feed) visit(name string, _ xml.StartElement) error {
	f.startItem()
	switch name {
	case "rss", "feed", "RDF", "channel":
		if name != "channel" { // files that were joined hold several feeds
			f.atom, f.title, f.author = name == "feed", "", ""
		}
		return f.children(f.visit)
	case "title":
		return f.into(&f.title)
	case "author":
		return f.texts(map[string]*string{"name": &f.author})
	case "wp:author":
		var login, name string
		err := f.texts(map[string]*string{"wp:author_login": &login, "wp:author_display_name": &name})
		f.names[login] = name
		return err
	case "item", "entry":
		record, err := f.item()
		if err == nil && !f.yield(record, nil) {
			return errStopped
		}
		return err
	}
	return nil
}

// item reads an item, an entry or a post.
func (f *feed) item() (Record, error) {
	var s story
	var p post
	var creator, updated string
	line := f.line()
	targets := map[string]*string{
		"title": &s.title, "guid": &s.id, "id": &s.id, "author": &s.author, "dc:creator": &creator, "source": &s.source, "link": &s.url,
		"pubDate": &s.date, "published": &s.date, "dc:date": &s.date, "updated": &updated,
		"content:encoded": &s.content, "content": &s.content, "description": &s.summary, "summary": &s.summary,
		"excerpt:encoded": &p.excerpt, "wp:post_id": &p.id, "wp:post_type": &p.kind, "wp:status": &p.status,
	}
	plain := false // the content is not HTML
	err := f.children(func(name string, start xml.StartElement) error {
		var key, value string
		var err error
		switch href := xmlAttribute(start, "href"); {
		case name == "link" && href != "":
			if cmp.Or(xmlAttribute(start, "rel"), "alternate") == "alternate" {
				s.url = cmp.Or(s.url, href)
			}
		case f.atom && name == "author":
			err = f.texts(map[string]*string{"name": &s.author})
		case f.atom && name == "source":
			err = f.texts(map[string]*string{"title": &s.source})
		case name == "wp:postmeta":
			err = f.texts(map[string]*string{"wp:meta_key": &key, "wp:meta_value": &value})
		case targets[name] == nil && extraRole(name) != "":
			key, err = name, f.into(&value)
		default:
			plain = plain || f.atom && name == "content" && !strings.Contains(xmlAttribute(start, "type"), "html")
			err = f.into(targets[name])
		}
		if s.addCustomField(key, value); len(s.extras) > maxColumns {
			return errTooWide
		}
		return err
	})
	if !plain {
		s.content = asHTML(s.content)
	}
	s.title, s.summary, s.date = shown(s.title), asHTML(s.summary), cmp.Or(s.date, updated)
	s.source, s.author = shown(cmp.Or(s.source, f.title)), shown(cmp.Or(f.names[creator], creator, s.author, f.author))
	switch {
	case p.kind != "":
		return p.record(s, line), err
	case s.content == "" && !f.atom && isWhole(s.summary):
		s.content = s.summary
	}
	return s.record(line), err
}

// wholeWords is the length from which a text counts as a whole article, here and in package check.
const wholeWords = 200

// isWhole reports whether an item's description is the story itself, as RSS allows.
func isWhole(description string) bool {
	description = text.Article(description)
	return len(text.Words(description)) >= wholeWords && !isCut(description)
}

// isCut reports whether a prepared text ends in an ellipsis.
func isCut(s string) bool {
	s = strings.TrimRight(s, "])")
	return strings.HasSuffix(s, "…") || strings.HasSuffix(s, "...")
}
