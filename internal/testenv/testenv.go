// Package testenv holds the switches of the opt-in tests.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Data returns the path of a measurement file, which is not part of the
// repository. It skips the test unless GATTINA_TEST_DATA names their folder.
func Data(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("GATTINA_TEST_DATA")
	if folder == "" {
		t.Skip("set GATTINA_TEST_DATA to the folder of measurement data")
	}
	return filepath.Join(folder, name)
}

// RealModels skips a test that downloads models, unless GATTINA_TEST_MODELS is set.
func RealModels(t testing.TB) {
	t.Helper()
	if os.Getenv("GATTINA_TEST_MODELS") == "" {
		t.Skip("set GATTINA_TEST_MODELS=1 to download and test real models")
	}
}
