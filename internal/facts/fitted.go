package facts

import (
	_ "embed"
	"encoding/json"
	"sync"

	"gattina/internal/checksum"
	"gattina/internal/head"
)

// What tools/refit wrote.
var (
	//go:embed fitted/words.bin
	wordsFile string
	//go:embed fitted/builtin.json
	builtinStack []byte
	//go:embed fitted/compact.json
	compactStack []byte
	// CompactAdapter is the second reader of the compact profile.
	//go:embed fitted/compact.adapter
	CompactAdapter []byte
)

var embeddedModel = sync.OnceValues(func() (*Model, error) { return Decode(wordsFile) })

// BuiltinStack returns the stack that was fitted for the model of words alone.
func BuiltinStack() (Stack, error) { return parseStack(builtinStack) }

// CompactStack returns the stack that was fitted for that model with [CompactAdapter].
func CompactStack() (Stack, error) { return parseStack(compactStack) }

func parseStack(file []byte) (s Stack, err error) {
	err = json.Unmarshal(file, &s)
	return s, err
}

// Hash identifies the embedded model of words under a stack, with the hash of the second reader if there is one.
func Hash(s Stack, second string) string {
	settings, _ := json.Marshal(s)
	return checksum.Fold(head.Hash(wordsFile), string(settings), second)
}
