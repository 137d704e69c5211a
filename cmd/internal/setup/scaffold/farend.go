package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"audit/cmd/internal/setup/detect"
	"audit/extract"
	"audit/internal/dispatch"
	"audit/internal/lang"
	"audit/internal/parallel"
	"audit/rules"
)

// A farEnd is code that takes commands, with the entries that were seen to work.
type farEnd struct {
	globs, exclude, anyCase []string
	entries                 []dispatch.Entry
	// paths are its files, and names the commands that it knows.
	paths, names []string
}

// findFarEnds guesses entries from how functions are named, and keeps those that know some commands. The largest far end is first.
func (d *drafter) findFarEnds() []*farEnd {
	byRoot := map[string][]string{}
	for _, language := range []*lang.Language{lang.CPP, lang.CSharp} {
		files := d.sourceFiles(language)
		for _, name := range detect.Holding(d.project.Files, files, "Json", "json", "JObject", "JToken", "<string, object>") {
			glob := d.pluginGlob(name, language, files)
			byRoot[glob] = append(byRoot[glob], name)
		}
	}
	if found := d.farEndsIn(byRoot); len(found) > 0 {
		return found
	}
	// A far end in a script is one file, and what it imports. It knows nothing of MCP.
	// The words lack their first letter, to match either case.
	clear(byRoot)
	for _, name := range detect.Holding(d.project.Files, d.sourceFiles(lang.TypeScript, lang.JavaScript, lang.Python), "nknown command", "nknown method", "nknown action") {
		if text := d.textOf(name); !strings.Contains(text, "modelcontextprotocol") && !strings.Contains(text, "from mcp") {
			byRoot[detect.Escape(name)] = []string{name}
		}
	}
	return d.farEndsIn(byRoot)
}

// farEndsIn tries some globs, each with those of its files that may hold an entry.
func (d *drafter) farEndsIn(byRoot map[string][]string) []*farEnd {
	found, _ := parallel.Map(slices.Sorted(maps.Keys(byRoot)), func(glob string) (*farEnd, error) { return d.farEndIn(glob, byRoot[glob]), nil })
	found = slices.DeleteFunc(found, func(far *farEnd) bool { return len(far.entries) == 0 })
	slices.SortStableFunc(found, func(a, b *farEnd) int { return len(b.names) - len(a.names) })
	return found
}

// pluginGlob returns the glob of a language's files in the package around a file, or else in its top folder.
func (d *drafter) pluginGlob(name string, language *lang.Language, files []string) string {
	all, _ := d.project.Files.Paths()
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
	for _, other := range files {
		if strings.HasPrefix(other, prefix) {
			extensions = append(extensions, path.Ext(other)[1:])
		}
	}
	slices.Sort(extensions)
	if extensions = slices.Compact(extensions); len(extensions) > 1 {
		return detect.Escape(prefix) + "**/*.{" + strings.Join(extensions, ",") + "}"
	}
	return detect.Escape(prefix) + "**/*." + extensions[0]
}

func (d *drafter) farEndIn(glob string, telling []string) *farEnd {
	far := &farEnd{globs: []string{glob}}
	guesses := d.entryGuesses(telling)
	if len(guesses) == 0 {
		return far
	}
	far.paths, _ = d.project.Files.Glob(glob, nil)
	if lang.Of(telling[0]) == lang.CPP && slices.ContainsFunc(far.paths, func(name string) bool { return strings.Contains(name, "/Tests/") }) {
		far.exclude = []string{"**/Tests/**"}
		far.paths, _ = d.project.Files.Glob(glob, far.exclude)
	}
	for _, guess := range guesses {
		// An entry must add a fair share of commands; an inner dispatcher adds none.
		const share = 20
		known := slices.Compact(slices.Sorted(slices.Values(slices.Concat(far.names, d.commandsOf(far.paths, append(slices.Clip(far.entries), guess))))))
		if len(known)-len(far.names) > max(1, len(far.names)/share) || len(guess.Registers) > 0 && len(far.entries) > 0 && len(known) > len(far.names) {
			far.entries, far.names = append(far.entries, guess), known
		}
	}
	for _, name := range telling {
		if text := d.textOf(name); lang.Of(name) == lang.CSharp && strings.Contains(text, "SnakeCase(key)") && strings.Contains(text, "CamelCase(key)") {
			far.anyCase = append(far.anyCase, strings.TrimSuffix(path.Base(name), ".cs"))
		}
	}
	return far
}

