// Package classifier runs the learned metrics, each a [Classifier] with scores from 0 to 1.
// [HA] says how well a headline fits an article, [NS] how much it reads like a
// journalist's, and [Facts] how likely it is that the article supports it.
//
// Each comes from one of three places:
//
//   - [BuiltinHA] and [BuiltinNS] read words alone, and need no download.
//   - [CompactHA] and [CompactNS] add what the compact profile's encoder sees.
//   - [OpenHA] and [OpenNS] load a folder: a head that package train wrote, or
//     a Hugging Face model built as the paper's are.
//
// Texts are taken as they are given. Package gattina prepares them first, and
// fetches the models: most programs should start there.
package classifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gattina/check"
	"gattina/internal/checksum"
	"gattina/internal/head"
	"gattina/internal/model"
	"gattina/internal/pool"
	"gattina/internal/tune"
	"gattina/sbert"
)

// A Classifier gives a headline a score from 0 to 1. It is safe for concurrent use.
type Classifier interface {
	// Classify returns one output for each input. An output depends on its input alone.
	Classify(ctx context.Context, inputs []Input) ([]Output, error)
	// Hash returns a SHA-256, in hexadecimal, of all in the model that a score depends on.
	Hash() (string, error)
	// Close frees the models that the classifier opened itself.
	Close() error
}

// An Input is a headline with its article. NS reads the headline alone.
type Input struct {
	Headline, Article string
	// Title is the article's published title, if it is known. A heading that repeats it is no part of the story.
	Title string
	// Findings are what the rules of package check found. Only a reader of facts uses them.
	Findings []check.Finding
	// Aliases are those of [check.Options] that the rules were given.
	Aliases [][]string
	// Language is the one in which a reader of facts words its own findings.
	Language check.Language
}

// An Output is what a [Classifier] makes of an [Input].
type Output struct {
	Score float64
	// Findings are the model's own, placed in the input's texts.
	Findings []check.Finding
	// Confirmed holds the indexes, among the input's findings, of the doubts that the model is sure enough of to make facts.
	Confirmed []int
	// Cut is set if the model read only the article's start.
	Cut bool
	// Err is set if this input alone could not be judged. The other fields then mean nothing.
	Err error
}

// An Encoder is an [sbert.Model], or a wrapper round one.
type Encoder = head.Encoder

// Options says how to run a classifier.
type Options struct {
	// Options applies to a Hugging Face model. Its Pool or Threads bounds the work of a head too.
	sbert.Options
	// Encoder is needed by a head that was fitted on one. The caller closes it.
	Encoder Encoder
	// Tokenizer is the folder of an NS model's tokenizer, if the model was published without it.
	Tokenizer string
}

func (o Options) pool() *pool.Pool {
	if o.Pool != nil {
		return o.Pool
	}
	return pool.New(o.Threads)
}

// Info describes a model's folder.
type Info struct {
	// Head is set if package train wrote the folder.
	Head bool
	// EncoderName and EncoderHash name the encoder that the head needs, if any:
	// the hub id or folder that it was fitted on, and the hash of its weights.
	EncoderName, EncoderHash string
}

// Inspect says what [OpenHA] or [OpenNS] will need to open a folder.
func Inspect(folder string) (Info, error) {
	file, found, err := readHead(folder)
	if !found && err == nil {
		return inspectAdapter(folder)
	}
	if err != nil {
		return Info{}, err
	}
	h, err := head.Parse(file)
	if err != nil {
		return Info{}, fmt.Errorf("%s: %w", folder, err)
	}
	return Info{Head: true, EncoderName: h.EncoderName, EncoderHash: h.Encoder}, nil
}

func inspectAdapter(folder string) (Info, error) {
	file, err := os.ReadFile(filepath.Join(folder, tune.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return Info{}, nil
	}
	if err != nil {
		return Info{}, err
	}
	about, err := tune.Inspect(file)
	if err != nil {
		return Info{}, fmt.Errorf("%s: %w", folder, err)
	}
	return Info{Head: true, EncoderName: about.EncoderName, EncoderHash: about.Encoder}, nil
}

func readHead(folder string) (file string, found bool, err error) {
	data, err := os.ReadFile(filepath.Join(folder, head.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	return string(data), err == nil, err
}

// fitted is one of our own heads, ready to run.
type fitted struct {
	*head.Head
	file    string
	encoder Encoder // nil if the head reads words alone
	threads *pool.Pool
}

func load(name, file, task string, opts Options) (fitted, error) {
	h, err := head.Parse(file)
	if err != nil {
		return fitted{}, fmt.Errorf("%s: %w", name, err)
	}
	if h.Task != task {
		return fitted{}, fmt.Errorf("%s: the head was trained for %s, not for %s", name, strings.ToUpper(h.Task), strings.ToUpper(task))
	}
	f := fitted{Head: h, file: file, threads: opts.pool()}
	if h.Encoder == "" {
		return f, nil
	}
	if f.encoder = opts.Encoder; f.encoder == nil {
		return fitted{}, fmt.Errorf("%s: the head needs its encoder, %s", name, h.EncoderName)
	}
	hash, err := f.encoder.Hash()
	if err != nil {
		return fitted{}, err
	}
	if hash != h.Encoder {
		return fitted{}, fmt.Errorf("%s: the head was fitted to the weights %.12s of %s, and this encoder's are %.12s; use that encoder, or train a head on this one",
			name, h.Encoder, h.EncoderName, hash)
	}
	if task == head.NS && h.Dimensions() != f.encoder.Dimensions() {
		return fitted{}, fmt.Errorf("%s: the head reads embeddings of %d numbers, and the encoder gives %d", name, h.Dimensions(), f.encoder.Dimensions())
	}
	m, ok := model.Of(f.encoder)
	switch {
	case ok && h.Tuning != nil:
		if err := cmp.Or(m.Pack(), h.Load(m)); err != nil {
			return fitted{}, fmt.Errorf("%s: %w", name, err)
		}
	case ok:
		return f, m.Pack()
	case h.Tuning != nil:
		return fitted{}, fmt.Errorf("%s: a fine-tuned head needs an sbert.Model as its encoder", name)
	}
	return f, nil
}

// Hash covers the encoder's settings too, of which the head's file says nothing.
func (f fitted) Hash() (string, error) {
	m, ok := model.Of(f.encoder)
	if !ok {
		return head.Hash(f.file), nil
	}
	identity, err := m.Identity()
	return checksum.Fold(head.Hash(f.file), identity), err
}
