package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/tssource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A mention is a place where code names something from outside itself, such as "tools" or "this.registry.add".
type mention struct {
	// node is the whole path, and root its variable or "this".
	node, root syntax.Node
	keys       []string
}

// isCalled reports whether the code calls what the mention names.
func (use mention) isCalled() bool {
	parent := use.node.Parent()
	return parent.Kind() == "call_expression" && parent.First() == use.node
}

// isAssigned reports whether the code assigns to what the mention names.
func (use mention) isAssigned() bool { return assigned(use.node.Parent()) == use.node }

// mentions is what a piece of code can get at without running it.
type mentions struct {
	outer []mention
	// members holds the names of the members that it reads from values which only running it would tell.
	members map[string]bool
}

func (m *Machine) mentionsOf(code syntax.Node) *mentions {
	if found := m.mentions[code]; found != nil {
		return found
	}
	found, locals := &mentions{members: map[string]bool{}}, map[string]bool{}
	m.mentions[code] = found
	m.Heap.Budget.Work(len(code.Text()) / 32)
	onPath := map[syntax.Node]bool{}
	code.Walk(func(n syntax.Node) bool {
		switch kind := n.Kind(); kind {
		case "variable_declarator", "formal_parameters":
			// The variables of a mere statement live in the scope around it.
			if isFunction(code.Kind()) {
				for _, name := range patternNames(declared(n)) {
					locals[name] = true
				}
			}
		case "property_identifier", "private_property_identifier", "shorthand_property_identifier_pattern":
			if !onPath[n] && n.Parent().Kind() != "pair" && n.Parent().Kind() != "method_definition" {
				found.members[n.Text()] = true
			}
		case "identifier", "shorthand_property_identifier", "this":
			if locals[n.Text()] || n == code.Field("name") {
				break
			}
			r := mention{node: n, root: n}
			for parent := n.Parent(); parent.Kind() == "member_expression" && parent.First() == r.node; parent = parent.Parent() {
				key := parent.Field("property")
				r.node, r.keys, onPath[key] = parent, append(r.keys, keyOf(key).Text), true
			}
			found.outer = append(found.outer, r)
		default:
			return !isType(kind)
		}
		return true
	})
	return found
}

// declared returns the pattern of a variable's declarator, or a list of parameters as it is.
func declared(n syntax.Node) syntax.Node {
	if n.Kind() == "variable_declarator" {
		return n.Field("name")
	}
	return n
}

// A site is some code with the scope and the receiver that it would run with.
type site struct {
	code  syntax.Node
	scope *scope
	this  Value
}

// site returns a function as it would run. Without a receiver, a method gets the last instance of its class.
func (f *Function) site(this Value) site {
	if f.bound != nil {
		return f.bound.site(f.boundTo.This)
	}
	switch {
	case f.node.Kind() == "arrow_function":
		this = f.scope.frame.this
	case this != nil:
	case f.class != nil && isStatic(f.node):
		this = f.class
	case f.class != nil && f.class.instance != nil:
		this = f.class.instance
	case f.home != nil:
		this = f.home
	}
	return site{f.node, f.scope, this}
}

// resolveMention follows a mention without running any code. It visits each value at which the path ends or
// is lost, with the value that holds it and the keys that are left.
func (m *Machine) resolveMention(s site, r mention, visit func(owner, v Value, rest []string)) {
	var step func(owner, v Value, keys []string)
	step = func(owner, v Value, keys []string) {
		m.Heap.Budget.Work(1)
		switch v := v.(type) {
		case nil:
			return
		case *link:
			if v.target.path == "" || m.modules[v.target.path] != nil || m.ReplaceImport != nil && m.ReplaceImport(v.name) != nil {
				step(nil, m.follow(v, r.node.Span()), keys)
			}
			return
		case *value.Choice:
			for _, option := range v.Options {
				step(owner, option, keys)
			}
			return
		}
		if len(keys) > 0 {
			if member := m.storedMember(v, keys[0]); member != nil {
				step(v, member, keys[1:])
				return
			}
		}
		visit(owner, v, keys)
	}
	if r.root.Kind() == "this" {
		step(nil, s.this, r.keys)
	} else if cell := s.scope.lookup(r.root.Text()); cell != nil {
		step(nil, cell.Get(), r.keys)
	}
}

// storedMember returns what an object, a class or a module holds under a key, or nil. A getter stands for its value.
func (m *Machine) storedMember(v Value, key string) Value {
	switch v := v.(type) {
	case *value.Object:
		entry, found := v.Lookup(key)
		if !found {
			return m.storedMember(v.Tag, key)
		}
		if a, ok := entry.Value.(*accessor); ok && a.get != nil {
			return a.get
		}
		return entry.Value
	case *Function:
		if v.props != nil {
			if member := m.storedMember(v.props, key); member != nil {
				return member
			}
		}
		return m.storedMember(v.parent, key)
	case *Module:
		return m.export(v, value.String{Text: key}, nil)
	}
	return nil
}

// Callees returns the code of the functions that a function names, and the names of the members that it
// reads from values which are not known before it runs. Any of those may be called.
func (m *Machine) Callees(f *Function) (code []syntax.Node, members []string) {
	s := f.site(nil)
	found := m.mentionsOf(s.code)
	for name := range found.members {
		members = append(members, name)
	}
	for _, r := range found.outer {
		known := false
		m.resolveMention(s, r, func(_, v Value, rest []string) {
			if callee, ok := v.(*Function); ok {
				if code = append(code, callee.node); callee.constructor != nil {
					code = append(code, callee.constructor.node)
				}
			}
			known, members = true, append(members, rest...)
		})
		if !known {
			members = append(members, r.keys...)
		}
	}
	slices.Sort(members)
	return code, slices.Compact(members)
}

// MayChange reports whether a file that has not run may change what it imports from some
// modules: it uses such an import at its top level, or assigns to or adds to it anywhere.
func (m *Machine) MayChange(file *source.File, modules map[string]bool) bool {
	var imported []string
	for _, i := range tssource.Imports(file) {
		if !i.IsTypeOnly && !i.IsExport && !i.IsBare && modules[m.locate(file.Path, i.Specifier, i.Kind).Path] {
			if i.Kind != tssource.Static && len(i.Names) == 0 {
				return true // what a call of require or import gives is not followed
			}
			imported = append(imported, i.Names...)
		}
	}
	tree, err := tssource.ParseUses(file, imported)
	if err != nil {
		return true
	}
	return slices.ContainsFunc(m.mentionsOf(tree.Root()).outer, func(use mention) bool {
		if !slices.Contains(imported, use.root.Text()) {
			return false
		}
		if last := len(use.keys) - 1; use.isAssigned() || last >= 0 && use.isCalled() && m.mayChangeReceiver(use.keys[last]) {
			return true
		}
		// A copy made with a spread or as a Set is the common way to only look at a list.
		if parent := use.node.Parent(); parent.Kind() == "spread_element" || parent.Parent().Field("constructor").Text() == "Set" {
			return false
		}
		for n := use.node; n.Exists(); n = n.Parent() {
			if kind := n.Kind(); isFunction(kind) || kind == "import_statement" || kind == "export_clause" {
				return false
			}
		}
		return true
	})
}
