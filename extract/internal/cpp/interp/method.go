package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// evalChain evaluates a.b().c() from the left without recursion, as a builder's chain
// may be long, and some of its links may lie in an undecided #if. Begin evaluates the a.
func (f *Frame) evalChain(n *node, begin func(*node) value.Value) value.Value {
	calls, isDecided := make([]*node, 0, 4), true
	for ; n.Is("call_expression") && n.Field("function").Is("field_expression"); n = n.Field("function").Field("argument") {
		calls, isDecided = append(calls, n), isDecided && f.inactive(linkName(n)) == nil
	}
	result := begin(n)
	slices.Reverse(calls)
	if !isDecided {
		return f.evalUndecidedChain(result, calls)
	}
	for i := 0; i < len(calls) && !f.Ended(); i++ {
		result = f.evalLink(result, linkName(calls[i]), calls[i])
	}
	return result
}

func linkName(call *node) *node { return call.Field("function").Field("field") }

func (f *Frame) evalUndecidedChain(first value.Value, links []*node) value.Value {
	fields, calls := make([]*node, len(links)), map[*node]*node{}
	for i, link := range links {
		fields[i], calls[linkName(link)] = linkName(link), link
	}
	current := f.Heap.NewCell(first)
	f.inOrder(fields, func(field *node) {
		current.Set(f.Heap, f.evalLink(current.Get(), field, calls[field]))
	}, func(field *node, unknown *value.Unknown) {
		f.Escape(unknown, current.Get())
		current.Set(f.Heap, f.skip(calls[field].Field("arguments"), unknown))
	})
	return current.Get()
}

func (f *Frame) evalLink(receiver value.Value, field, n *node) value.Value {
	if spent := f.Heap.Budget.Step(field.At); spent != nil {
		return spent
	}
	id := NameOf(field)
	args, typeArgs := f.arguments(n.Field("arguments")), f.TypeArguments(id.Arguments)
	if f.Ended() {
		return Void()
	}
	if n.Field("function").Text == "->" {
		receiver = f.arrow(receiver, field.At)
	}
	return f.Each(receiver, func(receiver value.Value) value.Value {
		c := &Call{Frame: f, Name: id.Last, Self: f.PlaceOf(receiver), Args: args, TypeArgs: typeArgs, At: field.At}
		c.Self.Moves = c.Self.Moves || !IsRef(receiver)
		if result := f.observer.Intercept(c, f.MembersOf(TypeOf(c.Self.Get()).Class, c.Name)); result != nil {
			return result
		}
		if len(id.Scopes) > 0 {
			return c.overloaded(f.Overloads(f.lookup(id)))
		}
		return c.CallMethod()
	})
}

// CallMethod calls a method of the call's object.
func (c *Call) CallMethod() value.Value {
	choice, ok := c.Load(c.Self).(*value.Choice)
	if !ok {
		return c.methodOf(c.Self.Get())
	}
	if merged := c.unify(choice); merged != nil {
		c.Store(c.Self, merged)
		return c.methodOf(merged)
	}
	return c.Each(choice, func(v value.Value) value.Value {
		one := *c
		one.Self = c.Temporary(v, c.Self.Type).Constant(c.Self.ReadOnly)
		result := one.methodOf(v)
		if !value.Same(one.Self.Get(), v) {
			c.Store(c.Self, one.Self.Get())
		}
		return result
	})
}

// unify turns one of several containers into a single one with conditional parts, so that
// what is added next is not conditional too. It returns nil if they are not alike.
func (c *Call) unify(choice *value.Choice) value.Value {
	var model value.Value
	for _, option := range choice.Options {
		_, isNull := option.(value.Null)
		switch kind := TypeOf(option).Kind; {
		case isNull && !c.Self.ReadOnly && GrowsNull(c.Name):
		case kind == KindAuto || kind == KindClass || kind == KindTuple || model != nil && JSONKind(model) != JSONKind(option):
			return nil
		default:
			model = option
		}
	}
	if model == nil {
		return nil
	}
	merged := c.EmptyLike(model)
	c.Each(choice, func(option value.Value) value.Value {
		switch from := c.CopyOf(option).(type) {
		case *value.Unknown:
			c.Heap.Escape(merged, from)
		case *value.Array:
			merged.(*value.Array).Append(c.Heap, from.Items()...)
			c.Open(merged, from.Rest())
		case *value.Object:
			for _, entry := range from.Entries() {
				merged.(*value.Object).Put(c.Heap, entry)
			}
			c.Open(merged, from.Rest())
		}
		return Void()
	})
	return merged
}

