package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
)

func TestMayPublish(t *testing.T) {
	judge, err := gattina.Open(t.Context(), gattina.Options{Profile: gattina.Builtin, Metrics: []gattina.Metric{gattina.Facts}})
	require.NoError(t, err)
	defer judge.Close()
	article, err := os.ReadFile("../article.txt")
	require.NoError(t, err)
	const title = "Riapre il museo con 550 reperti"
	body := string(article)

	assert.NoError(t, mayPublish(t.Context(), judge, title, "Il restauro è costato 4,2 milioni di euro.", body))
	assert.ErrorContains(t, mayPublish(t.Context(), judge, "Riapre il museo con 650 reperti", "", body), "headline: ")
	assert.ErrorContains(t, mayPublish(t.Context(), judge, title, "Il restauro è costato 7,2 milioni di euro.", body), "standfirst: ")
	assert.Error(t, mayPublish(t.Context(), judge, "", "", body))
	for _, empty := range []string{"", "<p> </p>", "<h1>" + title + "</h1>"} {
		assert.Error(t, mayPublish(t.Context(), judge, title, "", empty), empty)
	}
}
