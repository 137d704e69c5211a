package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Tracer records what one call does with its name and payload. The record is kept off the
// heap, so it covers every path, also those that have ended.
//
// While [Engine.Tracer] is set, an interpreter tells it of lookups in the payload, of comparisons
// of strings, of the variables that it reads, and of failures. The rest comes from the engine.
type Tracer struct {
	e     *Engine
	call  dispatch.Call
	trace dispatch.Trace
	// since is the last moment before the call.
	since int
	// whole is the Rest of the payload, and members holds the value of each key that is not known.
	whole   *value.Unknown
	members map[string]*value.Unknown
	// keyAt tells which key a known value comes from, by the value's place.
	keyAt map[source.Span]string
	// selectors holds the call's name and the strings in its payload.
	selectors []string
	isMadeUp  bool

	aliases [][2]string
	// postponed holds the reads that count once their variable is used.
	postponed map[Slot]postponedReads
	// validated is the key that a validating loop is at, and validations are the reads of such keys.
	validated   source.Span
	validations []dispatch.Read

	// bound holds the keys that a parameter took as a keyword, and unbound those that a function had none for.
	bound   []string
	unbound []dispatch.Rejection

	// deferred runs when the trace is done.
	deferred []func()
	// spareReads is the memory in which the reads were gathered.
	spareReads []dispatch.Read

	keyListing
	selection
	outcome
	calls
}

// Trace evaluates a call, and then undoes all that it changed. Run returns the answer.
func (e *Engine) Trace(call dispatch.Call, at source.Span, run func(t *Tracer) Value) *dispatch.Trace {
	clear(e.selectiveSites)
	t := e.traceOnce(call, at, nil, run)
	for t.isStale {
		t = e.traceOnce(call, at, nil, run)
	}
	if t.trace.Unresolved == nil {
		t.findRejected(func(sure []string) *dispatch.Trace { return &e.traceOnce(call, at, sure, run).trace })
	}
	return new(t.trace)
}

func (e *Engine) traceOnce(call dispatch.Call, at source.Span, sure []string, run func(t *Tracer) Value) *Tracer {
	t := &Tracer{
		e: e, call: call, since: e.Heap.Now(), selectors: []string{call.Name}, keyListing: keyListing{sure: sure},
		whole: &value.Unknown{At: at, Reason: "it depends on the call's arguments", Input: &value.Input{Kind: value.Payload}},
	}
	t.takeMemory(e.lastTracer)
	e.lastTracer = nil
	for _, key := range call.Payload.Keys {
		if key.Value.Is(jsontree.String) {
			t.selectors = append(t.selectors, key.Value.Text)
		}
	}
	t.isMadeUp = slices.ContainsFunc(t.selectors, dispatch.IsMadeUp)
	e.Heap.Budget.Renew()
	budget, repeated := e.Heap.Budget, e.repeated
	e.repeated = map[*value.Unknown]bool{}
	e.Peek(func() {
		var answer Value
		e.setTracer(t)
		thrown := e.Attempt(func() { answer = run(t) })
		if e.ResumePath() {
			answer = nil
		}
		e.Heap.SettleTasks()
		t.finish(answer, thrown, at)
		e.setTracer(nil)
	})
	e.repeated = repeated
	e.lastTracer, t.spareReads, t.trace.Reads = t, t.trace.Reads[:0], append([]dispatch.Read(nil), t.trace.Reads...)
	for _, run := range t.deferred {
		run()
	}
	if spent := e.Heap.Budget.Spent(); spent != nil {
		t.trace, t.isStale = dispatch.Trace{Unresolved: spent.Export()}, false
		return t
	}
	// Only runaway calls count toward the limit for all units together.
	e.Heap.Budget = budget
	return t
}

// takeMemory takes over what a tracer needs only while its call runs, from one that is done. That may be nil.
func (t *Tracer) takeMemory(done *Tracer) {
	if done == nil {
		t.members, t.keyAt, t.postponed = map[string]*value.Unknown{}, map[source.Span]string{}, map[Slot]postponedReads{}
		return
	}
	t.members, t.keyAt, t.postponed = done.members, done.keyAt, done.postponed
	clear(t.members)
	clear(t.keyAt)
	clear(t.postponed)
	t.trace.Reads, t.guards, t.tested, t.failures = done.spareReads, done.guards[:0], done.tested[:0], done.failures[:0]
}

func (e *Engine) setTracer(t *Tracer) {
	if e.Tracer, e.Heap.Observer = t, nil; t != nil {
		e.Heap.Observer = t
	}
}

// OnDone runs code when the trace is done, to free what an interpreter keeps about its values.
func (t *Tracer) OnDone(run func()) { t.deferred = append(t.deferred, run) }

// Name returns the call's name.
func (t *Tracer) Name() value.String { return value.String{Text: t.call.Name, At: t.whole.At} }

// Call returns the call that is traced.
func (t *Tracer) Call() dispatch.Call { return t.call }

// Payload returns the call's arguments, as a new object.
func (t *Tracer) Payload() *value.Object {
	object := t.e.Heap.NewObject(t.whole.At)
	object.Open(t.e.Heap, t.whole)
	return object
}

// PredatesCall reports whether an array or object was there before the call.
func (t *Tracer) PredatesCall(v Value) bool { return t.e.Heap.Predates(v, t.since) }

