package interp

import (
	"path"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/pysource"
	"audit/internal/syntax"
)

func (m *Machine) execImport(n syntax.Node, s *Scope) {
	var from Value
	if name := n.Field("module_name"); name.Exists() {
		from = m.ImportOrRaise(Absolute(name.Text(), s.Module.pkg))
	}
	for item := range n.Named() {
		if m.Ended() || item.FieldName() == "module_name" {
			continue
		}
		name, alias := item, item.First()
		if item.Kind() == "aliased_import" {
			name, alias = item.First(), item.Field("alias")
		}
		m.At = m.span(item, s)
		switch {
		case item.Kind() == "wildcard_import":
			m.Each(from, func(from Value) Value { m.importAll(from, s); return from })
		case from != nil:
			m.setName(alias, m.Each(from, func(from Value) Value { return m.importMember(from, name.Text()) }), s)
		case name == item:
			m.ImportOrRaise(name.Text())
			m.setName(alias, m.Import(alias.Text()), s)
		default:
			m.setName(alias, m.ImportOrRaise(name.Text()), s)
		}
	}
}

// Absolute resolves the name of a module that may begin with dots against a package.
func Absolute(name, pkg string) string {
	rest := strings.TrimLeft(name, ".")
	if rest == name {
		return name
	}
	parts := strings.Split(pkg, ".")
	return strings.Trim(strings.Join(parts[:max(len(parts)-(len(name)-len(rest))+1, 0)], ".")+"."+rest, ".")
}

// ImportOrRaise is Import as a statement does it. A package that the project does not require may be missing.
func (m *Machine) ImportOrRaise(name string) Value {
	if name == "" { // a relative import in a script, which then most likely runs as part of a package
		return m.Unknownf("the package of this file is not known")
	}
	mod := m.Import(name)
	if IsAbsent(mod) { // it may be generated, or compiled
		mod = m.Unknownf("the project has no module %s", name)
	}
	top, _, _ := strings.Cut(name, ".")
	_, isOptional := m.Project.Optional[pysource.Normalize(top)]
	if unknown, ok := mod.(*value.Unknown); ok && !pysource.IsStandard(top) && m.Library(top) == nil && !m.isDependency(top) &&
		(m.tries > 0 || m.outerTries > 0 && isOptional) {
		m.When(unknown, func() { m.Raise("ModuleNotFoundError", "%s may not be installed", top) })
	}
	return mod
}

func (m *Machine) importMember(from Value, name string) Value {
	mod, ok := from.(*Module)
	if !ok {
		return m.GetAttr(from, name)
	}
	return m.Or(withoutAbsent(m.moduleAttrOrSubmodule(mod, name)), func() Value {
		// It may be a _version module that the build writes, or a folder of data.
		if mod.folders != nil && (strings.HasPrefix(name, "_") || len(m.Resolver.Below(path.Join(mod.folders[0], name))) > 0) {
			return m.Unknownf("the project has no module %s.%s", mod.Name, name)
		}
		return m.Raise("ImportError", "%s has no %q", mod.Name, name)
	})
}

func (m *Machine) moduleAttrOrSubmodule(mod *Module, name string) Value {
	if _, own := mod.Scope.Vars.Lookup(name); !own && mod.folders != nil {
		if _, exists := m.Resolver.Find(mod.folders, name); exists {
			return m.importFrom(mod, name)
		}
	}
	return m.moduleAttr(mod, name)
}

// importAll runs "from module import *".
func (m *Machine) importAll(from Value, s *Scope) {
	mod, ok := from.(*Module)
	if !ok {
		s.Vars.Open(m.Heap, value.UnknownOf(from))
		return
	}
	if listed := withoutAbsent(m.Read(mod.Scope.Vars, "__all__")); !IsAbsent(listed) && value.UnknownOf(listed) == nil {
		m.Iterate(listed, func(name Value) {
			if text, known := name.(value.String); known {
				m.SetItem(s.Vars, text, m.importMember(mod, text.Text))
			} else {
				m.importAll(name, s)
			}
		})
		return
	}
	entries, rest := m.Entries(mod.Scope.Vars)
	m.Merge(s.Vars, slices.DeleteFunc(entries, func(entry value.Entry) bool { return strings.HasPrefix(entry.Key.Text, "_") }), nil)
	if mod.IsModel && !s.Module.IsModel {
		rest = m.Unknownf("not all of %s is modelled", mod.Name)
	}
	if rest != nil {
		s.Vars.Open(m.Heap, rest)
	}
}
