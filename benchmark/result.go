package benchmark

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gattina"
	"gattina/check"
	"gattina/dataset"
	"gattina/internal/schema"
	"gattina/internal/text"
)

// A Scored is a row with its result. A failed row has no scores and no findings.
type Scored struct {
	Row    dataset.Row
	Result gattina.Result
	// Texts are the headline and then the row's other fields. Only [Check] sets them.
	Texts []Text

	unchecked bool // Check found no article to read
}

// fail makes a failed row of one that could not be judged.
func (s *Scored) fail(err error) {
	s.Row.Error = "not judged: " + err.Error()
	*s = Scored{Row: s.Row, Result: gattina.Result{Err: err}}
}

// Output returns the row as a line of a scored file, or of a checked one if it came from [Check].
func (s Scored) Output() dataset.Fields {
	switch {
	case s.Row.Failed():
		return schema.Output(s.Row)
	case s.Texts != nil:
		return s.checkedOutput()
	}
	scores := dataset.Fields{}
	for _, metric := range inTableOrder(slices.Collect(maps.Keys(s.Result.Scores))) {
		scores = append(scores, dataset.Field{Name: string(metric), Value: s.Result.Scores[metric]})
	}
	s.Row.Fields = s.withoutOldScores()
	results := []dataset.Field{
		{Name: schema.Scores, Value: scores},
		{Name: schema.Notes, Value: append([]gattina.Note{}, s.Result.Notes...)},
		{Name: schema.Signature, Value: s.Result.Signature},
	}
	if s.Result.Findings != nil { // else those that check left stay
		results = append(results, dataset.Field{Name: schema.Findings, Value: s.Result.Findings})
	}
	return schema.Output(s.Row, results...)
}

// withoutOldScores drops the findings that came with a row's old scores. It saves the numbers
// that someone put among a table's scores, which are read as scores too, as columns of their own.
func (s Scored) withoutOldScores() dataset.Fields {
	fields := schema.Fields(s.Row)
	if fields.Get(schema.Scores) == nil {
		return fields
	}
	var old map[gattina.Metric]json.RawMessage
	_ = fields.Decode(schema.Scores, &old) // damaged scores are about to be replaced
	for _, name := range slices.Sorted(maps.Keys(old)) {
		_, renewed := s.Result.Scores[name]
		if !renewed && !slices.Contains(gattina.AllMetrics(), name) && fields.Get(string(name)) == nil {
			fields = fields.With(dataset.Field{Name: string(name), Value: old[name]})
		}
	}
	if bringFindings(old) {
		return fields.Without(schema.Findings)
	}
	return fields
}

// bringFindings reports whether findings were made along with these scores.
func bringFindings[V any](scores map[gattina.Metric]V) bool {
	_, facts := scores[gattina.Facts]
	_, quality := scores[gattina.Quality]
	return facts || quality
}

// A placedFinding tells apart the columns of one field, such as two standfirsts.
type placedFinding struct {
	check.Finding
	Column string `json:"column,omitempty"`
}

// checkedOutput adds the findings and notes to any scores that the row came with.
func (s Scored) checkedOutput() dataset.Fields {
	var results dataset.Fields
	var notes []gattina.Note
	_ = schema.Output(s.Row).Decode(schema.Notes, &notes) // a table holds them as prose
	for _, note := range s.Result.Notes {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
			results = results.With(dataset.Field{Name: schema.Notes, Value: notes})
		}
	}
	findings := []placedFinding{}
	for _, t := range s.Texts {
		for _, f := range t.Findings {
			findings = append(findings, placedFinding{f, t.Column})
		}
	}
	return schema.Output(s.Row, results.With(dataset.Field{Name: schema.Findings, Value: findings})...)
}

// inTableOrder sorts metrics as [gattina.AllMetrics] lists them, with any others last and by name.
func inTableOrder(metrics []gattina.Metric) []gattina.Metric {
	all := gattina.AllMetrics()
	place := func(m gattina.Metric) uint { return uint(slices.Index(all, m)) } // which is the largest for -1
	slices.SortFunc(metrics, func(a, b gattina.Metric) int { return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a, b)) })
	return metrics
}

