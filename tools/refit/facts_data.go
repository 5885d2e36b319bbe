package main

import (
	"flag"
	"log"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"gattina/internal/text"
)

var claimsFolder = flag.String("claims", filepath.Join("tools", "refit", "claims"), "the freely worded headlines: fit*.jsonl to fit on, and valid*.jsonl to choose settings on")

// writtenClaims reads the files of claims whose names start with a prefix.
func writtenClaims(prefix string) (claims []claim) {
	paths, _ := filepath.Glob(filepath.Join(*claimsFolder, prefix+"*.jsonl*"))
	for _, path := range paths {
		claims = append(claims, readLines[claim](path)...)
	}
	return claims
}

// A claim is a headline for an article. It is false if it has an error.
type claim struct {
	ID, Candidate, Error, Span string

	article    string
	start, end int // of the span, in bytes
	twin       int // for a false form of an edit, how many claims earlier its true form is
}

func (c claim) isFalse() bool { return c.Error != "" }

// A part of the data is what a model may be fitted on, tuned on, or measured on.
type part int

const (
	fitPart part = iota
	validPart
	testPart
)

// factsData gives the claims of one part of the articles.
type factsData struct {
	*data
	part      part
	validKeys map[string]bool
}

func (d *data) forFacts(p part) factsData {
	valid := writtenClaims("valid")
	if len(valid) == 0 {
		log.Fatalf("%s has no valid*.jsonl", *claimsFolder)
	}
	f := factsData{d, p, map[string]bool{}}
	for _, c := range valid {
		article := d.article(c.ID)
		f.validKeys[article.key] = true
	}
	return f
}

// textOf returns an article's text, or nothing if it is in another part.
func (f factsData) textOf(id string) string {
	article := f.article(id)
	in := fitPart
	if article.test {
		in = testPart
	} else if f.validKeys[article.key] {
		in = validPart
	}
	if in != f.part {
		return ""
	}
	return article.Text
}

// keep gives claims their articles, and drops those of other parts.
func (f factsData) keep(claims []claim) (kept []claim) {
	for _, c := range claims {
		if c.article = f.textOf(c.ID); !text.HasWords(c.article) {
			continue
		}
		c.Candidate, c.Span = text.Headline(c.Candidate), text.Headline(c.Span)
		if c.isFalse() && c.end == 0 {
			if c.start = strings.Index(c.Candidate, c.Span); c.start >= 0 && c.Span != "" {
				c.end = c.start + len(c.Span)
			} else {
				c.start, c.end = 0, len(c.Candidate)
			}
		}
		kept = append(kept, c)
	}
	return kept
}

// free returns the freely worded claims: ours, or those of it_fact_free for the test part.
func (f factsData) free() []claim {
	if f.part == testPart {
		return f.keep(pairedClaims(f.path("it_fact_free")))
	}
	return f.keep(writtenClaims(""))
}

// pairedClaims reads a file whose rows have a faithful and an unfaithful headline, which it returns in that order.
func pairedClaims(path string) (claims []claim) {
	type pair struct{ ID, Text, Faithful, Unfaithful, Error, Span string }
	for _, p := range readLines[pair](path) {
		claims = append(claims,
			claim{ID: p.ID, Candidate: p.Faithful, article: p.Text},
			claim{ID: p.ID, Candidate: p.Unfaithful, article: p.Text, Error: p.Error, Span: p.Span, twin: 1})
	}
	return claims
}

// titles returns the published titles of the named files, or their model-written candidates.
func (f factsData) titles(names ...string) (claims []claim) {
	for _, r := range f.rows(names...) {
		if r.Candidate == "" {
			r.Candidate = r.Title
		}
		claims = append(claims, claim{ID: r.ID, Candidate: r.Candidate})
	}
	return f.keep(claims)
}

// An edit is a row of it_fact_edits: a headline in parts, each with its true and false wordings.
type edit struct {
	ID    string
	Parts []struct {
		True  []string
		False []struct{ Error, Text string }
	}
}

func (f factsData) editRows() []edit {
	return slices.DeleteFunc(readLines[edit](f.path("it_fact_edits")), func(e edit) bool { return f.textOf(e.ID) == "" })
}

// edits returns, for each row of it_fact_edits, a true form followed by its false twins, and then another true form.
func (f factsData) edits() (claims []claim) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, e := range f.editRows() {
		var form, other []string
		for _, p := range e.Parts {
			choice := random.IntN(len(p.True))
			form, other = append(form, p.True[choice]), append(other, p.True[(choice+1)%len(p.True)])
		}
		first := len(claims)
		claims = append(claims, claim{ID: e.ID, Candidate: strings.Join(form, "")})
		for i, p := range e.Parts {
			before, after := strings.Join(form[:i], ""), strings.Join(form[i+1:], "")
			for _, wrong := range p.False {
				claims = append(claims, claim{
					ID: e.ID, Candidate: before + wrong.Text + after, Error: wrong.Error, Span: wrong.Text,
					start: len(before), end: len(before) + len(wrong.Text), twin: len(claims) - first,
				})
			}
		}
		claims = append(claims, claim{ID: e.ID, Candidate: strings.Join(other, "")})
	}
	return f.keep(claims)
}

// misplaced gives each true claim the article of another story, which makes all of it false.
func misplaced(claims []claim) (moved []claim) {
	for i, c := range claims {
		if other := claims[(i+len(claims)/3)%len(claims)]; !c.isFalse() && other.ID != c.ID {
			moved = append(moved, claim{ID: other.ID, article: other.article, Candidate: c.Candidate, Error: "another story", end: len(c.Candidate)})
		}
	}
	return moved
}

// clutterWords is the length of the unrelated text that cluttered puts before an article.
const clutterWords = 600

// cluttered puts the openings of other stories before the articles of the claims that choose picks.
func cluttered(claims []claim, choose func(claim) bool) []claim {
	random, longer := rand.New(rand.NewPCG(3, 4)), map[string]string{}
	changed := make([]claim, len(claims))
	for i, c := range claims {
		if choose(c) && longer[c.ID] == "" {
			var words []string
			for len(words) < clutterWords {
				if other := claims[random.IntN(len(claims))]; other.ID != c.ID {
					words = append(words, strings.Fields(other.article)...)
				}
			}
			longer[c.ID] = strings.Join(words[:clutterWords], " ") + ".\n\n" + c.article
		}
		if changed[i] = c; choose(c) {
			changed[i].article = longer[c.ID]
		}
	}
	return changed
}

// every keeps one claim in n.
func every(n int, claims []claim) (kept []claim) {
	for i := 0; i < len(claims); i += n {
		kept = append(kept, claims[i])
	}
	return kept
}
