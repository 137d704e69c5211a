package extract

import (
	"cmp"
	"io/fs"

	"audit/extract/internal/listing"
	"audit/internal/fault"
	"audit/internal/source"
	"audit/rules"
)

// A Spec says where a surface's tools are declared. Its fields are the keys of
// a surface in .auditrc.yaml.
type Spec struct {
	Name     string
	Language string // typescript, javascript, python, cpp or json
	Files    []string
	Exclude  []string

	// Export names the value of a script that holds the tools. Without it, the server's start-up is evaluated.
	Export string

	// In C++, Register names the function or macro that tools are passed to, and Registry the list of the served names.
	Register, Registry string
	// NameMethod and SchemaMethod are those of a C++ tool class. The defaults are GetName and BuildInputSchema.
	NameMethod, SchemaMethod string
	// Defines are the macros of a C++ build.
	Defines map[string]string

	Assume Assumptions

	// Place, if set, tells where a key's value was written, for errors. The
	// index is that of an item in the key's list, or -1 for the key itself.
	Place func(key string, index int) rules.Position
}

// Assumptions say how a server is started. What they leave open is unknown, and what depends on it is conditional.
type Assumptions struct {
	// Env, unless it is nil, is the whole environment: a variable that it lacks is unset.
	Env map[string]string
	// Args, unless it is nil, holds the arguments after the program's name.
	Args []string
}

// Read evaluates a surface. What it cannot evaluate is among the surface's
// findings; an error means that there was nothing to evaluate.
func Read(fsys fs.FS, spec Spec) (*Surface, error) {
	place := spec.Place
	if place == nil {
		place = func(string, int) rules.Position { return rules.Position{} }
	}
	files := source.Wrap(fsys)
	paths, err := files.Select(spec.Files, spec.Exclude, func(i int) rules.Position { return place("files", i) })
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, fault.At(place("files", -1), "surface %q names no files; list some under `files`", spec.Name)
	}
	read := frontEndOf(spec.Language).tools
	if read == nil {
		return nil, fault.At(place("language", -1), "cannot read the language %q; use typescript, javascript, python, cpp or json", spec.Language)
	}
	request := listing.Request{
		Files:        files,
		Paths:        paths,
		Place:        func(key string) rules.Position { return place(key, -1) },
		Export:       spec.Export,
		Register:     spec.Register,
		Registry:     spec.Registry,
		NameMethod:   cmp.Or(spec.NameMethod, "GetName"),
		SchemaMethod: cmp.Or(spec.SchemaMethod, "BuildInputSchema"),
		Defines:      spec.Defines,
		Assume:       listing.Assumptions(spec.Assume),
	}
	result, err := read(request)
	if err != nil {
		return nil, err
	}
	surface := assemble(spec.Name, result)
	surface.spec, surface.request, surface.functions = spec, request, result.Functions
	surface.servedBy = handlersOf(spec, request, result)
	surface.IsSnapshot = spec.Language == "json"
	if len(surface.Tools) == 0 && !surface.Partial {
		return nil, fault.At(place("files", -1), "surface %q has no tools, so nothing would be checked; point it at the files that declare them", spec.Name)
	}
	return surface, nil
}
