package reader

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"gattina/check"
	"gattina/prompt"
)

// An answer is the JSON object that the prompt asks for. Nothing in it has been verified.
type answer struct {
	Notes    any
	Evidence string
	Errors   []objection

	// text is the object as the LLM wrote it.
	text string
}

// An objection is one error that the LLM reports.
type objection struct {
	Span, Verdict, Evidence, Correction string
	Kind                                check.Kind
}

var (
	objectStart = regexp.MustCompile(`\{\s*"`)
	errorsField = regexp.MustCompile(`(?i)"errors"\s*:`)
)

// parse finds the answer among the thinking, prose and code fences of a reply.
func parse(reply string) (answer, error) {
	reply, err := prompt.AfterThinking(reply)
	if err != nil {
		return answer{}, errors.New("its thinking was never closed; allow more tokens or turn thinking off")
	}
	start := objectStart.FindStringIndex(reply)
	switch lists := len(errorsField.FindAllStringIndex(reply, 2)); {
	case start == nil || lists == 0:
		return answer{}, fmt.Errorf("it is not a JSON object with a list of errors: %.80q", reply)
	case lists > 1:
		return answer{}, errors.New("it holds more than one answer")
	}
	var object json.RawMessage
	if err := json.NewDecoder(strings.NewReader(reply[start[0]:])).Decode(&object); err != nil {
		return answer{}, fmt.Errorf("its JSON is broken or cut short: %w", err)
	}
	a := answer{text: string(object)}
	if err := json.Unmarshal(object, &a); err != nil || a.Errors == nil {
		return answer{}, fmt.Errorf("its JSON has the wrong shape: %.80q", object)
	}
	// A field of the LLM's own, such as "faithful": false, may take back what an empty list says.
	strict := json.NewDecoder(strings.NewReader(a.text))
	strict.DisallowUnknownFields()
	if len(a.Errors) == 0 && strict.Decode(new(answer)) != nil {
		return answer{}, errors.New("it lists no error, but has fields that were not asked for")
	}
	return a, nil
}
