package schema

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"gattina/check"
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

// findingLine is a finding as asLines writes it: "fact number (kicker): message [evidence]".
var findingLine = regexp.MustCompile(`(?m)^(fact|doubt|style) (\w+)(?: \((\w+)\))?: (.*?)(?: \[(.*)\])?\r?$`)

// FindingsInCell reads back the findings of a table's cell. They have no offsets. The slice is never nil.
func FindingsInCell(cell string) []check.Finding {
	findings := []check.Finding{}
	for _, m := range findingLine.FindAllStringSubmatch(cell, -1) {
		field := cmp.Or(check.Field(m[3]), check.Headline)
		findings = append(findings, check.Finding{Group: check.Group(m[1]), Kind: check.Kind(m[2]), Field: field, Message: m[4], Evidence: m[5]})
	}
	return findings
}
