package main

import (
	"context"
	"io"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range commands() {
		assert.Contains(t, succeed(t, cmd.Name(), "--help"), "Examples:\n  gattina "+cmd.Name())
	}
	assert.Contains(t, succeed(t, "--help"), "Examples:")
}

func TestVersionAndCompletion(t *testing.T) {
	assert.Regexp(t, `^gattina version \S+\n$`, succeed(t, "--version"))
	assert.Contains(t, succeed(t, "completion", "bash"), "__start_gattina")
	assert.Contains(t, succeed(t, "__complete", "score", "--profile", ""), "compact\npaper\nbuiltin\n")
}

func TestPullOfBuiltinNeedsNoNetwork(t *testing.T) {
	t.Setenv("HF_HUB_OFFLINE", "1")
	assert.Equal(t, outcome{stderr: "gattina: there is nothing to download for this choice of models\n"}, execute(t, "pull", "builtin"))
}

func TestTimeLeftIgnoresWorkFromBefore(t *testing.T) {
	now := time.Now()
	resumed := []milestone{{now, 900}, {now.Add(10 * time.Second), 910}}
	assert.Equal(t, ", 1m30s left", timeLeft(resumed, 1000))
	assert.Empty(t, timeLeft(resumed[:1], 1000))
}

type brokenOutput struct{ err error }

func (b brokenOutput) Write([]byte) (int, error) { return 0, b.err }

func TestLostOutputNeverExitsWith0(t *testing.T) {
	for _, command := range [][]string{{"score", words}, {"check", "--profile=builtin"}} {
		for _, format := range []string{"table", "jsonl", "csv"} {
			for cause, want := range map[error]string{syscall.EPIPE: "", syscall.ENOSPC: "gattina: no space left on device\n"} {
				var stderr strings.Builder
				args := append([]string{command[0], newsFile, "--format", format}, command[1:]...)
				assert.Equal(t, 2, run(t.Context(), args, nil, brokenOutput{cause}, &stderr), args)
				assert.Equal(t, want, stderr.String(), args)
			}
		}
	}
}

func TestInterruptionLeavesTheOldFile(t *testing.T) {
	for _, command := range [][]string{{"score", words}, {"check", "--profile=builtin"}} {
		out := tempFile(t, "out.jsonl", "old")
		ctx, interrupt := context.WithCancel(t.Context())
		stdin, feed := io.Pipe()
		go func() {
			_, _ = io.WriteString(feed, strings.Repeat(mixedRows, 1000)) // returns once it is read
			interrupt()
		}()
		var stderr strings.Builder
		require.Equal(t, 2, run(ctx, append(command, "-", "--out", out), stdin, io.Discard, &stderr))
		assert.Equal(t, "gattina: interrupted\n", stderr.String())
		requireOnly(t, out, "old")
		feed.Close()
	}
}

func TestProgressShowsHowMuchIsDone(t *testing.T) {
	var screen strings.Builder
	bar := &progress{w: &screen, label: "model", bytes: true}
	bar.set(55_000_000, 470_641_600)
	assert.Contains(t, screen.String(), "model 55/471 MB")
}
