package main

import (
	"os"
	"runtime/debug"
)

// usualHeap covers a single check of a large project. More would save `audit check`
// a collection, but take it near 100 MB.
const usualHeap = 24 << 20

// largeHeaps is how many usual ones the handlers of a large bridge take. What a run does not use of that takes no memory.
const largeHeaps = 9

// ballast is never touched, so it takes no memory. Yet the collector counts it
// as live, and so waits until as much again is in use.
var ballast []byte

// tuneHeap suits memory to a process that mostly lives for a tenth of a second.
// A user's own GOGC or GOMEMLIMIT is left alone.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// The collection that these two would start is only a delay.
	percent := debug.SetGCPercent(-1)
	ballast = make([]byte, usualHeap)
	preferHugePages(largeHeaps * len(ballast))
	debug.SetGCPercent(percent)
}
