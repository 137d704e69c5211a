package walk

import (
	"fmt"

	heap "audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// The limits of one walk.
const (
	maxSteps     = heap.MaxSteps
	maxDepth     = 1_000
	maxText      = 1 << 16
	stepsPerPoll = 1 << 12
	// maxSearchedItems is the longest list that is searched for the payload or an error. Longer ones are tables.
	maxSearchedItems = 8
)

// A walker follows one call.
type walker struct {
	*program
	flow
	// payload is read only through ask.
	payload dispatch.Payload
	trace   dispatch.Trace

	frame *frame
	memory
	clock, epoch int32
	steps, depth int
	// lookups counts the items that were taken from known lists by their index.
	lookups int
	catch   *joinPoint

	reading
	selection
	answering
	purpose
}

// A purpose is set for a walk that follows no call.
type purpose struct {
	// registry is set while registrations are looked for, and filling while the content of a table is.
	registry *registry
	filling  *name
	filled   cell
	// avoids is set while the code around a lookup is walked, and tells the functions that dispatch or handle a call.
	avoids func(*function) bool
}

// A frame is one run of a function.
type frame struct {
	fn    *function
	owner *walker
	cells []cell
	// outer is the frame that a lambda was written in.
	outer, caller *frame
	self          value
	// isTail says that what the function returns is the entry's answer.
	isTail bool

	exit              joinPoint
	breaks, continues *joinPoint
	result            value
}

func newWalker(p *program) *walker {
	return &walker{program: p, flow: flow{replied: no}, clock: 1}
}

// isSpent counts a step, and reports whether the walk must stop.
func (w *walker) isSpent() bool {
	if w.steps++; w.steps%stepsPerPoll == 0 && w.isCancelled() {
		w.steps = maxSteps + 1
	}
	return w.steps > maxSteps
}

// giveUp marks the trace as unresolved.
func (w *walker) giveUp(at source.Span, format string, args ...any) {
	if w.trace.Unresolved == nil && !w.dead {
		w.trace.Unresolved = &jsontree.Unknown{At: at, Reason: fmt.Sprintf(format, args...)}
	}
}
