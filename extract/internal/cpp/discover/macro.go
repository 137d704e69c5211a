package discover

import (
	"slices"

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
