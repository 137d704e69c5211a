package interp

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"audit/extract/internal/eval/value"
)

// agree applies a test to each option of a value, and gives the outcome if all have the same.
func agree(v Value, test func(Value) (bool, *value.Unknown)) (outcome bool, unknown *value.Unknown) {
	switch v := v.(type) {
	case *value.Unknown:
		return false, v
	case *value.Choice:
		for i, option := range v.Options {
			one, unknown := agree(option, test)
			if unknown != nil || i > 0 && one != outcome {
				return false, cmp.Or(unknown, v.Cause)
			}
			outcome = one
		}
		return outcome, nil
	}
	return test(v)
}

// Truth tells whether a value is truthy, or else why that is not known.
func (m *Machine) Truth(v Value) (bool, *value.Unknown) {
	switch v := v.(type) {
	case value.Bool:
		return v.True, nil
	case value.Null, value.Undefined:
		return false, nil
	case value.Integer:
		return v.Int != 0, nil
	case value.Number:
		return v.Float != 0, nil
	case value.String:
		return v.Text != "", nil
	case *value.Unknown, *value.Choice:
		return agree(v, m.Truth)
	case *value.Array, *value.Object:
		items, unknown := m.Items(v)
		for _, item := range items {
			if item.If == nil {
				return true, nil
			}
			unknown = item.If
		}
		return false, unknown
	}
	if method := cmp.Or(m.Special(v, "__bool__"), m.Special(v, "__len__")); method != nil {
		if unknown := value.UnknownOf(method); unknown != nil {
			return true, nil // few objects of installed packages are ever falsy
		}
		return m.Truth(m.Call(method))
	}
	if plain := Plain(v); plain != v {
		return m.Truth(plain)
	}
	return true, nil
}

// Len is len.
func (m *Machine) Len(v Value) Value {
	return m.Each(present(v), func(v Value) Value {
		switch v := v.(type) {
		case value.String:
			return m.Int(utf8.RuneCountInString(v.Text))
		case *value.Array, *value.Object, *value.Unknown:
			items, unknown := m.Items(v)
			for _, item := range items {
				unknown = cmp.Or(unknown, item.If)
			}
			return cmp.Or[Value](unknownOrNil(unknown), m.Int(len(items)))
		}
		if method := m.Special(v, "__len__"); method != nil {
			return m.Call(method)
		}
		if plain := Plain(v); plain != v {
			return m.Len(plain)
		}
		return m.Raise("TypeError", "a %s has no length", m.TypeOf(v).Name.Text)
	})
}

// Compare applies one comparison operator.
func (m *Machine) Compare(operator string, a, b Value) Value {
	var truth bool
	var unknown *value.Unknown
	switch operator {
	case "==", "!=":
		truth, unknown = m.Equal(a, b)
	case "is", "is not":
		truth, unknown = m.identical(a, b)
	case "in", "not in":
		truth, unknown = m.Contains(b, a)
	default:
		return m.Each(a, func(a Value) Value { return m.Each(b, func(b Value) Value { return m.order(operator, a, b) }) })
	}
	return m.Bool(truth != (operator == "!=" || operator == "is not" || operator == "not in"), unknown)
}

func (m *Machine) identical(a, b Value) (bool, *value.Unknown) {
	return agreeOnPairs(a, b, func(a, b Value) (bool, *value.Unknown) { return value.Same(a, b), nil })
}

// agreeOnPairs is agree for two values. No unknown is taken to be a sentinel.
func agreeOnPairs(a, b Value, test func(a, b Value) (bool, *value.Unknown)) (bool, *value.Unknown) {
	if isSentinel(a) {
		a, b = b, a
	}
	if isSentinel(b) {
		if value.UnknownOf(a) != nil {
			if slices.Contains(value.Options(a), b) {
				return false, value.UnknownOf(a)
			}
			return false, nil
		}
	}
	return agree(a, func(a Value) (bool, *value.Unknown) {
		return agree(b, func(b Value) (bool, *value.Unknown) { return test(a, b) })
	})
}

// isSentinel reports whether a value is one of the markers that models use for a missing argument.
func isSentinel(v Value) bool {
	instance, ok := v.(*Instance)
	return ok && instance.Class.IsModel && instance.Class.Name.Text == "Sentinel"
}

// Equal is ==.
func (m *Machine) Equal(a, b Value) (bool, *value.Unknown) {
	spent := m.Heap.Budget.Enter(m.At)
	defer m.Heap.Budget.Leave()
	if spent != nil {
		return false, spent
	}
	if m.Tracer != nil && !m.Tracer.Compare(Plain(a), Plain(b)) {
		return false, nil
	}
	return agreeOnPairs(a, b, m.equalKnown)
}

func (m *Machine) equalKnown(a, b Value) (bool, *value.Unknown) {
	for _, pair := range [2][2]Value{{a, b}, {b, a}} {
		if value.IsScalar(pair[0]) {
			continue
		}
		if method := m.Special(pair[0], "__eq__"); method != nil {
			if result := m.Call(method, pair[1]); !m.isNotImplemented(result) {
				return m.Truth(result)
			}
		}
	}
	a, b = Plain(a), Plain(b)
	if unknown := cmp.Or(value.UnknownOf(a), value.UnknownOf(b)); unknown != nil || value.Same(a, b) {
		return unknown == nil, unknown
	}
	switch a := a.(type) {
	case *value.Array:
		if b, ok := b.(*value.Array); ok && a.Tag == b.Tag {
			left, leftUnknown := m.Values(a)
			right, rightUnknown := m.Values(b)
			if unknown := cmp.Or(leftUnknown, rightUnknown); unknown != nil || len(left) != len(right) {
				return false, unknown
			}
			return all(len(left), func(i int) (bool, *value.Unknown) { return m.Equal(left[i], right[i]) })
		}
	case *value.Object:
		if b, ok := b.(*value.Object); ok && m.IsSet(a) == m.IsSet(b) {
			return m.equalEntries(a, b)
		}
	case *Alias:
		if b, ok := b.(*Alias); ok && a.Origin == b.Origin && a.Args != nil && b.Args != nil {
			return m.Equal(a.Args, b.Args)
		}
	case *Method:
		b, ok := b.(*Method)
		return ok && a.Func == b.Func && value.Same(a.Self, b.Self), nil
	}
	left, isNumber := asFloat(a)
	right, alsoNumber := asFloat(b)
	_, isInteger := a.(value.Integer)
	_, alsoInteger := b.(value.Integer)
	return isNumber && alsoNumber && left == right && (!isInteger || !alsoInteger), nil
}

