package xlsx_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/dataset"
	"gattina/dataset/xlsx"
)

func TestALargeWorkbookNeedsNoRoomInTMPDIR(t *testing.T) {
	const rows = 540 // of 32,000 bytes: past the 16 MiB from which excelize moves shared strings to TMPDIR
	random := rand.NewChaCha8([32]byte{})
	sheet := [][]any{{"title", "text"}}
	for range rows {
		noise := make([]byte, 400) // so that the book does not compress like a bomb
		_, _ = random.Read(noise)
		sheet = append(sheet, []any{"t", strings.Repeat(fmt.Sprintf("%x", noise), 40)})
	}
	path := filepath.Join(t.TempDir(), "book.xlsx")
	require.NoError(t, os.WriteFile(path, workbook(t, sheet).Bytes(), 0o644))

	// A limit on the size of files stands in for a full disk.
	var old syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 8 << 20, Max: old.Max}))
	got, err := dataset.ReadAll(dataset.Options{Formats: []dataset.Format{xlsx.Format}}, path)
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old))

	require.NoError(t, err)
	require.Equal(t, rows, len(got))
	assert.True(t, sheet[rows][1] == got[rows-1].Text, "the last article is %.40q", got[rows-1].Text)
}
