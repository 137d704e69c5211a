package tests

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/testcalls"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/jsontree"
	"audit/internal/syntax"
)

// onApply sees every call, and answers for those that reach a tool.
func (r *run) onApply(callee value.Value, c *call, written syntax.Node) value.Value {
	name, run := interp.CalleeName(written), func() value.Value { return c.M.ApplyPlainly(callee, c, written) }
	switch callee := callee.(type) {
	case *value.Choice, assertion:
		return run()
	case *interp.Function:
		r.noteRegistration(name, c)
		if r.IsTestCode(callee.Span()) {
			return run()
		}
		if tool := r.toolOf(callee, name, c); tool != nil {
			return r.callHandler(tool, c, strings.Contains(callee.Span().File.Text, ".transform("))
		}
		if r.dispatchers[callee] || r.server.dispatchers[callee.Span()] {
			return r.callAsClient(optional(c, c.Arg(0), "params"), c)
		}
	case *value.Unknown:
		r.noteRegistration(name, c)
		if name == "callTool" {
			return r.callTool(c)
		}
		if first, ok := c.Arg(0).(*value.Object); ok && r.IsTestCode(c.At) && mayBeHandler(written) && r.message(c) == nil {
			if request := optional(c, first, "params"); interp.TypeOf(optional(c, request, "name")) == "string" &&
				!interp.IsNullish(c.Get(request, "arguments")) {
				return r.callAsClient(request, c)
			}
			if _, isOtherRequest := first.Lookup("method"); !isOtherRequest {
				return r.callHandler(callee, c, false)
			}
		}
	default:
		r.noteRegistration(name, c)
	}
	// A spy only receives a message, and so does a list that it is put in.
	_, isSpy := callee.(*spy)
	_, onList := c.This.(*value.Array)
	if message := r.message(c); message != nil && !isSpy && !onList {
		return r.callAsClient(c.Get(message, "params"), c)
	}
	if fn, isServerCode := callee.(*interp.Function); isServerCode {
		if r.IsTestCode(c.At) {
			run = r.assumingReturn(c, run)
		}
		return r.Bounded(fn.Span(), r.server.files[fn.Span().File.Path], run, func(unknown *value.Unknown) value.Value {
			for _, arg := range c.Args {
				c.M.Escape(arg, unknown)
			}
			return unknown
		})
	}
	return run()
}

// assumingReturn takes a test's call of the server's code to return, where it seems to throw on every path.
// That comes from the state which skipped code would have set up, and a catch in the test would hide it.
func (r *run) assumingReturn(c *call, run func() value.Value) func() value.Value {
	return func() (result value.Value) {
		returns := false
		c.M.Try(func() { result = run(); returns = !c.M.Ended() }, func(thrown value.Value) {
			if returns {
				c.M.Throw(c.At, thrown)
			}
		})
		if !returns {
			unknown := c.Unknownf("it seems to throw, which a passing test would not")
			c.M.MayThrow(unknown)
			return unknown
		}
		return result
	}
}

// mayBeHandler reports whether a callee that is not known is named as a handler would be. A bare "callback" is any parameter.
func mayBeHandler(callee syntax.Node) bool {
	name := strings.ToLower(interp.CalleeName(callee))
	return name == "execute" || strings.HasSuffix(name, "handler") || strings.HasSuffix(name, "callback") && callee.Text() != "callback"
}

// noteRegistration learns a tool's function from a call that registers it, on whatever server or stub.
func (r *run) noteRegistration(method string, c *call) {
	name, handler := c.Arg(0), c.Arg(max(len(c.Args)-1, 1))
	switch _, isObject := name.(*value.Object); {
	case method == "addTool" && isObject:
		name, handler = c.Get(name, "name"), c.Get(name, "execute")
	case method == "setRequestHandler" && value.Same(name, value.String{Text: testcalls.CallMethod}):
		name = value.String{}
	case method != "tool" && method != "registerTool" || isObject:
		return
	}
	if interp.TypeOf(handler) != "function" {
		return
	}
	text, isKnown := name.(value.String)
	_, isProjectCode := handler.(*interp.Function)
	switch {
	case isKnown && (!isProjectCode || r.IsTestCode(handler.Span())):
		r.standIns[text.Text] = handler
		return
	case isKnown && text.Text == "":
		r.dispatchers[handler] = true
	case r.registered[handler] == nil || isKnown:
		r.registered[handler] = name
	}
	if isKnown {
		delete(r.standIns, text.Text)
	}
}

// toolOf returns the name of the tool that a function of the server handles, or nil.
func (r *run) toolOf(fn *interp.Function, member string, c *call) value.Value {
	tools := r.server.tools[fn.Span()]
	if owner, ok := c.This.(*value.Object); ok && (len(tools) > 0 || slices.Contains(sdk.HandlerMembers(), member)) {
		if name, ok := c.Get(owner, "name").(value.String); ok && r.Parameters[name.Text] != nil {
			return name
		}
	}
	switch {
	case r.registered[fn] != nil:
		return r.registered[fn]
	case len(tools) == 1:
		return value.String{Text: tools[0], At: c.At}
	case len(tools) > 1 && r.IsTestCode(c.At) && !r.server.wrappers[fn.Span()]:
		return c.Unknownf("this function handles several tools")
	}
	return nil
}

