package detect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"audit/internal/config"
	"audit/internal/dispatch"
	"audit/internal/lang"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/rules"
)

// A FarEnd is code that takes commands, with the entries that were seen to work.
type FarEnd struct {
	Files, Exclude, AnyCase []string
	Entries                 []config.Entry
	// Commands are those that it knows.
	Commands []string
	// paths are the files that its globs match.
	paths []string
}

// FarEnds guesses entries from how functions are named, and keeps those that know some commands. The largest far end is first.
func FarEnds(files *source.Set) []*FarEnd {
	byRoot := map[string][]string{}
	for _, language := range []*lang.Language{lang.CPP, lang.CSharp} {
		own := SourceFiles(files, language)
		for _, name := range Holding(files, own, "Json", "json", "JObject", "JToken", "<string, object>") {
			glob := pluginGlob(files, name, language, own)
			byRoot[glob] = append(byRoot[glob], name)
		}
	}
	if found := farEndsIn(files, byRoot); len(found) > 0 {
		return found
	}
	// A far end in a script is one file, and what it imports. It knows nothing of MCP.
	// The words lack their first letter, to match either case.
	clear(byRoot)
	for _, name := range Holding(files, Scripts(files), "nknown command", "nknown method", "nknown action") {
		if !source.ContainsAny(codeOf(files, name), "modelcontextprotocol", "from mcp") {
			byRoot[Escape(name)] = []string{name}
		}
	}
	return farEndsIn(files, byRoot)
}

// farEndsIn tries some globs, each with those of its files that may hold an entry.
func farEndsIn(files *source.Set, byRoot map[string][]string) []*FarEnd {
	found, _ := parallel.Map(slices.Sorted(maps.Keys(byRoot)), func(glob string) (*FarEnd, error) { return farEndIn(files, glob, byRoot[glob]), nil })
	found = slices.DeleteFunc(found, func(far *FarEnd) bool { return len(far.Entries) == 0 })
	slices.SortStableFunc(found, func(a, b *FarEnd) int { return len(b.Commands) - len(a.Commands) })
	return found
}

// pluginGlob returns the glob of a language's files in the package around a file, or else in its top folder.
func pluginGlob(files *source.Set, name string, language *lang.Language, own []string) string {
	all, _ := files.Paths()
	root, _, isNested := strings.Cut(name, "/")
	nearest := ""
	for _, other := range all {
		if folder := path.Dir(other); len(folder) > len(nearest) && strings.HasPrefix(name, folder+"/") && language.IsManifest(other) {
			nearest = folder
		}
	}
	prefix := ""
	if isNested {
		prefix = cmp.Or(nearest, root) + "/"
	}
	var extensions []string
	for _, other := range own {
		if strings.HasPrefix(other, prefix) {
			extensions = append(extensions, path.Ext(other)[1:])
		}
	}
	slices.Sort(extensions)
	if extensions = slices.Compact(extensions); len(extensions) > 1 {
		return Escape(prefix) + "**/*.{" + strings.Join(extensions, ",") + "}"
	}
	return Escape(prefix) + "**/*." + extensions[0]
}

func farEndIn(files *source.Set, glob string, candidates []string) *FarEnd {
	far := &FarEnd{Files: []string{glob}}
	guesses := entryGuesses(files, candidates)
	if len(guesses) == 0 {
		return far
	}
	far.paths, _ = files.Glob(glob, nil)
	if lang.Of(candidates[0]) == lang.CPP && slices.ContainsFunc(far.paths, func(name string) bool { return strings.Contains(name, "/Tests/") }) {
		far.Exclude = []string{"**/Tests/**"}
		far.paths, _ = files.Glob(glob, far.Exclude)
	}
	for _, guess := range guesses {
		// An entry must add a fair share of commands; an inner dispatcher adds none.
		const share = 20
		found := commandsOf(files, far.paths, append(slices.Clip(far.Entries), guess))
		known := slices.Compact(slices.Sorted(slices.Values(slices.Concat(far.Commands, found))))
		if len(known)-len(far.Commands) > max(1, len(far.Commands)/share) || len(guess.Register) > 0 && len(far.Entries) > 0 && len(known) > len(far.Commands) {
			far.Entries, far.Commands = append(far.Entries, guess), known
		}
	}
	for _, name := range candidates {
		if lang.Of(name) == lang.CSharp && convertsKeys(callsIn(files, name)) {
			far.AnyCase = append(far.AnyCase, strings.TrimSuffix(path.Base(name), ".cs"))
		}
	}
	return far
}

// convertsKeys reports whether some calls make both the snake_case and the camelCase of one variable.
func convertsKeys(calls []call) bool {
	return slices.ContainsFunc(calls, func(snake call) bool {
		return strings.HasSuffix(snake.callee, "SnakeCase") && !strings.Contains(snake.arguments, " ") && slices.ContainsFunc(calls, func(camel call) bool {
			return strings.HasSuffix(camel.callee, "CamelCase") && camel.arguments == snake.arguments
		})
	})
}

// commandsOf returns the names that some entries test a command for.
func commandsOf(files *source.Set, paths []string, entries []config.Entry) []string {
	far := dispatch.FarEnd{Files: files, Paths: paths}
	for _, entry := range entries {
		far.Entries = append(far.Entries, entry.Dispatch())
	}
	receiver, err := dispatch.FrontEnds.FarEnd(far, rules.Position{})
	if err != nil {
		return nil
	}
	trace, err := receiver.Follow(dispatch.Call{Name: dispatch.MadeUp})
	if err != nil || trace.Unresolved != nil {
		return nil
	}
	var names []string
	for _, known := range trace.Cases {
		names = append(names, known.Name)
	}
	return names
}
