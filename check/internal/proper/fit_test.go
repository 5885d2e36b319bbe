package proper

import (
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/italian"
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

// fit runs stochastic gradient descent over the distinct words, a frequent one weighing a little more.
func fit(words map[string]usage) []byte {
	const epochs, rate, decay = 12, 0.09, 0.004
	w := make([]float64, buckets)
	keys, random := slices.Sorted(maps.Keys(words)), rand.New(rand.NewPCG(1, 1))
	for epoch := range epochs {
		random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		for _, key := range keys {
			u, active, sum := words[key], slices.Collect(features(key)), 0.0
			for _, b := range active {
				sum += w[b]
			}
			slope := (logistic(sum) - u.capital/u.all) * (1 + math.Log(u.all))
			for _, b := range active {
				w[b] -= rate * (1 - float64(epoch)/epochs) * (slope + decay*w[b])
			}
		}
	}
	stored := make([]byte, buckets)
	for b := range w {
		stored[b] = byte(int8(max(-127, min(127, math.Round(w[b]*scale)))))
	}
	return stored
}

func TestAccuracy(t *testing.T) {
	train, test := usages(t)
	if *refit {
		weights = string(fit(train))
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
	require.Len(t, weights, buckets)
	for _, key := range strings.Fields("muore debutta esordio follia plauso spoiler sgomberato scricchiola") {
		assert.Less(t, Chance(key), 0.5, key)
	}
	for _, key := range strings.Fields("brentani corvetti netanyahu kowalski cremona") {
		assert.Greater(t, Chance(key), 0.5, key)
	}
}
