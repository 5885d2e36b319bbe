// Package tune fine-tunes a frozen encoder through a low-rank adapter, with AdamW.
//
// A task gives [Run] its first [Weights], and a function that draws the examples of each step. An
// [Example] is some inputs and a loss on their hidden states, which may read a small head of the task's own.
// To use the result, load the encoder with its Adapter in [bert.Options], and apply the Head.
//
// A step depends only on the seed, its number and the weights before it. So a run gives the same
// bytes on any number of threads, and after any number of stops.
package tune

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gattina/internal/atomicfile"
	"gattina/internal/bert"
	"gattina/internal/kernel"
	"gattina/internal/pool"
)

// An Example is one or more inputs with a joint loss: a labelled text, say, or a triplet.
type Example struct {
	Inputs []bert.Input
	// Loss returns the loss, and adds its gradient to the outputs' Grads and HeadGrad. Calls may be concurrent.
	Loss func(Outputs) float64
}

// Outputs is what a loss reads and writes.
type Outputs struct {
	States, Grads  []kernel.Matrix // for each input, a row for each wanted token
	Head, HeadGrad []float32
}

// A Job describes a run.
type Job struct {
	Config  bert.Config
	Encoder bert.Tensors
	Pool    *pool.Pool

	Steps int
	// Draw returns the examples of a step, whose losses are averaged. random depends only on the seed and the step.
	Draw func(step int, random *rand.Rand) []Example
	Rate float64 // the highest learning rate
	Seed uint64

	// Checkpoint, if set, is a file in which the run keeps its state, and from which it resumes.
	// One run has it at a time. The caller removes it once the result is safe.
	Checkpoint string
	// Identity stands for all that Draw depends on. A checkpoint of another identity is refused.
	Identity string
	// Progress, if set, is called after each step.
	Progress func(Progress)
}

// Progress is the state of a run.
type Progress struct {
	Step, Steps int     // done, and in all
	Tokens      int     // read so far
	Loss        float64 // of this step
	Left        time.Duration
}

// ErrDiverged is the error of a run whose loss or gradient is not finite.
var ErrDiverged = errors.New("the loss is not finite")

// saveEvery bounds the work that a kill can lose. Saving takes some hundredths of a second.
const saveEvery = 20 * time.Second

// Run trains w in place. If ctx ends, it saves its checkpoint first.
func Run(ctx context.Context, job Job, w *Weights) (err error) {
	s := newState(w)
	if job.Checkpoint != "" {
		if s.lock, err = atomicfile.TakeLock(job.Checkpoint); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.lock.Release()) }()
	}
	if err := s.resume(job); err != nil {
		return err
	}
	learner, err := bert.LoadLearner(job.Config, job.Encoder, bert.Options{Pool: job.Pool, Adapter: w.Adapter})
	if err != nil {
		return err
	}
	g := &gradients{learner: learner, config: job.Config, weights: w, threads: job.Pool.Size()}
	first, began, saved := s.Step, time.Now(), time.Now()
	for s.Step < job.Steps {
		if ctx.Err() != nil {
			return errors.Join(ctx.Err(), s.save(job))
		}
		loss, err := s.advance(job, g)
		if err != nil {
			return err
		}
		if time.Since(saved) > saveEvery {
			if err := s.save(job); err != nil {
				return err
			}
			saved = time.Now()
		}
		if job.Progress != nil {
			left := time.Since(began) / time.Duration(s.Step-first) * time.Duration(job.Steps-s.Step)
			job.Progress(Progress{s.Step, job.Steps, s.Tokens, loss, left})
		}
	}
	return s.save(job)
}

// advance takes one step, unless its loss or gradient is not finite.
func (s *state) advance(job Job, g *gradients) (loss float64, err error) {
	examples := job.Draw(s.Step, rand.New(rand.NewPCG(job.Seed, uint64(s.Step))))
	if len(examples) == 0 {
		return 0, errors.New("a step has no examples")
	}
	sum, err := g.compute(examples)
	if err != nil {
		return 0, err
	}
	defer g.recycle(sum)
	n := float64(len(examples))
	length := sum.length() / n
	if total := sum.loss + length; math.IsNaN(total) || math.IsInf(total, 0) {
		return 0, fmt.Errorf("step %d: %w; nothing was overwritten. The encoder's weights may be damaged, or the learning rate too high", s.Step+1, ErrDiverged)
	}
	s.update(job.Pool, sum.Weights, min(1, maxGradient/length)/n, job.Rate*schedule(s.Step, job.Steps))
	s.Tokens += sum.tokens
	g.learner.Refresh()
	return sum.loss / n, nil
}
