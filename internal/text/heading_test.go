package text

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCDATAKeepsTheWholeText(t *testing.T) {
	assert.Equal(t, "Il museo espone 550 reperti.\nApre oggi.", Article("<![CDATA[Il museo espone 550 reperti. <p>Apre oggi.</p>]]>"))
	assert.Equal(t, "Uno. Due.", Article("<![CDATA[Uno.]]> <![CDATA[Due.]]>"))
	assert.Equal(t, "a[b[0]]> 3", Article("a[b[0]]> 3"))
}

func TestWithoutHeading(t *testing.T) {
	const headline, story = "Il museo riapre con 650 reperti", "Sono esposti 550 reperti."
	for _, heading := range []string{headline, "IL MUSEO RIAPRE, CON 650 REPERTI.", "# " + headline, "Titolo: " + headline, headline + " | L'Eco"} {
		article := heading + "\n" + story
		got := WithoutHeading(article, "", headline)
		assert.Equal(t, story, strings.TrimSpace(got), heading)
		assert.Len(t, got, len(article))
	}
	assert.NotContains(t, WithoutHeading("Cultura\n"+headline+"\n"+story, headline), "650")
	assert.False(t, HasWords(WithoutHeading(headline, headline)))
	for _, article := range []string{headline + ".", story + "\n" + headline + ".", headline + " romani\n" + story} {
		assert.Equal(t, article, WithoutHeading(article, headline))
	}
}

func TestRetypedArticlesPair(t *testing.T) {
	const typed, set = `L'assessore: "Costa 5 euro - per ora..."`, "L’assessore: «\u202fCosta 5\u00a0euro – per ora…»"
	assert.Equal(t, PairKey(typed, "L'ira"), PairKey(set, "L’ira"))
	assert.NotEqual(t, PairKey(typed, ""), PairKey(strings.Replace(typed, "5", "6", 1), ""))
	assert.NotEqual(t, ArticleKey(typed, ""), ArticleKey(set, ""), "stored keys keep their definition")
}
