package html_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/benchmark"
	"gattina/benchmark/html"
	"gattina/dataset"
)

func ExampleWrite() {
	ctx := context.Background()
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	if err != nil {
		panic(err)
	}
	defer judge.Close()
	rows := dataset.Read(dataset.Options{}, "../../examples/news.jsonl", "../../examples/news-b.jsonl")
	c, err := benchmark.Compare(ctx, judge, rows, benchmark.CompareOptions{Exhibits: true})
	if err != nil {
		panic(err)
	}

	var page strings.Builder // or a file
	if err := html.Write(&page, c); err != nil {
		panic(err)
	}
	fmt.Println(strings.Count(page.String(), "<svg"), "plots")
	// Output: 8 plots
}

// One row has no interval and nothing to be compared with, so every plot is a lone dot.
func TestOneRowOfMarkupStaysText(t *testing.T) {
	const markup = `<script>x</script>`
	judge, err := gattina.Open(t.Context(), gattina.Options{Profile: gattina.Builtin})
	require.NoError(t, err)
	defer judge.Close()
	row := dataset.Row{Model: markup, Source: markup, Candidate: markup, Title: "Un <script>", Text: "Il tag <script> resta testo."}
	c, err := benchmark.Compare(t.Context(), judge, func(yield func(dataset.Row, error) bool) { yield(row, nil) }, benchmark.CompareOptions{Exhibits: true})
	require.NoError(t, err)

	var page strings.Builder
	require.NoError(t, html.Write(&page, c))
	assert.Contains(t, page.String(), "Il tag &lt;script&gt; resta testo.")
	assert.Contains(t, page.String(), "&lt;script&gt;x&lt;/script&gt;</text>")
	for _, banned := range []string{"<script", "NaN", "<?xml", " src=", "url("} {
		assert.NotContains(t, page.String(), banned)
	}
}