// callHandler records a direct call. If the schema may transform its input, the handler's values say nothing of what a client sends.
func (r *run) callHandler(tool value.Value, c *call, mayTransform bool) value.Value {
	name, _ := tool.(value.String)
	if name.Text != "" && r.Parameters[name.Text] == nil && r.IsTestCode(name.At) {
		return r.outcome(c) // a tool that the test has made from the server's classes
	}
	var candidates []*jsontree.Node
	for _, arg := range c.Args[:min(len(c.Args), 3)] {
		if _, isData := arg.(*value.Object); isData || len(candidates) == 0 {
			candidates = append(candidates, r.export(arg))
		}
	}
	if c.Rest != nil && len(candidates) == 0 {
		candidates = append(candidates, value.Export(c.Rest))
	}
	var arguments *jsontree.Node
	if len(candidates) > 0 && !r.server.takesNoArguments[name.Text] {
		arguments = argumentsAmong(candidates, r.Parameters[name.Text])
	}
	for i, member := range arguments.Fields() {
		if mayTransform && !member.Value.Is(jsontree.String) {
			arguments.Members[i].Value = jsontree.NewUnknown(member.At, "the schema may have transformed it")
		}
	}
	r.Record(c.At, tool, arguments)
	// The handler is not run, and may have written to what follows its arguments, such as a response.
	if len(candidates) > 1 && !slices.Contains(candidates[1:], arguments) {
		for _, arg := range c.Args[1:] {
			c.M.Escape(arg, c.Unknownf("the tool may have changed it"))
		}
	}
	return r.outcome(c)
}

// argumentsAmong finds the tool's arguments among those of a handler. They are the first, unless
// the project hands its handlers a context before them, or a request that holds them.
func argumentsAmong(candidates []*jsontree.Node, declared []string) *jsontree.Node {
	// A tool may have a parameter with the name of a wrapper, so that one key is no proof.
	wrappers := []string{"request", "params", "arguments", "args", "input"}
	hasDeclared := func(node *jsontree.Node) bool {
		return slices.ContainsFunc(node.Fields(), func(member jsontree.Member) bool {
			isWrapper := slices.Contains(wrappers, member.Key) && slices.ContainsFunc(member.Value.Fields(), func(inner jsontree.Member) bool {
				return slices.Contains(declared, inner.Key)
			})
			return slices.Contains(declared, member.Key) && !isWrapper
		})
	}
	arguments := candidates[0]
	for _, wrapper := range wrappers {
		if inner := arguments.Get(wrapper); inner != nil && inner.Kind != jsontree.String && declared != nil && !hasDeclared(arguments) {
			arguments = inner
		}
	}
	if i := slices.IndexFunc(candidates, hasDeclared); i > 0 && len(arguments.Fields()) > 0 && !hasDeclared(arguments) {
		return candidates[i]
	}
	return arguments
}

// callTool answers a client's callTool({name, arguments}), or callTool(name, arguments) of other clients.
func (r *run) callTool(c *call) value.Value {
	if interp.TypeOf(c.Arg(0)) != "string" && (len(c.Args) < 2 || value.UnknownOf(c.Arg(0)) == nil) {
		return r.callAsClient(c.Arg(0), c)
	}
	request := c.Object()
	c.Put(request, "name", c.Arg(0))
	c.Put(request, "arguments", c.Arg(1))
	return r.callAsClient(request, c)
}

// callAsClient records a request. One for a stand-in goes to that, which may pass it on to a real handler.
func (r *run) callAsClient(request value.Value, c *call) value.Value {
	m := c.M
	return m.Each(request, func(request value.Value) value.Value {
		name, arguments := optional(c, request, "name"), optional(c, request, "arguments")
		text, isKnown := name.(value.String)
		var standIn func()
		switch {
		case interp.IsNullish(name): // a request that is malformed on purpose
			return r.outcome(c)
		case isKnown && r.standIns[text.Text] != nil:
			standIn = func() { m.Call(c.At, r.standIns[text.Text], nil, arguments, r.outcome(c)) }
		case r.standIns[""] != nil && len(r.dispatchers)+len(r.registered) == 0:
			message := c.Object()
			c.Put(message, "params", request)
			standIn = func() { m.Call(c.At, r.standIns[""], nil, message, r.outcome(c)) }
		default:
			r.Record(c.At, name, r.export(arguments))
			return r.outcome(c)
		}
		m.Try(standIn, func(value.Value) {})
		return r.outcome(c)
	})
}

// message returns the argument that is a tools/call request written by hand, or nil.
func (r *run) message(c *call) value.Value {
	for _, arg := range c.Args {
		if object, ok := arg.(*value.Object); ok {
			if method, _ := object.Lookup("method"); value.Same(method.Value, value.String{Text: testcalls.CallMethod}) {
				return object
			}
		}
	}
	return nil
}

func (r *run) export(v value.Value) *jsontree.Node { return r.m.Export(r.m.Sent(v)) }

// outcome stands for what a tool answers. It may be an exception, so that the test's own catch is followed too.
func (r *run) outcome(c *call) value.Value {
	outcome := c.Unknownf("it is the answer of a tool")
	c.M.MayThrow(outcome)
	return outcome
}

// optional reads a member as "?." does.
func optional(c *call, v value.Value, key string) value.Value {
	return c.M.Each(v, func(v value.Value) value.Value {
		if interp.IsNullish(v) {
			return v
		}
		return c.Get(v, key)
	})
}
