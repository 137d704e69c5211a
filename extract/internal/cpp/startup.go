package cpp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// startUp is the state of running the code that registers tools.
type startUp struct {
	// reaching holds the code that may lead to the `register` call, and reachingNames what it is called.
	reaching      map[*decl]bool
	reachingNames map[string]bool

	// current holds by name what the running entry point has registered on this path.
	current       *value.Object
	registrations []*registration
	// inputs are the unknowns that stand for the entry point's arguments.
	inputs    []span
	callbacks []*closure
	// gap says why there may be more tools.
	gap *unknown

	// watched names a local variable whose places are collected in sighted.
	watched string
	sighted []value.Value
}

func (s *startUp) noteGap(cause *unknown) { s.gap = cmp.Or(s.gap, cause) }

func (s *startUp) mayRegister(n *node) bool { return s.current != nil && usesAny(n, s.reachingNames) }

func usesAny(n *node, words map[string]bool) bool {
	return n.Any(func(n *node) bool { return len(n.Kids) == 0 && words[n.Text] && n.Role != "scope" })
}

// findReaching returns the code that may lead to the `register` call, callees before callers.
// The callers map holds, for each, the others that name it.
func (e *evaluator) findReaching() (all []*decl, callers map[*decl][]*decl) {
	e.reaching, e.reachingNames = map[*decl]bool{}, map[string]bool{e.request.Register: true}
	callers = map[*decl][]*decl{}
	byName := map[string][]*decl{}
	for words := []string{e.request.Register}; len(words) > 0; words = words[1:] {
		word := words[0]
		for _, d := range e.program.Mentioning(word) {
			code := d.Syntax()
			if d.Kind == program.Function && code.Fault == nil {
				code = &node{Kids: []*node{code.Field("body"), code.Child("field_initializer_list")}}
			}
			if !d.Defined || d.Syntax().Fault == nil && !usesAny(code, map[string]bool{word: true}) {
				continue
			}
			named := false
			for _, callee := range byName[word] {
				if callee != d && (callee.Distance(d) >= 0 || len(callee.Qualifier) > 0) {
					callers[callee], named = append(callers[callee], d), true
				}
			}
			if e.reaching[d] || !named && word != e.request.Register {
				continue
			}
			e.reaching[d], all = true, append(all, d)
			if d.Kind == program.Function {
				byName[d.Name] = append(byName[d.Name], d)
			}
			if d.Kind == program.Function && d.Name != "main" && !e.reachingNames[d.Name] && !strings.HasPrefix(d.Name, "operator") {
				e.reachingNames[d.Name], words = true, append(words, d.Name)
			}
		}
	}
	return all, callers
}

// runStartUp runs the code that nothing in view calls, and then whatever it left out. It reports whether there was any.
func (e *evaluator) runStartUp() bool {
	all, callers := e.findReaching()
	entries := slices.DeleteFunc(slices.Clone(all), func(d *decl) bool {
		return !d.Listed() || d.Kind == program.Function && d.Name == e.request.Register
	})
	for _, d := range entries {
		if len(callers[d]) == 0 {
			e.runEntry(d, nil)
		}
	}
	for _, d := range slices.Backward(entries) {
		if e.ran[d] {
			continue
		}
		var condition *unknown
		if owner := e.ownerOf(d); (owner == nil || owner.decl.Name != d.Name) && slices.ContainsFunc(callers[d], func(caller *decl) bool { return e.ran[caller] }) {
			condition = value.Unknownf(d.At, "no call of %s was reached", d.Name)
		}
		e.runEntry(d, condition)
	}
	return len(entries) > 0
}

func (e *evaluator) runEntry(d *decl, condition *unknown) {
	e.renew()
	e.Revive()
	e.current, e.callbacks = e.Heap.NewObject(d.At), nil
	first := len(e.registrations)
	if d.Branch != nil {
		condition = undecided(d.Branch.Group)
	}
	e.enterAnywhere(d)
	e.Revive()
	// Running one may add more.
	for ; len(e.callbacks) > 0; e.callbacks = e.callbacks[1:] {
		if callback := e.callbacks[0]; !callback.ran {
			e.When(value.Unknownf(callback.Span(), "no call of this lambda was reached"), func() {
				(&call{frame: &callback.home, at: callback.Span()}).runClosure(callback)
			})
		}
	}
	if spent := e.Heap.Budget.Spent(); spent != nil {
		e.noteGap(spent)
	}
	for _, r := range e.registrations[first:] {
		r.settle(e.current, condition != nil)
	}
	e.current = nil
	e.Revive()
}

// enterAnywhere runs a declaration without a caller: its arguments and its object are unknown.
func (e *evaluator) enterAnywhere(d *decl) value.Value {
	m := member{d, e.ownerOf(d)}
	f := e.frameOf(m)
	e.markRun(d)
	e.inputs = nil
	switch {
	case d.Kind == program.Variable && (m.class == nil || d.Static || d.Owner == nil):
		return e.defineGlobal(m)
	case d.Kind == program.Variable:
		t, initializer := f.variableSyntax()
		return f.initial(t, initializer, d.At)
	}
	fn := e.functionOf(m)
	c := &call{frame: f, name: d.Name, at: d.At}
	f.ending = &ending{inLastCall: true}
	for _, p := range fn.params {
		e.inputs = append(e.inputs, p.declaration.At)
		c.args = append(c.args, f.placeOf(f.opaque(p.typ.plain(), value.Unknownf(p.declaration.At, "this argument of %s is not known", d.Name))))
	}
	if m.class != nil {
		c.self = f.placeOf(f.newObject(m.class.typ, d.At))
		if d.Name != m.class.decl.Name {
			f.escape(value.Unknownf(d.At, "the object that %s is called on is not known", d.Name), c.self)
		}
	}
	return c.run(fn)
}

// handOver records that code which is not evaluated has been given some arguments.
// It is taken to call those that register tools.
func (f *frame) handOver(cause *unknown, args []value.Value) {
	var rest []value.Value
	for _, arg := range args {
		c := &call{frame: f, name: "this callback", at: cause.At}
		switch callback := f.peek(arg).(type) {
		case *closure:
			if slices.Contains(f.callbacks, callback) && !callback.ran {
				c.runClosure(callback)
				continue
			}
		case *functionName:
			for _, fn := range f.merge(callback.members) {
				if f.current != nil && f.reaching[fn.decl] && !f.ran[fn.decl] && fn.class == nil {
					c.run(fn)
				}
			}
		}
		rest = append(rest, arg)
	}
	f.escape(cause, rest...)
	f.MayThrow(cause)
}
