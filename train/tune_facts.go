package train

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"gattina"
	"gattina/internal/facts"
	"gattina/internal/lexical"
	"gattina/internal/model"
	"gattina/internal/pair"
	"gattina/internal/text"
	"gattina/internal/tune"
)

const (
	factsRank  = 32
	factsRate  = 4e-4
	factsBatch = 16
	// labelNoise is the chance that a headline labelled faithful is not. It keeps one wrong label from ruling a step.
	labelNoise = 0.01
	// leastClaims of each label. It only keeps out a mistaken file: a useful adapter wants thousands.
	leastClaims = 8
)

// An Adapter is a fine-tuned reader of facts.
type Adapter struct {
	file       []byte
	checkpoint string
}

// TuneFacts fine-tunes opts.Encoder to mark the words of a headline that its article does not support.
// On the compact profile's encoder it goes on from the embedded adapter, and on any other it starts afresh.
// The two labels weigh the same, whatever their numbers.
func TuneFacts(ctx context.Context, claims []Claim, opts Options) (*Adapter, error) {
	m, err := opts.tunable()
	if err != nil {
		return nil, err
	}
	var byLabel [2][]Claim
	for _, c := range claims {
		if err := text.CheckLimits(c.Headline, c.Article, ""); err != nil {
			return nil, err
		}
		label := int(one(c.Faithful))
		byLabel[label] = append(byLabel[label], c)
	}
	if min(len(byLabel[0]), len(byLabel[1])) < leastClaims {
		return nil, fmt.Errorf("%w: facts needs %d faithful and %[2]d unfaithful headlines, and has %d and %d",
			ErrTooLittle, leastClaims, len(byLabel[1]), len(byLabel[0]))
	}
	e := pair.Encoder{Tokenizer: m.Tokenizer, Config: m.Config}
	file, err := course{
		task: pair.Task, start: startFacts, rate: factsRate, data: claims,
		lessons: 2 * max(len(byLabel[0]), len(byLabel[1])), batch: factsBatch,
		lesson: func(i int, _ *rand.Rand) tune.Example {
			class := byLabel[i%2]
			return e.Example(class[i/2%len(class)].lesson())
		},
	}.teach(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	return &Adapter{file, opts.Checkpoint}, nil
}

func startFacts(m *model.Model, seed uint64) (*tune.Weights, error) {
	embedded, err := tune.Inspect(facts.CompactAdapter)
	if err != nil {
		return nil, err
	}
	if hash, err := m.Hash(); err == nil && hash == embedded.Encoder {
		return tune.Parse(facts.CompactAdapter, m.Config)
	}
	return pair.NewWeights(m.Config, m.Config.Layers, factsRank, seed)
}

func (c Claim) lesson() pair.Lesson {
	headline := text.Headline(c.Headline)
	article := text.Story(c.Article, text.Article(c.Article), headline, "")
	l := pair.Lesson{Claim: pair.Claim{Headline: headline, Article: pair.Split(article)}, Noise: labelNoise}
	if !c.Faithful {
		l.Errors = []pair.Span{placeOf(text.Headline(c.Span), headline)}
	}
	return l
}

// placeOf finds a span's words in a headline, whatever their case and punctuation. Failing that, the error may be anywhere.
func placeOf(span, headline string) pair.Span {
	wanted, words := lexical.Tokens(span), lexical.Tokens(headline)
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(words); i++ {
		if here := words[i:][:len(wanted)]; slices.EqualFunc(here, wanted, func(a, b lexical.Token) bool { return a.Lower == b.Lower }) {
			return pair.Span{Start: here[0].Start, End: here[len(here)-1].End()}
		}
	}
	return pair.Span{End: len(headline)}
}

// Save writes the adapter into a folder, which then loads as gattina.Options.Facts.
// An earlier adapter is replaced, once the new one is whole. Any other model is left alone, with an error.
func (a *Adapter) Save(folder string) error {
	if err := CheckFolder(folder, gattina.Facts); err != nil {
		return err
	}
	return saveModel(filepath.Join(folder, tune.FileName), string(a.file), a.checkpoint)
}
