package check

import (
	"slices"
	"strings"

	"gattina/internal/italian"
)

// longestOutlet is the most words in an outlet's name: "Il Nuovo Giornale della Val di Sole".
const longestOutlet = 7

// outletTag returns the first token of a closing tag such as "| Il Gazzettino" or "- Fanpage", or the number of tokens.
func outletTag(p *passage) int {
	for i := len(p.tokens) - 1; i >= max(minWords, len(p.tokens)-longestOutlet); i-- {
		gap := p.tokens[i].Gap
		if strings.ContainsAny(gap, "|•·") || slices.ContainsFunc([]string{" - ", " – ", " — "}, func(dash string) bool { return strings.Contains(gap, dash) }) {
			if isOutlet(p, i) {
				return i
			}
			break
		}
	}
	return len(p.tokens)
}

// isOutlet reports whether the words from token first to the end can be an outlet's name.
func isOutlet(p *passage, first int) bool {
	for i := first; i < len(p.tokens); i++ {
		t := p.tokens[i]
		allDay := t.Key == "24" && i > first                                                            // Il Sole 24 Ore
		ofPaper := i == len(p.tokens)-1 && p.at(i-1).Is(italian.Function) && p.at(i-2).IsAny(papers...) // Il Quotidiano del lago
		if !t.Capitalised() && !t.Is(italian.Function) && !allDay && !ofPaper && t.Gap != "." && p.at(i+1).Gap != "." {
			return false
		}
	}
	return true
}

var papers = []string{"corriere", "gazzetta", "gazzettino", "giornale", "quotidiano", "eco", "voce", "notiziario", "messaggero", "tribuna", "cronache"}
