package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
)

// A Name is an identifier with its scopes and template arguments.
type Name struct {
	Scopes []string
	Last   string
	// Arguments are those of the last part, and scopeArguments those of the scope before it.
	Arguments, ScopeArguments *node
	global                    bool
	At                        span
}

// A Member is a declaration, with the class that it belongs to, if any.
type Member struct {
	Decl  *decl
	Class *Class
}

// NameOf reads a name from its syntax, which may be nil.
func NameOf(n *node) Name {
	var result Name
	if n != nil {
		result.At = n.At
	}
	for n != nil {
		switch n.Kind {
		case "qualified_identifier":
			if scope := n.Field("scope"); scope == nil {
				result.global = true
			} else {
				outer := NameOf(scope)
				result.Scopes, result.ScopeArguments = append(result.Scopes, outer.Last), outer.Arguments
			}
			n = n.Field("name")
		case "template_type", "template_function", "template_method":
			result.Arguments, n = n.Field("arguments"), n.Field("name")
		case "dependent_name":
			n = n.Last()
		default:
			result.Last, n = n.Text, nil
		}
	}
	return result
}

func (n Name) String() string { return strings.Join(append(slices.Clip(n.Scopes), n.Last), "::") }

// Scope returns the name of the innermost scope.
func (n Name) Scope() Name {
	last := len(n.Scopes) - 1
	return Name{Scopes: n.Scopes[:last], Last: n.Scopes[last], Arguments: n.ScopeArguments, global: n.global, At: n.At}
}

type lookupKey struct {
	from  *decl
	class *Class
	name  string
}

// lookup returns the declarations that a name may stand for in the running code.
func (f *Frame) lookup(n Name) []Member {
	if len(n.Scopes) > 0 && (f.typeArgs != nil || n.ScopeArguments != nil) || len(f.localTypes(f.Decl)) > 0 {
		return f.search(n)
	}
	key := lookupKey{f.Decl, f.class, n.Last}
	if len(n.Scopes) > 0 || n.global {
		key.name = "::" + n.String()
	}
	found, ok := f.lookups[key]
	if !ok {
		found = f.search(n)
		f.lookups[key] = found
	}
	return found
}

func (f *Frame) search(n Name) []Member {
	if len(n.Scopes) > 0 {
		if found, isType := f.searchType(n); isType {
			return found
		}
	} else if !n.global {
		if found := f.searchEnclosing(n.Last, n.At); len(found) > 0 {
			return found
		}
	}
	return f.searchNamespaces(n)
}

// searchType looks in a scope that is a class or an enum.
func (f *Frame) searchType(n Name) (found []Member, isType bool) {
	scope := n.Scope()
	t := f.FindType(scope)
	if t != nil && t.Class != nil {
		return f.MembersOf(t.Class, n.Last), true
	}
	for _, m := range f.lookup(scope) {
		if m.Decl.Kind == program.Enum {
			return NamedIn(m.Decl.Members, n.Last, m.Class), true
		}
		// An alias of a library's type hides a namespace of the same name.
		if m.Decl.Kind == program.Alias && t != nil && t.Enum == nil {
			return nil, true
		}
	}
	return nil, false
}

// searchEnclosing looks in the functions and classes around the running code.
func (f *Frame) searchEnclosing(word string, at span) []Member {
	for d := f.Decl; d != nil; d = d.Owner {
		for _, local := range slices.Backward(f.localTypes(d)) {
			if found := NamedIn([]*decl{local}, word, f.class); len(found) > 0 && local != f.Decl && local.InScope(at) {
				return found
			}
		}
	}
	for c := f.class; c != nil; c = c.outer {
		// Within a class, its own name is the type and not the constructors.
		if word == c.Decl.Name {
			return []Member{{c.Decl, c.outer}}
		}
		if found := f.MembersOf(c, word); len(found) > 0 && found[0].Class.Decl.Name != word {
			return found
		}
	}
	return nil
}

