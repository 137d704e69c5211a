package value

import "audit/internal/source"

// Limits of one unit of evaluation, which is a tool or a top-level statement.
const (
	MaxSteps = 3_000_000
	MaxDepth = 12_000
	MaxBytes = 128 << 20
	// A heap as a whole may spend this many units' worth, so that a thousand
	// endless statements cost no more than a few.
	maxUnits = 4
	// What an ordinary unit spends does not count toward that, however many there are.
	ordinarySteps = 20_000
	ordinaryBytes = 256 << 10
)

// What values cost in the budget, roughly as they do in memory.
const (
	valueSize     = 48
	containerSize = 128
)

// A Budget bounds evaluation. Once it is spent, everything evaluates to an
// unknown until the next unit begins. The zero Budget is full.
type Budget struct {
	// Done, once it is closed, spends this unit and every later one.
	Done <-chan struct{}

	steps, bytes, depth    int
	totalSteps, totalBytes int
	spent                  *Unknown
	// untilPoll counts down the steps to the next look at Done.
	untilPoll int
}

// Renew begins the next unit.
func (b *Budget) Renew() { b.renew(ordinarySteps, ordinaryBytes) }

// RenewAfter is Renew after a unit of some bytes of source. Little is ordinary
// for a short one, or a file of many such units would cost without bound.
func (b *Budget) RenewAfter(size int) {
	const stepsPerByte, bytesPerByte = 16, 256
	b.renew(min(size*stepsPerByte, ordinarySteps), min(size*bytesPerByte, ordinaryBytes))
}

func (b *Budget) renew(freeSteps, freeBytes int) {
	b.totalSteps += max(b.steps-freeSteps, 0)
	b.totalBytes += max(b.bytes-freeBytes, 0)
	b.steps, b.bytes, b.spent = 0, 0, nil
}

// Steps returns how many this unit has taken.
func (b *Budget) Steps() int { return b.steps }

// Foresee ends this unit now if it is expected to take so many further steps that it would pass the limit.
func (b *Budget) Foresee(steps int, at source.Span) {
	if b.spent == nil && b.steps+steps > MaxSteps {
		b.spent = Unknownf(at, "the items of this loop depend on so much that is unknown that evaluation would pass the limit of %d steps", MaxSteps)
	}
}

// Spent returns the unknown that ended this unit, or nil.
func (b *Budget) Spent() *Unknown { return b.spent }

// Work counts steps that a library model or the heap takes in one go.
func (b *Budget) Work(steps int) { b.steps += steps }

// Allocate counts memory. Call it before making something large, and do not make it on false.
func (b *Budget) Allocate(bytes int) bool {
	if bytes < 0 || bytes > MaxBytes {
		bytes = MaxBytes + 1
	}
	b.bytes += bytes
	return b.spent == nil && b.hasMemory()
}

func (b *Budget) hasMemory() bool {
	return b.bytes <= MaxBytes && b.totalBytes+b.bytes <= maxUnits*MaxBytes
}

// Step counts one step at a place. It returns nil while evaluation may go on.
func (b *Budget) Step(at source.Span) *Unknown {
	b.steps++
	switch {
	case b.spent != nil:
	case b.isCancelled():
		b.spent = Unknownf(at, "evaluation was cancelled")
	case b.steps > MaxSteps || b.totalSteps+b.steps > maxUnits*MaxSteps:
		b.spent = Unknownf(at, "evaluation passed the limit of %d steps here; is this an endless loop?", MaxSteps)
	case !b.hasMemory():
		b.spent = Unknownf(at, "evaluation passed the limit of %d MiB here", MaxBytes>>20)
	case b.depth > MaxDepth:
		b.spent = Unknownf(at, "evaluation passed the limit of %d nested expressions and calls here", MaxDepth)
	}
	return b.spent
}

func (b *Budget) isCancelled() bool {
	const stepsPerPoll = 4096
	if b.untilPoll--; b.untilPoll > 0 {
		return false
	}
	select {
	case <-b.Done:
		return true
	default:
		b.untilPoll = stepsPerPoll
		return false
	}
}

// Enter is Step for one level of nesting. Call Leave afterwards, whatever it returned.
func (b *Budget) Enter(at source.Span) *Unknown {
	b.depth++
	return b.Step(at)
}

// Leave undoes Enter.
func (b *Budget) Leave() { b.depth-- }
