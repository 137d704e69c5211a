package interp

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/lang"
	"audit/internal/lang/tssource"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A destination is where an import leads.
type destination struct {
	from      *Module
	specifier value.String
	// path is a file of the project, or "".
	path string
	// ambiguity, if not empty, says why the import may lead to another module.
	ambiguity string
	// value is the module or package, once it has been opened.
	value Value
}

// A link is the value of an imported name, which follows the exporting module's variable.
type link struct {
	target *destination
	name   string
}

func (l *link) Span() source.Span { return l.target.specifier.At }

func (m *Machine) resolve(from *Module, specifier syntax.Node) *destination {
	d := from.destinations[specifier]
	if d == nil {
		d = m.destinationOf(from, stringOf(specifier), importKind(specifier))
		from.destinations[specifier] = d
	}
	return d
}

func importKind(specifier syntax.Node) tssource.ImportKind {
	if specifier.Parent().Kind() == "import_require_clause" {
		return tssource.Require
	}
	return tssource.Static
}

func (m *Machine) destinationOf(from *Module, specifier value.String, kind tssource.ImportKind) *destination {
	found := m.locate(from.File.Path, specifier.Text, kind)
	return &destination{from: from, specifier: specifier, path: found.Path, ambiguity: found.Ambiguity}
}

// locate finds the file of the project that an import names. A library's model goes before its own source.
func (m *Machine) locate(from, specifier string, kind tssource.ImportKind) tssource.Resolution {
	if inside, ok := strings.CutPrefix(strings.TrimPrefix(specifier, "file://"), m.Root+"/"); ok {
		from, specifier = ".", "./"+inside
	}
	found := m.Resolver.Resolve(from, specifier, kind)
	if name, _ := splitPackage(specifier); found.IsPublished && m.Packages[name] != nil {
		return tssource.Resolution{}
	}
	return found
}

func (d *destination) ambiguous(use source.Span) *value.Unknown {
	return value.Unknownf(use, "the import of %q is ambiguous: %s", d.specifier.Text, d.ambiguity)
}

// PackageName returns the package that a specifier names, without a subpath, a prefix or a version.
func PackageName(specifier string) string {
	name, _ := splitPackage(specifier)
	return name
}

func splitPackage(specifier string) (name, subpath string) {
	specifier = strings.TrimPrefix(strings.TrimPrefix(specifier, "node:"), "npm:")
	skip := 0
	if strings.HasPrefix(specifier, "@") {
		skip = strings.IndexByte(specifier, '/') + 1
	}
	if end := strings.IndexByte(specifier[skip:], '/'); end >= 0 {
		specifier, subpath = specifier[:skip+end], specifier[skip+end:]
	}
	// Deno pins a version in the specifier.
	if version := strings.IndexByte(specifier[skip:], '@'); version > 0 {
		specifier = specifier[:skip+version]
	}
	return specifier, subpath
}

// linkImports declares a module's imports, and loads those that must run before it.
func (m *Machine) linkImports(mod *Module) {
	for _, r := range mod.requests {
		if d := m.resolve(mod, r.specifier); r.bare && d.ambiguity != "" {
			m.computedImports = append(m.computedImports, d.ambiguous(d.specifier.At))
		}
		for _, b := range r.bindings {
			m.declare(mod.scope, b.local, &link{m.resolve(mod, r.specifier), b.imported}).MakeConstant()
		}
	}
	needed := m.needed(mod.File, mod.program)
	m.Prefetch(needed)
	for _, name := range needed {
		if m.isLoadable(name) {
			imported := m.Load(name)
			mod.Fatal = cmp.Or(mod.Fatal, imported.Fatal, imported.Exit)
		}
	}
}

// needed lists the files that run before a program does. TypeScript drops the imports that give it only types.
func (m *Machine) needed(file *source.File, p *program) (paths []string) {
	for _, r := range p.requests {
		target := m.locate(file.Path, stringOf(r.specifier).Text, importKind(r.specifier)).Path
		if target != "" && !m.replacesName(r) && (r.bare || r.used || m.Resolver.KeepsUnusedImports(file.Path)) {
			paths = append(paths, target)
		}
	}
	return paths
}

func (m *Machine) replacesName(r *request) bool {
	for _, b := range r.bindings {
		if m.ReplaceImport != nil && m.ReplaceImport(b.imported) != nil {
			return true
		}
	}
	return false
}

// Prefetch parses files on all cores, so that loading them need not.
func (m *Machine) Prefetch(paths []string) {
	var fresh []string
	for _, name := range paths {
		if !m.prefetched[name] && m.isLoadable(name) {
			m.prefetched[name] = true
			fresh = append(fresh, name)
		}
	}
	if len(fresh) < 2 {
		return
	}
	// Errors are met again, and reported, when the file is loaded.
	parsed, _ := parallel.Map(fresh, func(name string) (p *program, _ error) {
		if file, err := m.Files.Read(name); err == nil {
			p, _ = programs.Of(file)
		}
		return p, nil
	})
	var next []string
	for _, p := range parsed {
		if p != nil {
			next = append(next, m.needed(p.root.Span().File, p)...)
		}
	}
	m.Prefetch(next)
}

// isLoadable reports whether a file is a script that nothing stands in for. JSON is loaded when it is read.
func (m *Machine) isLoadable(name string) bool {
	return lang.IsScript(name) && m.replacement(name) == nil
}

