package head

import (
	"context"
	"math"

	"gattina/internal/model"
	"gattina/internal/tune"
	"gattina/internal/vector"
)

// Tuning is what fine-tuning adds to a head: an adapter for the encoder, and the
// weights that blend the frozen head's logit with what the tuned encoder says.
type Tuning struct {
	Frozen float32 `json:"frozen"`
	Tuned  float32 `json:"tuned"`
	Bias   float32 `json:"bias"`
	// Size is that of the adapter's file, which follows the cells.
	Size int `json:"size"`

	adapter string
	encoder *model.Model // with the adapter merged
	class   []float32    // NS's weights for [ClassLogit]
}

func (t *Tuning) blend(frozen, tuned float64) float64 {
	if t == nil {
		return frozen
	}
	return float64(t.Frozen)*frozen + float64(t.Tuned)*tuned + float64(t.Bias)
}

// Adapt gives the head an adapter's file, and loads it.
func (h *Head) Adapt(m *model.Model, adapter string) error {
	h.Tuning = &Tuning{Size: len(adapter), adapter: adapter}
	return h.Load(m)
}

// Load makes a tuned head ready to score, on the model that it was tuned on. Close the head before that model.
func (h *Head) Load(m *model.Model) error {
	w, err := tune.Parse([]byte(h.Tuning.adapter), m.Config)
	if err != nil {
		return err
	}
	if h.Task == NS && len(w.Head) != m.Config.Hidden+1 {
		return errDamaged
	}
	h.Tuning.class = w.Head
	h.Tuning.encoder, err = m.Adapted(w.Adapter)
	return err
}

// Close frees the tuned encoder, if one is loaded.
func (h *Head) Close() error {
	if h.Tuning == nil || h.Tuning.encoder == nil {
		return nil
	}
	return h.Tuning.encoder.Close()
}

// ClassLogit applies the weights and the final bias in class to a unit embedding.
// The square root brings its numbers to about 1, so that they learn at the adapter's rate.
func ClassLogit(class, unit []float32) float64 {
	return math.Sqrt(float64(len(unit)))*vector.Dot(unit, class) + float64(class[len(unit)])
}

// TunedLogits returns the tuned classifier's log-odds that each headline is human: all 0 if the head is not tuned.
func (h *Head) TunedLogits(ctx context.Context, styles []Style) ([]float64, error) {
	logits := make([]float64, len(styles))
	if h.Tuning == nil {
		return logits, nil
	}
	texts := make([]string, len(styles))
	for i, s := range styles {
		texts[i] = s.Caseless()
	}
	embeddings, err := Embed(ctx, h.Tuning.encoder, texts)
	for i, embedding := range embeddings {
		logits[i] = ClassLogit(h.Tuning.class, embedding)
	}
	return logits, err
}
