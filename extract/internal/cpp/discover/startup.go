package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/models"
	"audit/extract/internal/eval"
	"audit/extract/internal/listing"
	"audit/internal/source"

	"audit/extract/internal/cpp/interp"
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
	callbacks []*interp.Closure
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
func (s *search) findReaching() (all []*decl, callers map[*decl][]*decl) {
	s.reaching, s.reachingNames = map[*decl]bool{}, map[string]bool{s.Request.Register: true}
	callers = map[*decl][]*decl{}
	byName := map[string][]*decl{}
	for words := []string{s.Request.Register}; len(words) > 0; words = words[1:] {
		word := words[0]
		for _, d := range s.Program.Mentioning(word) {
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
			if s.reaching[d] || !named && word != s.Request.Register {
				continue
			}
			s.reaching[d], all = true, append(all, d)
			if d.Kind == program.Function {
				byName[d.Name] = append(byName[d.Name], d)
			}
			if d.Kind == program.Function && d.Name != "main" && !s.reachingNames[d.Name] && !strings.HasPrefix(d.Name, "operator") {
				s.reachingNames[d.Name], words = true, append(words, d.Name)
			}
		}
	}
	return all, callers
}

// runStartUp runs the code that nothing in view calls, and then whatever it left out. It reports whether there was any.
func (s *search) runStartUp() bool {
	all, callers := s.findReaching()
	entries := slices.DeleteFunc(slices.Clone(all), func(d *decl) bool {
		return !d.Listed() || d.Kind == program.Function && d.Name == s.Request.Register
	})
	for _, d := range entries {
		if len(callers[d]) == 0 {
			s.runEntry(d, nil)
		}
	}
	for _, d := range slices.Backward(entries) {
		if s.Ran[d] {
			continue
		}
		var condition *unknown
		if owner := s.OwnerOf(d); (owner == nil || owner.Decl.Name != d.Name) && slices.ContainsFunc(callers[d], func(caller *decl) bool { return s.Ran[caller] }) {
			condition = value.Unknownf(d.At, "no call of %s was reached", d.Name)
		}
		s.runEntry(d, condition)
	}
	return len(entries) > 0
}

func (s *search) runEntry(d *decl, condition *unknown) {
	s.Renew()
	s.Revive()
	s.current, s.callbacks = s.Heap.NewObject(d.At), nil
	first := len(s.registrations)
	if d.Branch != nil {
		condition = interp.Undecided(d.Branch.Group)
	}
	s.enterAnywhere(d)
	s.Revive()
	// Running one may add more.
	for ; len(s.callbacks) > 0; s.callbacks = s.callbacks[1:] {
		if callback := s.callbacks[0]; !callback.Ran {
			s.When(value.Unknownf(callback.Span(), "no call of this lambda was reached"), func() {
				(&interp.Call{Frame: &callback.Home, At: callback.Span()}).RunClosure(callback)
			})
		}
	}
	if spent := s.Heap.Budget.Spent(); spent != nil {
		s.noteGap(spent)
	}
	for _, r := range s.registrations[first:] {
		r.settle(s.current, condition != nil)
	}
	s.current = nil
	s.Revive()
}

// enterAnywhere runs a declaration without a caller: its arguments and its object are unknown.
func (s *search) enterAnywhere(d *decl) value.Value {
	m := interp.Member{Decl: d, Class: s.OwnerOf(d)}
	f := s.FrameOf(m)
	s.MarkRun(d)
	s.inputs = nil
	switch {
	case d.Kind == program.Variable && (m.Class == nil || d.Static || d.Owner == nil):
		return s.DefineGlobal(m)
	case d.Kind == program.Variable:
		t, initializer := f.VariableSyntax()
		return f.Initial(t, initializer, d.At)
	}
	fn := s.FunctionOf(m)
	c := &interp.Call{Frame: f, Name: d.Name, At: d.At}
	s.ending = &ending{inLastCall: true}
	for _, p := range fn.Params {
		s.inputs = append(s.inputs, p.Declaration.At)
		c.Args = append(c.Args, f.PlaceOf(f.Opaque(p.Type.Plain(), value.Unknownf(p.Declaration.At, "this argument of %s is not known", d.Name))))
	}
	if m.Class != nil {
		c.Self = f.PlaceOf(f.NewObject(m.Class.Type, d.At))
		if d.Name != m.Class.Decl.Name {
			f.Escape(value.Unknownf(d.At, "the object that %s is called on is not known", d.Name), c.Self)
		}
	}
	defer func() { s.ending = nil }()
	return c.Run(fn)
}

