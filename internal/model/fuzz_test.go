package model

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"gattina/internal/model/manifest"
	"gattina/internal/testmodels"
)

// FuzzConfigs replaces one of a folder's settings files. The model is then refused, or encodes.
func FuzzConfigs(f *testing.F) {
	names := []string{manifest.Config, manifest.Modules, manifest.TransformerSettings[0], "1_Pooling/config.json", "tokenizer_config.json"}
	folder, originals := testmodels.Copy(f, "bert"), make([][]byte, len(names))
	for i, name := range names {
		var err error
		originals[i], err = os.ReadFile(filepath.Join(folder, name))
		require.NoError(f, err)
		f.Add(uint8(i), originals[i])
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		i := int(which) % len(names)
		path := filepath.Join(folder, names[i])
		require.NoError(t, os.WriteFile(path, content, 0o600))
		defer func() { require.NoError(t, os.WriteFile(path, originals[i], 0o600)) }()
		m, err := Open(folder, Options{Threads: 1})
		if err != nil {
			return
		}
		defer m.Close()
		if vectors, err := m.Encode(t.Context(), []string{"Il Papa e il papà [SEP]"}); err == nil {
			require.Len(t, vectors[0], m.Dimensions())
		}
	})
}
