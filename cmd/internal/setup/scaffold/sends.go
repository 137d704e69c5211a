package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"audit/cmd/internal/setup/detect"
	"audit/internal/dispatch"
	"audit/internal/lang/cppsource"
)

// A tally counts how often names are seen.
type tally map[string]int

func (t tally) commonest(most int) []string {
	names := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) })
	return names[:min(most, len(names))]
}

func (d *drafter) textOf(name string) string {
	file, err := d.project.Files.Read(name)
	if err != nil {
		return ""
	}
	return file.Text
}

// eachCall visits whatever looks like a call: the callee with its dots, and the text after its parenthesis.
func eachCall(text string, visit func(callee, rest string)) {
	for open := 0; ; open++ {
		length := strings.IndexByte(text[open:], '(')
		if length < 0 {
			return
		}
		open += length
		start := open
		for start > 0 && (cppsource.IsWordByte(text[start-1]) || text[start-1] == '.') {
			start--
		}
		if start < open {
			visit(text[start:open], text[open+1:])
		}
	}
}

func startsWithText(arguments string) bool {
	arguments = strings.TrimPrefix(strings.TrimLeft(arguments, " \t\n"), "TEXT(")
	return strings.HasPrefix(arguments, `"`) || strings.HasPrefix(arguments, "'")
}

// sendGuesses returns the likely values of `sends` for a far end, from the calls in some files that name its commands.
func (d *drafter) sendGuesses(paths []string, far *farEnd, withFiles bool) []string {
	const nearby, tried = 120, 2
	named, users, envelopes := tally{}, map[string][]string{}, map[string]dispatch.Arguments{}
	literal := regexp.MustCompile(`^[^"'()]*["']([\w./-]+)["']`)
	for _, name := range paths {
		if slices.Contains(far.paths, name) {
			continue
		}
		eachCall(d.textOf(name), func(callee, rest string) {
			if callee = senderName(callee); callee == "" {
				return
			}
			users[callee] = append(users[callee], name)
			match := literal.FindStringSubmatch(rest[:min(len(rest), nearby)])
			if match == nil || !slices.Contains(far.names, match[1]) {
				return
			}
			if named[callee]++; strings.HasPrefix(strings.TrimSpace(rest), "{") {
				envelopes[callee] = envelopeIn(rest[:min(len(rest), 4*nearby)], `\b`, `["']?:`)
			}
		})
	}
	// Wrappers are followed, so the innermost call sees the most.
	callees := named.commonest(len(named))
	slices.SortStableFunc(callees, func(a, b string) int { return d.countWrapped(a, users[a], named) - d.countWrapped(b, users[b], named) })
	var guesses []string
	for _, callee := range callees[:min(len(callees), tried)] {
		files := ""
		if withFiles {
			files = "files: " + flow([]string{globOver(users[callee])}) + ", "
		}
		guesses = append(guesses, fmt.Sprintf("{%scall: %s%s}", files, scalar(callee), argumentsText(envelopes[callee])))
	}
	return guesses
}

// countWrapped counts the other senders that are called just after a function is defined.
func (d *drafter) countWrapped(function string, paths []string, senders tally) int {
	const body = 2500
	wrapped := tally{}
	for _, name := range slices.Compact(slices.Clone(paths)) {
		for _, head := range []string{"function " + function + "(", "def " + function + "(", "const " + function + " ="} {
			_, rest, _ := strings.Cut(d.textOf(name), head)
			eachCall(rest[:min(len(rest), body)], func(callee, arguments string) {
				if callee = senderName(callee); callee != function && senders[callee] > 0 && !startsWithText(arguments) {
					wrapped[callee]++
				}
			})
		}
	}
	return len(wrapped)
}

