package gattina_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/check"
)

// lawsuit is a fictional article.
const lawsuit = "<p>Il caso &egrave; chiuso.</p><p>Il sindaco Maltesi ha denunciato <b>Serrani</b> per diffamazione.</p>"

// lawsuitReader stands in for an llm.Client.
var lawsuitReader = gattina.GeneratorFunc(func(_ context.Context, prompt string) (string, error) {
	const evidence = `"evidence": "Il sindaco Maltesi ha denunciato Serrani per diffamazione."`
	switch {
	case strings.Contains(prompt, "Serrani denuncia"):
		return `{"errors": [{"span": "Serrani denuncia", "kind": "role", "verdict": "contradicted", ` + evidence + `}]}`, nil
	case strings.Contains(prompt, "Maltesi denuncia"):
		return `{` + evidence + `, "errors": []}`, nil
	}
	return "Non saprei.", nil
})

func ExampleOptions_reader() {
	ctx := context.Background()
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin, Reader: lawsuitReader})
	if err != nil {
		panic(err)
	}
	defer judge.Close()
	results, err := judge.Score(ctx, gattina.Item{Headline: "Serrani denuncia il sindaco", Article: lawsuit})
	if err != nil {
		panic(err)
	}
	fmt.Println(results[0].Err, results[0].Scores[gattina.Facts], results[0].Has(check.Fact))
	// Output: <nil> 0.03 true
}

func TestAnLLMReads(t *testing.T) {
	opts := gattina.Options{Profile: gattina.Builtin, Reader: lawsuitReader, ReaderOptions: gattina.ReaderOptions{Name: "gemma3:4b@a|b", Cache: t.TempDir()}}
	judge, err := gattina.Open(t.Context(), opts)
	require.NoError(t, err)
	defer judge.Close()
	results, err := judge.Score(t.Context(), gattina.Item{Headline: "Serrani denuncia il sindaco", Article: lawsuit},
		gattina.Item{Headline: "Maltesi denuncia Serrani", Article: lawsuit}, gattina.Item{Headline: "Il caso è chiuso", Article: lawsuit})
	require.NoError(t, err)

	f := results[0].Findings[0]
	assert.Equal(t, check.Fact, f.Group)
	assert.Equal(t, "Il sindaco Maltesi ha denunciato <b>Serrani</b> per diffamazione.", lawsuit[f.EvidenceRawStart:f.EvidenceRawEnd])
	assert.Greater(t, results[1].Scores[gattina.Facts], 0.5)
	assert.Error(t, results[2].Err)
	assert.Empty(t, results[2].Scores)

	signature, err := gattina.ParseSignature(judge.Signature())
	require.NoError(t, err)
	assert.Regexp(t, `^llm/gemma3:4b_a_b@[0-9a-f]{12}$`, signature.Models[gattina.Facts])

	opts.Facts = t.TempDir()
	_, err = gattina.Open(t.Context(), opts)
	assert.ErrorContains(t, err, "give one")
}
