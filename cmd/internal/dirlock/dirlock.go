// Package dirlock locks a folder against other runs of audit. The system
// releases a lock when its process ends, so a killed run leaves none behind.
package dirlock

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// ErrLocked says that another process, or another call in this one, holds the lock.
var ErrLocked = errors.New("another run of audit holds the lock")

// Wait locks a folder until release is called. It gives up after a time, which may be zero.
func Wait(dir string, limit time.Duration) (release func(), err error) {
	for deadline := time.Now().Add(limit); ; time.Sleep(5 * time.Millisecond) {
		file, err := lock(dir)
		if err == nil {
			return func() { _ = file.Close() }, nil
		}
		if !errors.Is(err, ErrLocked) || !time.Now().Before(deadline) {
			return nil, err
		}
	}
}

// lockFile names a file that stands for the folder, outside it.
func lockFile(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return filepath.Join(os.TempDir(), fmt.Sprintf("audit-run-%.8x.lock", sha256.Sum256([]byte(dir))))
}
