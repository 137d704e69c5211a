package cpp

import (
	"slices"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
)

// run calls a function that has been chosen.
func (c *call) run(fn *function) value.Value {
	switch {
	case fn.fault != nil:
		c.ran[fn.decl] = true
		if c.reaching[fn.decl] {
			c.noteGap(fn.fault)
		}
		return c.giveUp(fn.fault)
	case fn.body == nil:
		return c.withoutBody(fn)
	case c.isBesideThePoint(fn):
		c.handOver(c.self.get().(*value.Object).Escaped(), c.args)
		return void()
	}
	c.markRun(fn.decl)
	inner := c.frameOf(fn.member)
	if len(c.typeArgs) > 0 {
		inner.bindTypes(c.typeArgs)
		fn = combine(inner.readFunction(fn.member), fn)
	} else if len(fn.decl.TypeParams) > 0 {
		inner.bindTypes(c.deduced(fn))
	}
	if fn.class != nil && !fn.static && c.self != nil {
		inner.this = c.self.as(fn.class.typ)
	}
	if c.reaching[fn.decl] {
		inner.ending = c.endingOf(fn)
	}
	return inner.enter(fn, c)
}

// enter runs a call in this frame.
func (f *frame) enter(fn *function, c *call) value.Value {
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(c.at); spent != nil {
		return spent
	}
	call := &eval.Frame{Code: code{fn.body}, Callee: code{fn.body}, At: c.at, Args: make([]value.Value, len(c.args))}
	for i, arg := range c.args {
		call.Args[i] = f.peek(arg)
	}
	if f.this != nil {
		call.This = f.this.get()
	}
	return f.Enter(call, func() value.Value { return f.runBody(fn, c) }, func(cause *unknown) value.Value { return c.giveUp(f.skip(fn.body, cause)) })
}

// code is a function's body, as the engine knows it.
type code struct{ body *node }

func (c code) Span() span { return c.body.At }

// runBody binds the parameters, and runs the body in this frame.
func (f *frame) runBody(fn *function, c *call) value.Value {
	for i, p := range fn.params {
		var arg value.Value
		switch {
		case p.isPack:
			f.bind(p.name, &pack{values: c.args[min(i, len(c.args)):], at: c.at})
			continue
		case i < len(c.args):
			arg = c.args[i]
		case p.fallback != nil:
			arg = f.frameOf(p.fallbackIn).eval(p.fallback)
		default:
			arg = value.Unknownf(c.at, "the argument %s is not known here", p.name)
		}
		f.bind(p.name, f.variable(f.pass(arg, p.typ, c.at), p.typ))
		if p.typ.name == "[]" {
			f.deduceLength(p)
		}
	}
	f.result = fn.result
	if f.this != nil && fn.class != nil && fn.decl.Name == fn.class.decl.Name {
		f.runInitializers(fn.initializers, c.at)
	}
	result := f.Body(void(), func() { f.exec(fn.body) })
	if spent := f.Heap.Budget.Spent(); spent != nil {
		return spent
	}
	return result
}

// variable returns the place of a variable, given what pass returned for it.
func (f *frame) variable(v value.Value, t *ctype) value.Value {
	if t.reference {
		return v
	}
	place := f.temporary(v, t)
	place.readOnly = t.constant
	return place
}

// withoutBody stands for a function of which only the prototype is known.
func (c *call) withoutBody(fn *function) value.Value {
	cause := c.noteUndefined(fn.decl, c.at)
	args := slices.Clone(c.args)
	for i, p := range fn.params[:min(len(fn.params), len(args))] {
		if !p.typ.reference || p.typ.constant {
			args[i] = readOnly(args[i])
		}
	}
	if c.self != nil && !fn.static {
		args = append(args, c.self.constant(fn.constant))
	}
	c.handOver(cause, args)
	if fn.result.kind == kindBool || fn.result.kind == kindVoid {
		return cause
	}
	return c.opaque(fn.result, cause)
}
