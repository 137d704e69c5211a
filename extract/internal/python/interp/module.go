package interp

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/pysource"
	"audit/internal/source"
)

// A Module is a module of the project, or the model of one.
type Module struct {
	Name string
	// File is nil for a namespace package.
	File    *source.File
	Scope   *Scope
	IsModel bool

	// folders hold the modules of a package, and pkg is what relative imports start from.
	folders []string
	pkg     string
	// coding is a declared encoding that is not decoded.
	coding            string
	defersAnnotations bool
	// isLocal is set when the module was loaded on some paths only.
	isLocal bool
}

// Span implements value.Value.
func (mod *Module) Span() source.Span { return source.Span{File: mod.File} }

func (m *Machine) newModule(name string, vars *value.Object) *Module {
	mod := &Module{Name: name}
	mod.Scope = &Scope{Vars: vars, Module: mod}
	m.Put(vars, "__name__", m.Str(name))
	return mod
}

// Boot runs the model of the built-ins. Natives that it needs must be in place.
func (m *Machine) Boot() { m.model("builtins") }

// Model returns a member of a modelled module.
func (m *Machine) Model(module, name string) Value { return m.Read(m.model(module).Scope.Vars, name) }

// model returns a modelled module, or nil. It is loaded aside, so it exists on all paths.
func (m *Machine) model(name string) *Module {
	if mod, known := m.models[name]; known {
		return mod
	}
	file := m.Library(name)
	if m.models[name] = nil; file == nil {
		return nil
	}
	at, context, budget := m.At, m.context, m.Heap.Budget
	m.Heap.Budget, m.At = value.Budget{}, source.Span{}
	m.BeforeSplits(func() {
		vars := m.Builtins
		if name != "builtins" {
			vars = m.Dict()
		}
		mod := m.newModule(name, vars)
		mod.IsModel, mod.Scope.isPlaceless, m.models[name] = true, true, mod
		m.Detached(func() {
			m.ResumePath()
			tree, err := pysource.Parse(file)
			if err != nil {
				panic(err)
			}
			if thrown := m.Attempt(func() { m.execBlock(tree.Root(), mod.Scope) }); thrown != nil && thrown.Certain {
				panic("interp: the model of " + name + " throws " + m.Describe(thrown))
			}
		})
	})
	m.At, m.context, m.Heap.Budget = at, context, budget
	return m.models[name]
}

// Import returns the module with a dotted name, or value.Undefined if the project's package lacks it.
func (m *Machine) Import(name string) Value {
	parentName, last := "", name
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		parentName, last = name[:dot], name[dot+1:]
	}
	if mod := m.loading[name]; mod != nil {
		return mod
	}
	top, _, _ := strings.Cut(name, ".")
	if m.modules[name] == nil && (m.Library(top) != nil || pysource.IsStandard(top)) {
		if mod := m.model(name); mod != nil {
			return mod
		}
		return m.unmodelled(name)
	}
	if parentName == "" {
		if found, ok := m.Resolver.Find(m.Resolver.Roots, name); ok && (found.File != "" || !m.isDependency(name)) {
			return m.load(name, found)
		}
		return m.External(name)
	}
	return m.Each(m.Import(parentName), func(parent Value) Value {
		mod, ok := parent.(*Module)
		if !ok {
			return m.External(name)
		}
		return m.importFrom(mod, last)
	})
}

// importFrom imports a submodule of a package, and makes it an attribute of that.
func (m *Machine) importFrom(parent *Module, name string) Value {
	dotted := parent.Name + "." + name
	found, ok := m.Resolver.Find(parent.folders, name)
	switch {
	case !ok && (parent.File == nil || strings.Contains(parent.File.Text, "extend_path")):
		return m.External(dotted) // an installed part of a namespace package
	case !ok:
		return value.Undefined{}
	}
	isFirst := m.modules[dotted] == nil
	mod := m.load(dotted, found)
	if loaded, ok := mod.(*Module); ok && isFirst && !m.Ended() {
		// Otherwise moduleAttr finds it, and the import has no side effect on the package.
		if _, taken := parent.Scope.Vars.Lookup(name); taken {
			m.Put(parent.Scope.Vars, name, loaded)
		}
	}
	return mod
}

// load returns a module of the project, and runs it on the paths that have not.
func (m *Machine) load(name string, at pysource.Location) Value {
	cell := m.modules[name]
	if cell == nil {
		m.BeforeSplits(func() { cell = m.Heap.NewCell(value.Undefined{}) })
		m.modules[name] = cell
	}
	if mod := m.loading[name]; mod != nil {
		return mod
	}
	if m.Tracer != nil && IsAbsent(cell.Get()) { // a module must outlive a traced call
		callbacks := m.Callbacks
		m.BeforeSplits(func() { m.Detached(func() { m.load(name, at) }) })
		m.Callbacks = callbacks
	}
	result := m.Or(cell.Get(), func() Value {
		var mod *Module
		// A module without side effects is the same on all paths, so it runs only once.
		if m.Heap.Hoist(func() bool {
			outer := m.usesLocal
			m.usesLocal = false
			mod = m.run(name, name, at)
			isShared := !m.usesLocal && !m.Ended()
			m.usesLocal = outer
			return isShared
		}) && !m.Ended() {
			m.BeforeSplits(func() { cell.Set(m.Heap, mod) })
		} else if mod.isLocal = true; !m.Ended() {
			cell.Set(m.Heap, mod)
		}
		return mod
	})
	m.usesLocal = m.usesLocal || m.Split() && slices.ContainsFunc(value.Options(result), func(v Value) bool { mod, ok := v.(*Module); return ok && mod.isLocal })
	return result
}

