package dataset

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func written(t *testing.T, format string, rows ...Fields) string {
	t.Helper()
	var b bytes.Buffer
	w, err := NewWriter(&b, format)
	require.NoError(t, err)
	for _, row := range rows {
		require.NoError(t, w.Write(row))
	}
	require.NoError(t, w.Close())
	return b.String()
}

func TestFormulasStayText(t *testing.T) {
	row := Fields{{"=a", "=1+1"}, {"b", "-5% in Borsa"}, {"c", -0.5}, {"d", "-3"}, {"e", " +x"}, {"f", "Dormire un po'"}}
	assert.Equal(t, "'=a,b,c,d,e,f\n'=1+1,'-5% in Borsa,-0.5,-3,' +x,Dormire un po'\n", written(t, "csv", row))
	assert.Equal(t, "'=1+1", mustRead(t, Options{}, "title\n'=1+1\n")[0].Title, "the file is not ours")
}

func TestALongTableKeepsALateColumn(t *testing.T) {
	article := strings.Repeat("a", 1<<20)
	var rows []Fields
	for range 6 {
		rows = append(rows, Fields{{"title", "t"}, {"text", article}})
	}
	back := mustRead(t, Options{}, written(t, "csv", append(rows, Fields{{"title", "t"}, {"late", "x"}})...))
	require.Len(t, back, 7)
	assert.Equal(t, article, back[5].Text)
	assert.Equal(t, "x", back[6].Fields.Text("late"))
}

func TestCreate(t *testing.T) {
	path := save(t, "out.csv.gz", "old")
	w, err := Create(path, nil)
	require.NoError(t, err)
	require.NoError(t, w.Write(Fields{{"title", "Città"}}))
	old, _ := os.ReadFile(path)
	assert.Equal(t, "old", string(old))
	require.NoError(t, w.Close())
	rows, err := ReadAll(Options{}, path)
	require.NoError(t, err)
	assert.Equal(t, "Città", rows[0].Title)

	_, err = Create(filepath.Join(t.TempDir(), "out.doc"), nil)
	assert.ErrorContains(t, err, "choose one of jsonl, csv, tsv")
}

func FuzzParseObject(f *testing.F) {
	f.Add([]byte(`{ "a\"" : [1, {"b": "]"}], "c": null, "d":"\\" }`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var want map[string]any
		if json.Unmarshal(data, &want) != nil || want == nil || checkText(data) != nil {
			_, _ = parseObject(data) // must not panic
			return
		}
		fields, err := parseObject(data)
		require.NoError(t, err)
		again, err := fields.MarshalJSON()
		require.NoError(t, err)
		assert.JSONEq(t, string(data), string(again))
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`{"title":"a","o":{"a":["}"]}}`, "sep=;\nx\ntitle;text\n\"a\"\"\";b\n", `[{"title":{"rendered":"a"},"acf":{"push":"b"}}]`,
		rss("<title>a</title><c:encoded>b</c:encoded>"), "<html><h1>a</h1><p>Leggi anche: b",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		rows, _ := readString(Options{Skip: func(error) {}}, content)
		for _, row := range rows {
			assert.True(t, json.Valid([]byte(written(t, "jsonl", row.Input()))))
		}
	})
}