// ImportsOf lists the scripts of the project that a file may import or require, without parsing it.
func (m *Machine) ImportsOf(name string) (paths []string) {
	file, err := m.Files.Read(name)
	if err != nil || !m.isLoadable(name) {
		return nil
	}
	for _, imported := range tssource.Imports(file) {
		if target := m.locate(name, imported.Specifier, imported.Kind).Path; !imported.IsTypeOnly && lang.IsScript(target) {
			paths = append(paths, target)
		}
	}
	return paths
}

// IsReplaced reports whether something stands in for a file.
func (m *Machine) IsReplaced(name string) bool { return m.replacement(name) != nil }

// Replaced lists the files that were asked for, and that something stands in for.
func (m *Machine) Replaced() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.replacements)), func(name string) bool { return m.replacements[name] == nil })
}

func (m *Machine) replacement(name string) Value {
	if m.ReplaceModule == nil {
		return nil
	}
	stub, known := m.replacements[name]
	if !known {
		if file, err := m.Files.Read(name); err == nil {
			stub = m.ReplaceModule(file)
		}
		m.replacements[name] = stub
	}
	return stub
}

// open returns the module or package that an import leads to, or an unknown at the place of its use.
func (m *Machine) open(d *destination, use source.Span) Value {
	if d.value != nil {
		return d.value
	}
	if d.ambiguity != "" {
		return d.ambiguous(use)
	}
	name, subpath := splitPackage(d.specifier.Text)
	if d.path != "" {
		d.value = m.openFile(d.path, use)
	} else if model := m.Packages[name]; model != nil {
		m.Heap.BeforeSplits(func() { d.value = model(m, Import{Subpath: subpath, From: d.from.File, At: d.specifier.At}) })
	}
	switch {
	case d.value != nil:
		return d.value
	case tssource.IsRelative(d.specifier.Text):
		return value.Unknownf(use, "it comes from %q, and the project has no such file", d.specifier.Text)
	}
	unknown := value.FromPackage(use, "it", d.specifier.Text)
	if slices.Contains(m.Readers, name) {
		m.readers[unknown] = true
	}
	return unknown
}

func (m *Machine) openFile(name string, use source.Span) Value {
	if stub := m.replacement(name); stub != nil {
		return stub
	}
	if syntax.LanguageOf(name) == nil && !strings.HasSuffix(name, ".json") {
		return value.Unknownf(use, "it comes from %s, which is neither a script nor JSON", name)
	}
	if m.modules[name] == nil {
		m.BeforeSplits(func() { m.Load(name) })
	}
	return m.modules[name]
}

// follow reads an imported name.
func (m *Machine) follow(l *link, use source.Span) Value {
	if m.ReplaceImport != nil {
		if v := m.ReplaceImport(l.name); v != nil {
			return v
		}
	}
	target := m.open(l.target, use)
	mod, ours := target.(*Module)
	key := value.String{Text: l.name, At: use}
	switch {
	case ours && l.name == requiredModule:
		return mod.required(m)
	case l.name == wholeModule || l.name == requiredModule:
		return target
	case !ours:
		return m.Get(target, key)
	}
	if v := Or(m.export(mod, key, nil), mod.UnknownNames()); v != nil {
		return v
	}
	return value.Unknownf(use, "%s does not export a value named %s", mod.File.Path, l.name)
}

// starExport looks for a name among the modules that one passes on with "export *".
func (m *Machine) starExport(mod *Module, key value.String, seen []*Module) Value {
	var fallback Value
	for _, r := range mod.requests {
		if !r.star {
			continue
		}
		d := m.resolve(mod, r.specifier)
		other := m.open(d, key.At)
		if inner, ours := other.(*Module); !ours {
			if v := m.Get(other, key); fallback == nil || value.UnknownOf(fallback) != nil {
				fallback = v
			}
		} else if v := m.export(inner, key, seen); v != nil && value.UnknownOf(v) == nil {
			return v
		} else if v = Or(v, inner.UnknownNames()); v != nil {
			fallback = v
		}
	}
	return fallback
}

// importNow loads a module on the current path, as require and import() do.
func (m *Machine) importNow(specifier Value, kind tssource.ImportKind, from *Module, at source.Span) Value {
	return m.Each(specifier, func(specifier Value) Value {
		text, known := specifier.(value.String)
		if !known {
			unknown := cmp.Or(value.UnknownOf(specifier), value.Unknownf(at, "this is no module name"))
			m.computedImports = append(m.computedImports, value.Because(at, "which module is loaded here is not known: ", unknown))
			return unknown
		}
		d := m.destinationOf(from, text, kind)
		if d.path == "" {
			m.checkUnwritten(m.pathNamed(from, text.Text))
		}
		if d.path != "" && m.isLoadable(d.path) && m.Tracer == nil { // a module must outlive a traced call
			if fatal := m.Load(d.path).Fatal; fatal != nil {
				return m.Throw(fatal.At, fatal)
			}
		}
		v := m.open(d, at)
		if unknown, ok := v.(*value.Unknown); ok {
			m.MayThrow(unknown)
		}
		return v
	})
}

// pathNamed returns the path in the project that a specifier spells out, whether or not there is such a file, or "".
func (m *Machine) pathNamed(from *Module, specifier string) string {
	if inside, ok := strings.CutPrefix(strings.TrimPrefix(specifier, "file://"), m.Root+"/"); ok {
		return inside
	} else if !tssource.IsRelative(specifier) {
		return ""
	}
	return path.Join(path.Dir(from.File.Path), specifier)
}

// ComputedImports says where modules were loaded whose names are not known.
func (m *Machine) ComputedImports() []*value.Unknown { return m.computedImports }

func (m *Machine) dynamicImport(c *Call, from *Module) Value {
	return m.Async(c.At, func() Value { return m.importNow(c.Arg(0), tssource.Dynamic, from, c.At) })
}