func (c *Call) methodOf(v value.Value) value.Value {
	if unknown, ok := v.(*value.Unknown); ok {
		return c.MethodOfUnknown(unknown)
	}
	if object, ok := v.(*value.Object); ok && TypeOf(v).Kind == KindClass {
		return c.classMethod(object)
	}
	if c.isLogging {
		c.noteMethod(v)
	}
	if result := c.library.Method(c, v); result != nil {
		return c.computed(result)
	}
	unknown := value.Unknownf(c.At, "the method %s is not understood for this value; build the value without it", c.Name)
	if len(c.Args) == 0 && (strings.HasPrefix(c.Name, "is_") || strings.HasPrefix(c.Name, "Is")) {
		return unknown
	}
	return c.GiveUp(unknown)
}

func (c *Call) classMethod(object *value.Object) value.Value {
	// The declared class says what the name means.
	own := TypeOf(object).Class
	if declared := c.Self.Type.Class; len(c.MembersOf(declared, c.Name)) > 0 {
		own = declared
	}
	members := c.MembersOf(own, c.Name)
	switch {
	case len(members) > 0 && members[0].Decl.Kind == program.Variable:
		callee := *c
		callee.Self = nil
		return callee.apply(c.field(c.Self, object, members[0], c.At))
	case len(members) > 0:
		return c.virtually(c.Methods(own, c.Name))
	case c.Name == "AsShared" || c.Name == "shared_from_this":
		return Pointer{Target: c.Self.as(own.Type)}
	}
	return c.GiveUp(value.Unknownf(c.At, "%s has no method %s in the files that were read", own.Decl.Name, c.Name))
}

// virtually calls the best of some methods, or what overrides it in the object's own class.
func (c *Call) virtually(functions []*Function) value.Value {
	object := c.Self.Get().(*value.Object)
	own := TypeOf(object).Class
	return c.withBest(functions, func(fn *Function) value.Value {
		if !c.isVirtual(fn, fn.Class) {
			return c.RunDefinition(fn)
		}
		// Only the declared class of such an object is known.
		if unknown := object.Escaped(); unknown != nil && c.isOverridden(own, c.Name) {
			return c.MethodOfUnknown(unknown)
		}
		if overrider := c.overrider(fn, own); overrider != nil && overrider.Class != fn.Class {
			defaults := fn.Params
			fn = new(*overrider)
			fn.Params = slices.Clone(fn.Params)
			for i, p := range defaults {
				fn.Params[i].Fallback, fn.Params[i].fallbackIn = p.Fallback, p.fallbackIn
			}
		}
		return c.RunDefinition(fn)
	})
}

// overrider returns the method that stands for a virtual one in a class, or nil.
func (c *Call) overrider(fn *Function, in *Class) *Function {
	functions := c.Methods(in, c.Name)
	if i := slices.IndexFunc(functions, func(own *Function) bool { return own.Class == in && own.signature == fn.signature }); i >= 0 {
		return functions[i]
	}
	// A type may be spelled in two ways that are not seen to be one.
	if len(functions) == 1 && functions[0].Class == in && functions[0].virtual && functions[0].Constant == fn.Constant &&
		len(functions[0].Params) == len(fn.Params) && len(c.Methods(fn.Class, c.Name)) == 1 {
		return functions[0]
	}
	for _, base := range c.BasesOf(in) {
		if found := c.overrider(fn, base); found != nil && c.Derives(base, fn.Class.Decl) {
			return found
		}
	}
	return nil
}

func (c *Call) isVirtual(fn *Function, in *Class) bool {
	return fn.virtual || slices.ContainsFunc(c.Methods(in, c.Name), func(own *Function) bool { return own.virtual && own.signature == fn.signature }) ||
		slices.ContainsFunc(c.BasesOf(in), func(base *Class) bool { return c.isVirtual(fn, base) })
}

func (c *Call) isOverridden(own *Class, word string) bool {
	return slices.ContainsFunc(c.AllClasses(), func(other *Class) bool {
		return other != own && len(NamedIn(other.Decl.Members, word, other)) > 0 && c.Derives(other, own.Decl)
	})
}

// MethodOfUnknown stands for a call on an object that is not known.
func (c *Call) MethodOfUnknown(unknown *value.Unknown) value.Value {
	if OnlyReadsArguments(c.Name) || IsLoggerMethod(c.Name) {
		c.observer.HandOver(c, unknown)
		return unknown
	}
	c.HandOver(unknown, c.Args)
	return unknown
}

// Ask calls a method.
func (c *Call) Ask(object *Ref, method string, args ...value.Value) value.Value {
	return (&Call{Frame: c.Frame, Name: method, Self: object, Args: args, At: c.At}).CallMethod()
}
