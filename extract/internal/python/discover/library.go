package discover

import (
	"path"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/internal/source"
)

// runLibrary lists the tools of a project in which nothing starts a server. It tries the servers that modules make when they
// are imported, as `mcp run` would. Failing those, and if mayCall is set, it calls what makes a server or registers tools.
func (p *project) runLibrary(mayCall bool) *Program {
	makers := slices.DeleteFunc(slices.Clone(p.files), func(file *source.File) bool { return !slices.ContainsFunc(p.reach(file), makesServer) })
	registrars := slices.DeleteFunc(slices.Clone(p.files), func(file *source.File) bool { return !source.ContainsAny(file.Text, registeringCalls()...) })
	steps := []func(*Program){
		func(program *Program) {
			program.importFiles(slices.DeleteFunc(slices.Clone(makers), func(file *source.File) bool { return !makesServer(file) }))
		},
		func(program *Program) { program.importFiles(makers) },
	}
	if mayCall {
		steps = append(steps,
			func(program *Program) { program.importFiles(makers); program.callMakers() },
			func(program *Program) { program.importFiles(registrars); program.callRegistrars() })
	}
	var partial *Program
	for _, step := range steps {
		program := p.newProgram(slices.Concat(makers, registrars))
		thrown := program.untilServing(source.Span{}, func() {
			step(program)
			for _, server := range program.models.Created {
				if isMounted, unknown := program.Truth(program.GetAttr(server, "_is_mounted")); !isMounted && unknown == nil {
					program.models.Publish(server)
				}
			}
		})
		if program.Servers == nil {
			if program.explain(thrown); program.failure != nil && !program.endsWithoutServing {
				program.Tools = withUnknown(nil, program.failure.Export())
			}
		}
		if program.Tools != nil && len(program.Tools.Items) > 0 {
			return program
		}
		if partial == nil || partial.Tools == nil {
			if partial = program; program.Tools != nil && program.Tools.Unknown == nil {
				program.Servers, program.Tools = nil, nil
			}
		}
	}
	return partial
}

func (p *Program) importFiles(files []*source.File) {
	for _, file := range files {
		if path.Base(file.Path) != "__main__.py" {
			p.importFile(file)
		}
	}
}

func (p *Program) importFile(file *source.File) {
	if p.hasLoaded(file) {
		return
	}
	p.Resolver.AddRoot(p.Resolver.RootOf(file.Path))
	p.At = file.Span(0, 0)
	if name := p.Resolver.NameOf(file.Path); name != "" {
		p.Import(name)
	}
	if !p.hasLoaded(file) && !p.Ended() {
		p.RunFile(strings.TrimSuffix(path.Base(file.Path), ".py"), file.Path)
	}
}

// definitions returns the functions and classes at the top of the loaded modules whose text passes a test, and that no other of them names.
func (p *Program) definitions(test func(v value.Value, text string) bool) (found []value.Value) {
	texts := map[value.Value]string{}
	for _, mod := range p.Loaded {
		for _, entry := range mod.Scope.Vars.Entries() {
			if text := p.callers.textOf(entry.Value); entry.Value.Span().File == mod.File && texts[entry.Value] == "" && text != "" && test(entry.Value, text) {
				found, texts[entry.Value] = append(found, entry.Value), text
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(v value.Value) bool {
		return slices.ContainsFunc(found, func(other value.Value) bool { return other != v && strings.Contains(texts[other], v.Span().Text()+"(") })
	})
}

func (p *Program) callUncalled(callee value.Value, args ...value.Value) {
	p.At = callee.Span()
	unknown := p.Unknownf("it depends on the arguments of %s", callee.Span().Text())
	unknown.IsSetting = true
	p.Await(p.Apply(callee, &interp.Call{Machine: p.Machine, Args: args, MoreKeywords: unknown}))
}

func (p *Program) callMakers() {
	for _, maker := range p.definitions(func(v value.Value, _ string) bool { return p.callers.mayMake(v) }) {
		p.callUncalled(maker)
	}
}

// callRegistrars hands a server to the functions that register tools with their first parameter.
func (p *Program) callRegistrars() {
	library := "mcp.server.fastmcp"
	if slices.ContainsFunc(p.Loaded, func(mod *interp.Module) bool { return strings.Contains(mod.File.Text, "from fastmcp") }) {
		library = "fastmcp"
	}
	var server value.Value
	for _, registrar := range p.definitions(func(v value.Value, _ string) bool {
		f, ok := v.(*interp.Function)
		return ok && f.Scope.Module.File != nil && len(f.Params) > 0 && p.callers.mayRegister(f) && usesLibrary(f.Scope.Module.File)
	}) {
		if p.At = registrar.Span(); server == nil {
			server = p.Call(p.Model(library, "FastMCP"))
		}
		p.callUncalled(registrar, server)
	}
}
