package hub

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const weightsFile = "model.safetensors"

var (
	model          = Model{ID: "acme/tiny"}
	first, second  = strings.Repeat("1", 40), strings.Repeat("2", 40)
	weightsContent = strings.Repeat("weights ", 1<<17)
)

type files map[string]string

// needed are the files of the mock's model that gattina reads.
func needed() files {
	return files{
		"modules.json":          `[{"path": "", "type": "sentence_transformers.models.Transformer"}, {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]`,
		"1_Pooling/config.json": `{"pooling_mode": "mean"}`,
		"config.json":           `{"model_type": "bert"}`,
		"tokenizer.json":        `{"model": {}}`,
		weightsFile:             weightsContent,
	}
}

func (f files) with(more files) files {
	maps.Copy(f, more)
	return f
}

func (f files) pin(commit string) Model {
	pin := &Pin{commit, map[string]string{}}
	for name, content := range f {
		pin.SHA256[name] = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}
	return Model{ID: model.ID, Pin: pin}
}

// readFiles returns what a folder holds, but for hidden files.
func readFiles(t *testing.T, folder string) files {
	found := files{}
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name()[0] != '.' {
			data, err := os.ReadFile(filepath.Join(folder, name))
			require.NoError(t, err)
			found[name] = string(data)
		}
		return nil
	})
	return found
}

func assertHolds(t *testing.T, want files, folder string) {
	t.Helper()
	assert.Equal(t, want.pin("").Pin, readFiles(t, folder).pin("").Pin) // hashes keep a failure short
}

// A mock answers as the hub does: a relative redirect, then the file if it is
// small, or a redirect to a storage host that carries its metadata.
type mock struct {
	hub        *httptest.Server
	repository string // its folder in the cache

	sync.Mutex
	commits       map[string]files
	main          string
	requests      []string
	tokens        map[string]string // by host
	ranges        []string
	status        int              // answers everything, if set
	serveInstead  http.HandlerFunc // of the storage host
	sendsNoCommit bool
	// refuses may answer in the hub's place, and reports whether it did.
	refuses func(http.ResponseWriter, *http.Request) bool
}

func newMock(t *testing.T) *mock {
	unread := files{"README.md": "", "pytorch_model.bin": "pickle", "vocab.txt": "[UNK]"}
	m := &mock{commits: map[string]files{first: needed().with(unread)}, main: first, tokens: map[string]string{}}

	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.Lock()
		m.tokens["storage"] += r.Header.Get("Authorization")
		m.ranges = append(m.ranges, r.Header.Get("Range"))
		content, instead := m.commits[r.FormValue("commit")][weightsFile], m.serveInstead
		m.Unlock()
		if instead != nil {
			instead(w, r)
			return
		}
		w.Header().Set("Etag", `"the-storage-hosts-own"`)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}))
	routes := http.NewServeMux()
	routes.HandleFunc("/acme/tiny/resolve/{revision}/{name...}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/moved"+r.URL.EscapedPath(), http.StatusTemporaryRedirect)
	})
	routes.HandleFunc("/moved/acme/tiny/resolve/{revision}/{name...}", func(w http.ResponseWriter, r *http.Request) {
		m.serve(w, r, storage.URL)
	})
	m.hub = httptest.NewServer(routes)
	t.Cleanup(m.hub.Close)
	t.Cleanup(storage.Close)

	home := t.TempDir()
	for _, variable := range strings.Fields(`HF_HUB_CACHE HUGGINGFACE_HUB_CACHE XDG_CACHE_HOME HF_HUB_OFFLINE TRANSFORMERS_OFFLINE
		HF_TOKEN HUGGING_FACE_HUB_TOKEN HF_TOKEN_PATH HF_HUB_DISABLE_IMPLICIT_TOKEN HF_HUB_DOWNLOAD_TIMEOUT HOME USERPROFILE LocalAppData`) {
		t.Setenv(variable, "")
	}
	t.Setenv("HF_HOME", home)
	t.Setenv("HF_ENDPOINT", m.hub.URL+"/")
	m.repository = filepath.Join(home, "hub", "models--acme--tiny")
	return m
}

func (m *mock) serve(w http.ResponseWriter, r *http.Request, storage string) {
	m.Lock()
	defer m.Unlock()
	commit, name := r.PathValue("revision"), r.PathValue("name")
	if commit == "main" || commit == "refs/pr/1" {
		commit = m.main
	}
	m.requests = append(m.requests, r.Method+" "+name)
	m.tokens["hub"] = r.Header.Get("Authorization")
	if m.refuses != nil && m.refuses(w, r) {
		return
	}
	content, exists := m.commits[commit][name]
	if !m.sendsNoCommit {
		w.Header().Set("X-Repo-Commit", commit)
	}
	switch {
	case m.commits[commit] == nil:
		w.Header().Set("X-Error-Code", "RevisionNotFound")
		w.WriteHeader(http.StatusNotFound)
	case m.status != 0 || !exists:
		w.WriteHeader(cmp.Or(m.status, http.StatusNotFound))
	case name == weightsFile:
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		w.Header().Set("X-Linked-Size", fmt.Sprint(len(content)))
		http.Redirect(w, r, storage+"?signature=secret&commit="+commit, http.StatusFound)
	default:
		w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader([]byte(content)))
	}
}

func (m *mock) change(f func()) {
	m.Lock()
	defer m.Unlock()
	f()
}

// asked returns the requests since it was last called.
func (m *mock) asked() (requests []string) {
	m.change(func() { requests, m.requests = m.requests, nil })
	return requests
}

// halfThen sends half of the weights, and then waits for wait, if any.
func halfThen(wait func(*http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(weightsContent)))
		fmt.Fprint(w, weightsContent[:len(weightsContent)/2])
		w.(http.Flusher).Flush()
		if wait != nil {
			wait(r)
		}
	}
}

func untilHungUp(r *http.Request) { <-r.Context().Done() }

func mustFetch(t *testing.T, m Model, opts Options) string {
	t.Helper()
	folder, err := Fetch(t.Context(), m, opts)
	require.NoError(t, err)
	return folder
}

func fetchError(t *testing.T, m Model, opts Options) error {
	t.Helper()
	_, err := Fetch(t.Context(), m, opts)
	require.Error(t, err)
	return err
}
