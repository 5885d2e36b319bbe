package tokenizer_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/hub"
	"gattina/internal/testenv"
	"gattina/internal/testrows"
)

func fetch(t testing.TB, model setup) string {
	testenv.RealModels(t)
	folder, err := hub.Fetch(t.Context(), hub.Model{ID: model.ID, Revision: model.Revision, TokenizerOnly: true}, hub.Options{})
	require.NoError(t, err)
	return folder
}

type row struct {
	Title, Text string
	IDs         []int32
}

func readRows(t testing.TB, name string) []row { return testrows.Read[row](t, testenv.Data(t, name)) }

// characters puts each character of the first three planes within a word.
func characters() (texts []string) {
	for block := rune(0); block < 0x30000; block += 256 {
		if utf8.ValidRune(block) {
			var text strings.Builder
			for r := range rune(256) {
				text.WriteString("a" + string(block+r) + "b ")
			}
			texts = append(texts, text.String())
		}
	}
	return texts
}

func TestPublishedTokenizers(t *testing.T) {
	r := readRecorded(t)
	for _, want := range r.Published {
		t.Run(want.ID, func(t *testing.T) {
			tok := mustLoad(t, fetch(t, want))
			r.check(t, tok, want)
			assert.Equal(t, want.Characters, digest(tok, characters()...), "every character")
			t.Run("articles", func(t *testing.T) {
				var texts []string
				for _, article := range readRows(t, "it_articles.jsonl.gz") {
					texts = append(texts, article.Title, article.Text)
				}
				assert.Equal(t, want.Articles, digest(tok, texts...))
			})
		})
	}
}

func TestLlamaCppCases(t *testing.T) {
	tok := mustLoad(t, fetch(t, readRecorded(t).Published[0]))
	for _, c := range readRows(t, "wordpiece_cases.jsonl") {
		assert.Equal(t, tok.Wrap(c.IDs), tok.Wrap(all(tok, c.Text)), "%q", c.Text)
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, model := range readRecorded(b).Published {
		b.Run(model.ID, func(b *testing.B) {
			for folder := fetch(b, model); b.Loop(); {
				mustLoad(b, folder)
			}
		})
	}
}

func BenchmarkPieces(b *testing.B) {
	text := strings.Repeat("Il museo archeologico riaprirà lunedì, dopo un restauro costato 3,5 milioni. ", 30)
	for _, model := range readRecorded(b).Published {
		b.Run(model.ID, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for tok := mustLoad(b, fetch(b, model)); b.Loop(); {
				tok.Pieces(text, -1)
			}
		})
	}
}
