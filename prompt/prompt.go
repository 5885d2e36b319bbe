// Package prompt builds the prompt that asks an LLM for a headline, and finds
// the headline in its reply.
//
// The default instruction and example titles are the GATTINA benchmark's:
// Francis, Rinaldi, Gili, De Cosmo, Iannaccone, Nissim and Patti, "GATTINA -
// GenerAtion of TiTles for Italian News Articles: A CALAMITA Challenge",
// CLiC-it 2024 (CEUR-WS Vol-3878), under CC BY 4.0.
package prompt

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gattina/internal/text"
)

// Options replace parts of the benchmark's prompt. The zero value replaces none.
type Options struct {
	// Template is the whole prompt, with {article} where the article goes and,
	// if it shows examples, {titles} where they go, one a line.
	Template string
	// Titles are the example titles to draw from.
	Titles []string
	// Examples is how many titles a prompt shows. Zero means 7, or all of them if there are fewer.
	Examples int
}

// A Prompt is one user message.
type Prompt struct {
	Text string
	// Examples are the positions of the titles shown, counted from 0, in the order shown.
	Examples []int
}

// A Builder makes prompts. It is safe for concurrent use.
type Builder struct{ opts Options }

const (
	titlesSlot  = "{titles}"
	articleSlot = "{article}"
)

//go:embed gattina.json
var gattinaJSON []byte

var gattina = sync.OnceValue(func() Options {
	var paper struct {
		Instruction string
		Examples    int `json:"examples_per_prompt"`
		Titles      []string
	}
	if err := json.Unmarshal(gattinaJSON, &paper); err != nil {
		panic(err)
	}
	return Options{paper.Instruction + "\n" + titlesSlot + "\n\n" + articleSlot, paper.Titles, paper.Examples}
})

// Default returns the Builder of the benchmark's own prompt.
func Default() *Builder { return &Builder{gattina()} }

// New returns a Builder, or an error if opts could not give the prompts that they describe.
func New(opts Options) (*Builder, error) {
	opts.Template = cmp.Or(opts.Template, gattina().Template)
	if !strings.Contains(opts.Template, articleSlot) {
		return nil, errors.New("the template has no " + articleSlot + "; put it where the article goes")
	}
	if !strings.Contains(opts.Template, titlesSlot) {
		if len(opts.Titles) > 0 || opts.Examples != 0 {
			return nil, errors.New("the template has no " + titlesSlot + "; put it where the example titles go")
		}
		return &Builder{opts}, nil
	}
	if len(opts.Titles) == 0 {
		opts.Titles = gattina().Titles
	}
	opts.Titles = slices.Clone(opts.Titles)
	for i, title := range opts.Titles {
		opts.Titles[i] = strings.Join(strings.Fields(text.Headline(title)), " ")
		if !text.HasWords(opts.Titles[i]) {
			return nil, fmt.Errorf("example title %d has no words; remove it", i+1)
		}
	}
	opts.Examples = cmp.Or(opts.Examples, min(gattina().Examples, len(opts.Titles)))
	if opts.Examples < 0 || opts.Examples > len(opts.Titles) {
		return nil, fmt.Errorf("cannot draw %d examples from %d titles", opts.Examples, len(opts.Titles))
	}
	return &Builder{opts}, nil
}

// Build returns the prompt for an article, which it prepares as the scorer
// does. The examples depend on the seed and the article alone, so that every
// model sees the same prompt, on any machine and in any release.
func (b *Builder) Build(article string, seed int64) Prompt {
	article = text.Article(article)
	examples := b.draw(article, seed)
	titles := make([]string, len(examples))
	for i, example := range examples {
		titles[i] = b.opts.Titles[example]
	}
	slots := strings.NewReplacer(titlesSlot, strings.Join(titles, "\n"), articleSlot, article)
	return Prompt{slots.Replace(b.opts.Template), examples}
}

// draw shuffles the titles by sorting them on a hash, which, unlike a
// library's shuffle, can never change.
func (b *Builder) draw(article string, seed int64) []int {
	key := sha256.Sum256([]byte(article))
	order := make([]int, len(b.opts.Titles))
	lots := make([][sha256.Size]byte, len(order))
	for i := range order {
		order[i], lots[i] = i, sha256.Sum256(fmt.Appendf(nil, "%x %d %d", key, seed, i))
	}
	slices.SortFunc(order, func(i, j int) int { return bytes.Compare(lots[i][:], lots[j][:]) })
	return order[:b.opts.Examples]
}

// Hash identifies the template, the titles and the number of examples. Run files store it.
func (b *Builder) Hash() string {
	h := sha256.New()
	fmt.Fprint(h, b.opts.Examples)
	for _, part := range append([]string{b.opts.Template}, b.opts.Titles...) {
		fmt.Fprintf(h, " %d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:8])
}
