package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/internal/testenv"
)

func start(t testing.TB, profile gattina.Profile, generator gattina.Generator) (handler http.Handler, article string) {
	judge, err := gattina.Open(t.Context(), gattina.Options{Profile: profile})
	require.NoError(t, err)
	t.Cleanup(func() { judge.Close() })
	handler, err = editor{scorer: judge, generator: generator}.handler()
	require.NoError(t, err)
	text, err := os.ReadFile("../article.txt")
	require.NoError(t, err)
	return handler, string(text)
}

func request(path, headline, article string, candidates ...string) *http.Request {
	body, _ := json.Marshal(draft{headline, article, candidates})
	return httptest.NewRequest(http.MethodPost, "http://127.0.0.1:8417"+path, bytes.NewReader(body))
}

func send(editor http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	editor.ServeHTTP(w, r)
	return w
}

func TestReviewPlacesAWrongNumberAndItsEvidence(t *testing.T) {
	editor, article := start(t, gattina.Builtin, nil)
	var got verdict
	require.NoError(t, json.NewDecoder(send(editor, request("/review", "Riapre il museo con 650 reperti", article)).Body).Decode(&got))
	require.Len(t, got.Findings, 1)
	finding := got.Findings[0]
	assert.Contains(t, finding.Span.Text, "650")
	assert.Contains(t, string([]rune(article)[finding.EvidenceRawStart:finding.EvidenceRawEnd]), "550 reperti")
	assert.Positive(t, got.Scores[gattina.HA])
	assert.Less(t, got.Scores[gattina.Facts], 0.5)
}

func TestRankPutsAWrongFactLast(t *testing.T) {
	editor, article := start(t, gattina.Builtin, nil)
	const wrong, right = "Riapre il museo con 650 reperti", "Riapre il museo con 550 reperti"
	var got []verdict
	require.NoError(t, json.NewDecoder(send(editor, request("/rank", "", article, wrong, right)).Body).Decode(&got))
	assert.Equal(t, []string{right, wrong}, []string{got[0].Headline, got[1].Headline})
	assert.Contains(t, send(editor, request("/rank", "", article, make([]string, maxCandidates+1)...)).Body.String(), "over the limit")
}

func TestSuggestNeedsAnLLM(t *testing.T) {
	editor, article := start(t, gattina.Builtin, nil)
	assert.Contains(t, send(editor, request("/suggest", "", article)).Body.String(), "-model and -base-url")

	editor, _ = start(t, gattina.Builtin, gattina.GeneratorFunc(func(context.Context, string) (string, error) {
		return "Titolo: Riapre il museo del mare", nil
	}))
	var got []verdict
	require.NoError(t, json.NewDecoder(send(editor, request("/suggest", "", article)).Body).Decode(&got))
	require.Len(t, got, 1)
	assert.Equal(t, "Riapre il museo del mare", got[0].Headline)
}

// These requests go to the handler in memory, and touch no network.
func TestRefusals(t *testing.T) {
	editor, article := start(t, gattina.Builtin, nil)
	for name, c := range map[string]struct {
		change func(*http.Request)
		status int
	}{
		"own origin":     {func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:8417") }, http.StatusOK},
		"localhost":      {func(r *http.Request) { r.Host = "localhost:8417" }, http.StatusOK},
		"another origin": {func(r *http.Request) { r.Header.Set("Origin", "https://news.example") }, http.StatusForbidden},
		"another port":   {func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "same-site") }, http.StatusForbidden},
		"another host":   {func(r *http.Request) { r.Host = "localhost.news.example:8417" }, http.StatusForbidden},
		"no body":        {func(r *http.Request) { r.Body = http.NoBody }, http.StatusBadRequest},
	} {
		r := request("/review", "Riapre il museo", article)
		c.change(r)
		assert.Equal(t, c.status, send(editor, r).Code, name)
	}
	for _, size := range []int{2 << 20, maxRequest} {
		assert.Contains(t, send(editor, request("/review", "Riapre", strings.Repeat("a", size))).Body.String(), "1 MiB")
	}
}

// BenchmarkHeadlineChange answers a headline never seen before, on an article already seen.
func BenchmarkHeadlineChange(b *testing.B) {
	testenv.RealModels(b)
	editor, article := start(b, gattina.Compact, nil)
	send(editor, request("/review", "Riapre", article))
	for i := 0; b.Loop(); i++ {
		headline := fmt.Sprintf("Portolevo, dopo tre anni riapre il museo del mare con %d reperti", i)
		require.Equal(b, http.StatusOK, send(editor, request("/review", headline, article)).Code)
	}
}
