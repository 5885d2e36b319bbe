package dataset

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func readString(opts Options, content string) ([]Row, error) {
	opts.Stdin = strings.NewReader(content)
	return ReadAll(opts, "-")
}

func mustRead(t *testing.T, opts Options, content string) []Row {
	t.Helper()
	rows, err := readString(opts, content)
	require.NoError(t, err)
	return rows
}

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func gzipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, s)
	w.Close()
	return b.String()
}

// essence is what a result depends on.
func essence(rows []Row) (all [][]string) {
	for _, r := range rows {
		all = append(all, []string{r.ID, r.Model, r.Headline(), r.Reference(), r.Text, r.Error})
	}
	return all
}

func TestOrdinaryFormsGiveTheCleanResult(t *testing.T) {
	const (
		first  = `{"id":7,"title":"Città","text":"Uno, due;\n\"tre\"","candidate":"Più sale"}`
		second = `{"id":8,"title":"Ponte","text":"Chiude","candidate":null}`
		cells  = "7,Città,\"Uno, due;\n\"\"tre\"\"\",Più sale\n8,Ponte,Chiude,\n"
		table  = "id,title,text,candidate\n" + cells
	)
	separated := func(c string) string { return strings.ReplaceAll(strings.ReplaceAll(table, ",", c), "Uno"+c, "Uno,") }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(separated("\t"))
	require.NoError(t, err)
	want := [][]string{{"7", "stdin", "Più sale", "Città", "Uno, due;\n\"tre\"", ""}, {"8", "stdin", "", "Ponte", "Chiude", ""}}

	for name, content := range map[string]string{
		"JSON Lines":        first + "\n" + second,
		"blank lines":       "\n" + first + "\r\n \r\n" + second + "\n\n",
		"joined with marks": "\ufeff" + first + "\n\ufeff" + second,
		"no candidate key":  first + "\n" + strings.Replace(second, `,"candidate":null`, "", 1),
		"array":             " [\n" + first + ",\n" + second + "]\n",
		"jq":                "{\n" + first[1:] + "\n{\n" + second[1:],
		"gzipped JSON":      gzipped(first+"\n") + gzipped(second),
		"CSV":               table,
		"gzipped CSV":       gzipped(table),
		"byte-order mark":   "\ufeff" + table,
		"CRLF":              strings.ReplaceAll(table, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(table, "\n", "\r"),
		"semicolons":        separated(";"),
		"sep line":          "sep=;\n" + separated(";"),
		"Unicode text":      utf16,
		"title rows":        "Rassegna \"marzo, 2025\n\nFonte;ANSA;;\n;;;\n" + separated(";"),
		"blank rows":        table + ",,,\n\n  \n",
		"header again":      table + "id,title,text,candidate\n",
		"other names":       " ID , Titolo,\"ARTICOLO\",Prediction \n" + cells,
		"headline":          "id,title,body,Headline\n" + cells,
		"headline as title": "id,headline,testo,generated\n" + cells,
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, want, essence(mustRead(t, Options{}, content))) })
	}
}

func TestLooseTables(t *testing.T) {
	assert.Equal(t, "Roma, piove; ancora", mustRead(t, Options{}, "titolo\nRoma, piove; ancora\n")[0].Headline())
	assert.Equal(t, `Il "re" è nudo`, mustRead(t, Options{}, "id\ttitle\n1\tIl \"re\" è nudo\n")[0].Headline())
	assert.Equal(t, "abc", mustRead(t, Options{}, "title,text,text (continued),text (continued)\nUno,a,b,c\n")[0].Text)
	const quoting = `"Più impegno", dice il ministro`
	assert.Equal(t, quoting, mustRead(t, Options{}, "titolo\r\n"+quoting+"\r\nPiove\r\n")[0].Headline())
	assert.Equal(t, quoting, mustRead(t, Options{}, "text\ttitle\nIl \"re\"\t"+quoting+"\n")[0].Headline())
	for _, none := range []string{"FALSE", "0", "NA", "NULL"} {
		assert.False(t, mustRead(t, Options{}, "candidate,error\nPiove,"+none)[0].Failed(), none)
	}
	long := strings.Repeat("parola ", 149_000)
	assert.Equal(t, long, mustRead(t, Options{}, "title,text\nUno,"+long+"\n")[0].Text)
	assert.Equal(t, long, mustRead(t, Options{}, `{"title":"Uno","text":"`+long+`"}`)[0].Text)
}

