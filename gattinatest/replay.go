package gattinatest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gattina"
)

const recordSwitch = "GATTINA_RECORD"

// Replay returns a Generator that answers from the file recording, so that a
// test needs no LLM. The nth use of a prompt gets the nth reply recorded for it.
// Any other prompt fails the test, and returns an error too.
//
// With GATTINA_RECORD=1 it asks live instead, which may otherwise be nil, and
// stores the replies in place of the older ones to the same prompts. Tests that
// share a file and a prompt share its replies, when recording as when replaying.
func Replay(t TestingT, recording string, live gattina.Generator) gattina.Generator {
	tape := &tape{path: recording, live: live, take: &take{replies: map[string][]string{}}, played: map[string]int{}}
	answer := tape.play
	if switchedOn(recordSwitch) {
		answer = tape.record
		stored, _ := recorded.LoadOrStore(filepath.Clean(recording), tape.take)
		tape.take = stored.(*take)
	} else {
		tape.rewind()
	}
	return gattina.GeneratorFunc(func(ctx context.Context, prompt string) (string, error) {
		if h, ok := t.(helper); ok {
			h.Helper()
		}
		if err := ctx.Err(); err != nil {
			return "", err
		}
		reply, err := answer(ctx, prompt)
		if ctx.Err() == nil {
			report(t, err) // the code under test may swallow the error
		}
		return reply, err
	})
}

type exchange struct {
	Prompt  string   `json:"prompt"`
	Replies []string `json:"replies"`
}

// A take holds replies by prompt.
type take struct {
	mu      sync.Mutex
	replies map[string][]string
}

// recorded has, for each file, the take that this test binary is recording.
var recorded sync.Map

// A tape is one test's position in a take.
type tape struct {
	*take
	path       string
	live       gattina.Generator
	unreadable error
	played     map[string]int
}

// next returns the reply to this use of a prompt, if the take has one. The caller holds the lock.
func (t *tape) next(prompt string) (reply string, ok bool) {
	n := t.played[prompt]
	if n == len(t.replies[prompt]) {
		return "", false
	}
	t.played[prompt]++
	return t.replies[prompt][n], true
}

func (t *tape) rewind() {
	exchanges, err := load[exchange](t.path, "recording")
	if !errors.Is(err, fs.ErrNotExist) {
		t.unreadable = err
	}
	for _, e := range exchanges {
		t.replies[e.Prompt] = e.Replies
	}
}

func (t *tape) play(_ context.Context, prompt string) (string, error) {
	if t.unreadable != nil {
		return "", t.unreadable
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	prompt = storable(prompt)
	if reply, ok := t.next(prompt); ok {
		return reply, nil
	}
	f := failf("%s has no reply for use %d of this prompt; run the test with %s=1 to record it", t.path, t.played[prompt]+1, recordSwitch)
	f.quote("prompt", prompt)
	return "", f
}

func (t *tape) record(ctx context.Context, prompt string) (string, error) {
	if t.live == nil {
		return "", fmt.Errorf("%s is set, but Replay has no live Generator to record in %s", recordSwitch, t.path)
	}
	t.mu.Lock()
	reply, ok := t.next(storable(prompt))
	t.mu.Unlock()
	if ok {
		return reply, nil
	}
	reply, err := t.live.Generate(ctx, prompt)
	if err != nil {
		return "", fmt.Errorf("cannot record in %s: %w", t.path, err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	prompt = storable(prompt)
	t.replies[prompt] = append(t.replies[prompt], reply)
	reply, _ = t.next(prompt) // A parallel test's reply may have come first.
	return reply, update(t.path, "recording", func(exchanges []exchange) []exchange {
		exchanges = slices.DeleteFunc(exchanges, func(e exchange) bool { return e.Prompt == prompt })
		exchanges = append(exchanges, exchange{prompt, t.replies[prompt]})
		slices.SortFunc(exchanges, func(a, b exchange) int { return strings.Compare(a.Prompt, b.Prompt) })
		return exchanges
	})
}

// storable returns a prompt as it will read back from JSON, which holds no stray bytes.
func storable(prompt string) string { return strings.ToValidUTF8(prompt, "\ufffd") }
