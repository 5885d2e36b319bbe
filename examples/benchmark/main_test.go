package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/llmtest"
)

func TestRunRanksAndResumes(t *testing.T) {
	server, folder := llmtest.Start(t, nil), t.TempDir()
	for range 2 {
		var report strings.Builder
		require.NoError(t, run(t.Context(), &report, server.URL, folder, "../news.jsonl", []string{"library/piccolo:1b"}))
		assert.Contains(t, report.String(), "piccolo")
		assert.Contains(t, report.String(), "last-words")
		assert.Equal(t, 12, server.Requests())
	}
}
