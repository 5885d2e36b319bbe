package hub

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func writeFiles(t *testing.T, folder string, f files) {
	for name, content := range f {
		require.NoError(t, writeFile(filepath.Join(folder, name), strings.NewReader(content)))
	}
}

func TestOnlyWhatIsReadIsFetchedAndOnlyOnce(t *testing.T) {
	for _, revision := range []string{"", "refs/pr/1", first} {
		m := newMock(t)
		model := Model{ID: model.ID, Revision: revision}
		folder := mustFetch(t, model, Options{})
		assert.Equal(t, filepath.Join(m.repository, "snapshots", first), folder)
		assertHolds(t, needed(), folder)

		m.asked()
		assert.Equal(t, folder, mustFetch(t, model, Options{}))
		assert.Empty(t, m.asked())
	}
}

// modules returns a modules.json with the transformer in a subfolder, pooling in "1", and any last module in "2".
func modules(transformer, last string) string {
	const kind = `"type": "sentence_transformers.models.`
	list := `[{"path": "` + transformer + `", ` + kind + `Transformer"}, {"path": "1", ` + kind + `Pooling"}`
	if last != "" {
		list += `, {"path": "2", ` + kind + last + `"}`
	}
	return list + "]"
}

func TestAnUnsupportedModelIsRefusedBeforeItsWeights(t *testing.T) {
	for want, changed := range map[string]files{
		`model_type "mpnet" is not supported`: {"config.json": `{"model_type": "mpnet"}`},
		`LSTM", is not supported`:             {"modules.json": modules("", "LSTM")},
	} {
		m := newMock(t)
		m.commits[first] = needed().with(changed)
		assert.ErrorContains(t, fetchError(t, model, Options{}), want)
		_, err := Export(t.Context(), model, t.TempDir(), Options{Update: true})
		assert.ErrorContains(t, err, want)
		assert.NotContains(t, fmt.Sprint(m.asked()), weightsFile)
	}
}

func TestOtherShapesOfRepository(t *testing.T) {
	for _, c := range []struct {
		tokenizerOnly bool
		want, unread  files
	}{
		{want: files{"config.json": "{}", "pytorch_model.bin": "pickle"}},
		{want: files{"modules.json": modules("0_BERT", ""), "0_BERT/config.json": "{}", "1/config.json": "{}", "0_BERT/" + weightsFile: "w",
			"0_BERT/sentence_xlm-roberta_config.json": "{}"}},
		{want: files{"modules.json": modules("", "Dense"), "1/config.json": "{}", "2/config.json": "{}", "2/pytorch_model.bin": "d", "config.json": "{}", weightsFile: "w"}},
		{want: files{"modules.json": modules("", "Normalize"), "1/config.json": "{}", "2/config.json": "{}", "config.json": "{}", weightsFile: "w"}},
		{want: files{"config.json": "{}", weightsFile + ".index.json": `{"weight_map": {"a": "1.safetensors", "b": "2.safetensors", "c": "1.safetensors"}}`,
			"1.safetensors": "first", "2.safetensors": "second"}},
		{want: files{"gattina.head": "head", "gattina.adapter": "adapter"}},
		{want: files{"gattina.head": "head"}, unread: files{"README.md": ""}},
		{true, files{"vocab.txt": "[UNK]", "tokenizer_config.json": "{}"}, files{weightsFile: "w"}},
	} {
		newMock(t).commits[first] = files{}.with(c.want).with(c.unread)
		assertHolds(t, c.want, mustFetch(t, Model{ID: model.ID, TokenizerOnly: c.tokenizerOnly}, Options{}))
	}
}

func TestWithoutTheHub(t *testing.T) {
	m := newMock(t)
	t.Setenv("HF_HUB_OFFLINE", "yes")
	assert.ErrorIs(t, fetchError(t, model, Options{}), ErrUnavailable)
	assert.Empty(t, m.asked())

	t.Setenv("HF_HUB_OFFLINE", "0")
	folder := mustFetch(t, model, Options{})
	m.hub.Close()
	assert.Equal(t, folder, mustFetch(t, model, Options{}))
	assert.Equal(t, folder, mustFetch(t, model, Options{Update: true}))
	assert.ErrorIs(t, fetchError(t, Model{ID: "acme/other"}, Options{}), ErrUnavailable)
}

