package cpp

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
)

// A name is an identifier with its scopes and template arguments.
type name struct {
	scopes []string
	last   string
	// arguments are those of the last part, and scopeArguments those of the scope before it.
	arguments, scopeArguments *node
	global                    bool
	at                        span
}

// A member is a declaration, with the class that it belongs to, if any.
type member struct {
	decl  *decl
	class *class
}

func nameOf(n *node) name {
	var result name
	if n != nil {
		result.at = n.At
	}
	for n != nil {
		switch n.Kind {
		case "qualified_identifier":
			if scope := n.Field("scope"); scope == nil {
				result.global = true
			} else {
				outer := nameOf(scope)
				result.scopes, result.scopeArguments = append(result.scopes, outer.last), outer.arguments
			}
			n = n.Field("name")
		case "template_type", "template_function", "template_method":
			result.arguments, n = n.Field("arguments"), n.Field("name")
		case "dependent_name":
			n = n.Last()
		default:
			result.last, n = n.Text, nil
		}
	}
	return result
}

func (n name) String() string { return strings.Join(append(slices.Clip(n.scopes), n.last), "::") }

// scope returns the name of the innermost scope.
func (n name) scope() name {
	last := len(n.scopes) - 1
	return name{scopes: n.scopes[:last], last: n.scopes[last], arguments: n.scopeArguments, global: n.global, at: n.at}
}

type lookupKey struct {
	from  *decl
	class *class
	name  string
}

// lookup returns the declarations that a name may stand for in the running code.
func (f *frame) lookup(n name) []member {
	if len(n.scopes) > 0 && (f.typeArgs != nil || n.scopeArguments != nil) {
		return f.search(n)
	}
	key := lookupKey{f.decl, f.class, n.last}
	if len(n.scopes) > 0 || n.global {
		key.name = "::" + n.String()
	}
	found, ok := f.lookups[key]
	if !ok {
		found = f.search(n)
		f.lookups[key] = found
	}
	return found
}

func (f *frame) search(n name) []member {
	if len(n.scopes) > 0 {
		if found, isType := f.searchType(n); isType {
			return found
		}
	} else if !n.global {
		if found := f.searchEnclosing(n.last); len(found) > 0 {
			return found
		}
	}
	return f.searchNamespaces(n)
}

// searchType looks in a scope that is a class or an enum.
func (f *frame) searchType(n name) (found []member, isType bool) {
	scope := n.scope()
	t := f.findType(scope)
	if t != nil && t.class != nil {
		return f.membersOf(t.class, n.last), true
	}
	for _, m := range f.lookup(scope) {
		if m.decl.Kind == program.Enum {
			return namedIn(m.decl.Members, n.last, m.class), true
		}
		// An alias of a library's type hides a namespace of the same name.
		if m.decl.Kind == program.Alias && t != nil && t.enum == nil {
			return nil, true
		}
	}
	return nil, false
}

// searchEnclosing looks in the functions and classes around the running code.
func (f *frame) searchEnclosing(word string) []member {
	for d := f.decl; d != nil; d = d.Owner {
		if found := namedIn(d.Locals(), word, f.class); len(found) > 0 && found[0].decl != f.decl {
			return found
		}
	}
	for c := f.class; c != nil; c = c.outer {
		// Within a class, its own name is the type and not the constructors.
		if word == c.decl.Name {
			return []member{{c.decl, c.outer}}
		}
		if found := f.membersOf(c, word); len(found) > 0 && found[0].class.decl.Name != word {
			return found
		}
	}
	return nil
}

func namedIn(decls []*decl, word string, c *class) []member {
	var found []member
	for _, d := range decls {
		if d.Name == word {
			found = append(found, member{d, c})
		}
		if d.Kind == program.Enum && !d.Scoped {
			found = append(found, namedIn(d.Members, word, c)...)
		}
	}
	return found
}

func joinScopes(scopes ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(scopes), func(s string) bool { return s == "" }), "::")
}

// namespaceOf returns the namespace that a declaration is a member of.
func namespaceOf(d *decl) string {
	if len(d.Qualifier) == 0 {
		return d.Namespace
	}
	return joinScopes(d.Namespace, strings.Join(d.Qualifier, "::"))
}

func (f *frame) searchNamespaces(n name) []member {
	candidates := f.program.Named(n.last)
	if len(candidates) == 0 {
		return nil
	}
	f.Heap.Budget.Work(len(candidates))
	written := ""
	if len(n.scopes) > 0 {
		written = joinScopes(f.program.Namespace(n.scopes[0]), strings.Join(n.scopes[1:], "::"))
	}
	enclosing := namespaceOf(f.decl)
	if f.class != nil {
		enclosing = f.class.decl.Namespace
	}
	if n.global {
		enclosing = ""
	}
	for {
		want := joinScopes(enclosing, written)
		if found := f.nearest(candidates, func(namespace string) bool { return namespace == want }); len(found) > 0 {
			return found
		}
		if enclosing == "" {
			break
		}
		enclosing = enclosing[:max(strings.LastIndex(enclosing, "::"), 0)]
	}
	return f.nearest(candidates, func(namespace string) bool {
		used, ok := strings.CutSuffix("::"+namespace, strings.TrimSuffix("::"+written, "::"))
		return ok && f.usesNamespace(strings.TrimPrefix(used, "::"))
	})
}

func (f *frame) usesNamespace(namespace string) bool {
	return f.program.UsesNamespace(namespace) || slices.ContainsFunc(f.decl.Locals(), func(d *decl) bool {
		used, ok := strings.CutPrefix(d.Name, "namespace ")
		return ok && strings.HasSuffix("::"+namespace, "::"+used)
	})
}

// nearest returns the candidates in some namespaces that the running code can name.
// What it cannot see counts only as the definition of something that it can, or for want of anything else.
func (f *frame) nearest(candidates []*decl, inNamespace func(string) bool) []member {
	var seen, unseen []member
	for _, d := range candidates {
		// A constructor does not hide its class, nor `using a::b;` the b that it names.
		isConstructor := len(d.Qualifier) > 0 && d.Qualifier[len(d.Qualifier)-1] == d.Name && d.Kind == program.Function
		if d.Kind == program.Invocation || isConstructor || d == f.decl && d.Kind == program.Alias || !inNamespace(namespaceOf(d)) {
			continue
		}
		switch d.Distance(f.decl) {
		case 0, 1:
			seen = append(seen, member{decl: d})
		case 2:
			unseen = append(unseen, member{decl: d})
		}
	}
	if len(seen) == 0 || slices.ContainsFunc(seen, func(m member) bool { return !m.decl.Defined }) {
		return append(seen, unseen...)
	}
	return seen
}

// followUsing replaces a using-declaration by what it names.
func (f *frame) followUsing(found []member) []member {
	const maxHops = 8
	for hop := 0; hop < maxHops && len(found) > 0 && found[0].decl.Kind == program.Alias; hop++ {
		target := f.frameOf(found[0]).lookup(nameOf(found[0].decl.Syntax().Field("type").Field("type")))
		if len(target) == 0 || target[0].decl.Kind == program.Class {
			break
		}
		found = target
	}
	return found
}
