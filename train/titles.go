package train

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gattina/internal/text"
)

// A Title is a headline whose kind of author is known.
type Title struct {
	Text      string
	Generated bool
	// Author is the outlet or the LLM. Training keeps a large one from drowning the others,
	// and learns the habits of each main LLM apart.
	Author string
	// Key names the article, so that a split keeps its titles on one side. Empty means the text itself.
	Key string
}

func (t Title) key() string { return cmp.Or(t.Key, t.Text) }

// Labelled draws the paper's NS data set: as many titles as give 60% human and
// 40% generated ones, with no article in both classes and no text twice.
func Labelled(titles []Title, seed uint64) ([]Title, error) {
	titles = shuffled(Options{Seed: seed}.random(), distinct(titles))
	if err := needBothClasses(titles, 1); err != nil {
		return nil, err
	}
	type offer struct{ human, generated []Title }
	offers := map[string]*offer{}
	var articles []*offer
	for _, t := range titles {
		o := offers[t.key()]
		if o == nil {
			o = &offer{}
			offers[t.key()], articles = o, append(articles, o)
		}
		if t.Generated {
			o.generated = append(o.generated, t)
		} else {
			o.human = append(o.human, t)
		}
	}
	// Articles with titles of both kinds come last, and go to the class that is short.
	both := func(o *offer) int { return min(len(o.human), len(o.generated), 1) }
	slices.SortStableFunc(articles, func(a, b *offer) int { return both(a) - both(b) })
	var human, generated []Title
	for _, o := range articles {
		if len(o.generated) == 0 || len(o.human) > 0 && 2*len(human) <= 3*len(generated) {
			human = append(human, o.human...)
		} else {
			generated = append(generated, o.generated...)
		}
	}
	fifth := min(len(human)/3, len(generated)/2)
	if fifth == 0 {
		return nil, fmt.Errorf("%w: %d articles cannot give 3 human titles and 2 generated ones", ErrTooLittle, len(articles))
	}
	return shuffled(Options{Seed: seed}.random(), slices.Concat(human[:3*fifth], generated[:2*fifth])), nil
}

// distinct prepares titles, and drops wordless and repeated ones. A generated copy of a human title is a repeat.
func distinct(titles []Title) (kept []Title) {
	seen := map[string]bool{"": true}
	for _, generated := range []bool{false, true} {
		for _, t := range titles {
			if t.Generated != generated {
				continue
			}
			t.Text = text.Headline(t.Text)
			if words := strings.Join(text.Words(t.Text), " "); !seen[words] {
				seen[words], kept = true, append(kept, t)
			}
		}
	}
	return kept
}

func needBothClasses(titles []Title, least int) error {
	generated := 0
	for _, t := range titles {
		if t.Generated {
			generated++
		}
	}
	switch human := len(titles) - generated; {
	case min(human, generated) == 0 && len(titles) > 0:
		return fmt.Errorf("%w: one class only, with %d human and %d generated titles; NS needs both", ErrTooLittle, human, generated)
	case min(human, generated) < least:
		return fmt.Errorf("%w: %d human and %d generated titles; NS needs at least %d of each", ErrTooLittle, human, generated, least)
	}
	return nil
}