func (m *Machine) equalEntries(a, b *value.Object) (bool, *value.Unknown) {
	entries := slices.Concat(a.Entries(), b.Entries())
	same, unknown := all(len(entries), func(i int) (bool, *value.Unknown) {
		return m.Equal(m.Read(a, entries[i].Key.Text), m.Read(b, entries[i].Key.Text))
	})
	if same {
		unknown = cmp.Or(a.Rest(), b.Rest())
	}
	return same && unknown == nil, unknown
}

// all is a conjunction of tests whose outcomes may be unknown.
func all(count int, test func(i int) (bool, *value.Unknown)) (holds bool, unknown *value.Unknown) {
	for i := range count {
		one, unless := test(i)
		if !one && unless == nil {
			return false, nil
		}
		unknown = cmp.Or(unknown, unless)
	}
	return unknown == nil, unknown
}

// Contains is "item in container".
func (m *Machine) Contains(container, item Value) (bool, *value.Unknown) {
	return agree(present(container), func(container Value) (bool, *value.Unknown) {
		switch container := container.(type) {
		case *value.Object:
			return IsPresent(m.Find(container, item))
		case value.String:
			return agree(item, func(item Value) (bool, *value.Unknown) {
				part, isText := Plain(item).(value.String)
				if !isText {
					return false, m.Unknownf("this is no string")
				}
				m.Heap.Budget.Work(len(container.Text) / 256)
				return strings.Contains(container.Text, part.Text), nil
			})
		}
		if method := m.Special(container, "__contains__"); method != nil {
			return m.Truth(m.Call(method, item))
		}
		if plain := Plain(container); plain != container {
			return m.Contains(plain, item)
		}
		items, rest := m.Items(container)
		if len(items) == 0 {
			return false, rest
		}
		return agree(item, func(item Value) (bool, *value.Unknown) {
			return AnyItem(items, rest, func(other Value) (bool, *value.Unknown) { return m.Equal(other, m.Tracer.Sought(item)) })
		})
	})
}

// AnyItem reports whether a test holds for an item that is there for certain. Else it returns the first reason why one
// may still pass. Rest stands for the items that are not known, and may be nil.
func AnyItem(items []value.Item, rest *value.Unknown, test func(Value) (bool, *value.Unknown)) (bool, *value.Unknown) {
	unknown := rest
	for _, item := range items {
		holds, unless := test(item.Value)
		if holds && item.If == nil {
			return true, nil
		} else if holds {
			unless = item.If
		}
		unknown = cmp.Or(unknown, unless)
	}
	return false, unknown
}

// IsPresent tells whether an attribute or entry is there, or else why that is not known.
func IsPresent(found Value) (bool, *value.Unknown) {
	if choice, ok := found.(*value.Choice); ok && slices.ContainsFunc(choice.Options, IsAbsent) {
		return false, choice.Cause
	}
	return !IsAbsent(found), nil
}

// order applies <, <=, > or >= to two values that are no choices.
func (m *Machine) order(operator string, a, b Value) Value {
	if unknown := cmp.Or(value.UnknownOf(a), value.UnknownOf(b)); unknown != nil {
		return unknown
	}
	if method := m.Special(a, "__"+operatorName(operator)+"__"); method != nil {
		return m.Call(method, b)
	}
	holds := func(sign int) Value {
		return m.Bool(sign < 0 && operator[0] == '<' || sign > 0 && operator[0] == '>' || sign == 0 && len(operator) == 2, nil)
	}
	a, b = Plain(a), Plain(b)
	switch a := a.(type) {
	case value.String:
		if b, ok := b.(value.String); ok {
			return holds(strings.Compare(a.Text, b.Text))
		}
	case *value.Array:
		if _, ok := b.(*value.Array); !ok {
			break
		}
		left, leftUnknown := m.Values(a)
		right, rightUnknown := m.Values(b)
		unknown := cmp.Or(leftUnknown, rightUnknown)
		for i := 0; unknown == nil && i < min(len(left), len(right)); i++ {
			var equal bool
			if equal, unknown = m.Equal(left[i], right[i]); !equal && unknown == nil {
				return m.Compare(operator, left[i], right[i])
			}
		}
		return cmp.Or(unknownOrNil(unknown), holds(len(left)-len(right)))
	case *Instance:
		return m.Unknownf("the order of these objects is not evaluated")
	}
	if left, ok := a.(value.Integer); ok {
		if right, ok := b.(value.Integer); ok {
			return holds(cmp.Compare(left.Int, right.Int))
		}
	}
	left, isNumber := asFloat(a)
	if right, alsoNumber := asFloat(b); isNumber && alsoNumber {
		return holds(cmp.Compare(left, right))
	}
	return m.Raise("TypeError", "these values have no order")
}
