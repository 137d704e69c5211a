package cpp

import "audit/extract/internal/eval/value"

// A listedPlace is a variable in a braced list, and what it held when its turn came.
type listedPlace struct {
	list  *value.Array
	index int
	held  value.Value
}

// evalBraces keeps variables as places, as the list may bind references. One that a later item changes is kept as it was.
func (f *frame) evalBraces(n *node) value.Value {
	var places []listedPlace
	list := f.listItems(n, &places)
	for _, p := range places {
		if items := p.list.Items(); p.list.Inexact() == nil && p.index < len(items) && !value.Same(f.peek(items[p.index].Value), p.held) {
			p.list.SetItem(f.Heap, p.index, p.held)
		}
	}
	return list
}

func (f *frame) listItems(n *node, places *[]listedPlace) value.Value {
	items := f.Heap.NewArray(n.At)
	f.inOrder(n.Kids, func(item *node) {
		if item.Kind == "initializer_list" && f.Heap.Budget.Step(item.At) == nil {
			items.Append(f.Heap, value.Item{Value: f.listItems(item, places)})
			return
		}
		for _, v := range f.arguments(&node{Kids: []*node{item}}) {
			if held := f.peek(v); isRef(v) && isOrdered(held) {
				*places = append(*places, listedPlace{items, len(items.Items()), held})
			}
			items.Append(f.Heap, value.Item{Value: v})
		}
	}, func(item *node, cause *unknown) { items.Open(f.Heap, f.skip(item, cause)) })
	return braces{items}
}

// fromBraces makes a value of a type from a braced list.
func (f *frame) fromBraces(list braces, t *ctype) value.Value {
	at := list.Span()
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(at); spent != nil {
		return spent
	}
	switch t.kind {
	case kindJSON:
		return f.jsonFromBraces(list, t.plain())
	case kindAuto:
		return f.fill(f.newArray(listType, at), itemsOf(list.items))
	case kindList, kindSet, kindMap:
		if items := list.items.Items(); len(items) == 1 && t.element().kind != kindJSON {
			only := items[0].Value
			if typeOf(f.load(only)).kind == t.kind && t.element().kind != t.kind {
				return f.convert(only, t, at)
			}
			// A std::array takes a second pair of braces, and {{"a"}} must not be taken for one string.
			if inner, ok := only.(braces); ok && (t.name == "array" || t.element().kind == kindFString && len(inner.items.Items()) > 2) {
				list = inner
			}
		}
		return f.pad(f.fill(f.newContainer(t, at), itemsOf(list.items)))
	case kindClass:
		for _, fn := range f.constructors(t.class) {
			if len(fn.params) == 1 && fn.params[0].typ.name == "initializer_list" && len(list.items.Items()) > 0 {
				return f.instance(t.class, []value.Value{list}, at)
			}
		}
	case kindOptional:
		if len(list.items.Items()) > 0 {
			return f.toOptional(f.fromBraces(list, t.arg(0)), t, at)
		}
	}
	return f.construct(t, f.spread(list), at)
}

// construct evaluates `T(args)`.
func (f *frame) construct(t *ctype, args []value.Value, at span) value.Value {
	switch {
	case t.kind == kindClass:
		return f.instance(t.class, args, at)
	case t.kind == kindForeign:
		return f.foreign(t, args, at)
	case t.kind == kindJSONValue:
		return f.newJSONValue(t, args, at)
	case len(args) == 0:
		return f.zero(t, at)
	case t.kind == kindTuple && len(args) > 1:
		return f.newTuple(t, args, at)
	case t.kind == kindJSON && len(args) == 1 && isEmptyBraces(args[0]):
		return f.newObject(t.plain(), at)
	case t.kind == kindList && !isUnreal(t) && isInteger(f.load(args[0])):
		return (&call{frame: f, name: "resize", self: f.temporary(f.zero(t, at), t), args: args, at: at}).constructed()
	case len(args) == 1:
		return f.convert(args[0], t, at)
	case t.kind == kindList || t.kind == kindSet || t.kind == kindMap:
		if items := f.between(args[0], args[1]); items != nil {
			return f.fill(f.newContainer(t, at), items)
		}
	case len(args) == 2 && (t.kind == kindString || t.kind == kindFString):
		return f.convert(f.countedText(f.load(args[0]), f.load(args[1]), at), t, at)
	}
	return unknownOf(f.load(args[0]), at)
}

// constructed calls a method that does a constructor's work, and returns its object.
func (c *call) constructed() value.Value {
	c.method()
	return c.self.get()
}

func isEmptyBraces(v value.Value) bool {
	list, ok := v.(braces)
	return ok && len(list.items.Items()) == 0
}

func (f *frame) foreign(t *ctype, args []value.Value, at span) value.Value {
	if order := orderingNamed(t.name, at); order != nil {
		return order
	}
	cause := value.Unknownf(at, "the type %s is not defined in the files that were read, nor is it a library that is understood", t.name)
	f.handOver(cause, args)
	return cause
}

// zero returns the value of a variable that has no initializer.
func (f *frame) zero(t *ctype, at span) value.Value {
	if spent := f.Heap.Budget.Step(at); spent != nil {
		return spent
	}
	switch t.kind {
	case kindBool:
		return value.Bool{At: at}
	case kindInteger, kindChar:
		return integer{isChar: t.kind == kindChar, unsigned: isUnsigned(t), enum: t.enum, at: at}
	case kindFloat:
		return value.Number{At: at}
	case kindString:
		if t.name != "char*" {
			return value.String{At: at}
		}
	case kindFString:
		if t.name == "FName" {
			return fstring{value.String{Text: "None", At: at}}
		}
		return fstring{value.String{At: at}}
	case kindList, kindSet, kindMap, kindJSONObject:
		return f.pad(f.newContainer(t, at))
	case kindTuple:
		tuple := f.newArray(t.plain(), at)
		for _, arg := range t.args {
			tuple.Append(f.Heap, value.Item{Value: f.zero(arg, at)})
		}
		return tuple
	case kindClass, kindForeign, kindJSONValue:
		return f.construct(t, nil, at)
	case kindJSON:
		switch t.name {
		case "object_t":
			return f.newObject(jsonType, at)
		case "array_t":
			return f.newArray(jsonType, at)
		}
	case kindAuto, kindVoid:
		return value.Unknownf(at, "the type of this is not known")
	}
	return value.Null{At: at}
}
