package model

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"

	"gattina/internal/bert"
	"gattina/internal/model/manifest"
	"gattina/internal/weights"
)

// A Classifier is a BertForSequenceClassification, or its XLM-R counterpart.
// Its Encode gives a text's logits, one for each label.
type Classifier struct {
	*Model
	// Labels are the logits' names, from id2label. Unnamed ones are LABEL_0, LABEL_1 and so on.
	Labels []string
	// independent is set if each label has its own sigmoid. Otherwise they share a softmax.
	independent bool
}

// OpenClassifier loads the classifier in a folder. Some are published without a
// tokenizer: tokenizerFolder says where it is, and "" means the same folder.
func OpenClassifier(folder, tokenizerFolder string, opts Options) (*Classifier, error) {
	c := &Classifier{Model: new(Model)}
	err := c.readConfig(folder)
	if err != nil {
		return nil, err
	}
	c.Pooling, c.tokenizerFolder = bert.FirstToken, cmp.Or(tokenizerFolder, folder)
	if c.Weights, err = weights.Open(folder); err != nil {
		return nil, err
	}
	if err = c.readLayers(); err == nil {
		err = c.readLabels()
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	if err := c.load(opts, true); err != nil {
		return nil, err
	}
	return c, nil
}

// readLayers adds the layers from the first token to the logits.
// BERT and XLM-R have the same ones under different names.
func (c *Classifier) readLayers() error {
	first, last := "pooler.dense", "classifier"
	if c.Config.Type != "bert" {
		first, last = "classifier.dense", "classifier.out_proj"
	}
	shape := c.Weights.Shape(last + ".weight")
	if len(shape) != 2 || shape[0] == 0 {
		return fmt.Errorf("%s: not a classifier but a bare encoder: it has no classification head; use a model trained for sequence classification", c.folder)
	}
	c.width = shape[0]
	hidden := c.Config.Hidden
	pooler, poolerErr := loadLinear(c.Weights, first, hidden, hidden, true)
	logits, logitsErr := loadLinear(c.Weights, last, hidden, c.width, true)
	c.layers = []layer{pooler, tanh, logits}
	return cmp.Or(poolerErr, logitsErr)
}

// readLabels reads what the logits mean, as transformers' text-classification pipeline does.
func (c *Classifier) readLabels() error {
	var config struct {
		Labels  map[int]string `json:"id2label"`
		Problem string         `json:"problem_type"`
	}
	path := filepath.Join(c.folder, manifest.Config)
	switch err := readJSON(path, &config); {
	case err != nil:
		return err
	case len(config.Labels) > 0 && len(config.Labels) != c.width:
		return fmt.Errorf("%s: id2label has %d labels, but the weights give %d logits", path, len(config.Labels), c.width)
	case config.Problem == "regression" && c.width > 1:
		// A single logit is let through: transformers calls that regression whatever the loss was.
		return fmt.Errorf("%s: the problem_type is regression, so the outputs are not the logits of classes", path)
	}
	for i := range c.width {
		c.Labels = append(c.Labels, cmp.Or(config.Labels[i], fmt.Sprint("LABEL_", i)))
	}
	c.independent = c.width == 1 || config.Problem == "multi_label_classification"
	c.steps = append([]string{fmt.Sprint("independent labels: ", c.independent)}, c.Labels...)
	return nil
}

// Chance returns the probability of one label, given all the logits.
func (c *Classifier) Chance(logits []float32, label int) float64 {
	own := float64(logits[label])
	if c.independent {
		return 1 / (1 + math.Exp(-own))
	}
	sum := 0.0
	for _, logit := range logits {
		sum += math.Exp(float64(logit) - own)
	}
	return 1 / sum
}
