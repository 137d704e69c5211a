package discover

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models/sdk"
)

// functionsOf returns the functions that serve the tools of some programs.
func functionsOf(programs []*Program) (functions []listing.Function) {
	for _, p := range programs {
		for _, tool := range p.Tools.Elements() {
			name := tool.Get("name").Str()
			p.Run(tool.At, func() {
				p.Iterate(p.Servers, func(server value.Value) {
					for _, handler := range value.Options(p.finder.Handler(server, p.Str(name))) {
						if method, ok := handler.(*interp.Method); ok {
							handler = method.Func
						}
						if fn, ok := handler.(*interp.Function); ok && fn.Span().File != nil {
							functions = append(functions, describe(name, fn.Unwrapped(), p.Resolver.Roots))
						}
					}
				})
			})
		}
	}
	return functions
}

func describe(tool string, fn *interp.Function, roots []string) listing.Function {
	function := listing.Function{Tool: tool, Name: fn.Name.Text, At: fn.Span(), Roots: roots}
	for _, param := range fn.Params {
		function.Parameters = append(function.Parameters, param.Name.Text)
		function.TakesAny = function.TakesAny || param.Kind == interp.VarKeyword
	}
	return function
}

// A Finder looks up many handlers. Collecting the tools of mounted servers is costly, so it keeps them until the next registration.
type Finder struct {
	m         *interp.Machine
	servers   *sdk.Servers
	progress  int
	collected map[value.Value]*value.Object
}

// NewFinder returns a finder for the servers of a machine.
func NewFinder(m *interp.Machine, servers *sdk.Servers) *Finder {
	return &Finder{m: m, servers: servers, collected: map[value.Value]*value.Object{}}
}

// Handler returns the function that a server has for a tool, None if it has none, or nil if asking for it raises.
func (f *Finder) Handler(server value.Value, tool value.String) (handler value.Value) {
	m, at := f.m, f.m.At
	if f.progress != f.servers.Progress {
		f.progress = f.servers.Progress
		clear(f.collected)
	}
	m.Catch(func() {
		if _, isKept := f.collected[server]; !isKept && !interp.IsAbsent(m.Attr(server, "_collect")) {
			f.collected[server], _ = m.Await(m.CallMethod(server, "_collect")).(*value.Object)
		}
		if tools := f.collected[server]; tools != nil {
			if found, ok := m.Read(tools, tool.Text).(*interp.Instance); ok {
				handler = m.Attr(found, "fn")
				return
			}
		}
		handler = m.CallMethod(server, "_handler", tool)
	}, func(value.Value) {})
	m.At = at
	return handler
}

// interceptors returns the _intercepted methods of the servers with middleware that a call of a tool passes, the innermost first.
// Handler must have been asked for the tool.
func (f *Finder) interceptors(server value.Value, tool string) (found []value.Value) {
	m, tools := f.m, f.collected[server]
	if tools == nil {
		return nil
	}
	if record, ok := m.Read(tools, tool).(*interp.Instance); ok {
		found, _ = m.Values(m.Attr(record, "_interceptors"))
	}
	return slices.DeleteFunc(append(found, m.Attr(server, "_intercepted")), func(v value.Value) bool {
		method, ok := v.(*interp.Method)
		if !ok {
			return true
		}
		hasAny, unless := m.Truth(m.Attr(method.Self, "middleware"))
		return !hasAny && unless == nil
	})
}
