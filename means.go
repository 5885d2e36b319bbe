package gattina

// paperParts are the four metrics of the GATTINA paper.
var paperParts = []Metric{RougeL, SBERT, HA, NS}

// overall is the mean of the paper's four metrics, if all were scored.
func overall(c *candidate) (float64, bool) {
	sum := 0.0
	for _, part := range paperParts {
		score, ok := c.Scores[part]
		if !ok {
			return 0, false
		}
		sum += score
	}
	return sum / float64(len(paperParts)), true
}

// quality is facts times the mean of those of the paper's metrics that were scored. A negative
// SBERT counts as 0, or a false headline could gain from a lower facts.
func quality(c *candidate) (float64, bool) {
	sum, n := 0.0, 0.0
	for _, part := range paperParts {
		if score, ok := c.Scores[part]; ok {
			sum, n = sum+max(0, score), n+1
		}
	}
	facts, ok := c.Scores[Facts]
	return facts * sum / n, ok
}
