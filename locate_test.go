package gattina_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/internal/head"
	"gattina/internal/testmodels"
)

func offline(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
}

// serveHub serves tiny models under the paper's ids, to an empty cache. It returns the folders by address, to add to.
func serveHub(t *testing.T) map[string]string {
	folders := map[string]string{
		"/nickprock/sentence-bert-base-italian-xxl-uncased/resolve/main": testmodels.Folder(t, "paper-sbert"),
		"/mrinaldi/gattina-ha-classifier-cossim-ffpt/resolve/main":       testmodels.Folder(t, "paper-ha"),
		"/mrinaldi/gattina-ns-classifier-fpt/resolve/main":               testmodels.Folder(t, "paper-ns"),
		"/dbmdz/bert-base-italian-xxl-uncased/resolve/main":              testmodels.Folder(t, "paper-tokenizer"),
		"/newsroom/encoder/resolve/v2":                                   testmodels.Folder(t, "xlmr"),
	}
	commit := strings.Repeat("c", 40)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Repo-Commit", commit)
		for prefix, folder := range folders {
			path := strings.Replace(r.URL.Path, commit, prefix[strings.LastIndex(prefix, "/")+1:], 1)
			name, found := strings.CutPrefix(path, prefix+"/")
			if data, err := os.ReadFile(filepath.Join(folder, name)); found && err == nil {
				w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
				http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
				return
			}
		}
		w.Header().Set("X-Error-Code", "EntryNotFound")
		w.WriteHeader(http.StatusNotFound)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "")
	return folders
}

func TestPaperProfileFromTheHubAndFromAModelDir(t *testing.T) {
	serveHub(t)
	downloaded := open(t, gattina.Options{Profile: gattina.Paper})
	assertPyTorchScores(t, downloaded, "paper-ns")
	assert.Regexp(t, `^metrics:2\|profile:paper\|sbert:nickprock/.*\|ha:mrinaldi/.*\|ns:mrinaldi/gattina-ns-classifier-fpt@[0-9a-f]{12}\|`, downloaded.Signature())

	opts := gattina.Options{Profile: gattina.Paper, ModelDir: t.TempDir()}
	_, err := gattina.Open(t.Context(), opts)
	assert.ErrorContains(t, err, "gattina pull paper --dir "+opts.ModelDir)
	folders, err := gattina.Pull(t.Context(), opts)
	require.NoError(t, err)
	assert.Len(t, folders, 4)

	offline(t)
	t.Setenv("HOME", "")
	assert.Equal(t, score(t, downloaded, museum), score(t, open(t, opts), museum))
}

func TestOnlyNeededModelsAreFetched(t *testing.T) {
	serveHub(t)
	fetched := map[string]bool{}
	opts := gattina.Options{Profile: gattina.Paper, SBERT: "newsroom/encoder@v2", Progress: func(p gattina.Progress) { fetched[p.Model] = true }}

	opts.Metrics = metrics("rouge_l ar")
	open(t, opts)
	assert.Empty(t, fetched)

	opts.Metrics = metrics("sbert")
	assert.Contains(t, open(t, opts).Signature(), "|profile:paper+custom|sbert:newsroom/encoder@")
	assert.Len(t, fetched, 1)

	encoder, name, err := gattina.OpenEncoder(t.Context(), opts)
	require.NoError(t, err)
	assert.Equal(t, "newsroom/encoder@v2", name)
	assert.NoError(t, encoder.Close())
}

func TestNoProfileStandsInForAnother(t *testing.T) {
	offline(t)
	for _, profile := range []gattina.Profile{"", gattina.Paper} {
		_, err := gattina.Open(t.Context(), gattina.Options{Profile: profile, Metrics: metrics("ns")})
		assert.ErrorContains(t, err, "gattina pull")
		assert.ErrorContains(t, err, "--profile builtin")
	}
}

