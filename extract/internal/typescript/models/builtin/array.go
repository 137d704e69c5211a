package builtin

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

// A list is the receiver of an array method, as it was when the call began.
type list struct {
	*call
	array *value.Array
	items []value.Item
	// rest says why there may be more items, and inexact why indexes mean nothing.
	rest, inexact *value.Unknown
}

func arrayClass() value.Value {
	create := interp.Pure(func(c *call) value.Value {
		if length, ok := c.Arg(0).(value.Number); ok && len(c.Args) == 1 {
			return blankArray(c, length)
		}
		return c.Array(c.Args...)
	})
	isArray := func(v value.Value) bool { _, ok := v.(*value.Array); return ok && !interp.IsIterator(v) }
	return &interp.Namespace{Name: "Array", Call: create, New: create, HasInstance: isArray, Members: members{
		"isArray":   interp.Pure(func(c *call) value.Value { return c.Bool(isArray(c.Arg(0))) }),
		"of":        interp.Func(func(c *call) value.Value { items, rest := c.All(0); return c.M.NewList(c.At, items, rest) }),
		"from":      interp.Func(func(c *call) value.Value { return c.Each(arrayFrom) }),
		"prototype": &interp.Namespace{Name: "Array.prototype", Other: func(key value.String) value.Value { return arrayMethod(key.Text) }},
	}}
}

func blankArray(c *call, length value.Value) value.Value {
	number, ok := length.(value.Number)
	if !ok || !(number.Float >= 0) {
		return c.M.NewList(c.At, nil, c.Unknownf("the length of this array is not known"))
	}
	count := int(min(number.Float, value.MaxBytes/32))
	if !c.M.Heap.Budget.Allocate(count * 64) {
		return c.M.Heap.Budget.Step(c.At)
	}
	return c.Array(slices.Repeat([]value.Value{value.Undefined{At: c.At, Hole: true}}, count)...)
}

func arrayFrom(c *call) value.Value {
	from := c.Arg(0)
	if object, ok := from.(*value.Object); ok && len(object.Entries()) == 1 && object.Entries()[0].Key.Text == "length" {
		from = blankArray(c, c.Get(object, "length"))
	}
	items, rest := c.M.Items(from, c.At)
	array := c.M.NewList(c.At, slices.Clone(items), rest)
	if !c.Has(1) {
		return array
	}
	return c.M.Call(c.At, arrayMethod("map"), array, c.Arg(1))
}

func arrayMethod(name string) value.Value {
	if name == "push" {
		return interp.Func(push)
	}
	method := readingMethod(name)
	if method == nil {
		method = changingMethod(name)
	}
	if method == nil {
		method = callbackMethod(name)
	}
	if method == nil {
		return nil
	}
	return interp.Func(func(c *call) value.Value {
		array, ok := c.This.(*value.Array)
		if !ok {
			return unmodelled(c)
		}
		read := c.M.Items
		if skipsHoles(name) {
			read = c.M.Slots
		}
		inexact := array.Inexact()
		items, rest := read(array, c.At)
		if interp.IsIterator(array) {
			array = c.M.NewList(c.At, slices.Clone(items), rest)
		}
		return method(list{call: c, array: array, items: slices.Clone(items), rest: rest, inexact: cmp.Or(inexact, rest)})
	})
}

func skipsHoles(method string) bool {
	switch method {
	case "forEach", "map", "flatMap", "filter", "some", "every", "reduce", "reduceRight", "flat", "slice", "concat":
		return true
	}
	return false
}

func push(c *call) value.Value {
	array, ok := c.This.(*value.Array)
	if !ok {
		return unmodelled(c)
	}
	if c.M.Refuses(array, c.At) {
		return c.Undefined()
	}
	items, rest := c.All(0)
	if array.Append(c.M.Heap, items...); rest != nil {
		array.Open(c.M.Heap, rest)
	}
	return cmp.Or[value.Value](interp.Or(nil, array.Inexact()), c.Number(float64(len(array.Items()))))
}

func (l list) result(items []value.Item) *value.Array { return l.M.NewList(l.At, items, l.rest) }

// unknownPart answers a method that needs exact indexes.
func (l list) unknownPart(unknown *value.Unknown) value.Value { return l.M.PartOf(l.array, unknown) }

// integer reads an argument as a whole number.
func integer(c *call, i, fallback int) (int, *value.Unknown) {
	if !c.Has(i) {
		return fallback, nil
	}
	v := c.M.ToNumber(c.Arg(i), c.At)
	number, ok := v.(value.Number)
	if !ok || math.IsNaN(number.Float) {
		return 0, value.UnknownOf(v)
	}
	return int(max(min(number.Float, math.MaxInt32), math.MinInt32)), nil
}

// position reads an argument as an index that counts from the end when it is negative.
func position(c *call, i, fallback, length int) (int, *value.Unknown) {
	index, unknown := integer(c, i, fallback)
	if index < 0 {
		index += length
	}
	return max(min(index, length), 0), unknown
}