// commandsOf returns the names that some entries test a command for.
func (d *drafter) commandsOf(paths []string, entries []dispatch.Entry) []string {
	receiver, err := extract.Code{Files: d.project.Files}.FarEnd(dispatch.FarEnd{Paths: paths, Entries: entries}, rules.Position{})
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

var entryPatterns = sync.OnceValue(func() (p struct{ register, dispatcher, attribute, subclass, method, name, getter, handler *regexp.Regexp }) {
	p.register = regexp.MustCompile(`(?i)^_?(register|add|bind|map)_?(\w*(handler|command|tool|action|method|route)\w*)?$`)
	p.dispatcher = regexp.MustCompile(`(?i)^_?(?:(process|execute|dispatch|route|run)|(handle|on))_?\w*?(command|request|message|call|tool|method)$|^_?dispatch$`)
	p.attribute = regexp.MustCompile(`(?m)^\s*\[(\w*(?:Tool|Command|Handler|Resource)\w*)[(\]]`)
	p.subclass = regexp.MustCompile(`\bclass \w+\s*:\s*(\w+)`)
	p.method = regexp.MustCompile(`\bpublic [^(=;\n]*?(\w+)\((?:JObject|JsonElement|JsonObject) `)
	p.name = regexp.MustCompile(`\b(\w*Name)\s*=>?\s*"`)
	p.getter = regexp.MustCompile(`\b(?:FString|FName|string)&? (\w*[Nn]ame)(?:\(\) const| =>| \{)`)
	p.handler = regexp.MustCompile(`(?i)\b((?:execute|handle|run|invoke|call)(?:async)?)\([^()]*(?:json|jobject|jtoken)`)
	return p
})

// entryGuesses returns the likely entries of some files, with those that are tried first at the start.
func (d *drafter) entryGuesses(paths []string) []dispatch.Entry {
	const tried = 3
	patterns := entryPatterns()
	registers, ofObjects, outer, inner := tally{}, tally{}, tally{}, tally{}
	for _, name := range paths {
		text := d.textOf(name)
		eachCall(text, func(callee string, rest string) {
			callee = callee[strings.LastIndexByte(callee, '.')+1:]
			if startsWithText(rest) && len(callee) > len("Bind") && patterns.register.MatchString(callee) {
				registers[callee]++
			} else if makesObject(rest) && patterns.register.MatchString(callee) {
				ofObjects[callee]++
			} else if !mayDispatch(callee) {
				return
			} else if match := patterns.dispatcher.FindStringSubmatch(callee); match != nil && match[2] == "" {
				outer[callee]++
			} else if match != nil {
				inner[callee]++
			}
		})
	}
	var guesses []dispatch.Entry
	if lang.Of(paths[0]) == lang.CSharp {
		guesses = d.markedHandlers(paths)
	}
	for _, name := range registers.commonest(tried) {
		guesses = append(guesses, dispatch.Entry{Registers: []string{name}})
	}
	for _, name := range ofObjects.commonest(1) {
		guesses = append(guesses, d.objectEntry(name, paths))
	}
	for _, name := range slices.Concat(outer.commonest(tried), inner.commonest(tried)) {
		guesses = append(guesses, dispatch.Entry{Functions: []string{name}, Arguments: d.envelopeOf(name, paths)})
	}
	return guesses
}

func makesObject(arguments string) bool {
	arguments = strings.TrimPrefix(strings.TrimLeft(arguments, " \t\r\n"), "std::")
	return slices.ContainsFunc([]string{"new ", "MakeShare", "MakeUnique", "make_shared", "make_unique"}, func(start string) bool { return strings.HasPrefix(arguments, start) })
}

// objectEntry guesses which members of the objects that a call registers are their name and their handler.
func (d *drafter) objectEntry(register string, paths []string) dispatch.Entry {
	patterns := entryPatterns()
	names, methods := tally{}, tally{}
	for _, name := range paths {
		for _, match := range patterns.getter.FindAllStringSubmatch(d.textOf(name), -1) {
			names[match[1]]++
		}
		for _, match := range patterns.handler.FindAllStringSubmatch(d.textOf(name), -1) {
			methods[match[1]]++
		}
	}
	return dispatch.Entry{Registers: []string{register}, NameMember: strings.Join(names.commonest(1), ""), Methods: methods.commonest(1)}
}

// mayDispatch rules out most callees faster than the pattern does. Its words lack their first letter, to match either case.
func mayDispatch(callee string) bool {
	return slices.ContainsFunc([]string{"ommand", "equest", "essage", "all", "ool", "ethod", "ispatch"}, func(end string) bool { return strings.HasSuffix(callee, end) })
}

// markedHandlers guesses the attributes and base classes of handlers in C#.
func (d *drafter) markedHandlers(paths []string) []dispatch.Entry {
	patterns := entryPatterns()
	attributes, marked, bases, overridden, members := tally{}, tally{}, tally{}, tally{}, tally{}
	for _, name := range paths {
		text := d.textOf(name)
		methods := patterns.method.FindAllStringSubmatch(text, -1)
		if attribute := patterns.attribute.FindStringSubmatch(text); attribute != nil && len(methods) > 0 {
			attributes[attribute[1]]++
			marked[methods[0][1]]++
			continue
		}
		methods = slices.DeleteFunc(methods, func(match []string) bool { return !strings.Contains(match[0], " override ") })
		if base, member := patterns.subclass.FindStringSubmatch(text), patterns.name.FindStringSubmatch(text); len(methods) > 0 && base != nil && member != nil {
			bases[base[1]]++
			members[member[1]]++
			for _, method := range methods {
				overridden[method[1]]++
			}
		}
	}
	const most = 6
	var guesses []dispatch.Entry
	if len(attributes) > 0 {
		// Classes share the name of their method. Marked methods need none.
		methods := slices.DeleteFunc(marked.commonest(1), func(name string) bool { return marked[name] == 1 && len(marked) > 1 })
		guesses = append(guesses, dispatch.Entry{Attributes: attributes.commonest(most), Methods: methods})
	}
	if len(bases) > 0 {
		guesses = append(guesses, dispatch.Entry{Classes: bases.commonest(most), NameMember: members.commonest(1)[0], Methods: overridden.commonest(most)})
	}
	return guesses
}

func (f *farEnd) entriesText() string {
	var entries []string
	for _, entry := range f.entries {
		var parts []string
		add := func(key string, names ...string) {
			if len(names) > 1 {
				parts = append(parts, key+": "+flow(names))
			} else if len(names) == 1 && names[0] != "" {
				parts = append(parts, key+": "+scalar(names[0]))
			}
		}
		add("function", entry.Functions...)
		add("register", entry.Registers...)
		add("attribute", entry.Attributes...)
		add("class", entry.Classes...)
		add("name", entry.NameMember)
		add("method", entry.Methods...)
		entries = append(entries, fmt.Sprintf("{%s%s}", strings.Join(parts, ", "), argumentsText(entry.Arguments)))
	}
	return "[" + strings.Join(entries, ", ") + "]"
}
