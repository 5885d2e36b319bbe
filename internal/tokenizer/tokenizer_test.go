package tokenizer_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/tokenizer"
)

// recorded is what tools/oracle/tokens.py saw Hugging Face do.
type recorded struct {
	Texts []struct {
		Text    string
		Repeats int
	}
	Tiny, Published []setup
}

type setup struct {
	Vocabulary           string
	Files                map[string]json.RawMessage
	ID, Revision         string
	Size                 int
	Texts                []string
	Characters, Articles string
}

func readRecorded(t testing.TB) (r recorded) {
	require.NoError(t, json.Unmarshal([]byte(fixture(t, "expected.json")), &r))
	return r
}

func (r recorded) check(t *testing.T, tok *tokenizer.Tokenizer, want setup) {
	assert.Equal(t, want.Size, tok.Size())
	for i, c := range r.Texts {
		assert.Equal(t, want.Texts[i], digest(tok, strings.Repeat(c.Text, c.Repeats)), "%q × %d", c.Text, c.Repeats)
	}
}

func digest(tok *tokenizer.Tokenizer, texts ...string) string {
	h := sha256.New()
	for _, text := range texts {
		fmt.Fprintln(h, strings.Trim(fmt.Sprint(tok.Wrap(all(tok, text))), "[]"))
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

func all(tok *tokenizer.Tokenizer, text string) []int32 {
	ids, _ := tok.Pieces(text, -1)
	return ids
}

func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(data)
}

type files map[string]string

func (f files) load(t testing.TB) (*tokenizer.Tokenizer, error) {
	folder := t.TempDir()
	for name, content := range f {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	return tokenizer.Load(folder)
}

func mustLoad(t testing.TB, folder string) *tokenizer.Tokenizer {
	tok, err := tokenizer.Load(folder)
	require.NoError(t, err)
	return tok
}

func TestIDsAreHuggingFaces(t *testing.T) {
	r := readRecorded(t)
	for _, want := range r.Tiny {
		t.Run(want.Vocabulary, func(t *testing.T) {
			folder := files{filepath.Base(want.Vocabulary): fixture(t, want.Vocabulary)}
			for name, content := range want.Files {
				folder[name] = string(content)
			}
			tok, err := folder.load(t)
			require.NoError(t, err)
			r.check(t, tok, want)
		})
	}
}

func TestLimit(t *testing.T) {
	for _, folder := range []string{"testdata/lines", "testdata/unigram"} {
		tok := mustLoad(t, folder)
		for words, want := range map[int]int{509: 511, 510: 512, 511: 512, 5000: 512} {
			pieces, cut := tok.Pieces(strings.Repeat("il ", words), 510)
			ids := tok.Wrap(pieces)
			assert.Len(t, ids, want)
			assert.Equal(t, tok.Wrap(nil)[1], ids[len(ids)-1])
			assert.Equal(t, words > 510, cut)
		}
		long := strings.Repeat("il ", 100_000)
		work := func(limit int) float64 { return testing.AllocsPerRun(1, func() { tok.Pieces(long, limit) }) }
		assert.Less(t, work(10), work(-1)/10, "the rest of the text is not read")
	}
}

func TestLowerCasedKeepsSpecialTokensAndAccents(t *testing.T) {
	cased, err := files{"vocab.txt": fixture(t, "lines/vocab.txt"), "tokenizer_config.json": `{"do_lower_case": false}`}.load(t)
	require.NoError(t, err)
	assert.Equal(t, all(cased, "il papà [SEP]"), all(cased.LowerCased(), "Il PAPÀ [SEP]"))
	assert.NotEqual(t, all(cased, "il"), all(cased, "Il"))
}

func TestMaxLength(t *testing.T) {
	for config, want := range map[string]int{`{"model_max_length": 128}`: 128, `{"model_max_length": 1e30}`: math.MaxInt32, `{}`: math.MaxInt32} {
		tok, err := files{"vocab.txt": "[UNK]", "tokenizer_config.json": config}.load(t)
		require.NoError(t, err)
		assert.Equal(t, want, tok.MaxLength())
	}
}

func TestVocabularySavedOnWindows(t *testing.T) {
	tok, err := files{"vocab.txt": "\uFEFF" + strings.ReplaceAll(fixture(t, "lines/vocab.txt"), "\n", "\r\n")}.load(t)
	require.NoError(t, err)
	assert.Equal(t, all(mustLoad(t, "testdata/lines"), "[PAD] il papa"), all(tok, "[PAD] il papa"))
}

func TestRefusals(t *testing.T) {
	unigram := fixture(t, "unigram/tokenizer.json")
	edited := func(from, to string) files {
		require.Contains(t, unigram, from)
		return files{
			"tokenizer.json":        strings.Replace(unigram, from, to, 1),
			"tokenizer_config.json": `{"tokenizer_class": "PreTrainedTokenizerFast"}`,
		}
	}
	configured := func(config string) files { return files{"vocab.txt": "[UNK]", "tokenizer_config.json": config} }
	for message, folder := range map[string]files{
		`"BPE"`:                 edited(`"Unigram"`, `"BPE"`),
		"NFKC":                  edited(`"Precompiled"`, `"NFKC"`),
		"byte_fallback":         edited(`"byte_fallback":false`, `"byte_fallback":true`),
		"Metaspace":             edited(`"split":true`, `"split":false`),
		"single_word":           edited(`"single_word":false`, `"single_word":true`),
		"ByteLevel":             edited(`"TemplateProcessing"`, `"ByteLevel"`),
		"outside":               edited(`"ids":[2]`, `"ids":[9999]`),
		"charsmap is damaged":   edited(`charsmap":"`, `charsmap":"////`),
		"damaged near byte":     {"tokenizer.json": unigram[:len(unigram)-50]},
		"not a tokenizer":       {"tokenizer.json": "version https://git-lfs.github.com/spec/v1"},
		"lacks the unknown":     {"vocab.txt": ""},
		"BertJapaneseTokenizer": configured(`{"tokenizer_class": "BertJapaneseTokenizer"}`),
		"truncation_side":       configured(`{"truncation_side": "left"}`),
		"tokenizer_config.json": configured(`{`),
	} {
		_, err := folder.load(t)
		assert.ErrorContains(t, err, message)
	}
	_, err := files{}.load(t)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func FuzzPieces(f *testing.F) {
	tokenizers := []*tokenizer.Tokenizer{mustLoad(f, "testdata/lines"), mustLoad(f, "testdata/unigram")}
	f.Add("il pa\xffpà [SEP]<mask>\xc3", uint8(3))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		for _, tok := range tokenizers {
			whole := all(tok, text)
			for _, id := range whole {
				require.Less(t, int(id), tok.Size())
			}
			first, cut := tok.Pieces(text, int(limit))
			require.Equal(t, whole[:min(len(whole), int(limit))], first)
			require.Equal(t, len(whole) > int(limit), cut)
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(fixture(f, "unigram/tokenizer.json"))
	f.Add(fixture(f, "wordpiece/tokenizer.json"))
	f.Fuzz(func(t *testing.T, definition string) {
		if tok, err := (files{"tokenizer.json": definition}).load(t); err == nil {
			for _, id := range tok.Wrap(all(tok, "Il papà… ﬁne <mask> ☃")) {
				require.True(t, 0 <= id && int(id) < tok.Size())
			}
		}
	})
}
