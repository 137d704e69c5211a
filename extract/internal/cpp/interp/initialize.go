package interp

import (
	"strings"

	"audit/extract/internal/eval/value"
)

// A listedPlace is a variable in a braced list, and what it held when its turn came.
type listedPlace struct {
	list  *value.Array
	index int
	held  value.Value
}

// evalBraces keeps variables as places, as the list may bind references. One that a later item changes is kept as it was.
func (f *Frame) evalBraces(n *node) value.Value {
	var places []listedPlace
	list := f.listItems(n, n, &places)
	for _, p := range places {
		if items := p.list.Items(); p.list.Inexact() == nil && p.index < len(items) && !value.Same(f.Look(items[p.index].Value), p.held) {
			p.list.SetItem(f.Heap, p.index, p.held)
		}
	}
	return list
}

func (f *Frame) listItems(whole, n *node, places *[]listedPlace) value.Value {
	items := f.Heap.NewArray(n.At)
	f.inOrder(n.Kids, func(item *node) {
		if item.Kind == "initializer_list" && f.Heap.Budget.Step(item.At) == nil {
			items.Append(f.Heap, value.Item{Value: f.listItems(whole, item, places)})
			return
		}
		for _, v := range f.arguments(&node{Kids: []*node{item}}) {
			if held := f.Look(v); IsRef(v) && IsKnownScalar(held) {
				*places = append(*places, listedPlace{items, len(items.Items()), held})
			} else if item.Is("identifier") && isChangedIn(whole, item) {
				v = f.Owned(v)
			}
			items.Append(f.Heap, value.Item{Value: v})
		}
	}, func(item *node, unknown *value.Unknown) { items.Open(f.Heap, f.skip(item, unknown)) })
	return Braces{items}
}

// FromBraces makes a value of a type from a braced list.
func (f *Frame) FromBraces(list Braces, t *Type) value.Value {
	at := list.Span()
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(at); spent != nil {
		return spent
	}
	switch t.Kind {
	case KindJSON:
		return f.library.Construct(&Call{Frame: f, Args: []value.Value{list}, At: at}, t.Plain())
	case KindAuto:
		return f.Fill(f.NewArray(ListType, at), ItemsOf(list.Items))
	case KindList, KindSet, KindMap:
		if items := list.Items.Items(); len(items) == 1 && t.Element().Kind != KindJSON {
			only := items[0].Value
			if TypeOf(f.Load(only)).Kind == t.Kind && t.Element().Kind != t.Kind {
				return f.Convert(only, t, at)
			}
			// A std::array takes a second pair of braces, and {{"a"}} must not be taken for one string.
			if inner, ok := only.(Braces); ok && (t.Name == "array" || t.Element().Kind == KindFString && len(inner.Items.Items()) > 2) {
				list = inner
			}
		}
		return f.pad(f.Fill(f.newContainer(t, at), ItemsOf(list.Items)))
	case KindClass:
		for _, fn := range f.Constructors(t.Class) {
			if len(fn.Params) == 1 && fn.Params[0].Type.Name == "initializer_list" && len(list.Items.Items()) > 0 &&
				f.fit(list, fn.Params[0].Type).most > fitsNot {
				return f.Instance(t.Class, []value.Value{list}, at)
			}
		}
	case KindString:
		if items := PartsOf(list.Items); len(items) == 2 && IsInteger(f.Look(items[0])) {
			return value.Unknownf(at, "a string made of braced characters is not evaluated")
		}
	case KindOptional:
		if len(list.Items.Items()) > 0 {
			return f.ToOptional(f.FromBraces(list, t.Arg(0)), t, at)
		}
	}
	return f.Construct(t, f.Spread(list), at)
}

