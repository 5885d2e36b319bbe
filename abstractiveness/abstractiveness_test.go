package abstractiveness

import (
	"encoding/csv"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/testenv"
	"gattina/internal/testrows"
)

const source = "il museo di Roma riapre sabato dopo anni"

func TestFormulas(t *testing.T) {
	for overlap, copied := range map[Overlap]float64{Unigrams: 3.0 / 4, Bigrams: 1.0 / 3, LCS: 2.0 / 4} {
		m, ok := Of("Sabato, sabato il museo", source, Options{Overlap: overlap})
		require.True(t, ok)
		assert.Equal(t, Measure{4, 8, copied}, m)
	}
	assert.InDelta(t, 2.0*4*8/12/8, Measure{4, 8, 0.5}.Score(), 1e-15)
	ar, ok := Ratio(Measure{Copied: 0}, Measure{Copied: 0.5})
	assert.True(t, ok)
	assert.InDelta(t, 1/(0.125+1e-8), ar, 1e-12)

	stemmed, _ := Of("musei", "musea", Options{Stem: true})
	assert.Equal(t, 1.0, stemmed.Copied)
}

func TestWhatIsAbsent(t *testing.T) {
	_, ok := Of("museo", source, Options{Overlap: Bigrams})
	assert.False(t, ok, "no bigram")
	_, ok = Of("?!", source, Options{Overlap: LCS})
	assert.False(t, ok, "no summary")
	_, ok = Of("museo", "", Options{})
	assert.False(t, ok, "no source")
	_, ok = Ratio(Measure{Copied: 0.5}, Measure{Copied: 1})
	assert.False(t, ok, "a copied reference")
}

func TestLevels(t *testing.T) {
	for ar, want := range map[float64]Level{0: Normal, 1: Normal, 1.01: Look, 2: Look, 2.01: Urgent} {
		assert.Equal(t, want, LevelOf(ar), ar)
	}
}

func TestXSum(t *testing.T) {
	type row struct{ ID, Text, Title, Candidate, Model string }
	sources, summaries := map[string]string{}, map[[2]string]string{}
	for _, r := range testrows.Read[row](t, testenv.Data(t, "en_xsum50.jsonl")) {
		index := strings.TrimPrefix(r.ID, "xsum-")
		sources[index], summaries[[2]string{index, "reference"}], summaries[[2]string{index, r.Model}] = r.Text, r.Title, r.Candidate
	}
	file, err := os.Open(testenv.Data(t, "en_xsum50_expected.csv"))
	require.NoError(t, err)
	defer file.Close()
	expected, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)

	// The expected values split words at every letter that is not ASCII.
	beyondASCII := func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }
	compared, meanRA := 0, 0.0
	for _, want := range expected[1:] {
		summary, source := summaries[[2]string(want)], sources[want[0]]
		if m, _ := Of(summary, source, Options{}); want[1] == "reference" {
			meanRA += m.Score() / 50
		}
		if strings.ContainsFunc(summary+source, beyondASCII) {
			continue
		}
		compared++
		for i, overlap := range []Overlap{Unigrams, Bigrams, LCS} {
			m, ok := Of(summary, source, Options{Overlap: overlap})
			require.Equal(t, overlap != Bigrams || want[2] != "1", ok, want)
			for column, got := range map[int]float64{2: float64(m.Words), 3: float64(m.SourceWords), 4 + i: m.Copied, 7 + i: m.Score()} {
				value, err := strconv.ParseFloat(want[column], 64)
				require.NoError(t, err)
				if ok {
					assert.InDelta(t, value, got, 1e-9, "%s of %v", expected[0][column], want[:2])
				}
			}
		}
	}
	assert.Equal(t, 230, compared)
	assert.InDelta(t, 3.55, meanRA, 0.005)
	t.Logf("mean RA %.3f", meanRA)
}

// TestOurReadingOfThePaper holds the figures that docs/metrics.md sets beside the paper's.
func TestOurReadingOfThePaper(t *testing.T) {
	type row struct{ Text, Title, Candidate, Model string }
	sa, bigramAR := map[string]float64{}, 0.0
	for _, r := range testrows.Read[row](t, testenv.Data(t, "en_xsum50.jsonl")) {
		m, _ := Of(r.Candidate, r.Text, Options{})
		if sa[r.Model] += m.Score() / 50; r.Model == "pegasus-xsum" {
			summary, _ := Of(r.Candidate, r.Text, Options{Overlap: Bigrams})
			reference, _ := Of(r.Title, r.Text, Options{Overlap: Bigrams})
			ar, _ := Ratio(summary, reference)
			bigramAR += ar / 50
		}
	}
	dailyMailRA := 0.0
	for _, r := range testrows.Read[row](t, testenv.Data(t, "en_cnndm100.jsonl.gz")) {
		m, _ := Of(r.Title, r.Text, Options{})
		dailyMailRA += m.Score() / 100
	}
	t.Logf("mean SA %v, Pegasus's bigram AR %.3f, CNN/DailyMail's RA %.3f", sa, bigramAR, dailyMailRA)
	assert.InDelta(t, 0.92, bigramAR, 0.015, "the paper's figure")
	assert.InDelta(t, 0.4148, dailyMailRA, 1e-4, "by a second implementation, in Python")
	assert.Less(t, max(sa["bart-large-cnn"], sa["distilbart-cnn-12-6"]), min(sa["pegasus-xsum"], sa["mt5-small"]))
}
