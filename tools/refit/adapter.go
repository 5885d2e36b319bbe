package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gattina/internal/bert"
	"gattina/internal/facts"
	"gattina/internal/model"
	"gattina/internal/pair"
	"gattina/internal/stats"
	"gattina/internal/tune"
)

// The compact profile's adapter for facts.
const (
	adapterLayers = 8 // of 12: the last ones serve the sentence embedding, and would cost half as much time again
	adapterRank   = 32
	adapterRate   = 4e-4 // at twice this, the noise of so small a step outweighs what it learns

	leastEvidence = 44   // words; lessons with less evidence than the model will get are cheaper, and vary more
	lossEvery     = 50   // steps
	curveEvery    = 1000 // steps between two points of the learning curve
)

var (
	adapterSteps  = flag.Int("steps", 5000, "the adapter's training steps, of about 2,000 tokens each")
	adapterRound  = flag.Uint64("round", 1, "the adapter's round of training: a later one goes on from the embedded adapter, with the lessons in another order")
	adapterFolder = flag.String("adapter", filepath.Join(os.TempDir(), "gattina-adapter"), "the folder of the adapter in training, and of its checkpoint")
)

// writeAdapter trains the adapter, and prints its learning curve. It resumes from the folder's checkpoint,
// even with more claims or steps. The task facts must run after it, to fit the last stage again.
func (p *profile) writeAdapter(ctx context.Context) error {
	encoder, found := model.Of(p.encoder)
	if !found {
		return nil // builtin has no adapter
	}
	w, err := pair.NewWeights(encoder.Config, adapterLayers, adapterRank, *adapterRound)
	if *adapterRound > 1 {
		w, err = tune.Parse(facts.CompactAdapter, encoder.Config)
	}
	if err != nil {
		return err
	}
	w.EncoderName = p.encoderName
	if w.Encoder, err = encoder.Hash(); err != nil {
		return err
	}
	if err := os.MkdirAll(*adapterFolder, 0o777); err != nil {
		return err
	}
	e := pair.Encoder{Tokenizer: encoder.Tokenizer, Config: encoder.Config}
	sources, valid := lessonSources(p.data.forFacts(fitPart)), p.data.forFacts(validPart).free()
	for _, s := range sources {
		log.Printf("%s: %d items, %.1f a step", s.name, len(s.order), s.perStep)
	}
	var loss float64
	err = tune.Run(ctx, tune.Job{
		Config: e.Config, Encoder: encoder.Weights, Pool: encoder.Options.Pool,
		Steps: *adapterSteps, Rate: adapterRate, Seed: *adapterRound, Checkpoint: filepath.Join(*adapterFolder, "checkpoint"),
		Draw: func(step int, random *rand.Rand) (examples []tune.Example) {
			for _, s := range sources {
				for _, l := range s.draw(step, random) {
					l.Budget = leastEvidence + random.IntN(pair.EvidenceWords-leastEvidence+1)
					examples = append(examples, e.Example(l))
				}
			}
			return examples
		},
		Progress: func(at tune.Progress) {
			if loss += at.Loss; at.Step%lossEvery == 0 {
				log.Printf("step %d, %d tokens, loss %.3f, %v left", at.Step, at.Tokens, loss/lossEvery, at.Left.Round(time.Second))
				loss = 0
			}
			if at.Step%curveEvery == 0 || at.Step == at.Steps {
				fmt.Printf("step %d, %d tokens: %s\n", at.Step, at.Tokens, validate(ctx, e, encoder, w.Bytes(), valid[:len(valid)/2]))
			}
		},
	}, w)
	if err = cmp.Or(err, encoder.Weights.Err()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join("internal", "facts", "fitted", "compact.adapter"), w.Bytes(), 0o644)
}

// validate gives the AUC of an adapter alone on freely worded claims, in all and for each kind of error.
// It leaves the adapter in the folder, where --facts can try it.
func validate(ctx context.Context, e pair.Encoder, encoder *model.Model, file []byte, claims []claim) string {
	if err := os.WriteFile(filepath.Join(*adapterFolder, tune.FileName), file, 0o644); err != nil {
		return err.Error()
	}
	reader, err := pair.Open(e, encoder.Weights, file, bert.Options{Pool: encoder.Options.Pool})
	if err != nil {
		return err.Error()
	}
	defer reader.Close()
	pairs := make([]pair.Claim, len(claims))
	for i, c := range claims {
		pairs[i] = c.lesson(0).Claim
	}
	readings, err := reader.Read(ctx, pairs)
	if err != nil {
		return err.Error()
	}
	logits, kinds := map[string][]float64{}, []string{}
	var ofFalse []float64
	for i, c := range claims {
		if logits[c.Error] = append(logits[c.Error], readings[i].Logit); c.isFalse() {
			ofFalse, kinds = append(ofFalse, readings[i].Logit), append(kinds, c.Error)
		}
	}
	line := fmt.Sprintf("AUC %.3f", stats.AUC(ofFalse, logits[""]))
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		line += fmt.Sprintf(", %s %.2f", kind, stats.AUC(logits[kind], logits[""]))
	}
	return line
}
