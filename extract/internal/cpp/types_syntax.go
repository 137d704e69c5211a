package cpp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
)

// declared returns the type and the name that one declarator of a declaration gives.
// The name is nil if there is none.
func (f *frame) declared(declaration, declarator *node) (*ctype, *node) {
	t := f.specified(declaration)
	for d := declarator; d != nil; d = innerDeclarator(d) {
		switch strings.TrimPrefix(d.Kind, "abstract_") {
		case "init_declarator", "parenthesized_declarator", "variadic_declarator":
		case "reference_declarator":
			referring := *t
			referring.reference = true
			t = &referring
		case "pointer_declarator":
			t = pointerTo(t, isConstant(d))
		case "array_declarator":
			if t.kind == kindChar {
				t = pointerTo(t, t.constant)
			} else {
				t = &ctype{kind: kindList, name: "[]", args: []*ctype{t.plain()}, constant: t.constant, length: f.length(d.Field("size"))}
			}
		case "function_declarator":
			t = &ctype{kind: kindFunction}
		default:
			return t, d
		}
	}
	return t, nil
}

// length evaluates the bound of an array, which may have been parsed as a type. It is 0 if that is not known.
func (f *frame) length(bound *node) int {
	if bound.Is("type_descriptor") {
		bound = bound.Field("type")
	}
	n, _ := integerOf(f.load(f.eval(bound)))
	return int(n)
}

func innerDeclarator(d *node) *node {
	switch d.Kind {
	case "reference_declarator", "abstract_reference_declarator", "parenthesized_declarator", "variadic_declarator":
		return d.Last()
	}
	return d.Field("declarator")
}

// declaredName returns the name in a declarator, or "".
func declaredName(d *node) string {
	for d != nil && strings.HasSuffix(d.Kind, "_declarator") {
		d = innerDeclarator(d)
	}
	return nameOf(d).last
}

func pointerTo(t *ctype, constant bool) *ctype {
	switch t.kind {
	case kindChar:
		return &ctype{kind: kindString, name: "char*", constant: constant}
	case kindFunction, kindAuto:
		return t.plain()
	}
	return &ctype{kind: kindPointer, args: []*ctype{t}, constant: constant}
}

func isConstant(n *node) bool {
	return slices.ContainsFunc(n.Children(), func(kid *node) bool {
		return kid.Kind == "type_qualifier" && (kid.Text == "const" || kid.Text == "constexpr")
	})
}

func isStatic(declaration *node) bool {
	return slices.ContainsFunc(declaration.Children(), func(kid *node) bool {
		return kid.Kind == "storage_class_specifier" && kid.Text == "static"
	})
}

// specified returns the type of a declaration before any declarator.
func (f *frame) specified(declaration *node) *ctype {
	cacheable := f.typeArgs == nil
	if t := f.types[declaration]; t != nil && cacheable {
		return t
	}
	t := f.typeNamed(declaration.Field("type"))
	if isConstant(declaration) {
		constant := *t
		constant.constant = true
		t = &constant
	}
	if cacheable {
		f.types[declaration] = t
	}
	return t
}

// described returns the type of a cast, an alias or a template argument.
func (f *frame) described(descriptor *node) *ctype {
	if !descriptor.Is("type_descriptor") {
		return autoType
	}
	t, _ := f.declared(descriptor, descriptor.Field("declarator"))
	return t
}

func (f *frame) typeNamed(n *node) *ctype {
	switch {
	case n == nil, n.Kind == "placeholder_type_specifier", n.Kind == "decltype", n.Kind == "dependent_type":
		return autoType
	case n.Kind == "sized_type_specifier" && strings.HasSuffix(n.Text, "double"):
		return floatType
	case n.Kind == "sized_type_specifier":
		return sizedInteger(n.Text)
	case strings.HasSuffix(n.Kind, "_specifier"):
		return f.typeNamed(n.Field("name"))
	}
	name := nameOf(n)
	return cmp.Or(f.findType(name), &ctype{kind: kindForeign, name: name.last, at: n.At})
}

