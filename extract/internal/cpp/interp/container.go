package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// A Sequence is what iterating over a container yields.
type Sequence struct {
	Items []value.Item
	// Rest says why there may be more.
	Rest *value.Unknown
	At   span
}

// ItemsOf returns the items of an array as they are, not as places.
func ItemsOf(array *value.Array) *Sequence {
	return &Sequence{Items: array.Items(), Rest: array.Rest(), At: array.At}
}

// Elements returns the places of a container's items, or the pairs of a map.
func (f *Frame) Elements(self *Ref, container value.Value, at span) *Sequence {
	t := TypeOf(container)
	all := &Sequence{At: container.Span().Or(at)}
	switch v := container.(type) {
	case *value.Array:
		if all.Rest = v.Rest(); v.Escaped() == nil {
			for i, item := range v.Items() {
				item.Value = &Ref{Array: v, Index: i, Type: t.Element(), ReadOnly: self.ReadOnly}
				all.Items = append(all.Items, item)
			}
		}
	case *value.Object:
		if all.Rest = v.Rest(); t.Kind == KindClass {
			all.Rest = value.Unknownf(at, "iterating over a %s is not evaluated", t.Name)
			f.Escape(all.Rest, self)
		} else if v.Escaped() == nil {
			all.Items = f.entriesOf(self, v)
		}
	case value.Null:
	case value.String, FString:
		if text, _ := TextOf(v); IsASCII(text.Text) && self.ReadOnly && self.Type != nil && self.Type.Kind != KindJSON {
			for _, letter := range text.Text {
				all.Items = append(all.Items, value.Item{Value: NewInteger(int64(letter), CharType, text.At)})
			}
			break
		}
		all.Rest = UnknownOf(container, at)
		f.Escape(all.Rest, self)
	default:
		if all.Rest = UnknownOf(container, at); !IsUnknown(container) {
			f.Escape(all.Rest, self)
		}
	}
	f.Heap.Budget.Work(len(all.Items) / 2)
	return all
}

func (f *Frame) newContainer(t *Type, at span) value.Value {
	if t.Kind == KindList || t.Kind == KindSet {
		return f.NewArray(t.Plain(), at)
	}
	return f.NewObject(t.Plain(), at)
}

// pad gives an array of a fixed length the items that its initializer left out.
func (f *Frame) pad(container value.Value) value.Value {
	array, ok := container.(*value.Array)
	for ok && array.Inexact() == nil && len(array.Items()) < TypeOf(array).length {
		array.Append(f.Heap, value.Item{Value: f.Zero(TypeOf(array).Element(), array.At)})
	}
	return container
}

// Fill adds copies of items to a list, set or map, and returns that.
func (f *Frame) Fill(container value.Value, from *Sequence) value.Value {
	for _, item := range from.Items {
		switch container := container.(type) {
		case *value.Array:
			item.Value = f.Convert(item.Value, TypeOf(container).Element(), from.At)
			f.AddItem(container, item, TypeOf(container).Kind == KindSet)
		case *value.Object:
			t := TypeOf(container)
			pair := f.Convert(item.Value, &Type{Kind: KindTuple, Args: []*Type{t.Arg(0), t.Element()}}, from.At)
			if parts := PartsOf(pair); len(parts) == 2 && TypeOf(pair).Kind == KindTuple {
				f.When(item.If, func() { f.SetEntry(container, parts[0], parts[1], IsUnreal(t)) })
			} else {
				container.Open(f.Heap, UnknownOf(pair, from.At))
			}
		}
	}
	f.Open(container, from.Rest)
	return container
}

// IsUnreal reports whether a library's type is the engine's.
func IsUnreal(t *Type) bool { return IsUnrealName(t.Name) }

// IsUnrealName tells the engine's types and methods from the standard library's, which are in lower case.
func IsUnrealName(word string) bool { return word != "" && word[0] < 'a' }

// Open records that a container may have more parts, unless the unknown is nil.
func (f *Frame) Open(container value.Value, unknown *value.Unknown) {
	if unknown == nil {
		return
	}
	switch container := container.(type) {
	case *value.Array:
		container.Open(f.Heap, unknown)
	case *value.Object:
		container.Open(f.Heap, unknown)
	}
}

