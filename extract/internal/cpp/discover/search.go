package discover

import (
	"cmp"
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/models"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/internal/source"
)

type (
	node = program.Node
	decl = program.Decl
	span = source.Span
)

// priorPasses is what earlier passes have learned about a program.
type priorPasses struct {
	// changeable holds the statics that code which is not evaluated can write.
	changeable map[span]*value.Unknown
	// writers must be run at start-up, as they fill a static or change a store of tools, and writes holds the places that do.
	writers []*decl
	writes  map[*node]bool
	// searchedNames holds the names whose callers were looked for in other files.
	searchedNames map[string]bool
}

// A search is one pass over a program. It observes the interpreter.
type search struct {
	*interp.Machine
	*priorPasses
	request listing.Request
	// registerName is the config's, which may be a macro that calls the request's.
	registerName string
	result       listing.Result

	// calls is the code that may lead to a registration or a writer. It is nil until start-up begins.
	calls *callGraph
	startUp
	registrationState
	listState
	// unknownRest says why there may be more tools.
	unknownRest *value.Unknown

	// usedLate holds the statics that were named after start-up, and ranEarly the code that ran before its end.
	usedLate map[*interp.Static]bool
	ranEarly map[*decl]bool
	// undefinedEarly counts the declarations without a definition that start-up met.
	undefinedEarly int

	// These are filled in as they are needed.
	functionsNamed map[string][]*decl
	words          map[*decl]map[string]bool
	aliases        map[*decl][]string
	subclasses     map[*decl][]*interp.Class
	serverNames    map[string]bool

	// trackedLocal names a local variable whose places are collected in trackedPlaces.
	trackedLocal  string
	trackedPlaces []value.Value
}

// A call is the interpreter's, as the search sees it.
type call struct {
	*interp.Call
	s *search
}

func newSearch(p *program.Program, request listing.Request, prior *priorPasses) *search {
	s := &search{request: request, priorPasses: prior, usedLate: map[*interp.Static]bool{}, words: map[*decl]map[string]bool{}}
	s.Machine = interp.New(p, models.Library{Env: request.Assume.Env}, s, prior.changeable)
	s.OnCall = s.onCall
	s.registrationState = registrationState{served: s.Heap.NewObject(span{}), emptyServers: map[*value.Object]*value.Object{}}
	s.listState = listState{filledByRegister: map[*decl]bool{}, fieldWrites: map[*decl][]write{}}
	s.renewed = map[*node]bool{}
	return s
}

func (s *search) memberOf(d *decl) interp.Member { return interp.Member{Decl: d, Class: s.OwnerOf(d)} }

func (s *search) callIn(m interp.Member) *call {
	return &call{&interp.Call{Frame: s.FrameOf(m), Name: m.Decl.Name, At: m.Decl.At}, s}
}

func (s *search) noteUnknownRest(unknown *value.Unknown) {
	s.unknownRest = cmp.Or(s.unknownRest, unknown)
}

// IsStartingUp implements interp.Observer.
func (s *search) IsStartingUp() bool { return s.running != nil }

// Intercept implements interp.Observer.
func (s *search) Intercept(c *interp.Call, candidates []interp.Member) value.Value {
	if s.listRun != nil && serializes(c.Name) {
		s.listRun.noteSent(c.Args...)
		if c.Self != nil {
			s.listRun.noteSent(c.Self)
		}
	}
	if c.Name != s.request.Register || s.skipNextIntercept {
		s.skipNextIntercept = false
		return nil
	}
	return (&call{c, s}).register(candidates)
}

// Skipped implements interp.Observer.
func (s *search) Skipped(n *node, unknown *value.Unknown) {
	if s.mayRegisterOrWrite(n) {
		s.noteUnknownRest(unknown)
	}
}

