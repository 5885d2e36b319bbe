package weights

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/testmodels"
)

const legacyMagic = "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19."

func safetensorsFile[T any](header string, values ...T) []byte {
	file := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	file, _ = binary.Append(file, binary.LittleEndian, values)
	return file
}

func entry(name, dtype, shape string, from, to int) string {
	return fmt.Sprintf(`%q:{"dtype":%q,"shape":[%s],"data_offsets":[%d,%d]}`, name, dtype, shape, from, to)
}

func open(t *testing.T, name string, content []byte) (*File, error) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	f, err := Open(folder)
	if err == nil {
		t.Cleanup(func() { f.Close() })
	}
	return f, err
}

func checkpoint(t testing.TB, model, name string) []byte {
	content, err := os.ReadFile(filepath.Join(testmodels.Folder(t, model), name))
	require.NoError(t, err)
	return content
}

func TestRowsOfEachKind(t *testing.T) {
	want := []float32{1, -2, 0.5, 0, 0x1p-24, 96}
	for dtype, content := range map[string][]byte{
		"F32":  safetensorsFile("{"+entry("bert.m", "F32", "3,2", 0, 24)+"}", want...),
		"F16":  safetensorsFile[uint16]("{"+entry("roberta.m", "F16", "3,2", 0, 12)+"}", 0x3c00, 0xc000, 0x3800, 0, 1, 0x5600),
		"BF16": safetensorsFile[uint16]("{"+entry("m", "BF16", "3,2", 0, 12)+"}", 0x3f80, 0xc000, 0x3f00, 0, 0x3380, 0x42c0),
	} {
		f, err := open(t, safetensorsName, content)
		require.NoError(t, err, dtype)
		rows, err := f.Rows("m", 3, 2)
		require.NoError(t, err, dtype)
		got := make([]float32, 4)
		rows(got, 1)
		assert.Equal(t, want[2:], got, dtype)
		assert.NoError(t, f.Err())
	}
}

func TestRowsOfATransposedMatrix(t *testing.T) {
	f, err := Open(testmodels.Folder(t, "bin-legacy"))
	require.NoError(t, err)
	defer f.Close()
	const name = "encoder.layer.0.intermediate.dense.weight"
	require.True(t, f.tensors[name].transposed)
	whole, err := f.Read(name, 64, 32)
	require.NoError(t, err)
	rows, err := f.Rows(name, 64, 32)
	require.NoError(t, err)
	part := make([]float32, 3*32)
	rows(part, 5)
	assert.Equal(t, whole[5*32:8*32], part)
}

func TestRowsRefusesWhatTheConfigDoesNotDescribe(t *testing.T) {
	f, err := open(t, safetensorsName, safetensorsFile[int64]("{"+entry("ids", "I64", "2", 0, 16)+"}", 0, 1))
	require.NoError(t, err)
	_, err = f.Rows("other", 2)
	assert.ErrorContains(t, err, `"other" is missing`)
	_, err = f.Read("ids", 1<<24, 1<<24)
	assert.ErrorContains(t, err, "has the shape [2]")
	_, err = f.Rows("ids", 2)
	assert.ErrorContains(t, err, "I64")
}

func TestWeightsThatAreNotNumbers(t *testing.T) {
	for at := range 11 {
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			values := slices.Repeat([]float32{-math.MaxFloat32}, 11)
			values[at] = float32(bad)
			f, err := open(t, safetensorsName, safetensorsFile("{"+entry("v", "F32", "11", 0, 44)+"}", values...))
			require.NoError(t, err)
			_, err = f.Read("v", 11)
			assert.ErrorContains(t, err, "NaN or infinite")
		}
	}
	assert.True(t, finite(bytes.Repeat([]byte{0xff, 0xff, 0x7f, 0xff}, 11)), "the lowest float32")
	assert.True(t, math.IsInf(float64(fromHalf(0xfc00)), -1))
}

