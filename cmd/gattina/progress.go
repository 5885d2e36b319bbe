package main

import (
	"fmt"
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
	done, total int64
	bar         *progressbar.ProgressBar
	due         time.Time // of the next drawing
	recent      []milestone
}

type milestone struct {
	at   time.Time
	done int64
}

// newProgress starts a bar. The total is 0 if it is not known yet.
func newProgress(cmd *cobra.Command, label string, total int) *progress {
	p := &progress{label: label, total: int64(total), due: time.Now().Add(300 * time.Millisecond)}
	if isTerminal(cmd.ErrOrStderr()) {
		p.w = cmd.ErrOrStderr()
	}
	return p
}

func (p *progress) step() { p.update(func() { p.done++ }) }

func (p *progress) set(done, total int) {
	p.update(func() { p.done, p.total = int64(done), int64(total) })
}

func (p *progress) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	now := time.Now()
	if p.w == nil || now.Before(p.due) {
		return
	}
	p.due = now.Add(200 * time.Millisecond)
	p.recent = append(p.recent[max(len(p.recent)-100, 0):], milestone{now, p.done})
	total := p.total
	if total <= 0 || total < p.done {
		total = -1
	}
	if p.bar == nil || p.bar.GetMax64() != total {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.w), progressbar.OptionSetWidth(16),
			progressbar.OptionClearOnFinish(),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	p.bar.Describe(clip(p.label, 20) + " " + p.count(total) + timeLeft(p.recent, total))
	_ = p.bar.Set64(p.done)
}

// count is ours because the library's comes with a speed, which is absurd for a bar that starts late.
func (p *progress) count(total int64) string {
	per, unit := int64(1), ""
	if p.bytes {
		per, unit = 1e6, " MB"
	}
	if total < 0 {
		return fmt.Sprintf("%d%s", p.done/per, unit)
	}
	return fmt.Sprintf("%d/%d%s", (p.done+per/2)/per, (total+per/2)/per, unit)
}

// timeLeft goes by the recent pace. The library's own estimate assumes that its bar was there from the start.
func timeLeft(recent []milestone, total int64) string {
	first, last := recent[0], recent[len(recent)-1]
	if total < 0 || last.done <= first.done {
		return ""
	}
	left := float64(last.at.Sub(first.at)) * float64(total-last.done) / float64(last.done-first.done)
	return ", " + time.Duration(left).Round(time.Second).String() + " left"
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
