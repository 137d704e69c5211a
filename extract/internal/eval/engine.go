// Package eval is the part of a partial evaluator that is the same in every language: paths that
// fork on an unknown and join again, jumps, loops, exceptions, calls and narrowing.
//
// An interpreter embeds an [Engine], walks its own syntax, and hands each construct over as
// closures. All mutable state lives on the engine's heap, so that it follows the paths.
//
// A path that returns, breaks, throws or exits has ended. The Go stack is not unwound for that:
// the interpreter checks [Engine.Ended] before each statement and expression, and does nothing
// until the engine takes up a path again.
package eval

import (
	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// Value is short for the heap's value.
type Value = value.Value

// An Engine holds the paths of one evaluation. It is for one goroutine.
type Engine struct {
	Heap *value.Heap
	// OnCall, if set, wraps each call of a function of the project. It may run the call or answer for it.
	OnCall func(call *Frame, run func() Value) Value
	// Tracer is set while Trace runs, except for the code of modules.
	Tracer *Tracer

	ended   bool
	nothing *value.Unknown
	control
	splits
	counts Counts

	// repeated holds the conditions of loops over unknowns.
	repeated  map[*value.Unknown]bool
	narrowing bool
	// summaries serves all traces. A helper that has none has nil.
	summaries map[helperCall]*summary
	// selectiveSites holds the places that list a payload's keys for code that tells them apart, in the call that is traced.
	selectiveSites map[source.Span]bool
	// detached counts the running calls of Detached.
	detached int

	labels     FreeList[label]
	breakables FreeList[breakable]
	// lastTracer has memory for the next one.
	lastTracer *Tracer
}

// control is where the running code stands, and so where its jumps lead.
type control struct {
	frame     *Frame
	returnTo  *label
	breakable *breakable
	catcher   *catcher
	cleanups  []cleanup
	iteration *Iteration
}

// splits counts the ways in which other paths than the current one may still go on.
type splits struct {
	// forks counts the open forks, and waiting the labels at which paths wait.
	forks, waiting int
}

// Counts only grow, so two readings tell what the code between them met.
type Counts struct{ Forks, Exits, UnknownCalls int }

// New returns an engine with an empty heap and one path.
func New() *Engine {
	return &Engine{
		Heap:     &value.Heap{},
		nothing:  &value.Unknown{Reason: "the code that gives it throws or exits"},
		repeated: map[*value.Unknown]bool{},

		selectiveSites: map[source.Span]bool{},
	}
}

// Ended reports whether the current path has jumped, thrown or exited.
func (e *Engine) Ended() bool { return e.ended }

// Stopped reports whether the path has ended or the budget is spent. Long loops check it.
func (e *Engine) Stopped() bool { return e.ended || e.Heap.Budget.Spent() != nil }

// Nothing is what an expression gives on a path that has ended.
func (e *Engine) Nothing() *value.Unknown { return e.nothing }

// Split reports whether other paths than the current one may still go on.
func (e *Engine) Split() bool { return e.splits != splits{} }

// Forked reports whether the running code is a branch of a fork.
func (e *Engine) Forked() bool { return e.forks > 0 }

// Counts returns what evaluation has met so far.
func (e *Engine) Counts() Counts { return e.counts }

// Exit ends the current path for good.
func (e *Engine) Exit() Value {
	if !e.ended {
		e.counts.Exits++
	}
	return e.proceed(nil)
}

// ResumePath goes on from the present state although every path has ended, and reports whether they had.
// It is for a driver that runs one unit after another.
func (e *Engine) ResumePath() (hadEnded bool) {
	hadEnded, e.ended = e.ended, false
	return hadEnded
}

// Detached runs code that no jump or exception leaves, such as a module. The current path outlives it.
// When the outermost such code is done, the tasks that it left pending finish.
func (e *Engine) Detached(run func()) {
	outer, ended, counts := e.control, e.ended, e.counts
	e.control = control{}
	e.detached++
	run()
	if e.detached--; e.detached == 0 && outer.frame == nil {
		e.Heap.SettleTasks()
	}
	counts.Forks = e.counts.Forks
	e.control, e.ended, e.counts = outer, ended, counts
}

// BeforeSplits runs code that belongs before every open split. What it makes exists on all paths.
func (e *Engine) BeforeSplits(run func()) {
	outer, tracer := e.splits, e.Tracer
	e.splits = splits{}
	e.setTracer(nil)
	e.Heap.BeforeSplits(run)
	e.setTracer(tracer)
	e.splits = outer
}

// proceed goes on with the result of a join, which is nil when no path reached it.
func (e *Engine) proceed(result Value) Value {
	if e.ended = result == nil; e.ended {
		return e.nothing
	}
	return result
}