func TestEncoding(t *testing.T) {
	const content = "title\nRoma\nCitt\xe0 a 8 \x80\n"
	_, err := readString(Options{}, content)
	assert.EqualError(t, err, "stdin:3: the text is not UTF-8; name its encoding, as in --encoding windows-1252")
	_, err = readString(Options{Encoding: "utf-8"}, content)
	assert.ErrorContains(t, err, "not UTF-8")
	assert.Equal(t, "Città a 8 €", mustRead(t, Options{Encoding: "Windows-1252"}, content)[1].Title)
	assert.Equal(t, "Città", mustRead(t, Options{Encoding: "latin1"}, "\ufefftitle\nCittà\n")[0].Title, "a mark outranks the option")
	_, err = readString(Options{Encoding: "klingon"}, content)
	assert.ErrorContains(t, err, "unknown encoding")

	article, err := ReadText(strings.NewReader("\xff\xfeC\x00\xe0\x00"), "")
	require.NoError(t, err)
	assert.Equal(t, "Cà", article)
	_, err = ReadText(endless("a"), "")
	assert.ErrorContains(t, err, "1 MiB")
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	const good = `{"title":"a","candidate":"b"}` + "\n"
	for content, want := range map[string]string{
		"":                                 "stdin: the file has no rows",
		"title,text\n":                     "stdin: the file has no rows",
		"nome,pezzo\na,b\n":                `stdin:2: no headline column (found "nome", "pezzo"); name it with --column candidate=NAME`,
		"Ieri, a Roma, pioveva.\nOggi no.": "stdin:2: no headline column",
		"title\ttext\na\t\"b \"\"c\"\" d":  "stdin:2: broken quotes",
		`{"title":{"0":"a","1":"b"}}`:      `orient="records"`,
		"title,Titolo\na,b\n":              `stdin:2: columns "title" and "Titolo" both hold the title`,
		"title,candidate,headline\na,b,c":  `columns "candidate" and "headline" both hold the candidate`,
		"title,model,output\na,gpt,b\n":    `stdin:2: the model is "gpt", but there is no candidate column`,
		"title,text\n\"a\nb\",c\nd,e,f\n":  "stdin:4: the row has 3 cells and the header 2",
		"title,text\na,b\n\nc":             "stdin:4: the row has 1 of the header's 2 cells",
		"title,text\na,\"b\nc,d\n":         "stdin:2: broken quotes",
		"title,text\na\"b,\"c\nd\"\n":      "stdin:2: broken quotes",
		"t\x00i\x00t\x00l\x00e\x00\n\x00":  "--encoding utf-16le",
		good + "\n" + `{"title":"a`:        "stdin:3: broken JSON: the row is cut off",
		good + `{"title":NaN}`:             "stdin:2: broken JSON: NaN",
		good + `["a"]`:                     "stdin:2: a row must be a JSON object",
		good + `{"version":3}`:             "stdin:2: the row has no article and no headline",
		good + `{"candidate":["b"]}`:       "--column candidate=candidate.0",
		`{"title":"a"}` + "\n" + good:      "stdin:2: the row has a candidate or an error, but the first rows had no such column",
		"[\n" + good + ",\n" + `{"title"}`: "stdin:4: broken JSON",
		"[" + good:                         "cut off",
		"[" + good + "] []":                "more after the JSON array",
		gzipped(good)[:25]:                 "gzip data is cut off",
		"PAR1....":                         "Options.Formats",
		"\xd0\xcf\x11\xe0....":             "old .xls",

		`{"title":"a","format":2,"article_key":"k"}`:             "stdin:1: the row has format 2, and this gattina reads up to format 1",
		`{"title":"` + strings.Repeat("a", 64<<10+1) + `"}`:      "64 KiB",
		"title,text\na," + strings.Repeat("a", 1<<20+1):          "1 MiB",
		good + `{"title":` + strings.Repeat("[", 100_000):        "stdin:2: the JSON is nested deeper than the limit",
		strings.Repeat("[", 100_000):                             "nested deeper than the limit",
		"title,text\na,b" + strings.Repeat(",", maxColumns) + "": "limit of 16384 columns",
	} {
		_, err := readString(Options{}, content)
		assert.ErrorContains(t, err, want, "%.60q", content)
	}
	_, err := readString(Options{Need: []Role{Text}}, "titolo,pezzo\na,b\n")
	assert.EqualError(t, err, `stdin:2: no article column (found "titolo", "pezzo"); name it with --column text=NAME`)
	_, err = readString(Options{NeedText: true}, "titolo,pezzo\na,b\n")
	assert.ErrorContains(t, err, `no article column (of unused columns, found "pezzo")`)
	_, err = ReadAll(Options{}, "missing.csv")
	assert.ErrorIs(t, err, os.ErrNotExist)
	_, err = ReadAll(Options{}, t.TempDir())
	assert.ErrorContains(t, err, "no story and no row")
}

