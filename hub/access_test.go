package hub

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAnExpiredTokenIsLeftOut(t *testing.T) {
	m, refused := newMock(t), 0
	t.Setenv("HF_TOKEN", "hf_expired")
	m.refuses = func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") == "" {
			return false
		}
		refused++
		w.Header().Set("X-Error-Message", "Invalid credentials in Authorization header")
		w.WriteHeader(http.StatusUnauthorized)
		return true
	}
	assertHolds(t, needed(), mustFetch(t, model, Options{}))
	m.change(func() {
		assert.Equal(t, 1, refused)
		m.status = http.StatusUnauthorized // A private model.
	})
	assert.ErrorContains(t, fetchError(t, model, Options{Update: true}), "may have expired")
}

func TestTheTokenCanBeWithheld(t *testing.T) {
	m := newMock(t)
	t.Setenv("HF_TOKEN", "hf_set")
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "true")
	mustFetch(t, model, Options{})
	assert.Empty(t, m.tokens["hub"])
	m.change(func() { m.status = http.StatusUnauthorized })
	assert.ErrorContains(t, fetchError(t, model, Options{Update: true}), "HF_HUB_DISABLE_IMPLICIT_TOKEN")
}

func TestAGatedModelNamesItsTerms(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		m := newMock(t)
		m.refuses = func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("X-Error-Code", "GatedRepo")
			w.WriteHeader(status)
			return true
		}
		assert.ErrorContains(t, fetchError(t, model, Options{}), "accept its terms at "+m.hub.URL+"/acme/tiny,")
	}
}

// limitUntil answers 429, with a header, to the requests of one method until a time after the first.
func limitUntil(wait time.Duration, method, header, value string) func(http.ResponseWriter, *http.Request) bool {
	var reset time.Time
	return func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == method && reset.IsZero() {
			reset = time.Now().Add(wait)
		}
		if time.Now().After(reset) {
			return false
		}
		w.Header().Set(header, value)
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	newMock(t).refuses = limitUntil(time.Second, http.MethodHead, "RateLimit", `"resolvers";r=0;t=1`)
	assertHolds(t, needed(), mustFetch(t, model, Options{}))
	newMock(t).refuses = limitUntil(time.Second, http.MethodGet, "Retry-After", "1")
	assertHolds(t, needed(), mustFetch(t, model, Options{}))
	newMock(t).refuses = limitUntil(time.Hour, http.MethodHead, "Retry-After", "3600")
	assert.ErrorContains(t, fetchError(t, model, Options{}), "try again in 1h")
}
