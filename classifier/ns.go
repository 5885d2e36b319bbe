package classifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gattina/internal/head"
	"gattina/internal/model"
	"gattina/internal/text"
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
// NS is then the chance of the human class, which id2label must name. A single
// logit with no name means that the headline is generated, as in the paper.
func OpenNS(folder string, opts Options) (*NS, error) {
	file, found, err := readHead(folder)
	if err != nil {
		return nil, err
	}
	if found {
		return loadNS(folder, file, opts)
	}
	c, err := model.OpenClassifier(folder, opts.Tokenizer, opts.Options)
	if err != nil {
		return nil, err
	}
	label, human, err := chooseLabel(c.Labels)
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	return &NS{sequenceClassifier{c, label, human}}, nil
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

// Classify is [NS.Score] for a [Classifier].
func (ns *NS) Classify(ctx context.Context, inputs []Input) ([]Output, error) {
	headlines := make([]string, len(inputs))
	for i, in := range inputs {
		headlines[i] = in.Headline
	}
	scores, err := ns.Score(ctx, headlines)
	outputs := make([]Output, len(scores))
	for i, score := range scores {
		outputs[i].Score = score
	}
	return outputs, err
}

// Hash returns a SHA-256, in hexadecimal, of all in the model and its encoder that a score depends on.
func (ns *NS) Hash() (string, error) { return ns.model.Hash() }

// Close frees a Hugging Face model. It leaves a head's encoder open.
func (ns *NS) Close() error { return ns.model.Close() }

type nsHead struct{ fitted }

func (h nsHead) score(ctx context.Context, texts []string) ([]float64, error) {
	return h.Naturals(ctx, h.threads, h.encoder, texts)
}

type sequenceClassifier struct {
	*model.Classifier
	label int
	human bool // the label is that of the human class, not of the generated one
}

func (c sequenceClassifier) Hash() (string, error) { return c.Identity() }

func (c sequenceClassifier) score(ctx context.Context, headlines []string) ([]float64, error) {
	logits, err := c.Encode(ctx, headlines)
	scores := make([]float64, len(logits))
	for i := range logits {
		if scores[i] = c.Chance(logits[i], c.label); !c.human {
			scores[i] = 1 - scores[i]
		}
	}
	return scores, err
}

// chooseLabel returns the label whose chance gives NS, and whether it is the human class.
func chooseLabel(labels []string) (label int, human bool, err error) {
	if len(labels) > 2 {
		return 0, false, fmt.Errorf("the classifier has %d logits, and NS needs one or two", len(labels))
	}
	first, last := authorOf(labels[0]), authorOf(labels[len(labels)-1])
	switch {
	case len(labels) == 1 && (first != unknown || labels[0] == "LABEL_0"):
		return 0, first == person, nil
	case len(labels) == 1:
		return 0, false, fmt.Errorf(`cannot tell which class the label %q is; call it "human" or "generated" in id2label, in config.json`, labels[0])
	case first == person && last != person:
		return 0, true, nil
	case last == person && first != person:
		return 1, true, nil
	}
	return 0, false, fmt.Errorf(`cannot tell which of the labels %q is the human class; call it "human" in id2label, in config.json`, labels)
}

// An author is who a label says wrote the headline. Negating it gives the other.
type author int

const (
	machine author = -1
	unknown author = 0
	person  author = 1
)

func authorOf(label string) author {
	named, negated := unknown, false
	for _, word := range text.Words(label) {
		switch word {
		case "not", "non", "no":
			negated = true
		case "human", "natural", "real", "umano", "naturale", "reale":
			named = person
		case "generated", "synthetic", "machine", "artificial", "fake", "ai", "llm", "generato", "sintetico", "artificiale":
			named = cmp.Or(named, machine) // "human-generated" is a person's
		}
	}
	if negated {
		return -named
	}
	return named
}
