package check

import (
	"regexp"
	"strings"
	"sync"

	"gattina/internal/italian"
)

var preambleRule = styleRule("preamble", `finds a chat reply round the headline, such as "Ecco un titolo:"`, func(p *passage, _ Thresholds) []fault {
	presents, named := p.tokens[0].IsAny("ecco", "certo", "certamente"), false
	for i, t := range p.tokens {
		expected := t.Is(italian.Function) || t.Numeric() || t.IsAny(preambleWords...)
		switch {
		case named && (p.followsColon(i) || strings.Contains(t.Gap, "\n")):
			return []fault{{kind: Preamble, at: p.extent(0, i-1), message: chatReply}}
		case t.IsAny(textNames...):
			named = true
		case !expected && (!named || !presents): // after "Ecco un titolo", anything may come before the colon
			return nil
		}
	}
	if named && strings.HasSuffix(strings.TrimRight(p.text, " *…._"), ":") {
		return []fault{{kind: Preamble, at: p.extent(0, len(p.tokens)-1), message: chatReply}}
	}
	return nil
})

// A preamble names what it introduces with one of textNames. Its other content words are preambleWords.
var (
	textNames     = []string{"titolo", "titoli", "headline", "title", "sommario", "occhiello", "sottotitolo", "catenaccio"}
	preambleWords = []string{
		"certo", "certamente", "ok", "sure", "here", "is", "the", "s", "for", "this", "article", "articolo", "testo", "notizia", "seo",
		"possibile", "possibili", "proposta", "proposte", "proposto", "propongo", "suggerito", "suggerisco", "suggerimento", "idea", "idee", "opzioni", "opzione",
		"buon", "breve", "conciso", "efficace", "accattivante", "adatto", "giornalistico", "alternativo", "generato", "richiesto", "seguente", "tre", "due",
	}
)

// markup matches an HTML tag, and Markdown's emphasis, headings, code and links.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("</?[a-zA-Z][a-zA-Z0-9]*(?:\\s+[a-z-]+=[^<>]*|\\s*/?)>|(?:^|[\\s:])\\*\\*(?:[^*]+\\*\\*)?|^\\*[^*]+\\*$|__[^_]+__|^#{1,6} |```|\\]\\(http[^)]*\\)")
})

var markupRule = styleRule("markup", "finds Markdown or HTML that was left in the text", func(p *passage, _ Thresholds) []fault {
	if !strings.ContainsAny(p.text, "<*_#`]") {
		return nil
	}
	at := markup().FindStringIndex(p.text)
	if at == nil {
		return nil
	}
	start := at[1] - len(strings.TrimLeft(p.text[at[0]:at[1]], ": \t\n"))
	return []fault{{kind: Markup, at: extent{start, at[1]}, message: strayMarkup}}
})
