package bert

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Config is the part of a Hugging Face config.json that shapes the encoder.
type Config struct {
	Type         string  `json:"model_type"`
	Vocabulary   int     `json:"vocab_size"`
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	Positions    int     `json:"max_position_embeddings"`
	TokenTypes   int     `json:"type_vocab_size"`
	Pad          int     `json:"pad_token_id"`
	Epsilon      float32 `json:"layer_norm_eps"`
	Activation   string  `json:"hidden_act"`
	PositionKind string  `json:"position_embedding_type"`
	Decoder      bool    `json:"is_decoder"`
}

// ParseConfig reads a config.json, and refuses a model that Run would compute wrongly.
func ParseConfig(data []byte) (Config, error) {
	c := Config{ // the defaults of transformers
		Type: "bert", Vocabulary: 30522, Hidden: 768, Intermediate: 3072, Layers: 12, Heads: 12, Positions: 512,
		TokenTypes: 2, Pad: 1, Epsilon: 1e-12, Activation: "gelu", PositionKind: "absolute",
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return Config{}, err
	}
	sizes := []int{c.Vocabulary, c.Hidden, c.Intermediate, c.Layers, c.Heads, c.Positions, c.TokenTypes}
	switch {
	case !slices.Contains([]string{"bert", "xlm-roberta", "camembert"}, c.Type):
		return Config{}, fmt.Errorf("model_type %q is not supported; use a BERT or XLM-R model", c.Type)
	case c.Activation != "gelu":
		return Config{}, fmt.Errorf(`hidden_act %q is not supported, only "gelu"`, c.Activation)
	case c.PositionKind != "absolute":
		return Config{}, fmt.Errorf(`position_embedding_type %q is not supported, only "absolute"`, c.PositionKind)
	case c.Decoder:
		return Config{}, fmt.Errorf("is_decoder is set; use an encoder")
	case slices.Min(sizes) < 1 || slices.Max(sizes) > 1<<24 || c.FirstPosition() < 0 || c.MaxTokens() < 3 || c.Epsilon <= 0:
		return Config{}, fmt.Errorf("a size, pad_token_id or layer_norm_eps is out of range")
	case c.Hidden%c.Heads != 0:
		return Config{}, fmt.Errorf("hidden_size %d is not a multiple of num_attention_heads %d", c.Hidden, c.Heads)
	}
	return c, nil
}

// FirstPosition is the first token's row in the position table: XLM-R counts from past its padding id.
func (c Config) FirstPosition() int {
	if c.Type == "bert" {
		return 0
	}
	return c.Pad + 1
}

// MaxTokens is the length of the longest sequence, special tokens included.
func (c Config) MaxTokens() int { return c.Positions - c.FirstPosition() }

// A linearPart describes one of a layer's linear layers.
type linearPart struct {
	name            string
	inputs, outputs int
	stored          []string // the checkpoint's layers that it joins
}

func (c Config) linears() [4]linearPart {
	return [4]linearPart{
		qkv:     {"qkv", c.Hidden, 3 * c.Hidden, []string{"attention.self.query", "attention.self.key", "attention.self.value"}},
		attnOut: {"out", c.Hidden, c.Hidden, []string{"attention.output.dense"}},
		up:      {"up", c.Hidden, c.Intermediate, []string{"intermediate.dense"}},
		down:    {"down", c.Intermediate, c.Hidden, []string{"output.dense"}},
	}
}
