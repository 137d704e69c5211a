package unity

import (
	"slices"

	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// A Kind is a kind of definition, as messages call it.
type Kind string

// The kinds.
const (
	Function   Kind = "function"
	Variable   Kind = "variable"
	Enumerator Kind = "enumerator"
	Type       Kind = "type"
	Alias      Kind = "alias"
)

// A Definition is a name that a file defines at namespace scope.
type Definition struct {
	Kind Kind
	Name string
	At   source.Span
	// Signature tells overloads apart, as in "(int, const char*)". For an alias it is " = " and the type.
	Signature string

	// isLocal says that another file may define the name too, as long as the two are compiled apart.
	isLocal bool
	// visibleIn is the namespace, or "" if the file has a using-directive for that.
	namespace, visibleIn string
	conditions           []string
}

// CollidesWith reports whether a definition of the same name, in another file, cannot be compiled together with this one.
func (d Definition) CollidesWith(other Definition) bool {
	isType := func(d Definition) bool { return d.Kind == Type }
	switch {
	case d.At.File == other.At.File, !d.isLocal && !other.isLocal,
		d.namespace != other.namespace && d.visibleIn != other.visibleIn,
		slices.ContainsFunc(d.conditions, func(c string) bool { return excludes(c, other.conditions) }):
		return false
	case d.Kind == Function && other.Kind == Function:
		return d.Signature == other.Signature
	case d.Kind == Alias && other.Kind == Alias:
		return d.Signature != other.Signature
	}
	// A function or a variable may hide a class.
	return isType(d) == isType(other) || d.Kind == Alias || other.Kind == Alias
}

// excludes reports whether a condition cannot hold together with some others.
func excludes(condition string, others []string) bool {
	isPlatform := func(c string) bool {
		return slices.Contains([]string{"PLATFORM_WINDOWS", "PLATFORM_MAC", "PLATFORM_LINUX", "PLATFORM_IOS", "PLATFORM_ANDROID"}, c)
	}
	return slices.ContainsFunc(others, func(other string) bool {
		return other == negation(condition) || other != condition && isPlatform(condition) && isPlatform(other)
	})
}

type tokens = []cppsource.Token

func (s *scanner) add(kind Kind, name cppsource.Token, signature string, isLocal bool) {
	if name.Kind == cppsource.Word && !isKeyword(name.Text) {
		isLocal = isLocal || slices.ContainsFunc(s.namespaces, func(n namespace) bool { return n.isAnonymous })
		s.found = append(s.found, Definition{
			Kind: kind, Name: name.Text, At: s.file.Span(name.Start, name.End()), Signature: signature,
			isLocal: isLocal, namespace: s.path(), conditions: s.conditions(),
		})
	}
}

// addMacro knows the macros of Unreal that define something local to a file.
func (s *scanner) addMacro(head tokens) {
	if len(head) > 2 && head[0].Text == "DEFINE_LOG_CATEGORY_STATIC" {
		s.add(Variable, head[2], "", true)
	}
}

// addDeclaration reads the tokens before a semicolon or a brace.
func (s *scanner) addDeclaration(head tokens, end cppsource.Token) {
	if len(head) > 1 && cppsource.IsMacroName(head[0].Text) && head[1].Text == "(" {
		s.addMacro(head)
		return
	}
	head, isTemplate := withoutPrefixes(head)
	has := func(words ...string) bool {
		return slices.ContainsFunc(head[:indexOutside(head, "(", "=")], func(t cppsource.Token) bool { return slices.Contains(words, t.Text) })
	}
	hasBody, stop := end.Text == "{", indexOutside(head, "(", "=", "[", ":", ",")
	if stop == 0 || has("extern", "static_assert", "operator") {
		return
	}
	name, isLocal := head[stop-1], isTemplate || has("static", "inline", "constexpr", "FORCEINLINE")
	switch first, next := head[0].Text, textAt(head, stop); {
	case has("struct", "class", "union", "enum") && hasBody && (next == "" || next == ":"):
		s.addType(head[:stop], end)
	case first == "using" && next == "=":
		s.add(Alias, name, " = "+typeOf(head[stop+1:]), true)
	case first == "typedef" && next == "" && stop > 2:
		s.add(Alias, name, " = "+typeOf(head[1:stop-1]), true)
	case stop < 2 || head[stop-2].Text == "::" || first == "using" || first == "typedef" ||
		stop == 2 && has("struct", "class", "union", "enum") || has("enum") && !hasBody:
	case next != "(":
		s.addVariables(head, isLocal || has("const"))
	case hasBody && !isConstructorCall(head[stop+1:]):
		s.add(Function, name, signatureOf(head[stop+1:]), isLocal)
	case isConstructorCall(head[stop+1:]):
		s.add(Variable, name, "", isLocal || has("const"))
	}
}

func (s *scanner) addType(head tokens, brace cppsource.Token) {
	if head[len(head)-1].Text == "final" {
		head = head[:len(head)-1]
	}
	if len(head) > 1 && head[len(head)-2].Text != "::" {
		s.add(Type, head[len(head)-1], "", true)
	}
	if head[0].Text != "enum" || textAt(head, 1) == "class" || textAt(head, 1) == "struct" {
		return
	}
	lexer := cppsource.Lexer{Text: s.file.Text, Pos: brace.End()}
	lexer.SkipBraces(1)
	for _, enumerator := range split(cppsource.Tokens(s.file.Text, brace.End(), lexer.Pos)) {
		s.add(Enumerator, enumerator[0], "", true)
	}
}

func (s *scanner) addVariables(head tokens, isLocal bool) {
	for i, declarator := range split(head) {
		if stop := indexOutside(declarator, "=", "[", "("); stop > 0 && (i == 0 || stop == 1 || stop == 2 && declarator[0].Text == "*") {
			s.add(Variable, declarator[stop-1], "", isLocal)
		}
	}
}

// withoutPrefixes drops a template's parameters and the attributes before a declaration.
func withoutPrefixes(head tokens) (rest tokens, isTemplate bool) {
	for len(head) > 1 && (head[0].Text == "template" || head[0].Text == "[") {
		if head[0].Text == "template" {
			head, isTemplate = head[1:], true
		}
		head = head[min(2+indexOutside(head[1:], ">", "]"), len(head)):]
	}
	return head, isTemplate
}

// isConstructorCall tells arguments from parameters, by what follows the parenthesis.
func isConstructorCall(inside tokens) bool {
	isValue := len(inside) > 0 && inside[0].Kind != cppsource.Word && inside[0].Kind != cppsource.Punct
	return isValue || slices.Contains([]string{"TEXT", "true", "false", "nullptr", "-"}, textAt(inside, 0))
}

func textAt(list tokens, i int) string {
	if i < len(list) {
		return list[i].Text
	}
	return ""
}

// indexOutside returns the index of the first of some tokens that lies in no brackets, or else the length.
func indexOutside(list tokens, wanted ...string) int {
	depth := 0
	for i, token := range list {
		switch {
		case depth == 0 && slices.Contains(wanted, token.Text):
			return i
		case slices.Contains([]string{"(", "<", "[", "{"}, token.Text):
			depth++
		case slices.Contains([]string{")", ">", "]", "}"}, token.Text):
			depth = max(depth-1, 0)
		}
	}
	return len(list)
}

// split returns the parts between commas that are not empty.
func split(list tokens) (parts []tokens) {
	for len(list) > 0 {
		end := indexOutside(list, ",")
		if end > 0 {
			parts = append(parts, list[:end])
		}
		list = list[min(end+1, len(list)):]
	}
	return parts
}
