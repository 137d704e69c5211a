package program

import (
	"slices"
	"strings"

	"audit/internal/fault"
	"audit/internal/lang/cppsource"
)

// maxNesting bounds the depth of namespaces, classes and brackets.
const maxNesting = 1000

// An outline lists the declarations of a file, without parsing them.
type outline struct {
	*reader
	unit *unit
	// decls holds members as well, after their class.
	decls []*Decl
	// usings holds an Alias for each using-directive, named for its namespace.
	usings []*Decl
	// constrained is set while a template with constraints is read.
	constrained      bool
	namespaceAliases [][2]string
	scratch          []token
}

// A scope is where declarations are being read.
type scope struct {
	namespace           string
	owner               *Decl
	anonymous, exported bool
	depth               int
}

func outlineOf(u *unit) (*outline, error) {
	o := &outline{reader: &reader{cursors: []cursor{u.start()}}, unit: u}
	for !u.program.spliced[u.file] && o.declarations(scope{}) {
		continue // past a stray closing brace
	}
	u.decls = o.decls
	return o, o.err
}

// declarations reads up to a closing brace, and reports whether there was one.
func (o *outline) declarations(in scope) bool {
	for {
		t := o.next()
		if in.depth > maxNesting && o.err == nil {
			o.err = fault.At(t.at.Or(o.unit.file.Span(0, 0)).Position(), "declarations nest deeper than the limit of %d levels here; exclude the file", maxNesting)
		}
		switch {
		case t.kind == cppsource.End || t.text == "}":
			return t.text == "}"
		case t.text == ";":
		case (t.text == "public" || t.text == "protected" || t.text == "private") && o.accept(":"):
		default:
			o.declaration(t, in)
		}
	}
}

func (o *outline) declaration(first token, in scope) {
	var typeParams []string
	o.constrained = false
	for first.text == "template" && o.accept("<") {
		typeParams = o.templateParameters()
		first = o.next()
	}
	if cppsource.IsMacroName(first.text) && (in.owner == nil || in.owner.Name != first.text) || first.text == o.unit.program.keep && in.owner == nil {
		if first.kind == cppsource.Word && o.accept("(") {
			o.invocation(first, in)
			return
		}
		if o.standsAlone(first) {
			return
		}
	}
	head := o.head(first)
	if len(head) == 0 {
		return
	}
	last := head[len(head)-1]
	keyword := slices.IndexFunc(head, func(t token) bool {
		return slices.Contains([]string{"class", "struct", "union", "enum", "namespace", "using", "(", "=", "<"}, t.text)
	})
	switch word := textAt(head, keyword); {
	case word == "namespace":
		o.namespace(head, keyword, in)
	case word == "union" && last.text == "{":
		o.statement(head) // its members share their storage, which is not evaluated
	case word == "using":
		o.using(head[keyword:], in, typeParams)
	case first.text == "extern" && len(head) == 3 && last.text == "{":
		in.depth, in.exported = in.depth+1, true
		o.declarations(in)
	case first.text == "extern" && len(head) > 3 && head[1].kind == cppsource.String:
		in.exported = true
		o.functionOrVariables(head[2:], in, nil)
	case len(word) > 1 && last.text == "{" && !slices.ContainsFunc(head, func(t token) bool { return t.text == "=" || t.text == "(" }):
		o.userType(head, keyword, in, typeParams)
	case len(word) > 1 && len(head) <= keyword+3, first.text == "static_assert":
	default:
		o.functionOrVariables(head, in, typeParams)
	}
}

// standsAlone reports whether an unknown macro has a line to itself, as those that open a namespace do.
func (o *outline) standsAlone(macro token) bool {
	following := o.next()
	o.push(following)
	a, b := macro.at, following.at
	return following.kind == cppsource.Word && a.File == b.File && a.End < b.Start && strings.Contains(a.File.Text[a.End:b.Start], "\n")
}

// head reads up to and with the first ";" or "{" outside brackets.
func (o *outline) head(first token) []token {
	o.scratch = o.appendHead(o.scratch[:0], first)
	return slices.Clone(o.scratch)
}

