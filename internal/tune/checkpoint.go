package tune

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"gattina/internal/atomicfile"
)

const checkpointFormat = "gattina checkpoint"

// state is all that the next step depends on.
type state struct {
	position
	weights        *Weights
	means, squares [][]float32 // AdamW's moments, for each tensor

	lock *atomicfile.Lock // on the checkpoint; nil if there is none
}

type position struct {
	Job    string `json:"job"`
	Step   int    `json:"step"`
	Tokens int    `json:"tokens"`
}

func newState(w *Weights) *state {
	s := &state{weights: w}
	for _, t := range w.tensors() {
		s.means, s.squares = append(s.means, make([]float32, len(t.Data))), append(s.squares, make([]float32, len(t.Data)))
	}
	return s
}

func (s *state) arrays() (all [][]float32) {
	for i, t := range s.weights.tensors() {
		all = append(all, t.Data, s.means[i], s.squares[i])
	}
	return all
}

// resume takes up the job's checkpoint, if there is one.
func (s *state) resume(job Job) error {
	w := s.weights
	s.Job = fmt.Sprint(job.Identity, w.Task, w.Encoder, w.Adapter.AdapterShape, len(w.Head), job.Rate, job.Seed)
	data, err := os.ReadFile(job.Checkpoint)
	if job.Checkpoint == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var stored position
	body, err := unseal(data, checkpointFormat, &stored)
	if err == nil && stored.Job != s.Job {
		err = errors.New("it belongs to a run with other data or settings")
	}
	for _, values := range s.arrays() {
		if err == nil {
			body, err = decode(body, values)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w; remove it to start again", job.Checkpoint, err)
	}
	s.position = stored
	return nil
}

func (s *state) save(job Job) error {
	if s.lock == nil {
		return nil
	}
	var body []byte
	for _, values := range s.arrays() {
		body = encode(body, values)
	}
	file, err := s.lock.Create(job.Checkpoint)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.Write(seal(checkpointFormat, s.position, body)); err != nil {
		return err
	}
	return file.Commit()
}

func encode(body []byte, values []float32) []byte {
	body, _ = binary.Append(body, binary.LittleEndian, values) // it fails only for other types
	return body
}

func decode(body []byte, values []float32) (rest []byte, err error) {
	n, err := binary.Decode(body, binary.LittleEndian, values)
	return body[n:], err
}
