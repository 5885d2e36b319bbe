// Package schema lays out a row with its results, as scored, checked and run files hold it:
// the input's columns, then a stamp, then the results.
package schema

import (
	"slices"
	"strings"

	"gattina/dataset"
	"gattina/internal/text"
)

// The stamp says which texts the results are about.
const (
	Format = "format"
	Key    = "article_key"
	Judged = "judged" // the prepared headline
)

// The columns of the results.
const (
	Scores    = "scores"
	Notes     = "notes"
	Signature = "signature"
	Findings  = "findings"
)

// Results lists the columns of the results in their order.
var Results = []string{Scores, Notes, Signature, Findings}

// Fields returns a row's columns such that those named in [Results] hold our
// results, as JSON Lines has them. A user's column of such a name gets the prefix "input_".
func Fields(row dataset.Row) dataset.Fields {
	fields := slices.Clone(row.Fields)
	for i, field := range fields {
		name := strings.ToLower(strings.TrimSpace(field.Name))
		if name != Judged && !slices.Contains(Results, name) {
			continue
		}
		for taken := !row.Fields.Stamped(); taken; taken = fields.Has(name) {
			name = "input_" + name
		}
		fields[i].Name = name
	}
	return gatherScores(fields)
}

// Output returns the row as we write it, with the given fields after its stamp. Results that
// the row came with stay, unless its texts have changed since or one is given as nil.
func Output(row dataset.Row, given ...dataset.Field) dataset.Fields {
	row.Fields = Fields(row)
	key, judged := row.Key(), text.Headline(row.Headline())
	results := dataset.Fields(given)
	if row.Fields.Text(Key) == key && row.Fields.Text(Judged) == judged && !row.Failed() {
		results = row.Fields.With(given...)
	}
	out := append(row.Input().Without(Format, Key, Judged).Without(Results...),
		dataset.Field{Name: Format, Value: dataset.Version}, dataset.Field{Name: Key, Value: key}, dataset.Field{Name: Judged, Value: judged})
	out = out.With(dataset.Fields(given).Without(Results...)...)
	for _, name := range Results {
		if value := results.Get(name); value != nil {
			out = append(out, dataset.Field{Name: name, Value: forTables(name, value)})
		}
	}
	return out
}
