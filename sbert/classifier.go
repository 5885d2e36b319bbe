package sbert

import (
	"context"
	"slices"

	"gattina/internal/model"
)

// A Classifier is a BertForSequenceClassification, or its XLM-R counterpart. It is safe for concurrent use.
type Classifier struct{ loaded *model.Classifier }

// OpenClassifier loads the classifier in a folder. Some are published without a
// tokenizer: tokenizerFolder says where it is, and "" means the same folder.
func OpenClassifier(folder, tokenizerFolder string, opts Options) (*Classifier, error) {
	c, err := model.OpenClassifier(folder, tokenizerFolder, opts)
	if err != nil {
		return nil, err
	}
	return &Classifier{c}, nil
}

// Logits returns each text's logits, one for each label. A text is cut at the model's length limit.
func (c *Classifier) Logits(ctx context.Context, texts []string) ([][]float32, error) {
	return c.loaded.Encode(ctx, texts)
}

// Labels returns the logits' names, from id2label. Unnamed ones are LABEL_0, LABEL_1 and so on.
func (c *Classifier) Labels() []string { return slices.Clone(c.loaded.Labels) }

// Close waits for running calls and frees the classifier. Later calls get [ErrClosed].
func (c *Classifier) Close() error { return c.loaded.Close() }
