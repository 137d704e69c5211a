package listing

import "sync"

// Kept holds a start-up that listing the tools has run, so that following the handlers need not run it again.
// Its methods accept nil.
type Kept struct {
	mu sync.Mutex
	// startUp is of a type that only its front end knows.
	startUp StartUp
}

// A StartUp is a front end's programs, in the state in which they serve.
type StartUp interface{ IsStartUp() }

// Keep stores a start-up.
func (k *Kept) Keep(startUp StartUp) {
	if k != nil {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.startUp = startUp
	}
}

// Take hands the start-up to the first that asks, and returns nil to the others.
func (k *Kept) Take() (startUp StartUp) {
	if k != nil {
		k.mu.Lock()
		defer k.mu.Unlock()
		startUp, k.startUp = k.startUp, nil
	}
	return startUp
}
