package lexical

import "math"

// A Table holds one number for each hashed feature, in 8 bits. It has no
// keys, so no text can be read out of it.
type Table struct {
	Bits  int     `json:"bits"`
	Scale float32 `json:"scale"`
	Bias  float32 `json:"bias"`
	cells string
}

// NewTable rounds values, whose count is a power of two, into a table.
func NewTable(values []float32, bias float32) Table {
	var largest float32
	for _, v := range values {
		largest = max(largest, v, -v)
	}
	scale := max(largest/math.MaxInt8, 1e-9)
	cells := make([]byte, len(values))
	for i, v := range values {
		cells[i] = byte(int8(math.Round(float64(v / scale))))
	}
	return Table{Bits: int(math.Log2(float64(len(values)))), Scale: scale, Bias: bias, cells: string(cells)}
}

func (t Table) cell(feature uint32) int { return int(int8(t.cells[int(feature)&(len(t.cells)-1)])) }

// Logit is the output of a linear model over features.
func (t Table) Logit(features []uint32) float64 {
	sum := 0
	for _, f := range features {
		sum += t.cell(f)
	}
	return float64(sum)*float64(t.Scale)*FeatureValue(len(features)) + float64(t.Bias)
}

// FeatureValue is the value of each of a text's n hashed features: together they have length 1.
func FeatureValue(n int) float64 { return 1 / math.Sqrt(float64(max(n, 1))) }

// Cells returns the bytes of the table, which a file stores beside its JSON form.
func (t Table) Cells() string { return t.cells }

// Take gives a table that was read from JSON its cells, from the start of data, with no copy.
// It returns the rest of data, and false if that is too short.
func (t *Table) Take(data string) (rest string, ok bool) {
	if t.Bits < 0 || t.Bits > 30 || len(data) < 1<<t.Bits {
		return "", false
	}
	t.cells = data[:1<<t.Bits]
	return data[1<<t.Bits:], true
}

// Sigmoid turns a logit into a probability.
func Sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

// Narrow rounds values to the precision of weights and features.
func Narrow(values []float64) []float32 {
	narrow := make([]float32, len(values))
	for i, v := range values {
		narrow[i] = float32(v)
	}
	return narrow
}
