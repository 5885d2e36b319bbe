package benchmark

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"gattina"
	"gattina/check"
	"gattina/dataset"
	"gattina/internal/text"
)

const (
	// maxModels is the most models in a comparison, because it tests every pair.
	maxModels = 500
	// maxMeasures bounds the numbers kept of each row, whatever a file has among its scores.
	maxMeasures = 100
)

// A ledger keeps a few numbers of each row, and the texts of a bounded few.
// Nothing that it yields depends on the order of the rows.
type ledger struct {
	Summary
	opts     CompareOptions
	articles map[string]*article // by each key that they are known by
	distinct []*article          // once retyped ones are joined
	models   map[string]*modelRows
	measures []measure // what each place of a packed stands for
}

// A packed holds a headline's measures in little memory. NaN marks an absent one.
type packed []float64

type article struct {
	key, source string
	// pairKey is shared by the ways of typing one article. It is empty if no row has the texts.
	pairKey string
	title   packed // its habits
}

// An entry is one model's headline for one article.
type entry struct {
	article  *article
	measures packed // nil in a failed row
	headline string // clipped, and kept only for a blind sample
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
	best, worst map[gattina.Metric]shortlist
}

func newLedger(opts CompareOptions) *ledger {
	return &ledger{opts: opts, articles: map[string]*article{}, models: map[string]*modelRows{}}
}

func (l *ledger) add(s Scored) error {
	if err := l.admit(s); err != nil {
		return err
	}
	row, model := s.Row, l.model(s.Row.Model)
	model.noteSettings(row)
	e := entry{article: l.article(row)}
	if !row.Failed() {
		e.measures = l.pack(headlineMeasures(s))
		if l.opts.Exhibits {
			e.headline = clipHeadline(text.Headline(row.Headline()))
		}
		l.keepTexts(model, e.article.key, s)
	}
	model.entries = append(model.entries, e)
	switch {
	case len(l.models) > maxModels:
		return fmt.Errorf("%s: the rows are over the limit of %d models; check that the model column holds models' names", row.Where(), maxModels)
	case len(l.measures) > maxMeasures:
		return fmt.Errorf("%s: the rows have too many metrics; check that only scores stand among the scores", row.Where())
	}
	return nil
}

func (l *ledger) model(name string) *modelRows {
	if l.models[name] == nil {
		m := &modelRows{name: strings.Clone(name), best: map[gattina.Metric]shortlist{}, worst: map[gattina.Metric]shortlist{}}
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

func (l *ledger) article(row dataset.Row) *article {
	key, fromTexts := articleKey(row)
	a := l.articles[key]
	if a == nil {
		a = &article{key: strings.Clone(key)}
		l.articles[a.key] = a
	}
	if a.pairKey == "" && fromTexts {
		a.pairKey = row.PairKey()
	}
	if a.title == nil && row.Title != "" {
		a.title = l.pack(habitMeasures(text.Article(row.Title)))
	}
	a.noteSource(row.Source)
	return a
}

// noteSource lets the least name win where rows disagree, so that their order does not matter.
func (a *article) noteSource(source string) {
	if source != "" && (a.source == "" || source < a.source) {
		a.source = strings.Clone(source)
	}
}

// joinRetyped makes one article of those that differ only in typography.
func (l *ledger) joinRetyped() {
	paired := map[string]*article{}
	for _, key := range slices.Sorted(maps.Keys(l.articles)) {
		a := l.articles[key]
		if first := paired[a.pairKey]; first != nil && a.pairKey != "" {
			first.noteSource(a.source)
			l.articles[key] = first
		} else {
			paired[a.pairKey], l.distinct = a, append(l.distinct, a)
		}
	}
	for _, model := range l.models {
		for i, e := range model.entries {
			model.entries[i].article = l.articles[e.article.key]
		}
	}
}

// headlineMeasures returns all that a comparison averages of a row that did not fail.
func headlineMeasures(s Scored) map[measure]float64 {
	measures := measuresOf(s)
	maps.Copy(measures, habitMeasures(s.Row.Headline()))
	if _, ok := measures[gattina.Quality]; ok {
		_, matched := measures[gattina.RougeL] // a stored row may have lost its title
		measures[withReference] = indicator(matched || text.HasWords(s.Row.Reference()))
	}
	return measures
}

func habitMeasures(headline string) map[measure]float64 {
	h := check.HabitsOf(headline)
	if h.Words == 0 {
		return nil
	}
	return map[measure]float64{
		withColon: indicator(h.Colon), withNoArticles: indicator(h.NoArticles), withCapitals: indicator(h.Capitals),
		inWords: float64(h.Words), inCharacters: float64(h.Characters),
	}
}

func (l *ledger) pack(measures map[measure]float64) packed {
	for m := range measures {
		if len(l.measures) <= maxMeasures && !slices.Contains(l.measures, m) {
			l.measures = append(l.measures, m)
		}
	}
	p := make(packed, len(l.measures))
	for at, m := range l.measures {
		if value, ok := measures[m]; ok {
			p[at] = value
		} else {
			p[at] = math.NaN()
		}
	}
	return p
}

func (l *ledger) unpack(p packed) map[measure]float64 {
	if p == nil {
		return nil
	}
	measures := make(map[measure]float64, len(p))
	for at, value := range p {
		if p.has(at) {
			measures[l.measures[at]] = value
		}
	}
	return measures
}

// at returns the place of a measure in a packed, or -1.
func (l *ledger) at(m measure) int { return slices.Index(l.measures, m) }

func (p packed) has(at int) bool { return at >= 0 && at < len(p) && !math.IsNaN(p[at]) }

// merge leaves one entry for each article, in the order of keys: the mean of the
// rows that did not fail, if there are any. It returns how many articles had several.
func (l *ledger) merge(m *modelRows) (repeated int) {
	slices.SortFunc(m.entries, func(a, b entry) int {
		failuresLast := cmp.Compare(indicator(a.measures == nil), indicator(b.measures == nil))
		return cmp.Or(strings.Compare(a.article.key, b.article.key), failuresLast, strings.Compare(a.headline, b.headline))
	})
	merged := m.entries[:0]
	for rest := m.entries; len(rest) > 0; {
		first, rows := rest[0], 1
		for rows < len(rest) && rest[rows].article == first.article {
			rows++
		}
		if rows > 1 && rest[1].measures != nil {
			repeated++
			first.measures = l.meanOf(rest[:rows])
		}
		merged, rest = append(merged, first), rest[rows:]
	}
	m.entries = merged
	return repeated
}

func (l *ledger) meanOf(entries []entry) packed {
	means := map[measure]float64{}
	for m, series := range l.total("", entries, nil).series {
		// A running mean gives a row back exactly, however often it is repeated.
		for i, value := range slices.Sorted(slices.Values(series.values)) {
			means[m] += (value - means[m]) / float64(i+1)
		}
	}
	return l.pack(means)
}

// find returns a merged model's entry for an article, unless it failed or is missing.
func (m *modelRows) find(key string) (entry, bool) {
	i, ok := slices.BinarySearchFunc(m.entries, key, func(e entry, key string) int { return strings.Compare(e.article.key, key) })
	if !ok {
		return entry{}, false
	}
	return m.entries[i], m.entries[i].measures != nil
}