func (o *outline) appendHead(tokens []token, first token) []token {
	for t := first; t.kind != cppsource.End; t = o.next() {
		if t.text == "}" {
			o.push(t)
			break
		}
		tokens = o.collect(tokens, t)
		switch t.text {
		case ";", "{":
			return tokens
		case "(", "[":
			tokens = o.appendRest(tokens, o.next)
		}
	}
	return tokens
}

func (o *outline) templateParameters() []string {
	var tokens []token
	for depth := 1; ; {
		t := o.next()
		switch t.text {
		case "<":
			depth++
		case ">":
			depth--
		}
		if depth == 0 || t.kind == cppsource.End || t.text == ";" {
			break
		}
		if tokens = o.collect(tokens, t); t.text == "(" {
			tokens = append(tokens, o.rest(o.next)...)
		}
	}
	var names []string
	for _, param := range splitList(tokens) {
		end := slices.IndexFunc(param, func(t token) bool { return t.text == "=" })
		if end < 0 {
			end = len(param)
		}
		names = append(names, textAt(param, end-1))
		isPlain := slices.Contains([]string{"typename", "class", "int", "int32", "size_t", "bool", "auto", ""}, textAt(param, 0))
		o.constrained = o.constrained || !isPlain || slices.ContainsFunc(param, isConstraint)
	}
	return names
}

func (o *outline) add(kind Kind, name token, in scope, text *code) *Decl {
	d := &Decl{
		Kind: kind, Name: name.text, At: name.at, Namespace: in.namespace, Owner: in.owner, Branch: name.branch,
		Defined: true, unit: o.unit, position: len(o.decls), Exported: in.exported, private: in.anonymous || kind != Function && kind != Variable, code: text,
	}
	if in.owner != nil && in.owner.Kind != Function {
		in.owner.Members = append(in.owner.Members, d)
	}
	o.decls = append(o.decls, d)
	return d
}

// invocation reads the use of an unknown macro, which may stand for the head of a function.
func (o *outline) invocation(name token, in scope) {
	tokens := append([]token{name, name.spelled("(")}, o.rest(o.next)...)
	following := o.next()
	if following.text == "{" {
		head := []token{name.spelled("void"), name, name.spelled("("), name.spelled(")"), following}
		o.add(Function, name, in, &code{tokens: append(head, o.block(following)...)})
		return
	}
	o.push(following)
	o.add(Invocation, name, in, &code{tokens: tokens})
}

func joined(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.text)
	}
	return strings.TrimPrefix(text.String(), "::")
}

func (o *outline) namespace(head []token, keyword int, in scope) {
	name := head[keyword+1 : max(len(head)-1, keyword+1)]
	if head[len(head)-1].text != "{" {
		if textAt(name, 1) == "=" {
			o.namespaceAliases = append(o.namespaceAliases, [2]string{name[0].text, joined(name[2:])})
		}
		return
	}
	switch {
	case len(name) == 0:
		in.anonymous = true
	case textAt(head, keyword-1) != "inline":
		in.namespace = strings.TrimPrefix(in.namespace+"::"+joined(name), "::")
	}
	in.depth++
	o.declarations(in)
}

func (o *outline) using(head []token, in scope, typeParams []string) {
	last := len(head) - 1
	switch {
	case last < 2:
	case head[1].text == "namespace":
		o.usings = append(o.usings, &Decl{Kind: Alias, Name: joined(head[2:last]), Namespace: in.namespace, Owner: in.owner, unit: o.unit})
	case head[2].text == "=":
		o.add(Alias, head[1], in, &code{tokens: head}).TypeParams = typeParams
	case in.owner == nil || in.owner.Kind != Class:
		o.add(Alias, head[last-1], in, aliasOf(head[1:last]))
	default:
		in.owner.Usings = append(in.owner.Usings, head[last-1].text)
	}
}

// aliasOf returns code that names a type.
func aliasOf(target []token) *code {
	at := target[0]
	return &code{tokens: slices.Concat([]token{at.spelled("using"), at.spelled("alias"), at.spelled("=")}, target, []token{at.spelled(";")})}
}

func isConstraint(t token) bool {
	return t.text == "requires" || strings.HasPrefix(t.text, "enable_if") || t.text == "TEnableIf"
}
