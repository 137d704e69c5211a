package cpp

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

func (f *frame) evalUpdate(n *node) value.Value {
	target := f.eval(n.Field("argument"))
	operator, isPrefix := strings.CutPrefix(n.Text, "pre")
	before := f.load(target)
	result := f.assign(target, operator[:1]+"=", integer{n: 1}, n.At)
	if isPrefix {
		return result
	}
	return before
}

func (f *frame) evalAssignment(n *node) value.Value {
	// As in C++17, the right side comes first.
	right := f.eval(n.Field("right"))
	if n.Field("left").Text == program.ScopeExit {
		f.atScopeEnd(n, right, func() { (&call{frame: f, at: n.At}).apply(right) })
		return void()
	}
	target := f.eval(n.Field("left"))
	if isInteger(target) {
		return f.skip(n, value.Unknownf(n.At, "writing to a character of a string is not evaluated"))
	}
	return f.assign(target, n.Text, right, n.At)
}

func (f *frame) assign(target value.Value, operator string, right value.Value, at span) value.Value {
	return f.Each(target, func(target value.Value) value.Value {
		place, ok := target.(*ref)
		if !ok {
			cause := unknownOf(target, at)
			f.handOver(cause, []value.Value{readOnly(right)})
			return cause
		}
		if operator != "=" || typeOf(f.peek(right)) != typeOf(place.get()) || f.assignsItsOwnWay(typeOf(place.get()).class) {
			if result := f.overloadedOperator(operator, at, place, right); result != nil {
				return result
			}
		}
		t := place.typ
		if t.kind == kindAuto {
			t = typeLike(place.get())
		}
		if operator == "+=" && (t.kind == kindJSON || t.kind == kindList) {
			word := map[kind]string{kindJSON: "push_back", kindList: "Append"}[t.kind]
			(&call{frame: f, name: word, self: place, args: []value.Value{right}, at: at}).method()
			return place
		}
		if operator != "=" {
			right = f.binary(strings.TrimSuffix(operator, "="), f.load(place), f.load(right), at)
		}
		if t.isMutableView() {
			f.store(place, f.convert(right, t, at))
		} else {
			f.overwrite(place, f.convert(right, t, at))
		}
		return place
	})
}

func (f *frame) assignsItsOwnWay(c *class) bool {
	return c != nil && slices.ContainsFunc(f.resolve(c, "operator="), func(fn *function) bool {
		return fn.body != nil && len(fn.params) == 1 && fn.params[0].typ.name == c.decl.Name && fn.params[0].typ.constant
	})
}

// overwrite assigns to a list or an instance where it is, so that references
// into it stay good, and a loop of unknown length sees that it changes.
func (f *frame) overwrite(place *ref, v value.Value) {
	switch old := place.get().(type) {
	case *value.Array:
		if fresh, ok := v.(*value.Array); ok && old.Rest() == nil && fresh.Rest() == nil && !f.Ended() {
			old.At = fresh.At
			old.Replace(f.Heap, fresh.Items())
			return
		}
	case *value.Object:
		if fresh, ok := v.(*value.Object); ok && typeOf(old).class != nil && old.Rest() == nil && fresh.Rest() == nil {
			for _, entry := range fresh.Entries() {
				f.overwrite(&ref{object: old, key: entry.Key}, entry.Value)
			}
			return
		}
	}
	f.store(place, v)
}

// typeLike returns the type that an auto variable must have, to hold a value.
func typeLike(v value.Value) *ctype {
	switch v := v.(type) {
	case fstring:
		return fstringType
	case value.Number:
		return floatType
	case integer:
		if v.unsigned {
			return &ctype{kind: kindInteger, name: "size_t"}
		}
		return integerType
	case pointer:
		if v.owns {
			return &ctype{kind: kindOptional}
		}
	}
	return typeOf(v)
}
