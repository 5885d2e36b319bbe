package reader

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"strings"
)

//go:embed prompt.txt
var instructions string

// bracketToken matches the control tokens of Mistral's chat templates, such as [INST].
var bracketToken = regexp.MustCompile(`\[(/?[A-Z_]{4,}\])`)

// buildPrompt puts the texts in JSON strings, which nothing in them can end. The encoder escapes "<",
// so a server finds no control token such as <|im_end|> in them. The article comes before the
// headline, so that a server's cache of prompts serves all the headlines of one article.
func buildPrompt(headline, article string) string {
	material, _ := json.Marshal(map[string]string{"article": article, "headline": headline}) // Strings always encode.
	return strings.Replace(instructions, "{material}", bracketToken.ReplaceAllString(string(material), `\u005b$1`), 1)
}
