package facts

import (
	"slices"

	"gattina/check"
	"gattina/internal/italian"
)

// A Sighting is one word of a headline, as the model sees it.
type Sighting struct {
	word
	evidence extent    // the sentence of the article that bears most on it
	found    extent    // the one with its best match
	present  bool      // the article has its stem
	Features []float32 // for the trees; the first is left for the cues' weight
	Cues     []uint32  // hashed facts about the very words, such as "chiude, where the article has apre"
}

// Within reports whether the word overlaps a range of bytes.
func (s Sighting) Within(start, end int) bool { return s.overlaps(extent{start, end}) }

// A row collects features.
type row []float32

func (r *row) add(values ...float32) { *r = append(*r, values...) }

func (r *row) flags(values ...bool) {
	for _, v := range values {
		r.add(one(v))
	}
}

func one(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// rowLength is room for all the features.
const rowLength = 160

// mostWords is how much of a headline is read, to the end of a sentence. It is several long standfirsts.
// Each word costs a pass over the article, so without a limit the time would be quadratic.
const mostWords = 200

// Sight describes each word of a headline that asserts something, given what the rules found.
// It returns nothing for an article that asserts nothing.
func (v *Vocabulary) Sight(prepared string, article *Passage, findings []check.Finding) (all []Sighting) {
	if len(article.words) == 0 {
		return nil
	}
	headline, found := v.Read(prepared), placeFindings(prepared, findings)
	for _, s := range headline.sentences {
		if len(all) >= mostWords {
			break
		}
		a := v.align(headline, s, article)
		counterparts, ofPhrases, phrases := a.counterparts()
		whole := a.wholeFeatures(counterparts)
		for i, w := range a.words {
			c := &counterparts[i]
			r := append(make(row, 1, rowLength), whole...)
			a.addForm(&r, i)
			a.addPresence(&r, i)
			a.addCounterparts(&r, i, c)
			addMeanings(&r, c)
			a.addPhrase(&r, i, phrases[i], &ofPhrases[i])
			a.addAgreement(&r, i, c)
			for _, step := range [...]int{-1, 1} {
				a.addNeighbour(&r, i, step, counterparts)
			}
			addRules(&r, w, found)
			all = append(all, Sighting{w, a.evidenceFor(c), a.sentenceWith(c.same), a.likeness[i].own != nil, r, a.cues(i, c)})
		}
	}
	return all
}

// evidenceFor returns the sentence where the rest of the headline fits best round a word or a rival of it.
func (a *alignment) evidenceFor(c *counterparts) extent {
	best := place{wide: a.overlap[a.best]}
	for _, p := range [...]place{c.same, c.opposite, c.rival} {
		if p.wide > best.wide {
			best = p
		}
	}
	return a.sentenceWith(best)
}

// sentenceWith returns the sentence of a place, or the best one for no place.
func (a *alignment) sentenceWith(p place) extent {
	if p.word == nil {
		return a.article.sentences[a.best].extent
	}
	return a.article.sentences[a.sentenceOf[p.index]].extent
}

// wholeFeatures describe the headline as a whole: how much of it the article has, and how closely together.
func (a *alignment) wholeFeatures(counterparts []counterparts) (r row) {
	var stems, matched, together, missing, missingNames float32
	var own, theirs trait
	for i, w := range a.words {
		same := counterparts[i].same
		stems += a.weights[i] * one(same.match == 1)
		matched += a.weights[i] * same.match
		together += a.weights[i] * same.match * same.near
		missing += one(w.kind != grammar) * (1 - same.match)
		missingNames += one(w.kind >= name && a.likeness[i].own == nil)
		own |= w.traits
	}
	best := a.article.sentences[a.best]
	for _, w := range a.article.words[best.first:best.stop] {
		theirs |= w.traits
	}
	r.add(float32(len(a.words)), a.overlap[a.best], stems, matched, together, missing, missingNames)
	for _, t := range [...]trait{negated | denied, hedged | tentative, future, quoted} {
		r.add(agreement(own, theirs, t))
	}
	return r
}

// agreement codes which of two sides has a trait: the article's alone, neither, both, or the headline's alone.
func agreement(own, theirs, t trait) float32 {
	if own&t == 0 {
		return one(theirs&t == 0)
	}
	return 2 + one(theirs&t == 0)
}

// addForm describes a word by itself.
func (a *alignment) addForm(r *row, i int) {
	w := a.words[i]
	t := &a.headline.terms[w.term]
	r.add(float32(w.kind), t.rarity, float32(w.preposition), float32(i), float32(len(a.words)-1-i))
	r.flags(t.meaning != nil, len(w.sides) > 0)
	for _, class := range [...]italian.Class{italian.Negator, italian.Denial, italian.Hedge | italian.Tentative, italian.Certain, italian.Auxiliary} {
		r.flags(w.class&class != 0)
	}
	r.flags(w.traits&temporal != 0, w.traits&opensClause != 0, w.traits&coordinated != 0)
}

// addPresence says whether the article has a word, and whether it has it where it has the rest of the headline.
func (a *alignment) addPresence(r *row, i int) {
	var anywhere, restAlone, restWith, inRestsBest float32
	for s, match := range a.inSentence[i] {
		rest := (a.overlap[s] - a.weights[i]*match) / (1.001 - a.weights[i])
		anywhere, restWith = larger(anywhere, match), larger(restWith, rest*match)
		if rest > restAlone {
			restAlone, inRestsBest = rest, match
		}
	}
	uses := 0
	if own := a.likeness[i].own; own != nil {
		uses = len(own.sentences)
	}
	r.add(float32(min(uses, 6)), anywhere, a.likeness[i].nearest, a.likeness[i].related/float32(len(a.article.terms)+50), restAlone, restWith, restAlone-restWith, inRestsBest)
}

// addCounterparts compares the surroundings of a word's best match with those of its rivals.
func (a *alignment) addCounterparts(r *row, i int, c *counterparts) {
	w, same := a.words[i], c.same
	r.add(same.match, same.near, same.wide, same.ordered, same.near-same.ordered)
	for _, p := range [...]place{c.rival, c.fellow} {
		r.add(p.near, p.wide, p.ordered, p.near-same.match*same.near, p.wide-same.match*same.wide, p.ordered-same.match*same.ordered)
		r.flags(p.word != nil && p.preposition == w.preposition, p.word != nil && p.traits&speaker != 0)
	}
	r.add(a.likenessTo(w, c.rival), a.likenessTo(w, c.alike), c.alike.near, c.alike.wide, c.alike.near-same.match*same.near)
	r.flags(c.rival.word != nil && c.rival.unit == w.unit, c.alike.word != nil && c.alike.traits&temporal != 0)
}

// addMeanings sets the words that agree with a word against those that oppose it.
func addMeanings(r *row, c *counterparts) {
	agreeing := max(c.synonym.score, c.linked[Synonym].score, c.agreeing.score)
	opposing := max(c.opposite.score, c.linked[Opposite].score, c.opposing.score)
	r.add(c.opposite.score, c.synonym.score, c.agreeing.score, c.opposing.score, agreeing, opposing)
	for _, p := range c.linked {
		r.add(p.score)
	}
	agreeing = max(agreeing, one(c.same.match == 1)*(c.same.score-0.3))
	r.add(opposing-agreeing, max(opposing, c.linked[Distinct].score, c.linked[Stronger].score)-agreeing)
	r.add(c.negator.near, c.negator.wide, c.hedge.score)
}

// addPhrase says how well the rest of the headline surrounds a word's phrase, and how well it surrounds a rival.
func (a *alignment) addPhrase(r *row, i int, p phrase, c *counterparts) {
	var weight float32
	for _, w := range a.weights[p.first : p.last+1] {
		weight += w
	}
	same, w, first := c.same, a.words[i], a.words[p.first]
	r.add(float32(p.last-p.first), float32(i-p.first), weight, float32(first.preposition), same.near, same.wide, same.near-same.ordered)
	r.add(c.rival.near-same.near, c.rival.wide-same.wide, c.rival.ordered-same.ordered, c.fellow.ordered-same.ordered, a.uses(c.rival)-a.uses(same))
	r.flags(a.words[p.last].traits&speaker != 0, c.rival.word != nil && c.rival.preposition == w.preposition)
	offset := farAway
	if same.word != nil {
		offset = min(max(a.sentenceOf[same.index]-a.best, -6), 6)
	}
	r.add(float32(offset), a.namesBetween(p, same))
}

// namesBetween counts the other names that stand between a place and the nearest match of a word outside its phrase.
func (a *alignment) namesBetween(p phrase, at place) float32 {
	if at.word == nil {
		return -1
	}
	matchedBy := func(j int, words [][]float32) bool {
		return slices.ContainsFunc(words, func(match []float32) bool { return match[j] >= otherStem })
	}
	fewest := farAway
	for _, step := range [...]int{-1, 1} {
		for j, names := at.index+step, 0; j >= 0 && j < len(a.evidence) && max(j-at.index, at.index-j) < farAway; j += step {
			switch w := a.evidence[j]; {
			case matchedBy(j, a.match[p.first:p.last+1]):
			case w.kind == content && (matchedBy(j, a.match[:p.first]) || matchedBy(j, a.match[p.last+1:])):
				fewest = min(fewest, names)
			case w.kind == name && !continuesName(a.evidence[min(j, j-step)], a.evidence[max(j, j-step)]):
				names++
			}
		}
	}
	return float32(fewest)
}

// uses counts the sentences that have a place's word, up to the few that make it a main subject of the story.
func (a *alignment) uses(p place) float32 {
	if p.word == nil {
		return 0
	}
	return float32(min(len(a.article.terms[p.term].sentences), 6))
}

func (a *alignment) likenessTo(w word, p place) float32 {
	if p.word != nil {
		if own, theirs := a.headline.terms[w.term].meaning, a.article.terms[p.term].meaning; own != nil && theirs != nil {
			return own.likeness(theirs)
		}
	}
	return -1
}

// partner is the word that says in the article what a word says in the headline, rightly or not.
func (c *counterparts) partner() word {
	for _, p := range [...]place{c.same, c.synonym, c.linked[Synonym], c.opposite, c.alike, c.rival} {
		if p.word != nil {
			return *p.word
		}
	}
	return word{}
}

// addAgreement compares a word's negation, mood, tense and preposition with its partner's.
func (a *alignment) addAgreement(r *row, i int, c *counterparts) {
	w, partner := a.words[i], c.partner()
	for _, t := range [...]trait{negated, denied, negated | denied, hedged, tentative, future, past, infinitive, quoted, speaker} {
		r.add(agreement(w.traits, partner.traits, t))
	}
	r.add(float32(partner.preposition), float32(partner.kind))
	r.flags(partner.preposition == w.preposition, partner.key == w.key, partner.unit == w.unit, partner.traits&coordinated != 0)
	// The article may say a thing twice, once in the headline's way and once not.
	var uses, samePolarity, sameMood, samePreposition float32
	for j, other := range a.evidence {
		if a.match[i][j] == 1 {
			differing := w.traits ^ other.traits
			uses++
			samePolarity += one(differing&(negated|denied) == 0)
			sameMood += one(differing&(hedged|tentative|future) == 0)
			samePreposition += one(other.preposition == w.preposition)
		}
	}
	r.add((samePolarity+0.5)/(uses+1), (sameMood+0.5)/(uses+1), (samePreposition+0.5)/(uses+1))
}

// farAway stands for the distance between words that share no sentence.
const farAway = 30

// neighbour returns the nearest word on one side of word i that is not a word of grammar.
func (a *alignment) neighbour(i, step int) (k int, ok bool) {
	for k = i + step; k >= 0 && k < len(a.words); k += step {
		if a.words[k].kind != grammar {
			return k, true
		}
	}
	return 0, false
}

// addNeighbour describes the word before or after word i, and how far apart and in which order the article has the two.
func (a *alignment) addNeighbour(r *row, i, step int, counterparts []counterparts) {
	k, ok := a.neighbour(i, step)
	if !ok {
		r.add(-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1)
		return
	}
	inOrder, reversed := farAway, farAway
	for j, match := range a.match[i] {
		if match < otherStem {
			continue
		}
		for l := max(j-farAway, 0); l < min(j+farAway, len(a.evidence)); l++ {
			if a.match[k][l] < otherStem || a.sentenceOf[l] != a.sentenceOf[j] {
				continue
			}
			if distance := (l - j) * step; distance > 0 {
				inOrder = min(inOrder, distance)
			} else {
				reversed = min(reversed, -distance)
			}
		}
	}
	w, c := a.words[k], &counterparts[k]
	partner, later := c.partner(), a.words[max(i, k)]
	r.add(float32(w.kind), c.same.match, c.same.near, c.same.wide, c.rival.near-c.same.near, float32(inOrder), float32(reversed), float32(w.preposition))
	r.add(agreement(w.traits, partner.traits, negated|denied), c.opposite.score)
	r.flags(later.traits&opensClause != 0, partner.preposition == w.preposition)
}

// A ruled is a fact or a doubt of the rules, placed in bytes.
type ruled struct {
	extent
	check.Finding
	index int // among all the findings
}

func placeFindings(headline string, findings []check.Finding) (placed []ruled) {
	var offsets []int // of each code point
	for i, f := range findings {
		if f.Group == check.Style {
			continue
		}
		if offsets == nil {
			for offset := range headline + " " {
				offsets = append(offsets, offset)
			}
		}
		// A rule of the user's own may give any offsets.
		offset := func(at int) int { return offsets[min(max(at, 0), len(offsets)-1)] }
		placed = append(placed, ruled{extent{offset(f.Span.Start), offset(f.Span.End)}, f, i})
	}
	return placed
}

var ruleKinds = [...]check.Kind{check.Number, check.Time, check.Name, check.Role, check.Quote, check.Negation, check.Opposite, check.Overclaim}

// addRules says what the rules found in a word, and in the rest of the headline.
func addRules(r *row, w word, found []ruled) {
	var kinds [len(ruleKinds) + 1]float32 // The first stands for any other kind.
	var elsewhere float32
	for _, f := range found {
		if gravity := 1 + one(f.Group == check.Fact); f.overlaps(w.extent) {
			kinds[1+slices.Index(ruleKinds[:], f.Kind)] = gravity
		} else {
			elsewhere = max(elsewhere, gravity)
		}
	}
	r.add(kinds[:]...)
	r.add(slices.Max(kinds[:]), elsewhere)
}

// cues returns the hashed facts about a word, its neighbours and its counterparts.
func (a *alignment) cues(i int, c *counterparts) []uint32 {
	w, partner := a.words[i], c.partner()
	own := a.headline.terms[w.term].stem
	if w.kind == name || w.kind == number {
		own = uint32(w.kind) // Which name or figure it is says nothing of other stories.
	}
	status := uint32(one(c.same.match > 0) + one(c.same.match >= otherStem) + one(c.same.match == 1))
	const form = negated | denied | hedged | tentative | future | past | infinitive
	cues := append(make([]uint32, 0, 12),
		cue(0, status, uint32(w.kind), 0),
		cue(1, own, status/2, 0),
		cue(2, uint32(w.traits&form), uint32(partner.traits&form), status/2),
		cue(3, uint32(w.preposition), uint32(partner.preposition), 2*uint32(w.kind)+status/2),
	)
	if own != uint32(w.kind) {
		cues = append(cues, cue(4, w.key, status, 0))
		for _, p := range [...]place{c.same, c.alike, c.rival} {
			if p.word != nil && (status < 3 || p.match == 1) {
				// Opposites and synonyms work both ways, so the pair has no order.
				theirs := a.article.terms[p.term].stem
				cues = append(cues, cue(5, min(own, theirs), max(own, theirs), 0))
			}
		}
	}
	if i > 0 {
		cues = append(cues, cue(6, a.words[i-1].key, own, status/2))
	}
	if i+1 < len(a.words) {
		cues = append(cues, cue(7, own, a.words[i+1].key, status/2))
	}
	return cues
}
