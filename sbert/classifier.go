package sbert

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"gattina/internal/bert"
	"gattina/internal/weights"
)

// A Classifier is a BertForSequenceClassification, or its XLM-R counterpart.
// It is safe for concurrent use.
type Classifier struct {
	net    *network
	labels []string
}

// OpenClassifier loads the classifier in a folder. Some are published without a
// tokenizer: tokenizerFolder says where it is, and "" means the same folder.
func OpenClassifier(folder, tokenizerFolder string, opts Options) (*Classifier, error) {
	config, err := readConfig(folder)
	if err != nil {
		return nil, err
	}
	w, err := weights.Open(folder)
	if err != nil {
		return nil, err
	}
	p := plan{folder: folder, tokenizerFolder: cmp.Or(tokenizerFolder, folder), config: config, pooling: bert.FirstToken}
	labels, err := p.readHead(w)
	if err != nil {
		w.Close()
		return nil, err
	}
	net, err := load(p, w, opts)
	if err != nil {
		return nil, err
	}
	return &Classifier{net, labels}, nil
}

// readHead adds the layers from the first token to the logits, and returns the logits' labels.
// BERT and XLM-R have the same layers under different names.
func (p *plan) readHead(w *weights.File) ([]string, error) {
	first, last := "pooler.dense", "classifier"
	if p.config.Type != "bert" {
		first, last = "classifier.dense", "classifier.out_proj"
	}
	shape := w.Shape(last + ".weight")
	if len(shape) != 2 || shape[0] == 0 {
		return nil, fmt.Errorf("%s: not a classifier but a bare encoder: it has no classification head; use a model trained for sequence classification", p.folder)
	}
	p.width = shape[0]
	hidden := p.config.Hidden
	pooler, poolerErr := loadLinear(w, first, hidden, hidden, true)
	logits, logitsErr := loadLinear(w, last, hidden, p.width, true)
	var config struct {
		Labels map[int]string `json:"id2label"`
	}
	path := filepath.Join(p.folder, configFile)
	if err := cmp.Or(poolerErr, logitsErr, readJSON(path, &config)); err != nil {
		return nil, err
	}
	if len(config.Labels) > 0 && len(config.Labels) != p.width {
		return nil, fmt.Errorf("%s: id2label has %d labels, but the weights give %d logits", path, len(config.Labels), p.width)
	}
	p.layers = []layer{pooler, tanh, logits}
	labels := make([]string, p.width)
	for i := range labels {
		labels[i] = cmp.Or(config.Labels[i], fmt.Sprint("LABEL_", i))
	}
	return labels, nil
}

// Logits returns each text's logits, one for each label, with no sigmoid or
// softmax applied. A text is cut at the model's length limit.
func (c *Classifier) Logits(ctx context.Context, texts []string) ([][]float32, error) {
	return c.net.applyToTexts(ctx, texts)
}

// Labels returns the logits' names, from id2label. Unnamed ones are LABEL_0, LABEL_1 and so on.
func (c *Classifier) Labels() []string { return slices.Clone(c.labels) }

// Hash returns the SHA-256 of the weights file, in hexadecimal.
func (c *Classifier) Hash() (string, error) { return c.net.hash() }

// Close waits for running calls and frees the classifier. Later calls get [ErrClosed].
func (c *Classifier) Close() error { return c.net.close() }
