// Trainer times our side of the training benchmark. It reads a job on standard input, as ../protocol.py
// describes it, and prints the seconds of its fastest step.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"gattina/hub"
	"gattina/internal/bert"
	"gattina/internal/lexical"
	"gattina/internal/model"
	"gattina/internal/pool"
	"gattina/internal/tune"
	"gattina/internal/vector"
)

type job struct {
	Model                               string
	Threads, Rank, Texts, Tokens, Steps int
}

func main() {
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		log.Fatal(err)
	}
	runtime.GOMAXPROCS(j.Threads) // so that the garbage collector gets no thread that the peer lacks
	fastest, err := j.run()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fastest.Seconds())
}

func (j job) run() (fastest time.Duration, err error) {
	folder, err := hub.Fetch(context.Background(), hub.Model{ID: j.Model}, hub.Options{})
	if err != nil {
		return 0, err
	}
	encoder, err := model.OpenUnpacked(folder, model.Options{})
	if err != nil {
		return 0, err
	}
	defer encoder.Close()
	c := encoder.Config
	w, err := tune.NewWeights(c, bert.AdapterShape{Layers: c.Layers, Rank: j.Rank}, c.Hidden, 1)
	if err != nil {
		return 0, err
	}
	fastest, last := math.MaxInt64, time.Now()
	err = tune.Run(context.Background(), tune.Job{
		Config: c, Encoder: encoder.Weights, Pool: pool.New(j.Threads), Steps: j.Steps, Rate: 1e-4,
		Draw: func(_ int, random *rand.Rand) (examples []tune.Example) {
			for i := range j.Texts {
				ids := make([]int32, j.Tokens)
				for t := range ids {
					ids[t] = random.Int32N(int32(c.Vocabulary))
				}
				examples = append(examples, tune.Example{Inputs: []bert.Input{{IDs: ids}}, Loss: crossEntropy(float64(i % 2))})
			}
			return examples
		},
		Progress: func(tune.Progress) { fastest, last = min(fastest, time.Since(last)), time.Now() },
	}, w)
	return fastest, err
}

func crossEntropy(label float64) func(tune.Outputs) float64 {
	return func(out tune.Outputs) float64 {
		mean := tune.Mean(out.States[0])
		logit := vector.Dot(mean, out.Head)
		slope := float32(lexical.Sigmoid(logit) - label)
		tune.MeanBack(out.Grads[0], slope, out.Head)
		tune.AddScaled(out.HeadGrad, slope, mean)
		return math.Log1p(math.Exp(logit)) - label*logit
	}
}
