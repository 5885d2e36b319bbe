package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"gattina/dataset"
	"gattina/dataset/xlsx"
	"gattina/internal/schema"
)

func Example() {
	opts := dataset.Options{Formats: []dataset.Format{xlsx.Format}}
	rows, err := dataset.ReadAll(opts, "../testdata/saved/libreoffice.xlsx")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows[1].Candidate)
	// Output: -5% in Borsa
}

func read(book io.Reader) ([]dataset.Row, error) {
	return dataset.ReadAll(dataset.Options{Formats: []dataset.Format{xlsx.Format}, Stdin: book}, "-")
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	want := []dataset.Row{
		{ID: "1", Candidate: "=1+1", Text: strings.Repeat("però 🙂 ", 10_000)},
		{ID: "2", Candidate: " '-5% _x0041_ <b>&amp;", Text: "a\r\nb"},
	}
	var book bytes.Buffer
	w, err := dataset.NewWriter(&book, "xlsx", xlsx.Format)
	require.NoError(t, err)
	for _, row := range want {
		require.NoError(t, w.Write(schema.Output(row,
			dataset.Field{Name: "scores", Value: map[string]float64{"ha": 0.123456789012345}},
			dataset.Field{Name: "notes", Value: []string{}}, dataset.Field{Name: "signature", Value: "s"})))
	}
	require.NoError(t, w.Close())

	opened, err := excelize.OpenReader(bytes.NewReader(book.Bytes()))
	require.NoError(t, err)
	formula, _ := opened.GetCellFormula("Sheet1", "E2")
	shown, _ := opened.GetCellValue("Sheet1", "E2")
	assert.Equal(t, []string{"", "=1+1"}, []string{formula, shown})

	got, err := read(&book)
	require.NoError(t, err)
	for i, row := range want {
		assert.Equal(t, row.Candidate, got[i].Candidate)
		assert.True(t, row.Text == got[i].Text, "%.40q", got[i].Text)
		assert.Equal(t, `{"ha":0.123456789012345}`, schema.Output(got[i]).Text("scores"))
	}
}

func workbook(t *testing.T, sheets ...[][]any) *bytes.Buffer {
	book := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprint("Foglio", i+1)
		_, err := book.NewSheet(name)
		require.NoError(t, err)
		for n, row := range rows {
			require.NoError(t, book.SetSheetRow(name, fmt.Sprint("B", n+2), &row))
		}
	}
	b, err := book.WriteToBuffer()
	require.NoError(t, err)
	return b
}

func TestSheets(t *testing.T) {
	notes, march := [][]any{{"Leggimi", "prima"}, {"a", "b"}}, [][]any{{"Marzo"}, {"Titolo", "Testo"}, {"Uno"}}
	rows, err := read(workbook(t, notes, march, notes, [][]any{{"Titolo", "Testo"}, {2025, "x"}}))
	require.NoError(t, err)
	require.Len(t, rows, 2)
	assert.Equal(t, []any{"Uno", 4, "2025"}, []any{rows[0].Title, rows[0].Line, rows[1].Title})

	_, err = read(workbook(t, march, [][]any{{"title", "candidate"}, {"a", "b"}}))
	assert.ErrorContains(t, err, `sheets "Foglio1" and "Foglio2" both hold rows`)
	_, err = read(workbook(t, notes))
	assert.ErrorContains(t, err, `no headline column (found "Leggimi", "prima")`)
}

func TestBombsAndDamageAreRefused(t *testing.T) {
	for _, c := range []struct{ part, content, want string }{
		{"xl/worksheets/sheet1.xml", strings.Repeat("<row></row>", 2<<20), "200 times its size"},
		{"xl/worksheets/sheet1.xml", "<worksheet><row>" + strings.Repeat("a", 9<<20), "8 MiB"},
		{"xl/sharedStrings.xml", "<sst><si>" + strings.Repeat("a", 9<<20), "8 MiB"},
		{"xl/worksheets/sheet1.xml", "<worksheet><sheetData><row></row><row>", "cut off"},
		{"xl/worksheets/sheet1.xml", "<worksheet><row>a & b</row><row></row></worksheet>", "broken"},
		{"xl/worksheets/sheet1.xml", `<worksheet><row><c t="s"><v>0</v></c></row></worksheet>`, "text of some cells is missing"},
	} {
		var b bytes.Buffer
		archive := zip.NewWriter(&b)
		_, _ = archive.Create("xl/workbook.xml")
		part, _ := archive.Create(c.part)
		_, _ = io.WriteString(part, c.content)
		require.NoError(t, archive.Close())
		_, err := read(&b)
		assert.ErrorContains(t, err, c.want)
	}
	_, err := read(io.LimitReader(workbook(t), 2000))
	assert.ErrorContains(t, err, "damaged")
}
