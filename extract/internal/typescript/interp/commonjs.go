package interp

import (
	"path"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/tssource"
	"audit/internal/source"
)

var exportsKey = value.String{Text: "exports"}

// local returns one of the names that Node gives each module, or nil.
func (mod *Module) local(m *Machine, name string, at source.Span) Value {
	switch name {
	case "module":
		return mod.moduleObject(m)
	case "exports":
		return m.Get(mod.moduleObject(m), exportsKey)
	case "require":
		return mod.Require()
	case "__filename":
		return value.String{Text: path.Join(m.Root, mod.File.Path), At: at}
	case "__dirname":
		return value.String{Text: path.Join(m.Root, path.Dir(mod.File.Path)), At: at}
	}
	return nil
}

// Require returns the module's require function.
func (mod *Module) Require() Value {
	return &Namespace{Name: "require", Call: Func(func(c *Call) Value {
		return c.M.MapOptions(c.M.importNow(c.Arg(0), tssource.Require, mod, c.At), func(v Value) Value {
			if other, ours := v.(*Module); ours {
				return other.required(c.M)
			}
			return v
		})
	})}
}

// ModuleAt returns the loaded module that a span lies in, or nil.
func (m *Machine) ModuleAt(at source.Span) *Module {
	if at.File == nil {
		return nil
	}
	return m.modules[at.File.Path]
}

func (mod *Module) moduleObject(m *Machine) *value.Object {
	if mod.commonJS == nil {
		m.Heap.BeforeSplits(func() {
			mod.commonJS = m.Heap.NewObject(mod.Span())
			mod.commonJS.Open(m.Heap, value.Unknownf(mod.Span(), "this member of module is not modelled"))
			mod.commonJS.Set(m.Heap, exportsKey, m.Heap.NewObject(mod.Span()))
		})
	}
	return mod.commonJS
}

func (mod *Module) setExports(m *Machine, v Value) { mod.moduleObject(m).Set(m.Heap, exportsKey, v) }

// required returns what require gives for the module.
func (mod *Module) required(m *Machine) Value {
	switch {
	case mod.isModule:
		return mod
	case mod.Failure != nil:
		return mod.Failure
	}
	return m.Get(mod.moduleObject(m), exportsKey)
}

// commonExport imports a name from a CommonJS or JSON module. It returns nil when there is none.
func (m *Machine) commonExport(mod *Module, key value.String) Value {
	exports := mod.required(m)
	if IsNullish(exports) || key.Text == "default" && !IsTruthy(m.Get(exports, value.String{Text: "__esModule"})) {
		return exports
	}
	if v := m.Get(exports, key); TypeOf(v) != "undefined" {
		return v
	}
	return nil
}

// meta returns import.meta, or the keyword before it, which one grammar reads as an object.
func (mod *Module) meta(m *Machine, keywordOnly bool) Value {
	at := mod.Span()
	meta := NewNamespace("import.meta", Members{
		"url":      value.String{Text: "file://" + path.Join(m.Root, mod.File.Path), At: at},
		"filename": mod.local(m, "__filename", at),
		"dirname":  mod.local(m, "__dirname", at),
	})
	if keywordOnly {
		return NewNamespace("import", Members{"meta": meta})
	}
	return meta
}
