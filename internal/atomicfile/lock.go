package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/gofrs/flock"
)

// A Lock keeps other writers from a file that grows in place: [Create] refuses the file while it is held.
// The system drops it when its process dies. It is on a file of its own, since the other may get replaced.
type Lock struct{ flock *flock.Flock }

// TakeLock locks path, or fails at once.
func TakeLock(path string) (*Lock, error) {
	lock := flock.New(lockPath(path))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	if locked {
		// The last holder may have removed the lock file after we opened it.
		held, _ := lock.Stat()
		if named, err := os.Stat(lock.Path()); err == nil && os.SameFile(held, named) {
			return &Lock{lock}, nil
		}
	}
	return nil, errors.Join(inUse(path), lock.Close())
}

// AwaitLock locks path as soon as it is free.
func AwaitLock(ctx context.Context, path string) (*Lock, error) {
	const poll = 50 * time.Millisecond
	return backoff.Retry(ctx, func() (*Lock, error) {
		lock, err := TakeLock(path)
		if errors.Is(err, errInUse) {
			return nil, err
		}
		return lock, backoff.Permanent(err)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(poll)), backoff.WithMaxElapsedTime(0))
}

// Create is [Create] for the holder of the lock.
func (*Lock) Create(path string) (*File, error) { return create(path) }

// Release lets others write.
func (l *Lock) Release() error {
	_ = os.Remove(l.flock.Path()) // Windows refuses, and a lock file that stays does no harm.
	return l.flock.Close()
}

func checkNotLocked(path string) error {
	lock := flock.New(lockPath(path), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	if free, err := lock.TryRLock(); err == nil && !free {
		return inUse(path)
	}
	return nil
}

func lockPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path + ".lock"
}

var errInUse = errors.New("another run is writing it; wait for that one, or choose another file")

func inUse(path string) error { return fmt.Errorf("%s: %w", path, errInUse) }
