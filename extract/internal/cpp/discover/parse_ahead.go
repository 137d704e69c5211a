package discover

import (
	"sync/atomic"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/internal/parallel"
	"audit/internal/source"
)

// whileParsing has another core parse the declarations that run is likely to need, in their order, until it is done. Run must load no file.
func whileParsing(decls []*decl, run func()) {
	var isDone atomic.Bool
	_ = parallel.Do(func() error {
		defer isDone.Store(true)
		run()
		return nil
	}, func() error {
		for i := 0; i < len(decls) && !isDone.Load(); i++ {
			decls[i].Syntax()
		}
		return nil
	})
}

// schemaMethods returns those of some tools. They are most of what a plugin has to have parsed.
func (s *search) schemaMethods(registrations []*registration) (methods []*decl) {
	for _, r := range registrations {
		if r.json == nil && r.object != nil {
			for _, m := range s.MembersOf(interp.TypeOf(r.object.Get()).Class, s.request.SchemaMethod) {
				methods = append(methods, m.Decl)
			}
		}
	}
	return methods
}

// aroundWriters returns the functions in the files that fill a registry, as start-up runs most of them.
func (s *search) aroundWriters() (functions []*decl) {
	if len(s.writers) == 0 {
		return nil
	}
	byFile := map[*source.File][]*decl{}
	for _, d := range s.Program.Decls() {
		if d.Kind == program.Function && d.Defined {
			byFile[d.File()] = append(byFile[d.File()], d)
		}
	}
	for _, d := range s.writers {
		functions = append(functions, byFile[d.File()]...)
		delete(byFile, d.File())
	}
	return functions
}
