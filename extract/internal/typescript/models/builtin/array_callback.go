package builtin

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

// callbackMethod returns an array method that calls a function for each item.
func callbackMethod(name string) func(list) value.Value {
	switch name {
	case "forEach":
		return func(l list) value.Value { l.mapped(); return l.Undefined() }
	case "map":
		return func(l list) value.Value { return l.result(l.mapped()) }
	case "flatMap":
		return func(l list) value.Value {
			result := l.result(nil)
			flatten(l.call, result, withoutHoles(l.mapped()), 1)
			return result
		}
	case "filter":
		return list.filter
	case "find", "findLast", "findIndex", "findLastIndex":
		return func(l list) value.Value {
			return l.search(strings.Contains(name, "Last"), strings.HasSuffix(name, "Index"), func(i int) value.Value { return l.test(i, l.items[i].Value) })
		}
	case "some", "every":
		return func(l list) value.Value { return l.quantify(name == "some") }
	case "reduce", "reduceRight":
		return func(l list) value.Value { return l.reduce(name == "reduceRight") }
	}
	return nil
}

func (l list) callback(i int, v value.Value) value.Value {
	return l.M.Call(l.At, l.Arg(0), l.Arg(1), v, l.index(i), l.array)
}

// test is callback for a condition.
func (l list) test(i int, v value.Value) value.Value {
	if t := l.M.Tracer; t != nil {
		return t.Test(func() value.Value { return l.callback(i, v) })
	}
	return l.callback(i, v)
}

// visitRest runs the callback for the items that are not known.
func (l list) visitRest() {
	if l.rest != nil {
		l.M.Repeat(l.rest, func() { l.callback(0, l.rest) })
	}
}

// when runs code on a condition, and returns its result, or nil when that path ended.
func (l list) when(condition *value.Unknown, run func() value.Value) (result value.Value) {
	l.M.Visit(condition, func() {
		if v := run(); !l.M.Stopped() {
			result = v
		}
	})
	return result
}

func (l list) mapped() []value.Item {
	results := make([]value.Item, 0, len(l.items))
	for i, item := range l.items {
		// The callback may have changed the array.
		if now := l.array.Items(); l.array.Inexact() == nil && l.inexact == nil {
			if i >= len(now) {
				break
			}
			item = now[i]
		}
		if interp.IsHole(item.Value) {
			results = append(results, item)
		} else if v := l.when(item.If, func() value.Value { return l.callback(i, item.Value) }); v != nil {
			results = append(results, value.Item{Value: v, If: item.If})
		}
	}
	l.visitRest()
	return results
}

func (l list) filter() value.Value {
	var results []value.Item
	for i, item := range l.items {
		if interp.IsHole(item.Value) {
			continue
		}
		kept := value.Item{If: item.If}
		l.M.When(item.If, func() {
			l.M.Each(item.Value, func(option value.Value) value.Value {
				truth, unknown := interp.Truth(l.test(i, option))
				if truth || unknown != nil {
					kept.Value = l.M.Heap.Either(kept.Value, option, value.UnknownOf(item.Value))
				}
				if !truth {
					kept.If = cmp.Or(kept.If, unknown, value.UnknownOf(item.Value))
				}
				return option
			})
		})
		if kept.Value != nil {
			results = append(results, kept)
		}
	}
	l.visitRest()
	return l.result(results)
}

func (l list) reduce(fromEnd bool) value.Value {
	order := make([]int, len(l.items))
	for i := range order {
		order[i] = i
	}
	order = slices.DeleteFunc(order, func(i int) bool { return interp.IsHole(l.items[i].Value) })
	if fromEnd {
		slices.Reverse(order)
	}
	total := l.M.Heap.NewCell(l.Arg(1))
	if len(l.Args) < 2 {
		if l.inexact != nil {
			return l.unknownPart(l.inexact)
		}
		if len(order) == 0 {
			return l.M.TypeError(l.At, "an empty array is reduced with no initial value")
		}
		total, order = l.M.Heap.NewCell(l.items[order[0]].Value), order[1:]
	}
	add := func(i int, v value.Value) {
		total.Set(l.M.Heap, l.M.Call(l.At, l.Arg(0), nil, total.Get(), v, l.index(i), l.array))
	}
	for _, i := range order {
		l.M.Visit(l.items[i].If, func() { add(i, l.items[i].Value) })
	}
	if l.rest != nil {
		l.M.Repeat(l.rest, func() { add(0, l.rest) })
	}
	return total.Get()
}
