package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// A loop that some paths may have left is unrolled this often before its count is taken as unknown.
const (
	maxUnrolled        = 256
	maxUnrolledEndless = 40
	// One whose iterations fork much, as those of a retry do, stops after this many forks.
	maxUnrolledForks = 256
	heavyForks       = 16
)

// While runs iterations for as long as a test holds. A nil test never fails. Call it within Breakable.
func (e *Engine) While(at source.Span, test func() (bool, *value.Unknown), iterate func()) {
	endless, limit := test == nil, maxUnrolled
	if endless {
		test, limit = func() (bool, *value.Unknown) { return true, nil }, maxUnrolledEndless
	}
	if e.Tracer != nil {
		limit = 0 // a loop that polls or retries shows a trace nothing new in later iterations
	}
	forksBefore := e.counts.Forks
	for count, uncertain := 0, 0; !e.ended && e.Heap.Budget.Step(at) == nil; {
		again, unknown := test()
		forks := e.counts.Forks - forksBefore
		if unknown == nil && again && (uncertain > limit || uncertain > 0 && forks > maxUnrolledForks && forks > heavyForks*count) {
			unknown = value.Unknownf(at, "it is not known when this loop ends")
		}
		if unknown != nil {
			if e.Repeat(unknown, func() { iterate(); test() }); endless {
				e.Exit()
			}
			return
		}
		if !again {
			return
		}
		count++
		leavers, counts := e.leavers(), e.counts
		if iterate(); e.leavers() > leavers || endless && e.counts != counts {
			uncertain++
		}
	}
}

// leavers counts the paths that have left the running loops on an unknown condition.
func (e *Engine) leavers() (count int) {
	for b := e.breakable; b != nil; b = b.outer {
		count += b.end.leavers
	}
	if e.returnTo != nil {
		count += e.returnTo.leavers
	}
	return count
}

// ForEach visits the known items of a sequence. If rest says why there may be more, it stands for all of those.
func (e *Engine) ForEach(at source.Span, items []value.Item, rest *value.Unknown, visit func(Value)) {
	for _, item := range slices.Clone(items) {
		if e.ended || e.Heap.Budget.Step(at) != nil {
			return
		}
		e.Visit(item.If, func() { visit(item.Value) })
	}
	if rest != nil {
		e.Repeat(rest, func() { visit(rest) })
	}
}

// Spending is what evaluation has spent up to some point.
type Spending struct{ steps, forks int }

// Spending returns what has been spent so far.
func (e *Engine) Spending() Spending { return Spending{e.Heap.Budget.Steps(), e.counts.Forks} }

// Extrapolate spends the budget at once if a loop that forks much is on its way to do so. Such a loop only gets
// slower, since each iteration joins the states of the earlier ones.
func (e *Engine) Extrapolate(start Spending, done, total int, at source.Span) {
	const minSteps, minForks = value.MaxSteps / 20, 500
	steps := e.Heap.Budget.Steps() - start.steps
	if steps < minSteps || e.counts.Forks-start.forks < minForks || done < 2 || e.Tracer != nil {
		return
	}
	ahead := steps / done * (total - done)
	if e.iteration != nil { // Repeat takes at least one more pass
		ahead += steps / done * total
	}
	e.Heap.Budget.Foresee(ahead, at)
}

// Visit is When for the condition of an item. One that a loop over an unknown added may be there many times.
func (e *Engine) Visit(condition *value.Unknown, run func()) {
	if e.repeated[condition] {
		e.Repeat(condition, run)
	} else {
		e.When(condition, run)
	}
}

// Repeat runs code an unknown number of times, perhaps never, by widening the state to a fixpoint.
func (e *Engine) Repeat(unknown *value.Unknown, run func()) {
	if t := e.Tracer; t != nil && t.isExhausted() {
		return
	} else if t != nil && (t.helpers > 0 || t.forks > exactForks) {
		e.When(unknown, run)
		return
	}
	if e.ended || e.beginFork(unknown) != nil {
		return
	}
	if !e.repeated[unknown] {
		unknown = new(*unknown)
		e.repeated[unknown] = true
	}
	outer, last := e.iteration, &Iteration{}
	e.Heap.Repeat(unknown, func() bool {
		last.superseded = true
		last = &Iteration{outer: outer}
		e.iteration, e.ended = last, false
		run()
		return !e.ended
	})
	e.iteration, e.ended = outer, false
	e.forks--
}

// An Iteration is one evaluation of the code given to Repeat.
type Iteration struct {
	outer      *Iteration
	superseded bool
}

// Iteration returns the innermost running iteration of a Repeat, or nil.
func (e *Engine) Iteration() *Iteration { return e.iteration }

// Superseded reports whether the code was evaluated again from a wider state, so that a record
// of this iteration that is kept off the heap should be dropped. The iteration may be nil.
func (i *Iteration) Superseded() bool { return i != nil && (i.superseded || i.outer.Superseded()) }
