package program

import (
	"slices"
	"strings"

	"audit/internal/fault"
	"audit/internal/lang/cppsource"
)

// Limits on the expansion of macros, in one file's outline or one function.
const (
	maxMadeTokens     = 1_000_000
	maxExpansionDepth = 200
)

// next returns the next token after expanding macros and dropping attributes.
func (r *reader) next() token {
	for {
		switch t := r.raw(); {
		case t.text == "[" && r.accept("["):
			r.rest(r.raw)
			r.accept("]")
		case t.text == "TEXT" && r.unwrapLiteral():
		case t.kind != cppsource.Word || !r.expand(t):
			return t
		}
	}
}

// unwrapLiteral is a short cut for the rest of TEXT("..."), which is nine in ten of an Unreal plugin's macros.
func (r *reader) unwrapLiteral() bool {
	if r.top().unit.program.macros["TEXT"] != nil {
		return false
	}
	open, literal, end := r.raw(), r.raw(), r.raw()
	if open.text == "(" && literal.kind == cppsource.String && end.text == ")" {
		r.push(literal)
		return true
	}
	r.push(slices.DeleteFunc([]token{open, literal, end}, func(t token) bool { return t.kind == cppsource.End })...)
	return false
}

// expand replaces the use of a macro by its body. It reports whether use was one.
func (r *reader) expand(use token) bool {
	c := r.top()
	if use.text == c.unit.program.keep {
		return false
	}
	candidates := r.candidates(use)
	if len(candidates) == 0 {
		return !r.inCondition && r.dropAnnotation(use)
	}
	if use.hidden.has(use.text) || candidates[0].takesArguments && IsLogging(use.text) && !candidates[0].names(c.unit.program.keep) {
		return false
	}
	if r.inCondition && (len(candidates) > 1 || !use.branch.Within(candidates[0].branch)) {
		return false
	}
	var args [][]token
	if candidates[0].takesArguments {
		if !r.accept("(") {
			return false
		}
		args = r.arguments(candidates[0])
	}
	hidden := &macroList{name: use.text, next: use.hidden}
	if use.hidden != nil {
		hidden.length = use.hidden.length + 1
	}
	if hidden.length > maxExpansionDepth {
		r.spend(maxMadeTokens, use)
	}
	outer := use.branch
	for i, branch := range alternatives(candidates, use) {
		use.branch = branch
		body := r.substitute(candidates[i], candidates[i].body, use, args)
		for j := range body {
			// The arguments belong to this definition's arm too.
			if body[j].branch == outer {
				body[j].branch = branch
			}
			// An argument that names a macro must still be able to expand it.
			if body[j].hidden == nil || !body[j].hidden.has(body[j].text) {
				body[j].hidden = hidden
			}
		}
		r.push(body...)
	}
	r.spend(1, use)
	return true
}

// candidates returns the different macros that a word may be.
func (r *reader) candidates(use token) []*macro {
	c := r.top()
	found := c.unit.definitions(use.text, c.pos, use.branch)
	if len(found) == 0 && !r.inCondition && cppsource.IsMacroName(use.text) {
		// A header may count on what its includer has included before it.
		for _, m := range c.unit.program.macros[use.text] {
			if m.unit != c.unit && m.unit.outer == nil && isHeader(m.unit.file.Path) {
				found = m.unit.definitions(use.text, len(m.unit.file.Text), use.branch)
				break
			}
		}
	}
	if r.inCondition && len(found) > 1 {
		return found
	}
	var distinct []*macro
	for _, m := range found {
		if !m.undefines && !slices.ContainsFunc(distinct, m.sameBody) {
			distinct = append(distinct, m)
		}
	}
	return distinct
}

func (m *macro) sameBody(other *macro) bool {
	return slices.EqualFunc(m.body, other.body, func(a, b token) bool { return a.text == b.text })
}

// alternatives returns the branch that each definition's expansion lies in.
func alternatives(candidates []*macro, use token) []*cppsource.Branch {
	if len(candidates) == 1 {
		return []*cppsource.Branch{use.branch}
	}
	group := &cppsource.Group{At: candidates[0].branch.Group.At, Parent: use.branch, Branches: len(candidates), Exhaustive: true}
	branches := make([]*cppsource.Branch, len(candidates))
	for i := range branches {
		branches[i] = &cppsource.Branch{Group: group, Index: i}
	}
	return branches
}

func (r *reader) arguments(m *macro) [][]token {
	args := [][]token{nil}
	for depth := 0; ; {
		t := r.raw()
		switch {
		case t.kind == cppsource.End, t.text == ")" && depth == 0:
			return args
		case t.text == "," && depth == 0 && (!m.variadic || len(args) < len(m.params)):
			args = append(args, nil)
			continue
		case t.text == "(":
			depth++
		case t.text == ")":
			depth--
		}
		r.spend(1, t)
		args[len(args)-1] = append(args[len(args)-1], t)
	}
}

// expandAll expands the macros within an argument.
func (r *reader) expandAll(tokens []token) []token {
	if !slices.ContainsFunc(tokens, func(t token) bool { return t.kind == cppsource.Word }) {
		return tokens
	}
	place := *r.top()
	place.end = 0
	inner := &reader{cursors: []cursor{place}, inCondition: r.inCondition, made: r.made, depth: r.depth + 1}
	if inner.depth > maxExpansionDepth {
		inner.spend(maxMadeTokens, tokens[0])
	}
	inner.push(tokens...)
	expanded := inner.appendAll(nil)
	r.made, r.err = inner.made, inner.err
	return expanded
}

func (r *reader) spend(tokens int, at token) {
	if r.made += tokens; r.made > maxMadeTokens && r.err == nil {
		r.err = fault.At(at.at.Position(), "macros expand to over %d tokens or %d levels here; simplify them or exclude the file",
			maxMadeTokens, maxExpansionDepth)
	}
}

// dropAnnotation passes over a macro of the engine that does not change what code does.
func (r *reader) dropAnnotation(use token) bool {
	if cppsource.IsAnnotationMacro(use.text) && r.accept("(") {
		r.rest(r.raw)
		return true
	}
	if !cppsource.IsSpecifierMacro(use.text) {
		return false
	}
	following := r.raw()
	r.push(following)
	return following.kind == cppsource.Word || strings.HasPrefix(use.text, "PRAGMA_")
}

// IsLogging reports whether a function or macro is named as one that only logs or asserts.
func IsLogging(name string) bool {
	switch name {
	case "assert", "static_assert", "check", "checkf", "checkSlow", "verify", "verifyf", "ensure", "ensureMsgf",
		"ensureAlways", "ensureAlwaysMsgf", "printf", "fprintf", "puts", "fputs", "perror", "print", "println",
		"UE_CLOG", "UE_LOGFMT":
		return true
	}
	if !strings.Contains(name, "LOG") {
		return false
	}
	words := strings.Split(name, "_")
	if words[0] == "SPDLOG" || words[0] == "LOG" || words[0] == "ESP" && strings.HasPrefix(name, "ESP_LOG") {
		return true
	}
	// ADD_LOG_TOOL is not one, while UE_LOG and APP_LOG_INFO are.
	at := slices.Index(words, "LOG")
	levels := []string{"TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL"}
	return at == 1 && (len(words) == 2 || slices.Contains(levels, words[2]))
}
