package walk

import (
	"slices"
)

// apply calls a value.
func (w *walker) apply(c *site, function value) value {
	target, ok := function.ref.(*closure)
	switch {
	case !ok:
		c.receiver, c.holder = function, nil
		return w.callUnknown(c)
	case target.fn != nil:
		return w.invoke(c, target.fn, target.frame, target.self)
	}
	c.receiver = target.self
	if found := w.overload(target.decls, c); len(found) > 0 {
		return w.enter(c, found[0])
	}
	return w.callUnknown(c)
}

// isWorthEntering reports whether a call is given something that the walk follows.
func (w *walker) isWorthEntering(c *site) bool {
	return c.receiver.isTracked() || c.receiver.kind == kindObject && w.registry != nil || slices.ContainsFunc(c.args, func(arg value) bool {
		switch arg.kind {
		case kindFunction, kindError:
			return true
		case kindList:
			return len(arg.items()) > 0
		case kindNull:
			return arg.read != 0 && w.IsCSharp
		case kindObject:
			return w.registry != nil || arg.object().failure.kind == kindError || arg.isTracked()
		}
		return arg.isTracked()
	})
}

func (w *walker) standsForAbsent(v value) bool {
	return v.read != 0 && w.keys[v.read-1].absent && (v.kind == kindNull || v.kind == kindText && v.text == "")
}

// callProject enters one of the project's functions, if that is worth it.
func (w *walker) callProject(c *site, isStatic bool) (value, bool) {
	callee := c.call.x
	if scope := w.scopeOf(callee); isStatic && (scope == nil || w.inheritance(w.frame.fn.decl.Scope, scope.text) >= 0) {
		c.receiver = w.frame.self
	}
	isWorthIt := w.isWorthEntering(c)
	// What stands in for an absent key may make a helper fail.
	getsAbsent := !isWorthIt && slices.ContainsFunc(c.args, w.standsForAbsent)
	if !isWorthIt && !getsAbsent && (len(c.args) > 0 || !isStatic) {
		return value{}, false
	}
	found := w.candidates(c, isStatic)
	if len(found) > 0 && found[0].Kind != Function {
		// A variable that holds a function.
		return w.apply(c, w.eval(callee)), true
	}
	switch found = w.overload(found, c); {
	case len(found) == 0:
		if isStatic {
			c.receiver = value{}
		}
		return value{}, false
	case getsAbsent:
		return w.enterAny(c, found).with(notPresenceTest), true
	case !isWorthIt:
		if code, _ := w.code(found[0]); code != nil && (code.returns.shape == listShape || code.returns.shape == textShape && w.registry != nil) {
			return w.constant(found[0]), true
		}
		return value{}, false
	case len(found) == 1:
		return w.enter(c, found[0]), true
	}
	return w.enterAny(c, found), true
}

// candidates returns what a callee's name may stand for.
func (w *walker) candidates(c *site, isStatic bool) []*Decl {
	callee := c.call.x
	if o := c.receiver.object(); o != nil && o.class != nil && w.scopeOf(callee) == nil {
		if found := w.members(c.name, o.class.text); len(found) > 0 {
			return found
		}
	}
	if isStatic {
		return w.meaningOf(callee, w.scopeOf(callee))
	}
	class := w.classOf(c.holder)
	if class != nil {
		// Any override may be the one that runs.
		return slices.Concat(w.members(c.name, class.text), slices.DeleteFunc(slices.Clone(c.name.decls), func(d *Decl) bool {
			return w.inheritance(d.Scope, class.text) <= 0
		}))
	}
	var found []*Decl
	for _, d := range c.name.decls {
		if d.Kind != Function || !w.isMember(d) {
			continue
		}
		if code, _ := w.code(d); w.IsCSharp && code != nil && len(code.params) > 0 && code.params[0].typ.isExtended {
			c.args, c.nodes = append([]value{c.receiver}, c.args...), append([]*node{c.holder}, c.nodes...)
			c.receiver, c.holder = value{}, nil
			return []*Decl{d}
		}
		found = append(found, d)
	}
	// Without a type, only a method that takes the payload is surely the project's own.
	if c.receiver.kind != kindUnknown || c.receiver.is(derivedFromMadeUp) || c.name.role == stores || !slices.ContainsFunc(c.args, value.holdsPayload) ||
		slices.ContainsFunc(found, func(d *Decl) bool { return d.Scope != found[0].Scope }) {
		return nil
	}
	return found
}

