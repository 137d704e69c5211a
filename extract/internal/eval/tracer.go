package eval

import (
	"cmp"
	"slices"
	"strings"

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
	postponed map[Slot][]dispatch.Read
	// validated is the key that a validating loop is at, and validations are the reads of such keys.
	validated   source.Span
	validations []dispatch.Read

	// bound holds the keys that a parameter took as a keyword, and unbound those that a function had none for.
	bound   []string
	unbound []dispatch.Rejection

	// deferred runs when the trace is done.
	deferred []func()

	selection
	outcome
	calls
}

// Trace evaluates a call, and then undoes all that it changed. Run returns the answer.
func (e *Engine) Trace(call dispatch.Call, at source.Span, run func(t *Tracer) Value) *dispatch.Trace {
	t := &Tracer{
		e: e, call: call, since: e.Heap.Now(), selectors: []string{call.Name},
		whole:   &value.Unknown{At: at, Reason: "it depends on the call's arguments", Input: &value.Input{Kind: value.Payload}},
		members: map[string]*value.Unknown{}, keyAt: map[source.Span]string{}, postponed: map[Slot][]dispatch.Read{},
	}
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
	for _, run := range t.deferred {
		run()
	}
	if spent := e.Heap.Budget.Spent(); spent != nil {
		return &dispatch.Trace{Unresolved: spent.Export()}
	}
	// Only runaway calls count toward the limit for all units together.
	e.Heap.Budget = budget
	return new(t.trace)
}

func (e *Engine) setTracer(t *Tracer) {
	if e.Tracer, e.Heap.Observer = t, nil; t != nil {
		e.Heap.Observer = t
	}
}

// Defer runs code when the trace is done, to free what an interpreter keeps about its values.
func (t *Tracer) Defer(run func()) { t.deferred = append(t.deferred, run) }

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

// IsOld reports whether an array or object was there before the call.
func (t *Tracer) IsOld(v Value) bool { return t.e.Heap.Predates(v, t.since) }

// IsOldVariable is IsOld for a variable.
func (t *Tracer) IsOldVariable(cell *value.Cell) bool { return cell.Predates(t.e.Heap, t.since) }

