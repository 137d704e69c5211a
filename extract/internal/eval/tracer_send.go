package eval

import (
	"cmp"
	"slices"
	"strconv"

	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// maxVariants bounds the sends that one call stands for, where strings in its payload are one of a few.
const maxVariants = 16

// Send records a call that crosses the bridge, and returns the reply. The payload is nil if there is none.
func (t *Tracer) Send(via string, at source.Span, name, payload Value) Value {
	if t.e.ended {
		return t.e.nothing
	}
	names := value.Options(name)
	for _, name := range names {
		send := dispatch.Send{At: at, Via: via, IsOneOfSeveral: len(names) > 1}
		switch text, known := name.(value.String); {
		case known:
			send.Name, send.At = text.Text, text.At.Or(at)
		case value.IsScalar(name):
			continue
		default:
			reason := cmp.Or(value.UnknownOf(name), value.Unknownf(at, "it is no string")).Reason
			send.UnknownName = &jsontree.Unknown{At: at, Reason: "the name of the command that is sent here is not known: " + reason}
		}
		payloads := value.Options(payload)
		for _, payload := range payloads {
			for _, variant := range t.variants(send, payload) {
				// Which payload goes with which name is not known.
				variant.Payload.Open = variant.Payload.Open || len(names) > 1 && len(payloads) > 1
				t.trace.Sends = append(t.trace.Sends, variant)
			}
		}
	}
	reply := &value.Unknown{At: at, Reason: "it is the answer to this command", Input: &value.Input{Kind: value.Reply}}
	t.e.MayThrow(reply.WithInput(nil))
	return reply
}

func (t *Tracer) variants(send dispatch.Send, payload Value) []dispatch.Send {
	object, ok := payload.(*value.Object)
	if !ok {
		send.Payload.Open = payload != nil && !value.IsScalar(payload)
		t.escapeIfHeld(payload, send.At)
		return []dispatch.Send{send}
	}
	rest := object.Rest()
	send.Forwards = object.HoldsPayload()
	send.Payload.Open = rest != nil && (!send.Forwards || rest.Input.Mixed)
	var choices [][]*jsontree.Node
	for _, entry := range object.Entries() {
		if entry.Hidden {
			continue
		}
		t.escapeIfHeld(entry.Value, entry.Key.At)
		key, literals := t.sentKey(object, entry)
		send.Payload.Keys, choices = append(send.Payload.Keys, key), append(choices, literals)
	}
	if send.Forwards {
		send.Payload.Keys = slices.Grow(send.Payload.Keys, len(t.call.Payload.Keys))
		for _, key := range t.call.Payload.Keys {
			if _, named := object.Lookup(key.Name); !named && key.Presence != dispatch.Absent && rest.Input.Keeps(key.Name) {
				key.Forwarded = true
				send.Payload.Keys = append(send.Payload.Keys, key)
			}
		}
	} else if rest != nil {
		t.escapeIfHeld(rest, send.At)
	}
	sends := []dispatch.Send{send}
	for i, literals := range choices {
		if len(literals) == 0 || len(literals)*len(sends) > maxVariants {
			continue
		}
		for _, send := range sends {
			send.Payload.Keys[i].Value = literals[0]
			for _, literal := range literals[1:] {
				send.Payload.Keys = slices.Clone(send.Payload.Keys)
				send.Payload.Keys[i].Value = literal
				sends = append(sends, send)
			}
		}
	}
	return sends
}

func (t *Tracer) escapeIfHeld(v Value, at source.Span) {
	if t.Holds(v) {
		t.Escape(at, "the arguments are sent inside another value, and only top-level keys are compared")
	}
}

// sentKey describes an entry of a payload, and lists its values if they are a few literals.
func (t *Tracer) sentKey(object *value.Object, entry value.Entry) (key dispatch.Key, literals []*jsontree.Node) {
	key = dispatch.Key{Name: entry.Key.Text, At: entry.Key.At, Presence: dispatch.Present}
	options := slices.DeleteFunc(slices.Clone(value.Options(entry.Value)), t.isLeftOut)
	if entry.If != nil || len(options) < len(value.Options(entry.Value)) {
		key.Presence = dispatch.Maybe
	}
	isExact := object.Escaped() == nil && (entry.Unless == nil || entry.Unless.InputKind() == value.Payload)
	if own := t.call.Payload.Key(key.Name); object.HoldsPayload() {
		// A key that is only converted, or filled in from an alias, still goes along unnamed.
		key.Forwarded = t.isConversionOf(key.Name, entry.Value)
		if (entry.If != nil || entry.Unless != nil) && t.Presence(object.Rest(), key.Name) != dispatch.Absent {
			if entry.Unless != nil && own.Presence == dispatch.Present {
				options = nil
			}
			options = append(options, t.valueOf(own, key.At))
		}
	}
	if len(options) == 0 {
		key.Presence = dispatch.Absent
	} else if key.Presence == dispatch.Present {
		key.Container = containerOf(options)
	}
	for _, option := range options {
		literal := literalOf(option)
		if literal == nil || !isExact || len(options) > 1 && !literal.Is(jsontree.String) {
			return key, nil
		}
		literals = append(literals, literal)
	}
	return key, literals
}

func containerOf(options []Value) (kind jsontree.Kind) {
	switch {
	case !slices.ContainsFunc(options, func(v Value) bool { _, ok := v.(*value.Array); return !ok }):
		return jsontree.Array
	case !slices.ContainsFunc(options, func(v Value) bool { _, ok := v.(*value.Object); return !ok }):
		return jsontree.Object
	}
	return kind
}

// isLeftOut reports whether a value does not arrive: it is undefined, or a language's stand-in for an Absent key.
func (t *Tracer) isLeftOut(v Value) bool {
	switch v := v.(type) {
	case value.Undefined:
		return true
	case value.Null:
		return t.keyAt[v.At] != ""
	}
	return false
}

func (t *Tracer) isConversionOf(key string, v Value) bool {
	from := t.keyOf(v)
	return from == key || from != "" && slices.ContainsFunc(t.trace.Reads, func(read dispatch.Read) bool { return read.Key == key }) &&
		t.call.Payload.Key(key).Presence != dispatch.Absent
}

func literalOf(v Value) *jsontree.Node {
	switch v := v.(type) {
	case value.String:
		return jsontree.NewString(v.Text, v.At)
	case value.Bool:
		return jsontree.NewBool(v.True, v.At)
	case value.Number, value.Integer:
		return value.Export(v)
	}
	return nil
}

// Arguments returns those of a call that has a name and a payload at some positions, and nothing else that is known.
// A position may be nil.
func (t *Tracer) Arguments(count int, at dispatch.Arguments) []Value {
	args := make([]Value, count)
	place := func(position *dispatch.Argument, v Value) {
		if position == nil {
			return
		}
		args = append(args, make([]Value, max(position.Index+1-len(args), 0))...)
		args[position.Index] = t.nest(args[position.Index], position.Path, v)
	}
	place(at.Name, t.Name())
	place(at.Payload, t.Payload())
	for i := range args {
		args[i] = cmp.Or[Value](args[i], &value.Unknown{At: t.whole.At, Reason: "it is argument " + strconv.Itoa(i) + " of this function"})
	}
	return args
}

// nest puts a value at a path within an envelope, of which nothing else is known. The envelope may be nil.
func (t *Tracer) nest(envelope Value, path []string, v Value) Value {
	if len(path) == 0 {
		return v
	}
	object, ok := envelope.(*value.Object)
	if !ok {
		object = t.e.Heap.NewObject(t.whole.At)
		object.Open(t.e.Heap, &value.Unknown{At: t.whole.At, Reason: "it depends on the request"})
	}
	inner, _ := object.Lookup(path[0])
	object.Set(t.e.Heap, value.String{Text: path[0], At: t.whole.At}, t.nest(inner.Value, path[1:], v))
	return object
}
