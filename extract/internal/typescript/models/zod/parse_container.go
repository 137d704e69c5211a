package zod

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
)

// A tally gathers the results of parsing the parts of a container.
type tally struct {
	failed    *failure
	undecided *value.Unknown
}

// add notes a result, and returns the value to put in the parsed container.
func (t *tally) add(result value.Value) value.Value {
	for _, option := range value.Options(result) {
		switch option := option.(type) {
		case undecided:
			t.undecided = option.Unknown
		case failure:
			if t.undecided = cmp.Or(value.UnknownOf(result), t.undecided); value.UnknownOf(result) == nil {
				t.failed = cmp.Or(t.failed, &option)
			}
		}
	}
	return result
}

func (t *tally) result(parsed value.Value) value.Value {
	switch {
	case t.failed != nil:
		return *t.failed
	case t.undecided != nil:
		return undecided{t.undecided}
	}
	return parsed
}

func (w *writer) parseList(s *Schema, input value.Value) value.Value {
	array, ok := input.(*value.Array)
	if !ok {
		return mismatch(input)
	}
	if unknown := cmp.Or(array.Inexact(), inexactTuple(s)); unknown != nil {
		return undecided{unknown}
	}
	var t tally
	parsed, parts := w.heap.NewArray(array.At), s.members().items
	if len(array.Items()) < len(parts) {
		return failure{}
	}
	for i, item := range array.Items() {
		part := cmp.Or(s.inner, s.other, value.Value(value.Undefined{}))
		if i < len(parts) {
			part = parts[i].Value
		}
		parsed.Append(w.heap, value.Item{Value: t.add(w.parseGiven(part, item.Value))})
	}
	t.add(w.runChecks(s, array))
	return t.result(parsed)
}

func (w *writer) parseObject(s *Schema, input value.Value) value.Value {
	object, ok := input.(*value.Object)
	if !ok {
		return mismatch(input)
	}
	t, parsed := tally{undecided: object.Rest()}, w.node(object.At)
	var fields []value.Entry
	if s.kind == kindObject {
		fields, t.undecided = w.fields(s), cmp.Or(t.undecided, s.shape.Rest())
	}
	for _, field := range fields {
		result := w.parseGiven(field.Value, w.m.Get(object, field.Key))
		if field.If != nil {
			result = w.heap.Either(result, value.Undefined{}, field.If)
		}
		if t.add(result); !isUndefined(result) {
			parsed.set(field.Key.Text, result)
		}
	}
	for _, entry := range object.Entries() {
		switch {
		case slices.ContainsFunc(fields, func(field value.Entry) bool { return field.Key.Text == entry.Key.Text }):
		case s.kind == kindRecord:
			t.add(w.parse(s.other, entry.Key))
			parsed.set(entry.Key.Text, t.add(w.parseGiven(s.inner, entry.Value)))
		case s.other != nil && !is(s.other, kindNever):
			parsed.set(entry.Key.Text, t.add(w.parseGiven(s.other, entry.Value)))
		case s.variant == "strict":
			t.add(failure{})
		case s.variant == "loose":
			parsed.set(entry.Key.Text, entry.Value)
		}
	}
	return t.result(parsed.Object)
}

// mismatch is the result for a value that is not the container that a schema wants.
func mismatch(input value.Value) value.Value {
	if unknown := value.UnknownOf(input); unknown != nil {
		return undecided{unknown}
	}
	return failure{}
}

// parseUnion gives the result of the first option that takes the value.
func (w *writer) parseUnion(options list, input value.Value) value.Value {
	if len(options.items) == 0 {
		if options.rest != nil {
			return undecided{options.rest}
		}
		return failure{}
	}
	first := options.items[0]
	options.items = options.items[1:]
	return w.either(w.parse(first.Value, input), func(result value.Value) value.Value {
		if result == (failure{}) {
			return w.parseUnion(options, input)
		}
		if _, open := result.(undecided); open || first.If != nil {
			others := w.parseUnion(options, input)
			if open && always(w.accepted(others), true) {
				return others
			}
			return w.heap.Either(result, others, cmp.Or(first.If, value.UnknownOf(w.accepted(result))))
		}
		return result
	})
}
