package tokenizer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func unsupported(what, value string) error {
	return fmt.Errorf("%s %q is not supported: use a model with a BERT or XLM-R tokenizer", what, value)
}

// assemble chooses the scheme and the added tokens. Like transformers, it takes
// only the vocabulary from tokenizer.json when the config names a family's
// class, and follows that file stage by stage when it names the generic one.
func (t *Tokenizer) assemble(d *definition, c config) (err error) {
	kind := d.Model.Type
	if d.Model.Merges != nil {
		kind = "BPE"
	}
	if kind != "" && kind != "WordPiece" && kind != "Unigram" {
		return unsupported("the model", kind)
	}

	generic := false
	switch c.class() {
	case "PreTrainedTokenizer", "TokenizersBackend":
		generic = true
	case "", "BertTokenizer", "DistilBertTokenizer", "ElectraTokenizer", "XLMRobertaTokenizer":
		d.standardize(c)
	default:
		return unsupported("tokenizer_class", c.Class)
	}
	if d.scores == nil {
		t.scheme, err = newWordPiece(d)
	} else {
		t.scheme, err = newUnigram(d)
	}
	if err != nil {
		return err
	}

	ids, err := t.addTokens(d, c, generic)
	if err != nil {
		return err
	}
	if generic && d.PostProcessor.Type == "TemplateProcessing" {
		return t.followTemplate(d)
	}
	if generic && d.PostProcessor.Type != "BertProcessing" && d.PostProcessor.Type != "RobertaProcessing" {
		return unsupported("the post_processor", d.PostProcessor.Type)
	}
	opening, closing := c.CLS, c.Separator
	if d.scores != nil {
		opening, closing = c.BOS, c.EOS
	}
	first, hasFirst := ids[opening.Content]
	last, hasLast := ids[closing.Content]
	if !hasFirst || !hasLast {
		return errors.New("no tokens are named to open and close a sequence")
	}
	t.before, t.after = []int32{first}, []int32{last}
	t.roundPair, t.typesSecond = [3][]int32{{first}, {last}, {last}}, true
	if generic && d.PostProcessor.Type == "RobertaProcessing" || !generic && d.scores != nil {
		t.roundPair[1], t.typesSecond = []int32{last, last}, false
	}
	return nil
}

// standardize replaces the stages by those of the family's class.
func (d *definition) standardize(c config) {
	if d.scores == nil {
		d.Normalizer = stage{Type: "BertNormalizer", CleanText: true, Chinese: c.Chinese, StripAccents: c.StripAccents, Lowercase: c.LowerCase}
		d.PreTokenizer = stage{Type: "BertPreTokenizer"}
		d.Model.UnkToken, d.Model.Continuation, d.Model.LongestWord = c.Unknown.Content, "##", 100
		return
	}
	precompiled := slices.DeleteFunc(d.Normalizer.flat(), func(s stage) bool { return s.Type != "Precompiled" })
	d.Normalizer = stage{Normalizers: precompiled}
	d.PreTokenizer = stage{Pretokenizers: []stage{
		{Type: "WhitespaceSplit"},
		{Type: "Metaspace", Replacement: wordMark, AddPrefixSpace: &c.AddPrefixSpace},
	}}
	d.Model.UnkID, d.Model.ByteFallback = 3, false
}

// pipeline names the stages of d, and returns them.
func (d *definition) pipeline() (string, []stage) {
	stages := slices.Concat(d.Normalizer.flat(), d.PreTokenizer.flat())
	var names []string
	for _, s := range stages {
		names = append(names, s.Type)
	}
	return strings.Join(names, ", "), stages
}

func newWordPiece(d *definition) (scheme, error) {
	names, stages := d.pipeline()
	if names != "BertNormalizer, BertPreTokenizer" {
		return nil, unsupported("WordPiece after", names)
	}
	unknown, ok := d.vocabulary.find([]byte(d.Model.UnkToken))
	if !ok {
		return nil, fmt.Errorf("the vocabulary lacks the unknown token %q; fetch it again", d.Model.UnkToken)
	}
	n := stages[0]
	return &wordPiece{
		vocabulary: &d.vocabulary, unknown: unknown, continuation: d.Model.Continuation, longestWord: d.Model.LongestWord,
		clean: n.CleanText, isolateHan: n.Chinese, lowerCase: n.Lowercase, stripAccents: *cmp.Or(n.StripAccents, &n.Lowercase),
	}, nil
}

