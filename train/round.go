package train

import (
	"context"
	"slices"
	"strings"

	"gattina/internal/head"
	"gattina/internal/lexical"
	"gattina/internal/text"
)

// A round holds the headlines that meet one article.
type round struct {
	head                      *head.Head
	own, stranger             *head.Pair
	other                     *head.Pair // one of the Others, if there are any
	rivals                    []*head.Pair
	buriedOwn, buriedRival    *head.Pair // with other stories before the article
	nameless                  *head.Pair // the own title without names and numbers
	reworded, rewordedStrange *head.Pair // that and the stranger's, with most of their words changed
}

func (a *archive) newRound(h *head.Head, i int) *round {
	own, stranger := a.articles[i], a.articles[(i+1)%len(a.articles)]
	story := strings.TrimSpace(text.WithoutHeading(own.Text, own.Title))
	plain, buried := h.NewArticle(story), h.NewArticle(a.clutter()+story)
	meet := func(s string) *head.Pair { return h.NewPair(lexical.NewHeadline(s), plain) }
	r := &round{
		head: h, own: meet(own.Title), stranger: meet(stranger.Title),
		rivals:      each(a.rivals[i], func(j int) *head.Pair { return meet(a.articles[j].Title) }),
		buriedOwn:   h.NewPair(lexical.NewHeadline(own.Title), buried),
		buriedRival: h.NewPair(lexical.NewHeadline(a.articles[a.rivals[i][0]].Title), buried),
	}
	if len(own.Others) > 0 {
		r.other = meet(pick(a.random, own.Others)) // one, since each costs the encoder's time
	}
	if ours, theirs := withoutNames(own.Title), withoutNames(stranger.Title); a.Encoder != nil && ours != nil && theirs != nil && i%2 == 0 {
		r.nameless = h.NewPair(ours, plain)
		r.reworded, r.rewordedStrange = h.NewPair(a.reworded(ours), plain), h.NewPair(a.reworded(theirs), plain)
	}
	return r
}

// clutter returns other stories, such as a page or a live blog puts before an article.
func (a *archive) clutter() (s string) {
	for size := 1200 + a.random.IntN(3500); len(s) < size; {
		other := pick(a.random, a.articles).Text
		s += other[:min(len(other), size)] + "\n\n"
	}
	return s
}

// withoutNames drops a title's names and numbers. It returns nil if too little is left to tell the story.
func withoutNames(title string) lexical.Headline {
	const leastWords = 4
	h := slices.DeleteFunc(lexical.NewHeadline(title), func(t lexical.Token) bool { return t.Shape != lexical.LowerCase && t.Text != "'" })
	if h.Count(func(t lexical.Token) bool { return !lexical.IsLittle(t.Lower) }) < leastWords {
		return nil
	}
	return h
}

// reworded imitates the words of a paraphrase, which archives lack: most give way to those of other titles.
func (a *archive) reworded(h lexical.Headline) lexical.Headline {
	h = slices.Clone(h)
	for i, t := range h {
		if lexical.IsLittle(t.Lower) || a.random.IntN(6) == 0 {
			continue
		}
		for range 8 {
			if other := pick(a.random, lexical.Tokens(pick(a.random, a.articles).Title)); other.Shape == lexical.LowerCase && !lexical.IsLittle(other.Lower) {
				h[i] = other
				break
			}
		}
	}
	return h
}

// compare gives the pairs their cosines. A made-up pair takes that of the real one that it stands for.
func (r *round) compare(ctx context.Context, encoder head.Encoder) error {
	pairs := slices.Concat([]*head.Pair{r.own, r.stranger, r.other, r.nameless}, r.rivals)
	pairs = slices.DeleteFunc(pairs, func(p *head.Pair) bool { return p == nil })
	if err := r.head.Compare(ctx, encoder, pairs); err != nil {
		return err
	}
	take := func(p, from *head.Pair) { p.Cosine, p.TunedCosine = from.Cosine, from.TunedCosine }
	take(r.buriedOwn, r.own)
	take(r.buriedRival, r.rivals[0])
	if r.nameless != nil {
		take(r.reworded, r.nameless)
		take(r.rewordedStrange, r.stranger)
	}
	return nil
}

// contests says which headlines should beat which, and on which side of the boundary they belong.
func (r *round) contests(see func(*head.Pair) *view) []contest {
	own, buried, rivals := see(r.own), see(r.buriedOwn), each(r.rivals, see)
	contests := []contest{
		{own, boundary, 1}, {boundary, see(r.stranger), 0.5},
		{buried, boundary, 0.4}, {buried, see(r.buriedRival), 0.5}, {boundary, see(r.buriedRival), 0.2},
		// A contest each way asks for a draw: clutter should not move the title's score.
		{own, buried, 0.1}, {buried, own, 0.1},
	}
	for _, rival := range rivals {
		contests = append(contests, contest{own, rival, 6 / float64(len(rivals))}, contest{boundary, rival, 0.45 / float64(len(rivals))})
	}
	if r.other != nil {
		other := see(r.other)
		contests = append(contests, contest{other, boundary, 0.3}, contest{other, rivals[0], 0.5})
	}
	if r.nameless != nil {
		contests = append(contests, contest{see(r.reworded), boundary, 2.2}, contest{boundary, see(r.rewordedStrange), 1})
	}
	return contests
}
