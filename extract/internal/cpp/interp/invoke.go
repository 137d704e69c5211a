package interp

import (
	"slices"

	"audit/internal/source"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
)

// Run calls a function that has been chosen.
func (c *Call) Run(fn *Function) value.Value {
	switch {
	case fn.fault != nil:
		c.Ran[fn.Decl] = true
		c.observer.Skipped(&node{Text: fn.Decl.Name}, fn.fault)
		return c.GiveUp(fn.fault)
	case fn.Body == nil:
		return c.withoutBody(fn)
	}
	inner := c.FrameOf(fn.Member)
	if len(fn.Decl.TypeParams) > 0 {
		inner.bindTypes(c.deduced(fn))
		fn = combine(inner.readFunction(fn.Member), fn)
	}
	if fn.Class != nil && !fn.Static && c.Self != nil {
		inner.this = c.Self.as(fn.Class.Type).Constant(fn.Constant)
	}
	return inner.enter(fn, c)
}

// enter runs a call in this frame.
func (f *Frame) enter(fn *Function, c *Call) value.Value {
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(c.At); spent != nil {
		return spent
	}
	f.caller = c.Frame
	call := &eval.Frame{Code: code{fn.Body}, Callee: Callee{fn}, At: c.At, Args: make([]value.Value, len(c.Args))}
	for i, arg := range c.Args {
		call.Args[i] = f.Look(arg)
	}
	if f.this != nil {
		call.This = f.this.Get()
	}
	start := f.clock
	giveUp := func(unknown *value.Unknown) value.Value { return c.GiveUp(f.skip(fn.Body, unknown)) }
	result := f.Enter(call, func() value.Value { return f.runBody(fn, c) }, giveUp)
	if f.isLogging {
		f.calls = append(f.calls, loggedCall{frame: call, result: f.Look(result), start: start, end: f.clock})
	}
	return result
}

// code is a function's body, as the engine knows it.
type code struct{ body *node }

func (c code) Span() source.Span { return c.body.At }

// A Callee is the Callee of the engine's frames.
type Callee struct{ *Function }

// Span implements value.Value.
func (c Callee) Span() source.Span { return c.Body.At }

// runBody binds the parameters, and runs the body in this frame.
func (f *Frame) runBody(fn *Function, c *Call) value.Value {
	f.MarkRun(fn.Decl)
	for i, p := range fn.Params {
		var arg value.Value
		switch {
		case p.isPack:
			f.bind(p.Name, &pack{values: c.Args[min(i, len(c.Args)):], at: c.At})
			continue
		case i < len(c.Args):
			arg = c.Args[i]
		case p.Fallback != nil:
			arg = f.FrameOf(p.fallbackIn).Eval(p.Fallback)
		default:
			arg = value.Unknownf(c.At, "the argument %s is not known here", p.Name)
		}
		f.bind(p.Name, f.variable(f.pass(arg, p.Type, c.At), p.Type))
		if p.Type.Name == "[]" {
			f.deduceLength(p)
		}
	}
	f.result = fn.Result
	if f.this != nil && fn.Class != nil && fn.Decl.Name == fn.Class.Decl.Name {
		f.runInitializers(fn.initializers, c.At)
	}
	result := f.Body(Void(), func() { f.exec(fn.Body) })
	if spent := f.Heap.Budget.Spent(); spent != nil {
		return spent
	}
	return f.Typed(result, fn.Result)
}

// variable returns the place of a variable, given what pass returned for it.
func (f *Frame) variable(v value.Value, t *Type) value.Value {
	if t.Reference {
		return v
	}
	isConstant := t.Constant
	if t.Kind == KindAuto {
		t = StaticType(v)
	}
	place := f.Temporary(f.Load(v), t)
	place.ReadOnly = isConstant
	return place
}

// withoutBody stands for a function of which only the prototype is known.
func (c *Call) withoutBody(fn *Function) value.Value {
	unknown := c.noteUndefined(fn.Decl, c.At)
	args := slices.Clone(c.Args)
	for i, p := range fn.Params[:min(len(fn.Params), len(args))] {
		if !p.Type.Reference || p.Type.Constant {
			args[i] = ReadOnly(args[i])
		}
	}
	if c.Self != nil && !fn.Static {
		args = append(args, c.Self.Constant(fn.Constant))
	}
	c.HandOver(unknown, args)
	if fn.Result.Kind == KindBool || fn.Result.Kind == KindVoid {
		return unknown
	}
	return c.Typed(c.Opaque(fn.Result, unknown), fn.Result)
}

// deduced returns the arguments of a function template: those that are written, and those that the call's arguments show.
func (c *Call) deduced(fn *Function) []*Type {
	types := slices.Clone(c.TypeArgs)
	for _, name := range fn.Decl.TypeParams[min(len(types), len(fn.Decl.TypeParams)):] {
		types = append(types, undeduced(name))
	}
	var deduce func(pattern, given *Type)
	deduce = func(pattern, given *Type) {
		which := slices.Index(fn.Decl.TypeParams, pattern.Name)
		switch {
		case pattern.Kind != KindAuto && pattern.Kind == given.Kind:
			for i, arg := range pattern.Args {
				deduce(arg, given.Arg(i))
			}
		// Through T&& the type may be a reference, and T* looks like T.
		case which >= len(c.TypeArgs) && !pattern.rvalue && given.Kind > KindVoid && given.Name != "" && given.Name != "[]":
			types[which] = given.Plain()
		}
	}
	for i, p := range fn.Params[:min(len(fn.Params), len(c.Args))] {
		if !p.isPack && !p.Declaration.Any(func(n *node) bool { return n.Kind == "pointer_declarator" }) {
			deduce(p.Type, StaticType(c.Args[i]))
		}
	}
	return types
}

// deduceLength gives N its value in a parameter such as `T (&items)[N]`.
func (f *Frame) deduceLength(p Param) {
	p.Declaration.Any(func(n *node) bool {
		isLength := n.Role == "size" && slices.Contains(f.Decl.TypeParams, n.Text)
		if isLength {
			f.bind(n.Text, (&Call{Frame: f, At: p.Declaration.At}).Ask(f.PlaceOf(f.Local(p.Name)), "Num"))
		}
		return isLength
	})
}

func (m *Machine) noteUndefined(d *decl, at span) *value.Unknown {
	m.Undefined = append(m.Undefined, d)
	return value.Unknownf(at, "the definition of %s is not in the files that were read; add its file to `files`", d.Name)
}
