package discover

import (
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
)

// Start-up is run up to its last statement that matters, and the tools are read in the state
// at that point. What follows, such as the server's own loop, is not run.

// An entry is the running entry point.
type entry struct {
	decl *decl
	// inputs are the places of the unknowns that stand for its arguments.
	inputs []span
	// hasSideEffect is true on the paths that have registered a tool or written a static.
	hasSideEffect *value.Cell
	// serve and idle stop a path, of which the second kind may never start the server.
	serve, idle func()
	// sawServer is set once a path has stopped before code that names the server.
	sawServer bool
}

// An activation is a running function.
type activation struct {
	outer    *activation
	function *interp.Function
	// statement is the innermost one that it has begun.
	statement *node
	// marks is nil unless nothing matters after the function has returned.
	marks map[*node]mark
	// isOwn is set within the surface's own files, and within what those call.
	isOwn bool
	// failureEnds is set when the program gives up if the function returns false.
	failureEnds bool
}

// A mark says how a statement stands to the end of start-up.
type mark struct {
	isAfter, givesUp bool
	// isTail is set when the program ends after the statement.
	isTail bool
	// lastCall names the function that the statement calls, if nothing matters after that.
	lastCall string
}

func (a *activation) inner(fn *interp.Function) *activation {
	return &activation{outer: a, function: fn, isOwn: a.isOwn || fn != nil && fn.Decl.Listed()}
}

func (s *search) within(a *activation, run func()) {
	outer := s.running
	s.running = a
	run()
	s.running = outer
}

// untilServing runs an entry point. Paths on which it does nothing do not count, if it is seen that they serve nothing.
func (s *search) untilServing(run func()) {
	e, before, hasServed := s.entry, len(s.registrations), false
	s.Until(func(serve func()) {
		e.serve = func() { hasServed = true; serve() }
		s.Until(func(idle func()) {
			e.idle = idle
			run()
			s.stop(false)
		})
		if hasServed && (e.sawServer || before == 0 && len(s.registrations) > 0) {
			s.Exit()
		}
	})
}

// stop ends start-up on this path.
func (s *search) stop(mayServe bool) {
	e := s.entry
	if s.Ended() || mayServe && len(s.callbacks) > 0 && s.isAhead(s.callsValue) {
		return
	}
	startsServer := mayServe && s.Split() && s.isServerAhead()
	if e.sawServer = e.sawServer || startsServer; startsServer || e.hasSideEffect.Get() != value.Value(value.Bool{}) {
		e.serve()
	} else {
		e.idle()
	}
}

func (s *search) onCall(frame *eval.Frame, run func() value.Value) (result value.Value) {
	fn, outer := frame.Callee.(interp.Callee).Function, s.running
	if outer == nil {
		return run()
	}
	if s.canSkipCall(fn, frame) {
		s.MayThrow(frame.This.(*value.Object).Escaped())
		return interp.Void()
	}
	a := outer.inner(fn)
	if s.calls.decls[fn.Decl] && !fn.IsLambda {
		isEntry := outer.outer == nil && fn.Decl == s.entry.decl && s.entry.serve != nil
		if isEntry || outer.marks[outer.statement].lastCall == fn.Decl.Name {
			a.marks = map[*node]mark{}
			s.markEnd(a.marks, fn.Body, isEntry && isMain(fn.Decl) || outer.marks[outer.statement].isTail)
		}
		a.failureEnds = outer.givesUpOnFalse()
	}
	s.within(a, func() { result = run() })
	return result
}

// canSkipCall reports whether start-up code can do without a method: it registers nothing, has no
// result, and nothing is known of its object. What it does to statics is found by findWriters.
func (s *search) canSkipCall(fn *interp.Function, frame *eval.Frame) bool {
	object, ok := frame.This.(*value.Object)
	if !ok || object.Escaped() == nil || fn.IsLambda || s.calls.decls[fn.Decl] && !removesTools(fn.Decl.Name) {
		return false
	}
	if removesTools(fn.Decl.Name) {
		s.noteUnknownRest(value.Unknownf(frame.At, "%s may take a tool away, and %s", fn.Decl.Name, object.Escaped().Reason))
	}
	for i, v := range frame.Args {
		if !interp.IsUnknown(v) && (!interp.IsKnownScalar(v) || i >= len(fn.Params) || fn.Params[i].Type.Reference && !fn.Params[i].Type.Constant) {
			return false
		}
	}
	return fn.Result.Kind == interp.KindVoid
}

