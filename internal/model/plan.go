package model

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gattina/internal/bert"
	"gattina/internal/checksum"
	"gattina/internal/model/manifest"
	"gattina/internal/tokenizer"
	"gattina/internal/weights"
)

// A plan is what a folder says about its model. Each setting is honoured, or else refused.
type plan struct {
	Config  bert.Config
	Pooling bert.Output

	folder          string // of config.json and the weights
	tokenizerFolder string
	maxTokens       int  // 0 leaves it to the tokenizer
	lowerCase       bool // whatever the tokenizer does
	layers          []layer
	steps           []string // the layers in words, for the model's identity
	layerHashes     []string // of the layers' own checkpoints
	width           int      // of the result
}

func (p *plan) add(step string, l layer) {
	p.steps, p.layers = append(p.steps, step), append(p.layers, l)
}

// olderLimit returns the tokenizer's max_len, or 0. transformers reads it only where model_max_length is not named.
func (p *plan) olderLimit() int {
	var config struct {
		Current json.RawMessage `json:"model_max_length"`
		Older   float64         `json:"max_len"`
	}
	// The tokenizer has read this file, and reported what is wrong with it.
	data, _ := os.ReadFile(filepath.Join(p.tokenizerFolder, "tokenizer_config.json"))
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &config) != nil || config.Current != nil {
		return 0
	}
	return int(min(config.Older, math.MaxInt32))
}

