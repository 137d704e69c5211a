package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

const (
	// helperForks is how often a helper may fork before the helpers that it calls in turn are skipped.
	helperForks = 24
	// exactForks is how often a call may fork before a loop over an unknown is run only once.
	// A helper that forks as often is given up: its further loops are skipped, and its result is unknown.
	exactForks = 1000
)

// calls is what a tracer knows of the running functions. A helper is one that is given
// neither the payload nor a selector, so that it can read no key and choose no handler.
type calls struct {
	// helpers counts the running ones. The outermost was called at helperAt, after so many forks.
	helpers     int
	helperAt    source.Span
	forksBefore int
	forks       int
	// formatLimit is the count of forks at which the running formatter is given up, or 0 if none runs.
	formatLimit int
	// muted counts the running loggers, and the formatters that are given the payload.
	muted int
	// inWrapper is set while code runs that wraps many handlers, and leftWrapper once it has called one.
	inWrapper, leftWrapper bool
	// handedOver holds the values of an interpreter's own kinds, such as functions, that unknown code got.
	handedOver []Value
}

// A Callee is what an interpreter tells a tracer about a call of the project's code.
type Callee struct {
	// IsClosure is set when the function may see the payload without being given it.
	IsClosure bool
	// IsLazy is set when the function runs its caller's code as it goes, as a generator may.
	IsLazy bool
	// MaySend is set when it may cross the bridge.
	MaySend bool
	// Logs is set for a logger or a recorder of telemetry. What it reads is read, but nothing escapes through it.
	Logs bool
	// IsWrapped is set for the handler that a wrapper wraps.
	IsWrapped bool
}

// Enter runs a call of the project's code, unless it cannot bear on the trace and would take long.
// IsCode tells the functions among the arguments.
func (t *Tracer) Enter(call *Frame, callee Callee, isCode func(Value) bool, run func() Value) Value {
	if t.isStale && t.sure == nil {
		return t.e.Exit() // the call is followed again
	}
	const maxDepth = 3
	hasPayload := t.reaches(call.This, 1, isPayload) || slices.ContainsFunc(call.Args, func(arg Value) bool { return t.reaches(arg, maxDepth, isPayload) })
	hasCode := slices.ContainsFunc(call.Args, isCode)
	isHelper := !hasPayload && (!callee.IsClosure || t.helpers > 0) && !hasCode && !slices.ContainsFunc(call.Args, t.selects)
	if result := t.standIn(call, callee, hasPayload, isHelper); result != nil {
		return result
	}
	outer := t.calls
	var answer Value
	if callee.MaySend {
		t.formatLimit = 0
	} else if t.formatLimit == 0 && !callee.IsClosure && !callee.IsLazy && !hasCode {
		answer = t.beginFormatter(call, hasPayload)
	}
	switch {
	case !isHelper:
		t.helpers = 0
	case t.helpers == 0:
		t.helpers, t.helperAt, t.forksBefore = 1, call.At, t.forks
	default:
		t.helpers++
	}
	if callee.Logs {
		t.muted++
	}
	if t.inWrapper && callee.IsWrapped && t.muted == 0 {
		t.inWrapper, t.leftWrapper = false, true
	}
	var result Value
	if isHelper && !callee.IsClosure && !callee.IsLazy {
		result = t.summarized(call, run)
	} else {
		result = run()
	}
	switch t.muted = outer.muted; {
	case t.e.ended:
	case answer != nil && t.isPastFormatLimit():
		result = t.formatted(call, answer)
	case t.isExhausted():
		result = t.skip(call)
	}
	t.helpers, t.helperAt, t.forksBefore = outer.helpers, outer.helperAt, outer.forksBefore
	t.formatLimit, t.inWrapper = outer.formatLimit, outer.inWrapper
	return result
}

// standIn returns the result of a call that need not run, or nil.
func (t *Tracer) standIn(call *Frame, callee Callee, hasPayload, isHelper bool) Value {
	switch {
	case callee.MaySend:
	case t.isPastFormatLimit():
		return t.skip(call)
	case hasPayload:
	case callee.Logs, isHelper && t.helpers > 0 && t.forks-t.forksBefore > helperForks:
		return t.skip(call)
	case callee.IsClosure || len(call.Args) == 0:
	// What is left to do with an error or a reply is to format it.
	case t.isErrorObject(call.Args[0]):
		return call.Args[0]
	case slices.ContainsFunc(call.Args, isErrorText):
		return ErrorText(call.At)
	case len(t.trace.Sends) > 0 && t.reaches(call.Args[0], 1, isReply):
		return t.skip(call).WithInput(&value.Input{Kind: value.Reply})
	}
	return nil
}

func (t *Tracer) isExhausted() bool {
	return t.helpers > 0 && t.forks-t.forksBefore > exactForks || t.isPastFormatLimit()
}

func (t *Tracer) selects(v Value) bool {
	return t.reaches(v, 2, func(part Value) bool {
		text, ok := part.(value.String)
		return ok && t.isSelector(text.Text)
	})
}

func (t *Tracer) isErrorObject(v Value) bool {
	object, ok := v.(*value.Object)
	if !ok {
		return false
	}
	fails, _ := reportsError(object)
	return fails && !t.PredatesCall(object)
}

func isReply(v Value) bool {
	unknown, _ := v.(*value.Unknown)
	return unknown.InputKind() == value.Reply
}

// skip stands for a call of a helper. The result counts as the key that it was given, as that of a conversion would.
func (t *Tracer) skip(call *Frame) *value.Unknown {
	unknown := &value.Unknown{At: call.At, Reason: "this call was skipped, as it is not given the arguments"}
	for _, arg := range call.Args {
		if key := t.keyOf(arg); key != "" && unknown.Input == nil {
			unknown.Input = &value.Input{Kind: value.Member, Key: key}
		}
	}
	return unknown
}

// costlyResult stands for what a call returns, where that is not worth keeping or finding out.
func costlyResult(call *Frame) *value.Unknown {
	return &value.Unknown{At: call.At, Reason: "it is the result of this call, which takes long to evaluate"}
}

// InWrapper says that the call enters through code that many tools share.
func (t *Tracer) InWrapper() { t.inWrapper = true }

// IsMuted reports whether a logger is running.
func (t *Tracer) IsMuted() bool { return t.muted > 0 }

// HandedOver returns what unknown code got since it was last asked, apart from data.
func (t *Tracer) HandedOver() []Value {
	values := t.handedOver
	t.handedOver = nil
	return values
}