func TestFileCutWhileOpen(t *testing.T) {
	f, err := open(t, safetensorsName, checkpoint(t, "f16", safetensorsName))
	require.NoError(t, err)
	require.NoError(t, os.Truncate(f.Path(), 100))
	_, err = f.Read("embeddings.LayerNorm.bias", 32)
	assert.ErrorIs(t, err, errCutOff)
	assert.ErrorIs(t, f.Err(), errCutOff)
}

func TestCutOffFiles(t *testing.T) {
	for model, name := range map[string]string{"f16": safetensorsName, "bin": pyTorchName, "bin-legacy": pyTorchName} {
		whole := checkpoint(t, model, name)
		for _, size := range []int{20, 1000, len(whole) / 2, len(whole) - 1} {
			_, err := open(t, name, whole[:size])
			assert.ErrorIs(t, err, errCutOff, "%s at %d bytes", model, size)
		}
	}
}

func TestLyingFiles(t *testing.T) {
	one := func(entries string) []byte { return safetensorsFile[float32]("{"+entries+"}", 1) }
	shape := []byte("M\xf4\x01K ") // the 500 × 32 embedding table, pickled
	for _, c := range []struct {
		name    string
		content []byte
		want    string
	}{
		{safetensorsName, nil, "cut off"},
		{safetensorsName, []byte("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
		{safetensorsName, []byte("<!DOCTYPE html>"), "not a safetensors file"},
		{safetensorsName, one("oops"), "header is damaged"},
		{safetensorsName, one(entry("v", "F32", "1000000,1000000", 0, 4)), "cannot fill"},
		{safetensorsName, one(entry("v", "F32", "4294967296,4294967296", 0, 0)), "cannot fill"},
		{safetensorsName, one(entry("v", "F32", "250000000", 0, 1e9)), "cut off"},
		{safetensorsName, one(entry("a", "F32", "1", 0, 4) + "," + entry("b", "F32", "1", 0, 4)), "overlap"},
		{safetensorsName, one(entry("a.beta", "F32", "1", 0, 4) + "," + entry("a.bias", "F32", "0", 4, 4)), "two tensors"},
		{pyTorchName, []byte("<!DOCTYPE html>"), "not a PyTorch checkpoint"},
		{pyTorchName, []byte(legacyMagic + "\x80\x02cbuiltins\nprint\n)R."), `asks to run "builtins.print"`},
		{pyTorchName, []byte(legacyMagic + "\x80\x02X\xff\xff\xff\x7f"), "length is impossible"},
		{pyTorchName, []byte(legacyMagic + "\x80\x04\x95\x00\x00\x00\x00\x00\x01\x00\x00"), "pickle protocol"},
		{pyTorchName, []byte(legacyMagic + "\x80\x02K\x01Q."), "damaged"},
		{pyTorchName, bytes.Replace(checkpoint(t, "bin-legacy", pyTorchName), shape, []byte("M\xff\xffK "), 1), "does not fit"},
		{"model.onnx", nil, "no weights"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := open(t, c.name, c.content)
		runtime.ReadMemStats(&after)
		assert.ErrorContains(t, err, c.want)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), c.want)
	}
}

// fuzzIndex checks that every tensor of an accepted file lies inside it.
func fuzzIndex(f *testing.F, index func(*io.SectionReader) (map[string]tensor, error)) {
	f.Fuzz(func(t *testing.T, content []byte) {
		tensors, _ := index(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
		for name, tensor := range tensors {
			if tensor.kind.width() > 0 && len(tensor.shape) <= 2 {
				require.GreaterOrEqual(t, tensor.offset, int64(0), name)
				require.LessOrEqual(t, float64(tensor.offset)+tensor.size(), float64(len(content)), name)
			}
		}
	})
}

func FuzzSafetensors(f *testing.F) {
	f.Add(safetensorsFile[float32]("{"+entry("m", "F32", "1,2", 0, 8)+"}", 1, 2))
	fuzzIndex(f, indexSafetensors)
}

func FuzzPyTorch(f *testing.F) {
	f.Add(checkpoint(f, "bin", pyTorchName))
	f.Add(checkpoint(f, "bin-legacy", pyTorchName))
	fuzzIndex(f, indexPyTorch)
}
