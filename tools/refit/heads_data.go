package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gattina/internal/text"
	"gattina/train"
)

func (d *data) articles() []row    { return d.rows("it_articles") }
func (d *data) headlines() []row   { return d.rows("it_headlines") }
func (d *data) generated() []row   { return d.rows("it_candidates", "it_synthetic") }
func (d *data) paraphrases() []row { return d.rows("it_fact_pairs") }
func (d *data) english() []row     { return d.rows("en_cnndm100") }
func (d *data) summaries() []row   { return d.rows("en_frank") }

// written returns the titles in the repository, which are for training only.
func (d *data) written() (rows []row) {
	for _, name := range []string{"claude-rewrites", "claude", "smollm2-360m-instruct"} {
		rows = append(rows, d.placed(filepath.Join("tools", "refit", "titles", name+".jsonl"))...)
	}
	return rows
}

// Outlets are held out in three groups, and generators by family.
var (
	outletGroups = []string{"repubblica|post|hdblog|hdmotori", "ansa|corriere|giornale|informatico", "others"}
	generators   = []string{"aggnews", "gemini", "claude"}
)

func outletGroup(source string) string {
	if source == "" {
		return ""
	}
	for _, group := range outletGroups {
		for name := range strings.SplitSeq(group, "|") {
			if strings.Contains(strings.ToLower(source), name) {
				return group
			}
		}
	}
	return "others"
}

// generatorFamily counts it_candidates and the titles that we wrote as Claude's, with the rows that name it.
func generatorFamily(model string) string {
	switch model = strings.ToLower(model); {
	case strings.Contains(model, "aggnews"):
		return "aggnews"
	case model == "gemini" || model == "groq": // one site, one prompt
		return "gemini"
	case strings.Contains(model, "claude") || strings.HasPrefix(model, "assistant"):
		return "claude"
	}
	return model
}

// A holdout names what a fit must not see, beside the test split.
type holdout struct{ outlets, generator string }

func (h holdout) allows(r row) bool {
	return !r.test && (h.outlets == "" || r.outlets != h.outlets) && (h.generator == "" || r.generator != h.generator)
}

// sentences returns the grammar's data. It leaves out the titles of
// it_articles, so that HA meets them as it will meet new ones.
func (d *data) sentences(out holdout) (italian, foreign []string) {
	short := func(article string, most int) (found []string) {
		for _, s := range text.Sentences(article) {
			if len(s.Text) < 140 && len(found) < most {
				found = append(found, s.Text)
			}
		}
		return found
	}
	for _, r := range where(d.headlines(), out.allows) {
		italian = append(italian, r.Title)
	}
	for _, r := range where(d.articles(), out.allows) {
		italian = append(italian, short(r.Text, 8)...)
	}
	for _, r := range where(d.english(), out.allows) {
		foreign = append(foreign, short(r.Title+"\n"+r.Text, 40)...)
	}
	for _, r := range where(d.summaries(), func(r row) bool { return !r.test }) {
		foreign = append(foreign, short(r.Candidate, 2)...)
	}
	return italian, foreign
}

func (d *data) forHA(out holdout) (articles []train.Article) {
	others := map[string][]string{}
	for _, r := range slices.Concat(d.generated(), d.written()) {
		if r.generator == "claude" { // small open models stray from the article too often
			others[r.ID] = append(others[r.ID], r.Candidate)
		}
	}
	for _, r := range where(d.articles(), out.allows) {
		articles = append(articles, train.Article{Title: r.Title, Text: r.Text, Others: others[r.ID], Key: r.key})
	}
	// Headlines and ledes, ten to a text, show how common each word is in many more outlets.
	for rows := range slices.Chunk(where(d.headlines(), out.allows), 10) {
		var page strings.Builder
		for _, r := range rows {
			fmt.Fprintln(&page, r.Title, r.Text)
		}
		articles = append(articles, train.Article{Text: page.String()})
	}
	return articles
}

func (d *data) forNS(out holdout) []train.Title {
	return titles(where(slices.Concat(d.articles(), d.headlines(), d.generated(), d.written()), out.allows))
}

func titles(rows []row) (titles []train.Title) {
	for _, r := range rows {
		t := train.Title{Text: r.Title, Author: r.Source, Key: r.key}
		if r.generator != "" {
			t.Text, t.Author, t.Generated = r.Candidate, r.generator, true
			if r.Instruction == "feed" { // so unlike Claude's other titles that it needs its own expert
				t.Author += " feed"
			}
		}
		titles = append(titles, t)
	}
	return titles
}
