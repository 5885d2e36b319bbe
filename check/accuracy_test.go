package check_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/check"
	"gattina/internal/testenv"
	"gattina/internal/testrows"
	"gattina/internal/text"
)

type row struct{ ID, URL, Title, Text, Faithful, Unfaithful string }

// isTest reports whether an article is in the test fifth. Package train has this split too, but
// importing it here would put its dependencies in the module of every program that checks headlines.
func (r row) isTest() bool {
	sum := sha256.Sum256([]byte(cmp.Or(r.URL, r.ID)))
	return binary.BigEndian.Uint64(sum[:])%5 == 0
}

func readRows(t testing.TB, name string) []row { return testrows.Read[row](t, testenv.Data(t, name)) }

type tally struct{ hits, n int }

func (t tally) share() float64 { return float64(t.hits) / float64(t.n) }

// rates are tallies by name.
type rates map[string]tally

func (r rates) count(name string, hit bool) {
	t := r[name]
	if t.n++; hit {
		t.hits++
	}
	r[name] = t
}

func (r rates) log(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(r)) {
		t.Logf("%-36s %5d of %5d  %5.1f%%", name, r[name].hits, r[name].n, 100*r[name].share())
	}
}

func isFlagged(r check.Report) bool { return r.Has(check.Fact) || r.Has(check.Doubt) }

// testArticles returns the articles of the test fifth, by id. The rules were written on the other four.
func testArticles(t *testing.T, names ...string) map[string]row {
	articles := map[string]row{}
	for _, name := range names {
		for _, a := range readRows(t, name+".jsonl.gz") {
			if a.isTest() {
				articles[a.ID] = a
			}
		}
	}
	return articles
}

// An edit is a faithful headline in parts, each with the ways to make it false.
type edit struct {
	ID    string
	Parts []struct {
		True  []string
		False []struct{ Error, Text string }
	}
}

func TestAccuracyOnEdits(t *testing.T) {
	articles, r := testArticles(t, "it_articles", "it_articles2", "it_headlines", "it_science"), rates{}
	for _, e := range testrows.Read[edit](t, testenv.Data(t, "it_fact_edits.jsonl.gz")) {
		article, ok := articles[e.ID]
		if !ok {
			continue
		}
		var parts []string
		for _, part := range e.Parts {
			parts = append(parts, part.True[0])
		}
		report := run(t, check.Options{}, strings.Join(parts, ""), article.Text)
		r.count("faithful: fact or doubt", isFlagged(report))
		r.count("faithful: fact", report.Has(check.Fact))
		for i, part := range e.Parts {
			for _, wrong := range part.False {
				headline := strings.Join(parts[:i], "") + wrong.Text + strings.Join(parts[i+1:], "")
				r.count("caught: "+wrong.Error, isFlagged(run(t, check.Options{}, headline, article.Text)))
			}
		}
	}
	r.log(t)
	assert.GreaterOrEqual(t, r["caught: number"].share(), 0.80)
	assert.GreaterOrEqual(t, r["caught: time"].share(), 0.70)
	assert.LessOrEqual(t, r["faithful: fact or doubt"].hits, 133, "no more alarms than version 1 raised")
	assert.LessOrEqual(t, r["faithful: fact"].share(), 0.015)
}

func TestAccuracyOnTitles(t *testing.T) {
	r := rates{}
	for _, a := range readRows(t, "it_articles.jsonl.gz") {
		report := run(t, check.Options{Ignore: []check.Kind{check.Clickbait}}, a.Title, a.Text)
		parts := []string{"all"}
		if a.isTest() {
			parts = append(parts, "test")
		}
		for _, part := range parts {
			r.count(part+": style", report.Has(check.Style))
			if len(text.Words(report.Article)) < 200 {
				r.count(part+", short text: fact or doubt", isFlagged(report))
				continue
			}
			r.count(part+", whole article: fact or doubt", isFlagged(report))
			r.count(part+", whole article: fact", report.Has(check.Fact))
		}
	}
	r.log(t)
	assert.LessOrEqual(t, r["all, whole article: fact or doubt"].hits, 97, "no more alarms than version 1 raised")
	assert.LessOrEqual(t, r["all, short text: fact or doubt"].hits, 333, "no more alarms than version 1 raised")
	assert.LessOrEqual(t, r["all, whole article: fact"].share(), 0.04)
	assert.LessOrEqual(t, r["all: style"].share(), 0.15)
}

func TestAccuracyOnPairs(t *testing.T) {
	r := rates{}
	for _, p := range readRows(t, "it_fact_pairs.jsonl") {
		r.count("faithful", isFlagged(run(t, check.Options{}, p.Faithful, p.Text)))
		r.count("caught", isFlagged(run(t, check.Options{}, p.Unfaithful, p.Text)))
	}
	r.log(t)
	assert.GreaterOrEqual(t, r["caught"].share(), 0.60)
	assert.LessOrEqual(t, r["faithful"].share(), 0.05)
}

// The ledes of news feeds stand in for standfirsts.
func TestStyleOnOtherOutlets(t *testing.T) {
	checker, err := check.New(check.Options{Ignore: []check.Kind{check.Clickbait}}) // its model has a measure of its own
	require.NoError(t, err)
	r := rates{}
	for _, h := range readRows(t, "it_headlines.jsonl.gz") {
		for field, s := range map[check.Field]string{check.Headline: h.Title, check.Standfirst: h.Text} {
			if !text.HasWords(s) {
				continue
			}
			report, err := checker.Run(t.Context(), check.Input{Text: s, Field: field})
			require.NoError(t, err)
			r.count(string(field), report.Has(check.Style))
		}
	}
	r.log(t)
	assert.LessOrEqual(t, r["headline"].share(), 0.15)
	assert.Less(t, r["standfirst"].share(), 0.10)
}

func run(t testing.TB, opts check.Options, headline, article string) check.Report {
	t.Helper()
	checker, err := check.New(opts)
	require.NoError(t, err)
	report, err := checker.Check(headline, article)
	require.NoError(t, err)
	return report
}
