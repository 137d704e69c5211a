package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for huge pages under the next bytes of the heap, which
// spares thousands of page faults. Go has no setting for that, so it advises
// the kernel of one large block, and then frees the block for the heap to reuse.
func preferHugePages(bytes int) {
	if unix.Madvise(make([]byte, bytes), unix.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
