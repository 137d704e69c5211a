package tests

import (
	"slices"

	"audit/extract/internal/testcalls"
	"audit/internal/lang/pysource"
	"audit/internal/source"
)

// serverCode tells the tools' functions by their code, which is the same under whatever name a test imports them.
type serverCode struct {
	tools map[source.Span][]string
	// dispatchers holds the functions of low-level servers, which take a tool's name and its arguments.
	dispatchers map[source.Span]bool
	// files and names are those of the functions.
	files, names map[string]bool
	imports      map[*source.File][]string
}

// readServer also adds the roots that the server's imports start from to a resolver.
func readServer(req testcalls.Request, resolver *pysource.Resolver) *serverCode {
	s := &serverCode{
		tools: map[source.Span][]string{}, dispatchers: map[source.Span]bool{},
		files: map[string]bool{}, names: map[string]bool{}, imports: map[*source.File][]string{},
	}
	if req.Functions == nil {
		return s
	}
	for _, fn := range req.Functions() {
		for _, root := range fn.Roots {
			resolver.AddRoot(root)
		}
		if slices.Contains(s.tools[fn.At], fn.Tool) {
			continue
		}
		s.tools[fn.At], s.files[fn.At.File.Path], s.names[fn.Name] = append(s.tools[fn.At], fn.Tool), true, true
		lacksSome := !fn.TakesAny && slices.ContainsFunc(req.Parameters[fn.Tool], func(name string) bool { return !slices.Contains(fn.Parameters, name) })
		takesArguments := slices.Contains(fn.Parameters, "arguments") && !slices.Contains(req.Parameters[fn.Tool], "arguments")
		s.dispatchers[fn.At] = s.dispatchers[fn.At] || takesArguments || lacksSome && len(s.tools[fn.At]) > 1
	}
	return s
}
