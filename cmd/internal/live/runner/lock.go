package runner

import (
	"errors"
	"fmt"

	"audit/cmd/internal/dirlock"
)

// ErrLocked says that the project is locked by another run.
var ErrLocked = errors.New("another `audit run` is under way on this project, and two would disturb each other; wait for it to end")

// Lock keeps other runs off a project until release is called.
func Lock(root string) (release func(), err error) {
	release, err = dirlock.Wait(root, 0)
	if errors.Is(err, dirlock.ErrLocked) {
		return nil, ErrLocked
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock the project against other runs: %w", err)
	}
	return release, nil
}
