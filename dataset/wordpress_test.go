package dataset

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gattina/internal/text"
)

func storyOf(r Row) []string { return text.Words(text.Story(r.Text, text.Article(r.Text), r.Title)) }

func TestOnlyThePostsOwnWordsAreItsStory(t *testing.T) {
	const link = `<a href="/ponte">Ponte chiuso, 650 auto in coda</a>`
	for _, part := range []string{
		`[caption id="attachment_1" width="650"]<img src="a.jpg" /> Uno dei 650 reperti[/caption]`,
		`[su_box title="Da non perdere"]` + link + `[/su_box]`,
		`[leggianche]Ponte chiuso, 650 auto in coda[/leggianche]`,
		`[related_posts] [irp posts="650"] [embed]https://eco.example/650[/embed]`,
		`<p style="text-align: center"><b>Leggi anche</b> ` + link + `</p>`,
		"https://eco.example/ponte-chiuso-650-auto/",
		link,
	} {
		source := strings.Replace(plainStory, "\n", "\n\n"+part+"\n\n", 1)
		rows := mustRead(t, Options{}, rss(wxrPost("post", "publish", "<title>a</title><c:encoded><![CDATA["+source+"]]></c:encoded>")))
		assert.Equal(t, text.Words(plainStory), storyOf(rows[0]), part)
	}
	rows := mustRead(t, Options{}, `<feed><entry><title>a</title><content type="xhtml"><div>`+marked+`<p>`+link+`</p></div></content></entry></feed>`)
	assert.Equal(t, text.Words(plainStory), storyOf(rows[0]))

	assert.Equal(t, "La casa [sic] di lui [ride] e [video di Rossi]", text.Article(render("[dropcap]L[/dropcap]a casa [sic] di lui [ride] e [video di Rossi]")))
}

func TestASummaryThatRepeatsTheTitleIsNoStory(t *testing.T) {
	rows := mustRead(t, Options{}, rss("<title>Riapre il museo del mare</title><description>Riapre il museo del mare.</description>"))
	assert.Empty(t, rows[0].Text)
}

func TestSEOTitles(t *testing.T) {
	for fields, want := range map[string]string{
		`"yoast_head_json":{"title":"Museo, si riparte - L'Eco","og_site_name":"L'Eco"}`: "Museo, si riparte",
		`"yoast_head_json":{"title":"Museo - si riparte","og_site_name":"L'Eco"}`:        "Museo - si riparte",
		`"yoast_head_json":{"title":"Riapre il museo - L'Eco","og_site_name":"L'Eco"}`:   "",
		`"meta":{"_yoast_wpseo_title":"%%title%% - L'Eco"}`:                              "",
		`"meta":{"rank_math_title":"%title% con 650 reperti %sep% %sitename%"}`:          "Riapre il museo con 650 reperti",
	} {
		rows := mustRead(t, Options{}, `{"title":{"rendered":"Riapre il museo"},`+fields+`}`)
		assert.Equal(t, want, rows[0].Fields.Text("seo_title"), fields)
	}
	rows := mustRead(t, Options{}, rss(wxrPost("post", "publish", "<title>a</title><wp:postmeta><wp:meta_key>rank_math_title</wp:meta_key>"+
		"<wp:meta_value>Museo, si riparte | eco.example</wp:meta_value></wp:postmeta>")))
	assert.Equal(t, "Museo, si riparte", rows[0].Fields.Text("seo_title"))
}

func TestTheAddressOfAStoryIsNotUnused(t *testing.T) {
	rows := mustRead(t, Options{}, `{"title":"Riapre il museo","url":"https://eco.example/museo","rubrica":"Cultura"}`)
	assert.Equal(t, []string{"rubrica"}, rows[0].Unused)
}
