package tests

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/internal/source"
)

// A spy is a mock function of any framework. Its other members are spies too, so it also stands for a stubbed instance or module.
type spy struct {
	run *run
	at  source.Span
	// behaviour holds the function that it calls, or undefined; once holds those for the next calls.
	behaviour   *value.Cell
	once, calls *value.Array
	members     map[string]value.Value
	restore     func()
}

func (r *run) newSpy(at source.Span, behaviour value.Value) *spy {
	s := &spy{run: r, at: at, members: map[string]value.Value{}, restore: func() {}}
	heap := r.m.Heap
	heap.BeforeSplits(func() { s.behaviour, s.once, s.calls = heap.NewCell(behaviour), heap.NewArray(at), heap.NewArray(at) })
	r.spies = append(r.spies, s)
	return s
}

func (s *spy) Span() source.Span { return s.at }

// Invoke implements interp.Callable.
func (s *spy) Invoke(c *call) value.Value {
	m := c.M
	items, rest := c.All(0)
	// jest lists a call as its arguments, sinon has those under `args`, and node:test under `arguments`.
	record, names := m.NewList(c.At, items, rest), c.Object()
	for _, name := range []string{"args", "arguments"} {
		c.Put(names, name, m.NewList(c.At, slices.Clone(items), rest))
	}
	c.Put(names, "lastArg", c.Arg(max(len(c.Args)-1, 0)))
	record.Tag = names
	s.calls.Append(m.Heap, value.Item{Value: record})

	behaviour := s.behaviour.Get()
	if queued := s.once.Items(); len(queued) > 0 {
		if behaviour = queued[0].Value; s.once.Inexact() != nil {
			behaviour = s.once.Inexact()
		}
		s.once.Replace(m.Heap, slices.Clone(queued[1:]))
	}
	return m.Each(behaviour, func(behaviour value.Value) value.Value {
		if _, isCallable := behaviour.(interp.Callable); !isCallable {
			return c.Unknownf("it is the result of a mock")
		}
		return m.Apply(behaviour, c)
	})
}

// Construct implements interp.Constructor.
func (s *spy) Construct(c *call) value.Value {
	instance := s.run.newSpy(c.At, c.Undefined())
	made := *c
	made.This = instance
	if result, isObject := s.Invoke(&made).(*value.Object); isObject {
		return result
	}
	s.members["prototype"] = instance
	return instance
}

// SetMember implements interp.Setter.
func (s *spy) SetMember(_ *interp.Machine, key value.String, v value.Value) { s.members[key.Text] = v }

// Member implements interp.Getter.
func (s *spy) Member(m *interp.Machine, key value.String) value.Value {
	if s.members[key.Text] != nil {
		return s.members[key.Text]
	}
	if method := s.setter(key.Text); method != nil {
		return interp.Func(func(c *call) value.Value { method(c); return s })
	}
	nth := func(index value.Value) value.Value { return m.Call(key.At, m.Methods(s.calls, "at"), s.calls, index) }
	switch key.Text {
	case "mock":
		return s
	case "calls", "args":
		return s.calls
	case "getCalls":
		return interp.Func(func(*call) value.Value { return s.calls })
	case "getCall":
		return interp.Func(func(c *call) value.Value { return nth(c.Arg(0)) })
	case "firstCall", "secondCall", "thirdCall", "lastCall":
		return nth(value.Number{Float: map[string]float64{"secondCall": 1, "thirdCall": 2, "lastCall": -1}[key.Text]})
	case "call", "apply", "bind":
		return m.Methods(s, key.Text)
	case "then":
		return value.Undefined{}
	case "called", "calledOnce", "callCount", "results", "instances", "name", "length":
		return value.Unknownf(key.At, "the %s of a mock is not modelled", key.Text)
	}
	s.members[key.Text] = s.run.newSpy(key.At, value.Undefined{})
	return s.members[key.Text]
}

