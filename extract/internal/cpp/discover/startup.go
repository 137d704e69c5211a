package discover

import (
	"maps"
	"math"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
)

// startUp is the state of running the code that registers tools, or fills what they read.
type startUp struct {
	// running is the innermost function. It is nil before and after start-up.
	running *activation
	// entry is the running entry point.
	entry *entry
	// isProgram is set when the surface's own files have an entry point, so that what nothing calls does
	// not run. hasEntry is also set for one in another file, which fills a static.
	isProgram, hasEntry bool
	// registering is the part of the call graph that may lead to a registration.
	registering map[*decl]bool
	callbacks   []*callback
	// uncalled holds the functions that would register tools, if something called them.
	uncalled []*decl
	// renewed holds the statements that have had a budget of their own.
	renewed map[*node]bool
}

// A callback is a lambda or a function that matters, and that has been named without being called.
type callback struct {
	lambda   *interp.Closure
	function *decl
	// isHandedOver is set when unknown code has it on every path, and isCalled when that is sure to call it.
	isHandedOver, isCalled bool
}

// mayRegisterOrWrite reports whether start-up code may lead to a registration or a write.
func (s *search) mayRegisterOrWrite(code *node) bool {
	return s.IsStartingUp() && code.Any(s.isRelevantName)
}

func (s *search) isRelevantName(n *node) bool {
	return isName(n) && n.Text != "" && (n.Text == s.request.Register || s.calls.byName[n.Text] != nil || s.writes[n])
}

// planStartUp finds the code that start-up must run. It reports whether that took further files, so that the pass is void.
func (s *search) planStartUp() (again bool, err error) {
	var registering []*decl
	if s.request.Register != "" {
		registering = s.usersOf(s.request.Register)
	}
	s.calls = s.callGraphOf(slices.Concat(registering, s.writers), math.MaxInt)
	s.registering = s.calls.transitiveCallers(registering)
	own := slices.DeleteFunc(slices.Clone(s.calls.order), func(d *decl) bool { return !d.Listed() || !s.registering[d] })
	hasMain := slices.ContainsFunc(s.Program.Named("main"), func(d *decl) bool { return isMain(d) && d.Listed() && d.Branch == nil })
	wanted := s.calls.transitiveCallers(s.writers)
	if s.isProgram = hasMain || slices.ContainsFunc(own, s.isEntry); s.isProgram {
		maps.Copy(wanted, s.calls.transitiveCallers(own))
	}
	if again, err = s.loadCallers(s.calls, wanted); again || err != nil {
		return again, err
	}
	// What other files register is the business of other surfaces.
	s.calls.order = slices.DeleteFunc(s.calls.order, func(d *decl) bool {
		return !d.Listed() && (!wanted[d] || hasMain && isMain(d)) || d.Kind == program.Function && d.Name == s.request.Register
	})
	if s.hasEntry = s.isProgram || slices.ContainsFunc(s.calls.order, s.isEntry); !s.isProgram {
		err = s.findUncalled(own)
	}
	return false, err
}

// findUncalled handles a surface without an entry point. If the program around it calls some of its functions, it runs no others.
func (s *search) findUncalled(own []*decl) error {
	words, isCalled := map[string]bool{}, false
	own = slices.DeleteFunc(own, func(d *decl) bool {
		isCalled = isCalled || slices.ContainsFunc(s.calls.callers[d], func(caller *decl) bool { return !caller.Listed() })
		return d.Kind != program.Function || len(s.calls.callers[d]) > 0 || s.isExternal(d) || !slices.Equal(s.wordsFor(d), []string{d.Name}) ||
			d.Name == s.request.Register
	})
	for _, d := range own {
		words[d.Name] = true
	}
	if len(own) < 2 && !isCalled {
		return nil
	}
	used, hasEntry, err := s.Program.UsedElsewhere(words, slices.Concat(mainNames(), []string{"StartupModule"}))
	if hasEntry && (isCalled || slices.ContainsFunc(own, func(d *decl) bool { return used[d.Name] })) {
		s.uncalled = slices.DeleteFunc(own, func(d *decl) bool { return used[d.Name] })
		dead := s.calls.transitiveCallees(func(d *decl) bool { return slices.Contains(s.uncalled, d) })
		live := s.calls.transitiveCallees(func(d *decl) bool { return !dead[d] })
		s.calls.order = slices.DeleteFunc(s.calls.order, func(d *decl) bool { return !live[d] })
	}
	return err
}