// NamedIn returns those of some declarations that have a name, and the enumerators that they bring into scope.
func NamedIn(decls []*decl, word string, c *Class) []Member {
	var found []Member
	for _, d := range decls {
		if d.Name == word {
			found = append(found, Member{d, c})
		}
		if d.Kind == program.Enum && !d.Scoped {
			found = append(found, NamedIn(d.Members, word, c)...)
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

func (f *Frame) searchNamespaces(n Name) []Member {
	if len(f.Program.Named(n.Last)) == 0 {
		return nil
	}
	written := ""
	if len(n.Scopes) > 0 {
		written = joinScopes(f.Program.Namespace(n.Scopes[0]), strings.Join(n.Scopes[1:], "::"))
	}
	enclosing := namespaceOf(f.Decl)
	if f.class != nil {
		enclosing = f.class.Decl.Namespace
	}
	if n.global {
		enclosing = ""
	}
	home := enclosing
	usedBy := func(isInForce func(namespace string) bool) func(string) bool {
		return func(namespace string) bool {
			used, ok := strings.CutSuffix("::"+namespace, strings.TrimSuffix("::"+written, "::"))
			return ok && isInForce(strings.TrimPrefix(used, "::"))
		}
	}
	isUsed := usedBy(func(namespace string) bool { return f.usesNamespace(namespace, home, n.At) })
	var fallback []Member
	for more := true; more; enclosing = enclosing[:max(strings.LastIndex(enclosing, "::"), 0)] {
		want := joinScopes(enclosing, written)
		more = enclosing != ""
		seen, unseen := f.candidates(want, n.Last, func(namespace string) bool { return namespace == want || !more && isUsed(namespace) })
		if len(seen) > 0 {
			return withDefinitions(seen, unseen)
		}
		if len(fallback) == 0 {
			fallback = unseen
		}
	}
	if len(fallback) > 0 {
		return fallback
	}
	// A header may count on a directive of the file that includes it.
	return withDefinitions(f.candidates(written, n.Last, usedBy(f.Program.UsesNamespace)))
}

// usesNamespace reports whether a using-directive is in force for code in the namespace home.
func (f *Frame) usesNamespace(namespace, home string, at span) bool {
	return slices.ContainsFunc(f.Program.Directives(namespace), func(d *decl) bool {
		return (d.Distance(f.Decl) == 0 || d.Distance(f.Decl) == 1) && (d.Namespace == "" || strings.HasPrefix(home+"::", d.Namespace+"::"))
	}) || slices.ContainsFunc(f.localTypes(f.Decl), func(d *decl) bool {
		used, ok := strings.CutPrefix(d.Name, "namespace ")
		return ok && strings.HasSuffix("::"+namespace, "::"+used) && d.InScope(at)
	})
}

// candidates returns the declarations of a name that the running code can see, and those that it could
// link to, in some namespaces. All of those end in within.
func (f *Frame) candidates(within, name string, inNamespace func(string) bool) (seen, unseen []Member) {
	all := f.Program.Linkable(within, name, f.Decl)
	f.Heap.Budget.Work(len(all))
	for _, d := range all {
		// A constructor does not hide its class, nor `using a::b;` the b that it names.
		isConstructor := len(d.Qualifier) > 0 && d.Qualifier[len(d.Qualifier)-1] == d.Name && d.Kind == program.Function
		if d.Kind == program.Invocation || isConstructor || d == f.Decl && d.Kind == program.Alias || !inNamespace(namespaceOf(d)) {
			continue
		}
		switch distance := d.Distance(f.Decl); {
		case distance == 2 || d.Kind != program.Class && d.Follows(f.Decl):
			unseen = append(unseen, Member{Decl: d})
		case distance >= 0:
			seen = append(seen, Member{Decl: d})
		}
	}
	return seen, unseen
}

// withDefinitions counts what cannot be seen only as the definition of something that can, or for want of anything else.
func withDefinitions(seen, unseen []Member) []Member {
	if len(seen) == 0 || slices.ContainsFunc(seen, func(m Member) bool { return !m.Decl.Defined }) {
		return append(seen, unseen...)
	}
	return seen
}

// followUsing replaces a using-declaration by what it names.
func (f *Frame) followUsing(found []Member) []Member {
	const maxHops = 8
	for hop := 0; hop < maxHops && len(found) > 0 && found[0].Decl.Kind == program.Alias; hop++ {
		target := f.FrameOf(found[0]).lookup(NameOf(found[0].Decl.Syntax().Field("type").Field("type")))
		if len(target) == 0 || target[0].Decl.Kind == program.Class {
			break
		}
		found = target
	}
	return found
}
