package interp

import (
	"slices"
	"strings"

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
	// syntax is the argument list, if the call was written as one.
	syntax *node
}

// A FunctionName is the value of an expression that names a function.
type FunctionName struct {
	Members []Member
	at      span
}

func (v *FunctionName) Span() span { return v.at }

// arguments evaluates the items of an argument list or braced list.
func (f *Frame) arguments(list *node) []value.Value {
	args := make([]value.Value, 0, len(list.Children()))
	for _, arg := range list.Children() {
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
	c.syntax = n.Field("arguments")
	if f.Ended() {
		return Void()
	}
	found := f.followUsing(f.lookup(id))
	if result := f.observer.Intercept(c, found); result != nil {
		return result
	}
	if len(found) == 0 && len(id.Scopes) == 0 {
		found = c.ByArguments()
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
		return f.Construct(t, c.Args, n.At)
	}
	if result := f.library.Function(c, id); result != nil {
		return result
	}
	return c.GiveUp(value.Unknownf(n.At, "%s is not defined in the files that were read, nor is it a library function that is understood; if it is the project's, add its file to `files`", id))
}

// meansLibrary reports whether a call is to a library's function that the project overloads for types of its own.
func (c *Call) meansLibrary(own []*Function) bool {
	return slices.Contains([]string{"LexToString", "to_string", "swap", "Swap"}, c.Name) &&
		!slices.ContainsFunc(own, func(fn *Function) bool { return c.score(fn, false) > 0 })
}

// logged evaluates a call that logs or asserts. Only a condition that is checked in every build is run.
func (f *Frame) logged(word string, n *node) value.Value {
	if args := n.Field("arguments").Children(); len(args) > 0 && (word == "check" || word == "checkf" || strings.HasPrefix(word, "verify") || strings.HasPrefix(word, "ensure")) {
		return f.Eval(args[0])
	}
	return Void()
}

// ByArguments finds the functions in the namespaces of the arguments' classes.
func (c *Call) ByArguments() []Member {
	if len(c.Program.Named(c.Name)) == 0 {
		return nil
	}
	var namespaces []string
	for _, arg := range c.Args {
		if own := TypeOf(c.Load(arg)).Class; own != nil {
			namespaces = append(namespaces, own.Decl.Namespace)
		}
	}
	return c.nearest(c.Program.Named(c.Name), func(namespace string) bool { return slices.Contains(namespaces, namespace) })
}

// ownMethod calls a method that is named without an object.
func (c *Call) ownMethod(owner *Class, dispatch bool) value.Value {
	functions := c.Methods(owner, c.Name)
	if c.Self = c.this; c.Self == nil || !dispatch || !slices.ContainsFunc(functions, isVirtual) {
		return c.overloaded(functions)
	}
	return c.CallMethod()
}

// apply calls a value.
func (c *Call) apply(target value.Value) value.Value {
	return c.Each(c.Load(target), func(v value.Value) value.Value {
		switch v := v.(type) {
		case *Closure:
			return c.RunClosure(v)
		case *FunctionName:
			named := *c
			named.Name = v.Members[0].Decl.Name
			if result := c.observer.Intercept(&named, v.Members); result != nil {
				return result
			}
			return named.overloaded(c.Overloads(v.Members))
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
func (c *Call) GiveUp(cause *unknown) value.Value {
	args := c.Args
	if c.Self != nil {
		args = append(slices.Clip(args), c.Self)
	}
	c.HandOver(cause, args)
	return cause
}

// Arg returns the value of an argument.
func (c *Call) Arg(i int) value.Value {
	if i >= 0 && i < len(c.Args) {
		return c.Load(c.Args[i])
	}
	return Void()
}

func (c *Call) Bool(truth bool) value.Value { return value.Bool{True: truth, At: c.At} }

func (c *Call) Int(n int) value.Value { return Integer{N: int64(n), At: c.At} }

// Maybe returns a truth, or the reason why it is not known.
func (c *Call) Maybe(truth bool, cause *unknown) value.Value {
	if cause != nil {
		return cause
	}
	return c.Bool(truth)
}
