package discover

import (
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/internal/jsontree"
	"audit/internal/lang/cppsource"
)

// throughMacro reads a surface again with its registering macro expanded, and with each function or class that this
// names in its place. It returns the first search in which one of those is seen to store every tool, or nil.
func throughMacro(kept *search, paths []string) *search {
	const maxTries = 4
	request, uses := kept.request, kept.usersOf(kept.request.Register)
	i := slices.IndexFunc(uses, (*decl).Listed)
	if i < 0 {
		return nil
	}
	p, err := program.Load(request.Files, paths, program.Options{Defines: request.Defines})
	if err != nil || slices.ContainsFunc(p.Mentioning(request.Register), (*decl).Listed) {
		return nil // the macro is not the project's, or is too much to expand
	}
	names := calleesFromMacro(uses[i], kept.Program, p)
	for _, name := range names[:min(len(names), maxTries)] {
		request.Register = name
		s, err := runPasses(p, request, kept.request.Register)
		if err != nil || !s.hasStores {
			continue
		}
		tools := s.result.Tools.Items
		hasAll := len(tools)+len(s.rejected)+len(s.unlisted) >= len(kept.result.Tools.Items)
		if hasAll && !slices.ContainsFunc(tools, func(tool *jsontree.Node) bool { return tool.Get("name").Str() == "" }) {
			return s
		}
	}
	return nil
}

// calleesFromMacro returns the names of the project's functions and classes that expansion brings into the file of a declaration.
func calleesFromMacro(use *decl, kept, expanded *program.Program) (names []string) {
	eachWord := func(p *program.Program, visit func(word string, at span)) {
		for _, d := range p.Decls() {
			if d.File() == use.File() {
				_ = d.EachToken(func(_ cppsource.Kind, text string, at span, _ *cppsource.Branch) { visit(text, at) })
			}
		}
	}
	isWritten, isCallee := map[span]bool{}, map[string]bool{}
	eachWord(kept, func(_ string, at span) { isWritten[at] = true })
	for _, d := range kept.Decls() {
		isCallee[d.Name] = isCallee[d.Name] || d.Kind == program.Function
	}
	eachWord(expanded, func(word string, at span) {
		if isCallee[word] && !isWritten[at] && !slices.Contains(names, word) {
			names = append(names, word)
		}
	})
	return names
}

// listingGoesBeyondRegistry reports whether the files that write tools as JSON may do more than keep those that a list has, which a
// `registry` stands for. It spares most plugins the second reading.
func (s *search) listingGoesBeyondRegistry() bool {
	writers := s.usersOf(schemaKey)
	for _, d := range s.Program.Mentioning(toolsKey) {
		if slices.ContainsFunc(writers, func(writer *decl) bool { return writer.File() == d.File() }) {
			writers = append(writers, d)
		}
	}
	return slices.ContainsFunc(writers, func(d *decl) bool {
		return d.Syntax().Any(func(n *node) bool {
			switch {
			case interp.IsLoop(n):
				return skipIn(n.Field("body"), func(test *node, keeps bool) bool { return keeps && isLookUp(test) || isNullCheck(test, n) }) != nil
			case n.Kind == "init_declarator" && mentions(n, s.request.SchemaMethod):
				w := s.newWriterSearch()
				w.inCode(s.memberOf(d), target{name: interp.NameOf(n.Field("declarator")).Last}, d.Syntax())
				return slices.ContainsFunc(w.found, func(w write) bool { return w.isCertain })
			case n.Kind == "argument_list" || n.Kind == "binary_expression":
				// The name or the schema goes through something on its way into the answer.
				isKeyed := n.Kind == "argument_list" && len(n.Kids) == 2 && (n.Kids[0].Text == `"name"` || n.Kids[0].Text == schemaKey)
				return n.Text == "+" && mentions(n, s.request.NameMethod) || isKeyed && len(n.Kids[1].Field("arguments").Children()) > 0
			}
			return filters(n.Text)
		})
	})
}

// isLookUp reports whether a condition is no more than a search of a container.
func isLookUp(test *node) bool {
	for test.Is("condition_clause") || test.Is("declaration") {
		test = test.Field("value")
	}
	method := test.Field("function").Field("field")
	return method != nil && slices.Contains([]string{"Contains", "Find", "contains", "count"}, method.Text)
}