// classOf returns the project's class that an expression is declared to have, or nil.
func (w *walker) classOf(n *node) *name {
	switch n.op {
	case opLocal, opNew:
		return n.typ.class
	case opThis:
		return w.name(w.frame.fn.decl.Scope)
	case opDeref:
		return w.classOf(n.x)
	case opCall:
		if n.x.typ != nil && n.x.op != opLocal {
			return n.x.typ.class
		}
		if n.x.op == opMember && len(n.list) == 0 && len(n.x.name.decls) == 0 {
			return w.classOf(n.x.x)
		}
		return w.classOf(n.x)
	case opName, opMember:
		var found []*Decl
		if scope := w.scopeOf(n); n.op == opName || scope != nil {
			found = w.meaningOf(n, scope)
		} else if outer := w.classOf(n.x); outer != nil {
			found = w.members(n.name, outer.text)
		}
		if len(found) > 0 && found[0].Tokens != nil {
			if code, _ := w.code(found[0]); code != nil {
				return code.returns.class
			}
		}
	}
	return nil
}

// overload returns the functions that fit a call best, at most one for each class.
func (w *walker) overload(decls []*Decl, c *site) []*Decl {
	if len(decls) == 1 && decls[0].Kind == Function {
		return decls
	}
	var best []*Decl
	bestScore := -1
	for _, d := range decls {
		if d.Kind != Function {
			continue
		}
		code, _ := w.code(d)
		if code == nil {
			return []*Decl{d}
		}
		switch score := fit(code, c.args); {
		case score > bestScore:
			best, bestScore = []*Decl{d}, score
		case score == bestScore && score >= 0 && w.isMember(d) && !slices.ContainsFunc(best, func(other *Decl) bool { return other.Scope == d.Scope }):
			best = append(best, d)
		}
	}
	return best
}

// fit scores how well arguments suit a function. It is negative if they do not.
func fit(code *function, args []value) int {
	params := code.params
	if len(args) > len(params) && (len(params) == 0 || !params[len(params)-1].typ.isVariadic) {
		return -1
	}
	score := 100
	for i, p := range params {
		switch {
		case i >= len(args):
			// The default may be in a prototype.
			if p.fallback == nil {
				score -= 4
			}
		case args[i].kind == kindObject && args[i].object().class == nil && !p.typ.isJSON && !p.typ.isGeneric && !p.typ.holdsAny,
			args[i].kind == kindObject && args[i].object().class != nil && p.typ.isJSON,
			args[i].kind == kindText && p.typ.shape != textShape && !p.typ.isGeneric,
			args[i].kind == kindList && p.typ.shape == textShape:
			score -= 5
		case args[i].kind == kindObject && args[i].object().class == nil && !p.typ.isJSON:
			score--
		}
	}
	return max(score, 0)
}

func (w *walker) enter(c *site, d *Decl) value {
	code, err := w.code(d)
	if err != nil {
		w.giveUp(d.At, "%v", err)
		return value{}
	}
	self := c.receiver
	if self.object() == nil || self.object().class == nil {
		self = value{}
	}
	return w.invoke(c, code, nil, self)
}

// enterAny walks each of the methods that a virtual call may reach.
func (w *walker) enterAny(c *site, decls []*Decl) (result value) {
	if c.receiver.is(derivedFromMadeUp) {
		return w.callUnknown(c)
	}
	j, isTail := w.open(), w.tailCall == c.call
	for _, d := range decls {
		if w.rewind(&j); isTail {
			w.tailCall = c.call
		}
		if v := w.enter(c, d); !w.dead && j.arrived {
			result = w.join(result, v)
		} else if !w.dead {
			result = v
		}
		w.leave(&j)
	}
	w.merge(&j)
	return result
}

