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
		return mod.Require(m)
	case "__filename":
		return value.String{Text: path.Join(m.Root, mod.File.Path), At: at}
	case "__dirname":
		return value.String{Text: path.Join(m.Root, path.Dir(mod.File.Path)), At: at}
	}
	return nil
}

// Require returns the module's require function.
func (mod *Module) Require(m *Machine) Value {
	return &Namespace{Name: "require", Call: Func(mod.require), Other: func(key value.String) Value {
		if key.Text != "cache" || m.Tracer != nil {
			return nil
		}
		if m.moduleCache == nil {
			m.Heap.BeforeSplits(func() { m.moduleCache = m.Heap.NewObject(key.At) })
		}
		return m.PartOf(m.moduleCache, value.Unknownf(key.At, "require.cache is not modelled"))
	}}
}

func (mod *Module) require(c *Call) Value {
	m := c.M
	return m.MapOptions(m.importNow(c.Arg(0), tssource.Require, mod, c.At), func(v Value) Value {
		other, ours := v.(*Module)
		switch {
		case !ours:
			return v
		case m.moduleCache != nil && m.moduleCache.Escaped() != nil:
			cause := value.Unknownf(m.moduleCache.Escaped().At, "require.cache may be changed here, so what a later require gives is not known")
			return m.skip(other.root, other.scope, cause) // it may run again, or something else may stand in for it
		}
		return other.required(m)
	})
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
	v, isWhole := exports, IsNullish(exports) || key.Text == "default" && !IsTruthy(m.Get(exports, value.String{Text: "__esModule"}))
	if !isWhole {
		v = m.Get(exports, key)
	}
	// Node gives the value that there was at the import, and code that is compiled to CommonJS the present one.
	if mod.exportsAtLoad != nil && value.UnknownOf(exports) == nil {
		object, isObject := exports.(*value.Object)
		if !value.Same(exports, mod.exportsAtLoad) || isObject && !isWhole && !value.Same(ownValue(object, key.Text), mod.membersAtLoad[key.Text]) {
			return m.PartOf(v, value.Unknownf(key.At, "this export changes after %s has loaded, and whether an import sees that depends on the build", mod.File.Path))
		}
	}
	if !isWhole && TypeOf(v) == "undefined" {
		return nil
	}
	return v
}

func ownValue(object *value.Object, key string) Value {
	entry, _ := object.Lookup(key)
	return entry.Value
}

// noteExports remembers what a CommonJS module exports when it has run.
func (mod *Module) noteExports(m *Machine) {
	if mod.commonJS == nil || mod.isModule {
		return
	}
	mod.exportsAtLoad, mod.membersAtLoad = mod.required(m), map[string]Value{}
	if object, ok := mod.exportsAtLoad.(*value.Object); ok {
		for _, entry := range object.Entries() {
			mod.membersAtLoad[entry.Key.Text] = entry.Value
		}
	}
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
