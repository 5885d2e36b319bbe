package hub

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	firstPause = time.Millisecond
	if os.Getenv("GATTINA_TEST_FETCHER") == "" {
		os.Exit(m.Run())
	}
	var err error
	if dir := os.Getenv("GATTINA_TEST_EXPORT"); dir != "" {
		_, err = Export(context.Background(), model, dir, Options{})
	} else {
		_, err = Fetch(context.Background(), model, Options{})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func TestTheTokenGoesToTheHubAlone(t *testing.T) {
	m := newMock(t)
	require.NoError(t, os.WriteFile(filepath.Join(os.Getenv("HF_HOME"), "token"), []byte("hf_saved\n"), 0o600))
	mustFetch(t, model, Options{})
	assert.Equal(t, map[string]string{"hub": "Bearer hf_saved", "storage": ""}, m.tokens)

	t.Setenv("HF_TOKEN", "hf_set")
	mustFetch(t, model, Options{Update: true})
	assert.Equal(t, "Bearer hf_set", m.tokens["hub"])
}

func TestABadTransferLeavesNoFileAndIsMended(t *testing.T) {
	for message, serve := range map[string]http.HandlerFunc{
		"broke off":    halfThen(nil),
		"do not match": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.ToUpper(weightsContent)) },
		"out of reach": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		t.Run(message, func(t *testing.T) {
			m := newMock(t)
			m.serveInstead = serve
			err := fetchError(t, model, Options{})
			assert.ErrorContains(t, err, message)
			assert.NotContains(t, err.Error(), "secret")
			assert.NoFileExists(t, filepath.Join(m.repository, "snapshots", first, weightsFile))
			assert.NoFileExists(t, filepath.Join(m.repository, "blobs", needed().pin("").Pin.SHA256[weightsFile]))

			m.change(func() { m.serveInstead, m.ranges = nil, nil })
			assertHolds(t, needed(), mustFetch(t, model, Options{}))
			if message == "broke off" {
				assert.Equal(t, []string{"bytes=524288-"}, m.ranges)
			}
		})
	}
}

func TestAStalledTransferEnds(t *testing.T) {
	m := newMock(t)
	m.serveInstead = halfThen(untilHungUp)
	c, err := newClient(readEnvironment(), model.ID)
	require.NoError(t, err)
	c.patience = 20 * time.Millisecond
	f, err := os.Create(filepath.Join(t.TempDir(), "partial"))
	require.NoError(t, err)
	defer f.Close()
	err = c.copyRest(t.Context(), f, remoteFile{revision: "main", name: weightsFile, size: -1}, func(int64) {})
	assert.ErrorContains(t, err, "nothing came for 20ms")
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	newMock(t).serveInstead = halfThen(func(r *http.Request) { cancel(); untilHungUp(r) })
	_, err := Fetch(ctx, model, Options{})
	assert.ErrorIs(t, err, context.Canceled)
	assert.NotErrorIs(t, err, ErrUnavailable)
}

func TestProgress(t *testing.T) {
	newMock(t)
	var last Progress
	mustFetch(t, model, Options{Progress: func(p Progress) { last = p }})
	assert.Equal(t, Progress{model.ID, weightsFile, 1 << 20, 1 << 20}, last)
}

func TestFourProcessesAndOneIsKilled(t *testing.T) {
	m := newMock(t)
	holdsTheLock := make(chan struct{})
	stallOnce := halfThen(func(r *http.Request) {
		m.change(func() { m.serveInstead = nil })
		close(holdsTheLock)
		untilHungUp(r)
	})
	m.change(func() { m.serveInstead = stallOnce })
	start := func() *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), os.Args[0])
		cmd.Env, cmd.Stderr = append(os.Environ(), "GATTINA_TEST_FETCHER=1"), os.Stderr
		if err := cmd.Start(); err != nil {
			t.Skip("an emulated test cannot start itself: ", err)
		}
		return cmd
	}
	victim := start()
	<-holdsTheLock
	others := []*exec.Cmd{start(), start(), start()}
	require.NoError(t, victim.Process.Kill())
	require.Error(t, victim.Wait())
	for _, cmd := range others {
		require.NoError(t, cmd.Wait())
	}
	assertHolds(t, needed(), filepath.Join(m.repository, "snapshots", first))
	m.change(func() { assert.Len(t, m.ranges, 2, "only one of the others downloads the weights") })
	assert.Empty(t, readFiles(t, filepath.Join(m.repository, "..", ".locks")))
}

func TestAKilledExportLeavesNothingAfterTheNext(t *testing.T) {
	m, dir := newMock(t), t.TempDir()
	t.Setenv("HF_HOME", "") // So the download itself goes to dir.
	halfway := make(chan struct{})
	m.change(func() { m.serveInstead = halfThen(func(r *http.Request) { close(halfway); untilHungUp(r) }) })
	victim := exec.CommandContext(t.Context(), os.Args[0])
	victim.Env = append(os.Environ(), "GATTINA_TEST_FETCHER=1", "GATTINA_TEST_EXPORT="+dir)
	if err := victim.Start(); err != nil {
		t.Skip("an emulated test cannot start itself: ", err)
	}
	<-halfway
	require.NoError(t, victim.Process.Kill())
	require.Error(t, victim.Wait())
	halfCopied := filepath.Join(dir, "acme--tiny", "."+weightsFile+".ABCD2345.tmp") // as a later kill would leave
	require.NoError(t, os.MkdirAll(filepath.Dir(halfCopied), 0o755))
	require.NoError(t, os.WriteFile(halfCopied, []byte("weights"), 0o644))

	m.change(func() { m.serveInstead = nil })
	folder, err := Export(t.Context(), model, dir, Options{})
	require.NoError(t, err)
	left, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{folder}, left)
	assert.NoFileExists(t, halfCopied)
	assertHolds(t, needed(), folder)
}

func TestRefusals(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		newMock(t).status = status
		t.Setenv("HF_TOKEN", "hf_secret")
		err := fetchError(t, model, Options{})
		assert.Regexp(t, "acme/tiny.*HF_TOKEN", err.Error())
		assert.NotContains(t, err.Error(), "hf_secret")
	}

	m := newMock(t)
	assert.ErrorIs(t, fetchError(t, Model{ID: model.ID, Revision: "v9"}, Options{}), errNoRevision)
	assert.ErrorContains(t, fetchError(t, Model{ID: "acme/typo"}, Options{}), "check the id")
	m.change(func() { m.sendsNoCommit = true })
	assert.ErrorContains(t, fetchError(t, model, Options{}), "HF_ENDPOINT")
}

func TestNamesThatLeaveTheFolderAreRefused(t *testing.T) {
	m := newMock(t)
	for _, reference := range []string{"", "../x", "a/b/c", "a--b", "a/b@../../x", `a\b`, "/a", "a/b?x"} {
		_, err := Parse(reference)
		assert.Error(t, err, reference)
	}
	assert.ErrorContains(t, fetchError(t, files{"../x": ""}.pin(first), Options{}), "unsafe")
	assert.Empty(t, m.asked())

	m.change(func() { m.commits[first]["modules.json"] = `[{"path": "../../x", "type": "x.Pooling"}]` })
	assert.ErrorContains(t, fetchError(t, model, Options{}), "unsafe")
	m.change(func() { m.commits[".."], m.main = needed(), ".." })
	assert.ErrorContains(t, fetchError(t, model, Options{}), "no valid commit")
}
