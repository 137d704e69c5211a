package builtin

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

// changingMethod returns an array method that changes its receiver, or the copying twin of one.
func changingMethod(name string) func(list) value.Value {
	switch name {
	case "unshift":
		return list.unshift
	case "pop", "shift":
		return func(l list) value.Value { return l.take(name == "pop") }
	case "splice":
		return list.splice
	case "fill":
		return list.fill
	case "sort":
		return list.sort
	case "reverse":
		return list.reverse
	case "toSorted":
		return func(l list) value.Value { return l.copied().sort() }
	case "toReversed":
		return func(l list) value.Value { return l.copied().reverse() }
	case "toSpliced":
		return func(l list) value.Value {
			l = l.copied()
			l.splice()
			return l.array
		}
	case "with":
		return list.with
	}
	return nil
}

func (l list) copied() list {
	l.array = l.result(slices.Clone(l.items))
	return l
}

// store makes items the receiver's content.
func (l list) store(items []value.Item) value.Value {
	if l.M.Refuses(l.array, l.At) {
		return l.array
	}
	if l.array.Escaped() == nil {
		l.array.Replace(l.M.Heap, items)
	}
	if l.inexact != nil {
		l.array.Shuffle(l.M.Heap, l.inexact)
	}
	return l.array
}

// removeAny accounts for the removal of items whose indexes are not known.
func (l list) removeAny(unknown *value.Unknown) value.Value {
	for i := range l.items {
		l.items[i].If = cmp.Or(l.items[i].If, unknown)
	}
	l.store(l.items)
	return l.unknownPart(unknown)
}

func (l list) unshift() value.Value {
	items, rest := l.All(0)
	if l.store(append(items, l.items...)); rest != nil {
		l.array.Open(l.M.Heap, rest)
	}
	return l.Get(l.array, "length")
}

func (l list) take(last bool) value.Value {
	switch count := len(l.items); {
	case l.inexact != nil:
		return l.removeAny(l.inexact)
	case count == 0:
		return l.Undefined()
	case last:
		l.store(l.items[:count-1])
		return l.items[count-1].Value
	}
	l.store(l.items[1:])
	return l.items[0].Value
}

func (l list) splice() value.Value {
	start, unknownStart := position(l.call, 0, 0, len(l.items))
	count, unknownCount := integer(l.call, 1, 0)
	if len(l.Args) == 1 {
		count = len(l.items)
	}
	added, rest := l.All(2)
	if unknown := cmp.Or(unknownStart, unknownCount, l.inexact, rest); unknown != nil {
		l.items, l.inexact = append(l.items, added...), unknown
		if rest != nil {
			l.array.Open(l.M.Heap, rest)
		}
		if count <= 0 && unknownCount == nil {
			l.store(l.items)
			return l.Array()
		}
		return l.removeAny(unknown)
	}
	end := min(start+max(count, 0), len(l.items))
	l.store(slices.Concat(l.items[:start], added, l.items[end:]))
	return l.result(l.items[start:end])
}

func (l list) fill() value.Value {
	if l.Has(1) || l.rest != nil {
		return unmodelled(l.call)
	}
	for i := range l.items {
		l.items[i].Value = l.Arg(0)
	}
	return l.store(l.items)
}

func (l list) with() value.Value {
	return l.atIndex(func(index int) value.Value {
		if index < 0 {
			return l.M.TypeError(l.At, "the index is outside the array")
		}
		l.items[index].Value = l.Arg(1)
		return l.result(l.items)
	})
}

func (l list) reverse() value.Value {
	slices.Reverse(l.items)
	return l.store(l.items)
}

func (l list) sort() value.Value {
	slices.SortStableFunc(l.items, func(a, b value.Item) int {
		order, unknown := l.compare(a.Value, b.Value)
		l.inexact = cmp.Or(l.inexact, unknown)
		return order
	})
	return l.store(l.items)
}

func (l list) compare(a, b value.Value) (int, *value.Unknown) {
	_, aIsUndefined := a.(value.Undefined)
	_, bIsUndefined := b.(value.Undefined)
	switch {
	case l.M.Stopped(), aIsUndefined && bIsUndefined:
		return 0, nil
	case aIsUndefined:
		return 1, nil
	case bIsUndefined:
		return -1, nil
	case l.Has(0):
		order := l.M.ToNumber(l.M.Call(l.At, l.Arg(0), nil, a, b), l.At)
		if number, ok := order.(value.Number); ok && !isNaN(number) {
			return cmp.Compare(number.Float, 0), nil
		}
		return 0, value.UnknownOf(order)
	}
	l.M.Heap.Budget.Step(l.At)
	a, b = l.M.ToString(a, l.At), l.M.ToString(b, l.At)
	if unknown := cmp.Or(value.UnknownOf(a), value.UnknownOf(b)); unknown != nil {
		return 0, unknown
	}
	l.M.Weigh(a.(value.String).Text)
	return interp.CompareText(a.(value.String).Text, b.(value.String).Text), nil
}
