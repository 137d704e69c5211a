package main

import (
	"os"
	"runtime"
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
	largeHeap = 167 << 20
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
	preferHugePages(largeHeap + 2*usualHeap)
	debug.SetGCPercent(percent)
	return true
})

// useLargeHeap collects garbage only when the heap holds largeHeap plus half of what was last live.
// It returns once the runtime would wait longer than that.
//
// It polls, since the runtime may begin a collection well below the size that it is given.
func useLargeHeap() {
	if !tuneHeap() {
		return
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		metrics.Read(samples)
		live, used := int(samples[0].Value.Uint64())-len(ballast), int(samples[1].Value.Uint64())-len(ballast)
		switch limit := largeHeap + live/2; {
		case 2*live > limit:
			return
		case used > limit:
			runtime.GC()
		}
	}
}
