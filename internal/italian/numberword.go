package italian

// NumberWord returns the value of a key that spells a whole number: dodici, duecento.
func NumberWord(key string) (value float64, ok bool) { return cardinal(key) }
