// Worker times our side of the benchmark. It reads a job on standard input
// and writes a result, both as ../protocol.py describes them.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"gattina/rouge"
	"gattina/sbert"
	"gattina/sbert/cybertron"
)

type job struct {
	Engine, Precision, Folder string
	Threads                   int
	Workloads                 []workload
	Once                      bool
	Seconds                   float64
}

type workload struct {
	Texts  []string
	Singly bool
}

type timing struct {
	Seconds float64     `json:"seconds"`
	Variant string      `json:"variant"`
	Batch   int         `json:"batch"`
	Rows    [][]float32 `json:"rows"`
}

type result struct {
	Loading float64  `json:"loading"`
	First   float64  `json:"first"`
	Timings []timing `json:"timings"`
}

func main() {
	var j job
	check(json.NewDecoder(os.Stdin).Decode(&j))
	runtime.GOMAXPROCS(j.Threads) // so that the garbage collector gets no thread that the peers lack
	start := time.Now()
	run := load(j)
	r := result{Loading: time.Since(start).Seconds()}
	run(j.Workloads[0].Texts[:1])
	r.First = float64(time.Now().UnixNano()) / 1e9
	for _, w := range j.Workloads {
		r.Timings = append(r.Timings, measure(j, w, run))
	}
	check(json.NewEncoder(os.Stdout).Encode(r))
}

func load(j job) func(texts []string) [][]float32 {
	opts := sbert.Options{Threads: j.Threads}
	if j.Precision == "int8" {
		opts.Precision = sbert.Fast
	}
	switch j.Engine {
	case "rouge":
		return rougeL
	case "cybertron":
		opts.Engine = cybertron.Backend()
	}
	model, err := sbert.Open(j.Folder, opts)
	check(err)
	return func(texts []string) [][]float32 {
		vectors, err := model.Encode(context.Background(), texts)
		check(err)
		return vectors
	}
}

func rougeL(pairs []string) [][]float32 {
	rows := make([][]float32, len(pairs))
	for i, pair := range pairs {
		reference, candidate, _ := strings.Cut(pair, "\n")
		rows[i] = []float32{float32(rouge.L(candidate, reference).F1)}
	}
	return rows
}

func measure(j job, w workload, run func([]string) [][]float32) (best timing) {
	size := len(w.Texts)
	if w.Singly {
		size = 1
	}
	for passes, spent := 0, 0.0; passes < 1 || !j.Once && (passes < 2 || spent < j.Seconds); passes++ {
		var t timing
		start := time.Now()
		for texts := range slices.Chunk(w.Texts, size) {
			t.Rows = append(t.Rows, run(texts)...)
		}
		t.Seconds = time.Since(start).Seconds()
		if spent += t.Seconds; passes == 0 || t.Seconds < best.Seconds {
			best = t
		}
	}
	return best
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
