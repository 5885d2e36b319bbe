package benchmark

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gattina"
	"gattina/dataset"
	"gattina/internal/text"
)

// A Scored is a row with its result. The result of a failed row is empty.
type Scored struct {
	Row    dataset.Row
	Result gattina.Result
}

// Output returns the row as a line of a scored file.
func (s Scored) Output() dataset.Fields {
	if s.Row.Failed() {
		return s.Row.Output()
	}
	scores := dataset.Fields{}
	for _, metric := range gattina.AllMetrics() {
		if score, ok := s.Result.Scores[metric]; ok {
			scores = append(scores, dataset.Field{Name: string(metric), Value: score})
		}
	}
	s.Row.Fields = withAddedColumns(s.Row.Fields)
	return s.Row.Output(
		dataset.Field{Name: "scores", Value: scores},
		dataset.Field{Name: "notes", Value: append([]gattina.Note{}, s.Result.Notes...)},
		dataset.Field{Name: "signature", Value: s.Result.Signature},
	)
}

// withAddedColumns saves the numbers that someone put among a table's scores, which are read as scores too.
func withAddedColumns(fields dataset.Fields) dataset.Fields {
	if fields.Get("scores") == nil {
		return fields
	}
	var old map[gattina.Metric]json.RawMessage
	_ = fields.Decode("scores", &old) // damaged scores are about to be replaced
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if !slices.Contains(gattina.AllMetrics(), name) && fields.Get(string(name)) == nil {
			fields = fields.With(dataset.Field{Name: string(name), Value: old[name]})
		}
	}
	return fields
}

// Stored returns the result in a row of a scored file. It has no signature if
// the row was never scored, or if its texts were edited afterwards. A damaged
// score is an error.
func Stored(row dataset.Row) (gattina.Result, error) {
	fields := row.Fields
	if fields.Get("scores") == nil || row.Failed() || edited(row) {
		return gattina.Result{}, nil
	}
	var scores map[gattina.Metric]*float64 // pandas writes an absent score as null
	if err := fields.Decode("scores", &scores); err != nil {
		return gattina.Result{}, fmt.Errorf("%s: %w", row.Where(), err)
	}
	result := gattina.Result{Signature: fields.Text("signature"), Scores: map[gattina.Metric]float64{}}
	for metric, score := range scores {
		if score != nil && slices.Contains(gattina.AllMetrics(), metric) { // people add columns of their own
			result.Scores[metric] = *score
		}
	}
	if err := checkStored(fields, result.Scores); err != nil {
		return gattina.Result{}, fmt.Errorf("%s: %w; a spreadsheet may have changed it, so mend it or score the file again", row.Where(), err)
	}
	_ = fields.Decode("notes", &result.Notes) // a table holds them as prose
	return result, nil
}

// checkStored finds a score that we cannot have written. A table's cell that is no
// number stays a column after judged, under its metric's name.
func checkStored(fields dataset.Fields, scores map[gattina.Metric]float64) error {
	const rounding = 1e-6
	results := fields[slices.IndexFunc(fields, func(f dataset.Field) bool { return f.Name == "judged" || f.Name == "scores" }):]
	for _, metric := range gattina.AllMetrics() {
		if cell := strings.TrimSpace(results.Text(string(metric))); cell != "" && cell != "NA" { // R's absent value
			return fmt.Errorf("%s is %.40q, which is not a number", metric, cell)
		}
		if score := scores[metric]; metric.HigherIsBetter() && math.Abs(score) > 1+rounding {
			return fmt.Errorf("%s is %v, which is out of its range", metric, score)
		}
	}
	return nil
}

// edited reports whether a row's texts differ from those that it was scored on, as far as
// its columns tell: to save room, people drop the articles from scored files.
func edited(row dataset.Row) bool {
	key, judged := row.Fields.Text("article_key"), row.Fields.Get("judged")
	return key != "" && row.Text != "" && key != row.Key() ||
		judged != nil && row.Fields.Text("judged") != text.Headline(row.Headline())
}
