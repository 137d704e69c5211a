package interp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// declared returns the type and the name that one declarator of a declaration gives.
// The name is nil if there is none.
func (f *Frame) declared(declaration, declarator *node) (*Type, *node) {
	t := f.specified(declaration)
	for d := declarator; d != nil; d = innerDeclarator(d) {
		switch strings.TrimPrefix(d.Kind, "abstract_") {
		case "init_declarator", "parenthesized_declarator", "variadic_declarator":
		case "reference_declarator":
			t = referenceTo(t, d)
		case "pointer_declarator":
			t = pointerTo(t, IsConstant(d))
		case "array_declarator":
			if t.Kind == KindChar {
				t = pointerTo(t, t.Constant)
			} else {
				t = &Type{Kind: KindList, Name: "[]", Args: []*Type{t.Plain()}, Constant: t.Constant, length: f.length(d.Field("size"))}
			}
		case "function_declarator":
			t = &Type{Kind: KindFunction, Args: []*Type{t}}
		default:
			return t, d
		}
	}
	return t, nil
}

// length evaluates the bound of an array, which may have been parsed as a type. It is 0 if that is not known.
func (f *Frame) length(bound *node) int {
	if bound.Is("type_descriptor") {
		bound = bound.Field("type")
	}
	n, _ := IntegerOf(f.Load(f.Eval(bound)))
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
	return NameOf(d).Last
}

func pointerTo(t *Type, constant bool) *Type {
	switch t.Kind {
	case KindChar:
		return &Type{Kind: KindString, Name: "char*", Constant: constant}
	case KindFunction, KindAuto:
		return t.Plain()
	}
	return &Type{Kind: KindPointer, Args: []*Type{t}, Constant: constant}
}

// IsConstant reports whether a declaration or a declarator has const or constexpr.
func IsConstant(n *node) bool {
	return slices.ContainsFunc(n.Children(), func(kid *node) bool {
		return kid.Kind == "type_qualifier" && (kid.Text == "const" || kid.Text == "constexpr")
	})
}

func hasSpecifier(declaration *node, word string) bool {
	return slices.ContainsFunc(declaration.Children(), func(kid *node) bool { return kid.Text == word })
}

func referenceTo(t *Type, declarator *node) *Type {
	referring := *t
	referring.Reference, referring.rvalue = true, !t.Reference && strings.HasPrefix(declarator.At.Text(), "&&")
	return &referring
}

// undeduced stands for a type that is not known, such as a template's parameter. Unlike auto, it does not follow from a value.
func undeduced(name string) *Type { return &Type{Kind: KindAuto, Name: name} }

// specified returns the type of a declaration before any declarator.
func (f *Frame) specified(declaration *node) *Type {
	cacheable := f.typeArgs == nil && !declaration.Field("type").Is("decltype")
	if t := f.types[declaration]; t != nil && cacheable {
		return t
	}
	t := f.TypeNamed(declaration.Field("type"))
	if IsConstant(declaration) {
		constant := *t
		constant.Constant = true
		t = &constant
	}
	if hasSpecifier(declaration, "mutable") {
		t = new(*t)
		t.mutable = true
	}
	if cacheable {
		f.types[declaration] = t
	}
	return t
}

// Described returns the type of a cast, an alias or a template argument.
func (f *Frame) Described(descriptor *node) *Type {
	if !descriptor.Is("type_descriptor") {
		return AutoType
	}
	t, _ := f.declared(descriptor, descriptor.Field("declarator"))
	return t
}

// TypeNamed returns the type that a type specifier stands for.
func (f *Frame) TypeNamed(n *node) *Type {
	switch {
	case n.Is("placeholder_type_specifier") && n.Child("decltype") != nil:
		return &Type{operand: n}
	case n == nil, n.Kind == "placeholder_type_specifier":
		return AutoType
	case n.Kind == "decltype" && n.Last().Is("identifier") && StaticType(f.Eval(n.Last())).isNumber():
		return StaticType(f.Eval(n.Last()))
	case n.Kind == "decltype":
		return &Type{Name: n.Kind, operand: n.Last()}
	case n.Kind == "dependent_type":
		return undeduced(n.Kind)
	case n.Kind == "sized_type_specifier" && strings.HasSuffix(n.Text, "double"):
		return DoubleType
	case n.Kind == "sized_type_specifier":
		return IntegerNamed(n.Text)
	case strings.HasSuffix(n.Kind, "_specifier"):
		return f.TypeNamed(n.Field("name"))
	}
	name := NameOf(n)
	return cmp.Or(f.FindType(name), &Type{Kind: KindForeign, Name: name.Last, at: n.At})
}

// withDecltype returns a type as a reference if it is a decltype that is one, given the expression that initializes it and its value.
func (f *Frame) withDecltype(t *Type, initializer *node, v value.Value) *Type {
	place, isPlace := v.(*Ref)
	if t.operand == nil || t.Reference || !isPlace || place.isTemporary {
		return t
	}
	operand := t.operand
	if operand.Is("placeholder_type_specifier") || operand.Is("auto") {
		operand = initializer
	} else if operand.Is("call_expression") && !initializer.Is("call_expression") {
		return t
	}
	if isName := operand.Is("identifier") || operand.Is("qualified_identifier") || operand.Is("field_expression"); isName && !f.namesReference(operand) {
		return t
	}
	return &Type{Reference: true, rvalue: place.Moves}
}

