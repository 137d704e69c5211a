package discover

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/python/interp"
	"audit/internal/fault"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/rules"
)

// Open returns a program for some files of one project that has run none of them.
func Open(set *source.Set, paths []string) (*Program, error) {
	files, err := parallel.Map(paths, set.Read)
	if err != nil {
		return nil, err
	}
	p := projectsOf(listing.Request{Files: set}, files)[0]
	p.resolver = newResolver(set, p.Project, files)
	program := p.newProgram(nil)
	program.models.Block = func(value.Value) {}
	return program, nil
}

// Load imports a file, unless it has been.
func (p *Program) Load(file *source.File) (*interp.Module, error) {
	p.Run(file.Span(0, 0), func() { p.importFile(file) })
	i := slices.IndexFunc(p.Loaded, func(mod *interp.Module) bool { return mod.File == file })
	if i < 0 {
		return nil, fault.At(rules.Position{File: file.Path}, "this file cannot be imported; leave it out with `exclude`")
	}
	return p.Loaded[i], nil
}
