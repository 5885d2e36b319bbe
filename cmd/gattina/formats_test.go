package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"gattina/internal/llmtest"
	"gattina/internal/testrows"
)

type newsRow struct {
	ID        string `json:"id" parquet:"id"`
	Title     string `json:"title" parquet:"title"`
	Text      string `json:"text" parquet:"text"`
	Candidate string `json:"candidate" parquet:"candidate"`
}

// archive returns 48 different articles, with accents, quotes, separators and line breaks in them.
func archive(t *testing.T) (rows []newsRow) {
	for _, town := range []string{"Forlì", "Cefalù", "Nardò", "Muggiò"} {
		for _, row := range testrows.Read[newsRow](t, newsFile) {
			row.ID, row.Title = fmt.Sprint(len(rows)+1), town+", "+row.Title
			row.Text = fmt.Sprintf("%s; \"edizione %s\".\n%s", town, row.ID, row.Text)
			rows = append(rows, row)
		}
	}
	return rows
}

// savedForms returns the rows as people save them. A name's words after the first are the flags that it needs.
func savedForms(t *testing.T, rows []newsRow) (clean string, forms map[string]string) {
	cells := [][]string{{"id", "title", "text", "candidate"}}
	for _, row := range rows {
		line, _ := json.Marshal(row)
		clean += string(line) + "\n"
		cells = append(cells, []string{row.ID, row.Title, row.Text, row.Candidate})
	}
	table := func(separator rune, crlf bool) string {
		var b strings.Builder
		w := csv.NewWriter(&b)
		w.Comma, w.UseCRLF = separator, crlf
		require.NoError(t, w.WriteAll(cells))
		return b.String()
	}
	encoded := func(e encoding.Encoding, s string) string {
		s, err := e.NewEncoder().String(s)
		require.NoError(t, err)
		return s
	}
	var zipped, columns, sheet bytes.Buffer
	zip := gzip.NewWriter(&zipped)
	fmt.Fprint(zip, clean)
	zip.Close()
	require.NoError(t, parquet.Write(&columns, rows))
	book := excelize.NewFile()
	for i, row := range append([][]string{{"Rassegna di marzo"}, {}}, cells...) {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("B", i+1), &row))
	}
	require.NoError(t, book.Write(&sheet))
	array, _ := json.MarshalIndent(rows, "", "  ")
	_, body, _ := strings.Cut(table(';', false), "\n")

	return clean, map[string]string{
		"lines.jsonl.gz":                  zipped.String(),
		"windows.jsonl":                   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"),
		"array.json":                      string(array),
		"commas.csv":                      table(',', false),
		"excel.csv":                       "\ufeff" + table(';', true),
		"declared.csv":                    "sep=;\n" + table(';', false),
		"titled.csv":                      "Rassegna di marzo;;;\n;;;\n ID ;TITOLO; Testo;Generated\n\n" + body + ";;;\n",
		"unicode.txt":                     encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), table('\t', true)),
		"hub.parquet":                     columns.String(),
		"book.xlsx":                       sheet.String(),
		"old.csv --encoding=windows-1252": encoded(charmap.Windows1252, table(';', true)),
		"own.csv --column=text=corpo":     "id;title;corpo;candidate\n" + body,
	}
}

func TestEveryFormGivesTheCleanResultThroughEveryCommand(t *testing.T) {
	server := llmtest.Start(t, nil)
	results := func(t *testing.T, input ...string) map[string]any {
		by := func(args ...string) outcome {
			o := execute(t, append(args, input...)...)
			require.Less(t, o.status, 2, o.stderr)
			return o
		}
		folder := t.TempDir()
		runFile := filepath.Join(folder, "run.jsonl")
		by("generate", "--model", "m", "--base-url", server.URL, "--out", runFile)
		generated := map[any]any{}
		for _, row := range runRows(t, runFile) {
			generated[row["id"]] = []any{row["article_key"], row["candidate"], row["examples"]}
		}
		require.Len(t, generated, 48)
		setFile := filepath.Join(folder, "triplets.jsonl")
		by("train", "ha", "--profile", "builtin", "--export", setFile)
		triplets := runRows(t, setFile)
		require.NotEmpty(t, triplets)
		return map[string]any{
			"train":    triplets,
			"score":    by("score", "--profile", "builtin", "--format", "jsonl").results(t),
			"check":    by("check", "--profile", "builtin", "--format", "jsonl").results(t),
			"generate": generated,
		}
	}
	clean, forms := savedForms(t, archive(t))
	want := results(t, tempFile(t, "clean.jsonl", clean))
	for form, content := range forms {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			input := strings.Fields(form)
			input[0] = tempFile(t, input[0], content)
			for command, got := range results(t, input...) {
				assert.Equal(t, want[command], got, command)
			}
		})
	}
}

// results returns what the command added to each line.
func (o outcome) results(t *testing.T) (all [][]any) {
	for _, row := range jsonRows(t, o.stdout) {
		all = append(all, []any{row["id"], row["article_key"], row["judged"], row["scores"], row["findings"]})
	}
	require.NotEmpty(t, all)
	return all
}

// tools/oracle/sample_files.py writes these files.
func TestFilesOfOtherProgramsGiveTheCleanResult(t *testing.T) {
	const folder = "../../dataset/testdata/"
	want := succeed(t, "score", folder+"clean.jsonl", words)
	files, err := os.ReadDir(folder + "saved")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		assert.Equal(t, want, succeed(t, "score", folder+"saved/"+file.Name(), words), file.Name())
	}
}

func TestTenRunsGiveTheSameBytes(t *testing.T) {
	for _, command := range []string{"score", "compare"} {
		args := []string{command, newsFile, secondNewsFile, "--profile", "builtin", "--format", "jsonl"}
		want := succeed(t, args...)
		for threads := range 9 {
			assert.Equal(t, want, succeed(t, append(args, "--threads", fmt.Sprint(threads))...), command)
		}
	}
}

func TestDatesAreCarriedInAnySpelling(t *testing.T) {
	for _, date := range []string{"01/02/2024", "2024-02-01T08:30:00+01:00", "1º febbraio '24", "45323"} {
		file := tempFile(t, "a.csv", "Date;Title\n"+date+";Piove a Roma\n")
		assert.Equal(t, date, jsonRows(t, succeed(t, "score", file, words, "--format", "jsonl"))[0]["Date"])
	}
}