// settingsHash covers all but the weights that an output depends on.
func (p *plan) settingsHash() (string, error) {
	c := p.Config
	h := sha256.New()
	fmt.Fprintln(h, c.Type, c.Layers, c.Heads, c.FirstPosition(), c.MaxTokens(), c.Epsilon)
	fmt.Fprintf(h, "%t %d %t %q\n", p.Pooling == bert.FirstToken, p.maxTokens, p.lowerCase, p.steps)
	hasVocabulary := false
	for i, name := range tokenizer.Files {
		if i == 1 && hasVocabulary {
			continue // the second form of the vocabulary is then neither read nor downloaded
		}
		sum, err := checksum.File(filepath.Join(p.tokenizerFolder, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		hasVocabulary = err == nil
		fmt.Fprintln(h, name, sum)
	}
	return fmt.Sprintf("%x", h.Sum(nil)), nil
}

// planEncoder reads a sentence-transformers folder, or a bare encoder's.
func planEncoder(folder string) (plan, error) {
	p := plan{Pooling: bert.AllTokens}
	path := filepath.Join(folder, manifest.Modules)
	var list json.RawMessage
	if err := readJSON(path, &list); errors.Is(err, fs.ErrNotExist) {
		err = p.readConfig(folder)
		return p, err
	} else if err != nil {
		return p, err
	}
	modules, err := manifest.ParseModules(list)
	if err != nil {
		return p, fmt.Errorf("%s: %w", path, err)
	}
	readers := map[string]func(dir string) error{
		"Transformer": p.readTransformer, "Pooling": p.readPooling, "Dense": p.readDense, "Normalize": p.readNormalize,
	}
	for _, m := range modules {
		if err := readers[m.Kind()](filepath.Join(folder, m.Path)); err != nil {
			return p, err
		}
	}
	return p, checkSettings(folder)
}

// transformerSettings are those of sentence-transformers' first module.
type transformerSettings struct {
	MaxTokens  int    `json:"max_seq_length"`
	LowerCase  bool   `json:"do_lower_case"`
	Task       string `json:"transformer_task"`
	Output     string `json:"module_output_name"`
	Tokenizer  string `json:"tokenizer_name_or_path"`
	Modalities map[string]struct {
		Method string
		Output string `json:"method_output_name"`
	} `json:"modality_config"`
}

// overrides are the settings that pass arguments on to the model, its config or its tokenizer.
var overrides = []string{"model_args", "model_kwargs", "config_args", "config_kwargs", "tokenizer_args", "processor_kwargs", "processing_kwargs"}

// harmlessArguments say how Python is to load or run a model, and leave what it computes alone.
var harmlessArguments = []string{"trust_remote_code", "attn_implementation", "add_pooling_layer", "dtype", "torch_dtype", "use_safetensors"}

func (p *plan) readTransformer(dir string) error {
	if err := p.readConfig(dir); err != nil {
		return err
	}
	for _, name := range manifest.TransformerSettings {
		path := filepath.Join(dir, name)
		var all map[string]any
		var s transformerSettings
		if err := cmp.Or(readOptionalJSON(path, &all), readOptionalJSON(path, &s)); err != nil {
			return err
		}
		if len(all) == 0 {
			continue
		}
		if setting := s.unsupported(all); setting != "" {
			return fmt.Errorf("%s: its %s is not supported", path, setting)
		}
		p.maxTokens, p.lowerCase = s.MaxTokens, s.LowerCase
		break
	}
	return nil
}

// unsupported names a setting with which sentence-transformers would give other vectors, if there is one.
func (s transformerSettings) unsupported(all map[string]any) string {
	for _, key := range overrides {
		arguments, _ := all[key].(map[string]any)
		for _, argument := range slices.Sorted(maps.Keys(arguments)) {
			if !slices.Contains(harmlessArguments, argument) {
				return key + "." + argument
			}
		}
	}
	text := s.Modalities["text"]
	switch _, isChat := s.Modalities["message"]; {
	case !isDefault(s.Task, "feature-extraction"):
		return "transformer_task"
	case !isDefault(s.Output, "token_embeddings"):
		return "module_output_name"
	case s.Tokenizer != "":
		return "tokenizer_name_or_path"
	case isChat || !isDefault(text.Method, "forward") || !isDefault(text.Output, "last_hidden_state"):
		return "modality_config"
	}
	return ""
}

func isDefault(value, standard string) bool { return value == "" || value == standard }

// readPooling reads pooling_mode, a name or a list of them, or else the older flag for each mode.
func (p *plan) readPooling(dir string) error {
	var settings map[string]any
	path := filepath.Join(dir, manifest.Config)
	if err := readJSON(path, &settings); err != nil {
		return err
	}
	var modes []any
	switch mode := settings["pooling_mode"].(type) {
	case []any:
		modes = mode
	case nil:
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			if name, ok := strings.CutPrefix(key, "pooling_mode_"); ok && settings[key] == true {
				modes = append(modes, name)
			}
		}
	default:
		modes = []any{mode}
	}
	switch named := fmt.Sprintf("%q", modes); named {
	case `["mean"]`, `["mean_tokens"]`, `[]`:
		p.Pooling = bert.AllTokens
	case `["cls"]`, `["cls_token"]`:
		p.Pooling = bert.FirstToken
	default:
		return fmt.Errorf("%s: the pooling %s is not supported, only mean or cls", path, named)
	}
	return nil
}

// wiring says which of a model's vectors a module reads and writes.
type wiring struct {
	Input  string `json:"module_input_name"`
	Output string `json:"module_output_name"`
}

func (w wiring) check(path string) error {
	const pooled = "sentence_embedding"
	if !isDefault(w.Input, pooled) || !isDefault(w.Output, pooled) {
		return fmt.Errorf("%s: a module_input_name or module_output_name other than %s is not supported", path, pooled)
	}
	return nil
}

func (p *plan) readNormalize(dir string) error {
	var settings wiring
	path := filepath.Join(dir, manifest.Config)
	if err := readOptionalJSON(path, &settings); err != nil {
		return err
	}
	p.add("normalize", normalize)
	return settings.check(path)
}

func (p *plan) readDense(dir string) error {
	settings := struct {
		wiring
		Out        int    `json:"out_features"`
		Bias       bool   `json:"bias"`
		Activation string `json:"activation_function"`
		Residual   bool   `json:"use_residual"`
	}{Bias: true, Activation: "torch.nn.modules.activation.Tanh"}
	path := filepath.Join(dir, manifest.Config)
	if err := readJSON(path, &settings); err != nil {
		return fmt.Errorf("the Dense module: %w", err)
	}
	if err := settings.check(path); err != nil {
		return err
	}
	squashes := strings.HasSuffix(settings.Activation, ".Tanh")
	if settings.Residual || !squashes && !strings.HasSuffix(settings.Activation, ".Identity") {
		return fmt.Errorf("%s: a Dense module with use_residual, or an activation other than Tanh or Identity, is not supported", path)
	}
	w, err := weights.Open(dir)
	if err != nil {
		return err
	}
	defer w.Close()
	linear, err := loadLinear(w, "linear", p.width, settings.Out, settings.Bias)
	if err != nil {
		return err
	}
	p.add(fmt.Sprint("linear, biased: ", settings.Bias), linear)
	if squashes {
		p.add("tanh", tanh)
	}
	hash, err := w.Hash()
	p.layerHashes, p.width = append(p.layerHashes, hash), settings.Out
	return err
}

// checkSettings refuses the settings with which sentence-transformers would give other vectors.
func checkSettings(folder string) error {
	var settings struct {
		Type     string            `json:"model_type"`
		Prompt   string            `json:"default_prompt_name"`
		Prompts  map[string]string `json:"prompts"`
		Truncate int               `json:"truncate_dim"`
	}
	path := filepath.Join(folder, manifest.Settings)
	switch err := readOptionalJSON(path, &settings); {
	case err != nil:
		return err
	case !isDefault(settings.Type, "SentenceTransformer"):
		return fmt.Errorf("%s: the model is a %s, not a sentence encoder", path, settings.Type)
	case settings.Prompts[settings.Prompt] != "" || settings.Truncate != 0:
		return fmt.Errorf("%s: default_prompt_name and truncate_dim are not supported", path)
	}
	return nil
}

func (p *plan) readConfig(folder string) (err error) {
	path := filepath.Join(folder, manifest.Config)
	var data json.RawMessage
	if err := readJSON(path, &data); err != nil {
		return fmt.Errorf("not a model's folder: %w", err)
	}
	if p.Config, err = bert.ParseConfig(data); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	p.folder, p.tokenizerFolder, p.width = folder, folder, p.Config.Hidden
	return nil
}

func readOptionalJSON(path string, into any) error {
	if err := readJSON(path, into); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w; it must be JSON as Hugging Face writes it, in UTF-8 with no byte-order mark", path, err)
	}
	return nil
}