// Stored returns the result in a row of a scored file. It has no signature if the row was never
// scored, or if its texts were edited afterwards. A damaged score is an error. Findings that are
// read from a CSV or xlsx file have no offsets.
func Stored(row dataset.Row) (gattina.Result, error) {
	fields := schema.Fields(row)
	if fields.Get(schema.Scores) == nil || row.Failed() || edited(row) {
		return gattina.Result{}, nil
	}
	var scores map[gattina.Metric]*float64 // pandas writes an absent score as null
	if err := fields.Decode(schema.Scores, &scores); err != nil {
		return gattina.Result{}, fmt.Errorf("%s: %w", row.Where(), err)
	}
	result := gattina.Result{Signature: fields.Text(schema.Signature), Scores: map[gattina.Metric]float64{}}
	for metric, score := range scores {
		if score != nil && isMetric(metric) {
			result.Scores[metric] = *score
		}
	}
	if err := checkStored(fields, result.Scores); err != nil {
		return gattina.Result{}, fmt.Errorf("%s: %w; a spreadsheet may have changed it, so mend it or score the file again", row.Where(), err)
	}
	_ = fields.Decode(schema.Notes, &result.Notes) // a table holds them as prose
	result.Findings = storedFindings(fields, result.Scores)
	return result, nil
}

// storedFindings returns the findings on a row's headline, or nil if the row was not checked.
func storedFindings(fields dataset.Fields, scores map[gattina.Metric]float64) (findings []check.Finding) {
	if fields.Decode(schema.Findings, &findings) != nil || findings == nil {
		// An empty cell is a clean headline only if the findings were made at all, and if the column is still there.
		if !fields.Has(schema.Findings) || !bringFindings(scores) {
			return nil
		}
		findings = schema.FindingsInCell(fields.Text(schema.Findings))
	}
	return slices.DeleteFunc(findings, func(f check.Finding) bool { return f.Field != "" && f.Field != check.Headline })
}

// checkStored finds a score that we cannot have written. A table's cell that is no
// number stays a column after judged, under its metric's name.
func checkStored(fields dataset.Fields, scores map[gattina.Metric]float64) error {
	results := fields[slices.IndexFunc(fields, func(f dataset.Field) bool { return f.Name == schema.Judged || f.Name == schema.Scores }):]
	for _, metric := range gattina.AllMetrics() {
		if cell := strings.TrimSpace(results.Text(string(metric))); cell != "" && cell != "NA" { // R's absent value
			return fmt.Errorf("%s is %.40q, which is not a number", metric, cell)
		}
		if score, ok := scores[metric]; ok {
			if err := checkRange(metric, score); err != nil {
				return err
			}
		}
	}
	return nil
}

// rounding is how far float32 arithmetic may take a score past the end of its range.
const rounding = 1e-6

func checkRange(metric gattina.Metric, score float64) error {
	if d := metric.Definition(); !(d.Min-rounding <= score && score <= d.Max+rounding) || math.IsInf(score, 0) {
		return fmt.Errorf("%s is %v, which is out of its range", metric, score)
	}
	return nil
}

// edited reports whether a row's texts differ from those that it was scored on, as far as
// its columns tell: to save room, people drop the articles from scored files.
func edited(row dataset.Row) bool {
	key, judged := row.Fields.Text(schema.Key), row.Fields.Get(schema.Judged)
	return key != "" && row.Text != "" && key != row.Key() ||
		judged != nil && row.Fields.Text(schema.Judged) != text.Headline(row.Headline())
}

// articleKey returns the key of a row's article, and whether the row has the texts that it was made from.
func articleKey(row dataset.Row) (key string, fromTexts bool) {
	stored := row.Fields.Text(schema.Key)
	switch {
	case row.Text == "" && stored != "" && stored != row.Key():
		return stored, false // the article was dropped after scoring, to save room
	case !text.HasWords(row.Text) && !text.HasWords(row.Title):
		return text.ArticleKey(row.Model, row.Candidate), false // bare headlines neither pair up nor count as one
	}
	return row.Key(), true
}
