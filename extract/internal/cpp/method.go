package cpp

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// evalChain evaluates a.b().c() from the left without recursion, as a builder's chain
// may be long, and some of its links may lie in an undecided #if. Begin evaluates the a.
func (f *frame) evalChain(n *node, begin func(*node) value.Value) value.Value {
	var fields []*node
	calls := map[*node]*node{}
	for ; n.Is("call_expression") && n.Field("function").Is("field_expression"); n = n.Field("function").Field("argument") {
		field := n.Field("function").Field("field")
		fields, calls[field] = append(fields, field), n
	}
	slices.Reverse(fields)
	current := f.Heap.NewCell(begin(n))
	f.inOrder(fields, func(field *node) {
		current.Set(f.Heap, f.evalLink(current.Get(), field, calls[field]))
	}, func(field *node, cause *unknown) {
		f.escape(cause, current.Get())
		current.Set(f.Heap, f.skip(calls[field].Field("arguments"), cause))
	})
	return current.Get()
}

func (f *frame) evalLink(receiver value.Value, field, n *node) value.Value {
	if spent := f.Heap.Budget.Step(field.At); spent != nil {
		return spent
	}
	id := nameOf(field)
	args, typeArgs := f.arguments(n.Field("arguments")), f.typeArguments(id.arguments)
	if f.Ended() {
		return void()
	}
	if n.Field("function").Text == "->" {
		receiver = f.arrow(receiver, field.At)
	}
	return f.Each(receiver, func(receiver value.Value) value.Value {
		c := &call{frame: f, name: id.last, self: f.placeOf(receiver), args: args, typeArgs: typeArgs, at: field.At, syntax: n.Field("arguments")}
		if c.name == f.request.Register {
			return c.register(f.membersOf(typeOf(c.self.get()).class, c.name))
		}
		if len(id.scopes) > 0 {
			return c.overloaded(f.merge(f.lookup(id)))
		}
		return c.method()
	})
}

// method calls a method of the call's object.
func (c *call) method() value.Value {
	choice, ok := c.load(c.self).(*value.Choice)
	if !ok {
		return c.methodOf(c.self.get())
	}
	if merged := c.unify(choice); merged != nil {
		c.store(c.self, merged)
		return c.methodOf(merged)
	}
	return c.Each(choice, func(v value.Value) value.Value {
		one := *c
		one.self = c.temporary(v, c.self.typ).constant(c.self.readOnly)
		result := one.methodOf(v)
		if !value.Same(one.self.get(), v) {
			c.store(c.self, one.self.get())
		}
		return result
	})
}

// unify turns one of several containers into a single one with conditional parts, so that
// what is added next is not conditional too. It returns nil if they are not alike.
func (c *call) unify(choice *value.Choice) value.Value {
	var model value.Value
	for _, option := range choice.Options {
		_, isNull := option.(value.Null)
		switch kind := typeOf(option).kind; {
		case isNull && !c.self.readOnly && growsNull(c.name):
		case kind == kindAuto || kind == kindClass || kind == kindTuple || model != nil && jsonKind(model) != jsonKind(option):
			return nil
		default:
			model = option
		}
	}
	if model == nil {
		return nil
	}
	merged := c.emptyLike(model)
	c.Each(choice, func(option value.Value) value.Value {
		switch from := c.copyOf(option).(type) {
		case *unknown:
			c.Heap.Escape(merged, from)
		case *value.Array:
			merged.(*value.Array).Append(c.Heap, from.Items()...)
			c.open(merged, from.Rest())
		case *value.Object:
			for _, entry := range from.Entries() {
				merged.(*value.Object).Put(c.Heap, entry)
			}
			c.open(merged, from.Rest())
		}
		return void()
	})
	return merged
}

func (c *call) methodOf(v value.Value) value.Value {
	if u, ok := v.(*unknown); ok {
		return c.methodOfUnknown(u)
	}
	if object, ok := v.(*value.Object); ok && typeOf(v).kind == kindClass {
		return c.classMethod(object)
	}
	if result := c.libraryMethod(v); result != nil {
		return result
	}
	cause := value.Unknownf(c.at, "the method %s is not understood for this value; build the value without it", c.name)
	if len(c.args) == 0 && (strings.HasPrefix(c.name, "is_") || strings.HasPrefix(c.name, "Is")) {
		return cause
	}
	return c.giveUp(cause)
}

