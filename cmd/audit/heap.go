package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// usualHeap covers a single check of a large project. More would save `audit check`
	// a collection, but take it near 100 MB.
	usualHeap = 24 << 20
	// largeHeap lets the handlers of a large bridge be followed with one collection, in under 300 MB.
	// What a run does not use of it takes no memory.
	largeHeap = 200 << 20
)

// ballast is never touched, so it takes no memory. Yet the collector counts it
// as live, and so waits until as much again is in use.
var ballast []byte

// tuneHeap suits memory to a process that mostly lives for a tenth of a second, and
// reports whether it did. A user's own GOGC or GOMEMLIMIT is left alone.
var tuneHeap = sync.OnceValue(func() bool {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return false
	}
	// The collection that these two would start is only a delay.
	percent := debug.SetGCPercent(-1)
	ballast = make([]byte, usualHeap)
	preferHugePages(largeHeap)
	debug.SetGCPercent(percent)
	return true
})

// useLargeHeap puts each collection off until the heap is that large, or has doubled. It runs until the process ends.
func useLargeHeap() {
	if !tuneHeap() {
		return
	}
	live, percent := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 0
	// It polls, since a cleanup would hear of a collection only from the sweeper, which may be 100 MB late.
	for ticks := time.Tick(20 * time.Millisecond); ; <-ticks {
		metrics.Read(live)
		if wanted := gcPercentFor(live[0].Value.Uint64()); wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
	}
}

func gcPercentFor(live uint64) int {
	return max(100, int(100*(usualHeap+largeHeap)/max(live, usualHeap))-100)
}
