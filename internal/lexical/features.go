package lexical

// Hash turns a string into a part of a [Feature], by FNV-1a.
func Hash(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

// Feature hashes a kind of feature and its parts into one key.
func Feature(kind uint64, parts ...uint64) uint32 {
	const golden = 0x9e3779b97f4a7c15
	h := (kind + 1) * golden
	for _, p := range parts {
		h = (h ^ h>>29 ^ p) * golden
	}
	return uint32((h ^ h>>32) * golden >> 32)
}

// AppendGrams appends a feature for each run of keys that has one of the lengths.
func AppendGrams(features []uint32, kind uint64, keys []uint64, lengths ...int) []uint32 {
	for _, n := range lengths {
		for i := 0; i+n <= len(keys); i++ {
			features = append(features, Feature(kind, keys[i:i+n]...))
		}
	}
	return features
}
