package cpp

import (
	"slices"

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
		c.handOver(c.self.get().(*value.Object).Distrusted(), c.args)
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

// maxUnsureRecursion bounds how often a function calls itself on an unknown condition.
const maxUnsureRecursion = 12

// An activation is the innermost running call of a function.
type activation struct {
	// unsure counts the calls of it that lie behind a further unknown condition.
	splits, unsure int
	isSet          bool
}

// enter binds the parameters, and runs the body in this frame.
func (f *frame) enter(fn *function, c *call) value.Value {
	defer f.heap.Budget.Leave()
	if spent := f.heap.Budget.Enter(c.at); spent != nil {
		return spent
	}
	outer := f.running[fn.body]
	own := activation{splits: f.splits, unsure: outer.unsure, isSet: true}
	if outer.isSet && f.splits > outer.splits {
		own.unsure++
	}
	if own.unsure > maxUnsureRecursion || own.unsure > 1 && slices.ContainsFunc(c.args, func(arg value.Value) bool { return isUnknown(f.peek(arg)) }) {
		return c.giveUp(f.skip(fn.body, value.Unknownf(c.at, "it is not known when this recursion ends")))
	}
	f.running[fn.body] = own
	defer func() { f.running[fn.body] = outer }()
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
	f.result, f.returns = fn.result, f.newExit()
	if f.this != nil && fn.class != nil && fn.decl.Name == fn.class.decl.Name {
		f.runInitializers(fn.initializers, c.at)
	}
	f.exec(fn.body)
	result := f.arrive(f.returns, void())
	if spent := f.heap.Budget.Spent(); spent != nil {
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