// RunFile runs a file under a name such as "__main__". Its relative imports start from the package that holds it.
func (m *Machine) RunFile(name, file string) *Module {
	return m.run(name, cmp.Or(m.Resolver.NameOf(file), name), pysource.Location{File: file})
}

func (m *Machine) run(name, dotted string, at pysource.Location) *Module {
	mod := m.newModule(name, m.Dict())
	vars := mod.Scope.Vars
	if mod.folders, mod.pkg = at.Folders, dotted; at.Folders == nil && path.Base(at.File) != "__init__.py" {
		mod.pkg = dotted[:max(strings.LastIndexByte(dotted, '.'), 0)]
	}
	m.Put(vars, "__package__", m.Str(mod.pkg))
	if at.Folders != nil {
		folders := m.List()
		for _, folder := range at.Folders {
			folders.Append(m.Heap, value.Item{Value: m.Str(path.Join(Root, folder))})
		}
		m.Put(vars, "__path__", folders)
	}
	if at.File == "" {
		return mod
	}
	m.Put(vars, "__file__", m.Str(path.Join(Root, at.File)))
	outer, context, wasLoading := m.At, m.context, m.loading[name]
	m.tries, m.outerTries, m.loading[name] = 0, m.tries+m.outerTries, mod
	if err := m.execFile(mod, at.File); err != nil {
		unknown := m.Unknownf("%v", err)
		vars.Open(m.Heap, unknown)
		m.Skipped = append(m.Skipped, Skip{Unknown: unknown, IsWhole: true})
	}
	m.At, m.context, m.loading[name] = outer, context, wasLoading
	return mod
}

func (m *Machine) execFile(mod *Module, name string) (err error) {
	if mod.File, err = m.Resolver.Files.Read(name); err != nil {
		return err
	}
	tree, err := pysource.Parse(mod.File)
	if err != nil {
		return err
	}
	m.Loaded, mod.coding = append(m.Loaded, mod), foreignCoding(mod.File.Text)
	m.Put(mod.Scope.Vars, "__doc__", m.docstring(tree.Root(), mod.Scope))
	if tree.Root().Kind() == "ERROR" {
		m.skip(tree.Root(), mod.Scope, syntaxErrorAt(tree.Root()))
		return nil
	}
	for n := tree.Root().FirstNamed(); n.Exists() && !m.Ended(); n = n.NextNamed() {
		m.Heap.Budget.RenewAfter(len(n.Text()))
		if m.exec(n, mod.Scope); m.Heap.Budget.Spent() != nil {
			m.skip(n, mod.Scope, m.Heap.Budget.Spent())
			m.noteSpentBudget()
		}
	}
	m.Heap.Budget.Renew()
	return nil
}

func (m *Machine) moduleAttr(mod *Module, name string) Value {
	if name == "__dict__" {
		return mod.Scope.Vars
	}
	return m.Or(m.Read(mod.Scope.Vars, name), func() Value {
		found := m.LoadedModule(mod.Name + "." + name)
		if hook, ok := m.Read(mod.Scope.Vars, "__getattr__").(*Function); ok && IsAbsent(found) {
			found = m.absentOn("AttributeError", func() Value { return m.Call(hook, m.Str(name)) })
		}
		if IsAbsent(found) && (mod.IsModel || mod.File == nil) && (!strings.HasPrefix(name, "__") || name == "__version__") {
			return m.External(mod.Name + "." + name)
		}
		return found
	})
}

// LoadedModule returns a module of the project that has begun to run on this path, or value.Undefined.
func (m *Machine) LoadedModule(name string) Value {
	if mod := m.loading[name]; mod != nil {
		return mod
	}
	if cell := m.modules[name]; cell != nil {
		return cell.Get()
	}
	return value.Undefined{}
}

// External returns what a dotted name outside the project stands for: a model, a member of one, or an unknown.
// A model's members are also found in its submodules, as libraries offer one thing under several paths.
func (m *Machine) External(dotted string) Value {
	if mod := m.model(dotted); mod != nil {
		return mod
	}
	last := dotted[strings.LastIndexByte(dotted, '.')+1:]
	for prefix := dotted; strings.Contains(prefix, "."); {
		prefix = prefix[:strings.LastIndexByte(prefix, '.')]
		if mod := m.model(prefix); mod != nil {
			if entry, found := mod.Scope.Vars.Lookup(last); found {
				return entry.Value
			}
			break
		}
	}
	return m.unmodelled(dotted)
}

func (m *Machine) unmodelled(dotted string) *value.Unknown {
	top, _, _ := strings.Cut(dotted, ".")
	unknown := m.Unknownf("it comes from the installed package %s, which is not read", top)
	if m.Library(top) != nil || pysource.IsStandard(top) {
		unknown.Reason = dotted + " is not modelled"
	}
	m.origins[unknown] = dotted
	return unknown
}

func (m *Machine) isDependency(name string) bool {
	_, required := m.Project.Required[pysource.Normalize(name)]
	return required
}