type (
	node    = program.Node
	decl    = program.Decl
	span    = source.Span
	unknown = value.Unknown
)

// A search is one pass over a program, in search of its tools.
type search struct {
	*interp.Machine
	Request listing.Request
	startUp
	// ending is that of the running function, or nil.
	ending *ending
}

// A call is the interpreter's, as the search sees it.
type call struct {
	*interp.Call
	*startUp
	s       *search
	Request *listing.Request
}

func (s *search) call(c *interp.Call) *call { return &call{c, &s.startUp, s, &s.Request} }

func (s *search) callIn(m interp.Member) *call {
	return s.call(&interp.Call{Frame: s.FrameOf(m), At: m.Decl.At})
}

func newSearch(p *program.Program, request listing.Request, changeable map[span]*unknown) *search {
	s := &search{Request: request}
	s.Machine = interp.New(p, models.Library{Env: request.Assume.Env}, s, changeable)
	s.OnCall = s.onCall
	return s
}

func (s *search) onCall(frame *eval.Frame, run func() value.Value) value.Value {
	fn, outer := frame.Callee.(interp.Callee).Function, s.ending
	if s.canSkipCall(fn, frame) {
		s.MayThrow(frame.This.(*value.Object).Escaped())
		return interp.Void()
	}
	if s.reaching[fn.Decl] && !fn.IsLambda {
		s.ending = s.endingOf(fn)
	} else {
		s.ending = nil
	}
	result := run()
	s.ending = outer
	return result
}

func (s *search) Intercept(c *interp.Call, candidates []interp.Member) value.Value {
	if c.Name != s.Request.Register {
		return nil
	}
	return s.call(c).register(candidates)
}

func (s *search) Statement(f *interp.Frame, n *node, run func()) {
	if s.passesOver(n) {
		return
	}
	run()
	if n.Is("declaration") && s.watched != "" && declaresIn(n, s.watched) {
		s.sighted = append(s.sighted, f.Local(s.watched))
	}
}

func (s *search) Returning(f *interp.Frame, result value.Value) {
	if s.isGuard(f, result) {
		s.Exit()
	}
}

func (s *search) Made(callable value.Value) {
	if lambda, ok := callable.(*interp.Closure); ok && s.mayRegister(lambda.Syntax) {
		s.callbacks = append(s.callbacks, lambda)
	}
}

func (s *search) Skipped(n *node, cause *unknown) {
	if s.mayRegister(n) {
		s.noteGap(cause)
	}
}

func (s *search) IsStartingUp() bool { return s.current != nil }

// Initialize gives a registry that fills itself its tools whenever it is asked. Any other static registers on this path only.
func (s *search) Initialize(t *interp.Type, run func()) {
	if s.current != nil && len(s.MembersOf(t.Class, s.Request.Register)) == 0 {
		run()
		return
	}
	first := len(s.registrations)
	s.Heap.Aside(run)
	for _, r := range s.registrations[first:] {
		r.settled = true
	}
}

// HandOver takes unknown code to call those of its arguments that register tools.
func (s *search) HandOver(unknownCall *interp.Call, cause *unknown) (rest []value.Value) {
	for _, arg := range unknownCall.Args {
		c := &interp.Call{Frame: unknownCall.Frame, Name: "this callback", At: cause.At}
		switch callback := c.Look(arg).(type) {
		case *interp.Closure:
			if slices.Contains(s.callbacks, callback) && !callback.Ran {
				c.RunClosure(callback)
				continue
			}
		case *interp.FunctionName:
			for _, fn := range s.Overloads(callback.Members) {
				if s.current != nil && s.reaching[fn.Decl] && !s.Ran[fn.Decl] && fn.Class == nil {
					c.Run(fn)
				}
			}
		}
		rest = append(rest, arg)
	}
	return rest
}
