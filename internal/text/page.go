package text

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Page is what a web page says of its story.
type Page struct {
	Headline, Author, Site, URL string
	// Story is plain text with a line for each paragraph. It lacks the headline, and is empty if the page has none.
	Story string
}

// Prolog is the pattern of what may come before the doctype or the first element of HTML and XML.
const Prolog = `(?i)^(?:[\s\x{feff}]|<!--(?:[^-]|-[^-]|--+[^->])*--+>|<\?[^>]*>)*`

var pageStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(Prolog + `<(?:!doctype\s+html|html|head|body)[\s>]`)
})

// IsPage reports whether s starts as a whole web page does.
func IsPage(s string) bool {
	return strings.HasPrefix(strings.TrimLeft(s, " \t\r\n\ufeff"), "<") && pageStart().MatchString(s)
}

// ParsePage finds the story in a web page.
func ParsePage(source string) (Page, error) {
	doc, err := parse(source)
	if err != nil {
		return Page{}, err
	}
	page, heading, title := describe(doc)
	if heading != nil {
		removeOtherArticles(heading)
	}
	for _, n := range furniture(doc) {
		n.Parent.RemoveChild(n)
	}
	parser := readability.NewParser()
	parser.CharThresholds = shortestStory
	article, err := parser.ParseAndMutate(doc, nil)
	if err != nil {
		return Page{}, err
	}
	page.Headline = cmp.Or(page.Headline, WithoutSiteName(title), article.Title())
	page.Author = cmp.Or(article.Byline(), page.Author)
	page.Site = cmp.Or(page.Site, article.SiteName())
	var story strings.Builder
	if article.Node != nil {
		if err := html.Render(&story, article.Node); err != nil {
			return Page{}, err
		}
	}
	page.Story = tidyLines(WithoutHeading(decodeEntities(stripMarkup(story.String())), page.Headline, title))
	return page, nil
}

// parse returns the tree of HTML that is within the limits.
func parse(source string) (*html.Node, error) {
	if err := checkElements(source); err != nil {
		return nil, err
	}
	doc, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, fmt.Errorf("the page is nested deeper than the limit: %w", err)
	}
	if sumOfDepths(doc, 0) > maxSumOfDepths {
		return nil, errors.New("the page is over the limit for its size and depth: its elements have more than 2 million ancestors in all")
	}
	return doc, nil
}

// shortestStory is the number of characters under which readability looks again, less strictly.
// Its default of 500 would add the page's sidebars to a news brief.
const shortestStory = 80

// maxElements is ten times what a heavy news page has.
const maxElements = 100_000

// maxSumOfDepths bounds readability's time, which goes over each element again for each of its ancestors.
// A heavy news page has 10,000 elements, some 30 deep.
const maxSumOfDepths = 2_000_000

func sumOfDepths(n *html.Node, depth int) int {
	sum := depth
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			sum += sumOfDepths(child, depth+1)
		}
	}
	return sum
}

// checkElements refuses a page whose tree would take too much memory. A parser may
// copy each unclosed formatting tag, with its attributes, into every later element.
func checkElements(source string) error {
	const maxCopies, maxAttributes = 5 * maxElements, 5 * maxElements
	elements, attributes, copies, unclosed := 0, 0, 0, 0
	open := map[atom.Atom][]int{} // the sizes of the unclosed tags
	tokens := html.NewTokenizer(strings.NewReader(source))
	for elements <= maxElements && attributes <= maxAttributes && copies <= maxCopies {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return nil
		}
		name, more := tokens.TagName()
		tag, size := atom.Lookup(name), 1
		for ; more; size++ {
			_, _, more = tokens.TagAttr()
		}
		if last := len(open[tag]) - 1; last >= 0 && (kind == html.EndTagToken || tag == atom.A) { // a link ends the one before
			open[tag], unclosed = open[tag][:last], unclosed-open[tag][last]
		}
		if kind == html.TextToken || kind == html.EndTagToken && tag != atom.P && tag != atom.Br { // those two can make an element
			continue
		}
		if isFormatting(tag) {
			open[tag], unclosed = append(open[tag], size), unclosed+size
		}
		elements, attributes, copies = elements+1, attributes+size-1, copies+unclosed
	}
	return errors.New("the page is over the limit of 100,000 elements or 500,000 attributes")
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr,
		atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

// describe reads a page's headline and address. It also returns the headline's element,
// if there is one, and the title that the page gives to browsers and networks.
func describe(doc *html.Node) (page Page, main *html.Node, title string) {
	var headings []*html.Node
	meta := map[string]string{}
	for n := range doc.Descendants() {
		switch {
		case n.DataAtom == atom.H1 && !isInside(n, atom.H1):
			headings = append(headings, n)
		case n.DataAtom == atom.Title && n.Namespace == "" && title == "":
			title = lineOf(n)
		case n.DataAtom == atom.Meta:
			meta[cmp.Or(attribute(n, "property"), attribute(n, "name"))] = attribute(n, "content")
		case n.DataAtom == atom.Link && attribute(n, "rel") == "canonical":
			page.URL = attribute(n, "href")
		case page.Author == "" && (attribute(n, "rel") == "author" || attribute(n, "itemprop") == "author"):
			page.Author = lineOf(n)
		}
	}
	page.URL, page.Site = cmp.Or(page.URL, meta["og:url"]), meta["og:site_name"]
	// Themes put the site's name in an h1 too. The story's is like the title, or in its article, or the longest.
	site := cmp.Or(page.Site, strings.TrimLeft(title[len(WithoutSiteName(title)):], " |-–—·»"))
	title = cmp.Or(meta["og:title"], title)
	best := 0
	for _, n := range headings {
		heading := lineOf(n)
		if heading == "" || strings.EqualFold(heading, site) || isInside(n, atom.Nav) || isInside(n, atom.Aside) {
			continue
		}
		rank := len(heading)
		if heading == title || heading == WithoutSiteName(title) {
			rank = math.MaxInt
		} else if isInside(n, atom.Article) {
			rank = math.MaxInt - 1
		}
		if rank > best {
			page.Headline, main, best = heading, n, rank
		}
	}
	return page, main, title
}

func isInside(n *html.Node, tag atom.Atom) bool { return closest(n, tag) != nil }

func closest(n *html.Node, tag atom.Atom) *html.Node {
	for parent := range n.Ancestors() {
		if parent.DataAtom == tag {
			return parent
		}
	}
	return nil
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

// lineOf returns the text in an element, on one line.
func lineOf(n *html.Node) string {
	var line strings.Builder
	for n := range n.Descendants() {
		if n.Type == html.TextNode && !isScript(n.Parent) {
			line.WriteString(n.Data)
		} else if isBlock(n.DataAtom) {
			line.WriteByte(' ')
		}
	}
	return strings.Join(strings.Fields(line.String()), " ")
}

func isScript(n *html.Node) bool { return n.DataAtom == atom.Script || n.DataAtom == atom.Style }