// endless repeats its text for ever, so only a limit can end a reading.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), max(len(p)/len(e), 1))), nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	for _, c := range []struct{ start, then string }{
		{"", "\x00"}, {"", " "}, {"", "\n"}, {`{"text":"`, "a"}, {`{"title":"a"}`, "\n"}, {`[{"text":"`, "a"}, {"[", " "},
		{"title,text\n", "a"}, {"title,text\n", "\n"}, {"title,text\n", ",\n"}, {"title,text\n", ","}, {"title,text\na,\"", "b\n"},
	} {
		_, err := ReadAll(Options{Stdin: io.MultiReader(strings.NewReader(c.start), endless(c.then))}, "-")
		assert.ErrorContains(t, err, "limit", "%q", c)
	}
}

func TestSkip(t *testing.T) {
	huge := strings.Repeat("a", MaxRow+1)
	for _, content := range []string{
		"{broken\n{\"title\":\"a\"}\n{\"title\":\"" + huge + "\"}\n{\"title\":\"b\"}",
		"title,text\n\"x\"y,z\na,\n\xe0,\nb,\n",
	} {
		var skipped []error
		rows, err := ReadAll(Options{Skip: func(err error) { skipped = append(skipped, err) }}, save(t, "f", content))
		require.NoError(t, err)
		assert.Equal(t, [][]string{{"2", "human", "a", "", "", ""}, {"4", "human", "b", "", "", ""}}, essence(rows))
		assert.Len(t, skipped, 2)
	}
	_, err := readString(Options{Skip: func(error) {}}, "title,model\na,gpt\n")
	assert.Error(t, err, "a fault of the whole file is not a bad row")
}

func TestTitlesAreJudgedWithoutCandidates(t *testing.T) {
	row := mustRead(t, Options{}, `{"Title":"a","Source":"ansa","Date":"1/3/25","URL":"u","Text":"b","ID":4,"output":"c"}`)[0]
	assert.Equal(t, [][]string{{"4", "human", "a", "", "b", ""}}, essence([]Row{row}))
	assert.Equal(t, []string{"Date", "URL", "output"}, row.Unused)
}

func TestRowsMayLeaveColumnsOut(t *testing.T) {
	rows, err := ReadAll(Options{}, save(t, "run.v2.jsonl", `{"headline":"a"}
{"title":"t","error":"timeout"}
{"title":"t","headline":"b","error":false}
{"id":"x","headline":"c"}`))
	require.NoError(t, err)
	assert.Equal(t, [][]string{
		{"1", "run.v2", "a", "", "", ""}, {"2", "run.v2", "", "t", "", "timeout"},
		{"3", "run.v2", "b", "t", "", ""}, {"x", "run.v2", "c", "", "", ""},
	}, essence(rows))
}

func TestFilesOfOneNameAreTwoModels(t *testing.T) {
	a, b := save(t, "run.csv", "candidate\na\n"), save(t, "run.csv", "candidate\nb\n")
	rows, err := ReadAll(Options{}, a, b)
	require.NoError(t, err)
	assert.Equal(t, []string{a, b}, []string{rows[0].Model, rows[1].Model})
}

func TestColumns(t *testing.T) {
	opts := Options{Columns: map[Role]string{Candidate: "filtered_resps.0", Text: "Doc.text", Title: "a.b", Error: ""}}
	row := mustRead(t, opts, `{"doc":{"Text":"x"},"filtered_resps":["y"],"a.b":"z","candidate":"old","error":"kind"}`)[0]
	assert.Equal(t, [][]string{{"1", "stdin", "y", "z", "x", ""}}, essence([]Row{row}))
	assert.Equal(t, []string{"doc", "filtered_resps", "title", "input_candidate", "input_error", "text", "candidate", "id", "model"}, row.Input().names())

	opts = Options{Columns: map[Role]string{Candidate: "r.1"}}
	assert.Equal(t, "b", mustRead(t, opts, "Nota\nn;r\n1;\"[\"\"a\"\",\"\"b\"\"]\"\n")[0].Candidate)
	_, err := readString(opts, `{"r":["a"]}`)
	assert.ErrorContains(t, err, `"r" has no item "1"`)
	_, err = readString(opts, `{"candidate":"a"}`)
	assert.ErrorContains(t, err, `no column "r.1"`)
}