// runStartUp runs the initializers and the entry points. Without an entry point the code
// is a library, and each function that nothing in view calls stands for one.
func (s *search) runStartUp() {
	runAll := func(test func(*decl) bool) {
		for _, d := range s.calls.order {
			if !s.Ran[d] && d.Name != "~" && test(d) {
				s.runEntry(d, nil)
			}
		}
	}
	runAll(func(d *decl) bool { return s.isInitializer(d) || s.isSingletonAccessor(d) })
	runAll(func(d *decl) bool { return s.isEntry(d) && !isMain(d) })
	runAll(isMain)
	isOwn := func(d *decl) bool { return s.registering[d] && d.Listed() }
	isUncalled := func(d *decl) bool {
		return isOwn(d) && !slices.ContainsFunc(s.calls.callers[d], func(caller *decl) bool { return caller.Listed() || s.Ran[caller] })
	}
	runAll(func(d *decl) bool { return isUncalled(d) && (!s.isProgram || s.isExternal(d)) })
	s.runCallbacks()
	for _, d := range slices.Backward(s.calls.order) {
		switch owner := s.OwnerOf(d); {
		case s.Ran[d] || !isOwn(d) || d.Name == "~":
		case strings.HasPrefix(d.Name, "operator"):
			s.noteUnknownRest(value.Unknownf(d.At, "the uses of this operator, which registers tools, were not found"))
		case s.isProgram && isUncalled(d) && d.Syntax().Fault == nil:
			s.uncalled = append(s.uncalled, d)
		case s.isProgram && !isUncalled(d):
		case (owner == nil || owner.Decl.Name != d.Name) && slices.ContainsFunc(s.calls.callers[d], func(caller *decl) bool { return s.Ran[caller] }):
			s.runEntry(d, value.Unknownf(d.At, "no call of %s was reached", d.Name))
		default:
			s.runEntry(d, nil)
		}
	}
	s.runCallbacks()
}

// runCallbacks runs those that no call has reached. Unknown code may or may not call
// what it was handed, unless nothing else registers a tool.
func (s *search) runCallbacks() {
	areAll := len(s.registrations) == 0
	// Running one may add more.
	for ; len(s.callbacks) > 0; s.callbacks = s.callbacks[1:] {
		waiting, condition := s.callbacks[0], &value.Unknown{Reason: "no call of this callback was reached"}
		if condition.At = waiting.span(); waiting.isCalled || waiting.isHandedOver && areAll {
			condition = nil
		}
		if waiting.lambda != nil && !waiting.lambda.Ran {
			s.runUnit(waiting.lambda.Home.Decl, condition, func() {
				(&interp.Call{Frame: &waiting.lambda.Home, At: waiting.span()}).RunClosure(waiting.lambda)
			})
		} else if waiting.lambda == nil && !s.Ran[waiting.function] {
			s.runEntry(waiting.function, condition)
		}
	}
}

func (c *callback) span() span {
	if c.lambda != nil {
		return c.lambda.Span()
	}
	return c.function.At
}

func (s *search) runEntry(d *decl, condition *value.Unknown) {
	if d.Branch != nil {
		condition = interp.Undecided(d.Branch.Group)
	}
	s.runUnit(d, condition, func() { s.untilServing(func() { s.callWithUnknowns(d) }) })
}

// runUnit runs some code of a declaration as a part of start-up, on a condition unless that is nil.
func (s *search) runUnit(d *decl, condition *value.Unknown, run func()) {
	s.Renew()
	s.entry = &entry{decl: d, hasSideEffect: s.Heap.NewCell(value.Bool{})}
	s.within(&activation{isOwn: d.Listed()}, func() {
		s.When(condition, func() {
			if thrown := s.Attempt(run); thrown != nil && thrown.Certain && condition == nil {
				s.noteUnknownRest(listing.StartUpFails(thrown.At, "this throws whenever the server starts, so it serves no tool; fix or catch it"))
			}
		})
	})
	if s.ResumePath() {
		s.noteUnknownRest(value.Unknownf(d.At, "every path through %s throws or exits before the server starts", d.Name))
	}
	s.noteUnknownRest(s.Heap.Budget.Spent())
}

// callWithUnknowns runs a declaration without a caller: its arguments and its object are unknown.
func (s *search) callWithUnknowns(d *decl) value.Value {
	m := s.memberOf(d)
	c := s.callIn(m)
	s.MarkRun(d)
	switch {
	case d.Kind == program.Variable && s.isInitializer(d):
		return s.DefineGlobal(m)
	case d.Kind == program.Variable:
		t, initializer := c.VariableSyntax()
		return c.Initial(t, initializer, d.At)
	}
	fn := s.FunctionOf(m)
	for _, p := range fn.Params {
		unknown := value.Unknownf(p.Declaration.At, "this argument of %s is not known", d.Name)
		if unknown.IsSetting = isMain(d); unknown.IsSetting {
			unknown.Reason = "it comes from the command line; state that under `assume`"
		} else if s.entry != nil {
			s.entry.inputs = append(s.entry.inputs, unknown.At)
		}
		c.Args = append(c.Args, c.Temporary(c.Opaque(p.Type.Plain(), unknown), p.Type.Plain()))
	}
	if args := s.request.Assume.Args; args != nil && d.Name == "main" && len(c.Args) >= 2 {
		argv := s.NewArray(&interp.Type{Kind: interp.KindList, Name: "[]", Args: []*interp.Type{interp.CStringType}}, d.At,
			value.Unknownf(d.At, "the program's own name is not known"))
		for _, arg := range args {
			argv.Append(s.Heap, value.Item{Value: value.String{Text: arg, At: d.At}})
		}
		argv.Append(s.Heap, value.Item{Value: value.Null{At: d.At}})
		c.Args[0], c.Args[1] = c.Int(1+len(args)), s.PlaceOf(argv)
	}
	if m.Class != nil {
		c.Self = s.PlaceOf(s.NewObject(m.Class.Type, d.At))
		if d.Name != m.Class.Decl.Name {
			c.Escape(value.Unknownf(d.At, "the object that %s is called on is not known", d.Name), c.Self)
		}
	}
	return c.Run(fn)
}
