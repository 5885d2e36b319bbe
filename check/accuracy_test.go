package check_test

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/check"
	"gattina/internal/testenv"
	"gattina/internal/text"
)

type row struct{ ID, URL, Source, Title, Text, Candidate, Faithful, Unfaithful, Error, Span string }

func readRows(t testing.TB, name string) (rows []row) {
	t.Helper()
	file, err := os.Open(testenv.Data(t, name))
	require.NoError(t, err)
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		r, err = gzip.NewReader(file)
		require.NoError(t, err)
	}
	for lines := json.NewDecoder(r); lines.More(); {
		var next row
		require.NoError(t, lines.Decode(&next))
		rows = append(rows, next)
	}
	return rows
}

// half splits the data by address. The rules were written looking at the tuning half alone.
func half(url string) string {
	return [...]string{"tuning", "held out"}[sha256.Sum256([]byte(url))[0]%2]
}

type tally struct{ hits, n int }

func (t tally) with(hit bool) tally {
	if t.n++; hit {
		t.hits++
	}
	return t
}

func (t tally) share() float64 { return float64(t.hits) / float64(t.n) }

// measure returns each rate by its name, for one half of the data or for "all".
func measure(t *testing.T, part string, articles, pairs []row) map[string]tally {
	rates := map[string]tally{}
	count := func(name string, hit bool) { rates[name] = rates[name].with(hit) }
	alarmed := func(r check.Report) bool { return r.Has(check.Fact) || r.Has(check.Doubt) }
	inPart := map[string]bool{}
	for _, a := range articles {
		if inPart[a.ID] = part == "all" || half(a.URL) == part; !inPart[a.ID] {
			continue
		}
		report := run(t, check.Options{}, a.Title, a.Text)
		count("real titles: style", report.Has(check.Style))
		if len(text.Words(report.Article)) >= 200 {
			count("real titles: fact or doubt", alarmed(report))
			count("real titles: fact", report.Has(check.Fact))
		}
	}
	for _, p := range pairs {
		if !inPart[p.ID] {
			continue
		}
		count("faithful: fact or doubt", alarmed(run(t, check.Options{}, p.Faithful, p.Text)))
		caught, kind := alarmed(run(t, check.Options{}, p.Unfaithful, p.Text)), p.Error
		if words := text.Words(p.Text); kind == "name" && slices.ContainsFunc(text.Words(p.Span), func(w string) bool { return !slices.Contains(words, w) }) {
			kind = "absent name"
		}
		count("caught: all", caught)
		count("caught: "+kind, caught)
	}
	return rates
}

func TestAccuracyOnRealNews(t *testing.T) {
	articles, pairs := readRows(t, "it_articles.jsonl.gz"), readRows(t, "it_fact_pairs.jsonl")
	for _, part := range []string{"tuning", "held out", "all"} {
		t.Run(part, func(t *testing.T) {
			rates := measure(t, part, articles, pairs)
			for _, name := range slices.Sorted(maps.Keys(rates)) {
				t.Logf("%-28s %4d of %4d  %5.1f%%", name, rates[name].hits, rates[name].n, 100*rates[name].share())
			}
			if part != "all" {
				return // the bounds are for the whole set; docs/check.md reports the halves
			}
			for name, least := range map[string]float64{"caught: all": 0.60, "caught: number": 0.85, "caught: absent name": 0.85} {
				assert.GreaterOrEqual(t, rates[name].share(), least, name)
			}
			for name, most := range map[string]float64{"faithful: fact or doubt": 0.05, "real titles: fact or doubt": 0.07, "real titles: fact": 0.04, "real titles: style": 0.15} {
				assert.LessOrEqual(t, rates[name].share(), most, name)
			}
		})
	}
}

func TestStyleOnOtherOutlets(t *testing.T) {
	rates := map[string]tally{}
	for _, h := range readRows(t, "it_headlines.jsonl.gz") {
		styled := run(t, check.Options{}, h.Title, "").Has(check.Style)
		rates[h.Source], rates["all"] = rates[h.Source].with(styled), rates["all"].with(styled)
	}
	for _, source := range slices.Sorted(maps.Keys(rates)) {
		if rates[source].n >= 1000 {
			t.Logf("%-22s %5.1f%%", source, 100*rates[source].share())
		}
	}
	assert.LessOrEqual(t, rates["all"].share(), 0.15)
}

func run(t testing.TB, opts check.Options, headline, article string) check.Report {
	t.Helper()
	checker, err := check.New(opts)
	require.NoError(t, err)
	report, err := checker.Check(headline, article)
	require.NoError(t, err)
	return report
}
