package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// usualHeap is what a run on a large project allocates.
	usualHeap = 32 << 20
	// firstCollection is the memory in use at which garbage collection starts.
	// Most runs end before that, and collecting would be a tenth of their work.
	firstCollection = 48 << 20
)

// tuneHeap suits the collector to a process that mostly lives for a tenth of
// a second. A user's own GOGC or GOMEMLIMIT is left alone.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent := debug.SetGCPercent(-1)
	preferHugePages(usualHeap)
	limit := debug.SetMemoryLimit(firstCollection)
	// The first collection frees this pointer, and so brings back the usual pace.
	runtime.AddCleanup(new(*byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, percent)
}
