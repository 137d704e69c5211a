package runner

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// ErrLocked says that another process, or another call in this one, holds a lock.
var ErrLocked = errors.New("another `audit run` is under way on this project, and two would disturb each other; wait for it to end")

// Lock keeps other runs off a project until release is called. The system
// releases it when the process ends, so a killed run leaves no stale lock.
func Lock(root string) (release func(), err error) {
	file, err := lock(root)
	if errors.Is(err, ErrLocked) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock the project against other runs: %w", err)
	}
	return func() { _ = file.Close() }, nil
}

// lockFile names a file that stands for the root, outside the project.
func lockFile(root string) string {
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	return filepath.Join(os.TempDir(), fmt.Sprintf("audit-run-%.8x.lock", sha256.Sum256([]byte(root))))
}
