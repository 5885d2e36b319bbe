package benchmark

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"gattina"
	"gattina/check"
	"gattina/dataset"
	"gattina/internal/text"
)

// The places in a measures: the habits, then the ledger's metrics.
const (
	colonAt = iota
	noArticlesAt
	capitalsAt
	wordsAt
	charactersAt
	metricsAt
)

// measures are the numbers kept of a headline. NaN marks an absent one.
type measures []float64

// A ledger keeps a few numbers of each row, and the texts of a bounded few.
// Nothing that it yields depends on the order of the rows.
type ledger struct {
	opts      CompareOptions
	articles  map[string]*articleFacts
	models    map[string]*modelRows
	signature string
	signedAt  string // the first row with that signature
}

type articleFacts struct {
	key, source string
	title       measures // its habits alone
}

// An entry is one model's headline for one article.
type entry struct {
	article  *articleFacts
	measures measures // nil in a failed row
	headline string   // clipped, and kept only for a blind sample
}

type modelRows struct {
	name    string
	entries []entry
	// settings are those of its first row from a run, and mixed tells whether a later row had others.
	settings map[string]any
	mixed    bool
	// sample holds the articles with the least keys. Keys are hashes, so that is a
	// random sample, and the same one however the rows are sorted or split.
	sample      shortlist
	best, worst map[gattina.Metric]*shortlist
}

func newLedger(opts CompareOptions) *ledger {
	return &ledger{opts: opts, articles: map[string]*articleFacts{}, models: map[string]*modelRows{}}
}

func (l *ledger) add(row dataset.Row, result gattina.Result) error {
	key, model := identity(row), l.model(row.Model)
	if len(l.models) > MaxModels {
		return fmt.Errorf("%s: the rows are over the limit of %d models; check that the model column holds models' names", row.Where(), MaxModels)
	}
	model.noteSettings(row)
	e := entry{article: l.article(row, key)}
	if !row.Failed() {
		if err := l.admit(result.Signature, row.Where()); err != nil {
			return err
		}
		e.measures = l.measure(row.Headline(), result)
		if l.opts.Exhibits {
			e.headline = clipHeadline(text.Headline(row.Headline()))
		}
		l.keepTexts(model, row, key, result)
	}
	model.entries = append(model.entries, e)
	return nil
}

// identity returns the key that pairs a row with those of other models.
func identity(row dataset.Row) string {
	stored := row.Fields.Text("article_key")
	switch {
	case row.Text == "" && stored != "" && stored != text.ArticleKey("", ""):
		return stored // the article may have been dropped after scoring, to save room
	case !text.HasWords(row.Text) && !text.HasWords(row.Title):
		return text.ArticleKey(row.Model, row.Candidate) // bare headlines neither pair up nor count as one
	}
	return row.Key()
}

func (l *ledger) admit(signature, where string) error {
	if l.signature == "" {
		l.signature, l.signedAt = signature, where
	}
	if signature != l.signature {
		return fmt.Errorf("%w: %s has %q, but %s has %q", ErrMixedSignatures, l.signedAt, l.signature, where, signature)
	}
	return nil
}

func (l *ledger) model(name string) *modelRows {
	if l.models[name] == nil {
		m := &modelRows{name: strings.Clone(name), best: map[gattina.Metric]*shortlist{}, worst: map[gattina.Metric]*shortlist{}}
		for _, metric := range l.opts.Metrics {
			m.best[metric], m.worst[metric] = &shortlist{}, &shortlist{}
		}
		l.models[m.name] = m
	}
	return l.models[name]
}

func (m *modelRows) noteSettings(row dataset.Row) {
	var settings map[string]any
	switch {
	case m.mixed || json.Unmarshal([]byte(row.Fields.Text("settings")), &settings) != nil:
	case m.settings == nil:
		m.settings = settings
	default:
		m.mixed = !reflect.DeepEqual(settings, m.settings)
	}
}

