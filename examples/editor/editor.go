package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"

	"gattina"
	"gattina/check"
	"gattina/suggest"
)

//go:embed page
var files embed.FS

const (
	// maxRequest has room for the longest article that the library takes, as JSON.
	maxRequest = 4 << 20
	// maxCandidates keeps a text that was pasted into the wrong box from costing a request to the reader for each line.
	maxCandidates = 20
)

// An editor serves every request from one Scorer.
type editor struct {
	scorer    gattina.Scorer
	generator gattina.Generator // nil without an LLM that suggests
	check     check.Options
	setup     setup
}

// A setup tells the page what it can offer.
type setup struct {
	Profile gattina.Profile `json:"profile"`
	Reader  string          `json:"reader"`
	Writer  string          `json:"writer"`
}

// A draft is what the page holds.
type draft struct {
	Headline   string   `json:"headline"`
	Article    string   `json:"article"`
	Candidates []string `json:"candidates"`
}

// A verdict is what was made of one headline. The raw offsets of its findings refer to the texts as they were sent.
type verdict struct {
	Headline  string                     `json:"headline"`
	Scores    map[gattina.Metric]float64 `json:"scores"`
	Findings  []check.Finding            `json:"findings"`
	Notes     []gattina.Note             `json:"notes"`
	StyleOnly bool                       `json:"style_only"`
	Error     string                     `json:"error"`
}

func newVerdict(headline string, r gattina.Result) verdict {
	v := verdict{Headline: headline, Scores: r.Scores, Findings: r.Findings, Notes: r.Notes}
	if r.Err != nil {
		v.Error = r.Err.Error()
	}
	return v
}

func (e editor) handler() (http.Handler, error) {
	page, err := fs.Sub(files, "page")
	if err != nil {
		return nil, err
	}
	style, err := check.New(e.check)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("POST /setup", answer(func(context.Context, draft) (setup, error) { return e.setup, nil }))
	mux.Handle("POST /review", answer(func(ctx context.Context, d draft) (verdict, error) { return e.review(ctx, d, style) }))
	mux.Handle("POST /rank", answer(e.rank))
	mux.Handle("POST /suggest", answer(e.suggest))
	return localOnly(http.NewCrossOriginProtection().Handler(mux)), nil
}

func (e editor) review(ctx context.Context, d draft, style *check.Checker) (verdict, error) {
	results, err := e.scorer.Score(ctx, gattina.Item{Headline: d.Headline, Article: d.Article})
	if err != nil {
		return verdict{}, err
	}
	v := newVerdict(d.Headline, results[0])
	if v.Findings == nil && v.Error == "" { // there is no article to read
		report, err := style.Check(d.Headline, "")
		v.Findings, v.StyleOnly = report.Findings, true
		return v, err
	}
	return v, nil
}

func (e editor) rank(ctx context.Context, d draft) ([]verdict, error) {
	if len(d.Candidates) > maxCandidates {
		return nil, fmt.Errorf("there are %d candidates, over the limit of %d", len(d.Candidates), maxCandidates)
	}
	ranked, err := suggest.Rank(ctx, e.scorer, d.Article, d.Candidates...)
	return verdicts(ranked), err
}

func (e editor) suggest(ctx context.Context, d draft) ([]verdict, error) {
	if e.generator == nil {
		return nil, errors.New("no LLM is configured; start the editor with -model and -base-url")
	}
	result, err := suggest.Headlines(ctx, e.generator, e.scorer, d.Article, suggest.Options{Check: e.check})
	return verdicts(result.Suggestions), err
}

func verdicts(ranked []suggest.Suggestion) []verdict {
	all := make([]verdict, len(ranked))
	for i, s := range ranked {
		all[i] = newVerdict(s.Headline, s.Result)
	}
	return all
}

// answer serves a function of a draft, in JSON both ways. The context ends when the page cancels its request.
func answer[T any](f func(context.Context, draft) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var d draft
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
		if err == nil {
			err = json.Unmarshal(body, &d)
		}
		if err != nil {
			http.Error(w, "want a headline and an article of up to 1 MiB, in JSON: "+err.Error(), http.StatusBadRequest)
			return
		}
		reply, err := f(r.Context(), d)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(reply) // it fails only when the page has moved on
	}
}

// localOnly refuses other host names: a site could point its own at 127.0.0.1, and
// so pass for this page's origin.
func localOnly(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if host := (&url.URL{Host: r.Host}).Hostname(); host != "127.0.0.1" && host != "localhost" {
			http.Error(w, "the editor answers only at 127.0.0.1 or localhost", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	}
}
