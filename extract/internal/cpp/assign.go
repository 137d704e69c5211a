package cpp

import (
	"strings"

	"audit/extract/internal/value"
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
	return f.assign(f.eval(n.Field("left")), n.Text, right, n.At)
}

func (f *frame) assign(target value.Value, operator string, right value.Value, at span) value.Value {
	return f.distribute(target, func(target value.Value) value.Value {
		place, ok := target.(*ref)
		if !ok {
			cause := doubt(target, at)
			f.handOver(cause, []value.Value{readOnly(right)})
			return cause
		}
		if operator != "=" || typeOf(f.peek(right)) != typeOf(place.get()) {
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
		f.overwrite(place, f.convert(right, t, at))
		return place
	})
}

// overwrite assigns to an object field by field, so that references to its fields stay good.
func (f *frame) overwrite(place *ref, v value.Value) {
	old, _ := place.get().(*value.Object)
	fresh, _ := v.(*value.Object)
	if typeOf(v).class == nil || typeOf(place.get()).class == nil || old.Distrusted() != nil || fresh.Distrusted() != nil {
		f.store(place, v)
		return
	}
	for _, entry := range fresh.Entries() {
		f.overwrite(&ref{object: old, key: entry.Key}, entry.Value)
	}
}

// typeLike returns the type that an auto variable must have, to hold a value.
func typeLike(v value.Value) *ctype {
	switch v := v.(type) {
	case fstring:
		return fstringType
	case value.Number:
		return floatType
	case integer:
		return integerType
	case pointer:
		if v.owns {
			return &ctype{kind: kindOptional}
		}
	}
	return typeOf(v)
}
