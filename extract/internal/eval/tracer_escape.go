package eval

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// Escapes implements value.Observer. The payload stays as it is, so that later reads are still seen.
func (t *Tracer) Escapes(v Value, unknown *value.Unknown) bool {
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
		if unknown.Origin.Has(jsontree.HandedOver) && unknown.Name() != "" {
			t.Escape(unknown.At, "the arguments are handed to "+unknown.Name()+", and what that code reads is not known")
		} else {
			t.Escape(unknown.At, "the arguments go where they cannot be followed")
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
	const maxDepth = 6
	return t.reaches(v, maxDepth, isPayload)
}

func isPayload(v Value) bool {
	unknown, _ := v.(*value.Unknown)
	return unknown.InputKind() >= value.AnyValue
}

// Expose notes that code which is not followed reads all of a value: each entry, and each getter, of what the call has made in it.
// RunGetters runs those of one value.
func (t *Tracer) Expose(v Value, runGetters func(owner Value)) { t.expose(v, 0, runGetters) }

func (t *Tracer) expose(v Value, depth int, runGetters func(owner Value)) {
	const maxDepth = 4
	if depth > maxDepth || value.IsScalar(v) {
		return
	}
	t.e.Heap.Budget.Work(1)
	switch v := v.(type) {
	case *value.Choice:
		for _, option := range v.Options {
			t.expose(option, depth, runGetters)
		}
	case *value.Array:
		for i := 0; i < len(v.Items()) && !t.PredatesCall(v); i++ {
			t.expose(v.Items()[i].Value, depth+1, runGetters)
		}
	case *value.Object:
		if !t.PredatesCall(v) {
			for _, entry := range v.Entries() {
				t.expose(entry.Value, depth+1, runGetters)
			}
			runGetters(v)
		}
	case value.Record:
		if !t.PredatesCall(v.Members()) {
			t.UseAll(v.Members())
			t.expose(v.Members(), depth, runGetters)
			runGetters(v)
		}
	}
}

// reaches searches a value, and the containers in it that the call has made.
func (t *Tracer) reaches(v Value, depth int, found func(Value) bool) bool {
	t.e.Heap.Budget.Work(1)
	inner := func(part Value) bool { return depth > 0 && !t.PredatesCall(part) && t.reaches(part, depth-1, found) }
	switch v := v.(type) {
	case value.String, *value.Unknown: // these are the most common, and a test for an interface is slow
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
