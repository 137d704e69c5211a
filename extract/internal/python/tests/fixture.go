package tests

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/internal/source"
)

// A fixture is a function that pytest calls for the tests that name it.
type fixture struct {
	function *interp.Function
	name     string
	autouse  bool
	// params is nil for a fixture that runs once per test.
	params value.Value
	// isShared is set for a scope beyond one test.
	isShared bool
	// kept is the value of a shared fixture, or a server: that is costly to build, and the same each time.
	kept value.Value
}

func (s *session) declareFixture(options *interp.Call) value.Value {
	declare := func(c *interp.Call) value.Value {
		if fn, ok := c.Arg(0).(*interp.Function); ok {
			const keywordOnly = 9
			f := &fixture{function: fn, name: fn.Unwrapped().Name.Text, params: options.Named(keywordOnly, "params", nil)}
			if name, ok := options.Named(keywordOnly, "name", nil).(value.String); ok {
				f.name = name.Text
			}
			f.autouse, _ = s.Truth(options.Named(keywordOnly, "autouse", s.None()))
			scope, hasScope := options.Named(keywordOnly, "scope", nil).(value.String)
			f.isShared = hasScope && scope.Text != "function"
			s.fixtures[fn] = f
		}
		return c.Arg(0)
	}
	if len(options.Args) > 0 {
		return declare(options)
	}
	return interp.Func(declare)
}

// A testRun is one run of one test.
type testRun struct {
	*session
	in *collector
	// values holds the parameters of its row, and the fixtures that are set up.
	values   map[string]value.Value
	instance value.Value
	// active holds the fixtures that are being set up. One that asks for its own name gets the one that it overrides.
	active []*fixture
}

// visible returns the fixtures in reach, from the nearest outward.
func (t *testRun) visible() (all []*fixture) {
	for _, scope := range t.in.scopes {
		for _, entry := range scope.Entries() {
			if fn, ok := entry.Value.(*interp.Function); ok && t.fixtures[fn] != nil && !slices.Contains(t.active, t.fixtures[fn]) {
				all = append(all, t.fixtures[fn])
			}
		}
	}
	return all
}

// setUp prepares all that a test gets without naming it, and then goes on. A fixture that yields has the rest run inside it.
func (t *testRun) setUp(marks []*mark, then func()) {
	var names []string
	for _, f := range slices.Backward(t.visible()) {
		if f.autouse {
			names = append(names, f.name)
		}
	}
	for _, k := range marks {
		switch k.name {
		case "usefixtures":
			for i := range k.args.Args {
				names = append(names, k.args.Text(i))
			}
		case patchMark:
			t.applyPatch(k.args)
		}
	}
	if t.in.class != nil {
		t.instance = t.NewInstance(t.in.class)
	}
	t.provide(names, func() {
		t.callHooks("setup_class", "setUpClass", "setup_method", "setUp", "asyncSetUp")
		then()
		t.callHooks("asyncTearDown", "tearDown", "teardown_method")
	})
}

func (t *testRun) callHooks(names ...string) {
	for _, name := range names {
		if t.instance == nil || !slices.ContainsFunc(t.in.class.MRO, func(c *interp.Class) bool { _, has := c.Attrs.Lookup(name); return has }) {
			continue
		}
		t.Await(t.Apply(t.GetAttr(t.instance, name), &interp.Call{Machine: t.Machine, Rest: t.Unknownf("it is given by the framework")}))
	}
}

// provide sets up some fixtures, and then goes on.
func (t *testRun) provide(names []string, then func()) {
	if len(names) == 0 {
		then()
		return
	}
	name, visible := names[0], t.visible()
	i := slices.IndexFunc(visible, func(f *fixture) bool { return f.name == name })
	if t.values[name] != nil || i < 0 {
		t.provide(names[1:], then)
		return
	}
	f, outer := visible[i], t.active
	goOn := func(v value.Value) {
		before := t.values[name]
		t.values[name], t.active = v, outer
		t.provide(names[1:], then)
		t.values[name] = before
	}
	if f.kept != nil {
		goOn(f.kept)
		return
	}
	params := []value.Item{{Value: t.values[paramOf(name)]}}
	if f.params != nil && params[0].Value == nil {
		var rest *value.Unknown
		if params, rest = t.Items(f.params); rest != nil {
			params = append(slices.Clip(params), value.Item{Value: rest})
		}
	}
	for _, param := range params {
		if wrapped, ok := param.Value.(*mark); ok {
			param.Value = wrapped.args.Arg(0)
		}
		t.active, t.values[paramOf(name)] = append(slices.Clip(outer), f), param.Value
		t.call(f.function, func(result value.Value) {
			if _, yields := result.(*interp.Generator); yields {
				t.Iterate(result, goOn)
				return
			}
			if result = t.Await(result); (f.isShared || t.isServer(result)) && f.params == nil && !t.Ended() {
				f.kept = result
			}
			goOn(result)
		})
	}
	t.active = outer
}

// call calls a test or a fixture with the fixtures that its parameters name.
func (t *testRun) call(fn *interp.Function, then func(result value.Value)) {
	c := &interp.Call{Machine: t.Machine}
	params, active := fn.Unwrapped().Params, t.active
	if t.instance != nil && len(params) > 0 && (params[0].Name.Text == "self" || params[0].Name.Text == "cls") {
		c.Args, params = []value.Value{t.instance}, params[1:]
	}
	var names []string
	for _, param := range params {
		if param.Default == nil && param.Kind != interp.VarPositional && param.Kind != interp.VarKeyword {
			names = append(names, param.Name.Text)
		}
	}
	t.provide(names, func() {
		call := *c
		for _, name := range names {
			v := t.values[name]
			switch {
			case v != nil:
			case name == "request" && len(active) > 0:
				v = &request{t, t.values[paramOf(active[len(active)-1].name)]}
			case name == "request":
				v = &request{run: t}
			default:
				v = value.Unknownf(fn.Span(), "%s is given by the framework or a plugin", name)
			}
			call.Keywords = append(call.Keywords, value.Entry{Key: value.String{Text: name}, Value: v})
		}
		t.At = fn.Span()
		then(t.Apply(fn, &call))
	})
}

// A request is pytest's fixture of that name.
type request struct {
	run   *testRun
	param value.Value
}

func (*request) Span() source.Span { return source.Span{} }

// Attr implements interp.Getter.
func (r *request) Attr(m *interp.Machine, name string) value.Value {
	switch {
	case name == "param" && r.param != nil:
		return r.param
	case name == "getfixturevalue":
		return interp.Func(func(c *interp.Call) value.Value {
			var found value.Value
			r.run.provide([]string{c.Text(0)}, func() { found = r.run.values[c.Text(0)] })
			if found == nil {
				return m.Unknownf("which fixture this is, is not known")
			}
			return found
		})
	}
	return m.Unknownf("request.%s is not modelled", name)
}
