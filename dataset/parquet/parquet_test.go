package parquet_test

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/dataset"
	"gattina/dataset/parquet"
)

func Example() {
	opts := dataset.Options{
		Formats: []dataset.Format{parquet.Format},
		Columns: map[dataset.Role]string{dataset.Title: "doc.title", dataset.Candidate: "filtered_resps.0"},
	}
	for row, err := range dataset.Read(opts, "../testdata/nested.parquet") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(row.Title, "/", row.Candidate)
	}
	// Output:
	// Riapre il museo / Il museo riapre
	// Chiude il ponte / Ponte chiuso
}

func read(data []byte) ([]dataset.Row, error) {
	opts := dataset.Options{Formats: []dataset.Format{parquet.Format}, Need: []dataset.Role{}, Stdin: bytes.NewReader(data)}
	return dataset.ReadAll(opts, "-")
}

func TestOtherColumnsAreCarried(t *testing.T) {
	data, err := os.ReadFile("../testdata/nested.parquet")
	require.NoError(t, err)
	rows, err := read(data)
	require.NoError(t, err)
	for i, want := range []string{
		`{"day":"2025-03-01","at":"2025-03-01T09:30:00","weight":0.5,"image":"/9g="}`,
		`{"day":null,"at":null,"weight":null,"image":null}`,
	} {
		got, err := rows[i].Fields[2:].MarshalJSON()
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}

func TestACutFileIsAnError(t *testing.T) {
	data, err := os.ReadFile("../testdata/saved/pandas.parquet")
	require.NoError(t, err)
	_, err = read(data[:len(data)/2])
	assert.ErrorContains(t, err, "cut off or damaged")
}

func TestAHugeRowIsRefused(t *testing.T) {
	type row struct {
		Text string `parquet:"text,zstd"`
	}
	var b bytes.Buffer
	require.NoError(t, library.Write(&b, []row{{strings.Repeat("a", 9<<20)}}))
	_, err := read(b.Bytes())
	assert.ErrorIs(t, err, dataset.ErrRowTooLong)
}

// pyarrow wrote these files.
func TestEveryTypeKeepsItsValue(t *testing.T) {
	for name, want := range map[string]string{
		"int96": `{"at":"2025-03-01T09:30:00.123456"}`,
		"half":  `{"id16":"YWI=","half":1.5,"halves":[1.5,-0.25,65504,null]}`,
		"types": `{"uuid":"123e4567-e89b-12d3-a456-426614174000","u64":18446744073709551615,"u32":4294967295,"i8":-5,` +
			`"time":"09:30:00.5","time_ms":"23:00:01","price":-12345678901234567890.05,"small":0.50,"json":{"a":1},"fixed":"YWI=",` +
			`"struct":{"z":"2025-03-01","at":["2025-03-01T09:30:00.123456Z",null]},"days":[{"day":"2025-03-01"}],` +
			`"map":{"a":"2025-03-01","b":null},"numbered":{"65":[1,2]}}`,
	} {
		data, err := os.ReadFile("../testdata/" + name + ".parquet")
		require.NoError(t, err)
		rows, err := read(data)
		require.NoError(t, err)
		got, err := rows[0].Fields.Without("title").MarshalJSON()
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}

// DuckDB wrote this file, and shredded some of its values.
func TestVariantsBecomeJSON(t *testing.T) {
	data, err := os.ReadFile("../testdata/variant.parquet")
	require.NoError(t, err)
	rows, err := read(data)
	require.NoError(t, err)
	for i, want := range []string{
		`{"n":1,"tags":["a","b"],"price":-12.50,"day":"2025-03-01"}`,
		`{"n":2,"tags":["c"],"price":1.25,"day":"2025-03-02"}`,
		`{"n":"due","at":"2025-03-01T09:30:00","big":12345678901234567890.05,"list":[{"ok":true}]}`,
		`"città"`, `"2025-03-03"`, `null`,
	} {
		got, err := rows[i].Fields.Without("title").MarshalJSON()
		require.NoError(t, err)
		assert.JSONEq(t, `{"v":`+want+`}`, string(got))
	}
}

func TestAVariantWhoseFieldsShareTheirBytesIsRefused(t *testing.T) {
	value := []byte{0}
	for range 30 { // an object whose fields a and b are both all that came before
		value = append([]byte{2, 2, 0, 1, 0, 0, byte(len(value))}, value...)
	}
	var b bytes.Buffer
	w := library.NewWriter(&b, library.NewSchema("", library.Group{"v": library.Variant()}))
	_, err := w.WriteRows([]library.Row{{library.ValueOf([]byte{1, 2, 0, 1, 2, 'a', 'b'}).Level(0, 0, 0), library.ValueOf(value).Level(0, 0, 1)}})
	require.NoError(t, err)
	require.NoError(t, w.Close())
	_, err = read(b.Bytes())
	assert.ErrorContains(t, err, "overlaps")
}