// senderName returns how a config would name a callee, if that is named as one that crosses a bridge.
func senderName(callee string) string {
	parts := strings.Split(callee, ".")
	name := parts[len(parts)-1]
	switch lower := strings.ToLower(name); {
	case slices.Contains([]string{"send", "call", "request", "invoke", "execute"}, lower):
		if len(parts) > 1 && parts[len(parts)-2] != "" && parts[len(parts)-2] != "this" && parts[len(parts)-2] != "self" {
			return parts[len(parts)-2] + "." + name
		}
		return name
	case strings.HasPrefix(lower, "wait"), strings.HasPrefix(lower, "register"):
	case strings.Contains(lower, "send"), strings.Contains(lower, "command"), strings.HasSuffix(lower, "request"), strings.Contains(lower, "bridge"),
		strings.HasPrefix(strings.TrimPrefix(lower, "_"), "call") && !strings.Contains(lower, "tool"), strings.HasSuffix(lower, "rpc"):
		return name
	}
	return ""
}

// commonFolder returns the deepest folder that holds some files, with a final slash, or "" for the root.
func commonFolder(paths []string) string {
	folder := path.Dir(paths[0])
	for folder != "." && slices.ContainsFunc(paths, func(name string) bool { return !strings.HasPrefix(name, folder+"/") }) {
		folder = path.Dir(folder)
	}
	return strings.TrimPrefix(folder+"/", "./")
}

func globOver(paths []string) string {
	ending := tally{}
	for _, name := range paths {
		ending[path.Ext(name)]++
	}
	return detect.Escape(commonFolder(paths)) + "**/*" + ending.commonest(1)[0]
}

// envelopeOf returns the arguments of a function whose first parameter holds a command's name and payload.
func (d *drafter) envelopeOf(function string, paths []string) dispatch.Arguments {
	const head = 4000
	definition := regexp.MustCompile(`^(?:self,\s*)?(?:(\w+)\s*:|[^(),:]*?(\w+)\s*[,)])[^;\n]*\s*[{:]`)
	for _, name := range paths {
		for _, rest := range strings.Split(d.textOf(name), function+"(")[1:] {
			if match := definition.FindStringSubmatch(rest[:min(len(rest), head)]); match != nil {
				access := regexp.QuoteMeta(match[1]+match[2]) + `(?:\??\.@?|\[["']|(?:\.|->)\w+\((?:TEXT\()?["'])`
				if found := envelopeIn(rest[:min(len(rest), head)], access, ""); found.Name != nil {
					return found
				}
			}
		}
	}
	return dispatch.Arguments{}
}

// envelopeIn looks in some code for the usual members of such an object, each between two patterns.
func envelopeIn(code, before, afterName string) dispatch.Arguments {
	member := func(names, after string) *dispatch.Argument {
		if match := regexp.MustCompile(before + `((?i:` + names + `))\b` + after).FindStringSubmatch(code); match != nil {
			return &dispatch.Argument{Path: match[1:]}
		}
		return nil
	}
	found := dispatch.Arguments{Name: member("type|method|command|cmd|name", afterName), Payload: member("params|payload|args|arguments|parameters", "")}
	if found.Name == nil || found.Payload == nil {
		return dispatch.Arguments{}
	}
	return found
}

func argumentsText(arguments dispatch.Arguments) string {
	if arguments.Name == nil {
		return ""
	}
	spell := func(a *dispatch.Argument) string { return strconv.Itoa(a.Index) + "." + strings.Join(a.Path, ".") }
	return ", name: " + spell(arguments.Name) + ", payload: " + spell(arguments.Payload)
}

// throughGuesses returns the likely values of `through` for a server whose tools are an exported list.
func (d *drafter) throughGuesses(paths []string) []string {
	var guesses []string
	pattern := regexp.MustCompile(`\bfunction ((?:handle|dispatch|call|execute|route)\w*(?:Tool|ToolCall|Call))\(`)
	for _, name := range detect.Holding(d.project.Files, paths, "Tool(", "Call(") {
		for _, match := range pattern.FindAllStringSubmatch(d.textOf(name), -1) {
			guesses = append(guesses, fmt.Sprintf("{function: %s, files: %s}", match[1], flow([]string{detect.Escape(name)})))
		}
	}
	const tried = 4
	return slices.Concat([]string{"{member: handler}", "{member: execute}"}, guesses[:min(len(guesses), tried)])
}
