package sbert

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gattina/internal/bert"
	"gattina/internal/weights"
)

const (
	configFile      = "config.json"
	modulesFile     = "modules.json"
	transformerFile = "sentence_bert_config.json"
	settingsFile    = "config_sentence_transformers.json"
)

// A module is an entry of modules.json.
type module struct{ Type, Path string }

// kind is the class's name without its Python package, which changes between releases.
func (m module) kind() string {
	if !strings.HasPrefix(m.Type, "sentence_transformers.") {
		return m.Type
	}
	return m.Type[strings.LastIndexByte(m.Type, '.')+1:]
}

// readModules reads a sentence-transformers folder, or a bare encoder's.
func readModules(folder string) (plan, error) {
	p := plan{folder: folder, tokenizerFolder: folder, pooling: bert.AllTokens}
	var modules []module
	path := filepath.Join(folder, modulesFile)
	err := readJSON(path, &modules)
	if errors.Is(err, fs.ErrNotExist) {
		p.config, err = readConfig(folder)
		p.width = p.config.Hidden
		return p, err
	}
	if err != nil {
		return p, err
	}
	for i, m := range modules {
		dir := filepath.Join(folder, m.Path)
		switch kind := m.kind(); {
		case m.Path != "" && !filepath.IsLocal(m.Path):
			err = fmt.Errorf("%s: the path %q leads outside the folder", path, m.Path)
		case i == 0 && kind == "Transformer":
			err = p.readTransformer(dir)
		case i == 1 && kind == "Pooling":
			err = p.readPooling(dir)
		case i > 1 && kind == "Dense":
			err = p.readDense(dir)
		case i > 1 && kind == "Normalize":
			p.layers = append(p.layers, normalize)
		default:
			err = fmt.Errorf("%s: module %d, %q, is not supported; only Transformer, then Pooling, then Dense or Normalize are", path, i, m.Type)
		}
		if err != nil {
			return p, err
		}
	}
	if len(modules) < 2 {
		return p, fmt.Errorf("%s: a sentence model needs a Transformer and a Pooling module", path)
	}
	return p, checkSettings(folder)
}

func (p *plan) readTransformer(dir string) (err error) {
	if p.config, err = readConfig(dir); err != nil {
		return err
	}
	var settings struct {
		MaxTokens  int            `json:"max_seq_length"`
		LowerCase  bool           `json:"do_lower_case"`
		Tokenizer  map[string]any `json:"tokenizer_args"`
		Processor  map[string]any `json:"processor_kwargs"`
		Processing map[string]any `json:"processing_kwargs"`
	}
	path := filepath.Join(dir, transformerFile)
	if err := readJSON(path, &settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(settings.Tokenizer)+len(settings.Processor)+len(settings.Processing) > 0 {
		return fmt.Errorf("%s: tokenizer_args, processor_kwargs and processing_kwargs are not supported", path)
	}
	p.folder, p.tokenizerFolder, p.width = dir, dir, p.config.Hidden
	p.maxTokens, p.lowerCase = settings.MaxTokens, settings.LowerCase
	return nil
}

// readPooling reads pooling_mode, a name or a list of them, or else the older flag for each mode.
func (p *plan) readPooling(dir string) error {
	var settings map[string]any
	path := filepath.Join(dir, configFile)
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
		p.pooling = bert.AllTokens
	case `["cls"]`, `["cls_token"]`:
		p.pooling = bert.FirstToken
	default:
		return fmt.Errorf("%s: the pooling %s is not supported, only mean or cls", path, named)
	}
	return nil
}

func (p *plan) readDense(dir string) error {
	settings := struct {
		Out        int    `json:"out_features"`
		Bias       bool   `json:"bias"`
		Activation string `json:"activation_function"`
		Residual   bool   `json:"use_residual"`
	}{Bias: true, Activation: "torch.nn.modules.activation.Tanh"}
	path := filepath.Join(dir, configFile)
	if err := readJSON(path, &settings); err != nil {
		return fmt.Errorf("the Dense module: %w", err)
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
	p.layers, p.layerFiles, p.width = append(p.layers, linear), append(p.layerFiles, w.Path()), settings.Out
	if squashes {
		p.layers = append(p.layers, tanh)
	}
	return nil
}

// checkSettings refuses the settings with which sentence-transformers would give other vectors.
func checkSettings(folder string) error {
	var settings struct {
		Prompt   string            `json:"default_prompt_name"`
		Prompts  map[string]string `json:"prompts"`
		Truncate int               `json:"truncate_dim"`
	}
	path := filepath.Join(folder, settingsFile)
	if err := readJSON(path, &settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if settings.Prompts[settings.Prompt] != "" || settings.Truncate != 0 {
		return fmt.Errorf("%s: default_prompt_name and truncate_dim are not supported", path)
	}
	return nil
}

func readConfig(folder string) (bert.Config, error) {
	path := filepath.Join(folder, configFile)
	var data json.RawMessage
	if err := readJSON(path, &data); err != nil {
		return bert.Config{}, fmt.Errorf("not a model's folder: %w", err)
	}
	config, err := bert.ParseConfig(data)
	if err != nil {
		return config, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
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
