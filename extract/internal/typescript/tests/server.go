package tests

import (
	"maps"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/testcalls"
	"audit/extract/internal/typescript/discover"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/lang/tssource"
	"audit/internal/source"
)

// serverCode tells the server's handlers by their code, for a test that imports one.
type serverCode struct {
	// tools gives the tools that some code handles.
	tools map[source.Span][]string
	// takesNoArguments holds the tools whose handler is not passed any.
	takesNoArguments map[string]bool
	dispatchers      map[source.Span]bool
	files            map[string]bool
	handlers         map[string]*interp.Function
	// wrappers holds the code that several tools share, and that leads each of them to a function of its own.
	wrappers map[source.Span]bool
}

func readServer(req testcalls.Request) (*serverCode, error) {
	s := &serverCode{
		tools: map[source.Span][]string{}, takesNoArguments: map[string]bool{}, dispatchers: map[source.Span]bool{},
		files: map[string]bool{}, handlers: map[string]*interp.Function{}, wrappers: map[source.Span]bool{},
	}
	var programs []discover.Started
	var err error
	switch {
	case req.Surface.Files == nil:
	case req.Surface.Export == "":
		programs, err = discover.Start(req.Surface)
	default:
		var tools map[string]*value.Object
		programs = make([]discover.Started, 1)
		programs[0], tools, err = discover.StartExport(req.Surface)
		for name, tool := range tools {
			s.files[tool.At.File.Path] = true
			for _, member := range sdk.HandlerMembers() {
				entry, _ := tool.Lookup(member)
				s.add(name, entry.Value)
			}
		}
	}
	for _, program := range programs {
		for name, handlers := range program.Servers.ToolHandlers() {
			for _, handler := range handlers {
				s.add(name, handler.Function)
				s.takesNoArguments[name] = handler.Schema == nil
			}
		}
		for _, dispatcher := range program.Servers.CallHandlers() {
			if at := dispatcher.Span(); at.File != nil {
				s.dispatchers[at], s.files[at.File.Path] = true, true
			}
		}
	}
	s.addWrapped()
	for _, path := range req.Declaring {
		s.files[path] = true
	}
	return s, err
}

func (s *serverCode) add(tool string, handler value.Value) {
	if fn, ok := handler.(*interp.Function); ok && !slices.Contains(s.tools[fn.Span()], tool) {
		s.tools[fn.Span()], s.files[fn.Span().File.Path] = append(s.tools[fn.Span()], tool), true
		s.handlers[tool] = fn
	}
}

// addWrapped looks through a wrapper that several tools share. A function that only one of them is given is that tool's handler too.
func (s *serverCode) addWrapped() {
	owners, wrapped := map[source.Span][]string{}, map[source.Span]*interp.Function{}
	for tool, fn := range s.handlers {
		if len(s.tools[fn.Span()]) < 2 {
			continue
		}
		for _, inner := range fn.Wrapped() {
			owners[inner.Span()], wrapped[inner.Span()] = append(owners[inner.Span()], tool), inner
		}
	}
	shared := maps.Clone(s.handlers)
	for code, tools := range owners {
		if len(tools) == 1 {
			s.add(tools[0], wrapped[code])
		}
	}
	for _, fn := range shared {
		s.wrappers[fn.Span()] = !slices.ContainsFunc(s.tools[fn.Span()], func(tool string) bool { return s.handlers[tool] == shared[tool] })
	}
}

// protocolWords are those without which no client calls a tool.
func protocolWords() []string { return []string{"callTool", testcalls.CallMethod} }

// callsHandlerMember reports whether some code seems to call a handler directly. The vaguer names, such as run, do not count.
func callsHandlerMember(code string) bool {
	return source.ContainsAny(code, ".handler(", ".execute(", ".callback(")
}

// reachFrom reports whether a test file or its helpers may call a tool as a client, and whether they import a handler.
// Most tests do neither, and need not be evaluated.
func (s *serverCode) reachFrom(req testcalls.Request, resolver *tssource.Resolver, start *source.File) (namesProtocol, importsServer bool) {
	seen := map[string]bool{start.Path: true}
	for pending := []*source.File{start}; len(pending) > 0; pending = pending[1:] {
		file := pending[0]
		importsServer = importsServer || s.files[file.Path]
		namesProtocol = namesProtocol || !s.files[file.Path] && source.ContainsAny(file.Text, protocolWords()...) &&
			(req.IsTestCode(file.Span(0, 0)) || source.ContainsAny(file.Text, ".callTool("))
		for _, i := range tssource.Imports(file) {
			if path := resolver.Resolve(file.Path, i.Specifier, i.Kind).Path; path != "" && !seen[path] && !i.IsTypeOnly {
				imported, err := req.Files.Read(path)
				if err != nil { // it may call a tool, and evaluation will say that it is unreadable
					importsServer = true
					continue
				}
				seen[path], pending = true, append(pending, imported)
			}
		}
	}
	return namesProtocol, importsServer
}