func readingMethod(name string) func(list) value.Value {
	switch name {
	case "slice":
		return list.slice
	case "concat":
		return list.concat
	case "join", "toString":
		return list.join
	case "at":
		return list.at
	case "flat":
		return list.flat
	case "includes":
		return list.includes
	case "indexOf", "lastIndexOf":
		return func(l list) value.Value { return l.indexOf(name == "lastIndexOf") }
	case "toArray":
		return func(l list) value.Value { return l.result(l.items) }
	case "values":
		return func(l list) value.Value { return l.M.AsIterator(l.result(l.items)) }
	case "keys", "entries":
		return func(l list) value.Value {
			for i, item := range l.items {
				if l.items[i].Value = l.index(i); name == "entries" {
					l.items[i].Value = l.Array(l.index(i), item.Value)
				}
			}
			return l.M.AsIterator(l.result(l.items))
		}
	}
	return nil
}

func (l list) index(i int) value.Value {
	if l.inexact != nil {
		return l.inexact
	}
	return l.Number(float64(i))
}

func (l list) slice() value.Value {
	start, unknownStart := position(l.call, 0, 0, len(l.items))
	end, unknownEnd := position(l.call, 1, len(l.items), len(l.items))
	if !l.Has(0) && !l.Has(1) {
		return l.result(l.items)
	}
	if unknown := cmp.Or(unknownStart, unknownEnd, l.inexact); unknown != nil {
		// Any of the items may be in the part, as on one page of a list.
		for i := range l.items {
			l.items[i].If = cmp.Or(l.items[i].If, unknown)
		}
		return l.result(l.items)
	}
	return l.result(l.items[start:max(start, end)])
}

// atIndex runs a method on the index that its first argument names, which is -1 outside the array.
func (l list) atIndex(run func(index int) value.Value) value.Value {
	index, unknown := integer(l.call, 0, 0)
	if unknown = cmp.Or(unknown, l.inexact); unknown != nil {
		return l.unknownPart(unknown)
	}
	if index < 0 {
		index += len(l.items)
	}
	if index < 0 || index >= len(l.items) {
		index = -1
	}
	return run(index)
}

func (l list) at() value.Value {
	return l.atIndex(func(index int) value.Value {
		if index < 0 {
			return l.Undefined()
		}
		return l.items[index].Value
	})
}

func (l list) concat() value.Value {
	args, rest := l.All(0)
	result := l.M.NewList(l.At, l.items, cmp.Or(l.rest, rest))
	flatten(l.call, result, args, 1)
	return result
}

func (l list) flat() value.Value {
	depth, unknown := integer(l.call, 0, 1)
	if unknown != nil {
		return l.unknownPart(unknown)
	}
	result := l.result(nil)
	flatten(l.call, result, withoutHoles(l.items), depth)
	return result
}

func withoutHoles(items []value.Item) []value.Item {
	return slices.DeleteFunc(items, func(item value.Item) bool { return interp.IsHole(item.Value) })
}

// flatten appends items, and in place of those that are arrays their content.
func flatten(c *call, into *value.Array, items []value.Item, depth int) {
	m := c.M
	m.Heap.Budget.Enter(c.At)
	defer m.Heap.Budget.Leave()
	for _, item := range items {
		if m.Stopped() {
			return
		}
		if depth <= 0 || !slices.ContainsFunc(value.Options(item.Value), mayBeArray) {
			into.Append(m.Heap, item)
			continue
		}
		m.When(item.If, func() {
			m.Each(item.Value, func(v value.Value) value.Value {
				if !mayBeArray(v) {
					into.Append(m.Heap, value.Item{Value: v})
					return v
				}
				inner, rest := m.Items(v, c.At)
				if flatten(c, into, inner, depth-1); rest != nil {
					into.Open(m.Heap, rest)
				}
				return v
			})
		})
	}
}

func mayBeArray(v value.Value) bool {
	switch v.(type) {
	case *value.Array, *value.Unknown:
		return !interp.IsIterator(v)
	}
	return false
}

func (l list) join() value.Value {
	if l.inexact != nil {
		return l.inexact
	}
	var separator value.Value = value.String{Text: ","}
	if l.Has(0) {
		separator = l.M.ToString(l.Arg(0), l.At)
	}
	between, ok := separator.(value.String)
	if !ok {
		return value.UnknownOf(separator)
	}
	parts, size := make([]string, len(l.items)), 0
	for i, item := range l.items {
		if !interp.IsNullish(item.Value) {
			part := l.M.ToString(item.Value, l.At)
			if unknown := value.UnknownOf(part); unknown != nil {
				return unknown
			}
			parts[i] = part.(value.String).Text
		}
		size += len(parts[i]) + len(between.Text)
	}
	return build(l.call, size, func() string { return strings.Join(parts, between.Text) })
}

// build makes a string of about a size, if the budget allows it.
func build(c *call, size int, text func() string) value.Value {
	if !c.M.Heap.Budget.Allocate(size) {
		return c.M.Heap.Budget.Step(c.At)
	}
	return value.String{Text: text(), At: c.At}
}