func TestBadModels(t *testing.T) {
	offline(t)
	for want, opts := range map[string]gattina.Options{
		"ha: there is no folder ./my-head":   {HA: "./my-head"},
		"ns: examples/news.jsonl is a file":  {NS: "examples/news.jsonl"},
		"neither a folder nor a model id":    {SBERT: "models/it/encoder"},
		"ns: " + testmodels.Folder(t, "f16"): {Profile: gattina.Builtin, NS: testmodels.Folder(t, "f16")},
	} {
		_, err := gattina.Open(t.Context(), opts)
		assert.ErrorContains(t, err, want)
	}
}

// writeHead stores the builtin NS head as if it had been fitted to the encoder that opts name.
func writeHead(t *testing.T, opts gattina.Options) (folder string) {
	encoder, name, err := gattina.OpenEncoder(t.Context(), opts)
	require.NoError(t, err)
	defer encoder.Close()
	h, err := head.Parse(head.BuiltinNS)
	require.NoError(t, err)
	h.EncoderName = name
	h.Blend.Meaning = slices.Repeat([]float32{0.1}, encoder.Dimensions())
	h.Encoder, err = encoder.Hash()
	require.NoError(t, err)
	file, err := h.Marshal()
	require.NoError(t, err)
	folder = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, head.FileName), []byte(file), 0o666))
	return folder
}

func TestAHeadFindsItsEncoder(t *testing.T) {
	offline(t)
	original, moved := testmodels.Copy(t, "bert"), testmodels.Folder(t, "bert")
	opts := gattina.Options{Metrics: metrics("ns"), NS: writeHead(t, gattina.Options{SBERT: original})}
	naturalness := func(sbert string) float64 {
		opts.SBERT = sbert
		judge := open(t, opts)
		defer judge.Close()
		return score(t, judge, museum)[0].Scores[gattina.NS]
	}
	want := naturalness("")
	opts.Metrics = metrics("sbert ns")
	assert.Equal(t, want, naturalness(testmodels.Folder(t, "xlmr")))

	require.NoError(t, os.RemoveAll(original))
	_, err := gattina.Open(t.Context(), opts)
	assert.ErrorContains(t, err, "give it as --sbert")
	assert.Equal(t, want, naturalness(moved))

	loads, runs := countRuns(t, opts)
	assert.Equal(t, 1, loads, "SBERT and the head share the encoder")
	assert.Equal(t, 10+1, runs, "and the headlines' embeddings")
}

func TestPullFetchesAHeadsEncoder(t *testing.T) {
	serveHub(t)
	opts := gattina.Options{Profile: gattina.Builtin, ModelDir: t.TempDir(), NS: writeHead(t, gattina.Options{SBERT: "newsroom/encoder@v2"})}
	_, err := gattina.Pull(t.Context(), opts)
	require.NoError(t, err)
	offline(t)
	assert.Contains(t, score(t, open(t, opts), museum)[0].Scores, gattina.NS)
}

func TestAHeadLoadsByItsHubID(t *testing.T) {
	served := serveHub(t)
	folder := writeHead(t, gattina.Options{SBERT: "newsroom/encoder@v2"})
	served["/newsroom/style/resolve/main"] = folder
	naturalness := func(ns, modelDir string) float64 {
		return score(t, open(t, gattina.Options{Metrics: metrics("ns"), NS: ns, ModelDir: modelDir}), museum)[0].Scores[gattina.NS]
	}
	want, exported := naturalness(folder, ""), t.TempDir()
	assert.Equal(t, want, naturalness("newsroom/style", ""))

	t.Setenv("HF_HUB_OFFLINE", "1")
	assert.Equal(t, want, naturalness("newsroom/style", ""))
	_, err := gattina.Pull(t.Context(), gattina.Options{Metrics: metrics("ns"), NS: "newsroom/style", ModelDir: exported})
	require.NoError(t, err)
	offline(t)
	assert.Equal(t, want, naturalness("newsroom/style", exported))
}

func TestAMistypedFolderIsNamedAsOne(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	_, err := gattina.Open(t.Context(), gattina.Options{Profile: gattina.Builtin, NS: "my-sn"})
	assert.ErrorContains(t, err, "there is no folder my-sn")
}
