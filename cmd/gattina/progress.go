package main

import (
	"io"
	"path"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"gattina"
)

// A progress is a bar with the time left, on standard error. It shows only on a
// terminal, and only once the work has taken a moment. It is safe for concurrent use.
type progress struct {
	mu          sync.Mutex
	w           io.Writer // nil when there is nothing to show
	label       string
	bytes       bool
	start       time.Time
	done, total int64
	bar         *progressbar.ProgressBar
}

// newProgress starts a bar. The total is 0 if it is not known yet.
func newProgress(cmd *cobra.Command, label string, total int) *progress {
	p := &progress{label: label, total: int64(total), start: time.Now()}
	if isTerminal(cmd.ErrOrStderr()) {
		p.w = cmd.ErrOrStderr()
	}
	return p
}

func (p *progress) add(n int) { p.update(func() { p.done += int64(n) }) }

func (p *progress) set(done, total int) {
	p.update(func() { p.done, p.total = int64(done), int64(total) })
}

func (p *progress) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if p.w == nil || time.Since(p.start) < 300*time.Millisecond {
		return
	}
	total := p.total
	if total <= 0 || total < p.done {
		total = -1
	}
	if p.bar == nil || p.bar.GetMax64() != total {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.w),
			progressbar.OptionSetDescription(clip(p.label, 24)), progressbar.OptionSetWidth(16),
			progressbar.OptionShowCount(), progressbar.OptionShowBytes(p.bytes), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionThrottle(100*time.Millisecond))
	}
	_ = p.bar.Set64(p.done)
}

// clear wipes the bar's line, so that something else can be printed. The next step draws it again.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// finish removes the bar. It can be called twice.
func (p *progress) finish() {
	p.clear()
	p.update(func() { p.w, p.bar = nil, nil })
}

// downloadProgress returns a gattina.Options.Progress with a bar for each file, and the func that removes the last.
func downloadProgress(cmd *cobra.Command) (report func(gattina.Progress), finish func()) {
	var mu sync.Mutex
	bar, current := &progress{}, ""
	return func(p gattina.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if file := p.Model + "/" + p.File; file != current {
			bar.finish()
			bar, current = newProgress(cmd, path.Base(p.File), 0), file
			bar.bytes = true
		}
		bar.update(func() { bar.done, bar.total = p.Done, p.Total })
	}, func() { bar.finish() }
}
