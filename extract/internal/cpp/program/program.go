// Package program turns C++ files into declarations that can be evaluated.
//
// Loading follows includes, decides conditions, expands macros and notes where
// each declaration lies, passing over the bodies of functions. A declaration is
// parsed on its own when it is first needed. So most of a large project is never
// parsed, and a syntax error cannot spread beyond the declaration that has it.
package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"audit/internal/lang/cppsource"
	"audit/internal/parallel"
	"audit/internal/source"
)

// Options are the settings of a surface that bear on preprocessing.
type Options struct {
	// Defines holds the build's macros. The value "false" says that one is not defined.
	Defines map[string]string
	// Keep names a macro that is not expanded.
	Keep string
}

// A Program is a set of files and what they declare.
type Program struct {
	files    *source.Set
	includes *cppsource.Includes
	keep     string

	units map[string]*unit
	order []*unit
	// outlined counts the units at the start of order whose declarations are indexed.
	outlined int
	spliced  map[*source.File]bool
	// macros holds every definition by name, and given those of the build and the libraries.
	macros     map[string][]*macro
	given      map[string]*macro
	macroNames nameFilter
	splices    int
	// macrosUsing holds for each word the macros whose bodies have it. It is built when needed.
	macrosUsing map[string][]string

	byName           map[string][]*Decl
	linkable         map[linkKey][]*Decl
	usings           map[string][]*Decl
	namespaceAliases map[string]string

	// sought holds the declarations whose definitions were searched for.
	sought map[*Decl]bool

	// byWord covers the first wordsIndexed units.
	byWord                 map[string][]*Decl
	searches, wordsIndexed int
}

// Load reads the files at paths and all that they include.
func Load(files *source.Set, paths []string, options Options) (*Program, error) {
	p := &Program{
		files: files, includes: cppsource.NewIncludes(files), keep: options.Keep, given: givenMacros(options.Defines),
		units: map[string]*unit{}, spliced: map[*source.File]bool{}, macros: map[string][]*macro{},
		byName: map[string][]*Decl{}, linkable: map[linkKey][]*Decl{}, usings: map[string][]*Decl{},
		namespaceAliases: map[string]string{}, byWord: map[string][]*Decl{},
		sought: map[*Decl]bool{},
	}
	for name := range p.given {
		p.macroNames.add(name)
	}
	return p, p.add(paths, true)
}

func (p *Program) add(paths []string, listed bool) error {
	p.readAhead(paths)
	for _, name := range paths {
		u, err := p.load(name)
		if err != nil {
			return err
		}
		u.listed = u.listed || listed
	}
	fresh := p.order[p.outlined:]
	if p.outlined = len(p.order); len(fresh) > 0 {
		p.macrosUsing = nil
	}
	outlines, err := parallel.Map(fresh, outlineOf)
	if err != nil {
		return err
	}
	for _, o := range outlines {
		p.index(o.decls)
		for _, directive := range o.usings {
			p.usings[directive.Name] = append(p.usings[directive.Name], directive)
		}
		for _, alias := range o.namespaceAliases {
			p.namespaceAliases[alias[0]] = alias[1]
		}
	}
	for _, o := range outlines {
		for _, d := range o.decls {
			p.recogniseVariable(d)
		}
	}
	return nil
}

// readAhead reads and scans on all cores the files that load will ask for one by one.
func (p *Program) readAhead(wave []string) {
	seen := map[string]bool{}
	for len(wave) > 0 {
		found, _ := parallel.Map(wave, func(name string) ([]string, error) { return p.includes.Of(name), nil })
		wave = nil
		for _, name := range slices.Concat(found...) {
			if !seen[name] && p.units[name] == nil {
				seen[name] = true
				wave = append(wave, name)
			}
		}
	}
}

func (p *Program) index(decls []*Decl) {
	for _, d := range decls {
		if d.Owner == nil || d.Kind == Enumerator && d.Owner.Owner == nil {
			p.byName[d.Name] = append(p.byName[d.Name], d)
			p.indexLinkable(d)
		}
		if last := len(d.Qualifier) - 1; last >= 0 {
			key := d.Qualifier[last] + "::" + d.Name
			p.byName[key] = append(p.byName[key], d)
		}
		if d.Kind == Enum && !d.Scoped {
			p.index(d.Members)
		}
	}
}

// Named returns the declarations of a name that lie outside any class.
func (p *Program) Named(name string) []*Decl { return p.byName[name] }

// A linkKey is a name, the innermost scope around it or "" for any, and the unit that it is private to or nil.
type linkKey struct {
	name, scope string
	unit        *unit
}

func (p *Program) indexLinkable(d *Decl) {
	key := linkKey{name: d.Name}
	if d.Private() && !d.unit.included {
		key.unit = d.unit
	}
	p.linkable[key] = append(p.linkable[key], d)
	if key.scope = innermost(d.Namespace); len(d.Qualifier) > 0 {
		key.scope = d.Qualifier[len(d.Qualifier)-1]
	}
	if key.scope != "" {
		p.linkable[key] = append(p.linkable[key], d)
	}
}

func innermost(namespace string) string { return namespace[strings.LastIndexByte(namespace, ':')+1:] }

// Linkable is Named without what other files keep to themselves, and without most of what lies outside a namespace
// unless that is "". Each of a thousand files may have a helper of one name, and a lookup must not visit them all.
func (p *Program) Linkable(namespace, name string, from *Decl) []*Decl {
	shared := p.linkable[linkKey{name, innermost(namespace), nil}]
	if own := p.linkable[linkKey{name, innermost(namespace), from.unit}]; len(own) > 0 {
		return slices.Concat(shared, own)
	}
	return shared
}

// Qualified returns the declarations that are written as scope::name.
func (p *Program) Qualified(scope, name string) []*Decl { return p.byName[scope+"::"+name] }

// UsesNamespace reports whether some file has a using-directive for a namespace.
func (p *Program) UsesNamespace(namespace string) bool { return len(p.Directives(namespace)) > 0 }

// Directives returns the using-directives that may name a namespace.
func (p *Program) Directives(namespace string) []*Decl {
	found := p.usings[namespace]
	if _, rest, nested := strings.Cut(namespace, "::"); nested {
		return slices.Concat(found, p.Directives(rest))
	}
	return found
}

// Namespace returns what a namespace alias stands for, or the name itself.
func (p *Program) Namespace(name string) string { return cmp.Or(p.namespaceAliases[name], name) }

// Decls returns every declaration, members included, in the order of their files' paths.
func (p *Program) Decls() []*Decl {
	var all []*Decl
	for _, u := range sorted(p.order) {
		all = append(all, u.decls...)
	}
	return all
}

func sorted(units []*unit) []*unit {
	return slices.SortedFunc(slices.Values(units), func(a, b *unit) int { return cmp.Compare(a.file.Path, b.file.Path) })
}

// LoadDefinitions loads the source files that are named like the header of a
// declaration, since they may define it. It reports whether any was new.
func (p *Program) LoadDefinitions(d *Decl) (bool, error) {
	if d.unit.paired {
		return false, nil
	}
	d.unit.paired = true
	var sources []string
	for _, name := range p.includes.Sources(d.unit.file.Path) {
		if p.units[name] == nil && slices.Contains(p.includes.Of(name), d.unit.file.Path) {
			sources = append(sources, name)
		}
	}
	return len(sources) > 0, p.add(sources, false)
}

// isHeader reports whether a file is named as one that others include.
func isHeader(name string) bool {
	return !strings.HasPrefix(strings.ToLower(path.Ext(name)), ".c")
}
