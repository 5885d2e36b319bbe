package benchmark

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"gattina/dataset"
	"gattina/internal/text"
)

const (
	extremes      = 3  // best headlines of a model, and worst
	blindArticles = 10 // in the blind sample
)

// A pick is a row whose texts are kept.
type pick struct {
	order                         float64
	key, headline, title, article string
}

func comparePicks(a, b pick) int {
	return cmp.Or(cmp.Compare(a.order, b.order), strings.Compare(a.key, b.key), strings.Compare(a.headline, b.headline),
		strings.Compare(a.title, b.title), strings.Compare(a.article, b.article))
}

// A shortlist holds the least picks that it was offered, in order, one for each article.
type shortlist []pick

// with returns the list after p was offered to it.
func (s shortlist) with(p pick, size int) shortlist {
	if len(s) == size && comparePicks(p, s[size-1]) >= 0 {
		return s
	}
	if i := slices.IndexFunc(s, func(q pick) bool { return q.key == p.key }); i >= 0 {
		if comparePicks(p, s[i]) >= 0 {
			return s
		}
		s = slices.Delete(s, i, i+1)
	}
	i, _ := slices.BinarySearchFunc(s, p, comparePicks)
	s = slices.Insert(s, i, p)
	return s[:min(len(s), size)]
}

// keepTexts offers a row to the model's sample, and to its lists of extremes.
func (l *ledger) keepTexts(model *modelRows, key string, s Scored) {
	p := pick{key: key, headline: s.Row.Headline(), title: s.Row.Title, article: s.Row.Text}
	if text.HasWords(p.article) {
		model.sample = model.sample.with(p, max(l.opts.Controls, blindArticles))
	}
	for metric, score := range s.Result.Scores {
		if l.opts.Exhibits && canRank(metric) {
			p.order = merit(metric, score)
			model.worst[metric] = model.worst[metric].with(p, 2*extremes) // with spares, for any that are among the best too
			p.order = -p.order
			model.best[metric] = model.best[metric].with(p, extremes)
		}
	}
}

// sample returns the sampled articles of all the models that are in scope.
func (l *ledger) sample(in scope, size int) (sample shortlist) {
	for _, model := range l.models {
		for _, p := range model.sample {
			if a := l.articles[p.key]; in.has(a) {
				p.key = a.key
				sample = sample.with(p, size)
			}
		}
	}
	for i, p := range sample {
		sample[i].title, sample[i].article = text.Article(p.title), text.Article(p.article)
	}
	return sample
}

func (l *ledger) addExhibits(c *Comparison, in scope) {
	for i, s := range c.Models {
		// A model with few headlines has them split in two, so that none is in both lists.
		best, worst := l.models[s.Name].best[c.By], l.models[s.Name].worst[c.By]
		best = best[:(len(worst)+1)/2]
		worst = slices.DeleteFunc(worst, func(p pick) bool {
			return slices.ContainsFunc(best, func(q pick) bool { return q.key == p.key && q.headline == p.headline })
		})
		c.Models[i].Best = l.exhibits(best, merit(c.By, -1))
		c.Models[i].Worst = l.exhibits(worst[:min(len(worst), extremes)], merit(c.By, 1))
	}
	c.Blind = l.blindSample(in)
}

// exhibits returns a list of extremes, whose orders are the scores times sign.
func (l *ledger) exhibits(list shortlist, sign float64) (exhibits []Exhibit) {
	for _, p := range list {
		exhibits = append(exhibits, Exhibit{
			Headline: text.Headline(p.headline), Title: text.Article(p.title), Article: text.Article(p.article),
			Source: l.articles[p.key].source, Score: sign * p.order,
		})
	}
	return exhibits
}

func (l *ledger) blindSample(in scope) (articles []BlindArticle) {
	for _, p := range l.sample(in, blindArticles) {
		var headlines []BlindHeadline
		for _, model := range l.models {
			if e, ok := model.find(p.key); ok {
				headlines = append(headlines, BlindHeadline{e.headline, model.name})
			}
		}
		title := BlindHeadline{clipHeadline(p.title), humanTitle}
		if text.HasWords(p.title) && !slices.Contains(headlines, BlindHeadline{title.Headline, dataset.HumanModel}) {
			headlines = append(headlines, title)
		}
		lot := func(h BlindHeadline) string {
			hash := sha256.Sum256([]byte(p.key + h.Author + h.Headline))
			return string(hash[:])
		}
		slices.SortFunc(headlines, func(a, b BlindHeadline) int { return strings.Compare(lot(a), lot(b)) })
		articles = append(articles, BlindArticle{p.article, headlines})
	}
	return articles
}

// clipHeadline copies a headline, up to a length that only a runaway reply has.
func clipHeadline(headline string) string { return clip(headline, 300) }