// Lookup reads a key from the Rest of an object that holds the payload. The value is Undefined if it is Absent.
func (t *Tracer) Lookup(rest *value.Unknown, key value.String) (Value, dispatch.Presence) {
	view, known := rest.Input, t.call.Payload.Key(key.Text)
	switch {
	case slices.Contains(view.Without, key.Text), !view.Keeps(key.Text) && known.Presence != dispatch.Absent:
		known = dispatch.Key{Name: key.Text, Presence: dispatch.Absent}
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
		return value.Undefined{At: at}
	}
	if key.Presence == dispatch.Present && key.Value != nil {
		at = key.Value.At.Or(at)
		switch t.keyAt[at] = key.Name; key.Value.Kind {
		case jsontree.String:
			return value.String{Text: key.Value.Text, At: at}
		case jsontree.Bool:
			return value.Bool{True: key.Value.IsTrue(), At: at}
		default: // each language has its own numbers
		}
	}
	if t.members[key.Name] == nil {
		t.members[key.Name] = &value.Unknown{
			At: at, Reason: "the caller chooses it, in " + key.Name, Input: &value.Input{Kind: value.Member, Key: key.Name},
		}
	}
	member := t.members[key.Name]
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

// Each returns the key and the value that stand for all entries of a payload, and the condition that there are any.
func (t *Tracer) Each(rest *value.Unknown) (key, v, condition *value.Unknown) {
	input := *rest.Input
	input.Kind = value.AnyKey
	return rest.WithInput(&input), rest.WithInput(&value.Input{Kind: value.AnyValue}), rest.Computed()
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
		object.Overlay(t.e.Heap, key.WithInput(&input))
		return true
	case kind != value.AnyValue && !t.IsOld(object):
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

// A Slot is a variable: a cell, or the entry of an object under a name.
type Slot struct {
	Cell   *value.Cell
	Object *value.Object
	Name   string
}

// Unpack evaluates a value for a variable, as destructuring does. What that reads counts once the variable is used.
func (t *Tracer) Unpack(into Slot, evaluate func() Value) Value {
	before := len(t.trace.Reads)
	v := evaluate()
	if reads := t.trace.Reads[before:]; len(reads) > 0 {
		t.postponed[into], t.trace.Reads = slices.Clone(reads), t.trace.Reads[:before]
	}
	return v
}

// UnpackFields is Unpack for code that fills an object, which may be nil, with entries that are named as the keys.
func (t *Tracer) UnpackFields(fill func() (Value, *value.Object)) Value {
	before := len(t.trace.Reads)
	v, object := fill()
	kept := slices.DeleteFunc(t.trace.Reads[before:], func(read dispatch.Read) bool {
		if object == nil {
			return false
		}
		_, isField := object.Lookup(read.Key)
		if slot := (Slot{Object: object, Name: read.Key}); isField {
			t.postponed[slot] = append(t.postponed[slot], read)
		}
		return isField
	})
	t.trace.Reads = t.trace.Reads[:before+len(kept)]
	return v
}

// UseAll notes that all the entries of an object are read.
func (t *Tracer) UseAll(object *value.Object) {
	for _, entry := range object.Entries() {
		t.Use(Slot{Object: object, Name: entry.Key.Text}, nil)
	}
}

// StandsFor notes that a null which is made at a place stands for an Absent key.
func (t *Tracer) StandsFor(at source.Span, key string) { t.keyAt[at] = key }

// Use notes that a variable with some value is read.
func (t *Tracer) Use(slot Slot, v Value) {
	if reads, ok := t.postponed[slot]; ok {
		delete(t.postponed, slot)
		for _, read := range reads {
			t.record(read)
		}
	}
	switch v.(type) {
	case value.Undefined, value.Null:
		if key, ok := t.keyAt[v.Span()]; ok {
			t.tested = append(t.tested, dispatch.Read{Key: key, At: v.Span()})
		}
	}
}

// Validate runs an iteration of a loop that only validates or converts values, and so reads no key.
// The item is a key, a value, or a pair of them. A value that is not known is taken to be valid.
func (t *Tracer) Validate(item Value, usesValues bool, iterate func(item Value)) {
	last := item
	if pair, ok := item.(*value.Array); ok && len(pair.Items()) == 2 {
		last = pair.Items()[1].Value
	}
	unknown := unknownAmongScalars(last)
	switch key, isKey := item.(value.String); {
	case unknown.InputKind() == value.AnyKey && !usesValues:
		t.findRejected(unknown, iterate)
	case unknown.InputKind() > value.NoInput:
	case !isKey:
		iterate(item)
	case !usesValues || t.call.Payload.Key(key.Text).Presence == dispatch.Absent || t.call.Payload.Key(key.Text).Value != nil:
		outer := t.validated
		t.validated = key.At
		iterate(item)
		t.validated = outer
	}
}

// findRejected runs code for each key that arrives, and notes those for which it surely fails.
func (t *Tracer) findRejected(keys *value.Unknown, iterate func(key Value)) {
	for _, key := range t.call.Payload.Keys {
		if t.Presence(keys, key.Name) == dispatch.Absent {
			continue
		}
		t.e.When(keys.Computed(), func() {
			t.lastFailure = source.Span{}
			if iterate(value.String{Text: key.Name, At: key.At}); t.e.ended && t.lastFailure.File != nil {
				t.Reject(key.Name, t.lastFailure)
			}
		})
	}
}

// keyOf returns the key that a value comes from, or "".
func (t *Tracer) keyOf(v Value) string {
	for _, option := range value.Options(v) {
		switch option := option.(type) {
		case *value.Unknown:
			if option.InputKind() == value.Member {
				return option.Input.Key
			}
		case interface{ Rest() *value.Unknown }:
			if rest := option.Rest(); rest.InputKind() == value.Member {
				return rest.Input.Key
			}
		case value.String:
			if key, ok := t.keyAt[option.At]; ok && t.isSelector(option.Text) {
				return key
			}
		}
	}
	return ""
}

// Joined implements value.Observer. Keys that land in one place are aliases.
func (t *Tracer) Joined(a, b Value) {
	if key := t.keyOf(a); key != "" {
		t.alias(key, t.keyOf(b))
	}
}

// Stored implements value.Observer.
func (t *Tracer) Stored(key value.String, v Value) { t.alias(key.Text, t.keyOf(v)) }

func (t *Tracer) alias(a, b string) {
	if pair := [2]string{a, b}; b != "" && a != b && !slices.Contains(t.aliases, pair) {
		t.aliases = append(t.aliases, pair)
	}
}

func (t *Tracer) addAliases() {
	for _, pair := range t.aliases {
		for i, read := range t.trace.Reads {
			if at := slices.Index(pair[:], read.Key); at >= 0 {
				t.trace.Reads[i].Aliases = append(t.trace.Reads[i].Aliases, pair[1-at])
				break
			}
		}
	}
}

// Escapes implements value.Observer. The payload stays as it is, so that later reads are still seen.
func (t *Tracer) Escapes(v Value, cause *value.Unknown) bool {
	isPayload := false
	switch v := v.(type) {
	case *value.Object:
		t.UseAll(v)
		isPayload = v.HoldsPayload() || v.Rest().InputKind() == value.AnyValue
	case *value.Array:
		isPayload = v.Rest().InputKind() >= value.AnyValue
	case *value.Unknown:
		isPayload = v.InputKind() >= value.AnyValue
	case value.String:
		t.nameEscaped = t.nameEscaped || v.Text == t.call.Name
	case value.Holder:
		t.handedOver = append(t.handedOver, v)
	}
	if isPayload {
		reason, _, _ := strings.Cut(cause.Reason, ", which may change it")
		if rest, ok := strings.CutPrefix(reason, "it is handed "); ok {
			t.Escape(cause.At, "the arguments are handed "+rest+", and what that code reads is not known")
		} else {
			t.Escape(cause.At, "the arguments go where they cannot be followed")
		}
	}
	return isPayload
}

// Escape records that any key of the payload may be read at a place, unless that is in a logger.
func (t *Tracer) Escape(at source.Span, reason string) {
	if t.muted == 0 {
		t.trace.Escape = cmp.Or(t.trace.Escape, &jsontree.Unknown{At: at, Reason: reason})
	}
}

// Reject records that a key makes the call fail by being there.
func (t *Tracer) Reject(key string, at source.Span) {
	t.trace.Rejected = append(t.trace.Rejected, dispatch.Rejection{Key: key, At: at})
}

// Bind notes that a function which gets the payload as keywords has a parameter for a key.
func (t *Tracer) Bind(key string) { t.bound = append(t.bound, key) }

// Unbound notes that such a function has none. That rejects the key, unless another function, as for another mode, takes it.
func (t *Tracer) Unbound(key string, at source.Span) {
	t.unbound = append(t.unbound, dispatch.Rejection{Key: key, At: at})
}

// Holds reports whether a value is the payload, or has it or all its values somewhere inside.
func (t *Tracer) Holds(v Value) bool {
	const deepest = 6
	return t.reaches(v, deepest, isPayload)
}

func isPayload(v Value) bool {
	unknown, _ := v.(*value.Unknown)
	return unknown.InputKind() >= value.AnyValue
}

// reaches searches a value, and the containers in it that the call has made.
func (t *Tracer) reaches(v Value, depth int, found func(Value) bool) bool {
	t.e.Heap.Budget.Work(1)
	inner := func(part Value) bool { return depth > 0 && !t.IsOld(part) && t.reaches(part, depth-1, found) }
	switch v := v.(type) {
	case *value.Choice:
		return slices.ContainsFunc(v.Options, func(option Value) bool { return t.reaches(option, depth, found) })
	case *value.Object:
		return v.Rest() != nil && found(v.Rest()) || slices.ContainsFunc(v.Entries(), func(entry value.Entry) bool { return inner(entry.Value) })
	case *value.Array:
		return v.Rest() != nil && found(v.Rest()) || slices.ContainsFunc(v.Items(), func(item value.Item) bool { return inner(item.Value) })
	case value.Holder:
		return found(v) || slices.ContainsFunc(v.Held(), inner)
	}
	return v != nil && found(v)
}
