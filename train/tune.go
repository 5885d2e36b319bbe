package train

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"gattina/internal/model"
	"gattina/internal/tune"
)

// CheckpointName is the name that the command gives to [Options.Checkpoint], in the folder of the model.
const CheckpointName = "gattina.checkpoint"

const defaultEpochs = 3

// A course is what one task has to teach an adapter.
type course struct {
	task  string
	start func(m *model.Model, seed uint64) (*tune.Weights, error)
	rate  float64
	// An epoch takes each of the lessons once, in a random order, batch to a step.
	lessons, batch int
	lesson         func(i int, random *rand.Rand) tune.Example
	// data is all that the lessons are made of. A checkpoint serves only a run on the same data.
	data any
}

// tunable returns the model behind the encoder.
func (o Options) tunable() (*model.Model, error) {
	m, ok := model.Of(o.Encoder)
	if !ok {
		return nil, errors.New("fine-tuning needs an encoder, and the builtin profile has none")
	}
	if o.Epochs < 0 {
		return nil, errors.New("the number of epochs must not be negative")
	}
	return m, nil
}

// teach fine-tunes m, from the checkpoint if there is one, and returns the adapter's file.
func (c course) teach(ctx context.Context, m *model.Model, opts Options) ([]byte, error) {
	w, err := c.start(m, opts.Seed)
	if err != nil {
		return nil, err
	}
	w.Task, w.EncoderName = c.task, opts.EncoderName
	if w.Encoder, err = m.Hash(); err != nil {
		return nil, err
	}
	identity, err := m.Identity()
	if err != nil {
		return nil, err
	}
	digest, perEpoch := sha256.New(), (c.lessons+c.batch-1)/c.batch
	steps := perEpoch * cmp.Or(opts.Epochs, defaultEpochs)
	if err := json.NewEncoder(digest).Encode([]any{identity, steps, c.data}); err != nil {
		return nil, err
	}
	if opts.Checkpoint != "" {
		if err := os.MkdirAll(filepath.Dir(opts.Checkpoint), 0o777); err != nil {
			return nil, err
		}
	}
	var order []int
	epoch := -1
	err = tune.Run(ctx, tune.Job{
		Config: m.Config, Encoder: m.Weights, Pool: m.Options.Pool, Steps: steps, Rate: c.rate, Seed: opts.Seed,
		Checkpoint: opts.Checkpoint, Identity: fmt.Sprintf("%x", digest.Sum(nil)),
		Progress: func(p tune.Progress) { opts.report("fine-tuning", p.Step, p.Steps) },
		Draw: func(step int, random *rand.Rand) []tune.Example {
			if epoch != step/perEpoch {
				epoch = step / perEpoch
				order = rand.New(rand.NewPCG(^opts.Seed, uint64(epoch))).Perm(c.lessons)
			}
			first := step % perEpoch * c.batch
			return each(order[first:min(first+c.batch, c.lessons)], func(i int) tune.Example { return c.lesson(i, random) })
		},
	}, w)
	if err := cmp.Or(m.Weights.Err(), err); err != nil {
		return nil, err
	}
	return w.Bytes(), nil
}
