package cpp

import (
	"cmp"
	"slices"

	"audit/extract/internal/value"
)

// A sequence is what iterating over a container yields.
type sequence struct {
	items []value.Item
	// rest says why there may be more.
	rest *unknown
	at   span
}

func itemsOf(array *value.Array) *sequence {
	return &sequence{items: array.Items(), rest: array.Rest(), at: array.At}
}

// elements returns the places of a container's items, or the pairs of a map.
func (f *frame) elements(self *ref, container value.Value, at span) *sequence {
	t := typeOf(container)
	all := &sequence{at: container.Span().Or(at)}
	switch v := container.(type) {
	case *value.Array:
		if all.rest = v.Rest(); v.Distrusted() == nil {
			for i, item := range v.Items() {
				item.Value = &ref{array: v, index: i, typ: t.element(), readOnly: self.readOnly}
				all.items = append(all.items, item)
			}
		}
		if t.kind == kindSet && t.isSorted() {
			f.sortItems(all.items, nil, at)
		}
	case *value.Object:
		if all.rest = v.Rest(); t.kind == kindClass {
			all.rest = value.Unknownf(at, "iterating over a %s is not evaluated", t.name)
			f.escape(all.rest, self)
		} else if v.Distrusted() == nil {
			all.items = f.entriesOf(self, v)
		}
	case value.Null:
	default:
		if all.rest = doubt(container, at); !isUnknown(container) {
			f.escape(all.rest, self)
		}
	}
	f.heap.Budget.Work(len(all.items) / 2)
	return all
}

// fill adds copies of items to a list, set or map, and returns that.
func (f *frame) fill(container value.Value, from *sequence) value.Value {
	for _, item := range from.items {
		switch container := container.(type) {
		case *value.Array:
			item.Value = f.convert(item.Value, typeOf(container).element(), from.at)
			f.addItem(container, item, typeOf(container).kind == kindSet)
		case *value.Object:
			t := typeOf(container)
			pair := f.convert(item.Value, &ctype{kind: kindTuple, args: []*ctype{t.arg(0), t.element()}}, from.at)
			if parts := partsOf(pair); len(parts) == 2 && typeOf(pair).kind == kindTuple {
				f.perhaps(item.If, func() { f.setEntry(container, parts[0], parts[1], isUnreal(t)) })
			} else {
				container.Open(f.heap, doubt(pair, from.at))
			}
		}
	}
	f.open(container, from.rest)
	return container
}

func isUnreal(t *ctype) bool { return t.name != "" && t.name[0] < 'a' }

// open records that a container may have more parts, if there is a cause.
func (f *frame) open(container value.Value, cause *unknown) {
	if cause == nil {
		return
	}
	switch container := container.(type) {
	case *value.Array:
		container.Open(f.heap, cause)
	case *value.Object:
		container.Open(f.heap, cause)
	}
}

// addItem appends an item, if need be only when no equal one is there.
func (f *frame) addItem(array *value.Array, item value.Item, unique bool) {
	if unique {
		f.heap.Budget.Work(len(array.Items()) / 16)
		for i, old := range array.Items() {
			if same, _ := f.equal(old.Value, item.Value, array.At); !same {
				continue
			}
			if old.If != nil && item.If == nil {
				items := slices.Clone(array.Items())
				items[i].If = nil
				array.Replace(f.heap, items)
			}
			return
		}
	}
	array.Append(f.heap, item)
}

// itemsIn returns the items of an argument that is a container or a braced list.
func (f *frame) itemsIn(v value.Value, at span) *sequence {
	if list, ok := v.(braces); ok {
		return itemsOf(list.items)
	}
	choice, ok := f.load(v).(*value.Choice)
	if !ok {
		return f.elements(f.placeOf(v), f.load(v), at)
	}
	// The items of one of several lists are those of a list that is filled from one on each path.
	merged := f.newArray(listType, choice.Options[0].Span())
	f.distribute(choice, func(option value.Value) value.Value { return f.fill(merged, f.itemsIn(f.placeOf(option), at)) })
	return itemsOf(merged)
}

func (f *frame) convertContainer(v value.Value, t *ctype, at span) value.Value {
	held := f.load(v)
	own := typeOf(held)
	switch {
	case own.kind == kindTuple && t.kind == kindTuple:
		return f.newTuple(t, f.elementsOfTuple(v, at), at)
	case own.kind == kindAuto || own.kind == kindClass || t.kind == kindTuple:
		return doubt(held, at)
	case own.kind == t.kind && own.element().kind == t.element().kind && own.foldsKeys() == t.foldsKeys() && own.isSorted() == t.isSorted():
		return f.owned(v)
	}
	return f.fill(f.zero(t, held.Span()), f.itemsIn(v, at))
}

