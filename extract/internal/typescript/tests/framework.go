package tests

import (
	"maps"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/testcalls"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/internal/source"
)

// A group is a file or a describe block, or without children a test.
type group struct {
	modifiers
	title string
	// body runs a test, and is nil for a block.
	body     func()
	code     source.Span
	children []*group
	hooks    map[string][]value.Value
}

// modifiers are what chained names such as it.skip say of a test or a block.
type modifiers struct{ skip, only, fails, conditional bool }

func (r *run) frameworkAPI() members {
	it, describe := &declarer{run: r}, &declarer{run: r, isBlock: true}
	skipped := func(d declarer) value.Value { d.skip = true; return &d }
	mocks := r.mockingAPI()
	api := members{
		"it": it, "test": it, "specify": it, "describe": describe, "context": describe, "suite": describe,
		"xit": skipped(*it), "xtest": skipped(*it), "xdescribe": skipped(*describe),
		"expect": assertion{}, "assert": assertion{}, "vi": mocks, "jest": mocks, "mock": mocks,
	}
	for name, hook := range map[string]string{
		"beforeAll": "before", "before": "before", "beforeEach": "beforeEach", "afterEach": "afterEach", "afterAll": "after", "after": "after",
	} {
		api[name] = interp.Func(func(c *call) value.Value {
			if r.collecting.hooks == nil {
				r.collecting.hooks = map[string][]value.Value{}
			}
			r.collecting.hooks[hook] = append(r.collecting.hooks[hook], callbackOf(c))
			return c.Undefined()
		})
	}
	return api
}

// callbackOf returns the function among a call's arguments, or else undefined.
func callbackOf(c *call) value.Value {
	if i := slices.IndexFunc(c.Args, func(arg value.Value) bool { return interp.TypeOf(arg) == "function" }); i >= 0 {
		return c.Args[i]
	}
	return c.Undefined()
}

// A declarer is `it` or `describe`, with the modifiers that were chained to it.
type declarer struct {
	*run
	modifiers
	isBlock bool
	// table holds the rows of `each`, which are spread over the parameters unless it is `for`.
	table   value.Value
	spreads bool
}

func (*declarer) Span() source.Span { return source.Span{} }

// Member implements interp.Getter.
func (d *declarer) Member(_ *interp.Machine, key value.String) value.Value {
	next := *d
	switch key.Text {
	case "skip", "todo":
		next.skip = true
	case "only":
		next.only = true
	case "fails", "failing":
		next.fails = true
	case "skipIf", "runIf", "if":
		return interp.Func(func(c *call) value.Value {
			truth, unknown := interp.Truth(c.Arg(0))
			next.skip, next.conditional = next.skip || unknown == nil && truth == (key.Text == "skipIf"), next.conditional || unknown != nil
			return &next
		})
	case "each", "for":
		return interp.Func(func(c *call) value.Value {
			next.table, next.spreads = rowsOf(c), key.Text == "each"
			return &next
		})
	case "extend": // the fixtures are unknown
		return interp.Func(func(*call) value.Value { return d })
	}
	return &next
}

// rowsOf returns the table of `each`. One that is written as a template has an object per row.
func rowsOf(c *call) value.Value {
	if texts, ok := c.Arg(0).(*value.Array); ok && texts.Tag != nil && len(c.Args) > 1 {
		header, _ := texts.Items()[0].Value.(value.String)
		columns, rows := strings.Split(header.Text, "|"), c.Array()
		for cells := range slices.Chunk(c.Args[1:], len(columns)) {
			row := c.Object()
			for i, cell := range cells {
				c.Put(row, strings.TrimSpace(columns[i]), cell)
			}
			rows.Append(c.M.Heap, value.Item{Value: row})
		}
		return rows
	}
	return c.Arg(0)
}

// Invoke implements interp.Callable.
func (d *declarer) Invoke(c *call) value.Value {
	if d.table == nil {
		d.declare(c, nil)
		return c.Undefined()
	}
	items, rest := c.M.Items(d.table, c.At)
	for _, row := range items {
		if cells, isList := row.Value.(*value.Array); isList && d.spreads {
			cells, more := c.M.Items(cells, c.At)
			d.declare(c, c.With(nil, cells, more))
		} else {
			d.declare(c, c.With(nil, []value.Item{{Value: row.Value}}, nil))
		}
	}
	if rest != nil {
		d.declare(c, c.With(nil, nil, rest))
	}
	return c.Undefined()
}