// namesReference reports whether a name is that of a reference which the running function or its class declares.
func (f *Frame) namesReference(n *node) bool {
	word := NameOf(cmp.Or(n.Field("field"), n)).Last
	declares := func(d *decl) bool {
		return d.Syntax().Any(func(n *node) bool { return n.Kind == "reference_declarator" && declaredName(n) == word })
	}
	return declares(f.Decl) ||
		slices.ContainsFunc(f.lookup(Name{Last: word}), func(m Member) bool { return m.Decl.Kind == program.Variable && declares(m.Decl) })
}

// FindType returns the type that a name stands for, or nil.
func (f *Frame) FindType(name Name) *Type {
	if t := f.typeArgs[name.Last]; t != nil && len(name.Scopes) == 0 {
		return t
	}
	if len(name.Scopes) == 0 && slices.Contains(f.Decl.TypeParams, name.Last) {
		return undeduced(name.Last)
	}
	defer f.Heap.Budget.Leave()
	if f.Heap.Budget.Enter(name.At) != nil {
		return nil
	}
	found := slices.DeleteFunc(slices.Clone(f.lookup(name)), func(m Member) bool {
		return m.Decl.Kind != program.Class && m.Decl.Kind != program.Enum && m.Decl.Kind != program.Alias
	})
	if len(found) == 0 {
		return f.libraryType(name)
	}
	if active := slices.DeleteFunc(slices.Clone(found), func(m Member) bool { return !f.branch.Within(m.Decl.Branch) }); len(active) > 0 {
		found = active
	}
	if len(found) > 1 && found[0].Decl.Kind == program.Class && found[1].Decl.Kind == program.Class {
		return nil // a specialization, or a class in each branch of an #if
	}
	return f.typeDeclared(found[0], name)
}

func (f *Frame) libraryType(name Name) *Type {
	kind := LibraryKind(name.Last)
	if scope := strings.Join(name.Scopes, "::"); scope != "" && scope != "std" && scope != "std::pmr" && scope != "nlohmann" && scope != "UE" {
		if name.Last != "object_t" && name.Last != "array_t" {
			return nil
		}
		kind = KindJSON
	}
	if kind == KindForeign {
		return nil
	}
	if kind == KindInteger {
		return IntegerNamed(name.Last)
	}
	t := &Type{Kind: kind, Name: name.Last, Args: f.TypeArguments(name.Arguments), at: name.At}
	if order := t.comparator(); order.Kind != KindAuto && order.Name != "less" && order.Name != "greater" {
		t.Kind, t.Name = KindForeign, t.Name+" with this comparator"
	}
	if name.Last == "array" && len(t.Args) == 2 {
		t.length = f.length(name.Arguments.Last())
	}
	return t
}

// TypeArguments evaluates the arguments of a template.
func (f *Frame) TypeArguments(list *node) []*Type {
	var args []*Type
	for _, arg := range list.Children() {
		args = append(args, f.typeArgument(arg))
	}
	return args
}

// typeArgument evaluates a template argument. The grammar takes the name of a constant for a type.
func (f *Frame) typeArgument(arg *node) *Type {
	t := f.Described(arg)
	if arg.Is("type_descriptor") {
		if arg = arg.Field("type"); t.Kind != KindForeign || !arg.Is("type_identifier") && !arg.Is("qualified_identifier") {
			return t
		}
	}
	v := f.Load(f.Eval(arg))
	if _, ok := IntegerOf(v); ok {
		return &Type{Given: v}
	}
	return t
}

func (f *Frame) typeDeclared(m Member, name Name) *Type {
	switch m.Decl.Kind {
	case program.Enum:
		return &Type{Kind: KindInteger, Name: m.Decl.Name, Enum: m.Decl, bits: 64}
	case program.Class:
		if name.Arguments == nil && f.class != nil && f.class.Decl == m.Decl {
			return f.class.Type
		}
		return f.instantiate(m.Decl, f.TypeArguments(name.Arguments)).Type
	}
	inner := f.FrameOf(m)
	inner.bindTypes(f.TypeArguments(name.Arguments))
	alias := m.Decl.Syntax()
	if alias.Is("type_definition") {
		t, _ := inner.declared(alias, alias.Field("declarator"))
		return t
	}
	if t := inner.Described(alias.Field("type")); t.Kind != KindForeign {
		return t
	}
	return nil
}

// bindTypes gives the template parameters of the frame's declaration their arguments.
func (f *Frame) bindTypes(args []*Type) {
	if len(args) > 0 {
		f.typeArgs = withTypes(f.typeArgs, f.Decl.TypeParams, args)
	}
}

func withTypes(outer map[string]*Type, params []string, args []*Type) map[string]*Type {
	bound := make(map[string]*Type, len(outer)+len(params))
	maps.Copy(bound, outer)
	for i, name := range params {
		if bound[name] = undeduced(name); i < len(args) {
			bound[name] = args[i]
		}
	}
	return bound
}
