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

func outputs(rows []Row) (all []Fields) {
	for _, row := range rows {
		all = append(all, row.Output())
	}
	return all
}

func TestOutputKeepsWhatTheUserGave(t *testing.T) {
	row := mustRead(t, Options{}, `{"Titolo":"t","n":12345678901234567890,"o":{"z": [1.0]},"notes":"mine","format":"video","prediction":" Citt&agrave; <b>"}`)[0]
	assert.Equal(t, `{"title":"t","n":12345678901234567890,"o":{"z":[1.0]},"input_notes":"mine","input_format":"video","candidate":" Citt&agrave; <b>",`+
		`"id":"1","model":"stdin","format":1,"article_key":"`+row.Key()+`","judged":"Città <b>","notes":[]}`+"\n",
		written(t, "jsonl", row.Output(Field{"notes", []int{}})))
}

func TestOurOutputReadsBack(t *testing.T) {
	rows, err := ReadAll(Options{},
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
		again := mustRead(t, Options{}, once)
		assert.Equal(t, essence(rows), essence(again), format)
		assert.Equal(t, once, written(t, format, outputs(again)...), format)
	}
}

func TestFormulasStayText(t *testing.T) {
	row := Fields{{"=a", "=1+1"}, {"b", "-5% in Borsa"}, {"c", -0.5}, {"d", "-3"}, {"e", " +x"}, {"f", "Dormire un po'"}}
	assert.Equal(t, "'=a,b,c,d,e,f\n'=1+1,'-5% in Borsa,-0.5,-3,' +x,Dormire un po'\n", written(t, "csv", row))
	assert.Equal(t, "'=1+1", mustRead(t, Options{}, "title\n'=1+1\n")[0].Title, "the file is not ours")
}

func TestScoresHaveColumnsInATable(t *testing.T) {
	rows := mustRead(t, Options{}, "candidate,ha\na,mine\nb,yours\n")
	notes := []map[string]string{{"code": "cut", "message": "it was cut"}}
	table := written(t, "csv",
		rows[0].Output(Field{"scores", Fields{{"ns", 0.25}}}, Field{"notes", notes}, Field{"signature", "s"}).Without("id", "model"),
		rows[1].Output(Field{"scores", Fields{{"ha", 0.5}, {"ns", 1}}}, Field{"notes", []int{}}, Field{"signature", "s"}).Without("id", "model"))
	assert.Equal(t, "candidate,input_ha,format,article_key,judged,ha,ns,notes,signature\na,mine,1,KEY,a,,0.25,cut: it was cut,s\nb,yours,1,KEY,b,0.5,1,,s\n",
		strings.ReplaceAll(table, rows[0].Key(), "KEY"))

	italian := strings.NewReplacer(",", ";", ".", ",").Replace(table)
	back := mustRead(t, Options{}, italian)[1]
	assert.Equal(t, `{"ha":0.5,"ns":1}`, back.Output().Text("scores"))
	back.Candidate = "edited"
	assert.Nil(t, back.Output().Get("scores"), "scores of another headline")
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

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`{"title":"a","candidate":"=b","o":{"a":["}"]}}`, `[{"headline":"a"},{"title":"\u00e0"}]`,
		"sep=;\nx\ntitle;text\n\"a\"\"\";b\n", "title\r'-a\r", "title,format,article_key,judged,ha,notes,signature\na,1,k,a,1,,s",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		rows, err := readString(Options{Skip: func(error) {}}, content)
		if err != nil || len(rows) == 0 {
			return
		}
		assert.Equal(t, essence(rows), essence(mustRead(t, Options{}, written(t, "jsonl", outputs(rows)...))))
		written(t, "csv", outputs(rows)...)
	})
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
