package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
)

const (
	// maxSummaryArguments is how many a helper may have, to get a summary.
	maxSummaryArguments = 8
	// summaryForks is from how many on a helper gets a summary although that forgets the objects in its result.
	summaryForks = 200
)

// A helperCall is a call of a helper, with each unknown argument reduced to its kind of input.
type helperCall struct {
	callee, this Value
	args         [maxSummaryArguments]Value
}

// A summary is the outcome of a helper that takes and gives only scalars and unknowns. Validators
// and converters are like that, and each action calls them for each key, with the same result.
type summary struct {
	result Value
	// from is the argument that the result is made of, or -1.
	from          int
	fails, throws bool
	sends         []dispatch.Send
}

func helperCallOf(call *Frame) (key helperCall, ok bool) {
	if len(call.Args) > maxSummaryArguments {
		return key, false
	}
	key.callee, key.this = call.Callee, call.This
	if call.This != nil && value.IsScalar(call.This) {
		key.this = nil
	}
	for i, arg := range call.Args {
		switch arg := arg.(type) {
		case value.String:
			key.args[i] = value.String{Text: arg.Text}
		case value.Bool:
			key.args[i] = value.Bool{True: arg.True}
		case value.Number:
			key.args[i] = value.Number{Float: arg.Float}
		case value.Integer:
			key.args[i] = value.Integer{Int: arg.Int}
		default:
			unknown := unknownAmongScalars(arg)
			if unknown == nil || unknown.InputKind() == value.AnyKey { // a result that turns on a key must come from that very one
				return key, false
			}
			key.args[i] = value.Integer{Int: int64(unknown.InputKind()), Tag: value.Null{}}
		}
	}
	return key, true
}

// unknownAmongScalars returns the unknown that a value is or may be, if it can be nothing but a scalar besides.
func unknownAmongScalars(v Value) (unknown *value.Unknown) {
	for _, option := range value.Options(v) {
		if one, ok := option.(*value.Unknown); ok {
			unknown = one
		} else if !value.IsScalar(option) {
			return nil
		}
	}
	return unknown
}

// summarized runs a helper, or answers from its summary. The first call is answered
// from the summary too, so that no trace depends on which calls came before it.
func (t *Tracer) summarized(call *Frame, run func() Value) Value {
	key, ok := helperCallOf(call)
	if !ok || key.this != nil && value.UnknownOf(key.this) == nil && !t.PredatesCall(key.this) && isContainer(key.this) {
		return run()
	}
	s, known := t.e.summaries[key]
	if !known {
		s = t.summarize(call, run)
		if t.e.summaries == nil {
			t.e.summaries = map[helperCall]*summary{}
		}
		if t.e.Heap.Budget.Spent() == nil {
			t.e.summaries[key] = s
		}
	}
	if s == nil {
		return run()
	}
	t.trace.Sends = append(t.trace.Sends, s.sends...)
	if s.fails {
		t.guards = append(t.guards, guard{forked: true})
		t.Fail(call.At)
		t.guards = t.guards[:len(t.guards)-1]
	}
	if s.throws {
		t.e.MayThrow(&value.Unknown{At: call.At, Reason: "this call may throw"})
	}
	if s.from < 0 {
		return s.result
	}
	return t.e.MapOptions(s.result, func(option Value) Value {
		if value.IsScalar(option) {
			return option
		}
		return unknownAmongScalars(call.Args[s.from])
	})
}

func isContainer(v Value) bool {
	_, ok := v.(interface{ Rest() *value.Unknown })
	return ok
}

// summarize tries a call out, and returns nil if it does more than a summary can say.
func (t *Tracer) summarize(call *Frame, run func() Value) *summary {
	s, before := &summary{from: -1}, *t
	t.failures, t.forksBefore, t.muted = nil, t.forks, 0
	t.e.Peek(func() {
		s.throws = t.e.Attempt(func() { s.result = run() }) != nil
		if t.e.ResumePath() {
			s.result = nil
		} else if t.isExhausted() {
			s.result = t.skip(call).Computed()
		}
	})
	s.fails = len(t.failures) > 0
	s.sends, t.trace.Sends = slices.Clone(t.trace.Sends[len(before.trace.Sends):]), before.trace.Sends
	isCostly := t.forks-before.forks > summaryForks
	isPure := len(t.trace.Reads) == len(before.trace.Reads) && t.trace.Escape == before.trace.Escape && len(t.aliases) == len(before.aliases) &&
		!slices.ContainsFunc(s.sends, func(send dispatch.Send) bool {
			return !isCostly || slices.ContainsFunc(call.Args, func(arg Value) bool { return arg.Span() == send.At })
		})
	t.failures, t.calls = before.failures, before.calls
	if isCostly && s.result != nil {
		s.result = t.e.MapOptions(s.result, func(option Value) Value {
			if value.IsScalar(option) || value.UnknownOf(option) != nil {
				return option
			}
			if t.IsError(option) {
				return ErrorText(option.Span())
			}
			return &value.Unknown{At: call.At, Reason: "it is the result of this call, which takes long to evaluate"}
		})
	}
	unknown := unknownAmongScalars(s.result)
	if !isPure || s.result == nil || unknown == nil && slices.ContainsFunc(value.Options(s.result), func(v Value) bool { return !value.IsScalar(v) }) {
		return nil
	}
	if unknown != nil && unknown.Input != nil {
		s.from = slices.IndexFunc(call.Args, func(arg Value) bool {
			other := unknownAmongScalars(arg)
			return other != nil && other.InputKind() == unknown.InputKind() && other.Input.Key == unknown.Input.Key
		})
		if s.from < 0 {
			return nil
		}
	}
	return s
}
