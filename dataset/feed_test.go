package dataset

import (
	"encoding/json"
	"html"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"

	"gattina/internal/testenv"
	"gattina/internal/text"
)

// The story is fictional.
const (
	storyTitle = "Mare & città: riapre il museo"
	plainStory = "Il museo della città riapre sabato, dopo due anni di lavori, con 550 reperti.\nIl biglietto costa 8 €, e la domenica si entra gratis."
	marked     = "<p>Il museo della città riapre sabato, dopo due anni di lavori, con <b>550 reperti</b>.</p><p>Il biglietto costa 8 €, e la domenica si entra gratis.</p>"
	rssStart   = `<rss version="2.0" xmlns:c="http://purl.org/rss/1.0/modules/content/" xmlns:media="http://search.yahoo.com/mrss/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.2/" xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/">
<channel><title>eco.example</title><image><title>Logo</title></image>
<wp:author><wp:author_login>red</wp:author_login><wp:author_display_name>Redazione</wp:author_display_name></wp:author>
`
)

func rss(items ...string) string {
	return rssStart + "<item>" + strings.Join(items, "</item>\n<item>") + "</item></channel></rss>"
}

func wxrPost(kind, status, more string) string {
	return "<wp:post_type>" + kind + "</wp:post_type><wp:status>" + status + "</wp:status>" + more
}

