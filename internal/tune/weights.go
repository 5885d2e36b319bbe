package tune

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"

	"gattina/internal/bert"
	"gattina/internal/kernel"
)

// FileName is the name of the weights in a model's folder.
const FileName = "gattina.adapter"

const (
	weightsFormat = "gattina adapter"
	version       = 1 // of both formats
)

// Weights is what a run learns.
type Weights struct {
	About
	Adapter *bert.Adapter
	Head    []float32 // the task's own
}

// About says what some weights are for.
type About struct {
	Task string `json:"task"`
	// Encoder is the hash of the weights that the adapter changes, and EncoderName their id or folder.
	Encoder     string `json:"encoder"`
	EncoderName string `json:"encoder_name"`
}

// NewWeights returns an adapter that changes nothing yet, and a head of zeros.
func NewWeights(c bert.Config, shape bert.AdapterShape, head int, seed uint64) (*Weights, error) {
	w, err := zeroWeights(c, shape, head)
	if err != nil {
		return nil, err
	}
	w.Adapter.Start(rand.New(rand.NewPCG(seed, math.MaxUint64))) // the stream of no step
	return w, nil
}

func zeroWeights(c bert.Config, shape bert.AdapterShape, head int) (*Weights, error) {
	adapter, err := bert.NewAdapter(c, shape)
	return &Weights{Adapter: adapter, Head: make([]float32, head)}, err
}

// tensors returns those of the adapter, and then the head.
func (w *Weights) tensors() []bert.Tensor {
	return append(slices.Clone(w.Adapter.Tensors()), bert.Tensor{Name: "head", Matrix: kernel.Dense(w.Head, 1, len(w.Head))})
}

type weightsHeader struct {
	About
	bert.AdapterShape
	Head int `json:"head"`
}

// Bytes returns the weights' file. Each row of the adapter is a scale and a byte for each value:
// the rounding is under a hundredth of a change that is itself small. The head is kept whole.
func (w *Weights) Bytes() []byte {
	body := encode(nil, w.Head)
	for _, t := range w.Adapter.Tensors() {
		for row := range slices.Chunk(t.Data, t.Cols) {
			scale := max(slices.Max(row), -slices.Min(row), minScale) / math.MaxInt8
			body = encode(body, []float32{scale})
			for _, v := range row {
				body = append(body, byte(int8(math.Round(float64(v/scale)))))
			}
		}
	}
	return seal(weightsFormat, weightsHeader{w.About, w.Adapter.AdapterShape, len(w.Head)}, body)
}

// minScale keeps a row of zeros from being divided by zero.
const minScale = 1e-20

// Inspect says what a file of weights is for.
func Inspect(file []byte) (About, error) {
	var h weightsHeader
	_, err := unseal(file, weightsFormat, &h)
	return h.About, err
}

// Parse reads a file of weights for an encoder.
func Parse(file []byte, c bert.Config) (*Weights, error) {
	var h weightsHeader
	body, err := unseal(file, weightsFormat, &h)
	if err != nil {
		return nil, err
	}
	misfit := errors.New("the adapter was made for an encoder of another shape")
	if h.Head < 0 || h.Head > len(body) {
		return nil, misfit
	}
	w, err := zeroWeights(c, h.AdapterShape, h.Head)
	if err != nil {
		return nil, err
	}
	if body, err = decode(body, w.Head); err != nil {
		return nil, misfit
	}
	scale := []float32{0}
	for _, t := range w.Adapter.Tensors() {
		for row := range slices.Chunk(t.Data, t.Cols) {
			if body, err = decode(body, scale); err != nil || len(body) < len(row) {
				return nil, misfit
			}
			for i := range row {
				row[i] = float32(int8(body[i])) * scale[0]
			}
			body = body[len(row):]
		}
	}
	if len(body) > 0 {
		return nil, misfit
	}
	w.About = h.About
	return w, nil
}

// An envelope is the first line of a file. The rest is its body.
type envelope struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	CRC     uint32 `json:"crc32"` // of the body
	Holds   any    `json:"holds"`
}

func seal(format string, header any, body []byte) []byte {
	line, _ := json.Marshal(envelope{format, version, crc32.ChecksumIEEE(body), header}) // our headers are strings and integers
	return slices.Concat(line, []byte("\n"), body)
}

func unseal(file []byte, format string, header any) (body []byte, err error) {
	line, body, _ := bytes.Cut(file, []byte("\n"))
	e := envelope{Holds: header}
	switch err := json.Unmarshal(line, &e); {
	case e.Format == format && e.Version > version:
		return nil, fmt.Errorf("the %s has version %d, and this release reads up to %d; upgrade gattina", format, e.Version, version)
	case err != nil || e.Format != format:
		return nil, fmt.Errorf("the file is no %s", format)
	case e.CRC != crc32.ChecksumIEEE(body):
		return nil, fmt.Errorf("the %s is damaged or cut off", format)
	}
	return body, nil
}
