package detect

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"audit/extract"
	"audit/internal/config"
	"audit/internal/lang"
)

// typeScript returns a candidate for each package whose source speaks of tools.
func (s search) typeScript(paths []string) []candidate {
	scripts := slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		isGenerated := strings.Contains(path.Base(name), ".d.") || strings.Contains(path.Base(name), ".min.")
		return !lang.IsScript(name) || isGenerated && name != s.scope
	})
	packages := map[string][]string{}
	for _, name := range scripts {
		folder := s.packageOf(name)
		packages[folder] = append(packages[folder], name)
	}
	var candidates []candidate
	for _, folder := range slices.Sorted(maps.Keys(packages)) {
		sources := packages[folder]
		// What lies beside src is mostly tooling, or built from it.
		base := path.Join(folder, "src")
		telling := s.speakingOfTools(within(base, sources))
		if len(telling) == 0 {
			base, telling = folder, s.speakingOfTools(sources)
		}
		if len(telling) > 0 {
			candidates = append(candidates, candidate{folder, func() (Server, error) { return s.bestTypeScript(base, within(base, sources), telling) }})
		}
	}
	return candidates
}

func (s search) speakingOfTools(paths []string) []string {
	return Holding(s.files, paths, "inputSchema", "registerTool", "addTool", ".tool(", "ListToolsRequestSchema", "tools/list")
}

// packageOf returns the nearest folder above a file that has a package.json, but none above the scope.
func (s search) packageOf(file string) string {
	folder := path.Dir(file)
	for file != s.scope && folder != s.scope && !s.files.Has(path.Join(folder, "package.json")) {
		folder = path.Dir(folder)
	}
	return folder
}

// bestTypeScript prefers discovery, which follows the server wherever its tools go. A named list
// is better where it has the same tools, and discovery could not evaluate them. For a gate it is
// also better where discovery finds most of them conditional, which would make their drift mere notes.
func (s search) bestTypeScript(base string, sources, telling []string) (Server, error) {
	discovered, err := s.try("server", s.discovery(base, sources, telling))
	if err == nil && isResolved(discovered) && (s.purpose == ToList || isMostlyUnconditional(discovered)) {
		return discovered, nil
	}
	var lists []Server
	for _, settings := range s.namedLists(sources) {
		list, listErr := s.try("server", settings)
		if listErr == nil && isToolShaped(list.Surface) && (err != nil || improves(list, discovered)) {
			list.Untraced = err != nil || discovered.IsGuessed()
			lists = append(lists, list)
		}
	}
	if len(lists) == 0 {
		if err != nil && len(Holding(s.files, sources, "modelcontextprotocol", "fastmcp", "tools/list")) == 0 {
			err = errUnrelated
		}
		return discovered, err
	}
	listing := Holding(s.files, telling, "ListToolsRequestSchema", "tools/list", "registerTool", "addTool")
	mentions := func(list Server) int { return min(len(Holding(s.files, listing, list.Settings.Export)), 1) }
	return slices.MaxFunc(lists, func(a, b Server) int {
		return cmp.Or(mentions(a)-mentions(b), len(a.Surface.Tools)-len(b.Surface.Tools), b.Unresolved()-a.Unresolved())
	}), nil
}

func isResolved(server Server) bool { return server.Unresolved() == 0 && !server.IsGuessed() }

func isMostlyUnconditional(server Server) bool {
	always := slices.DeleteFunc(slices.Clone(server.Surface.Tools), func(tool *extract.Tool) bool { return tool.Conditional })
	return 2*len(always) > len(server.Surface.Tools)
}

func isToolShaped(surface *extract.Surface) bool {
	return !slices.ContainsFunc(surface.Tools, func(tool *extract.Tool) bool { return tool.Definition.Get("inputSchema") == nil })
}

func improves(list, discovered Server) bool {
	lacks := func(name string) bool { return list.Surface.Tool(name) == nil }
	// Where discovery saw the whole list, further tools are not served.
	hasStrays := len(list.Surface.Tools) > len(discovered.Surface.Tools) && !discovered.Surface.Partial && !discovered.IsGuessed()
	if hasStrays || slices.ContainsFunc(discovered.Surface.Names(), lacks) {
		return false
	}
	return isResolved(list) && isMostlyUnconditional(list) || list.Unresolved() < discovered.Unresolved()
}

// discovery returns the settings that look through a package's own source.
func (s search) discovery(base string, sources, telling []string) *config.Surface {
	settings := &config.Surface{Language: lang.Of(telling[0]).Name, Files: []string{Escape(s.scope)}}
	if s.files.Has(s.scope) {
		return settings
	}
	// JavaScript beside TypeScript is mostly its output.
	like := WithExtension(telling, lang.Extensions(lang.TypeScript)...)
	if len(like) == 0 {
		like = telling
	}
	settings.Language, settings.Files = lang.Of(like[0]).Name, []string{tree(base, like)}
	matched, _ := s.files.Glob(settings.Files[0], nil)
	for _, name := range matched {
		// Leave out other packages, and the folders that the search passed over.
		for folder := range ancestors(base, name) {
			if !holdsAny(folder, sources) && (lang.RoleOf(below(s.scope, folder)+"/") != lang.Product || s.files.Has(folder+"/package.json")) {
				settings.Exclude = append(settings.Exclude, Escape(folder))
				break
			}
		}
	}
	settings.Exclude = slices.DeleteFunc(slices.Compact(settings.Exclude), func(folder string) bool { return path.Base(folder) == "__tests__" })
	return settings
}

// ancestors yields the folders between base and a file, from the top down.
func ancestors(base, file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := len(file) - len(below(base, file)); i < len(file); i++ {
			if file[i] == '/' && !yield(file[:i]) {
				return
			}
		}
	}
}

func holdsAny(folder string, sorted []string) bool {
	i, _ := slices.BinarySearch(sorted, folder+"/")
	return i < len(sorted) && strings.HasPrefix(sorted[i], folder+"/")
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
	const mostGuesses = 64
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
	return guesses[:min(len(guesses), mostGuesses)]
}