// sizedInteger returns the type that a spelling such as "unsignedshort" stands for.
func sizedInteger(spelling string) *ctype {
	word := "int32_t"
	switch {
	case strings.Contains(spelling, "char"):
		word = "int8_t"
	case strings.Contains(spelling, "short"):
		word = "int16_t"
	case strings.Contains(spelling, "long"):
		word = "int64_t"
	}
	if strings.Contains(spelling, "unsigned") {
		word = "u" + word
	}
	return &ctype{kind: kindInteger, name: word}
}

// findType returns the type that a name stands for, or nil.
func (f *frame) findType(name name) *ctype {
	if t := f.typeArgs[name.last]; t != nil && len(name.scopes) == 0 {
		return t
	}
	if len(name.scopes) == 0 && slices.Contains(f.decl.TypeParams, name.last) {
		return autoType
	}
	defer f.Heap.Budget.Leave()
	if f.Heap.Budget.Enter(name.at) != nil {
		return nil
	}
	found := slices.DeleteFunc(slices.Clone(f.lookup(name)), func(m member) bool {
		return m.decl.Kind != program.Class && m.decl.Kind != program.Enum && m.decl.Kind != program.Alias
	})
	if len(found) == 0 {
		return f.libraryType(name)
	}
	if active := slices.DeleteFunc(slices.Clone(found), func(m member) bool { return !f.branch.Within(m.decl.Branch) }); len(active) > 0 {
		found = active
	}
	if len(found) > 1 && found[0].decl.Kind == program.Class && found[1].decl.Kind == program.Class {
		return nil // a specialization, or a class in each branch of an #if
	}
	return f.typeDeclared(found[0], name)
}

func (f *frame) libraryType(name name) *ctype {
	kind := libraryKind(name.last)
	if scope := strings.Join(name.scopes, "::"); scope != "" && scope != "std" && scope != "std::pmr" && scope != "nlohmann" && scope != "UE" {
		if name.last != "object_t" && name.last != "array_t" {
			return nil
		}
		kind = kindJSON
	}
	if kind == kindForeign {
		return nil
	}
	t := &ctype{kind: kind, name: name.last, args: f.typeArguments(name.arguments), at: name.at}
	if name.last == "array" && len(t.args) == 2 {
		t.length = f.length(name.arguments.Last())
	}
	return t
}

func (f *frame) typeArguments(list *node) []*ctype {
	var args []*ctype
	for _, arg := range list.Children() {
		args = append(args, f.typeArgument(arg))
	}
	return args
}

// typeArgument evaluates a template argument. The grammar takes the name of a constant for a type.
func (f *frame) typeArgument(arg *node) *ctype {
	t := f.described(arg)
	if arg.Is("type_descriptor") {
		if arg = arg.Field("type"); t.kind != kindForeign || !arg.Is("type_identifier") && !arg.Is("qualified_identifier") {
			return t
		}
	}
	v := f.load(f.eval(arg))
	if _, ok := integerOf(v); ok {
		return &ctype{given: v}
	}
	return t
}

func (f *frame) typeDeclared(m member, name name) *ctype {
	switch m.decl.Kind {
	case program.Enum:
		return &ctype{kind: kindInteger, name: m.decl.Name, enum: m.decl}
	case program.Class:
		if name.arguments == nil && f.class != nil && f.class.decl == m.decl {
			return f.class.typ
		}
		return f.instantiate(m.decl, f.typeArguments(name.arguments)).typ
	}
	inner := f.frameOf(m)
	inner.bindTypes(f.typeArguments(name.arguments))
	alias := m.decl.Syntax()
	if alias.Is("type_definition") {
		t, _ := inner.declared(alias, alias.Field("declarator"))
		return t
	}
	if t := inner.described(alias.Field("type")); t.kind != kindForeign {
		return t
	}
	return nil
}

// bindTypes gives the template parameters of the frame's declaration their arguments.
func (f *frame) bindTypes(args []*ctype) {
	if len(args) > 0 {
		f.typeArgs = withTypes(f.typeArgs, f.decl.TypeParams, args)
	}
}

func withTypes(outer map[string]*ctype, params []string, args []*ctype) map[string]*ctype {
	bound := make(map[string]*ctype, len(outer)+len(params))
	maps.Copy(bound, outer)
	for i, name := range params {
		bound[name] = (&ctype{args: args}).arg(i)
	}
	return bound
}