func TestClean(t *testing.T) {
	rows := mustRead(t, Options{Clean: func(s string) (string, error) {
		if s == "<think>" {
			return "", errors.New("never closed")
		}
		return strings.Trim(s, "*"), nil
	}}, "candidate\n**a**\n<think>\n")
	assert.Equal(t, "a", rows[0].Input().Text("candidate"))
	assert.Equal(t, "**a**", rows[0].Input().Text("raw_candidate"))
	assert.Equal(t, "never closed", rows[1].Input().Text("error"))
}

func TestAPipeIsAnsweredLineByLine(t *testing.T) {
	for _, start := range []string{`{"title":"a"}` + "\n", "title,text\na,b\n"} {
		r, w := io.Pipe()
		go func() { _, _ = io.WriteString(w, start) }()
		for row, err := range Read(Options{Stdin: r}, "-") {
			require.NoError(t, err)
			assert.Equal(t, "a", row.Title)
			break
		}
	}
}

func BenchmarkRead(b *testing.B) {
	article := strings.Repeat("Il museo della città riapre sabato. ", 80)
	for name, content := range map[string]string{
		"jsonl": strings.Repeat(`{"title":"Riapre il museo","text":"`+article+`"}`+"\n", 1000),
		"csv":   "title,text\n" + strings.Repeat("Riapre il museo,"+article+"\n", 1000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				_, err := readString(Options{}, content)
				require.NoError(b, err)
			}
		})
	}
}

func TestExtras(t *testing.T) {
	rows := mustRead(t, Options{}, "Occhiello;Titolo;Sommario;catenaccio;push;push;push;Autore;Corpo\nCultura;t;Uno. Due.;;a;b;FALSO;Rossi;c\n")
	want := []Extra{{Kicker, "Occhiello", "Cultura"}, {Standfirst, "Sommario", "Uno. Due."}, {Push, "push", "a"}, {Push, "push_2", "b"}}
	assert.Equal(t, want, rows[0].Extras)
	assert.Equal(t, []string{"Rossi", "c"}, []string{rows[0].Author, rows[0].Text})
	assert.Empty(t, rows[0].Unused)
	assert.Equal(t, want, mustRead(t, Options{}, written(t, "csv", rows[0].Input()))[0].Extras)

	opts := Options{Columns: map[Role]string{Standfirst: "lead,seo.text", Kicker: ""}}
	row := mustRead(t, opts, `{"title":"t","lead":"a","seo":{"text":"b"},"kicker":"k","excerpt":"e","push":true}`)[0]
	want = []Extra{{Standfirst, "standfirst", "a"}, {Standfirst, "standfirst_2", "b"}}
	assert.Equal(t, want, row.Extras)
	assert.Equal(t, want, mustRead(t, Options{}, written(t, "jsonl", row.Input()))[0].Extras)
}

func TestContentYieldsToTheUsualNames(t *testing.T) {
	row := mustRead(t, Options{}, "title,content,body\nt,video,b\n")[0]
	assert.Equal(t, "b", row.Text)
	assert.Equal(t, "video", row.Fields.Text("content"))
	assert.Empty(t, mustRead(t, Options{}, `{"title":"t","content":[{"type":"text"}]}`)[0].Text)
	assert.Empty(t, mustRead(t, Options{}, `{"title":"t","content":"c","format":1,"article_key":"k"}`)[0].Text, "it was scored without an article")
}

func TestUTF8IsNeverDecodedAsAnythingElse(t *testing.T) {
	late := "title\n" + strings.Repeat(strings.Repeat("a", 999)+"\n", 110)
	for _, name := range []string{"windows-1252", "macintosh", "utf-16le"} {
		rows, err := ReadAll(Options{Encoding: name}, save(t, "f", late+"Città"))
		require.NoError(t, err)
		assert.Equal(t, "Città", rows[110].Title, name)
		rows = mustRead(t, Options{Encoding: name}, `{"title":"Città"}`)
		assert.Equal(t, "Città", rows[0].Title, name)
		template, err := ReadText(strings.NewReader("Più città"), name)
		require.NoError(t, err)
		assert.Equal(t, "Più città", template, name)
	}
	// The first accent is late, and its bytes are valid UTF-8 by chance.
	rows, err := ReadAll(Options{Encoding: "windows-1252"}, save(t, "f", late+"PERCH\xc9\x85\nCitt\xe0"))
	require.NoError(t, err)
	assert.Equal(t, []string{"PERCHÉ…", "Città"}, []string{rows[110].Title, rows[111].Title})
	for name, content := range map[string]string{"latin1": "Citt\xe0", "utf-16le": "C\x00i\x00t\x00t\x00\xe0\x00"} {
		article, err := ReadText(strings.NewReader(content), name)
		require.NoError(t, err)
		assert.Equal(t, "Città", article)
	}
}