func (l *ledger) article(row dataset.Row, key string) *articleFacts {
	a := l.articles[key]
	if a == nil {
		a = &articleFacts{key: strings.Clone(key), title: habitMeasures(text.Article(row.Title))}
		l.articles[a.key] = a
	}
	// Rows may disagree on the source. The least name wins, whichever came first.
	if row.Source != "" && (a.source == "" || row.Source < a.source) {
		a.source = strings.Clone(row.Source)
	}
	return a
}

func (l *ledger) keepTexts(model *modelRows, row dataset.Row, key string, result gattina.Result) {
	p := pick{key: key, headline: row.Headline(), title: row.Title, article: row.Text}
	if text.HasWords(row.Text) {
		model.sample.offer(p, max(l.opts.Controls, blindArticles))
	}
	if !l.opts.Exhibits {
		return
	}
	for _, metric := range l.opts.Metrics {
		if score, ok := result.Scores[metric]; ok && metric.HigherIsBetter() {
			p.order = score
			model.worst[metric].offer(p, extremes)
			p.order = -score
			model.best[metric].offer(p, extremes)
		}
	}
}

func (l *ledger) measure(headline string, result gattina.Result) measures {
	m := append(make(measures, 0, metricsAt+len(l.opts.Metrics)), habitMeasures(headline)...)
	for _, metric := range l.opts.Metrics {
		score, ok := result.Scores[metric]
		if !ok {
			score = math.NaN()
		}
		m = append(m, score)
	}
	return m
}

// at returns the place of one of the ledger's metrics in a measures.
func (l *ledger) at(metric gattina.Metric) int {
	return metricsAt + slices.Index(l.opts.Metrics, metric)
}

func habitMeasures(headline string) measures {
	h := check.HabitsOf(headline)
	if h.Words == 0 {
		return slices.Repeat(measures{math.NaN()}, metricsAt)
	}
	return measures{
		colonAt: indicator(h.Colon), noArticlesAt: indicator(h.NoArticles), capitalsAt: indicator(h.Capitals),
		wordsAt: float64(h.Words), charactersAt: float64(h.Characters),
	}
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// merge leaves one entry for each article, in the order of keys: the mean of the
// rows that did not fail, if there are any. It returns how many articles had several.
func (m *modelRows) merge() (repeated int) {
	slices.SortFunc(m.entries, func(a, b entry) int {
		if a.article != b.article {
			return strings.Compare(a.article.key, b.article.key)
		}
		return cmp.Or(slices.Compare(b.measures, a.measures), strings.Compare(a.headline, b.headline)) // failures last
	})
	merged := m.entries[:0]
	for rest := m.entries; len(rest) > 0; {
		first, rows, scored := rest[0], 0, 0
		for ; rows < len(rest) && rest[rows].article == first.article; rows++ {
			if rest[rows].measures != nil {
				scored++
			}
		}
		if scored > 1 {
			repeated++
			first.measures = meanMeasures(rest[:scored])
		}
		merged, rest = append(merged, first), rest[rows:]
	}
	m.entries = merged
	return repeated
}

func meanMeasures(entries []entry) measures {
	means := make(measures, len(entries[0].measures))
	for at := range means {
		means[at] = math.NaN()
		for i, value := range valuesAt(entries, at) {
			if i == 0 {
				means[at] = value
			}
			// A running mean gives a row back exactly, however often it is repeated.
			means[at] += (value - means[at]) / float64(i+1)
		}
	}
	return means
}

// find returns a merged model's entry for an article, unless it failed or is missing.
func (m *modelRows) find(key string) (entry, bool) {
	i, ok := slices.BinarySearchFunc(m.entries, key, func(e entry, key string) int { return strings.Compare(e.article.key, key) })
	if !ok {
		return entry{}, false
	}
	return m.entries[i], m.entries[i].measures != nil
}

func (e entry) has(at int) bool { return at < len(e.measures) && !math.IsNaN(e.measures[at]) }

func valuesAt(entries []entry, at int) []float64 {
	values := make([]float64, 0, len(entries))
	for _, e := range entries {
		if e.has(at) {
			values = append(values, e.measures[at])
		}
	}
	return values
}
