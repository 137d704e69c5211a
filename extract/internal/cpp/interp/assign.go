package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

func (f *Frame) evalUpdate(n *node) value.Value {
	target := f.Eval(n.Field("argument"))
	operator, isPrefix := strings.CutPrefix(n.Text, "pre")
	before, one := f.Load(target), NewInteger(1, IntType, n.At)
	if operands := []value.Value{target, one}; TypeOf(before).Class != nil {
		if isPrefix {
			operands = operands[:1]
		}
		if result := f.overloadedOperator(operator, n.At, operands...); result != nil {
			return result
		}
		return f.skip(n, unsupported(n))
	}
	result := f.Assign(target, operator[:1]+"=", one, n.At)
	if isPrefix {
		return result
	}
	return before
}

func (f *Frame) evalAssignment(n *node) value.Value {
	// As in C++17, the right side comes first.
	right := f.Eval(n.Field("right"))
	if n.Field("left").Text == program.ScopeExit {
		f.atScopeEnd(n, right, func() { (&Call{Frame: f, At: n.At}).apply(right) })
		return Void()
	}
	if IsInteger(f.Look(right)) && hasEffect(n.Field("left")) {
		right = f.Load(right) // as in v[i++] = i
	}
	target := f.Eval(n.Field("left"))
	if IsInteger(target) {
		return f.skip(n, value.Unknownf(n.At, "writing to a character of a string is not evaluated"))
	}
	return f.Assign(target, n.Text, right, n.At)
}

// Assign applies = or a compound assignment, and returns the target.
func (f *Frame) Assign(target value.Value, operator string, right value.Value, at span) value.Value {
	return f.Each(target, func(target value.Value) value.Value {
		place, ok := target.(*Ref)
		if !ok {
			unknown := UnknownOf(target, at)
			(&Call{Frame: f, At: at}).HandOver(unknown, []value.Value{ReadOnly(right)})
			return unknown
		}
		if result := f.overloadedOperator(operator, at, place, right); result != nil {
			return result
		}
		t := StaticType(place)
		if place.Type.Kind == KindAuto && t.Kind == KindPointer {
			t = AutoType
		}
		if operator == "+=" && (t.Kind == KindJSON || t.Kind == KindList) {
			word := map[Kind]string{KindJSON: "push_back", KindList: "Append"}[t.Kind]
			(&Call{Frame: f, Name: word, Self: place, Args: []value.Value{right}, At: at}).CallMethod()
			return place
		}
		if operator != "=" {
			right = f.Binary(strings.TrimSuffix(operator, "="), f.Load(place), f.Load(right), at)
		}
		if f.hasFieldWithAssignment(t.Class) {
			f.Escape(value.Unknownf(at, "assigning to this %s runs the operator= of one of its fields, which is not evaluated", t.Name), place)
			return place
		}
		if t.isMutableView() {
			f.Store(place, f.Convert(right, t, at))
		} else {
			f.Overwrite(place, f.Convert(right, t, at))
		}
		f.noteStore(place)
		return place
	})
}

func (f *Frame) hasFieldWithAssignment(c *Class) bool {
	return c != nil && slices.ContainsFunc(f.FieldsOf(c), func(m Member) bool {
		t, _, _ := f.fieldSyntax(m)
		return t.Class != nil && slices.ContainsFunc(f.Methods(t.Class, "operator="), func(fn *Function) bool { return fn.Body != nil })
	})
}

// Overwrite assigns to a list or an instance where it is, so that references
// into it stay good, and a loop of unknown length sees that it changes.
func (f *Frame) Overwrite(place *Ref, v value.Value) {
	switch old := place.Get().(type) {
	case *value.Array:
		if fresh, ok := v.(*value.Array); ok && old.Rest() == nil && fresh.Rest() == nil && !f.Ended() {
			f.noteAccess(placeKey{holder: old}, place, writes)
			old.At = fresh.At
			old.Replace(f.Heap, fresh.Items())
			f.noteViewers(old)
			return
		}
	case *value.Object:
		if fresh, ok := v.(*value.Object); ok && TypeOf(old).Class != nil && old.Rest() == nil && fresh.Rest() == nil {
			for _, entry := range fresh.Entries() {
				f.Overwrite(&Ref{Object: old, Key: entry.Key}, entry.Value)
			}
			f.noteViewers(old)
			return
		}
	}
	f.Store(place, v)
}
