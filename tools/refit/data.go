package main

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gattina/internal/lexical"
	"gattina/internal/text"
	"gattina/train"
)

// A row is a line of any of the data files, with its texts prepared.
type row struct {
	ID, URL, Source, Title, Text, Candidate, Model string
	Instruction, Faithful, Sentence1, Sentence2    string
	Score                                          float64

	key       string // of the article, which decides the split
	test      bool
	outlets   string // one of outletGroups; empty if the outlet is unknown
	generator string // the family of the LLM; empty for a human title
}

// data reads the files of a folder when they are first asked for, and splits their rows by article.
type data struct {
	folder string
	// tuning drops the test split, and puts another fifth in its place.
	tuning bool
	files  map[string][]row
	// byID holds the articles and ledes that other files name by their id.
	byID func() map[string]row
}

func newData(folder string, tuning bool) *data {
	d := &data{folder: folder, tuning: tuning, files: map[string][]row{}}
	d.byID = sync.OnceValue(func() map[string]row {
		byID := map[string]row{}
		for _, name := range []string{"it_articles", "it_articles2", "it_headlines", "it_science"} {
			for _, r := range d.prepared(d.path(name)) {
				byID[r.ID] = r
			}
		}
		return byID
	})
	return d
}

// path finds a data file by its name without the ending.
func (d *data) path(name string) string {
	path := filepath.Join(d.folder, name+".jsonl")
	if _, err := os.Stat(path); err != nil {
		return path + ".gz"
	}
	return path
}

// article returns the article or lede with an id. Its field test says on which side of the split it is.
// It is empty for an unknown id, and for one of the test split while tuning.
func (d *data) article(id string) row {
	if r, kept := d.place(d.byID()[id]); kept {
		return r
	}
	return row{}
}

// rows returns those of the named data files.
func (d *data) rows(names ...string) (rows []row) {
	for _, name := range names {
		rows = append(rows, d.placed(d.path(name))...)
	}
	return rows
}

func (d *data) placed(path string) (rows []row) {
	for _, r := range d.prepared(path) {
		if r, kept := d.place(r); kept {
			rows = append(rows, r)
		}
	}
	return rows
}

// place puts a row on its article's side of the split, and reports whether it may be used at all.
func (d *data) place(r row) (row, bool) {
	article := d.byID()[r.ID]
	r.key, r.Source = cmp.Or(article.URL, r.ID), cmp.Or(r.Source, article.Source)
	r.outlets, r.generator = outletGroup(r.Source), generatorFamily(r.Model)
	fold := train.Fold(r.key)
	r.test = fold == 0 || d.tuning && fold == 1
	return r, !slices.Contains(fallbacks, r.ID) && (!d.tuning || fold != 0)
}

// fallbacks are rows in which the generator failed and its prompt stands instead.
var fallbacks = []string{"delfino-00018", "delfino-00019", "delfino-00021", "delfino-00022", "delfino-00023"}

// These would tell the classes apart by accident.
var (
	siteName     = regexp.MustCompile(`\s+[-–|]\s+(Fanpage|Libero Quotidiano(\.it)?|(lastampa|liberoquotidiano|DDay)\.it|Il video)$`)
	sectionLabel = regexp.MustCompile(`^(Estero|Esteri|Italia|Economia|Politica|Cronaca|Mondo|Sport|Cultura|Scienza|Tecnologia)( e \pL+)?: `)
)

func (d *data) prepared(path string) []row {
	if d.files[path] == nil {
		rows := readLines[row](path)
		for i := range rows {
			r := &rows[i]
			r.Title, r.Text, r.Candidate = text.Headline(r.Title), text.Article(r.Text), text.Headline(r.Candidate)
			if strings.ContainsAny(r.Title, "-–|") {
				r.Title = siteName.ReplaceAllString(r.Title, "")
			}
			if strings.HasPrefix(r.ID, "digest") {
				r.Candidate = lexical.Capitalise(sectionLabel.ReplaceAllString(r.Candidate, ""))
			}
		}
		d.files[path] = rows
	}
	return d.files[path]
}

// readLines reads a JSON Lines file, which may be gzipped. Nothing can be fitted without it, so a failure ends the program.
func readLines[T any](path string) (rows []T) {
	check := func(err error) {
		if err != nil {
			log.Fatalf("%s, after %d rows: %v", path, len(rows), err)
		}
	}
	file, err := os.Open(path)
	check(err)
	defer file.Close()
	var lines io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		lines, err = gzip.NewReader(file)
		check(err)
	}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var r T
		check(decoder.Decode(&r))
		rows = append(rows, r)
	}
	return rows
}

func where(rows []row, keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !keep(r) })
}

func isTest(r row) bool { return r.test }
