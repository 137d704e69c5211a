package interp

import (
	"slices"

	"audit/internal/lang/tssource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A program is a parsed file, with what it imports and exports. Machines share it.
type program struct {
	root     syntax.Node
	requests []*request
	exports  map[string]export
	// exportNames holds the keys of exports in the order of the file.
	exportNames []string
	isModule    bool
}

// A request is an import statement, or an export that names another module.
type request struct {
	specifier syntax.Node
	bindings  []binding
	// bare is an import without names, star an "export *", and used says whether the request gives any value.
	bare, star, used bool
}

// A binding gives a local name to an export of another module, or to the whole of it.
type binding struct{ local, imported string }

// The names of the whole of a module, and of the variable behind "export default".
const (
	wholeModule     = "*"
	requiredModule  = "="
	defaultVariable = "*default"
)

// An export is a local variable, or a name in another module.
type export struct {
	name string
	from *request
	at   source.Span
}

var programs = source.Derive(func(file *source.File) (*program, error) {
	tree, err := tssource.Parse(file)
	if err != nil {
		return nil, err
	}
	p := &program{root: tree.Root(), exports: map[string]export{}}
	for statement := range p.root.Named() {
		switch statement.Kind() {
		case "import_statement":
			p.addImport(statement)
		case "export_statement":
			p.addExport(statement)
		}
	}
	p.markUsed()
	return p, nil
})

func isTypeOnly(n syntax.Node) bool { return n.Child("type").Exists() }

func nameOf(n syntax.Node) string {
	if n.Kind() == "string" {
		return stringOf(n).Text
	}
	return n.Text()
}

// aliasOf returns the name and the alias of "a as b", or twice the name.
func aliasOf(specifier syntax.Node) (name, alias string) {
	name = nameOf(specifier.Field("name"))
	if node := specifier.Field("alias"); node.Exists() {
		return name, nameOf(node)
	}
	return name, name
}

func (p *program) addImport(n syntax.Node) {
	if isTypeOnly(n) {
		return
	}
	clause := n.Child("import_clause")
	r := &request{specifier: n.Field("source"), bare: !clause.Exists()}
	if required := n.Child("import_require_clause"); required.Exists() {
		r = &request{specifier: required.Field("source"), bindings: []binding{{required.FirstNamed().Text(), requiredModule}}}
	}
	for part := range clause.Named() {
		switch part.Kind() {
		case "identifier":
			r.bindings = append(r.bindings, binding{part.Text(), "default"})
		case "namespace_import":
			r.bindings = append(r.bindings, binding{part.FirstNamed().Text(), wholeModule})
		case "named_imports":
			r.bare = !part.FirstNamed().Exists() && len(r.bindings) == 0
			for specifier := range part.Named() {
				if name, alias := aliasOf(specifier); !isTypeOnly(specifier) {
					r.bindings = append(r.bindings, binding{alias, name})
				}
			}
		}
	}
	if r.specifier.Exists() {
		p.requests = append(p.requests, r)
	}
}

func (p *program) addExport(n syntax.Node) {
	if n.Child("=").Exists() {
		return
	}
	if p.isModule = true; isTypeOnly(n) {
		return
	}
	var from *request
	if specifier := n.Field("source"); specifier.Exists() {
		from = &request{specifier: specifier, star: n.Child("*").Exists()}
		from.used = from.star
		p.requests = append(p.requests, from)
	}
	add := func(exported, name string, at syntax.Node) {
		if _, repeated := p.exports[exported]; !repeated {
			p.exportNames = append(p.exportNames, exported)
		}
		if p.exports[exported] = (export{name, from, at.Span()}); from != nil {
			from.used = true
		}
	}
	names := declaredNames(n.Field("declaration"))
	if n.Child("default").Exists() {
		add("default", append(names, defaultVariable)[0], n)
		return
	}
	for _, name := range names {
		add(name, name, n)
	}
	if namespace := n.Child("namespace_export"); namespace.Exists() {
		add(nameOf(namespace.FirstNamed()), wholeModule, namespace)
	}
	for specifier := range n.Child("export_clause").Named() {
		if name, alias := aliasOf(specifier); !isTypeOnly(specifier) {
			add(alias, name, specifier)
		}
	}
}

// markUsed finds the imports that are used as values. TypeScript drops the others.
func (p *program) markUsed() {
	unused := map[string]*request{}
	for _, r := range p.requests {
		for _, b := range r.bindings {
			unused[b.local] = r
		}
	}
	p.root.Walk(func(n syntax.Node) bool {
		kind := n.Kind()
		if kind == "identifier" || kind == "shorthand_property_identifier" {
			if r := unused[n.Text()]; r != nil {
				r.used = true
				delete(unused, n.Text())
			}
		}
		return len(unused) > 0 && kind != "import_statement" && !isType(kind)
	})
}

// OnlyDeclares reports whether the top level of a file certainly starts nothing: it has imports with names,
// exports and declarations, and calls nothing.
func (m *Machine) OnlyDeclares(name string) bool {
	file, err := m.Files.Read(name)
	if err != nil {
		return false
	}
	p, err := programs.Of(file)
	if err != nil || slices.ContainsFunc(p.requests, func(r *request) bool { return r.bare }) {
		return false
	}
	acts := false
	p.root.Walk(func(n syntax.Node) bool {
		kind := n.Kind()
		acts = acts || assigned(n).Exists() || slices.Contains([]string{"call_expression", "new_expression", "decorator", "ERROR"}, kind)
		return !acts && !isFunction(kind) && !isType(kind)
	})
	return !acts
}
