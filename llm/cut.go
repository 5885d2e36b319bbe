package llm

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

var (
	errReplyCut     = fmt.Errorf(`the reply was %w (finish reason "length"); allow more tokens or turn thinking off`, ErrCut)
	errOnlyThinking = errors.New("the reply is all thinking, which was never closed or led to no answer; turn thinking off")
)

// endsWhole reports whether a finish reason is known to mean that the model had its say. Beside OpenAI's
// word, these are Together's, Text Generation Inference's, Anthropic's and Cohere's. Simple servers give none.
func endsWhole(reason string) bool {
	return slices.Contains([]string{"stop", "eos", "eos_token", "stop_sequence", "end_turn", "complete", ""}, strings.ToLower(reason))
}

func (s *server) endedEarly(reason string) error {
	return fmt.Errorf("the server ended the reply with finish reason %q", s.quote(reason))
}

func onlyThinking(reply string, fields ...any) bool {
	return strings.TrimSpace(reply) == "" && slices.ContainsFunc(fields, func(field any) bool {
		thinking, _ := field.(string)
		return strings.TrimSpace(thinking) != ""
	})
}

func promptCut(read int) error {
	return fmt.Errorf("the prompt was %w: the server read only %d tokens; use a larger context or a shorter article", ErrCut, read)
}

// tooFewTokens reports whether a server that read so many tokens cannot have read
// all of prompt, since a word takes at least one. A count below any context size
// proves nothing: it is missing, or leaves out a cached prefix.
func tooFewTokens(read int, prompt string) bool {
	const smallestContext = 256
	words := 0
	for range strings.FieldsSeq(prompt) {
		words++
	}
	return read >= smallestContext && read < words
}

// looksLikeAContextSize reports whether Ollama would leave so many tokens of a prompt
// that it cut: its whole context, a power of two, or in later releases half of it and two.
func looksLikeAContextSize(read int) bool {
	return read >= 2048 && (bits.OnesCount(uint(read)) == 1 || bits.OnesCount(uint(read-2)) == 1)
}

// saysTooLong recognises the refusal of a prompt that exceeds the context.
func saysTooLong(message string) bool {
	return mentions(message, "context length", "context size", "context window", "context_length")
}

func mentions(message string, phrases ...string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}
