package proper

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"flag"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/italian"
	"gattina/internal/lexical/logistic"
	"gattina/internal/testenv"
	"gattina/internal/testrows"
	"gattina/internal/text"
)

var refit = flag.Bool("refit", false, "fit the weights again, and write them to weights.bin")

// A usage counts how a word is written in the middle of a sentence.
type usage struct{ capital, all float64 }

// usages reads the headlines and ledes, a fifth of which are kept for testing.
func usages(t *testing.T) (train, test map[string]usage) {
	train, test = map[string]usage{}, map[string]usage{}
	for _, row := range testrows.Read[struct{ ID, Title, Text string }](t, testenv.Data(t, "it_headlines.jsonl.gz")) {
		part := train
		if sum := sha256.Sum256([]byte(row.ID)); binary.BigEndian.Uint64(sum[:])%5 == 0 {
			part = test
		}
		for i, word := range italian.Tokens(text.Article(row.Title + ".\n" + row.Text)) {
			capital := word.Capitalised()
			if word.Numeric() || capital && (i == 0 || !word.Joined() && word.Gap != ", " || strings.HasPrefix(word.Gap, " '") || word.AllCapitals() && len(word.Key) > 4) {
				continue
			}
			u := part[word.Key]
			if u.all++; capital {
				u.capital++
			}
			part[word.Key] = u
		}
	}
	return train, test
}

// fit returns the weights for the distinct words, a frequent one weighing a little more.
func fit(t *testing.T, words map[string]usage) string {
	const steps = 100
	model := logistic.Model{Cells: 1 << 17, Penalty: 2e-7}
	var examples []logistic.Example
	for _, key := range slices.Sorted(maps.Keys(words)) {
		u, features := words[key], appendFeatures(nil, key)
		weight := (1 + math.Log(u.all)) / u.all / float64(2*len(words))
		for class, times := range []float64{u.all - u.capital, u.capital} {
			if times > 0 {
				examples = append(examples, logistic.Example{Features: features, Positive: class == 1, Weight: weight * times})
			}
		}
	}
	params, err := model.Fit(t.Context(), examples, func(step int, _ []float64) bool { return step < steps })
	require.NoError(t, err)
	fitted := model.Table(params)
	header, err := json.Marshal(fitted)
	require.NoError(t, err)
	return string(header) + "\n" + fitted.Cells()
}

func TestAccuracy(t *testing.T) {
	train, test := usages(t)
	if *refit {
		weights = fit(t, train)
		require.NoError(t, os.WriteFile("weights.bin", []byte(weights), 0o644))
	}
	var right, all, rightUnseen, unseen float64
	for key, u := range test {
		hit := u.all - u.capital
		if Chance(key) > 0.5 {
			hit = u.capital
		}
		if right, all = right+hit/u.all, all+1; train[key].all == 0 {
			rightUnseen, unseen = rightUnseen+hit/u.all, unseen+1
		}
	}
	t.Logf("right on %.1f%% of %.0f distinct words, and on %.1f%% of the %.0f never seen", 100*right/all, all, 100*rightUnseen/unseen, unseen)
	assert.Greater(t, right/all, 0.9)
	assert.Greater(t, rightUnseen/unseen, 0.8)
}

func TestChance(t *testing.T) {
	for _, key := range strings.Fields("muore debutta esordio follia plauso spoiler sgomberato scricchiola") {
		assert.Less(t, Chance(key), 0.5, key)
	}
	for _, key := range strings.Fields("brentani corvetti netanyahu kowalski cremona") {
		assert.Greater(t, Chance(key), 0.5, key)
	}
}
