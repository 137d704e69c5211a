package cpp

import (
	"slices"

	"audit/extract/internal/eval/value"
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
		if all.rest = v.Rest(); v.Escaped() == nil {
			for i, item := range v.Items() {
				item.Value = &ref{array: v, index: i, typ: t.element(), readOnly: self.readOnly}
				all.items = append(all.items, item)
			}
		}
		if t.kind == kindSet && t.isSorted() {
			f.sortItems(all.items, order{}, at)
		}
	case *value.Object:
		if all.rest = v.Rest(); t.kind == kindClass {
			all.rest = value.Unknownf(at, "iterating over a %s is not evaluated", t.name)
			f.escape(all.rest, self)
		} else if v.Escaped() == nil {
			all.items = f.entriesOf(self, v)
		}
	case value.Null:
	case value.String, fstring:
		if text, _ := textOf(v); isASCII(text.Text) && self.readOnly && self.typ != nil && self.typ.kind != kindJSON {
			for _, letter := range text.Text {
				all.items = append(all.items, value.Item{Value: integer{n: int64(letter), isChar: true, at: text.At}})
			}
			break
		}
		all.rest = unknownOf(container, at)
		f.escape(all.rest, self)
	default:
		if all.rest = unknownOf(container, at); !isUnknown(container) {
			f.escape(all.rest, self)
		}
	}
	f.Heap.Budget.Work(len(all.items) / 2)
	return all
}

func (f *frame) newContainer(t *ctype, at span) value.Value {
	if t.kind == kindList || t.kind == kindSet {
		return f.newArray(t.plain(), at)
	}
	return f.newObject(t.plain(), at)
}

// pad gives an array of a fixed length the items that its initializer left out.
func (f *frame) pad(container value.Value) value.Value {
	array, ok := container.(*value.Array)
	for ok && array.Inexact() == nil && len(array.Items()) < typeOf(array).length {
		array.Append(f.Heap, value.Item{Value: f.zero(typeOf(array).element(), array.At)})
	}
	return container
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
				f.When(item.If, func() { f.setEntry(container, parts[0], parts[1], isUnreal(t)) })
			} else {
				container.Open(f.Heap, unknownOf(pair, from.at))
			}
		}
	}
	f.open(container, from.rest)
	return container
}

func isUnreal(t *ctype) bool { return isUnrealName(t.name) }

// isUnrealName tells the engine's types and methods from the standard library's, which are in lower case.
func isUnrealName(word string) bool { return word != "" && word[0] < 'a' }

// open records that a container may have more parts, if there is a cause.
func (f *frame) open(container value.Value, cause *unknown) {
	if cause == nil {
		return
	}
	switch container := container.(type) {
	case *value.Array:
		container.Open(f.Heap, cause)
	case *value.Object:
		container.Open(f.Heap, cause)
	}
}

// addItem appends an item, if need be only when no equal one is there.
func (f *frame) addItem(array *value.Array, item value.Item, unique bool) {
	if unique {
		f.Heap.Budget.Work(len(array.Items()) / 16)
		for i, old := range array.Items() {
			if same, _ := f.equal(old.Value, item.Value, array.At); !same {
				continue
			}
			if old.If != nil && item.If == nil {
				items := slices.Clone(array.Items())
				items[i].If = nil
				array.Replace(f.Heap, items)
			}
			return
		}
	}
	array.Append(f.Heap, item)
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
	f.Each(choice, func(option value.Value) value.Value { return f.fill(merged, f.itemsIn(f.placeOf(option), at)) })
	return itemsOf(merged)
}

func (f *frame) convertContainer(v value.Value, t *ctype, at span) value.Value {
	held := f.load(v)
	own := typeOf(held)
	switch {
	case own.kind == kindTuple && t.kind == kindTuple:
		return f.newTuple(t, f.elementsOfTuple(v, at), at)
	case own.kind == kindAuto || own.kind == kindClass || t.kind == kindTuple:
		return unknownOf(held, at)
	case own.kind == kindList && t.isMutableView():
		return held
	case own.kind == t.kind && own.element().kind == t.element().kind && own.foldsKeys() == t.foldsKeys() && own.isSorted() == t.isSorted():
		return f.owned(v)
	}
	return f.fill(f.newContainer(t, held.Span()), f.itemsIn(v, at))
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
		tuple.Append(f.Heap, value.Item{Value: f.convert(part, t.arg(i), at)})
	}
	return tuple
}

// tupleItem returns a part of a tuple or array. The pairs of a map hold places.
func (f *frame) tupleItem(self *ref, v value.Value, index int, at span) value.Value {
	tuple, ok := v.(*value.Array)
	switch {
	case !ok || index < 0 || index >= len(tuple.Items()):
		return unknownOf(v, at)
	case tuple.Inexact() != nil:
		return tuple.Inexact()
	case isRef(tuple.Items()[index].Value):
		return tuple.Items()[index].Value
	case typeOf(tuple).kind != kindTuple:
		return &ref{array: tuple, index: index, typ: typeOf(tuple).element(), readOnly: self.readOnly}
	}
	return &ref{array: tuple, index: index, typ: typeOf(tuple).arg(index), readOnly: self.readOnly}
}

// subscript evaluates container[index].
func (f *frame) subscript(container, index value.Value, at span) value.Value {
	if result := f.overloadedOperator("[]", at, container, index); result != nil {
		return result
	}
	return f.Each(container, func(container value.Value) value.Value {
		return f.Each(f.load(index), func(index value.Value) value.Value {
			return (&call{frame: f, name: "operator[]", self: f.placeOf(container), args: []value.Value{index}, at: at}).method()
		})
	})
}
