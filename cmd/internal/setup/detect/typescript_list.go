package detect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"audit/extract"
	"audit/internal/config"
	"audit/internal/jsontree"
	"audit/internal/lang"
)

// bestList returns the top-level list of tools that passes a test and is likeliest to be the whole one.
func (s search) bestList(sources []string, fits func(list Server) bool) (best Server, found bool) {
	for _, settings := range s.namedLists(sources) {
		list, err := s.try("server", settings)
		if err != nil || !isToolShaped(list.Surface) || !fits(list) {
			continue
		}
		if !found || cmp.Or(len(list.Surface.Tools)-len(best.Surface.Tools), best.Unresolved()-list.Unresolved()) > 0 {
			best, found = list, true
		}
	}
	return best, found
}

func isToolShaped(surface *extract.Surface) bool {
	return !slices.ContainsFunc(surface.Tools, func(tool *extract.Tool) bool { return tool.Definition.Get("inputSchema") == nil })
}

func isMostlyUnconditional(server Server) bool {
	always := slices.DeleteFunc(slices.Clone(server.Surface.Tools), func(tool *extract.Tool) bool { return tool.Conditional })
	return 2*len(always) > len(server.Surface.Tools)
}

// isSentUnchanged reports whether a server was seen to send all of a list's tools, with the same schemas, and no others.
func isSentUnchanged(list, server Server) bool {
	return len(list.Surface.Tools) == len(server.Surface.Tools) && !slices.ContainsFunc(list.Surface.Tools, func(tool *extract.Tool) bool {
		sent := server.Surface.Tool(tool.Name)
		return sent == nil || !jsontree.Equal(sent.Definition.Get("inputSchema"), tool.Definition.Get("inputSchema"))
	})
}

// topLevelValue matches a declaration at the start of a line: its name, its type, and the first line of its value.
var topLevelValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:export\s+)?(?:const|let|var)\s+([\w$]+)([^=]*)=\s*(.*)`)
})

// mayBeList judges a declaration by its looks, since evaluating it can mean running most of the project.
func mayBeList(name, declaredType, value string) bool {
	if strings.Contains(declaredType, "[]") || strings.Contains(declaredType, "Array") || strings.HasPrefix(value, "[") {
		return true
	}
	isFunction := strings.HasPrefix(value, "(") || strings.HasPrefix(value, "async ") || strings.HasPrefix(value, "function")
	definesOne := strings.Contains(value, "({")
	return strings.HasSuffix(strings.ToLower(name), "s") && !isFunction && !definesOne
}

// namedLists returns settings for each top-level value whose name or type suggests a list of tools.
func (s search) namedLists(sources []string) []*config.Surface {
	const maxGuesses = 64
	var guesses []*config.Surface
	for _, name := range Holding(s.files, sources, "inputSchema", "Tool", "tool", "TOOL") {
		file, _ := s.files.Read(name)
		hasSchemas := strings.Contains(file.Text, "inputSchema")
		for line := range strings.Lines(file.Text) {
			match := topLevelValue().FindStringSubmatch(line)
			if match == nil {
				continue
			}
			declaration := strings.ToLower(match[1] + match[2])
			if mayBeList(match[1], match[2], match[3]) && (strings.Contains(declaration, "tool") || hasSchemas && strings.Contains(declaration, "def")) {
				guesses = append(guesses, &config.Surface{Language: lang.Of(name).Name, Files: []string{Escape(name)}, Export: match[1]})
			}
		}
	}
	// An index that gathers the others' lists lies nearer the top.
	slices.SortStableFunc(guesses, func(a, b *config.Surface) int { return strings.Count(a.Files[0], "/") - strings.Count(b.Files[0], "/") })
	return guesses[:min(len(guesses), maxGuesses)]
}