func (c *call) classMethod(object *value.Object) value.Value {
	own := typeOf(object).class
	functions := c.resolve(own, c.name)
	// A method that is not virtual is chosen by the declared type.
	if declared := c.self.typ.class; declared != nil && declared != own {
		if visible := c.resolve(declared, c.name); len(visible) > 0 && !slices.ContainsFunc(visible, isVirtual) {
			functions = visible
		}
	}
	if members := c.membersOf(own, c.name); len(members) > 0 && members[0].decl.Kind == program.Variable {
		callee := *c
		callee.self = nil
		return callee.apply(c.field(c.self, object, members[0], c.at))
	}
	if len(functions) == 0 {
		if c.name == "AsShared" || c.name == "shared_from_this" {
			return pointer{target: c.self}
		}
		return c.giveUp(value.Unknownf(c.at, "%s has no method %s in the files that were read", own.decl.Name, c.name))
	}
	// Only the declared class of such an object is known.
	if cause := object.Escaped(); cause != nil && functions[0].virtual && c.isOverridden(own, c.name) {
		return c.methodOfUnknown(cause)
	}
	return c.overloaded(functions)
}

func isVirtual(fn *function) bool { return fn.virtual }

func (c *call) isOverridden(own *class, word string) bool {
	return slices.ContainsFunc(c.allClasses(), func(other *class) bool {
		return other != own && len(namedIn(other.decl.Members, word, other)) > 0 && c.derives(other, own.decl)
	})
}

func (c *call) methodOfUnknown(cause *unknown) value.Value {
	if onlyReadsArguments(c.name) || isLoggerMethod(c.name) {
		return cause
	}
	c.handOver(cause, c.args)
	return cause
}

func isLoggerMethod(word string) bool {
	return slices.Contains([]string{"log", "logf", "trace", "debug", "info", "warn", "warning", "error"}, strings.ToLower(word))
}

// libraryMethod calls a method of a modelled type. It returns nil for one that is not modelled.
func (c *call) libraryMethod(v value.Value) value.Value {
	if c.self.typ.kind == kindJSON || typeOf(v).kind == kindJSON {
		return c.jsonMethod(v)
	}
	var result value.Value
	switch v := v.(type) {
	case value.String, fstring:
		result = c.stringMethod(v)
	case pointer, value.Null:
		result = c.pointerMethod(v)
	case jsonValue:
		result = c.jsonValueMethod(v)
	case iterator:
		return c.iteratorMethod(v)
	case *closure, *functionName:
		if c.name == "IsSet" {
			return c.bool(true)
		}
	case *value.Array:
		return c.listMethod(v)
	case *value.Object:
		if typeOf(v).kind == kindJSONObject {
			result = c.jsonObjectMethod(v)
		}
		if result == nil {
			return c.mapMethod(v)
		}
	}
	if result == nil && c.self.typ.kind == kindAuto {
		return c.jsonMethod(v) // a JSON scalar that is held in an auto variable
	}
	return result
}

// onlyReadsArguments reports whether the libraries' methods of a name leave their arguments as they are.
func onlyReadsArguments(word string) bool {
	switch word {
	case "Add", "AddUnique", "Append", "Emplace", "Insert", "Push", "Remove", "push_back", "emplace_back", "emplace", "insert", "append",
		"SetStringField", "SetNumberField", "SetBoolField", "SetArrayField":
		return true
	}
	return onlyReads(word) && !strings.HasPrefix(word, "Try")
}

// onlyReads reports whether the libraries' methods of a name leave their object as it is.
func onlyReads(word string) bool {
	switch word {
	case "Num", "Len", "IsEmpty", "Contains", "Equals", "StartsWith", "EndsWith", "ToString", "ToLower", "ToUpper", "IsValid",
		"IsSet", "Array", "FindRef", "HasField", "GetStringField", "TryGetStringField", "IndexOfByKey", "IsValidIndex",
		"size", "length", "empty", "contains", "count", "c_str", "substr", "dump", "value", "has_value", "cbegin", "cend", "end":
		return true
	}
	return strings.HasPrefix(word, "is_")
}
