package schema

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/dataset"
)

func written(t *testing.T, format string, rows ...dataset.Fields) string {
	t.Helper()
	var b bytes.Buffer
	w, err := dataset.NewWriter(&b, format)
	require.NoError(t, err)
	for _, row := range rows {
		require.NoError(t, w.Write(row))
	}
	require.NoError(t, w.Close())
	return b.String()
}

func outputs(rows []dataset.Row) (all []dataset.Fields) {
	for _, row := range rows {
		all = append(all, Output(row))
	}
	return all
}

func readString(opts dataset.Options, content string) ([]dataset.Row, error) {
	opts.Stdin = strings.NewReader(content)
	return dataset.ReadAll(opts, "-")
}

func mustRead(t *testing.T, content string) []dataset.Row {
	t.Helper()
	rows, err := readString(dataset.Options{}, content)
	require.NoError(t, err)
	return rows
}

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// essence is what a result depends on.
func essence(rows []dataset.Row) (all [][]string) {
	for _, r := range rows {
		all = append(all, []string{r.ID, r.Model, r.Headline(), r.Reference(), r.Text, r.Error})
	}
	return all
}

func TestOutputKeepsWhatTheUserGave(t *testing.T) {
	row := mustRead(t, `{"Titolo":"t","n":12345678901234567890,"o":{"z": [1.0]},"notes":"mine","format":"video","prediction":" Citt&agrave; <b>"}`)[0]
	assert.Equal(t, `{"title":"t","n":12345678901234567890,"o":{"z":[1.0]},"input_notes":"mine","input_format":"video","candidate":" Citt&agrave; <b>",`+
		`"id":"1","model":"stdin","format":1,"article_key":"`+row.Key()+`","judged":"Città <b>","notes":[]}`+"\n",
		written(t, "jsonl", Output(row, dataset.Field{Name: "notes", Value: []int{}})))
}

func TestOurOutputReadsBack(t *testing.T) {
	rows, err := dataset.ReadAll(dataset.Options{},
		save(t, "titles.csv", "title,text\n=Titolo,a\n,b\n"),
		save(t, "run.jsonl", `{"title":"t","candidate":"=1+1","extra":1}
{"title":"t","candidate":""}
{"title":"t","candidate":"","model":"human"}
{"title":"t","error":"timeout"}
{"candidate":"'=1","text":"@a\n\"b\""}
{"candidate":"'Ndrangheta, dieci arresti"}`))
	require.NoError(t, err)
	for _, format := range []string{"jsonl", "csv", "tsv"} {
		once := written(t, format, outputs(rows)...)
		again := mustRead(t, once)
		assert.Equal(t, essence(rows), essence(again), format)
		assert.Equal(t, once, written(t, format, outputs(again)...), format)
	}
}

func TestScoresHaveColumnsInATable(t *testing.T) {
	rows := mustRead(t, "candidate,ha\na,mine\nb,yours\n")
	notes := []map[string]string{{"code": "cut", "message": "it was cut"}}
	table := written(t, "csv",
		Output(rows[0], dataset.Field{Name: "scores", Value: dataset.Fields{{Name: "ns", Value: 0.25}}}, dataset.Field{Name: "notes", Value: notes}, dataset.Field{Name: "signature", Value: "s"}).Without("id", "model"),
		Output(rows[1], dataset.Field{Name: "scores", Value: dataset.Fields{{Name: "ha", Value: 0.5}, {Name: "ns", Value: 1}}}, dataset.Field{Name: "notes", Value: []int{}}, dataset.Field{Name: "signature", Value: "s"}).Without("id", "model"))
	assert.Equal(t, "candidate,input_ha,format,article_key,judged,ha,ns,notes,signature\na,mine,1,KEY,a,,0.25,cut: it was cut,s\nb,yours,1,KEY,b,0.5,1,,s\n",
		strings.ReplaceAll(table, rows[0].Key(), "KEY"))

	italian := strings.NewReplacer(",", ";", ".", ",").Replace(table)
	back := mustRead(t, italian)[1]
	assert.Equal(t, `{"ha":0.5,"ns":1}`, Output(back).Text("scores"))
	back.Candidate = "edited"
	assert.Nil(t, Output(back).Get("scores"), "scores of another headline")
}

func FuzzOutputReadsBack(f *testing.F) {
	for _, seed := range []string{
		`{"title":"a","candidate":"=b","o":{"a":["}"]}}`, `[{"headline":"a"},{"title":"\u00e0"}]`,
		"sep=;\nx\ntitle;text\n\"a\"\"\";b\n", "title\r'-a\r", "title,format,article_key,judged,ha,notes,signature\na,1,k,a,1,,s",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		rows, err := readString(dataset.Options{Skip: func(error) {}}, content)
		if err != nil || len(rows) == 0 {
			return
		}
		assert.Equal(t, essence(rows), essence(mustRead(t, written(t, "jsonl", outputs(rows)...))))
		written(t, "csv", outputs(rows)...)
	})
}