// VariablePredatesCall is PredatesCall for a variable.
func (t *Tracer) VariablePredatesCall(cell *value.Cell) bool { return cell.Predates(t.e.Heap, t.since) }

// Lookup reads a key from the Rest of an object that holds the payload. The value is Undefined if it is Absent.
func (t *Tracer) Lookup(rest *value.Unknown, key value.String) (Value, dispatch.Presence) {
	view, known := rest.Input, t.call.Payload.Key(key.Text)
	switch {
	case slices.Contains(view.Without, key.Text), !view.Keeps(key.Text) && known.Presence != dispatch.Absent:
		known = dispatch.Key{Name: key.Text, Presence: dispatch.Absent}
	case t.listedAs[key] != nil:
		v := t.listedValue(key)
		t.useListed(v)
		return v, dispatch.Present
	case key.At == t.validated:
		t.validations = append(t.validations, dispatch.Read{Key: key.Text, At: key.At})
	default:
		t.record(dispatch.Read{Key: key.Text, At: key.At})
	}
	switch {
	case slices.Contains(view.Defaults, key.Text) && view.Keeps(key.Text):
		known.Presence = dispatch.Present
	case known.Presence == dispatch.Absent && view.Mixed:
		known.Presence = dispatch.Maybe
	}
	return t.valueOf(known, key.At), known.Presence
}

func (t *Tracer) valueOf(key dispatch.Key, at source.Span) Value {
	if key.Presence == dispatch.Absent {
		t.keyAt[at] = key.Name
		t.tested = append(t.tested, dispatch.Read{Key: key.Name, At: at})
		return value.Box(t.e.Heap, value.Undefined{At: at})
	}
	if key.Presence == dispatch.Present && key.Value != nil {
		at = key.Value.At.Or(at)
		switch t.keyAt[at] = key.Name; key.Value.Kind {
		case jsontree.String:
			return value.Box(t.e.Heap, value.String{Text: key.Value.Text, At: at})
		case jsontree.Bool:
			return value.Bool{True: key.Value.IsTrue(), At: at}
		default: // each language has its own numbers
		}
	}
	member := t.members[key.Name]
	if member == nil {
		member = &value.Unknown{At: at, Reason: "the caller chooses it, in " + key.Name, Input: &value.Input{Kind: value.Member, Key: key.Name}}
		t.members[key.Name] = member
	}
	switch key.Container {
	case jsontree.Array:
		array := t.e.Heap.NewArray(at)
		array.Open(t.e.Heap, member)
		return array
	case jsontree.Object:
		object := t.e.Heap.NewObject(at)
		object.Open(t.e.Heap, member)
		return object
	default:
		return member
	}
}

// Presence returns what is known of a key in the Rest of an object that holds the payload, and reads nothing.
func (t *Tracer) Presence(rest *value.Unknown, key string) dispatch.Presence {
	if !rest.Input.Keeps(key) {
		return dispatch.Absent
	}
	return t.call.Payload.Key(key).Presence
}

// Index reads the payload by a key that is not known.
func (t *Tracer) Index(key *value.Unknown, at source.Span) *value.Unknown {
	if key.InputKind() != value.AnyKey {
		t.Escape(at, "the arguments are read here by a key that is not known")
	}
	return t.whole.WithInput(&value.Input{Kind: value.AnyValue})
}

// Serialized returns text that stands for all the values of the payload, so that it escapes where the text does.
func (t *Tracer) Serialized(at source.Span) *value.Unknown {
	return &value.Unknown{At: at, Reason: "it is built from the call's arguments", Input: &value.Input{Kind: value.AnyValue}}
}

// Operate returns the result of an operator with an unknown operand, or nil if neither is one. No operand is a choice.
func (t *Tracer) Operate(concatenates bool, left, right Value) Value {
	unknown, _ := left.(*value.Unknown)
	if other, ok := right.(*value.Unknown); ok && (unknown == nil || other.InputKind() > unknown.InputKind()) {
		unknown = other
	}
	text, _ := left.(value.String)
	switch {
	case unknown == nil:
		return nil
	case concatenates && dispatch.IsErrorText(text.Text):
		return text // the start of an answer tells that it is an error
	case concatenates && unknown.InputKind() >= value.AnyValue:
		return unknown
	}
	return unknown.Computed()
}

// Store writes to an object under a key that is not known, and reports whether that copies the payload.
func (t *Tracer) Store(object *value.Object, key *value.Unknown, v Value) bool {
	switch kind := key.InputKind(); {
	case kind == value.Payload:
		object.Overlay(t.e.Heap, key)
		return true
	case !t.Holds(v):
	case kind == value.AnyKey:
		input := *key.Input
		input.Kind = value.Payload
		object.Overlay(t.e.Heap, t.whole.WithInput(&input))
		return true
	case kind != value.AnyValue && !t.PredatesCall(object):
		t.Escape(object.At, "the arguments are copied into this object under keys that are not known")
	}
	return false
}

func (t *Tracer) record(read dispatch.Read) {
	read.Shared = t.inWrapper
	if !slices.ContainsFunc(t.trace.Reads, func(old dispatch.Read) bool { return old.At == read.At && old.Key == read.Key }) {
		t.trace.Reads = append(t.trace.Reads, read)
	}
}