func newUnigram(d *definition) (scheme, error) {
	names, stages := d.pipeline()
	if strings.TrimPrefix(names, "Precompiled, ") != "WhitespaceSplit, Metaspace" {
		return nil, unsupported("Unigram after", names)
	}
	isFalse := func(setting *bool) bool { return setting != nil && !*setting }
	metaspace := stages[len(stages)-1]
	switch {
	case metaspace.Replacement != wordMark || metaspace.PrependScheme == "first" || isFalse(metaspace.Split):
		return nil, unsupported("this setting of", metaspace.Type)
	case d.Model.ByteFallback:
		return nil, unsupported("the setting", "byte_fallback")
	case d.Model.UnkID < 0 || int(d.Model.UnkID) >= len(d.scores) || d.vocabulary.longest == 0:
		return nil, errors.New("the vocabulary lacks the unknown token; fetch it again")
	}
	const unknownPenalty = 10
	chars, err := parseCharsMap(stages[0].CharsMap)
	return &unigram{
		charsMap: chars, vocabulary: &d.vocabulary, scores: d.scores,
		unknown: d.Model.UnkID, unknownScore: slices.Min(d.scores) - unknownPenalty,
		markWords: metaspace.PrependScheme != "never" && !isFalse(metaspace.AddPrefixSpace),
	}, err
}

// addTokens registers the added tokens and returns their ids. One that the
// vocabulary lacks takes the next free id.
func (t *Tokenizer) addTokens(d *definition, c config, generic bool) (map[string]int32, error) {
	var tokens []token
	for _, id := range slices.Sorted(maps.Keys(c.AddedTokens)) {
		tokens = append(tokens, c.AddedTokens[id])
	}
	tokens = append(tokens, d.AddedTokens...)
	listed := len(tokens)

	ids := map[string]int32{}
	for i, added := range append(tokens, c.all()...) {
		id, known := d.vocabulary.find([]byte(added.Content))
		if _, done := ids[added.Content]; done || added.Content == "" || generic && i >= listed && !known {
			continue
		}
		if added.SingleWord {
			return nil, unsupported("single_word on the added token", added.Content)
		}
		if !known {
			id = int32(t.size)
			t.size++
		}
		ids[added.Content] = id
		switch {
		case added.Special && c.SplitSpecial:
		case added.Normalized:
			t.normalized.add(t.scheme.normalize(added.Content), id)
		default:
			t.typed.add(added.Content, id)
		}
	}
	return ids, nil
}

// followTemplate takes the tokens round a sequence, and between the texts of a pair, from the post-processor.
func (t *Tokenizer) followTemplate(d *definition) error {
	single, pair := d.PostProcessor.Single, d.PostProcessor.Pair
	for _, id := range slices.Concat(d.specialRuns(slices.Concat(single, pair))...) {
		if id < 0 || int(id) >= t.size {
			return fmt.Errorf("the post_processor's id %d is outside the vocabulary", id)
		}
	}
	runs := d.specialRuns(single)
	if t.before, t.after = runs[0], slices.Concat(runs[1:]...); len(t.before) == 0 {
		return errors.New("the post_processor has no token to open a sequence")
	}
	copy(t.roundPair[:], d.specialRuns(pair))
	t.typesSecond = slices.ContainsFunc(pair, func(part templatePart) bool { return part.Sequence != nil && part.Sequence.Type > 0 })
	return nil
}

// specialRuns returns the ids that a template puts before, between and after its texts.
func (d *definition) specialRuns(template []templatePart) [][]int32 {
	runs := [][]int32{nil}
	for _, part := range template {
		if last := &runs[len(runs)-1]; part.SpecialToken != nil {
			*last = append(*last, d.PostProcessor.SpecialTokens[part.SpecialToken.ID].IDs...)
		} else {
			runs = append(runs, nil)
		}
	}
	return runs
}