func TestAModelThatPythonFetched(t *testing.T) {
	cachedByPython := func(f files) *mock {
		m := newMock(t)
		writeFiles(t, filepath.Join(m.repository, "snapshots", first), f)
		writeFiles(t, m.repository, files{"refs/main": first})
		return m
	}
	t.Run("with its list of files", func(t *testing.T) {
		m := cachedByPython(needed())
		writeFiles(t, m.repository, files{"trees/" + first + ".json": `{"format_version": 1, "files": {"config.json": {"size": 22}}}`})
		mustFetch(t, model, Options{})
		assert.Empty(t, m.asked())
	})
	t.Run("with the hub down", func(t *testing.T) {
		m := cachedByPython(needed())
		m.status = http.StatusServiceUnavailable
		assertHolds(t, needed(), mustFetch(t, model, Options{}))
		assert.LessOrEqual(t, len(m.asked()), 1)
	})
	t.Run("in part, before main moved", func(t *testing.T) {
		m := cachedByPython(files{weightsFile: weightsContent})
		m.commits[second], m.main = needed().with(files{"config.json": `{"newer": true}`}), second
		assertHolds(t, needed(), mustFetch(t, model, Options{}))
		assert.NotContains(t, m.asked(), "GET "+weightsFile)
	})
}

func TestUpdateFollowsMainAndMends(t *testing.T) {
	m := newMock(t)
	folder := mustFetch(t, model, Options{})
	require.NoError(t, os.Truncate(filepath.Join(folder, weightsFile), 10))
	newer := needed().with(files{"config.json": `{"newer": true}`})
	m.change(func() { m.commits[second], m.main = newer, second })

	assert.Equal(t, folder, mustFetch(t, model, Options{}))
	assertHolds(t, newer, mustFetch(t, model, Options{Update: true}))
	assertHolds(t, newer, mustFetch(t, model, Options{}))
}

func TestPin(t *testing.T) {
	pinned := needed().pin(first)
	for name, c := range map[string]struct {
		main files
		want string
	}{
		"main has only a new README": {needed().with(files{"README.md": "new"}), second},
		"main has new weights":       {needed().with(files{weightsFile: "new"}), first},
		"main has a new config":      {needed().with(files{"config.json": "new"}), first},
		"main has lost files":        {files{}, first},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMock(t)
			m.commits[second], m.main = c.main, second
			folder := mustFetch(t, pinned, Options{})
			assert.Equal(t, c.want, filepath.Base(folder))
			assertHolds(t, needed(), folder)
			assert.Len(t, m.ranges, 1, "weights are downloaded once")

			m.asked()
			assert.Equal(t, folder, mustFetch(t, pinned, Options{}))
			assert.Empty(t, m.asked())

			require.NoError(t, os.WriteFile(filepath.Join(folder, weightsFile), []byte(strings.ToUpper(weightsContent)), 0o644))
			assertHolds(t, needed(), mustFetch(t, pinned, Options{}))
		})
	}
	newMock(t)
	assert.ErrorIs(t, fetchError(t, needed().with(files{weightsFile: "other"}).pin(first), Options{}), errNotPinned)
}

func TestExportNeedsNoHome(t *testing.T) {
	m := newMock(t)
	t.Setenv("HF_HOME", "")
	assert.ErrorContains(t, fetchError(t, model, Options{}), "HF_HOME")

	dir, pinned := t.TempDir(), needed().pin(first)
	assert.ErrorIs(t, fetchError(t, model, Options{Dir: dir}), ErrUnavailable)
	writeFiles(t, dir, files{"acme--tiny/added_tokens.json": "of an earlier commit"})
	folder, err := Export(t.Context(), model, dir, Options{})
	require.NoError(t, err)
	assertHolds(t, needed(), folder)
	assert.Len(t, readFiles(t, dir), len(needed()), "the temporary cache is gone")
	assert.FileExists(t, filepath.Join(folder, "."+weightsFile+".checksum"))

	m.asked()
	assert.Equal(t, folder, mustFetch(t, pinned, Options{Dir: dir}))
	writeFiles(t, folder, files{weightsFile: strings.ToUpper(weightsContent)})
	assert.ErrorIs(t, fetchError(t, pinned, Options{Dir: dir}), errNotPinned)
	assert.Empty(t, m.asked())
}