// declare adds a test or a block. Row holds its arguments, if it is in a table.
func (d *declarer) declare(c *call, row *call) {
	m, parent, callback := c.M, d.collecting, callbackOf(c)
	g := &group{modifiers: d.modifiers, title: c.Text(0), code: c.At}
	for _, arg := range c.Args {
		if options, ok := arg.(*value.Object); ok {
			for _, key := range []string{"skip", "todo"} {
				truth, unknown := interp.Truth(c.Get(options, key))
				g.skip, g.conditional = g.skip || truth, g.conditional || unknown != nil
			}
		}
	}
	if g.conditional = g.conditional || parent.conditional || m.Heap.Cause() != nil; g.skip || interp.IsNullish(callback) {
		return
	}
	if callback.Span().File == c.At.File && callback.Span().Start < c.At.Start || callback.Span().File != c.At.File {
		g.code = callback.Span().Or(c.At)
	}
	d.hasOnly, g.only = d.hasOnly || g.only, g.only || parent.only
	g.body = func() { d.callWithContext(callback, g.code, row) }
	if parent.children = append(parent.children, g); d.isBlock {
		d.collecting = g
		g.body()
		d.collecting, g.body = parent, nil
	}
}

// callWithContext calls a test, a block or a hook, with the framework's context as "this" and as its last argument.
func (r *run) callWithContext(callback value.Value, at source.Span, row *call) {
	skip := interp.Func(func(c *call) value.Value {
		if _, isCondition := c.Arg(0).(value.String); c.Has(0) && !isCondition && !interp.IsTruthy(c.Arg(0)) {
			return c.Undefined()
		}
		r.isSkipping = true
		return c.M.Exit()
	})
	subtest := interp.Func(func(c *call) value.Value {
		r.callWithContext(callbackOf(c), c.At, nil)
		return c.Undefined()
	})
	context := &interp.Namespace{
		Name: "the context of a test", Call: builtin.Nothing(),
		Members: members{"skip": skip, "todo": skip, "test": subtest, "after": subtest, "mock": r.mockingAPI(), "expect": assertion{}, "assert": assertion{}},
	}
	c := &call{M: r.m, At: at}
	if row != nil {
		c = row
	}
	args, rest := c.All(0)
	if c = c.With(context, append(args, value.Item{Value: context}), rest); !interp.IsNullish(callback) {
		c.At = at
		r.m.Await(r.m.Apply(callback, c), at)
	}
}

// runGroup runs the tests of a block, each between the hooks of that block and of those around it.
func (r *run) runGroup(g *group, around []*group) {
	if g.body == nil && !r.hasTests(g) || g.body != nil && r.hasOnly && !g.only {
		return
	}
	standIns := maps.Clone(r.standIns)
	defer func() { r.standIns = standIns }()
	r.Test, r.isSkipping = &testcalls.Test{Title: g.title, Code: g.code, Fails: g.fails, Conditional: g.conditional}, false
	if g.body != nil {
		for _, block := range around {
			r.runHooks(block, "beforeEach")
		}
		if !r.isSkipping {
			r.step(g.body)
		}
		for _, block := range slices.Backward(around) {
			r.runHooks(block, "afterEach")
		}
		// Projects mostly have the framework do this between tests.
		r.restoreSpies()
		return
	}
	test := r.Test
	if r.runHooks(g, "before"); r.isSkipping {
		return
	}
	for _, child := range g.children {
		r.runGroup(child, append(slices.Clip(around), g))
	}
	r.Test = test
	r.runHooks(g, "after")
}

func (r *run) hasTests(g *group) bool {
	return g.body != nil && (!r.hasOnly || g.only) || slices.ContainsFunc(g.children, r.hasTests)
}

func (r *run) runHooks(g *group, name string) {
	for _, hook := range g.hooks[name] {
		r.step(func() { r.callWithContext(hook, hook.Span(), nil) })
	}
}

// step runs a test or a hook as a unit of evaluation, and notes if it does not come to its end.
func (r *run) step(body func()) {
	finished := value.Bool{True: true}
	r.isSkipping = false
	result := r.m.Run(r.Test.Code, func() value.Value { body(); return finished })
	unknown, isUnfinished := result.(*value.Unknown)
	if r.isSkipping = r.isSkipping && isUnfinished; isUnfinished && !r.isSkipping && !r.Test.Fails {
		r.unfinished = append(r.unfinished, testcalls.Unfinished{Test: r.Test, Cause: unknown})
	}
	r.m.RunLater()
}

// An assertion stands for expect, assert and all that is chained to them. It takes each to hold.
type assertion struct{ subject value.Value }

func (assertion) Span() source.Span { return source.Span{} }

// Member implements interp.Getter.
func (a assertion) Member(m *interp.Machine, key value.String) value.Value {
	switch name := strings.ToLower(key.Text); {
	case name == "then":
		return value.Undefined{}
	case strings.Contains(name, "throw") || strings.Contains(name, "reject") || name == "resolves":
		// These call the function that they are about.
		if a.subject != nil {
			callAndCatch(&call{M: m, At: key.At}, a.subject)
			return assertion{}
		}
		return interp.Func(func(c *call) value.Value { callAndCatch(c, c.Arg(0)); return assertion{} })
	}
	return a
}

// Invoke implements interp.Callable.
func (a assertion) Invoke(c *call) value.Value { return assertion{c.Arg(0)} }

func callAndCatch(c *call, subject value.Value) {
	if _, isCode := subject.(*interp.Function); isCode {
		c.M.Try(func() { c.M.Await(c.M.Call(c.At, subject, nil), c.At) }, func(value.Value) {})
	}
}
