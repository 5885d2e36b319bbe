package dataset

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// A Field is one column of one row. Read gives a Value that is a string, nil or,
// for any other JSON value, a json.RawMessage. A Writer takes whatever encoding/json does.
type Field struct {
	Name  string
	Value any
}

// Fields is a JSON object that keeps its order.
type Fields []Field

func (f Fields) index(name string) int {
	return slices.IndexFunc(f, func(field Field) bool { return field.Name == name })
}

// Has reports whether there is a field of that name, even a null one.
func (f Fields) Has(name string) bool { return f.index(name) >= 0 }

// Get returns the named value, or nil.
func (f Fields) Get(name string) any {
	if i := f.index(name); i >= 0 {
		return f[i].Value
	}
	return nil
}

// Text returns the named value as text: a string as it is, null as "", and the rest as JSON.
func (f Fields) Text(name string) string { return asText(f.Get(name)) }

// Decode stores the named value in target, as json.Unmarshal does. A missing value leaves target alone.
func (f Fields) Decode(name string, target any) error {
	data, err := json.Marshal(f.Get(name))
	if err == nil {
		err = json.Unmarshal(data, target)
	}
	if err != nil {
		return fmt.Errorf("column %q: %w", name, err)
	}
	return nil
}

// With returns a copy in which each of more replaces the field of its name, or else comes last.
func (f Fields) With(more ...Field) Fields {
	f = append(make(Fields, 0, len(f)+len(more)), f...)
	for _, field := range more {
		if i := f.index(field.Name); i >= 0 {
			f[i] = field
		} else {
			f = append(f, field)
		}
	}
	return f
}

// Without returns a copy that lacks the named fields.
func (f Fields) Without(names ...string) Fields {
	return slices.DeleteFunc(slices.Clone(f), func(field Field) bool { return slices.Contains(names, field.Name) })
}

// MarshalJSON returns the object on one line.
func (f Fields) MarshalJSON() ([]byte, error) {
	var b bytes.Buffer
	encoder := newEncoder(&b)
	b.WriteByte('{')
	for i, field := range f {
		if i > 0 {
			b.WriteByte(',')
		}
		_ = encoder.Encode(field.Name) // a string always encodes
		b.Bytes()[b.Len()-1] = ':'     // over the encoder's line end
		if err := encoder.Encode(field.Value); err != nil {
			return nil, fmt.Errorf("column %q: %w", field.Name, err)
		}
		b.Truncate(b.Len() - 1)
	}
	b.WriteByte('}')
	return b.Bytes(), nil
}

func newEncoder(b *bytes.Buffer) *json.Encoder {
	encoder := json.NewEncoder(b)
	encoder.SetEscapeHTML(false)
	return encoder
}

// UnmarshalJSON reads an object, and leaves f alone if data is anything else.
func (f *Fields) UnmarshalJSON(data []byte) error {
	fields, err := parseObject(data)
	if err == nil {
		*f = fields
	}
	return err
}

// Size returns about how many bytes the fields of a row that was read hold.
func (f Fields) Size() (n int) {
	for _, field := range f {
		n += len(field.Name)
		switch value := field.Value.(type) {
		case string:
			n += len(value)
		case json.RawMessage:
			n += len(value)
		}
	}
	return n
}

func asText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case json.RawMessage:
		return string(value)
	default:
		data, _ := json.Marshal(value)
		return string(data)
	}
}

func isNumber(s string) bool {
	return s != "" && (s[0] == '-' || isDigit(s[0])) && isDigit(s[len(s)-1]) && json.Valid([]byte(s))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isNested reports whether value is a JSON array or object.
func isNested(value any) bool {
	raw, _ := value.(json.RawMessage)
	return len(raw) > 0 && (raw[0] == '[' || raw[0] == '{')
}
