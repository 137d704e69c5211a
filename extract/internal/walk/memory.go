package walk

import (
	"sync"

	"audit/extract/internal/eval"
	"audit/internal/dispatch"
)

// memory is what a walker fills as it goes. No trace keeps any of it, so one call's serves the next.
type memory struct {
	// stack holds the arguments of the calls that are being evaluated.
	stack []value
	trail []write
	keys  []keyState
	reads []dispatch.Read
	// inquiries holds what the walk has asked of the payload, in order.
	inquiries []inquiry
	// Frames and their cells are taken from these blocks while those last.
	frames []frame
	cells  []cell
	joins  eval.FreeList[joinPoint]
}

var spareMemory = sync.Pool{New: func() any { return &memory{frames: make([]frame, 0, 256), cells: make([]cell, 0, 4096)} }}

// borrowMemory returns the function that gives the memory back.
func (w *walker) borrowMemory() func() {
	spare := spareMemory.Get().(*memory)
	w.memory, w.trace.Reads = *spare, spare.reads
	return func() {
		clear(w.frames)
		clear(w.cells)
		*spare = memory{w.stack[:0], w.trail[:0], w.keys[:0], w.trace.Reads[:0], w.inquiries[:0], w.frames[:0], w.cells[:0], w.joins}
		spareMemory.Put(spare)
	}
}

func (w *walker) newFrame(code *function) *frame {
	frames, cells := len(w.frames), len(w.cells)
	if frames == cap(w.frames) || cells+code.slots > cap(w.cells) {
		return &frame{fn: code, owner: w, cells: make([]cell, code.slots)}
	}
	w.frames, w.cells = w.frames[:frames+1], w.cells[:cells+code.slots]
	f := &w.frames[frames]
	f.fn, f.owner, f.cells = code, w, w.cells[cells:]
	return f
}
