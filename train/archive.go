package train

import (
	"cmp"
	"iter"
	"strings"

	"gattina/dataset"
	"gattina/internal/text"
)

// ReadArticles collects the articles of rows, such as those of [dataset.Read].
// Rows that repeat an article and its title count once.
func ReadArticles(rows iter.Seq2[dataset.Row, error]) (articles []Article, err error) {
	keys, seen := articleKeys{}, map[string]bool{}
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		if id := row.Key(); !seen[id] {
			seen[id], articles = true, append(articles, Article{Title: row.Title, Text: row.Text, Key: keys.of(row)})
		}
	}
	return articles, nil
}

// ReadTitles collects the headlines of rows. A title is human and a candidate
// is generated, unless its model is "human". In a row with one headline, a
// column "label" overrules that: 1 or "generated", 0 or "human".
func ReadTitles(rows iter.Seq2[dataset.Row, error]) (titles []Title, err error) {
	keys := articleKeys{}
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		var found []Title
		key := keys.of(row)
		if text.HasWords(row.Title) {
			found = append(found, Title{Text: row.Title, Author: row.Source, Key: key})
		}
		if !row.Human && !row.Failed() && text.HasWords(row.Candidate) {
			found = append(found, Title{Text: row.Candidate, Generated: row.Model != dataset.HumanModel, Author: row.Model, Key: key})
		}
		if len(found) == 1 {
			switch strings.ToLower(column(row, "label")) {
			case "1", "1.0", "generated":
				found[0].Generated = true
			case "0", "0.0", "human":
				found[0].Generated = false
			}
		}
		titles = append(titles, found...)
	}
	return titles, nil
}

// articleKeys maps what identifies an article (its text, or with no text its
// title) to its key. That is its URL, if it came with one the first time.
type articleKeys map[string]string

func (k articleKeys) of(row dataset.Row) string {
	id := text.ArticleKey(cmp.Or(row.Text, row.Title, row.Candidate), "")
	if k[id] == "" {
		k[id] = cmp.Or(column(row, "url"), id)
	}
	return k[id]
}

func column(row dataset.Row, name string) string {
	for _, field := range row.Fields {
		if strings.EqualFold(strings.TrimSpace(field.Name), name) {
			return strings.TrimSpace(row.Fields.Text(field.Name))
		}
	}
	return ""
}

// Split sets aside the test fifth, by [Fold], so that an article stays on one side.
func Split[T Article | Title | Claim](all []T) (training, test []T) {
	for _, item := range all {
		if Fold(any(item).(interface{ key() string }).key()) == 0 {
			test = append(test, item)
		} else {
			training = append(training, item)
		}
	}
	return training, test
}
