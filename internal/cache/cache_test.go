package cache

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKeepsTheLatestWithinBudget(t *testing.T) {
	c := New(4, func(_, v string) int { return len(v) })
	var computed []string
	for _, batch := range []string{"aa b aa", "aa", "cc", "aa b"} {
		keys := strings.Fields(batch)
		got, err := c.GetAll(t.Context(), keys, func(missing []int) (values []string, _ error) {
			for _, i := range missing {
				computed = append(computed, keys[i])
				values = append(values, strings.ToUpper(keys[i]))
			}
			return values, nil
		})
		require.NoError(t, err)
		assert.Equal(t, strings.Fields(strings.ToUpper(batch)), got)
	}
	assert.Equal(t, []string{"aa", "b", "cc", "b"}, computed)
}

func TestCallersShareAValueButNotAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New[string, int](1, nil)
		var calls, failures atomic.Int32
		compute := func([]int) ([]int, error) {
			time.Sleep(time.Second)
			if calls.Add(1) == 1 {
				return nil, assert.AnError
			}
			return []int{7}, nil
		}
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() {
				if v, err := c.GetAll(t.Context(), []string{"k"}, compute); err != nil {
					failures.Add(1)
				} else {
					assert.Equal(t, []int{7}, v)
				}
			})
		}
		synctest.Wait()
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		_, err := c.GetAll(impatient, []string{"k"}, compute)
		assert.ErrorIs(t, err, context.DeadlineExceeded)

		callers.Wait()
		assert.EqualValues(t, 2, calls.Load())
		assert.EqualValues(t, 1, failures.Load())
	})
}