// markEnd marks the last statement that matters within another, and what follows it. IsTail says that the program ends after it.
func (s *search) markEnd(marks map[*node]mark, n *node, isTail bool) {
	switch n.Kind {
	case "compound_statement":
		if slices.ContainsFunc(n.Kids, s.registersAtScopeEnd) {
			return
		}
		for _, statement := range slices.Backward(n.Kids) {
			if s.mayRegisterOrWrite(statement) {
				s.markEnd(marks, statement, isTail)
				return
			}
			s.leftOut = append(s.leftOut, statement)
			marks[statement], isTail = mark{isAfter: true}, isTail && statement.Kind == "return_statement"
		}
		return
	case "try_statement", "if_statement", "else_clause":
		for _, part := range n.Kids {
			if part.Kind == "catch_clause" && isTail && !s.mayRegisterOrWrite(part) {
				marks[part.Field("body")] = mark{givesUp: true}
			} else if part.Role != "condition" && s.mayRegisterOrWrite(part) {
				s.markEnd(marks, part, isTail)
			}
		}
	case "expression_statement", "return_statement", "declaration":
	default:
		return
	}
	var steps []*node
	var visit func(n, parent *node, isCallee bool)
	visit = func(n, parent *node, isCallee bool) {
		isCallee = n.Role == "function" || n.Role == "type" && parent.Kind == "declaration" || isCallee && (n.Role == "field" || n.Role == "name")
		if s.isRelevantName(n) && isCallee {
			steps = append(steps, n)
		} else if s.isRelevantName(n) || n.Kind == "fold_expression" || n.Kind == "array_declarator" {
			steps = append(steps, n, n) // it may run more than once
		}
		for _, kid := range n.Kids {
			visit(kid, n, isCallee)
		}
	}
	if visit(n, n, false); len(steps) == 1 {
		marks[n] = mark{lastCall: steps[0].Text, isTail: isTail}
	}
}

// Statement implements interp.Observer.
func (s *search) Statement(f *interp.Frame, n *node, run func(*interp.Frame, *node)) {
	a := s.running
	if a == nil {
		if run(f, n); s.trackedLocal != "" && n.Is("declaration") && declaresIn(n, s.trackedLocal) {
			s.trackedPlaces = append(s.trackedPlaces, f.Local(s.trackedLocal))
		}
		return
	}
	a.statement = n
	switch mark := a.marks[n]; {
	case mark.givesUp:
		s.Exit()
	case mark.isAfter && (n.Kind != "return_statement" || n.Child("call_expression") != nil):
		s.stop(true)
	}
	if s.Ended() {
		return
	}
	// Each step of start-up is a unit of evaluation, once.
	if s.calls.decls[f.Decl] && s.registerRun == nil && !s.renewed[n] && s.Heap.Budget.Spent() == nil {
		s.Renew()
		s.renewed[n], s.UnitSize = true, len(n.At.Text())
	}
	if len(s.writes) > 0 && n.Kind == "expression_statement" && s.calls.decls[f.Decl] && n.Any(func(n *node) bool { return s.writes[n] }) {
		s.entry.hasSideEffect.Set(s.Heap, value.Bool{True: true})
	}
	run(f, n)
	if a.marks != nil && n == a.function.Body && s.entry.hasSideEffect.Get() == value.Value(value.Bool{True: true}) {
		a.statement = nil
		s.stop(true)
	}
}

// Returning leaves out the paths on which a check at start-up has failed, as they make nothing conditional.
func (s *search) Returning(f *interp.Frame, result value.Value) {
	if s.listRun != nil && f == s.listRun.Frame {
		s.listRun.noteEnd(result)
	}
	a := s.running
	if a == nil || a.function == nil || a.function.IsLambda || s.Ended() {
		return
	}
	result = s.Load(result)
	status, isStatus := interp.IntegerOf(result)
	isFalse := interp.JSONKind(result) == "boolean" && status == 0
	hasSideEffect := s.entry.hasSideEffect.Get() != value.Value(value.Bool{})
	switch isSplit := s.SplitInBody() && s.Forked(); {
	case isSplit && isMain(f.Decl) && isStatus && status != 0, isSplit && isFalse && a.failureEnds,
		isSplit && a.marks != nil && !hasSideEffect && slices.Contains(s.entry.inputs, s.Heap.Cause().At) && !s.isEntry(s.entry.decl):
		s.Exit()
	case a.marks == nil || a.function.Body.Any(s.registersAtScopeEnd):
	case a.outer.outer == nil:
		s.stop(false)
	case hasSideEffect && !isFalse && (!isStatus || status == 0 || !interp.IsInteger(result)):
		a.statement = nil
		s.stop(true)
	}
}

// givesUpOnFalse reports whether the running statement is like `if (!setUp()) return 1;`.
func (a *activation) givesUpOnFalse() bool {
	n := a.statement
	if n.Is("return_statement") {
		return a.failureEnds && n.Last().Is("call_expression")
	}
	test, last := n.Field("condition").Field("value"), n.Field("consequence")
	if last.Is("compound_statement") {
		last = last.Last()
	}
	switch {
	case !n.Is("if_statement") || !test.Is("unary_expression") || test.Text != "!" || !test.Last().Is("call_expression"):
		return false
	case last.Is("return_statement"):
		return isMain(a.function.Decl) || a.failureEnds && last.Last().Is("false")
	}
	return interp.NameOf(last.Last().Field("function")).Last == "exit"
}

// registersAtScopeEnd reports whether a statement declares an object whose destructor may register a tool.
func (s *search) registersAtScopeEnd(statement *node) bool {
	return statement.Kind == "declaration" && statement.Any(func(n *node) bool {
		return slices.ContainsFunc(s.calls.byName[n.Text], func(d *decl) bool { return d.Name == "~" && s.registering[d] })
	})
}
