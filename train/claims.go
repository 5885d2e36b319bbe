package train

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"gattina/dataset"
	"gattina/internal/text"
)

// A Claim is a headline that is known to be true or false of its article.
type Claim struct {
	Headline, Article string
	Faithful          bool
	// Span holds the wrong words of an unfaithful headline, and Kind names its error. Either may be empty.
	Span, Kind string
	// Key identifies the article, for [Fold].
	Key string
}

func (c Claim) key() string { return cmp.Or(c.Key, c.Article) }

// ReadClaims collects the claims of rows that have a text, a candidate and a column "label",
// which is faithful or unfaithful. A row may instead have two headlines, in columns of those names.
// The column "span" gives the wrong words, and "kind" or "error" the kind of error.
func ReadClaims(rows iter.Seq2[dataset.Row, error]) (claims []Claim, err error) {
	keys := articleKeys{}
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		faithful := Claim{Headline: column(row, "faithful"), Article: row.Text, Faithful: true, Key: keys.of(row)}
		unfaithful := Claim{
			Headline: column(row, "unfaithful"), Article: row.Text, Key: faithful.Key,
			Span: column(row, "span"), Kind: cmp.Or(column(row, "kind"), row.Error),
		}
		var found []Claim
		switch label := column(row, "label"); {
		case strings.EqualFold(label, "faithful"):
			faithful.Headline = row.Headline()
			found = []Claim{faithful}
		case strings.EqualFold(label, "unfaithful"):
			unfaithful.Headline = row.Headline()
			found = []Claim{unfaithful}
		case label == "" && faithful.Headline != "" && unfaithful.Headline != "":
			found = []Claim{faithful, unfaithful}
		default:
			return nil, fmt.Errorf("%s: the column label must say faithful or unfaithful, and it says %.40q", row.Where(), label)
		}
		if slices.ContainsFunc(found, func(c Claim) bool { return !text.HasWords(c.Headline) }) || !text.HasWords(row.Text) {
			return nil, fmt.Errorf("%s: a labelled row needs words in its candidate and in its text", row.Where())
		}
		claims = append(claims, found...)
	}
	return claims, nil
}
