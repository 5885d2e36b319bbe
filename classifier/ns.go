package classifier

import (
	"context"
	"fmt"
	"slices"

	"gattina/internal/head"
	"gattina/internal/lexical"
	"gattina/internal/text"
	"gattina/sbert"
)

// NS scores how much headlines read like a journalist's. It is safe for concurrent use.
type NS struct{ model nsModel }

type nsModel interface {
	score(ctx context.Context, headlines []string) ([]float64, error)
	Hash() (string, error)
	Close() error
}

// BuiltinNS returns the head that reads n-grams of words, endings and shapes alone.
func BuiltinNS(opts Options) (*NS, error) { return loadNS("builtin NS", head.BuiltinNS, opts) }

// CompactNS returns the compact profile's head. It needs the same encoder as [CompactHA].
func CompactNS(opts Options) (*NS, error) { return loadNS("compact NS", head.CompactNS, opts) }

// OpenNS loads a head that package train wrote, or else a sequence classifier.
// One logit means that the headline is generated, as in the paper: NS is
// 1 − sigmoid(logit). Two logits need an id2label that names the human class.
func OpenNS(folder string, opts Options) (*NS, error) {
	file, found, err := readHead(folder)
	if err != nil {
		return nil, err
	}
	if found {
		return loadNS(folder, file, opts)
	}
	model, err := sbert.OpenClassifier(folder, opts.Tokenizer, opts.Options)
	if err != nil {
		return nil, err
	}
	human, err := humanLogit(model.Labels())
	if err != nil {
		model.Close()
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	return &NS{sequenceClassifier{model, human}}, nil
}

func loadNS(name, file string, opts Options) (*NS, error) {
	f, err := load(name, file, head.NS, opts)
	if err != nil {
		return nil, err
	}
	return &NS{nsHead{f}}, nil
}

// Score returns each headline's NS: higher is more human. A result depends on its headline alone.
func (ns *NS) Score(ctx context.Context, headlines []string) ([]float64, error) {
	scores := make([]float64, 0, len(headlines))
	for batch := range slices.Chunk(headlines, 1024) {
		part, err := ns.model.score(ctx, batch)
		if err != nil {
			return nil, err
		}
		scores = append(scores, part...)
	}
	return scores, nil
}

// Hash returns the SHA-256 of the model's weights, in hexadecimal. A head's covers the hash of its encoder.
func (ns *NS) Hash() (string, error) { return ns.model.Hash() }

// Close frees a Hugging Face model. It leaves a head's encoder open.
func (ns *NS) Close() error { return ns.model.Close() }

type nsHead struct{ fitted }

func (h nsHead) score(ctx context.Context, texts []string) ([]float64, error) {
	headlines, embeddings, err := head.ReadHeadlines(ctx, h.threads, h.encoder, texts)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(texts))
	return scores, h.threads.For(ctx, len(texts), func(i int) { scores[i] = h.Natural(headlines[i], embeddings[i]) })
}

type sequenceClassifier struct {
	*sbert.Classifier
	human func(logits []float32) float32
}

func (c sequenceClassifier) score(ctx context.Context, headlines []string) ([]float64, error) {
	logits, err := c.Logits(ctx, headlines)
	scores := make([]float64, len(logits))
	for i, l := range logits {
		scores[i] = lexical.Sigmoid(float64(c.human(l)))
	}
	return scores, err
}

// humanLogit returns the function from a classifier's logits to the log-odds of the human class.
func humanLogit(labels []string) (func(logits []float32) float32, error) {
	switch {
	case len(labels) == 1:
		return func(l []float32) float32 { return -l[0] }, nil
	case len(labels) != 2:
		return nil, fmt.Errorf("the classifier has %d logits, and NS needs one or two", len(labels))
	case namesHuman(labels[0]) == namesHuman(labels[1]):
		return nil, fmt.Errorf(`cannot tell which of the labels %q is the human class; call it "human" in id2label, in config.json`, labels)
	case namesHuman(labels[0]):
		return func(l []float32) float32 { return l[0] - l[1] }, nil
	}
	return func(l []float32) float32 { return l[1] - l[0] }, nil
}

func namesHuman(label string) (human bool) {
	for _, word := range text.Words(label) {
		switch word {
		case "not", "non", "no":
			return false
		case "human", "natural", "real", "umano", "naturale", "reale":
			human = true
		}
	}
	return human
}
