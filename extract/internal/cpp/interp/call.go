package interp

import (
	"slices"
	"strings"

	"audit/internal/source"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// A Call is a function or method about to be applied, in its caller's frame.
type Call struct {
	*Frame
	Name     string
	Self     *Ref
	Args     []value.Value
	TypeArgs []*Type
	At       span
}

// A FunctionName is the value of an expression that names a function.
type FunctionName struct {
	Members []Member
	at      span
}

// Span implements value.Value.
func (v *FunctionName) Span() source.Span { return v.at }

// arguments evaluates the items of an argument list or braced list.
func (f *Frame) arguments(list *node) []value.Value {
	if list.Is("argument_list") {
		return f.unsequenced(list.Kids, list.At)
	}
	return f.inSequence(list.Children())
}

func (f *Frame) inSequence(operands []*node) []value.Value {
	args := make([]value.Value, 0, len(operands))
	for _, arg := range operands {
		if arg.Kind == "parameter_pack_expansion" {
			args = append(args, f.expandPack(arg.Field("pattern"))...)
		} else {
			args = append(args, f.Eval(arg))
		}
	}
	return args
}

func (f *Frame) expandPack(pattern *node) []value.Value {
	var values []value.Value
	expanded := pattern.Any(func(n *node) bool {
		p, ok := f.Local(n.Text).(*pack)
		if ok && n.Kind == "identifier" {
			for _, v := range p.values {
				f.scoped(func() {
					f.bind(n.Text, v)
					values = append(values, f.Eval(pattern))
				})
			}
		}
		return ok && n.Kind == "identifier"
	})
	if !expanded {
		return []value.Value{value.Unknownf(pattern.At, "this pack is not known")}
	}
	return values
}

func (f *Frame) evalCall(n *node) value.Value {
	callee := n.Field("function")
	switch callee.Kind {
	case "field_expression":
		return f.evalChain(n, f.Eval)
	case "identifier", "qualified_identifier", "template_function", "primitive_type", "template_type", "type_identifier":
		if id := NameOf(callee); len(id.Scopes) > 0 || f.Local(id.Last) == nil {
			return f.callNamed(id, n)
		}
	}
	target := f.Eval(callee)
	return (&Call{Frame: f, Name: "this function", Args: f.arguments(n.Field("arguments")), At: n.At}).apply(target)
}

func (f *Frame) callNamed(id Name, n *node) value.Value {
	if program.IsLogging(id.Last) && len(f.lookup(id)) == 0 {
		return f.logged(id.Last, n)
	}
	c := &Call{Frame: f, Name: id.Last, Args: f.arguments(n.Field("arguments")), TypeArgs: f.TypeArguments(id.Arguments), At: n.At}
	if f.Ended() {
		return Void()
	}
	found := f.followUsing(f.lookup(id))
	// A class is offered when it is constructed.
	if len(found) == 0 || found[0].Decl.Kind != program.Class {
		if result := f.observer.Intercept(c, found); result != nil {
			return result
		}
	}
	if len(id.Scopes) == 0 && (len(found) == 0 || found[0].Decl.Kind == program.Function && found[0].Class == nil) {
		found = union(found, c.ByArguments())
	}
	if len(found) > 0 && found[0].Decl.Kind == program.Function {
		if owner := found[0].Class; owner != nil {
			return c.ownMethod(owner, len(id.Scopes) == 0)
		}
		if functions := f.Overloads(found); !c.meansLibrary(functions) {
			return c.overloaded(functions)
		}
	}
	if len(found) > 0 && found[0].Decl.Kind == program.Variable {
		return c.apply(f.evalName(id))
	}
	if t := f.FindType(id); t != nil {
		return f.Typed(f.Construct(t, c.Args, n.At), t)
	}
	if result := f.library.Function(c, id); result != nil {
		return f.computed(result)
	}
	return c.GiveUp(value.Unknownf(n.At, "%s is not defined in the files that were read, nor is it a library function that is understood; "+
		"if it is the project's, add its file to `files`", id))
}

// meansLibrary reports whether a call is to a library's function that the project overloads for types of its own.
func (c *Call) meansLibrary(own []*Function) bool {
	return slices.Contains([]string{"LexToString", "to_string", "swap", "Swap"}, c.Name) && len(c.viable(own)) == 0
}

// logged evaluates a call that logs or asserts. Only a condition that is checked in every build is run.
func (f *Frame) logged(word string, n *node) value.Value {
	args := n.Field("arguments")
	if len(args.Children()) > 0 && (word == "check" || word == "checkf" || strings.HasPrefix(word, "verify") || strings.HasPrefix(word, "ensure")) {
		return f.Eval(args.Kids[0])
	}
	if unknown := value.Unknownf(n.At, "the arguments of %s are not evaluated; move what has an effect out of them", word); hasEffect(args) {
		f.skip(args, unknown)
	} else {
		f.observer.Skipped(args, unknown)
	}
	return Void()
}

// hasEffect reports whether code plainly changes a variable.
func hasEffect(code *node) bool {
	return code.Any(func(n *node) bool {
		return n.Kind == "assignment_expression" || n.Kind == "update_expression" || n.Kind == "field_identifier" && ChangesContainer(n.Text)
	})
}

// computed gives the result of a library's function its type. Only a literal is a bare string.
func (f *Frame) computed(result value.Value) value.Value {
	if _, isText := value.Options(result)[0].(value.String); isText {
		return f.Typed(result, StringType)
	}
	return result
}

func union(a, b []Member) []Member {
	return append(slices.Clip(a), slices.DeleteFunc(b, func(m Member) bool { return slices.Contains(a, m) })...)
}

// ByArguments finds the functions in the namespaces of the arguments' types.
func (c *Call) ByArguments() (found []Member) {
	for _, arg := range c.Args {
		var d *decl
		if v := c.Look(arg); IsInteger(v) {
			d = StaticType(v).Enum
		} else if own := TypeOf(v).Class; own != nil {
			d = own.Decl
		}
		if d == nil {
			continue
		}
		seen, unseen := c.candidates(d.Namespace, c.Name, func(namespace string) bool { return namespace == d.Namespace })
		found = union(found, slices.DeleteFunc(withDefinitions(seen, unseen), func(m Member) bool { return m.Decl.Kind != program.Function }))
	}
	return found
}

// ownMethod calls a method that is named without an object.
func (c *Call) ownMethod(owner *Class, dispatch bool) value.Value {
	if c.Self = c.this; c.Self != nil && dispatch && TypeOf(c.Self.Get()).Class != nil {
		return c.virtually(c.Methods(owner, c.Name))
	}
	return c.overloaded(c.Methods(owner, c.Name))
}

// apply calls a value.
func (c *Call) apply(target value.Value) value.Value {
	return c.Each(c.Load(target), func(v value.Value) value.Value {
		switch v := v.(type) {
		case *Closure:
			if t := StaticType(target); t.Kind == KindFunction && t.Arg(0).Arg(0).isNumber() {
				return c.Convert(c.RunClosure(v), t.Arg(0).Arg(0), c.At)
			}
			return c.RunClosure(v)
		case *FunctionName:
			named := *c
			named.Name = v.Members[0].Decl.Name
			if result := c.observer.Intercept(&named, v.Members); result != nil {
				return result
			}
			if functions := c.Overloads(v.Members); len(functions) == 1 || !IsRef(target) {
				return named.overloaded(functions)
			}
			return c.GiveUp(value.Unknownf(v.at, "it is not known which overload of %s is meant", named.Name))
		case Ordering:
			if len(c.Args) == 2 {
				return c.Operate(v.Operator, c.Args[0], c.Args[1], c.At)
			}
		case fieldName:
			return c.project(v)
		case Pointer:
			return c.apply(v.Target)
		case value.Null:
			c.Exit()
		case *value.Object:
			return (&Call{Frame: c.Frame, Name: "operator()", Self: c.PlaceOf(v), Args: c.Args, At: c.At}).CallMethod()
		}
		return c.GiveUp(UnknownOf(v, c.At))
	})
}

// Invoke calls a value with arguments, as a library does with a callback.
func (c *Call) Invoke(target value.Value, args ...value.Value) value.Value {
	return (&Call{Frame: c.Frame, Name: "this function", Args: args, At: c.At}).apply(target)
}

// GiveUp stands for a call that cannot be evaluated.
func (c *Call) GiveUp(unknown *value.Unknown) value.Value {
	args := c.Args
	if c.Self != nil {
		args = append(slices.Clip(args), c.Self)
	}
	c.HandOver(unknown, args)
	return unknown
}

// Arg returns the value of an argument.
func (c *Call) Arg(i int) value.Value {
	if i >= 0 && i < len(c.Args) {
		return c.Load(c.Args[i])
	}
	return Void()
}

// Bool returns a truth at the place of the call.
func (c *Call) Bool(truth bool) value.Value { return value.Bool{True: truth, At: c.At} }

// Int returns an int at the place of the call.
func (c *Call) Int(n int) value.Value { return NewInteger(int64(n), IntType, c.At) }

// Maybe returns a truth, or the reason why it is not known.
func (c *Call) Maybe(truth bool, unknown *value.Unknown) value.Value {
	if unknown != nil {
		return unknown
	}
	return c.Bool(truth)
}

// Proceed runs a call that the observer has intercepted.
func (c *Call) Proceed(candidates []Member) value.Value {
	if c.Self != nil {
		return c.CallMethod()
	} else if candidates[0].Class != nil {
		return c.ownMethod(candidates[0].Class, true)
	}
	return c.overloaded(c.Overloads(candidates))
}
