package retry

import (
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestWait(t *testing.T) {
	for _, c := range []struct {
		header http.Header
		want   time.Duration
	}{
		{http.Header{}, 0},
		{http.Header{"Retry-After": {"20"}}, 20 * time.Second},
		{http.Header{"Retry-After": {"-3"}}, 0},
		{http.Header{"Retry-After": {"Mon, 04 Jan 2027 12:01:00 GMT"}, "Date": {"Mon, 04 Jan 2027 12:00:00 GMT"}}, time.Minute},
		{http.Header{"Ratelimit": {`"resolvers";r=0;t=20`}}, 20 * time.Second},
		{http.Header{"Ratelimit": {`"api";r=40;t=280, "resolvers";r=0;t=7`}}, 7 * time.Second},
		{http.Header{"Ratelimit": {`"api";r=40;t=280`}, "Retry-After": {"2"}}, 2 * time.Second},
	} {
		assert.Equal(t, c.want, Wait(c.header), c.header)
	}
}

func TestDoWaitsAsLongAsAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy, start := errors.New("busy"), time.Now()
		_, err := Do(t.Context(), 3, time.Millisecond, func() (int, error) { return 0, After(20*time.Second, busy) })
		assert.EqualError(t, err, "busy")
		assert.Equal(t, 40*time.Second, time.Since(start))
	})
}
