package suggest

import (
	"context"
	"errors"
	"iter"

	"gattina"
	"gattina/benchmark"
	"gattina/check"
	"gattina/dataset"
	"gattina/internal/text"
)

// RankRows is [Rank] for each article of a file. It returns the rows of each article, best first,
// and the articles in the order in which they first come. An article's rows need not be next to
// each other. A row that has no article, or that cannot be judged, becomes a failed row.
//
// rules configure the findings if the scorer gives none.
func RankRows(ctx context.Context, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error], rules check.Options) (articles [][]benchmark.Scored, err error) {
	r := ranker{scorer: scorer}
	if r.rules, err = check.New(rules); err != nil {
		return nil, err
	}
	places := map[string]int{}
	for s, err := range benchmark.Score(ctx, r, rows) {
		if err != nil {
			return nil, err
		}
		if s.Row.Failed() && s.Result.Err == nil {
			s.Result.Err = errors.New(s.Row.Error)
		}
		// Where a file's own titles are the candidates, they are no part of the key.
		key := text.PairKey(s.Row.Text, s.Row.Reference())
		place, known := places[key]
		if !known {
			place, places[key], articles = len(articles), len(articles), append(articles, nil)
		}
		articles[place] = append(articles[place], s)
	}
	for _, candidates := range articles {
		if err := order(candidates, func(s benchmark.Scored) gattina.Result { return s.Result }); err != nil {
			return nil, err
		}
	}
	return articles, nil
}
