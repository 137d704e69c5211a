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
	before := f.Load(target)
	result := f.Assign(target, operator[:1]+"=", Integer{N: 1}, n.At)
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
	target := f.Eval(n.Field("left"))
	if IsInteger(target) {
		return f.skip(n, value.Unknownf(n.At, "writing to a character of a string is not evaluated"))
	}
	return f.Assign(target, n.Text, right, n.At)
}

func (f *Frame) Assign(target value.Value, operator string, right value.Value, at span) value.Value {
	return f.Each(target, func(target value.Value) value.Value {
		place, ok := target.(*Ref)
		if !ok {
			cause := UnknownOf(target, at)
			f.HandOver(cause, []value.Value{ReadOnly(right)})
			return cause
		}
		if operator != "=" || TypeOf(f.Look(right)) != TypeOf(place.Get()) || f.assignsItsOwnWay(TypeOf(place.Get()).Class) {
			if result := f.overloadedOperator(operator, at, place, right); result != nil {
				return result
			}
		}
		t := place.Type
		if t.Kind == KindAuto {
			t = typeLike(place.Get())
		}
		if operator == "+=" && (t.Kind == KindJSON || t.Kind == KindList) {
			word := map[Kind]string{KindJSON: "push_back", KindList: "Append"}[t.Kind]
			(&Call{Frame: f, Name: word, Self: place, Args: []value.Value{right}, At: at}).CallMethod()
			return place
		}
		if operator != "=" {
			right = f.Binary(strings.TrimSuffix(operator, "="), f.Load(place), f.Load(right), at)
		}
		if t.isMutableView() {
			f.Store(place, f.Convert(right, t, at))
		} else {
			f.Overwrite(place, f.Convert(right, t, at))
		}
		return place
	})
}

func (f *Frame) assignsItsOwnWay(c *Class) bool {
	return c != nil && slices.ContainsFunc(f.Methods(c, "operator="), func(fn *Function) bool {
		return fn.Body != nil && len(fn.Params) == 1 && fn.Params[0].Type.Name == c.Decl.Name && fn.Params[0].Type.Constant
	})
}

// Overwrite assigns to a list or an instance where it is, so that references
// into it stay good, and a loop of unknown length sees that it changes.
func (f *Frame) Overwrite(place *Ref, v value.Value) {
	switch old := place.Get().(type) {
	case *value.Array:
		if fresh, ok := v.(*value.Array); ok && old.Rest() == nil && fresh.Rest() == nil && !f.Ended() {
			old.At = fresh.At
			old.Replace(f.Heap, fresh.Items())
			return
		}
	case *value.Object:
		if fresh, ok := v.(*value.Object); ok && TypeOf(old).Class != nil && old.Rest() == nil && fresh.Rest() == nil {
			for _, entry := range fresh.Entries() {
				f.Overwrite(&Ref{Object: old, Key: entry.Key}, entry.Value)
			}
			return
		}
	}
	f.Store(place, v)
}

// typeLike returns the type that an auto variable must have, to hold a value.
func typeLike(v value.Value) *Type {
	switch v := v.(type) {
	case FString:
		return FStringType
	case value.Number:
		return FloatType
	case Integer:
		if v.Unsigned {
			return &Type{Kind: KindInteger, Name: "size_t"}
		}
		return IntegerType
	case Pointer:
		if v.Owns {
			return &Type{Kind: KindOptional}
		}
	}
	return TypeOf(v)
}
