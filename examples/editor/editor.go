package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/url"

	"gattina"
	"gattina/check"
	"gattina/suggest"
)

//go:embed page
var files embed.FS

// maxRequest has room for the longest article that the library takes, as JSON.
const maxRequest = 4 << 20

type editor struct {
	scorer       gattina.Scorer
	generator    gattina.Generator // nil without an LLM
	checker      *check.Checker
	checkOptions check.Options
}

// A review has the texts as they were judged, because the findings' spans refer to those.
type review struct {
	Headline   string                     `json:"headline"`
	Article    string                     `json:"article"`
	Findings   []check.Finding            `json:"findings"`
	StyleOnly  bool                       `json:"style_only"`
	Scores     map[gattina.Metric]float64 `json:"scores"`
	Notes      []gattina.Note             `json:"notes"`
	Profile    gattina.Profile            `json:"profile"`
	CanSuggest bool                       `json:"can_suggest"`
}

func newEditor(scorer gattina.Scorer, generator gattina.Generator, opts check.Options) (http.Handler, error) {
	checker, err := check.New(opts)
	if err != nil {
		return nil, err
	}
	page, err := fs.Sub(files, "page")
	if err != nil {
		return nil, err
	}
	e := editor{scorer, generator, checker, opts}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("POST /review", answer(e.review))
	mux.Handle("POST /suggest", answer(e.suggest))
	return localOnly(http.NewCrossOriginProtection().Handler(mux)), nil
}

func (e editor) review(ctx context.Context, item gattina.Item) (review, error) {
	report, err := e.checker.Check(item.Headline, item.Article)
	if err != nil {
		return review{}, err
	}
	results, err := e.scorer.Score(ctx, item)
	if err != nil {
		return review{}, err
	}
	return review{
		Headline: report.Headline, Article: report.Article, Findings: report.Findings, StyleOnly: report.StyleOnly,
		Scores: results[0].Scores, Notes: results[0].Notes, Profile: gattina.ProfileOf(results[0].Signature),
		CanSuggest: e.generator != nil,
	}, nil
}

func (e editor) suggest(ctx context.Context, item gattina.Item) ([]suggest.Suggestion, error) {
	if e.generator == nil {
		return nil, errors.New("no LLM is configured; start the editor with -model and -base-url")
	}
	result, err := suggest.Headlines(ctx, e.generator, e.scorer, item.Article, suggest.Options{Check: e.checkOptions})
	return result.Suggestions, err
}

// answer serves a function of an item, in JSON both ways.
func answer[T any](f func(context.Context, gattina.Item) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var item gattina.Item
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&item); err != nil {
			http.Error(w, "want a headline and an article of up to 1 MiB, in JSON: "+err.Error(), http.StatusBadRequest)
			return
		}
		reply, err := f(r.Context(), item)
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