// setter returns a method that says what the spy does, or nil.
func (s *spy) setter(name string) func(c *call) {
	heap := s.run.m.Heap
	base, isOnce := cutOnce(name)
	set := func(behaviour func(given, c *call) value.Value) func(*call) {
		return func(given *call) {
			fn := interp.Func(func(c *call) value.Value { return behaviour(given, c) })
			if isOnce {
				s.once.Append(heap, value.Item{Value: fn})
			} else {
				s.behaviour.Set(heap, fn)
			}
		}
	}
	switch base {
	case "mockImplementation", "callsFake":
		return set(func(given, c *call) value.Value { return c.M.Apply(given.Arg(0), c) })
	case "mockReturnValue", "returns":
		return set(func(given, _ *call) value.Value { return given.Arg(0) })
	case "mockResolvedValue", "resolves":
		return set(func(given, c *call) value.Value { return c.M.Async(c.At, func() value.Value { return given.Arg(0) }) })
	case "mockReturnThis", "returnsThis":
		return set(func(_, c *call) value.Value { return c.This })
	case "mockRejectedValue", "rejects", "throws", "withArgs", "onCall", "onFirstCall", "onSecondCall":
		// What a backend does is beside the point: the test goes on either way.
		return set(func(_, c *call) value.Value { return c.Unknownf("it is the result of a mock") })
	case "mockClear", "mockReset", "resetHistory", "reset", "resetCalls":
		return func(*call) { s.calls.Replace(heap, nil) }
	case "mockRestore", "restore":
		return func(*call) { s.restore() }
	}
	return nil
}

func cutOnce(name string) (string, bool) {
	if base, isOnce := strings.CutSuffix(name, "Once"); strings.HasPrefix(name, "mock") {
		return base, isOnce
	}
	return name, false
}

// spyOn replaces a member with a spy. Unless it is given a behaviour or is a stub, that calls the original.
func (r *run) spyOn(isStub bool) value.Value {
	return interp.Func(func(c *call) value.Value {
		if len(c.Args) < 2 {
			if isStub {
				return r.newSpy(c.At, c.Undefined())
			}
			return r.newSpy(c.At, c.Arg(0))
		}
		owner, key := c.Arg(0), c.Arg(1)
		original := c.M.Index(owner, key, c.At)
		s := r.newSpy(c.At, original)
		if isStub || interp.TypeOf(c.Arg(2)) == "function" {
			s.behaviour.Set(c.M.Heap, c.Arg(2))
		}
		if value.UnknownOf(owner) == nil {
			r.replace(owner, key, s)
			s.restore = func() { r.replace(owner, key, original) }
			r.restores = append(r.restores, s.restore)
		}
		return s
	})
}

func (r *run) replace(owner, key, v value.Value) {
	if mod, isModule := owner.(*interp.Module); isModule {
		name, _ := key.(value.String)
		mod.ReplaceExport(r.m, name, v)
	} else if _, isLibrary := owner.(*interp.Namespace); !isLibrary {
		r.m.Set(owner, key, v)
	}
}

func (r *run) restoreSpies() {
	r.m.Run(source.Span{}, func() value.Value {
		for _, restore := range slices.Backward(r.restores) {
			restore()
		}
		r.restores = nil
		return value.Undefined{}
	})
}

// mockingAPI returns vi, jest or node:test's mock. What it does not list does nothing that bears on calls.
func (r *run) mockingAPI() value.Value {
	same := interp.Func(func(c *call) value.Value { return c.Arg(0) })
	callNow := interp.Func(func(c *call) value.Value { return c.M.Call(c.At, c.Arg(0), nil) })
	mock, actual := interp.Func(r.mockModule), interp.Func(r.actualModule)
	return &interp.Namespace{
		Name: "vi",
		Members: members{
			"fn": interp.Func(func(c *call) value.Value { return r.newSpy(c.At, c.Arg(0)) }), "spyOn": r.spyOn(false), "method": r.spyOn(false),
			"mocked": same, "hoisted": callNow, "waitFor": callNow, "isolateModules": callNow, "isolateModulesAsync": callNow,
			"mock": mock, "doMock": mock, "unstable_mockModule": mock, "importActual": actual, "requireActual": actual,
			"clearAllMocks": interp.Func(r.clearSpies), "resetAllMocks": interp.Func(r.clearSpies),
			"resetModules": interp.Func(func(c *call) value.Value { c.M.ForgetModules(r.IsTestCode); return c.Undefined() }),
		},
		Other: func(value.String) value.Value { return assertion{} },
	}
}

func (r *run) clearSpies(c *call) value.Value {
	c.M.Heap.Budget.Work(len(r.spies) / 8)
	for _, s := range r.spies {
		if len(s.calls.Items()) > 0 {
			s.calls.Replace(c.M.Heap, nil)
		}
	}
	return c.Undefined()
}

func (r *run) sinon() value.Value {
	stub := interp.Func(func(c *call) value.Value { return r.newSpy(c.At, c.Undefined()) })
	sinon := &interp.Namespace{
		Name:    "sinon",
		Members: members{"stub": r.spyOn(true), "spy": r.spyOn(false), "fake": r.spyOn(false), "createStubInstance": stub, "restore": builtin.Nothing()},
		Other:   func(value.String) value.Value { return assertion{} },
	}
	sinon.Members["createSandbox"] = interp.Func(func(*call) value.Value { return sinon })
	return sinon
}