func quoted(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

// newsroomFiles holds one story in every format.
func newsroomFiles(t *testing.T) map[string]string {
	title := "<title>" + html.EscapeString(storyTitle) + "</title>"
	item := `<media:title>Foto</media:title>` + title + `<dc:creator>Redazione</dc:creator><description>In breve.</description><c:encoded><![CDATA[` + marked + `]]></c:encoded>`
	atom := func(content string) string {
		return `<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>eco.example</title><author><name>Redazione</name></author><entry>` +
			title + `<summary>In breve.</summary>` + content + `</entry></feed>`
	}
	page := `<!doctype html><html><head><meta charset="utf-8"><meta name="author" content="Redazione"><link rel="canonical" href="https://www.eco.example/museo">` +
		`<title>Riapre con 650 reperti</title></head><body><nav>Cronaca</nav><article><h1>` + html.EscapeString(storyTitle) + `</h1>` + marked +
		`<p>Leggi anche: <a href="/a">Altri 650 reperti</a></p></article></body></html>`
	rest := `{"id":7,"link":"https://eco.example/museo","type":"post","title":{"rendered":"Mare &#038; città: riapre il museo"},"content":{"rendered":` + quoted(marked) +
		`},"excerpt":{"rendered":"<p>Il museo della città riapre [&hellip;]</p>"},"author":3,"meta":[],"_embedded":{"author":[{"name":"Redazione"}]}}`
	windows := func(s string) string {
		s, err := charmap.Windows1252.NewEncoder().String(s)
		require.NoError(t, err)
		return s
	}
	return map[string]string{
		"RSS":                rss(item),
		"RSS, gzipped":       gzipped(rss(item)),
		"RSS after a mark":   "\ufeff\n<?xml version='1.0'?>\n<!-- a -->" + rss(item),
		"RSS in Latin-1":     `<?xml version="1.0" encoding="ISO-8859-1"?>` + windows(rss(item)),
		"RSS, undeclared":    windows(rss(item)),
		"RSS, misdeclared":   `<?xml version="1.0" encoding="ISO-8859-1"?>` + rss(item),
		"RSS 1.0":            `<rdf:RDF xmlns:rdf="r" xmlns="http://purl.org/rss/1.0/"><channel><title>eco.example</title></channel><item>` + strings.ReplaceAll(item, "c:enc", "content:enc") + `</item></rdf:RDF>`,
		"Atom with HTML":     atom(`<content type="html">` + html.EscapeString(marked) + `</content>`),
		"Atom with XHTML":    atom(`<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">` + marked + `</div></content>`),
		"Atom with text":     atom(`<content>` + plainStory + `</content>`),
		"export":             rss(wxrPost("post", "publish", item+"<wp:comment><wp:comment_content>Sono\v650</wp:comment_content></wp:comment>")),
		"classic export":     rss(wxrPost("notizia", "draft", title+"<dc:creator>red</dc:creator><c:encoded><![CDATA[[gallery ids=\"650\"]"+strings.NewReplacer("\n", "\n\n", "550", "<b>550</b>").Replace(plainStory)+"]]></c:encoded>")),
		"REST":               "[" + rest + "]",
		"REST, one post":     rest,
		"page":               page,
		"page in Latin-1":    windows(strings.Replace(page, "utf-8", "iso-8859-1", 1)),
		"page in one file":   "From: <Saved by Blink>\r\nContent-Type: multipart/related; boundary=B\r\n\r\n--B\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n" + strings.ReplaceAll(page, "=", "=3D") + "\r\n--B--\r\n",
		"page with bad byte": strings.Replace(page, "Cronaca", "Citt\xc3", 1),
	}
}

func TestOneStoryInEveryFormat(t *testing.T) {
	for name, content := range newsroomFiles(t) {
		t.Run(name, func(t *testing.T) {
			rows := mustRead(t, Options{Need: []Role{Text}}, content)
			require.Len(t, rows, 1)
			r := rows[0]
			assert.Equal(t, []string{storyTitle, plainStory, "Redazione", "eco.example"}, []string{r.Headline(), text.Article(r.Text), r.Author, r.Source})
			assert.False(t, r.SummaryOnly)
			assert.Empty(t, r.Extras)
			assert.Empty(t, r.Unused)
		})
	}
}

func TestAPageAsAnArticle(t *testing.T) {
	files := newsroomFiles(t)
	files["heavy page"] = strings.Replace(files["page"], "<nav>", "<script>"+strings.Repeat("a", 2<<20)+"</script><nav>", 1)
	for name, content := range files {
		if strings.Contains(name, "page") {
			article, err := ReadText(strings.NewReader(content), "")
			require.NoError(t, err, name)
			assert.Equal(t, plainStory, text.Article(article), name)
		}
	}
}

func TestSummariesAndEmptyStories(t *testing.T) {
	long := strings.Repeat("parola ", wholeWords)
	rows := mustRead(t, Options{}, rss(
		"<title>a</title><description>In breve.</description>",
		"<title>b</title><description>"+long+"</description>",
		"<title>c</title><description>"+long+"[&hellip;]</description>",
		wxrPost("post", "publish", "<title>d</title><excerpt:encoded>In breve.</excerpt:encoded>"),
		`<title>e</title><c:encoded><![CDATA[<img src="foto.jpg" alt="Il museo">]]></c:encoded>`,
		wxrPost("post", "publish", "<title>f</title><c:encoded><![CDATA[<!-- wp:gallery /-->[gallery]]]></c:encoded>"),
	))
	for i, want := range [][2]bool{{true, true}, {true, false}, {true, true}, {true, true}, {false, false}, {false, false}} {
		assert.Equal(t, want, [2]bool{text.HasWords(text.Article(rows[i].Text)), rows[i].SummaryOnly}, rows[i].Title)
	}
	assert.True(t, mustRead(t, Options{}, written(t, "csv", rows[0].Fields))[0].SummaryOnly, "it reads back")
}

func TestFieldsOfPosts(t *testing.T) {
	meta := func(key, value string) string {
		return "<wp:postmeta><wp:meta_key>" + key + "</wp:meta_key><wp:meta_value>" + value + "</wp:meta_value></wp:postmeta>"
	}
	want := []Extra{{Kicker, "occhiello", "Cultura"}, {SEOTitle, "seo_title", "Museo aperto"}, {Standfirst, "excerpt", "Sei sale."}}
	export := rss(wxrPost("post", "publish", "<title>t</title><c:encoded>Apre.</c:encoded><excerpt:encoded>Sei sale.</excerpt:encoded>"+
		meta("occhiello", "Cultura")+meta("_occhiello", "field_12")+meta("_yoast_wpseo_title", "Museo aperto %%sep%% %%sitename%%")+meta("rank_math_title", "%title%")))
	assert.Equal(t, want, mustRead(t, Options{}, export)[0].Extras)

	const reply = `[{"title":{"rendered":"t"},"content":{"rendered":"Apre."},"excerpt":{"rendered":"<p>Sei sale.</p>"},` +
		`"acf":{"occhiello":"Cultura","breve":"b"},"meta":{"_yoast_wpseo_title":"Museo aperto"}}]`
	assert.ElementsMatch(t, want, mustRead(t, Options{}, reply)[0].Extras)
	assert.Contains(t, mustRead(t, Options{Columns: map[Role]string{Push: "acf.breve"}}, reply)[0].Extras, Extra{Push, "push", "b"})
	row := mustRead(t, Options{Columns: map[Role]string{Title: "title.rendered", Text: "content.rendered"}}, reply)[0]
	assert.Equal(t, []string{"t", "Apre."}, []string{row.Title, row.Text})
}

func readCounting(t *testing.T, paths ...string) ([]Row, map[string]int) {
	t.Helper()
	left := map[string]int{}
	rows, err := ReadAll(Options{LeftOut: func(kind string) { left[kind]++ }}, paths...)
	require.NoError(t, err)
	return rows, left
}

func TestAFolderAndWhatIsLeftOut(t *testing.T) {
	files, folder := newsroomFiles(t), t.TempDir()
	for name, content := range map[string]string{
		"a.html": files["page"], "a_files/frame.html": "<html>", "b/feed": files["RSS"], "b/reply.json": files["REST"], "c.txt": "titolo\ttesto\nt\ta\n",
		"empty.rss": rssStart + "</channel></rss>", "media.json": `[{"type":"attachment","title":{"rendered":"Foto"}}]`,
		"export.xml":  rss(wxrPost("attachment", "inherit", ""), wxrPost("nav_menu_item", "publish", ""), wxrPost("post", "trash", ""), wxrPost("page", "publish", "")),
		"sitemap.xml": "<urlset></urlset>", "LEGGIMI.txt": "Pagine salvate.", "foto.jpg": "\xff\xd8", ".DS_Store": "",
	} {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
	rows, left := readCounting(t, folder)
	require.Len(t, rows, 4)
	assert.Equal(t, []string{"a.html", filepath.Join(folder, "b", "feed"), "7", "t"}, []string{rows[0].ID, rows[1].File, rows[2].ID, rows[3].Title})
	assert.Equal(t, map[string]int{"attachment": 2, "menu item": 1, "binned post": 1, "page": 1, otherFile: 4, "other folder": 1}, left)

	_, err := ReadAll(Options{}, filepath.Join(folder, "export.xml"))
	assert.ErrorContains(t, err, "no story")
}

func TestBrokenXMLIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		rssStart + "<item><title>a":                                                 "stdin:5: broken XML: the file is cut off",
		rss("<title>a</title>", "<title>a</titolo>"):                                "stdin:6: broken XML: element <title> closed by </titolo>",
		`<!DOCTYPE rss [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>` + rss("&b;"):      "invalid character entity &b;",
		`<!DOCTYPE rss [<!ENTITY file SYSTEM "secret.txt">]>` + rss("&file;"):       "invalid character entity &file;",
		`<?xml version="1.0" encoding="UTF-8"?>` + rss("<title>Citt\xe0 a</title>"): "--encoding windows-1252",
		`<?xml version="1.0"?><urlset></urlset>`:                                    "no RSS or Atom feed",
		rss("<description>" + strings.Repeat("a", 1<<20+1) + "</description>"):      "1 MiB",
	} {
		_, err := readString(Options{}, content)
		assert.ErrorContains(t, err, want, "%.60q", content)
	}
	for _, c := range []struct{ start, then string }{
		{"<rss>", "<a>"}, {"<rss><item><title>", "a"}, {"<rss><item><title>", "<![CDATA[" + strings.Repeat("a", 999) + "]]>"}, {"<rss><!--", "a"}, {"<html>", "a"},
	} {
		_, err := ReadAll(Options{Stdin: io.MultiReader(strings.NewReader(c.start), endless(c.then))}, "-")
		assert.ErrorContains(t, err, "limit", "%.30q", c)
	}
}

func TestAnExportStreams(t *testing.T) {
	item := "<item>" + wxrPost("post", "publish", "<title>t</title><c:encoded><![CDATA["+marked+"]]></c:encoded>") + "</item>"
	heap := func() int {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc)
	}
	n, early := 0, 0
	for _, err := range Read(Options{Stdin: io.MultiReader(strings.NewReader(rssStart), endless(item))}, "-") {
		require.NoError(t, err)
		if n++; n == 3_000 {
			early = heap()
		} else if n == 30_000 {
			assert.Less(t, heap()-early, 500_000)
			break
		}
	}
}

func TestPublicFeeds(t *testing.T) {
	for name, items := range map[string]int{
		"content-encoded.rss": 7, "encoding.rss": 40, "guardian.rss": 55, "heise.atom": 15, "instant-article.rss": 1,
		"rss-1.rss": 69, "uolNoticias.rss": 15, "wordpress-export.xml": 58,
	} {
		rows, left := readCounting(t, testenv.Data(t, "feeds/"+name))
		assert.Equal(t, items, len(rows), name)
		if len(left) > 0 {
			assert.Equal(t, map[string]int{"page": 21, "attachment": 37, "menu item": 70}, left)
		}
	}
}