func (f *frame) elementsOfTuple(v value.Value, at span) []value.Value {
	var parts []value.Value
	for i := range partsOf(f.load(v)) {
		parts = append(parts, f.tupleItem(f.placeOf(v), f.load(v), i, at))
	}
	return parts
}

func (f *frame) newTuple(t *ctype, parts []value.Value, at span) value.Value {
	tuple := f.newArray(t.plain(), at)
	for i, part := range parts {
		tuple.Append(f.heap, value.Item{Value: f.convert(part, t.arg(i), at)})
	}
	return tuple
}

// tupleItem returns a part of a tuple or array. The pairs of a map hold places.
func (f *frame) tupleItem(self *ref, v value.Value, index int, at span) value.Value {
	tuple, ok := v.(*value.Array)
	switch {
	case !ok || index < 0 || index >= len(tuple.Items()):
		return doubt(v, at)
	case tuple.Inexact() != nil:
		return tuple.Inexact()
	case isRef(tuple.Items()[index].Value):
		return tuple.Items()[index].Value
	case typeOf(tuple).kind != kindTuple:
		return &ref{array: tuple, index: index, typ: typeOf(tuple).element(), readOnly: self.readOnly}
	}
	return &ref{array: tuple, index: index, typ: typeOf(tuple).arg(index), readOnly: self.readOnly}
}

// count returns the size of a container: each that it may have, if some parts are conditional.
func (c *call) count(container value.Value) value.Value {
	const mostOptions = 16
	var conditions []*unknown
	var rest *unknown
	switch v := container.(type) {
	case *value.Array:
		rest = v.Rest()
		for _, item := range v.Items() {
			conditions = append(conditions, item.If)
		}
	case *value.Object:
		rest = v.Rest()
		for _, entry := range v.Entries() {
			conditions = append(conditions, entry.If)
		}
	}
	c.heap.Budget.Work(len(conditions) / 16)
	most, cause := len(conditions), cmp.Or(conditions...)
	least := most - len(slices.DeleteFunc(conditions, func(u *unknown) bool { return u == nil }))
	if rest != nil || most-least > mostOptions {
		return atLeast{least: c.certain(container, least), cause: cmp.Or(rest, cause)}.orUnknown()
	}
	size := c.int(least)
	for n := least + 1; n <= most; n++ {
		size = c.heap.Either(size, c.int(n), cause)
	}
	return size
}

func (c *call) certain(container value.Value, least int) int {
	if doubts, ok := container.(interface{ Distrusted() *unknown }); ok && doubts.Distrusted() != nil {
		return 0
	}
	return least
}

// atLeast is the size of a container that may have more than its known parts. It is enough to tell that one is not empty.
type atLeast struct {
	least int
	cause *unknown
}

func (v atLeast) Span() span        { return v.cause.At }
func (v atLeast) JSON() value.Value { return v.cause }

func isAtLeast(v value.Value) bool {
	_, ok := v.(atLeast)
	return ok
}

func (v atLeast) compare(operator string, other value.Value, at span) value.Value {
	if n, ok := integerOf(other); ok && n < int64(v.least) && (isComparison(operator) || operator == "==" || operator == "!=") {
		return value.Bool{True: operator[0] == '>' || operator == "!=", At: at}
	}
	return v.cause
}

func (v atLeast) orUnknown() value.Value {
	if v.least == 0 {
		return v.cause
	}
	return v
}

// sizeMethod answers the questions about size that all containers share.
func (c *call) sizeMethod(container value.Value) value.Value {
	switch c.name {
	case "Num", "size":
		return c.count(container)
	case "IsEmpty", "empty":
		return c.binary("==", c.count(container), c.int(0), c.at)
	case "Reserve", "reserve", "Shrink", "shrink_to_fit", "Compact":
		return void()
	case "begin", "cbegin", "GetData", "data":
		return iterator{over: container, readOnly: c.self.readOnly}
	case "end", "cend":
		return iterator{over: container, readOnly: c.self.readOnly, atEnd: true}
	case "Empty", "Reset", "clear":
		c.store(c.self, c.emptyLike(container))
		return void()
	}
	return nil
}

func (c *call) emptyLike(container value.Value) value.Value {
	if _, ok := container.(*value.Array); ok {
		return c.newArray(typeOf(container), container.Span())
	}
	return c.newObject(typeOf(container), container.Span())
}

// subscript evaluates container[index].
func (f *frame) subscript(container, index value.Value, at span) value.Value {
	if result := f.overloadedOperator("[]", at, container, index); result != nil {
		return result
	}
	return f.distribute(container, func(container value.Value) value.Value {
		return f.distribute(f.load(index), func(index value.Value) value.Value {
			return (&call{frame: f, name: "operator[]", self: f.placeOf(container), args: []value.Value{index}, at: at}).method()
		})
	})
}