// Initialize gives a registry that fills itself its tools whenever it is asked. Any other static registers on this path only.
func (s *search) Initialize(t *interp.Type, run func()) {
	if !s.IsStartingUp() {
		s.Heap.BeforeSplits(run)
		return
	}
	s.within(s.running.inner(nil), func() {
		switch first := len(s.registrations); {
		case len(s.MembersOf(t.Class, s.request.Register)) > 0:
			s.Heap.BeforeSplits(run)
			for _, r := range s.registrations[first:] {
				r.isCertain = true
			}
		case t.Constant:
			run()
		default:
			s.Heap.Hoist(func() bool { run(); return !s.Ended() })
		}
	})
}

// Uses implements interp.Observer.
func (s *search) Uses(static *interp.Static) {
	if r := s.listRun; r != nil && (static == r.home.static || r.home.isOwnedBy(interp.JSONContent(s.Look(static.Place)))) {
		r.readsStore = r.readsStore || static == r.home.static
	} else if !s.IsStartingUp() {
		s.usedLate[static] = true
	} else if s.registerRun != nil && static.Mutable {
		s.registerRun.watch(static.Place, store{static: static}, 0)
	}
}

// Made implements interp.Observer.
func (s *search) Made(callable value.Value) {
	switch v := callable.(type) {
	case *interp.Closure:
		if s.mayRegisterOrWrite(v.Syntax) && !s.isUnused(v) {
			s.callbacks = append(s.callbacks, &callback{lambda: v})
		}
	case *interp.FunctionName:
		for _, m := range v.Members {
			if s.IsStartingUp() && s.calls.decls[m.Decl] {
				s.callbacks = append(s.callbacks, &callback{function: m.Decl})
			}
		}
	}
}

// isUnused reports whether a lambda is put in a variable that nothing names.
func (s *search) isUnused(lambda *interp.Closure) bool {
	if d := lambda.Home.Decl; d.Kind == program.Variable && d.Owner == nil && d.Syntax().Field("declarator").Field("value") == lambda.Syntax {
		return s.isProgram && len(s.usersOf(d.Name)) == 0
	}
	name, uses, code := "", 0, lambda.Home.Decl.Syntax().Field("body")
	code.Any(func(n *node) bool {
		if n.Kind == "init_declarator" && n.Field("value") == lambda.Syntax {
			name = n.Field("declarator").Text
		}
		if name != "" && n.Text == name {
			uses++
		}
		return uses > 1
	})
	return uses == 1
}

// HandOver keeps the callbacks that register tools for the end of start-up, and lets all else escape.
func (s *search) HandOver(c *interp.Call, unknown *value.Unknown) (escaping []value.Value) {
	if s.listRun != nil && !interp.IsLoggerMethod(c.Name) {
		s.listRun.noteHandOver(c, unknown)
	}
	if !s.IsStartingUp() {
		return c.Args
	}
	if s.registerRun != nil {
		s.registerRun.noteHandOver(c.Args)
	} else if removesTools(c.Name) {
		s.noteUnknownRest(value.Unknownf(c.At, "%s is not evaluated here, and may take a tool away", c.Name))
	}
	for _, d := range s.calls.byName[c.Name] {
		if c.Self != nil && d.Kind == program.Function {
			s.callbacks = append(s.callbacks, &callback{function: d, isHandedOver: !s.Forked()})
		}
	}
	return slices.DeleteFunc(slices.Clone(c.Args), func(arg value.Value) bool {
		v := c.Look(arg)
		name, _ := v.(*interp.FunctionName)
		if !interp.IsCallable(v) {
			return false
		}
		isKept := false
		for _, waiting := range s.callbacks {
			if v == value.Value(waiting.lambda) ||
				name != nil && slices.ContainsFunc(name.Members, func(m interp.Member) bool { return m.Decl == waiting.function }) {
				isKept, waiting.isHandedOver = true, !s.Forked()
				waiting.isCalled = waiting.isHandedOver && startsThread(c.Name)
			}
		}
		return isKept
	})
}
