// Package decls lists the functions and classes of a syntax tree, and the
// places where a syntax error makes that list incomplete.
package decls

import (
	"slices"
	"strings"

	"audit/internal/source"
	"audit/internal/syntax"
)

// A Kind is a kind of declaration.
type Kind string

// The kinds. A namespace only lends its name to what it holds.
const (
	Function  Kind = "function"
	Class     Kind = "class"
	namespace Kind = "namespace"
)

// A Declaration is a function or class that has a body.
type Declaration struct {
	Kind Kind
	// Path is the name with those that qualify it, the outermost first. Its last is "" for an anonymous function.
	Path []string
	// Name is the path as the language writes it, without the namespaces around it.
	Name string
	// At is the place of the name, and Span that of the whole.
	At, Span source.Span
}

// A Gap is a part of a file in which a syntax error may hide or misplace declarations.
type Gap struct {
	Error, Span source.Span
	// IsOmitted says that it is a branch of an #if, and that the tree around it is sound.
	IsOmitted bool
}

// An Index is what a file declares, in order.
type Index struct {
	Declarations []Declaration
	Gaps         []Gap
	// Separator joins the parts of a name.
	Separator string
}

// An enclosure is a declaration that the walk is inside.
type enclosure struct {
	end        int32
	path       []string
	namespaces int
	inFunction bool
}

// Of returns the declarations of a tree.
func Of(tree *syntax.Tree, language *syntax.Language) Index {
	o := Index{Separator: "."}
	if language == syntax.CPP {
		o.Separator = "::"
	}
	finder := newGapFinder(tree, language)
	open := []enclosure{{end: int32(len(tree.File.Text)) + 1}}
	tree.Root().Walk(func(node syntax.Node) bool {
		if !node.IsNamed() {
			return false
		}
		for node.Span().Start >= open[len(open)-1].end {
			open = open[:len(open)-1]
		}
		outer := open[len(open)-1]
		if node.Kind() == "ERROR" {
			o.Gaps = withGaps(o.Gaps, finder.aroundError(node, outer.inFunction))
		}
		kind, name := classify(node)
		if kind == "" || !name.Exists() && (kind != Function || outer.inFunction) {
			return true
		}
		const maxDepth = 32
		inner := enclosure{node.Span().End, slices.Concat(outer.path[max(len(outer.path)-maxDepth, 0):], partsOf(node, name)), outer.namespaces, outer.inFunction ||
			kind == Function}
		switch gaps := finder.aroundBody(node); {
		case kind == namespace:
			inner.namespaces = len(inner.path)
		case len(gaps) > 0:
			o.Gaps = withGaps(o.Gaps, gaps)
		default:
			shown := strings.Join(inner.path[min(outer.namespaces, len(inner.path)-1):], o.Separator)
			o.Declarations = append(o.Declarations, Declaration{kind, inner.path, shown, name.Span().Or(node.Span()), node.Span()})
		}
		open = append(open, inner)
		return true
	})
	return o
}

// classify tells what a node declares, if anything, and finds its name. No two
// grammars use one kind of node for different things, so one table serves all.
func classify(node syntax.Node) (Kind, syntax.Node) {
	hasBody := func() bool { return node.Field("body").Exists() || node.Child("try_statement").Exists() }
	switch node.Kind() {
	case "function_definition":
		if hasBody() {
			return Function, declaredName(node)
		}
	case "init_declarator":
		// The grammar takes a body that holds only blocks for the function's initializer.
		if node.Field("declarator").Kind() == "function_declarator" && node.Field("value").Kind() == "initializer_list" {
			return Function, declaredName(node)
		}
	case "function_declaration", "generator_function_declaration", "method_definition", "method_declaration",
		"constructor_declaration", "destructor_declaration", "local_function_statement":
		if hasBody() {
			return Function, node.Field("name")
		}
	case "operator_declaration", "conversion_operator_declaration", "indexer_declaration":
		return Function, syntax.Node{}
	case "property_declaration":
		return Function, node.Field("name")
	case "arrow_function", "function_expression", "generator_function", "lambda_expression", "func_literal":
		return Function, givenName(node)
	case "class":
		return Class, givenName(node)
	case "class_specifier", "struct_specifier", "union_specifier", "class_declaration", "abstract_class_declaration",
		"class_definition", "struct_declaration", "record_declaration", "interface_declaration":
		if hasBody() {
			return Class, node.Field("name")
		}
	case "type_spec":
		return Class, node.Field("name")
	case "namespace_definition", "namespace_declaration", "internal_module":
		return namespace, node.Field("name")
	}
	return "", syntax.Node{}
}

// declaredName digs the name out of the declarators of C++.
func declaredName(definition syntax.Node) syntax.Node {
	if name := definition.Field("name"); name.Exists() {
		return name
	}
	node := definition.Field("declarator")
	for strings.HasSuffix(node.Kind(), "_declarator") {
		if inner := node.Field("declarator"); inner.Exists() {
			node = inner
		} else {
			node = node.FirstNamed()
		}
	}
	return node
}

// givenName returns the name of what a function or class expression is assigned to, or else its own.
func givenName(expression syntax.Node) syntax.Node {
	parent := expression.Parent()
	for parent.Kind() == "parenthesized_expression" || parent.Kind() == "as_expression" ||
		parent.Kind() == "satisfies_expression" || parent.Kind() == "expression_list" {
		parent = parent.Parent()
	}
	switch parent.Kind() {
	case "variable_declarator", "public_field_definition", "field_definition", "pair", "assignment_expression",
		"init_declarator", "var_spec", "short_var_declaration":
		for _, field := range []string{"name", "property", "key", "left", "declarator"} {
			if name := parent.Field(field); name.Exists() {
				return name
			}
		}
	}
	return expression.Field("name")
}

// partsOf splits a name at its qualifiers, and drops template arguments and quotes.
func partsOf(declaration, name syntax.Node) []string {
	text := name.Text()
	if receiver := declaration.Field("receiver"); receiver.Exists() {
		owner, _, _ := strings.Cut(receiver.FirstNamed().Field("type").Text(), "[")
		text = strings.TrimPrefix(owner, "*") + "." + text
	}
	var plain strings.Builder
	depth := 0
	for i, r := range text {
		if depth == 0 && r == 'o' && strings.HasPrefix(text[i:], "operator") && (i == 0 || text[i-1] == ':') {
			plain.WriteString(strings.Join(strings.Fields(text[i:]), " "))
			break
		}
		switch {
		case r == '<':
			depth++
		case r == '>':
			depth--
		case depth == 0 && r > ' ' && r != '"' && r != '\'':
			plain.WriteRune(r)
		}
	}
	return Split(plain.String())
}

// Split returns the parts of a qualified name, in any language's spelling.
func Split(name string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimPrefix(name, "::"), "::", "."), ".")
}
