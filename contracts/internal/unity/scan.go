// Package unity lists what a C++ file defines at namespace scope, and tells which
// definitions collide when a unity build joins files. It reads tokens and skips
// bodies, so it sees every branch of an #if and is much faster than a parse.
package unity

import (
	"slices"
	"strings"

	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// A position is what the scanner knows at one place. Each branch of an #if starts from the same one.
type position struct {
	// namespaces has an element for each open brace of a namespace or an extern "C".
	namespaces []namespace
	// head is the declaration so far, and parens how many of its brackets are open.
	head   []cppsource.Token
	parens int
	// depth counts the open braces of a body that is being skipped.
	depth int
}

type namespace struct {
	name        string
	isAnonymous bool
}

// A branch is an open #if.
type branch struct {
	start position
	// conditions are what holds in the current branch; the last is its own.
	conditions []string
}

type scanner struct {
	position
	file     *source.File
	branches []branch
	// used are the namespaces that a `using namespace` makes visible to the files that follow.
	used  []string
	found []Definition
}

// Definitions returns what a file defines at namespace scope, in order.
func Definitions(file *source.File) []Definition {
	s := &scanner{file: file}
	start := 0
	for _, directive := range cppsource.Directives(file) {
		s.scan(start, int(directive.At.Start))
		s.enter(directive)
		start = int(directive.At.End)
	}
	s.scan(start, len(file.Text))
	for i, d := range s.found {
		if s.found[i].visibleIn = d.namespace; slices.Contains(s.used, d.namespace) {
			s.found[i].visibleIn = ""
		}
	}
	return s.found
}

func (s *scanner) enter(directive cppsource.Directive) {
	condition := join(slices.DeleteFunc(directive.Tokens(), func(t cppsource.Token) bool {
		return slices.Contains([]string{"defined", "(", ")", `\`}, t.Text)
	}))
	last := len(s.branches) - 1
	switch name := directive.Name; {
	case name == "ifndef":
		s.branches = append(s.branches, branch{s.copy(), []string{negation(condition)}})
	case name == "if" || name == "ifdef":
		s.branches = append(s.branches, branch{s.copy(), []string{condition}})
	case last < 0:
	case name == "endif":
		s.branches = s.branches[:last]
	case name == "define" && slices.Contains(s.branches[last].conditions, negation(directive.Subject())):
		// An include guard: in the next file with it, this branch is not compiled.
		s.branches[last].conditions = slices.Insert(s.branches[last].conditions, 0, directive.Subject())
	case strings.HasPrefix(name, "el"):
		b := &s.branches[last]
		own := len(b.conditions) - 1
		b.conditions[own], s.position = negation(b.conditions[own]), b.start.copy()
		if name != "else" {
			b.conditions = append(b.conditions, condition)
		}
	}
}

func negation(condition string) string {
	if plain, ok := strings.CutPrefix(condition, "!"); ok {
		return plain
	}
	return "!" + condition
}

func (p position) copy() position {
	p.namespaces, p.head = slices.Clone(p.namespaces), slices.Clone(p.head)
	return p
}

func (s *scanner) conditions() (all []string) {
	for _, b := range s.branches {
		for _, condition := range b.conditions {
			if all = append(all, condition); !strings.Contains(condition, "||") && !strings.HasPrefix(condition, "!") {
				all = append(all, strings.Split(condition, "&&")...)
			}
		}
	}
	return all
}

func (s *scanner) scan(start, end int) {
	if conditions := s.conditions(); slices.Contains(conditions, "0") || slices.Contains(conditions, "!1") {
		return
	}
	lexer := cppsource.Lexer{Text: s.file.Text[:end], Pos: start}
	for {
		if s.depth > 0 {
			s.depth = lexer.SkipBraces(s.depth)
		}
		token := lexer.Next()
		if token.Kind == cppsource.End {
			return
		}
		s.take(token)
	}
}

func (s *scanner) take(token cppsource.Token) {
	switch text := token.Text; {
	case text == "(":
		s.parens++
	case text == ")":
		s.parens = max(s.parens-1, 0)
	case s.parens > 0:
	case text == "{" || text == ";":
		s.finish(token)
		s.head = s.head[:0]
		return
	case text == "}":
		s.namespaces, s.head = s.namespaces[:max(len(s.namespaces)-1, 0)], s.head[:0]
		return
	case s.endsWithMacro(token):
		s.addMacro(s.head)
		s.head = s.head[:0]
	}
	s.head = append(s.head, token)
}

// endsWithMacro reports whether the head is a macro's use without a semicolon, and the next token begins something else.
func (s *scanner) endsWithMacro(next cppsource.Token) bool {
	if len(s.head) == 0 || next.Kind != cppsource.Word || !cppsource.IsMacroName(s.head[0].Text) {
		return false
	}
	last := s.head[len(s.head)-1]
	if len(s.head) == 1 {
		return strings.Contains(s.file.Text[last.End():next.Start], "\n") && !strings.Contains(last.Text, "INLINE")
	}
	return s.head[1].Text == "(" && last.Text == ")"
}

// finish handles the head at the semicolon or brace that ends it.
func (s *scanner) finish(end cppsource.Token) {
	head, opens := s.head, end.Text == "{"
	at := slices.IndexFunc(head, func(t cppsource.Token) bool { return t.Text == "namespace" })
	switch {
	case at >= 0 && opens:
		inner := namespace{isAnonymous: at == len(head)-1}
		if head[0].Text != "inline" {
			inner.name = join(head[at+1:])
		}
		s.namespaces = append(s.namespaces, inner)
	case at > 0 && head[at-1].Text == "using" && s.path() == "":
		s.used = append(s.used, strings.TrimPrefix(join(head[at+1:]), "::"))
	case at >= 0:
	case opens && len(head) == 2 && head[0].Text == "extern":
		s.namespaces = append(s.namespaces, namespace{})
	case opens:
		s.depth = 1
		s.addDeclaration(head, end)
	default:
		s.addDeclaration(head, end)
	}
}

// path returns the named namespaces around the scanner's place.
func (s *scanner) path() string {
	var names []string
	for _, n := range s.namespaces {
		if n.name != "" {
			names = append(names, n.name)
		}
	}
	return strings.Join(names, "::")
}

// join spells tokens with only the spaces that they need.
func join(tokens []cppsource.Token) string {
	var text strings.Builder
	for i, token := range tokens {
		if i > 0 && (token.Kind == cppsource.Word && tokens[i-1].Kind == cppsource.Word || tokens[i-1].Text == ",") {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
	}
	return text.String()
}
