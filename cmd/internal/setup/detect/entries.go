package detect

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"audit/internal/config"
	"audit/internal/lang"
	"audit/internal/parallel"
	"audit/internal/source"
)

var entryPatterns = sync.OnceValue(func() (p struct{ register, dispatcher, attribute, subclass, method, name, getter, handler *regexp.Regexp }) {
	p.register = regexp.MustCompile(`(?i)^_?(register|add|bind|map)_?(\w*(handler|command|tool|action|method|route)\w*)?$`)
	p.dispatcher = regexp.MustCompile(`(?i)^_?(?:(process|execute|dispatch|route|run)|(handle|on))` +
		`_?\w*?(command|request|message|call|tool|method)$|^_?dispatch$`)
	p.attribute = regexp.MustCompile(`(?m)^\s*\[(\w*(?:Tool|Command|Handler|Resource)\w*)[(\]]`)
	p.subclass = regexp.MustCompile(`\bclass \w+\s*:\s*(\w+)`)
	p.method = regexp.MustCompile(`\bpublic [^(=;\n]*?(\w+)\((?:JObject|JsonElement|JsonObject) `)
	p.name = regexp.MustCompile(`\b(\w*Name)\s*=>?\s*"`)
	p.getter = regexp.MustCompile(`\b(?:FString|FName|string)&? (\w*[Nn]ame)(?:\(\) const| =>| \{)`)
	p.handler = regexp.MustCompile(`(?i)\b((?:execute|handle|run|invoke|call)(?:async)?)\([^()]*(?:json|jobject|jtoken)`)
	return p
})

// entryGuesses returns the likely entries of some files, with those that are tried first at the start.
func entryGuesses(files *source.Set, paths []string) []config.Entry {
	const tried = 3
	patterns := entryPatterns()
	registers, ofObjects, outer, inner := tally{}, tally{}, tally{}, tally{}
	calls, _ := parallel.Map(paths, func(name string) ([]call, error) { return callsIn(files, name), nil })
	for _, inFile := range calls {
		for _, c := range inFile {
			switch callee := c.name(); {
			case c.startsWithText() && len(callee) > len("Bind") && patterns.register.MatchString(callee):
				registers[callee]++
			case c.startsWithNewObject() && patterns.register.MatchString(callee):
				ofObjects[callee]++
			case mayDispatch(callee):
				if match := patterns.dispatcher.FindStringSubmatch(callee); match != nil && match[2] == "" {
					outer[callee]++
				} else if match != nil {
					inner[callee]++
				}
			}
		}
	}
	var guesses []config.Entry
	if lang.Of(paths[0]) == lang.CSharp {
		guesses = markedHandlers(files, paths)
	}
	for _, name := range registers.commonest(tried) {
		guesses = append(guesses, config.Entry{Register: []string{name}})
	}
	for _, name := range ofObjects.commonest(1) {
		guesses = append(guesses, objectEntry(files, name, paths))
	}
	for _, name := range slices.Concat(outer.commonest(tried), inner.commonest(tried)) {
		guesses = append(guesses, config.Entry{Function: []string{name}, Arguments: envelopeOf(files, name, paths)})
	}
	return guesses
}

// objectEntry guesses which members of the objects that a call registers are their name and their handler.
func objectEntry(files *source.Set, register string, paths []string) config.Entry {
	patterns := entryPatterns()
	names, methods := tally{}, tally{}
	for _, name := range paths {
		text := codeOf(files, name)
		for _, match := range patterns.getter.FindAllStringSubmatch(text, -1) {
			names[match[1]]++
		}
		for _, match := range patterns.handler.FindAllStringSubmatch(text, -1) {
			methods[match[1]]++
		}
	}
	return config.Entry{Register: []string{register}, Arguments: config.Arguments{Name: strings.Join(names.commonest(1), "")}, Method: methods.commonest(1)}
}

// mayDispatch rules out most callees faster than the pattern does. Its words lack their first letter, to match either case.
func mayDispatch(callee string) bool {
	endings := []string{"ommand", "equest", "essage", "all", "ool", "ethod", "ispatch"}
	return slices.ContainsFunc(endings, func(end string) bool { return strings.HasSuffix(callee, end) })
}

// markedHandlers guesses the attributes and base classes of handlers in C#.
func markedHandlers(files *source.Set, paths []string) []config.Entry {
	patterns := entryPatterns()
	attributes, marked, bases, overridden, members := tally{}, tally{}, tally{}, tally{}, tally{}
	for _, name := range paths {
		text := codeOf(files, name)
		methods := patterns.method.FindAllStringSubmatch(text, -1)
		if attribute := patterns.attribute.FindStringSubmatch(text); attribute != nil && len(methods) > 0 {
			attributes[attribute[1]]++
			marked[methods[0][1]]++
			continue
		}
		methods = slices.DeleteFunc(methods, func(match []string) bool { return !strings.Contains(match[0], " override ") })
		base, member := patterns.subclass.FindStringSubmatch(text), patterns.name.FindStringSubmatch(text)
		if len(methods) > 0 && base != nil && member != nil {
			bases[base[1]]++
			members[member[1]]++
			for _, method := range methods {
				overridden[method[1]]++
			}
		}
	}
	const maxNames = 6
	var guesses []config.Entry
	if len(attributes) > 0 {
		// Classes share the name of their method. Marked methods need none.
		methods := slices.DeleteFunc(marked.commonest(1), func(name string) bool { return marked[name] == 1 && len(marked) > 1 })
		guesses = append(guesses, config.Entry{Attribute: attributes.commonest(maxNames), Method: methods})
	}
	if len(bases) > 0 {
		name := config.Arguments{Name: members.commonest(1)[0]}
		guesses = append(guesses, config.Entry{Class: bases.commonest(maxNames), Arguments: name, Method: overridden.commonest(maxNames)})
	}
	return guesses
}
