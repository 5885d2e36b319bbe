package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Readability knows English pages, and keeps what stands inside the story's own
// element. This file removes the rest of what an Italian news page puts there.
// Another story's figure, or this one's standfirst, must not support a headline.

// maxBox is the most text, in bytes, that a box or a header holds. An element with more may wrap the story itself.
const maxBox = 1200

var (
	// boxLabel matches the words that introduce links to other stories.
	boxLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\PL{0,8}(?:(?:LEGGI|VEDI) ANCHE\b\s*:?|(?i:(?:leggi|vedi|guarda|ascolta)[\s\pZ](?:anche|pure|di più|inoltre)|da leggere anche|` +
			`(?:ti )?potrebber?o? (?:anche )?interessar(?:ti|e)(?: anche)?|(?:articoli|notizie|contenuti) (?:correlat|consigliat)[ie]|` +
			`(?:i|le) più lett[ie]|sullo stesso (?:tema|argomento)|per approfondire|approfondimenti)[\s\pZ]*(?:[:>»→|–—….-]|$))`)
	})
	// boxName matches the class or id of an element that is no part of the story's text.
	boxName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|[\s_-])(?:related|correlat[ie]|leggi[_-]?anche|read[_-]?(?:more|also)|piu[_-]?lett[ie]|` +
			`menu|breadcrumbs?|cookies?|consent|newsletter|condividi|commenti|pubblicita|didascalia|wp-caption|` +
			`occhiello|kicker|sommario|catenaccio|sottotitolo|subtitle|standfirst|excerpt)(?:$|[\s_-])`)
	})
)

// removeOtherArticles removes the teasers and the further stories round the article element that holds heading.
func removeOtherArticles(heading *html.Node) {
	own := closest(heading, atom.Article)
	if own == nil || len(lineOf(own)) < len(lineOf(heading))+shortestStory {
		return
	}
	var removeUnder func(parent, keep *html.Node)
	removeUnder = func(parent, keep *html.Node) {
		for _, child := range slices.Collect(parent.ChildNodes()) {
			if child != keep && child.DataAtom == atom.Article {
				parent.RemoveChild(child)
			} else if child != keep {
				removeUnder(child, nil)
			}
		}
	}
	for n := own; n.Parent != nil; n = n.Parent {
		removeUnder(n.Parent, n)
	}
}

// furnitureLines counts the prepared lines of the furniture in a piece of HTML, such as a post's body.
func furnitureLines(fragment string) map[string]int {
	if fragment = unwrapCDATA(fragment); !hasMarkup(fragment) || IsPage(fragment) {
		return nil
	}
	doc, err := parse(fragment)
	if err != nil { // one that is over the limits keeps all its text
		return nil
	}
	lines := map[string]int{}
	for _, n := range furniture(doc) {
		var source strings.Builder
		_ = html.Render(&source, n) // what was parsed can be rendered
		for line := range strings.SplitSeq(clean(stripMarkup(source.String())), "\n") {
			lines[line]++
		}
	}
	return lines
}

// A content sums up the text in a node.
type content struct {
	size, linked int  // bytes, and those of them in links
	labelled     bool // it starts with a boxLabel
	onlyLabel    bool // and has no more than that
	story        bool // it holds the page's headline or its main element
}

// furniture returns the outermost nodes that are no part of the story.
func furniture(doc *html.Node) (found []*html.Node) {
	findFurniture(doc, &found)
	return found
}

// findFurniture adds to found what is not the story under n, and sums up the text of n.
func findFurniture(n *html.Node, found *[]*html.Node) (sum content) {
	if n.Type == html.TextNode {
		s := strings.TrimSpace(n.Data)
		label := boxLabel().FindString(s[:min(len(s), maxBox)])
		if !HasWords(s) {
			return sum
		}
		return content{size: len(s), labelled: label != "", onlyLabel: !HasWords(s[len(label):])}
	}
	if isHidden(n.DataAtom) { // readability reads the metadata in these, and removes them itself
		return sum
	}
	sum.story = n.DataAtom == atom.H1 || n.DataAtom == atom.Main || n.DataAtom == atom.Body || attribute(n, "itemprop") == "articleBody"
	first, afterLabel := true, false
	for child := range n.ChildNodes() {
		earlier := len(*found)
		c := findFurniture(child, found)
		sum.story = sum.story || c.story
		// A label that stands alone introduces the links that follow it, or the rest of its element.
		listed := afterLabel && c.size < maxBox && (c.linked > 0 && 2*c.linked >= c.size || child.DataAtom == atom.Ul)
		if c.size > 0 {
			if first {
				sum.labelled = c.labelled && (c.onlyLabel || !isBlock(child.DataAtom))
			}
			sum.onlyLabel, first, afterLabel = first && c.onlyLabel, false, c.onlyLabel
		}
		if listed || c.onlyLabel || isFurniture(child, c) {
			*found = append((*found)[:earlier], child)
			c.linked = c.size // so that its parent, if nothing else is in it, goes too
		}
		sum.size, sum.linked = sum.size+c.size, sum.linked+c.linked
	}
	if n.DataAtom == atom.A && attribute(n, "href") != "" {
		sum.linked = sum.size
	}
	return sum
}

func isFurniture(n *html.Node, c content) bool {
	switch n.DataAtom {
	case atom.H1, atom.Nav, atom.Aside, atom.Footer, atom.Figcaption, atom.Button, atom.Dialog:
		return n.DataAtom == atom.H1 && c.size < maxBox || !c.story
	case atom.Header, atom.Hgroup:
		return c.size-c.linked < maxBox
	case atom.Article:
		return false
	}
	if c.story || c.size == 0 || c.size-c.linked > maxBox {
		return false
	}
	return isBlock(n.DataAtom) && (c.labelled || c.linked == c.size) || boxName().MatchString(attribute(n, "class")+" "+attribute(n, "id"))
}
