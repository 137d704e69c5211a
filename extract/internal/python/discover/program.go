package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models"
	"audit/extract/internal/python/models/builtin"
	"audit/extract/internal/python/models/sdk"
	"audit/internal/jsontree"
	"audit/internal/lang/pysource"
	"audit/internal/source"
	"audit/rules"
)

// A Program is one evaluated start-up. Its machine is left in the state in which it serves, lifespan entered.
type Program struct {
	*interp.Machine
	// Servers lists the servers that serve. It is nil if none does, and Tools then has only an unknown, or is nil.
	Servers value.Value
	Tools   *jsontree.Node

	models  *sdk.Servers
	callers *callers
	finder  *Finder
	// failure says why an entry point did not come to serve, if that is a fault or an unknown.
	failure *value.Unknown
	// endsWithoutServing is set when the entry point made a server, and came to its end without serving.
	endsWithoutServing bool
	// lost is a registration with a server that is not known.
	lost *value.Unknown
}

// Handler returns the function that serves a tool, or None. For a low-level server that is the one function that takes
// the name and the arguments. It may be a choice. Call it within Peek, and Await what the function gives.
// Interceptors stand for the middleware on the way to it, in the terms of the model of fastmcp.
func (p *Program) Handler(tool string) (found value.Value, interceptors []value.Value) {
	found = p.None()
	p.Iterate(p.Servers, func(server value.Value) {
		if handler := p.finder.Handler(server, p.Str(tool)); handler != nil && interp.IsNone(found) && !p.Ended() {
			found, interceptors = handler, p.finder.interceptors(server, tool)
		}
	})
	return found, interceptors
}

// OverriddenCall returns a method with which the project's subclass of a server takes the calls of all tools, or nil.
func (p *Program) OverriddenCall() (method value.Value) {
	p.Iterate(p.Servers, func(server value.Value) {
		instance, ok := server.(*interp.Instance)
		for i := 0; ok && i < len(instance.Class.MRO) && !instance.Class.MRO[i].IsModel; i++ {
			for _, name := range []string{"call_tool", "_call_tool", "_mcp_call_tool", "_call_tool_mcp"} {
				if entry, found := instance.Class.MRO[i].Attrs.Lookup(name); found {
					method = entry.Value
				}
			}
		}
	})
	return method
}

func (p *Program) hasLoaded(file *source.File) bool {
	return slices.ContainsFunc(p.Loaded, func(mod *interp.Module) bool { return mod.File == file })
}

func (p *project) newProgram(files []*source.File) *Program {
	pysource.Prefetch(files)
	resolver := *p.resolver
	resolver.Roots = slices.Clone(resolver.Roots)
	m, servers := models.NewMachine(interp.Options{Resolver: &resolver, Project: p.Project}, builtin.Host(p.request.Assume))
	m.Heap.Budget.Done = p.request.Files.Done
	program := &Program{Machine: m, models: servers, callers: &callers{m: m, files: files}, finder: NewFinder(m, servers)}
	servers.MayServe, servers.OnServe, m.OnUnknownCall = program.callers.mayServe, program.listWithLateTools, program.noteLostRegistration
	if p.skipsCalls {
		program.skipCostlyCalls()
	}
	return program
}

// untilServing runs code, and joins the paths that serve. It returns what was thrown if no path does.
func (p *Program) untilServing(at source.Span, run func()) (thrown *eval.Exception) {
	thrown, _ = p.Run(at, func() {
		servers := p.Body(value.Undefined{}, func() {
			top := p.Here()
			p.models.Block = func(servers value.Value) { p.RunAt(top, func() { p.Return(servers) }) }
			run()
			if p.models.ServePublished(); len(p.models.Served) > 0 {
				p.Exit()
			}
		})
		if len(p.models.Served) > 0 {
			p.Servers = servers
		}
	})
	for _, list := range p.models.Served {
		p.Tools = listing.Either(p.Tools, list, list.At)
	}
	if unknown := p.unknown(); unknown != nil && p.Servers != nil {
		p.Tools = withUnknown(p.Tools, unknown.Export())
	}
	return thrown
}

// syntaxErrors reports those in the loaded modules that evaluation did not meet. Python would, if they are not just new syntax.
func (p *Program) syntaxErrors() (findings []rules.Finding) {
	for _, mod := range p.Loaded {
		tree, err := pysource.Parse(mod.File)
		isMet := func(skip interp.Skip) bool { return skip.Unknown.At.File == mod.File }
		if err == nil && tree.Root().HasError() && !slices.ContainsFunc(p.Skipped, isMet) {
			finding := rules.New("extract/unresolved", mod.File.Path, tree.Root().FirstError().Span().Position(),
				"there is a syntax error here, or syntax that the parser does not know; if it is an error, the server does not start")
			finding.Severity = rules.Note
			findings = append(findings, finding)
		}
	}
	return findings
}

// unknown says why start-up may have done more than was seen, or is nil.
func (p *Program) unknown() *value.Unknown {
	for _, skip := range p.Skipped {
		if skip.IsWhole || skip.Code.HasError() && source.ContainsAny(skip.Code.Text(), append(registeringCalls(), "import ")...) {
			return skip.Unknown
		}
	}
	return cmp.Or(append([]*value.Unknown{p.models.Refused, p.lost}, p.ComputedImports...)...)
}

