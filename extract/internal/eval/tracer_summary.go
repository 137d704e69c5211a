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
	// changes stands for what the traced call has done to the lasting state, which the helper may read.
	changes uint64
}

// A summary is the outcome of a helper that takes only scalars and unknowns, and gives those or lists of them.
// Validators and converters are like that, and each action calls them for each key, with the same result.
type summary struct {
	result Value
	// from is the argument that the result is made of, or -1.
	from                    int
	hasLists, fails, throws bool
	sends                   []dispatch.Send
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
	key.changes = t.e.Heap.ChangesSince(t.since)
	s, known := t.e.summaries[key]
	if !known {
		s = t.summarize(call, run)
		if t.e.summaries == nil {
			t.e.summaries = map[helperCall]*summary{}
		}
		if t.e.Heap.Budget.Spent() == nil && !t.isStale {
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
	if s.from < 0 && !s.hasLists {
		return s.result
	}
	return t.resultFor(call, s, s.result)
}

// resultFor returns a part of a summary's result as one call gives it: with new lists, and that call's argument.
func (t *Tracer) resultFor(call *Frame, s *summary, v Value) Value {
	switch v := v.(type) {
	case *value.Choice:
		options := make([]Value, len(v.Options))
		for i, option := range v.Options {
			options[i] = t.resultFor(call, s, option)
		}
		return &value.Choice{Options: options, Cause: v.Cause}
	case *value.Unknown:
		if v.Input != nil {
			return unknownAmongScalars(call.Args[s.from])
		}
	case *value.Array:
		list := t.e.Heap.NewArray(v.At)
		list.Tag = v.Tag
		for _, item := range v.Items() {
			list.Append(t.e.Heap, value.Item{Value: t.resultFor(call, s, item.Value), If: item.If})
		}
		if v.Rest() != nil {
			list.Open(t.e.Heap, t.resultFor(call, s, v.Rest()).(*value.Unknown))
		}
		if v.Inexact() != nil {
			list.Shuffle(t.e.Heap, v.Inexact())
		}
		return list
	}
	return v
}

// A ListClass is a Tag that only says which kind of list an array is.
type ListClass interface{ IsListClass() }

// canKeep reports whether a part of a result holds only scalars, unknowns and lists that the helper has made, and
// comes from at most one argument. It notes that one.
func (t *Tracer) canKeep(call *Frame, s *summary, v Value, since, depth int) bool {
	const maxDepth = 2
	switch v := v.(type) {
	case *value.Choice:
		return !slices.ContainsFunc(v.Options, func(option Value) bool { return !t.canKeep(call, s, option, since, depth) })
	case *value.Unknown:
		if v.Input == nil {
			return true
		}
		from := slices.IndexFunc(call.Args, func(arg Value) bool {
			other := unknownAmongScalars(arg)
			return other.InputKind() == v.InputKind() && other.Input.Key == v.Input.Key
		})
		isOnly := s.from < 0 || s.from == from
		s.from = from
		return from >= 0 && isOnly
	case value.String: // the summary would keep the place of this caller's literal
		return !slices.ContainsFunc(call.Args, func(arg Value) bool { return arg.Span() == v.At })
	case *value.Array:
		_, isList := v.Tag.(ListClass)
		s.hasLists = true
		return (isList || v.Tag == nil && !value.IsFrozen(v)) && depth < maxDepth && !t.e.Heap.Predates(v, since) && v.Escaped() == nil &&
			(v.Rest() == nil || t.canKeep(call, s, v.Rest(), since, depth)) &&
			!slices.ContainsFunc(v.Items(), func(item value.Item) bool { return !t.canKeep(call, s, item.Value, since, depth+1) })
	}
	return value.IsScalar(v)
}

func isContainer(v Value) bool {
	_, ok := v.(interface{ Rest() *value.Unknown })
	return ok
}

// summarize tries a call out, and returns nil if it does more than a summary can say.
func (t *Tracer) summarize(call *Frame, run func() Value) *summary {
	s, before, since := &summary{from: -1}, *t, t.e.Heap.Now()
	t.failures, t.forksBefore, t.muted, t.formatLimit = nil, t.forks, 0, 0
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
			// A command with a known name and no keys is the same for every caller.
			isExact := send.UnknownName == nil && len(send.Payload.Keys) == 0 && !send.Payload.Open
			return !isCostly && !isExact || slices.ContainsFunc(call.Args, func(arg Value) bool { return arg.Span() == send.At })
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
			return costlyResult(call)
		})
	}
	if !isPure || s.result == nil || !t.canKeep(call, s, s.result, since, 0) {
		return nil
	}
	return s
}
