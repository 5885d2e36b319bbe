package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEvalFacts(t *testing.T) {
	const labelled = "../../examples/labelled.jsonl"
	rows := jsonRows(t, succeed(t, "eval", "facts", labelled, "--profile", "builtin", "--format", "jsonl"))
	require.Len(t, rows, 1)
	assert.EqualValues(t, 8, rows[0]["headlines"])
	assert.Greater(t, rows[0]["roc_auc"], 0.8)
	assert.Contains(t, rows[0]["signature"], "facts:builtin@")
	assert.Equal(t, map[string]any{"n": 1.0, "roc_auc": 1.0, "caught": 1.0, "caught_as_fact": 1.0}, rows[0]["kinds"].(map[string]any)["number"])

	assert.Contains(t, succeed(t, "eval", "facts", labelled, "--profile", "builtin", "--format", "csv"), "calibration_error")
	assert.Contains(t, succeed(t, "eval", "facts", labelled, "--profile", "builtin", "--format", "table"), "kind of error")
	refuse(t, "must say faithful or unfaithful", "eval", "facts", newsFile, "--profile", "builtin")
}
