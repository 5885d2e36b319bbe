package benchmark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gattina"
)

// Verdict says who leads and whether the lead is real, and warns if the leader's headlines are less true than another model's.
func (c *Comparison) Verdict() string {
	if len(c.AheadOnFacts) == 0 {
		return c.lead()
	}
	var rivals []string
	for _, t := range c.AheadOnFacts {
		rivals = append(rivals, t.A)
	}
	return fmt.Sprintf("%s But it is significantly behind %s on facts.", c.lead(), nameRivals(rivals))
}

// listLength is how many characters a verdict spends on a list of models, so that it fits a phone.
const listLength = 50

// nameRivals names a model or a short list of them, and counts a long list.
func nameRivals(rivals []string) string {
	if names := strings.Join(rivals, ", "); len(rivals) == 1 || len(names) <= listLength {
		return names
	}
	return fmt.Sprintf("%d other models", len(rivals))
}

func (c *Comparison) lead() string {
	models := c.rankedModels()
	leader := models[0]
	if len(models) == 1 {
		return fmt.Sprintf("%s scores %.3f on %s. There is no other model to test it against.", leader.Name, leader.Scores[c.By].Mean, c.By)
	}
	if len(c.Tests) == 0 {
		common := "share no articles"
		if c.Shared > 0 {
			common = "share too few articles"
		}
		return fmt.Sprintf("The %d models %s, so they cannot be tested in pairs: their order on %s may come from the articles alone.", len(models), common, c.By)
	}
	var unbeaten []string
	worst := 0.0
	for _, rival := range models[1:] {
		i := slices.IndexFunc(c.Tests, func(t PairTest) bool { return t.A == leader.Name && t.B == rival.Name })
		if i < 0 || !c.Tests[i].wonBy(c.By) {
			unbeaten = append(unbeaten, rival.Name)
		} else {
			worst = max(worst, c.Tests[i].Holm)
		}
	}
	switch {
	case len(unbeaten) == 0:
		return fmt.Sprintf("%s leads on %s, and the lead is real: it is significantly ahead of every other model (corrected p %s).", leader.Name, c.By, atMost(worst))
	case models[1].Rank == 1:
		return fmt.Sprintf("No model leads on %s: %s and %s have the same mean.", c.By, leader.Name, models[1].Name)
	default:
		return fmt.Sprintf("%s has the best mean on %s, but the lead may be chance: it is not significantly ahead of %s.", leader.Name, c.By, nameRivals(unbeaten))
	}
}

func atMost(p float64) string {
	if shown := formatP(p); shown[0] != '<' {
		return "at most " + shown
	}
	return "under 0.001"
}

// ProfileNote names a signature's profile, for the foot of a table.
func ProfileNote(signature string) string {
	profile := gattina.ProfileOf(signature)
	if profile == gattina.Paper {
		return "Profile: paper."
	}
	return "Profile: " + cmp.Or(string(profile), "unknown") + ", not comparable with published GATTINA results."
}

func (c *Comparison) rankedModels() []Standing {
	return slices.DeleteFunc(slices.Clone(c.Models), func(s Standing) bool { return s.Rank == 0 })
}

func (c *Comparison) notef(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// qualify notes what a reader must know of the articles behind the ranking.
func (c *Comparison) qualify() {
	models := len(c.rankedModels())
	switch pairs := models * (models - 1) / 2; {
	case c.Shared == 0 && len(c.Tests) == 0:
		c.notef("The models share no articles: each is ranked on its own, and no pair can be tested.")
	case c.Shared == 0:
		c.notef("No article is shared by all the models: each is ranked on its own. Of %d pairs, %d can be tested, each on the articles of both.", pairs, len(c.Tests))
	case c.Whole != nil:
		c.notef("The ranking uses only the articles that have %s for every ranked model (%d).", c.By, c.Shared)
	}
	for _, s := range c.Models {
		if s.Failed > 0 {
			c.notef("%s failed on %d of its articles, which are in none of its means.", s.Name, s.Failed)
		}
		if s.Rank == 0 {
			c.notef("%s is not ranked: it has no score on %s.", s.Name, c.By)
		}
	}
}