// AddItem appends an item, if need be only when no equal one is there. A sorted set takes it in its place.
func (f *Frame) AddItem(array *value.Array, item value.Item, unique bool) {
	t, items := TypeOf(array), array.Items()
	holds := func(operator string, a, b value.Value) bool {
		truth, unknown := f.Truth(f.Operate(operator, f.PlaceOf(a), f.PlaceOf(b), array.At), array.At)
		if unknown != nil && value.UnknownOf(a) == nil && value.UnknownOf(b) == nil {
			f.Heap.Escape(array, unknown)
		}
		return truth
	}
	before := "<"
	if t.isDescending() {
		before = ">"
	}
	if unique {
		f.Heap.Budget.Work(len(items) / 16)
	}
	for i := 0; unique && i < len(items) && array.Escaped() == nil; i++ {
		old := items[i]
		same, unknown := f.Equal(old.Value, item.Value, array.At)
		switch {
		case same:
		case t.IsSorted() && holds(before, item.Value, old.Value):
			array.Replace(f.Heap, slices.Insert(slices.Clone(items), i, item))
			return
		case unknown == nil, value.UnknownOf(old.Value) != nil, value.UnknownOf(item.Value) != nil:
			continue
		case t.IsSorted() && holds(before, old.Value, item.Value), !t.IsSorted() && !holds("==", old.Value, item.Value):
			continue
		}
		if old.If != nil && item.If == nil {
			items = slices.Clone(items)
			items[i].If = nil
			array.Replace(f.Heap, items)
		}
		return
	}
	if array.Append(f.Heap, item); t.Element().isTextView() {
		f.noteViewer(&Ref{Array: array, Index: len(items), Type: t.Element()}, item.Value)
	}
}

// ItemsIn returns the items of an argument that is a container or a braced list.
func (f *Frame) ItemsIn(v value.Value, at span) *Sequence {
	if list, ok := v.(Braces); ok {
		return ItemsOf(list.Items)
	}
	choice, ok := f.Load(v).(*value.Choice)
	if !ok {
		return f.Elements(f.PlaceOf(v), f.Load(v), at)
	}
	// The items of one of several lists are those of a list that is filled from one on each path.
	merged := f.NewArray(ListType, choice.Options[0].Span())
	f.Each(choice, func(option value.Value) value.Value { return f.Fill(merged, f.ItemsIn(f.PlaceOf(option), at)) })
	return ItemsOf(merged)
}

func (f *Frame) convertContainer(v value.Value, t *Type, at span) value.Value {
	held := f.Load(v)
	own := TypeOf(held)
	switch {
	case own.Kind == KindTuple && t.Kind == KindTuple:
		return f.NewTuple(t, f.elementsOfTuple(v, at), at)
	case own.Kind == KindAuto || own.Kind == KindClass || t.Kind == KindTuple:
		return UnknownOf(held, at)
	case own.Kind == KindJSON && t.Kind == KindMap:
		if object, ok := held.(*value.Object); ok {
			return f.MapObject(object, t.Plain(), func(part value.Value) value.Value { return f.Convert(f.PlaceOf(part), t.Element(), at) })
		}
	case own.Kind == KindList && t.isMutableView():
		return held
	case own.Kind == t.Kind && (t.Element().Kind == KindAuto || own.Signature() == t.Plain().Signature()):
		return f.Owned(v)
	}
	return f.Fill(f.newContainer(t, held.Span()), f.ItemsIn(v, at))
}

func (f *Frame) elementsOfTuple(v value.Value, at span) []value.Value {
	var parts []value.Value
	for i := range PartsOf(f.Load(v)) {
		parts = append(parts, f.TupleItem(f.PlaceOf(v), f.Load(v), i, at))
	}
	return parts
}

// NewTuple returns a tuple of copies of some values.
func (f *Frame) NewTuple(t *Type, parts []value.Value, at span) value.Value {
	tuple := f.NewArray(t.Plain(), at)
	for i, part := range parts {
		tuple.Append(f.Heap, value.Item{Value: f.Convert(part, t.Arg(i), at)})
	}
	return f.noteViewers(tuple)
}

// TupleItem returns a part of a tuple or array. The pairs of a map hold places.
func (f *Frame) TupleItem(self *Ref, v value.Value, index int, at span) value.Value {
	tuple, ok := v.(*value.Array)
	switch {
	case !ok || index < 0 || index >= len(tuple.Items()):
		return UnknownOf(v, at)
	case tuple.Inexact() != nil:
		return tuple.Inexact()
	case IsRef(tuple.Items()[index].Value):
		return tuple.Items()[index].Value
	case TypeOf(tuple).Kind != KindTuple:
		return &Ref{Array: tuple, Index: index, Type: TypeOf(tuple).Element(), ReadOnly: self.ReadOnly}
	}
	return &Ref{Array: tuple, Index: index, Type: TypeOf(tuple).Arg(index), ReadOnly: self.ReadOnly}
}

// subscript evaluates container[index].
func (f *Frame) subscript(container, index value.Value, at span) value.Value {
	if result := f.overloadedOperator("[]", at, container, index); result != nil {
		return result
	}
	return f.Each(container, func(container value.Value) value.Value {
		return f.Each(f.Load(index), func(index value.Value) value.Value {
			return (&Call{Frame: f, Name: "operator[]", Self: f.PlaceOf(container), Args: []value.Value{index}, At: at}).CallMethod()
		})
	})
}
