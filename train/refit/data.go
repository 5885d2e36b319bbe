package main

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gattina/internal/text"
	"gattina/train"
)

// A row is a line of any of the data files.
type row struct {
	ID, URL, Source, Title, Text, Candidate, Model string
	Instruction, Faithful, Sentence1, Sentence2    string
	Score                                          float64

	key       string // of the article
	test      bool
	outlets   string // one of outletGroups; empty if the outlet is unknown
	generator string // one of generators; empty for a human title
}

type data struct {
	folder              string
	articles, headlines []row
	generated           []row // those that can be tested on
	written             []row // those of train/titles, for training only
	paraphrases         []row // the faithful headlines of it_fact_pairs, never trained on
	english, summaries  []row // in English; the summaries are for training only
}

// Outlets are held out in three groups, and generators by family.
var (
	outletGroups = []string{"repubblica|post|hdblog|hdmotori", "ansa|corriere|giornale|informatico", "others"}
	generators   = []string{"aggnews", "gemini", "claude"}
)

func outletGroup(source string) string {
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

// fallbacks are rows in which the generator failed and its prompt stands instead.
var fallbacks = []string{"delfino-00018", "delfino-00019", "delfino-00021", "delfino-00022", "delfino-00023"}

// loadData reads the folder. When tuning, it drops the test split and puts another fifth in its place.
func loadData(folder string, tuning bool) (*data, error) {
	siteName := regexp.MustCompile(`\s+[-–|]\s+(Fanpage|Libero Quotidiano(\.it)?|(lastampa|liberoquotidiano|DDay)\.it|Il video)$`)
	sectionLabel := regexp.MustCompile(`^(Estero|Esteri|Italia|Economia|Politica|Cronaca|Mondo|Sport|Cultura|Scienza|Tecnologia)( e \pL+)?: `)
	byID := map[string]row{}
	var failure error
	load := func(paths ...string) (kept []row) {
		for _, path := range paths {
			rows, err := readRows(path)
			failure = cmp.Or(failure, err)
			for _, r := range rows {
				r.Title = siteName.ReplaceAllString(text.Headline(r.Title), "")
				r.Text, r.Candidate = text.Article(r.Text), text.Headline(r.Candidate)
				if strings.HasPrefix(r.ID, "digest") {
					r.Candidate = upperFirst(sectionLabel.ReplaceAllString(r.Candidate, ""))
				}
				if r.Source != "" && r.Candidate == "" {
					byID[r.ID] = r
				}
				r.key, r.Source = cmp.Or(byID[r.ID].URL, r.ID), cmp.Or(r.Source, byID[r.ID].Source)
				if r.Source != "" {
					r.outlets = outletGroup(r.Source)
				}
				r.generator = generatorFamily(r.Model)
				fold := train.Fold(r.key)
				if r.test = fold == 0 || tuning && fold == 1; !slices.Contains(fallbacks, r.ID) && (!tuning || fold != 0) {
					kept = append(kept, r)
				}
			}
		}
		return kept
	}
	in := func(name string) string { return filepath.Join(folder, name) }
	written, err := filepath.Glob(filepath.Join("train", "titles", "*.jsonl"))
	d := &data{folder: folder, articles: load(in("it_articles.jsonl.gz"))}
	d.headlines = load(in("it_headlines.jsonl.gz"))
	d.generated = load(in("it_candidates.jsonl.gz"), in("it_synthetic.jsonl.gz"))
	d.written = load(written...)
	d.paraphrases = load(in("it_fact_pairs.jsonl"))
	d.english = load(in("en_cnndm100.jsonl.gz"))
	d.summaries = load(in("en_frank.jsonl.gz"))
	return d, cmp.Or(failure, err)
}

func upperFirst(s string) string { return strings.ToUpper(s[:min(1, len(s))]) + s[min(1, len(s)):] }

func readRows(path string) (rows []row, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var lines io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if lines, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var r row
		if err := decoder.Decode(&r); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(rows)+1, err)
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func where(rows []row, keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !keep(r) })
}

func isTest(r row) bool { return r.test }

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
	for _, r := range where(d.headlines, out.allows) {
		italian = append(italian, r.Title)
	}
	for _, r := range where(d.articles, out.allows) {
		italian = append(italian, short(r.Text, 8)...)
	}
	for _, r := range where(d.english, out.allows) {
		foreign = append(foreign, short(r.Title+"\n"+r.Text, 40)...)
	}
	for _, r := range where(d.summaries, func(r row) bool { return !r.test }) {
		foreign = append(foreign, short(r.Candidate, 2)...)
	}
	return italian, foreign
}

func (d *data) forHA(out holdout) (articles []train.Article) {
	others := map[string][]string{}
	for _, r := range slices.Concat(d.generated, d.written) {
		if r.generator == "claude" { // small open models stray from the article too often
			others[r.ID] = append(others[r.ID], r.Candidate)
		}
	}
	for _, r := range where(d.articles, out.allows) {
		articles = append(articles, train.Article{Title: r.Title, Text: r.Text, Others: others[r.ID], Key: r.key})
	}
	// Headlines and ledes, ten to a text, show how common each word is in many more outlets.
	for rows := range slices.Chunk(where(d.headlines, out.allows), 10) {
		var page strings.Builder
		for _, r := range rows {
			fmt.Fprintln(&page, r.Title, r.Text)
		}
		articles = append(articles, train.Article{Text: page.String()})
	}
	return articles
}

func (d *data) forNS(out holdout) []train.Title {
	return titles(where(slices.Concat(d.articles, d.headlines, d.generated, d.written), out.allows))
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
