package check

import (
	"slices"

	"gattina/internal/clickbait"
)

var baits = message{"it reads as clickbait: say the news, and do not tease it", "sembra un titolo acchiappaclic: meglio dare la notizia che farla attendere"}

// clickbaitRule asks a model that was fitted on Italian headlines, so it leaves other texts alone.
// It runs after the rules that recognise those.
var clickbaitRule = rule{"clickbait", "finds a headline that withholds its news or baits the reader", func(p *Pass) {
	unlikeHeadline := func(f Finding) bool { return slices.Contains([]Kind{Empty, TooShort, Preamble, NotItalian}, f.Kind) }
	if p.Field != Kicker && p.Field != Standfirst && len(p.head.tokens) >= shortestBait && !slices.ContainsFunc(p.Findings, unlikeHeadline) && clickbait.Is(p.Headline) {
		p.report([]fault{{kind: Clickbait, at: extent{0, len(p.Headline)}, message: baits}})
	}
}}

// shortestBait is the number of words below which the model has too little to go on.
const shortestBait = 4