// Construct evaluates `T(args)`.
func (f *Frame) Construct(t *Type, args []value.Value, at span) value.Value {
	switch {
	case t.Kind == KindClass:
		return f.Instance(t.Class, args, at)
	case t.Kind == KindForeign:
		return f.foreign(t, args, at)
	case t.Kind == KindJSONValue:
		return f.library.Construct(&Call{Frame: f, Args: args, At: at}, t)
	case len(args) == 0:
		return f.Zero(t, at)
	case t.Kind == KindAuto && StaticType(args[0]).isNumber(), strings.HasSuffix(t.Name, "stream"):
		return value.Unknownf(at, "the conversion to %s is not evaluated here", t.Name)
	case t.Kind == KindTuple && len(args) > 1:
		return f.NewTuple(t, args, at)
	case t.Kind == KindJSON && len(args) == 1 && IsEmptyBraces(args[0]):
		return f.NewObject(t.Plain(), at)
	case t.Kind == KindList && !IsUnreal(t) && IsInteger(f.Load(args[0])):
		return (&Call{Frame: f, Name: "resize", Self: f.Temporary(f.Zero(t, at), t), Args: args, At: at}).constructed()
	case len(args) == 1:
		return f.Convert(args[0], t, at)
	case t.Kind == KindList || t.Kind == KindSet || t.Kind == KindMap:
		if items := f.Between(args[0], args[1]); items != nil {
			return f.Fill(f.newContainer(t, at), items)
		}
	case len(args) == 2 && (t.Kind == KindString || t.Kind == KindFString) && StaticType(args[0]).Name != "string":
		return f.Convert(f.countedText(f.Load(args[0]), f.Load(args[1]), at), t, at)
	}
	return UnknownOf(f.Load(args[0]), at)
}

// constructed calls a method that does a constructor's work, and returns its object.
func (c *Call) constructed() value.Value {
	c.CallMethod()
	return c.Self.Get()
}

// IsEmptyBraces reports whether a value is {}.
func IsEmptyBraces(v value.Value) bool {
	list, ok := v.(Braces)
	return ok && len(list.Items.Items()) == 0
}

func (f *Frame) foreign(t *Type, args []value.Value, at span) value.Value {
	c := &Call{Frame: f, Name: t.Name, Args: args, At: at}
	if made := f.library.Construct(c, t); made != nil {
		return made
	}
	unknown := value.Unknownf(at, "the type %s is not defined in the files that were read, nor is it a library that is understood", t.Name)
	c.HandOver(unknown, args)
	return unknown
}

// Zero returns the value of a variable that has no initializer.
func (f *Frame) Zero(t *Type, at span) value.Value {
	if spent := f.Heap.Budget.Step(at); spent != nil {
		return spent
	}
	switch t.Kind {
	case KindBool:
		return value.Bool{At: at}
	case KindInteger, KindChar, KindFloat:
		return convertNumber(value.Integer{At: at}, t, at)
	case KindString:
		if t.Name != "char*" {
			return value.String{At: at}
		}
	case KindFString:
		if t.Name == "FName" {
			return FString{value.String{Text: "None", At: at}}
		}
		return FString{value.String{At: at}}
	case KindList, KindSet, KindMap, KindJSONObject:
		return f.pad(f.newContainer(t, at))
	case KindTuple:
		tuple := f.NewArray(t.Plain(), at)
		for _, arg := range t.Args {
			tuple.Append(f.Heap, value.Item{Value: f.Zero(arg, at)})
		}
		return tuple
	case KindClass, KindForeign, KindJSONValue:
		return f.Construct(t, nil, at)
	case KindJSON:
		switch t.Name {
		case "object_t":
			return f.NewObject(JSONType, at)
		case "array_t":
			return f.NewArray(JSONType, at)
		}
	case KindAuto, KindVoid:
		return value.Unknownf(at, "the type of this is not known")
	}
	return value.Null{At: at}
}

// isChangedIn reports whether a list has a call that changes the container which one of its items names.
func isChangedIn(list, item *node) bool {
	return list.Any(func(n *node) bool {
		return n.Kind == "field_expression" && n.Field("argument").Text == item.Text && ChangesContainer(n.Field("field").Text)
	})
}
