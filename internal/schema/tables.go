package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"gattina/dataset"
)

// People read tables, so there each score has a column, and notes and findings are lines of text.

func forTables(name string, value any) any {
	switch value.(type) {
	case string, dataset.Tabular:
		return value
	}
	if name == Scores {
		return dataset.Tabular{Value: value, Cells: spreadScores}
	}
	return dataset.Tabular{Value: value, Cells: asLines}
}

func spreadScores(field dataset.Field) dataset.Fields {
	scores := dataset.Fields{field}
	_ = dataset.Fields{field}.Decode(field.Name, &scores) // what is no object stays in one cell
	return scores
}

// gatherScores undoes spreadScores: the numbers between judged and notes become the object "scores" again.
func gatherScores(fields dataset.Fields) dataset.Fields {
	index := func(name string) int {
		return slices.IndexFunc(fields, func(f dataset.Field) bool { return f.Name == name })
	}
	from, to := index(Judged)+1, index(Notes)
	if _, inTable := fields.Get(Notes).(string); !inTable || from == 0 || to < from || fields.Has(Scores) {
		return fields
	}
	var scores, others dataset.Fields
	for _, field := range fields[from:to] {
		cell := strings.Replace(strings.TrimSpace(dataset.Fields{field}.Text(field.Name)), ",", ".", 1) // an Italian spreadsheet saves 0,5
		var number *float64
		if json.Unmarshal([]byte(cell), &number) == nil && number != nil {
			scores = append(scores, dataset.Field{Name: field.Name, Value: json.RawMessage(cell)})
		} else if cell != "" {
			others = append(others, field)
		}
	}
	if fields.Text(Signature) != "" {
		others = append(others, dataset.Field{Name: Scores, Value: scores})
	}
	return slices.Concat(fields[:from], others, fields[to:])
}

// asLines writes a note as "code: message", and a finding as "group kind (field): message [evidence]".
func asLines(field dataset.Field) dataset.Fields {
	var remarks []struct{ Code, Field, Group, Kind, Message, Evidence string }
	if (dataset.Fields{field}).Decode(field.Name, &remarks) != nil {
		return dataset.Fields{field}
	}
	lines := make([]string, len(remarks))
	for i, r := range remarks {
		if r.Field != "" && r.Field != "headline" {
			r.Kind += " (" + r.Field + ")"
		}
		line := strings.TrimSpace(r.Code+r.Group+" "+r.Kind) + ": " + r.Message
		if r.Evidence != "" {
			line += " [" + r.Evidence + "]"
		}
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	return dataset.Fields{{Name: field.Name, Value: strings.Join(lines, "\n")}}
}
