package browser

import (
	"bufio"
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	profile     = flag.String("profile", "builtin", "the profile that the pages score with")
	screenshots = flag.String("screenshots", "", "a folder to save screenshots in")
)

const (
	root = "../.."
	// script would leave a trace in the page, if it were ever taken for markup.
	script = `<script>window.ran=1</script><img id="planted" src="x" onerror="window.ran=1">`

	desktop = 1100
	phone   = 360
)

func build(t *testing.T, pkg string) (program string) {
	program = filepath.Join(t.TempDir(), "program.exe")
	out, err := exec.CommandContext(t.Context(), "go", "build", "-C", root, "-o", program, pkg).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return program
}

// startEditor runs the example on a free port until the test ends.
func startEditor(t *testing.T, args ...string) (url string) {
	editor := exec.CommandContext(t.Context(), build(t, "./examples/editor"), append(args, "-port", "0", "-profile", *profile)...)
	editor.Stderr = t.Output()
	stdout, err := editor.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, editor.Start())
	t.Cleanup(func() { _ = editor.Wait() })
	url, err = bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(url)
}

type page struct {
	t   *testing.T
	ctx context.Context
}

func open(t *testing.T, url string) page {
	// Chromium's sandbox cannot start in most containers, and it only ever opens our own pages.
	ctx, stop := chromedp.NewExecAllocator(context.Background(),
		append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.WSURLReadTimeout(time.Minute))...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	t.Cleanup(cancel)
	p := page{t, ctx}
	p.do(chromedp.EmulateViewport(desktop, 620), chromedp.Navigate(url))
	return p
}

func (p page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, actions...))
}

func evaluate[T any](p page, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	require.NoError(p.t, err, expression)
	return value
}

// await waits until a JavaScript condition holds.
func (p page) await(condition string) {
	p.t.Helper()
	for !evaluate[bool](p, "Boolean("+condition+")") {
		time.Sleep(20 * time.Millisecond)
	}
}

func (p page) assertScriptIsText() {
	p.t.Helper()
	assert.Contains(p.t, evaluate[string](p, `document.body.textContent`), "<script>window.ran=1")
	assert.False(p.t, evaluate[bool](p, `"ran" in window || !!document.querySelector("#planted, body script")`))
}

// assertFits checks that the page never scrolls sideways, and saves it at each width if asked to.
func (p page) assertFits(name string) {
	p.t.Helper()
	for device, width := range map[string]int64{"desktop": desktop, "phone": phone} {
		p.do(chromedp.EmulateViewport(width, 620))
		assert.LessOrEqual(p.t, evaluate[int64](p, `document.documentElement.scrollWidth`), width, device)
		if *screenshots != "" {
			png, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
			require.NoError(p.t, err)
			require.NoError(p.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+device+".png"), png, 0o644))
		}
	}
}