// invoke walks a function's body. A reference parameter is copied in and out.
func (w *walker) invoke(c *site, code *function, outer *frame, self value) value {
	if w.dead || w.avoids != nil && w.avoids(code) || !w.mayEnter(c, code) {
		return value{}
	}
	f := w.newFrame(code)
	f.outer, f.caller, f.self, f.isTail = outer, w.frame, self, w.tailCall == c.call
	before, reads, handler, inTest := w.flow, len(w.trace.Reads), w.handler, w.inTest
	if w.branchCall == c.call && slices.ContainsFunc(c.args, value.holdsPayload) {
		w.handler = code.at
	}
	w.frame, w.tailCall, w.inTest = f, nil, false
	w.depth++
	w.bind(c, f)
	f.exit = w.open()
	w.eval(code.body)
	w.returned(void, nil)
	w.merge(&f.exit)
	w.frame, w.inTest = f.caller, inTest
	w.depth--
	if w.missing, w.fallbackFor = before.missing, before.fallbackFor; len(w.trace.Reads) > reads {
		w.fallbackFor = 0
	}
	if f.result.kind == kindUnknown {
		// An answer that is an error on some paths only may be looked into by code that forgets which.
		w.record(f.result.ends()...)
	}
	if f.result.kind == kindBool && f.result.n == 0 {
		// A handler that passes the call on has not handled it.
		w.handler = handler
	}
	for i, p := range code.params[:min(len(code.params), len(c.nodes))] {
		switch v, argument := f.cells[i].value, c.nodes[i]; {
		case argument.op == opAddress && argument.x.op == opLocal && !p.typ.isConst && c.args[i].kind == kindUnknown:
			w.assign(argument, v.asUnknown())
		case (p.typ.isRef && !p.typ.isConst || w.IsCSharp && v.kind == kindList) && v != c.args[i]:
			w.assign(argument, v)
		}
	}
	if f.result.kind == kindSymbol && slices.ContainsFunc(c.args, func(arg value) bool { return arg.is(fromName) }) {
		return f.result.with(fromName)
	}
	return f.result
}

func (w *walker) mayEnter(c *site, code *function) bool {
	if w.depth >= maxDepth {
		w.giveUp(c.at, "calls nest deeper than %d levels here", maxDepth)
		return false
	}
	// A dispatcher may call itself with another name. Deeper recursion reads nothing new.
	const maxRuns = 2
	runs := 0
	for f := w.frame; f != nil; f = f.caller {
		if f.fn == code {
			runs++
		}
	}
	if runs >= maxRuns {
		c.forgetArguments(w)
	}
	return runs < maxRuns
}

func (w *walker) bind(c *site, f *frame) {
	params := f.fn.params
	for i, p := range params {
		var v value
		named := slices.IndexFunc(c.nodes, func(n *node) bool { return n.op == opField && n.name.text == p.name })
		switch {
		case named >= 0:
			v = c.args[named]
		case p.typ.isVariadic && w.IsCSharp && (len(c.args) != i+1 || c.args[i].kind != kindList):
			v = listValue(slices.Clone(c.args[min(i, len(c.args)):]))
		case i < len(c.args) && (i >= len(c.nodes) || c.nodes[i].op != opField):
			v = c.args[i]
		case p.fallback != nil && c.call != syntheticCall:
			v = w.eval(p.fallback)
		}
		if p.typ.isVariadic && !w.IsCSharp && slices.ContainsFunc(c.args[min(i+1, len(c.args)):], value.holdsPayload) {
			w.escape(c.at, "the payload is passed in a parameter pack")
		}
		f.cells[i] = cell{value: v, born: w.clock}
	}
}
