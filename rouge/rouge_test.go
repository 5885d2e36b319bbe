package rouge

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gattina/internal/testenv"
	"gattina/internal/testrows"
)

func TestItalian(t *testing.T) {
	assert.Equal(t, 0.25, L("Più caffè, meno età", "Pi caff meno et").F1)
	assert.Equal(t, Score{0.75, 1, 6.0 / 7}, L("Il governo è diviso", "Il governo diviso"))
	assert.Equal(t, Score{1, 1, 1}, L("Più caffè", "Piu\u0300 caf\u00adfe\u0300"))
	for _, apostrophe := range "'’‘`´′＇\u02bc" {
		reference := fmt.Sprintf("L%[1]cacqua dell%[1]cArno sale", apostrophe)
		assert.InDelta(t, 4.0/7, L("acqua sale", reference).F1, 1e-15, reference)
	}
}

func TestNoWordsScoreZero(t *testing.T) {
	for _, empty := range []string{"", "   ", "?!"} {
		assert.Zero(t, L(empty, "Piove"))
		assert.Zero(t, One("Piove", empty))
		assert.Zero(t, Two(empty, empty))
	}
}

func TestLongTexts(t *testing.T) {
	assert.Equal(t, 0.5, L(strings.Repeat("pioggia ", 20_000), strings.Repeat("pioggia sole ", 10_000)).F1)
}

func TestEqualsRougeScore(t *testing.T) { conform(t, "testdata/rouge_score.jsonl.gz", 1e-15) }

// Those cases are rounded to five decimals, and F1 is computed from rounded values.
func TestEqualsGooglesCases(t *testing.T) { conform(t, testenv.Data(t, "rouge_cases.jsonl"), 1e-5) }

func conform(t *testing.T, path string, tolerance float64) {
	type score struct{ Precision, Recall, F float64 }
	type row struct {
		Candidate, Reference   string
		Rouge1, Rouge2, RougeL *score
	}
	for i, r := range testrows.Read[row](t, path) {
		for want, metric := range map[*score]func(string, string) Score{r.Rouge1: One, r.Rouge2: Two, r.RougeL: L} {
			if got := metric(r.Candidate, r.Reference); want != nil {
				assert.InDeltaSlice(t, []float64{want.Precision, want.Recall, want.F},
					[]float64{got.Precision, got.Recall, got.F1}, tolerance, "row %d", i+1)
			}
		}
	}
}

func BenchmarkL(b *testing.B) {
	vocabulary := strings.Fields(`Il la di e che per un in Roma città governo museo riapre dopo lavori più
		sindaco l'incendio dell’Arno 2024 ministro, accordo. Milano: nuova scuola della anni sciopero`)
	random := rand.New(rand.NewPCG(1, 1))
	sample := func(words int) string {
		var s strings.Builder
		for range words {
			s.WriteString(vocabulary[random.IntN(len(vocabulary))] + " ")
		}
		return s.String()
	}
	for _, size := range [][2]int{{12, 12}, {60, 800}, {20_000, 20_000}} {
		candidate, reference := sample(size[0]), sample(size[1])
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				L(candidate, reference)
			}
		})
	}
}
