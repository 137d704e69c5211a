package interp

import (
	"maps"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// ReplaceExport gives an exported variable another value, as a test's spy on a module does.
func (mod *Module) ReplaceExport(m *Machine, name value.String, v Value) {
	if e, ok := mod.exports[name.Text]; ok && e.from == nil && mod.scope.own(e.name) != nil {
		mod.scope.own(e.name).Set(m.Heap, v)
	} else if mod.commonJS != nil {
		m.Set(mod.required(m), name, v)
		mod.noteExports(m)
	}
}

// ForgetModules lets the next import of each module that is not kept run it again.
func (m *Machine) ForgetModules(keep func(source.Span) bool) {
	maps.DeleteFunc(m.modules, func(_ string, mod *Module) bool { return !keep(mod.Span()) })
}

// Wrapped returns the functions that a closure was given, as a wrapper is given the function that it wraps.
func (f *Function) Wrapped() (wrapped []*Function) {
	for s := f.scope; s != nil && s != s.frame.module.scope; s = s.parent {
		for _, v := range s.variables {
			if inner, ok := v.cell.Get().(*Function); ok && inner != f && !inner.IsClass() && strings.Contains(f.node.Text(), v.name) {
				wrapped = append(wrapped, inner)
			}
		}
	}
	return wrapped
}
