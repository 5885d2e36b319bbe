package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gattina/internal/lexical"
	"gattina/internal/text"
	"gattina/train"
)

func (d *data) articles() []row  { return d.rows("it_articles", "it_articles2") }
func (d *data) headlines() []row { return d.rows("it_headlines") }
func (d *data) english() []row   { return d.rows("en_cnndm100") }
func (d *data) summaries() []row { return d.rows("en_frank") }

// human returns the published titles. Two sets on a single topic, and Gemma's on a single town, are thinned out.
func (d *data) human() []row {
	return where(slices.Concat(d.articles(), d.headlines(), d.rows("it_headlines2")), func(r row) bool {
		return !strings.HasPrefix(r.ID, "berlusconi") && !strings.HasPrefix(r.ID, "mideast") || oneIn(4, r)
	})
}

func (d *data) generated() []row {
	rows := where(d.rows("it_gemma"), func(r row) bool { return oneIn(2, r) })
	for _, r := range d.rows("it_imitations") {
		r.generator, r.Instruction = "claude", "imitation"
		rows = append(rows, r)
	}
	return append(rows, d.rows("it_candidates", "it_synthetic")...)
}

// oneIn draws a sample by the row's id.
func oneIn(n uint32, r row) bool { return lexical.Feature(0, lexical.Hash(r.ID))%n == 0 }

// written returns the titles in the repository, which are for training only.
func (d *data) written() (rows []row) {
	for _, name := range []string{"claude-rewrites", "claude", "smollm2-360m-instruct"} {
		rows = append(rows, d.ours(name)...)
	}
	return rows
}

func (d *data) ours(name string) []row {
	return d.placed(filepath.Join("tools", "refit", "titles", name+".jsonl"))
}

// Outlets are held out in three groups, and generators by family.
var (
	outletGroups = []string{"repubblica|post|hdblog|hdmotori", "ansa|corriere|giornale|informatico|facta", "others"}
	generators   = []string{"aggnews", "gemini", "claude", "gemma"}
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
	case strings.Contains(model, "gemma"):
		return "gemma"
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
	for _, r := range where(d.rows("it_articles"), out.allows) {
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

// faithful returns model-written headlines that fit their article: one of each
// row of it_fact_edits, in its first true wording, and Claude's other titles.
func (d *data) faithful() []row {
	var rows []row
	for _, edit := range readLines[struct {
		ID    string
		Parts []struct{ True []string }
	}](d.path("it_fact_edits")) {
		r := row{ID: edit.ID}
		for _, part := range edit.Parts {
			r.Candidate += part.True[0]
		}
		if r, kept := d.place(r); kept {
			rows = append(rows, r)
		}
	}
	return append(rows, d.rows("it_imitations", "it_candidates")...)
}

func (d *data) forHA(out holdout) (articles []train.Article) {
	others := map[string][]string{}
	for _, r := range d.faithful() {
		others[r.ID] = append(others[r.ID], r.Candidate)
	}
	for _, r := range where(d.articles(), out.allows) {
		articles = append(articles, train.Article{Title: r.Title, Text: r.Text, Others: others[r.ID], Key: r.key})
	}
	for _, r := range where(d.rows("it_science"), out.allows) {
		articles = append(articles, train.Article{Title: others[r.ID][0], Others: others[r.ID][1:], Text: r.Text, Key: r.key})
	}
	// Headlines, and ledes ten to a text, show how common each word is in many more outlets.
	for rows := range slices.Chunk(where(d.headlines(), out.allows), 10) {
		var page strings.Builder
		for _, r := range rows {
			fmt.Fprintln(&page, r.Title, r.Text)
			articles = append(articles, train.Article{Title: r.Title})
		}
		articles = append(articles, train.Article{Text: page.String()})
	}
	return articles
}

func (d *data) forNS(out holdout) []train.Title {
	return titles(where(slices.Concat(d.human(), d.generated(), d.written()), out.allows))
}

func titles(rows []row) (titles []train.Title) {
	for _, r := range rows {
		t := train.Title{Text: r.Title, Author: r.Source, Key: r.key}
		if r.generator != "" {
			t.Text, t.Author, t.Generated = r.Candidate, r.generator, true
			if r.Instruction == "feed" || r.Instruction == "imitation" { // so unlike Claude's other titles that they need their own experts
				t.Author += " " + r.Instruction
			}
		}
		titles = append(titles, t)
	}
	return titles
}