func (p *Program) noteLostRegistration(callee *value.Unknown, name string, _ *interp.Call) value.Value {
	if origin := p.Origin(callee); (name == "tool" || name == "add_tool" || name == "import_server") && (origin == "" || strings.Contains(origin, "mcp")) {
		p.lost = cmp.Or(p.lost, value.Because(p.At, "this registers a tool with something that is not known: ", callee))
	}
	return nil
}

// run evaluates one entry point.
func (p *project) run(e entry) *Program {
	program, at := p.newProgram(p.reach(e.file)), e.file.Span(0, 0)
	thrown := program.untilServing(at, func() {
		if e.module == "" {
			program.Resolver.Roots = slices.Insert(program.Resolver.Roots, 0, path.Dir(e.file.Path))
			program.RunFile("__main__", e.file.Path)
			return
		}
		program.Resolver.AddRoot(path.Dir(e.file.Path))
		main := program.ImportOrRaise(e.module)
		for name := range strings.SplitSeq(e.function, ".") {
			main = program.GetAttr(main, name)
		}
		program.At = main.Span().Or(at)
		program.Await(program.Call(main))
	})
	if program.Servers == nil {
		program.untilServing(at, program.serveFromCallbacks)
	}
	if program.Servers == nil {
		program.explain(thrown)
	}
	// A script that happens to import a server does not stand for it.
	isMeant := e.module != "" || path.Base(e.file.Path) == "__main__.py" || strings.Contains(e.file.Text, "__main__") && makesServer(e.file)
	if program.endsWithoutServing && !isMeant {
		program.endsWithoutServing, program.failure = false, nil
	}
	return program
}

// serveFromCallbacks goes on from a start-up that has left serving to a task, a thread or a request handler.
func (p *Program) serveFromCallbacks() {
	unknown := p.Unknownf("it depends on which callback runs")
	p.models.ServePublished()
	for i := 0; i < len(p.Callbacks); i++ { //nolint:intrange // a callback may add more
		if callback := p.Callbacks[i]; p.callers.mayServe(callback) {
			p.When(unknown, func() { p.callBack(callback, unknown); p.models.ServePublished(); p.Exit() })
		}
	}
	for _, server := range p.models.Created {
		if server.EscapeSentinel.Escaped() != nil { // unknown code may serve it, and the list says so
			p.models.Publish(server)
		}
	}
}

// callBack runs a function or coroutine as unknown code would.
func (p *Program) callBack(callback value.Value, unknown *value.Unknown) {
	if _, started := callback.(*interp.Coroutine); !started {
		callback = p.Apply(callback, &interp.Call{Machine: p.Machine, Rest: unknown, MoreKeywords: unknown})
	}
	if instance, ok := callback.(*interp.Instance); ok && !interp.IsAbsent(p.Attr(instance, "__generator__")) { // a lifespan
		p.CallMethod(instance, "__enter__")
	}
	p.Await(callback)
}

// explain notes why an entry point does not serve.
func (p *Program) explain(thrown *eval.Exception) {
	raises := thrown != nil && thrown.Certain
	var class, what string
	if raises {
		class, what = interp.ClassOfThrown(thrown), p.Describe(thrown)
	}
	switch {
	case p.unknown() != nil:
		p.failure = p.unknown()
	case class == "SystemExit":
		p.endsWithoutServing = true
		p.failure = listing.StartUpFails(thrown.At, "start-up exits here without serving; correct it, or say under `assume` how the server is started")
	case !raises || class == "CommandDone":
		if len(p.models.Created) > 0 {
			p.endsWithoutServing = true
			p.failure = value.Unknownf(p.models.Created[0].At, "the entry point makes this server, but ends without serving it")
		}
	case class == "NameError" || strings.HasPrefix(thrown.At.Text(), "raise"):
		p.failure = listing.StartUpFails(thrown.At, "start-up raises "+what+"; correct it, or say under `assume` how the server is started")
	default:
		p.failure = value.Unknownf(thrown.At, "start-up seems to raise %s", what)
	}
}

// listWithLateTools lists the tools, and as conditional those that a callback or a tool's handler may add later.
func (p *Program) listWithLateTools(list func() *jsontree.Node) *jsontree.Node {
	tools := list()
	callbacks := slices.DeleteFunc(slices.Clone(p.Callbacks), func(callback value.Value) bool { return !p.callers.mayRegister(callback) })
	if len(callbacks) == 0 {
		return tools
	}
	refused, lost, skipped, computed := p.models.Refused, p.lost, p.Skipped, p.ComputedImports
	p.Peek(func() {
		unknown := p.Unknownf("it is registered after start-up")
		for _, callback := range callbacks {
			p.Heap.Budget.Renew()
			p.When(unknown, func() { p.callBack(callback, unknown) })
		}
		for _, tool := range list().Items {
			name := tool.Get("name").Str()
			if name != "" && !slices.ContainsFunc(tools.Items, func(known *jsontree.Node) bool { return known.Get("name").Str() == name }) {
				tool.Conditional = true
				tools.Items = append(tools.Items, tool)
			}
		}
	})
	p.Heap.Budget.Renew()
	p.models.Refused, p.lost, p.Skipped, p.ComputedImports = refused, lost, skipped, computed
	return tools
}
