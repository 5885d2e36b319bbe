package parquet

import (
	"cmp"
	"iter"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/parquet-go/parquet-go/variant"

	"gattina/dataset"
)

// A part is one row's values under a node of the schema, a slice for each leaf column.
// We assemble rows from these, because the library's own assembly rounds decimals and garbles maps.
type part struct {
	columns [][]parquet.Value
	// defined counts the optional and repeated nodes above it, and repeated the repeated ones.
	defined, repeated int
	types             []*format.LogicalType // of the file's leaf columns
	names             *variant.Metadata     // set inside a variant
}

// value returns the value of a node that may be optional or repeated.
func (p part) value(node parquet.Node) any {
	if node.Required() {
		return p.present(node)
	}
	p.defined++
	absent := p.columns[0][0].DefinitionLevel() < p.defined
	switch {
	case node.Optional() && absent:
		return nil
	case node.Optional():
		return p.present(node)
	}
	p.repeated++
	items := []any{}
	for !absent && len(p.columns[0]) > 0 {
		items = append(items, p.nextItem().present(node))
	}
	return items
}

// nextItem cuts the first item from a repeated part.
func (p *part) nextItem() part {
	item := *p
	item.columns = make([][]parquet.Value, len(p.columns))
	for i, values := range p.columns {
		n := 1
		for n < len(values) && values[n].RepetitionLevel() > p.repeated {
			n++
		}
		item.columns[i], p.columns[i] = values[:n], values[n:]
	}
	return item
}

// present returns one value of a node.
func (p part) present(node parquet.Node) any {
	logical := node.Type().LogicalType()
	if node.Leaf() {
		value := p.columns[0][0]
		return leaf(value, cmp.Or(logical, p.types[value.Column()]))
	}
	if isVariant(logical) || p.names != nil && isPair(node) {
		return p.pair(node)
	}
	fields := p.fields(node)
	if logical == nil || len(fields) != 1 {
		return fields
	}
	items, _ := fields[0].Value.([]any)
	switch logical.Value.(type) {
	case *format.ListType:
		// Each item is wrapped in a group, but for the old layouts that the format names.
		wrapped := fields[0].Name != "array" && !strings.HasSuffix(fields[0].Name, "_tuple")
		for i, item := range items {
			if group, _ := item.(dataset.Fields); wrapped && len(group) == 1 {
				items[i] = group[0].Value
			}
		}
		return items
	case *format.MapType:
		object := make(dataset.Fields, len(items))
		for i, item := range items {
			pair := item.(dataset.Fields)
			object[i] = dataset.Field{Name: pair.Text(pair[0].Name), Value: pair.Get("value")}
		}
		return object
	}
	return fields
}

func (p part) fields(group parquet.Node) (fields dataset.Fields) {
	for field, columns := range p.split(group) {
		p.columns = columns
		fields = append(fields, dataset.Field{Name: field.Name(), Value: p.value(field)})
	}
	return fields
}

// split yields each field of a group with its columns.
func (p part) split(group parquet.Node) iter.Seq2[parquet.Field, [][]parquet.Value] {
	return func(yield func(parquet.Field, [][]parquet.Value) bool) {
		for _, field := range group.Fields() {
			n := leaves(field)
			if !yield(field, p.columns[:n]) {
				return
			}
			p.columns = p.columns[n:]
		}
	}
}

func leaves(node parquet.Node) (n int) {
	if node.Leaf() {
		return 1
	}
	for _, field := range node.Fields() {
		n += leaves(field)
	}
	return n
}
