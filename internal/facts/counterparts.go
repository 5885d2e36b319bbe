package facts

import "gattina/internal/italian"

// A place is a word of the evidence, chosen for having the highest score. The zero value is no place.
type place struct {
	*word
	score, near, wide, ordered, match float32
	index                             int
}

// counterparts are the words of the evidence that bear on one word of the headline.
type counterparts struct {
	same     place // its best match, in the most fitting surroundings
	rival    place // a word of its kind, and not of the headline, in the most fitting surroundings
	fellow   place // the same for another word of the headline, which may have changed places with it
	alike    place // the rival that is nearest in meaning
	opposite place // by the word list
	synonym  place
	linked   [relations]place
	agreeing place // by two links
	opposing place
	negator  place // a negation that the headline may have dropped
	hedge    place
}

// The fading of matches by distance in the article, and of neighbours by distance in the headline.
// The near view sees a phrase, and the wide one a sentence with those next to it.
const (
	nearWord, nearSentence, nearNeighbour = 0.7, 0.3, 0.55
	wideWord, wideSentence, wideNeighbour = 0.96, 0.65, 0.92
)

// A search looks through the evidence for the counterparts of one word after another.
type search struct {
	*alignment
	nearEcho, wideEcho echo
	near, wide         fit
	slots              []uint16 // see [Vocabulary.bonds]
	bonds              []bond
}

func (a *alignment) search() *search {
	rows := matrix(4, len(a.evidence))
	s := &search{
		alignment: a, nearEcho: a.echo(nearWord, nearSentence), wideEcho: a.echo(wideWord, wideSentence),
		near: fit{rows[0], rows[1]}, wide: fit{rows[2], rows[3]},
		slots: make([]uint16, len(a.vocabulary.Stems)), bonds: make([]bond, 1+len(a.evidence)),
	}
	for j, w := range a.evidence {
		if t := &a.article.terms[w.term]; t.meaning != nil {
			s.slots[t.index] = uint16(1 + j)
		}
	}
	return s
}

// surround finds where the words round a phrase fit.
func (s *search) surround(p phrase) {
	s.fit(p, s.nearEcho, nearNeighbour, s.near)
	s.fit(p, s.wideEcho, wideNeighbour, s.wide)
}

func (s *search) fits(j int) float32 {
	return 0.02 + (s.near.any[j]+s.near.ordered[j]+2*s.wide.any[j])/4
}

// offer puts place j of the evidence in p, as a counterpart of word i, if it scores higher than the one there.
func (s *search) offer(p *place, i, j int, score float32) {
	if score > p.score {
		*p = place{s.evidence[j], score, s.near.any[j], s.wide.any[j], s.near.ordered[j], s.match[i][j], j}
	}
}

// byPlace finds the counterparts of word i that its surroundings alone decide.
func (s *search) byPlace(i int) (c counterparts) {
	w := &s.words[i]
	for j, other := range s.evidence {
		fits, match := s.fits(j), s.match[i][j]
		s.offer(&c.same, i, j, match*match*(0.3+fits))
		switch {
		case match == 1 || other.kind != w.kind:
		case s.taken[j] == 1 && !s.nextToMatch(i, j):
			s.offer(&c.fellow, i, j, fits)
		case s.taken[j] < 1 && (w.kind != name || !s.nextToMatch(i, j)):
			s.offer(&c.rival, i, j, fits)
		}
	}
	return c
}

// byMeaning adds the counterparts of word i that depend on what words mean.
func (s *search) byMeaning(i int, c *counterparts) {
	w := &s.words[i]
	own := &s.headline.terms[w.term]
	s.vocabulary.bonds(own, s.slots, s.bonds)
	for j, other := range s.evidence {
		fits, theirs := s.fits(j), &s.article.terms[other.term]
		if other.class&(italian.Negator|italian.Denial) != 0 {
			s.offer(&c.negator, i, j, fits)
		}
		if other.traits&hedged != 0 {
			s.offer(&c.hedge, i, j, fits)
		}
		if s.taken[j] == 1 {
			continue
		}
		// A negated opposite agrees, and a negated synonym does not.
		flipped := (w.traits^other.traits)&negated != 0
		polar := func(agreeing, opposing *place, strength float32) {
			if flipped {
				strength = -strength
			}
			s.offer(agreeing, i, j, strength*fits)
			s.offer(opposing, i, j, -strength*fits)
		}
		for _, side := range w.sides {
			for _, theirSide := range other.sides {
				polar(&c.synonym, &c.opposite, one(theirSide == side)-one(theirSide == side.Opposite()))
			}
		}
		if own.meaning == nil || theirs.meaning == nil {
			continue
		}
		like, bond := larger(own.meaning.likeness(theirs.meaning), 0), &s.bonds[s.slots[theirs.index]]
		s.offer(&c.alike, i, j, like*like*(0.15+fits))
		polar(&c.linked[Synonym], &c.linked[Opposite], bond.direct[Synonym]-bond.direct[Opposite])
		polar(&c.agreeing, &c.opposing, bond.through/(1+larger(bond.through, -bond.through)))
		for r := Distinct; r < relations; r++ {
			s.offer(&c.linked[r], i, j, bond.direct[r]*fits)
		}
	}
}

// counterparts returns those of each word, as its neighbours see them. Then it returns them as the rest of the headline
// sees the word's whole phrase: in a wrong name or a phrase that was moved, each word has the right neighbours.
func (a *alignment) counterparts() (ofWords, ofPhrases []counterparts, phrases []phrase) {
	s := a.search()
	ofWords = make([]counterparts, len(a.words))
	for i := range a.words {
		s.surround(phrase{i, i})
		ofWords[i] = s.byPlace(i)
		s.byMeaning(i, &ofWords[i])
	}
	ofPhrases = make([]counterparts, 0, len(a.words))
	for first := 0; first < len(a.words); {
		p := phrase{first, first}
		for p.last+1 < len(a.words) && a.joined(p.last, ofWords[p.last].same, ofWords[p.last+1].same) {
			p.last++
		}
		s.surround(p)
		for ; first <= p.last; first++ {
			ofPhrases, phrases = append(ofPhrases, s.byPlace(first)), append(phrases, p)
		}
	}
	return ofWords, ofPhrases, phrases
}

// joined reports whether word i and the next are one name, or stand together in the article too.
func (a *alignment) joined(i int, first, second place) bool {
	if continuesName(&a.words[i], &a.words[i+1]) {
		return true
	}
	distance := second.index - first.index
	return first.match >= otherStem && second.match >= otherStem && 0 < distance && distance <= 2 && a.words[i+1].traits&opensClause == 0
}

// nextToMatch reports whether place j forms one phrase with a match of word i, as a first name does with its surname.
func (a *alignment) nextToMatch(i, j int) bool {
	joined := func(k int) bool {
		return a.evidence[k].preposition == 0 && a.evidence[k].traits&(opensClause|coordinated) == 0
	}
	return j > 0 && a.match[i][j-1] == 1 && joined(j) || j+1 < len(a.evidence) && a.match[i][j+1] == 1 && joined(j+1)
}
