package overlap

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func naiveLCS(a, b []string) int {
	above := make([]int, len(b)+1)
	for i := range a {
		row := make([]int, len(b)+1)
		for j := range b {
			if row[j+1] = max(row[j], above[j+1]); a[i] == b[j] {
				row[j+1] = above[j] + 1
			}
		}
		above = row
	}
	return above[len(b)]
}

func naiveNgrams(a, b []string, n int) (shared int) {
	count := func(words []string) map[string]int {
		counts := map[string]int{}
		for i := range len(words) - n + 1 {
			counts[strings.Join(words[i:i+n], " ")]++
		}
		return counts
	}
	inB := count(b)
	for gram, inA := range count(a) {
		shared += min(inA, inB[gram])
	}
	return shared
}

func TestProperties(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	words := rapid.Custom(func(t *rapid.T) []string {
		n := rapid.SampledFrom([]int{0, 1, 2, 9, 63, 64, 65, 128, 200}).Draw(t, "length")
		return rapid.SliceOfN(rapid.StringMatching(`(|||lunghissimevol)[aàèж1]{1,2}`), n, n).Draw(t, "words")
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := words.Draw(t, "a"), words.Draw(t, "b")
		x, y := strings.Join(a, " "), strings.Join(b, "’ ")
		for unit, shared := range []int{Unigrams: naiveNgrams(a, b, 1), Bigrams: naiveNgrams(a, b, 2), LCS: naiveLCS(a, b)} {
			count := func(x, y string) Match { return Count(t.Context(), x, y, Unit(unit), false) }
			m := count(x, y)
			require.Equal(t, Match{Unit(unit), shared, len(a), len(b)}, m)
			require.Equal(t, m, count(norm.NFD.String(x), strings.ToUpper(y)), "NFD and case")
			require.Equal(t, m.F1(), count(y, x).F1(), "symmetry")
			require.Equal(t, m.Recall(), count(y, x).Precision(), "symmetry")
			require.True(t, min(m.Precision(), m.Recall(), m.F1()) >= 0 && max(m.Precision(), m.Recall(), m.F1()) <= 1, "bounds")
			require.Equal(t, count(x, x).Defined(), count(x, x).F1() == 1, "identity")
		}
	})
}

func TestMemoryIsLinearInALargeVocabulary(t *testing.T) {
	const n = 30_000
	var all, even strings.Builder
	for i := range n {
		fmt.Fprintf(&all, "w%d ", i)
		fmt.Fprintf(&even, "w%d ", 2*i)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	assert.Equal(t, n/2, Count(t.Context(), all.String(), even.String(), LCS, false).Shared)
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(600*n), "a table of masks would take n/8 bytes a word")
}
