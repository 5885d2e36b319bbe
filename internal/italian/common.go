package italian

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed data/common.txt
var commonFile string

// commonRoots gives the section of data/common.txt that each root is first in.
var commonRoots = sync.OnceValue(func() map[string]string {
	roots := map[string]string{}
	for section, line := range Lines(commonFile) {
		for word := range Forms(line) {
			roots[Root(word)] = cmp.Or(roots[Root(word)], section)
		}
	}
	return roots
})

// IsCommon reports whether a key is an ordinary word, by our list or by a suffix that names do not have.
func IsCommon(key string) bool {
	if lexicon()[key]&^Foreign != 0 || commonRoots()[Root(key)] != "" {
		return true
	}
	for _, prefix := range []string{"neo", "maxi", "mini", "mega", "super", "anti", "auto", "contro", "euro", "eco", "extra", "ultra", "vice", "video", "foto", "tele", "pre", "post", "inter", "dis", "baby", "cyber", "sotto"} {
		if rest, ok := strings.CutPrefix(key, prefix); ok && len(rest) > 3 && commonRoots()[Root(rest)] != "" {
			return true
		}
	}
	if _, ok := cardinal(key); ok {
		return true
	}
	return hasSuffix(key, 3, "zione", "zioni", "sione", "sioni", "mento", "menti", "mente", "ismo", "ista", "isti", "iste", "bile", "bili", "aggio",
		"ezza", "ezze", "logia", "grafia", "issimo", "issima", "issimi", "issime", "trice", "trici", "enne", "enni", "rebbe", "rebbero", "ficio", "ship", "ity", "izia", "izie", "aggine", "itudine", "ness", "tion", "ment", "teca", "tura", "ture", "ibilita", "alita", "ivita", "icita", "izzato", "izzata", "izzati", "izzate", "izza", "logico", "logica", "logici", "logiche")
}

// IsTitled reports whether a key is an ordinary word that often takes a capital: Governo, Comune, Natale.
func IsTitled(key string) bool {
	return commonRoots()[Root(key)] == "titled" || lexicon()[key]&Month != 0
}

// LooksInflected reports whether a key ends as verbs and derived words do. Some names do too: Donati, Cassano.
func LooksInflected(key string) bool {
	if hasSuffix(key, 2, "are", "ere", "ire", "arsi", "ersi", "irsi", "ando", "endo", "iamo", "ano", "ono", "ava", "eva", "isce", "era", "anno", "eria", "ete", "remo", "rei", "rai", "dra", "rra", "ira", "vra", "ale", "ali") {
		return true
	}
	return hasSuffix(Root(key), 2, "at", "it", "ut", "ic", "os", "iv", "ant", "ent", "tor", "anz", "enz", "ur", "ar", "lus", "post", "fus", "iss", "ess")
}

// LooksConjugated reports whether a word ends as the third person of a verb does: tornano, resteranno, riaprirà.
func LooksConjugated(t Token) bool {
	return !t.Capitalised() && hasSuffix(t.Lower, 2, "ano", "ono", "anno", "rà", "ò")
}

// IsDerivedNoun tells "convocazione", which asserts nothing, from the verb that shares its stem.
func IsDerivedNoun(key string) bool { return hasSuffix(Root(key), 0, "zion", "ment") }

// hasSuffix reports whether s ends in one of the suffixes, after a stem of at least that many bytes.
func hasSuffix(s string, stem int, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return len(s) >= stem+len(suffix) && strings.HasSuffix(s, suffix) })
}

// demonymSuffixes make an adjective of a name: bresci-ano, pav-ese, trump-iano, legh-ista. They lack their last vowel.
var demonymSuffixes = []string{"es", "an", "ian", "in", "ens", "ott", "asc", "at", "itan", "etan", "igian", "ol", "ist", "ic", "en"}

// Derives reports whether the key adjective is regularly formed from the key name, as sanremese is from Sanremo.
func Derives(adjective, name string) bool {
	base := Root(name)
	rest, ok := strings.CutPrefix(Root(adjective), base)
	return ok && len(base) >= 4 && rest != "" && slices.Contains(demonymSuffixes, strings.TrimPrefix(rest, "h"))
}
