package parquet

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/parquet-go/parquet-go/variant"

	"gattina/dataset"
)

// A variant column holds values of any shape. Each is encoded in a field "value", or is shredded
// into ordinary columns under "typed_value", or, for an object, has some fields in each.

// absent stands for a field that a shredded object does not have.
type absent struct{}

func (absent) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

func isVariant(logical *format.LogicalType) bool {
	if logical == nil {
		return false
	}
	_, ok := logical.Value.(*format.VariantType)
	return ok
}

// isPair reports whether a group inside a variant has those two fields, or one of them.
func isPair(group parquet.Node) bool {
	return slices.ContainsFunc(group.Fields(), func(f parquet.Field) bool {
		return f.Name() == "typed_value" || f.Name() == "value" && f.Leaf()
	})
}

// pair joins the encoded and the shredded part of a value.
func (p part) pair(group parquet.Node) any {
	var encoded, shredded any = absent{}, nil
	for field, columns := range p.split(group) {
		switch first := columns[0][0]; {
		case field.Name() == "metadata":
			p.names = new(must(variant.DecodeMetadata(first.ByteArray())))
		case field.Name() == "value" && !first.IsNull():
			data := first.ByteArray()
			encoded = (&decoder{names: *p.names, room: len(data)}).decode(data, 0)
		case field.Name() == "typed_value":
			p.columns = columns
			shredded = p.value(field)
		}
	}
	if object, ok := shredded.(dataset.Fields); ok {
		rest, _ := encoded.(dataset.Fields)
		return append(slices.DeleteFunc(object, func(f dataset.Field) bool { return f.Value == any(absent{}) }), rest...)
	} else if shredded != nil {
		return shredded
	}
	return encoded
}

// must panics on damaged data, as the library does, and [survive] reports it.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A decoder reads an encoded value. It opens objects and arrays itself, because the
// library lets fields share their bytes, and so a few hundred could fill any memory.
type decoder struct {
	names variant.Metadata
	room  int // the bytes that no value has taken yet
	named int // the bytes of the fields' names, which are stored once however often they are used
}

// maxDepth is that of JSON.
const maxDepth = 10_000

func (d *decoder) decode(data []byte, depth int) any {
	if d.room--; d.room < 0 || depth > maxDepth {
		panic(errors.New("a variant overlaps itself, or is nested deeper than the limit"))
	}
	kind, header := variant.BasicType(data[0]&3), int(data[0]>>2)
	if kind != variant.BasicObject && kind != variant.BasicArray {
		v := must(variant.Decode(d.names, data))
		d.room -= len(v.Str()) + len(v.Bytes())
		return primitive(v)
	}
	// After the header come the count, an object's names as numbers, the offsets, and the values.
	offsetSize, nameSize, large := header&3+1, 0, header>>2&1
	if kind == variant.BasicObject {
		nameSize, large = header>>2&3+1, header>>4&1
	}
	number := func(at, size int) int {
		var padded [4]byte
		copy(padded[:], data[at:at+size])
		return int(binary.LittleEndian.Uint32(padded[:]))
	}
	count, names := number(1, 1+3*large), 2+3*large
	offsets := names + count*nameSize
	values := data[offsets+(count+1)*offsetSize:]
	items, object := []any{}, dataset.Fields{}
	for i := range count {
		item := d.decode(values[number(offsets+i*offsetSize, offsetSize):], depth+1)
		if kind == variant.BasicArray {
			items = append(items, item)
			continue
		}
		name := must(d.names.Lookup(number(names+i*nameSize, nameSize)))
		if d.named += len(name); d.named > dataset.MaxRow {
			panic(dataset.ErrRowTooLong)
		}
		object = append(object, dataset.Field{Name: name, Value: item})
	}
	if kind == variant.BasicArray {
		return items
	}
	return object
}

// primitive returns a variant's single value as [leaf] does a column's.
func primitive(v variant.Value) any {
	as := func(node parquet.Node) any { return leaf(parquet.Int64Value(v.Int()), node.Type().LogicalType()) }
	switch kind := v.Type(); kind {
	case variant.PrimitiveDate:
		return as(parquet.Date())
	case variant.PrimitiveTime:
		return as(parquet.Time(parquet.Microsecond))
	case variant.PrimitiveTimestamp, variant.PrimitiveTimestampNTZ:
		return as(parquet.TimestampAdjusted(parquet.Microsecond, kind == variant.PrimitiveTimestamp))
	case variant.PrimitiveTimestampNanos, variant.PrimitiveTimestampNTZNanos:
		return as(parquet.TimestampAdjusted(parquet.Nanosecond, kind == variant.PrimitiveTimestampNanos))
	case variant.PrimitiveDecimal4, variant.PrimitiveDecimal8:
		return decimal(parquet.Int64Value(v.Int()), int32(v.Scale()))
	case variant.PrimitiveDecimal16:
		digits := v.Decimal16Value()
		slices.Reverse(digits[:]) // a variant's are little-endian
		return decimal(parquet.ByteArrayValue(digits[:]), int32(v.Scale()))
	case variant.PrimitiveFloat:
		return finite(float32(v.FloatValue()))
	case variant.PrimitiveDouble:
		return finite(v.FloatValue())
	}
	return v.GoValue()
}
