package pair

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/bert"
	"gattina/internal/pool"
	"gattina/internal/testmodels"
	"gattina/internal/tokenizer"
	"gattina/internal/tune"
	"gattina/internal/weights"
)

// The articles of these tests are fictional.
const (
	story  = "Il sindaco Maltesi ha denunciato Serrani per diffamazione. Nel rogo erano rimasti feriti dodici operai."
	filler = "La sagra del paese porta ogni anno in piazza musica, banchi e giochi per bambini. "
)

func tinyEncoder(t *testing.T) (Encoder, bert.Tensors) {
	folder := testmodels.Folder(t, "bert")
	data, err := os.ReadFile(filepath.Join(folder, "config.json"))
	require.NoError(t, err)
	var e Encoder
	e.Config, err = bert.ParseConfig(data)
	require.NoError(t, err)
	e.Tokenizer, err = tokenizer.Load(folder)
	require.NoError(t, err)
	w, err := weights.Open(folder)
	require.NoError(t, err)
	t.Cleanup(func() { w.Close() })
	return e, w
}

func TestPassagesHoldEveryWordOnceAndAreShort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var s strings.Builder
		for range random.IntN(200) {
			s.WriteString([]string{"casa ", "casa ", "casa ", "l'uomo ", "via, ", "1.500", "fine. Poi ", "—"}[random.IntN(8)])
		}
		text, next := Split(s.String()), 0
		for _, p := range text.passages {
			require.Equal(t, next, p.first)
			require.Less(t, p.first, p.end)
			require.LessOrEqual(t, p.end-p.first, passageWords*4/3)
			require.True(t, p.Start <= text.words[p.first].Start && text.words[p.end-1].End <= p.End)
			next = p.end
		}
		require.Len(t, text.words, next)
	}
}

func TestTheEvidenceIsFoundAnywhereInTheArticle(t *testing.T) {
	e, _ := tinyEncoder(t)
	article := strings.Repeat(filler, 60) + story + " " + strings.Repeat(filler, 60)
	var read string
	for _, span := range e.encode("Rogo, 12 feriti: denuncia per Serrani", Split(article), EvidenceWords)[0].evidence {
		read += article[span.Start:span.End] + " "
	}
	assert.Contains(t, read, story)
	assert.LessOrEqual(t, len(strings.Fields(read)), EvidenceWords)
}

func TestOnlyTheStartOfAnEndlessHeadlineIsRead(t *testing.T) {
	e, _ := tinyEncoder(t)
	assert.Len(t, e.encode(strings.Repeat("Piove. ", 9000), Split(story), EvidenceWords), mostPassages)
}

func TestMarksSayWhatTheTextsShare(t *testing.T) {
	e, _ := tinyEncoder(t)
	marks := map[string]uint32{}
	for _, w := range e.encode("Maltesi denuncia Bellandi, 12 operai alla sagra", Split(story+strings.Repeat(" Piove.", 9)+" "+filler), 16)[0].claim.words {
		marks[w.form] = w.marks
	}
	assert.EqualValues(t, sameWord|sameFamily|sameAfter, marks["Maltesi"])
	assert.EqualValues(t, sameFamily|sameBefore, marks["denuncia"])
	assert.EqualValues(t, nowhere|hasRival, marks["Bellandi"])
	assert.EqualValues(t, sameFamily|sameAfter, marks["12"], "dodici")
	assert.EqualValues(t, onlyElsewhere|hasRival, marks["sagra"], "it follows operai, as Piove does")
}

func TestTypographyAndCapitalsDoNotReachTheModel(t *testing.T) {
	e, _ := tinyEncoder(t)
	input := func(headline string) bert.Input { return e.encode(headline, Split(story), EvidenceWords)[0].input }
	want := input(`Maltesi: "l'incendio ha ferito gli operai"`)
	assert.Equal(t, want, input("Maltesi: «l’incendio ha ferito gli operai»"))
	assert.Equal(t, want, input("MALTESI: “L'INCENDIO HA FERITO GLI OPERAI”"))
}

func TestTheLossHasTheSlopesThatItGives(t *testing.T) {
	words := []Word{{Span{0, 3}, -2}, {Span{4, 8}, 0.5}, {Span{9, 12}, -4}, {Span{13, 20}, 1}}
	for _, l := range []Lesson{{}, {Noise: 0.1}, {Errors: []Span{{4, 12}}}, {Errors: []Span{{0, 2}, {14, 15}}}, {Errors: []Span{{0, 20}}}} {
		loss, slopes := l.loss(words)
		for i := range words {
			const step = 1e-6
			words[i].Logit += step
			moved, _ := l.loss(words)
			words[i].Logit -= step
			assert.InDelta(t, (moved-loss)/step, slopes[i], 1e-5)
		}
	}
}

func TestATrainedReaderMarksAWordThatItHasNeverSeen(t *testing.T) {
	e, encoder := tinyEncoder(t)
	w, err := NewWeights(e.Config, 2, 4, 1)
	require.NoError(t, err)
	names := strings.Fields("Rossi Bianchi Verdi Neri Gallo Conti")
	threads := pool.New(2)
	require.NoError(t, tune.Run(t.Context(), tune.Job{
		Config: e.Config, Encoder: encoder, Pool: threads, Steps: 60, Rate: 0.02,
		Draw: func(_ int, random *rand.Rand) (examples []tune.Example) {
			for i := range 4 {
				order := random.Perm(len(names))
				named, said := names[order[0]], names[order[i%2]]
				l := Lesson{Claim: Claim{"Vince " + said, Split("Ieri vince " + named + ".")}}
				if said != named {
					l.Errors = []Span{{len("Vince "), len(l.Headline)}}
				}
				examples = append(examples, e.Example(l))
			}
			return examples
		},
	}, w))

	reader, err := Open(e, encoder, w.Bytes(), bert.Options{Pool: threads})
	require.NoError(t, err)
	defer reader.Close()
	article := Split("Ieri vince Serrani.")
	long := strings.Repeat("Vince "+strings.Repeat("x", 90)+" ", 100)
	readings, err := reader.Read(t.Context(), []Claim{{"Vince Serrani", article}, {"Vince Maltesi", article}, {long, article}, {"", article}, {"Vince", Split("")}})
	require.NoError(t, err)
	assert.Negative(t, readings[0].Logit)
	assert.Positive(t, readings[1].Logit)
	assert.Equal(t, Span{6, 13}, readings[1].Words[1].Span)
	assert.Greater(t, readings[1].Words[1].Logit, readings[1].Words[0].Logit)
	for _, r := range readings {
		assert.False(t, math.IsNaN(r.Logit) || math.IsInf(r.Logit, 0))
	}
}
