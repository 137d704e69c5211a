package cpp

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// A call is a function or method about to be applied, in its caller's frame.
type call struct {
	*frame
	name     string
	self     *ref
	args     []value.Value
	typeArgs []*ctype
	at       span
	// syntax is the argument list, if the call was written as one.
	syntax *node
}

// A functionName is the value of an expression that names a function.
type functionName struct {
	members []member
	at      span
}

func (v *functionName) Span() span { return v.at }

// arguments evaluates the items of an argument list or braced list.
func (f *frame) arguments(list *node) []value.Value {
	args := make([]value.Value, 0, len(list.Children()))
	for _, arg := range list.Children() {
		if arg.Kind == "parameter_pack_expansion" {
			args = append(args, f.expandPack(arg.Field("pattern"))...)
		} else {
			args = append(args, f.eval(arg))
		}
	}
	return args
}

func (f *frame) expandPack(pattern *node) []value.Value {
	var values []value.Value
	expanded := pattern.Any(func(n *node) bool {
		p, ok := f.local(n.Text).(*pack)
		if ok && n.Kind == "identifier" {
			for _, v := range p.values {
				f.scoped(func() {
					f.bind(n.Text, v)
					values = append(values, f.eval(pattern))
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

func (f *frame) evalCall(n *node) value.Value {
	callee := n.Field("function")
	switch callee.Kind {
	case "field_expression":
		return f.evalChain(n, f.eval)
	case "identifier", "qualified_identifier", "template_function", "primitive_type", "template_type", "type_identifier":
		if id := nameOf(callee); len(id.scopes) > 0 || f.local(id.last) == nil {
			return f.callNamed(id, n)
		}
	}
	target := f.eval(callee)
	return (&call{frame: f, name: "this function", args: f.arguments(n.Field("arguments")), at: n.At}).apply(target)
}

func (f *frame) callNamed(id name, n *node) value.Value {
	if program.IsLogging(id.last) && len(f.lookup(id)) == 0 {
		return f.logged(id.last, n)
	}
	c := &call{frame: f, name: id.last, args: f.arguments(n.Field("arguments")), typeArgs: f.typeArguments(id.arguments), at: n.At}
	c.syntax = n.Field("arguments")
	if f.Ended() {
		return void()
	}
	found := f.followUsing(f.lookup(id))
	if c.name == f.request.Register {
		return c.register(found)
	}
	if len(found) == 0 && len(id.scopes) == 0 {
		found = c.byArguments()
	}
	if len(found) > 0 && found[0].decl.Kind == program.Function {
		if owner := found[0].class; owner != nil {
			return c.ownMethod(owner, len(id.scopes) == 0)
		}
		if functions := f.merge(found); !c.meansLibrary(functions) {
			return c.overloaded(functions)
		}
	}
	if len(found) > 0 && found[0].decl.Kind == program.Variable {
		return c.apply(f.evalName(id))
	}
	if t := f.findType(id); t != nil {
		return f.construct(t, c.args, n.At)
	}
	if result := c.libraryFunction(id); result != nil {
		return result
	}
	return c.giveUp(value.Unknownf(n.At, "%s is not defined in the files that were read, nor is it a library function that is understood; if it is the project's, add its file to `files`", id))
}

// meansLibrary reports whether a call is to a library's function that the project overloads for types of its own.
func (c *call) meansLibrary(own []*function) bool {
	return slices.Contains([]string{"LexToString", "to_string", "swap", "Swap"}, c.name) &&
		!slices.ContainsFunc(own, func(fn *function) bool { return c.score(fn, false) > 0 })
}

// logged evaluates a call that logs or asserts. Only a condition that is checked in every build is run.
func (f *frame) logged(word string, n *node) value.Value {
	if args := n.Field("arguments").Children(); len(args) > 0 && (word == "check" || word == "checkf" || strings.HasPrefix(word, "verify") || strings.HasPrefix(word, "ensure")) {
		return f.eval(args[0])
	}
	return void()
}

// byArguments finds the functions in the namespaces of the arguments' classes.
func (c *call) byArguments() []member {
	if len(c.program.Named(c.name)) == 0 {
		return nil
	}
	var namespaces []string
	for _, arg := range c.args {
		if own := typeOf(c.load(arg)).class; own != nil {
			namespaces = append(namespaces, own.decl.Namespace)
		}
	}
	return c.nearest(c.program.Named(c.name), func(namespace string) bool { return slices.Contains(namespaces, namespace) })
}

// ownMethod calls a method that is named without an object.
func (c *call) ownMethod(owner *class, dispatch bool) value.Value {
	functions := c.resolve(owner, c.name)
	if c.self = c.this; c.self == nil || !dispatch || !slices.ContainsFunc(functions, isVirtual) {
		return c.overloaded(functions)
	}
	return c.method()
}

// apply calls a value.
func (c *call) apply(target value.Value) value.Value {
	return c.Each(c.load(target), func(v value.Value) value.Value {
		switch v := v.(type) {
		case *closure:
			return c.runClosure(v)
		case *functionName:
			named := *c
			if named.name = v.members[0].decl.Name; named.name == c.request.Register {
				return named.register(v.members)
			}
			return named.overloaded(c.merge(v.members))
		case ordering:
			if len(c.args) == 2 {
				return c.operate(v.operator, c.args[0], c.args[1], c.at)
			}
		case fieldName:
			return c.project(v)
		case pointer:
			return c.apply(v.target)
		case value.Null:
			c.Exit()
		case *value.Object:
			return (&call{frame: c.frame, name: "operator()", self: c.placeOf(v), args: c.args, at: c.at}).method()
		}
		return c.giveUp(unknownOf(v, c.at))
	})
}

// invoke calls a value with arguments, as a library does with a callback.
func (c *call) invoke(target value.Value, args ...value.Value) value.Value {
	return (&call{frame: c.frame, name: "this function", args: args, at: c.at}).apply(target)
}

// giveUp stands for a call that cannot be evaluated.
func (c *call) giveUp(cause *unknown) value.Value {
	args := c.args
	if c.self != nil {
		args = append(slices.Clip(args), c.self)
	}
	c.handOver(cause, args)
	return cause
}

// arg returns the value of an argument.
func (c *call) arg(i int) value.Value {
	if i >= 0 && i < len(c.args) {
		return c.load(c.args[i])
	}
	return void()
}

func (c *call) bool(truth bool) value.Value { return value.Bool{True: truth, At: c.at} }
func (c *call) int(n int) value.Value       { return integer{n: int64(n), at: c.at} }

// maybe returns a truth, or the reason why it is not known.
func (c *call) maybe(truth bool, cause *unknown) value.Value {
	if cause != nil {
		return cause
	}
	return c.bool(truth)
}
