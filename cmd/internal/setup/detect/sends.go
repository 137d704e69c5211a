package detect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"audit/internal/config"
	"audit/internal/source"
)

// Sends returns the likely calls that cross the bridge to a far end, from the calls in some files that name its commands.
func Sends(files *source.Set, paths []string, far *FarEnd) []config.Send {
	const tried = 2
	named, users, envelopes := tally{}, map[string][]string{}, map[string]config.Arguments{}
	for _, name := range paths {
		if slices.Contains(far.paths, name) {
			continue
		}
		for _, c := range callsIn(files, name) {
			callee := senderName(c.callee)
			if callee == "" {
				continue
			}
			users[callee] = append(users[callee], name)
			if _, isCommand := slices.BinarySearch(far.Commands, c.literal); !isCommand {
				continue
			}
			if named[callee]++; strings.HasPrefix(c.arguments, "{") {
				envelopes[callee] = envelopeIn(c.arguments, `\b`, `["']?:`)
			}
		}
	}
	// Wrappers are followed, so the innermost call sees the most.
	callees, wrapped := named.commonest(len(named)), map[string]int{}
	for _, callee := range callees {
		wrapped[callee] = countWrapped(files, callee, users[callee], named)
	}
	slices.SortStableFunc(callees, func(a, b string) int { return wrapped[a] - wrapped[b] })
	var guesses []config.Send
	for _, callee := range callees[:min(len(callees), tried)] {
		guesses = append(guesses, config.Send{Call: callee, Files: []string{globOver(users[callee])}, Arguments: envelopes[callee]})
	}
	return guesses
}

// countWrapped counts the other senders that are called just after a function is defined.
func countWrapped(files *source.Set, function string, paths []string, senders tally) int {
	const body = 2500
	wrapped := tally{}
	for _, name := range slices.Compact(slices.Clone(paths)) {
		code := codeOf(files, name)
		for _, head := range []string{"function " + function + "(", "def " + function + "(", "const " + function + " ="} {
			start := strings.Index(code, head)
			for _, c := range callsIn(files, name) {
				if start < 0 || c.start < start || c.start > start+body {
					continue
				}
				if callee := senderName(c.callee); callee != function && senders[callee] > 0 && !c.startsWithText() {
					wrapped[callee]++
				}
			}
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
	case source.ContainsAny(lower, "send", "command", "bridge"), strings.HasSuffix(lower, "request"),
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
	return Escape(commonFolder(paths)) + "**/*" + ending.commonest(1)[0]
}

// Throughs returns the likely ways into a server whose tools are an exported list, from the files of its package.
func Throughs(files *source.Set, paths []string) []*config.Through {
	guesses := []*config.Through{{Member: "handler"}, {Member: "execute"}}
	pattern := regexp.MustCompile(`\bfunction ((?:handle|dispatch|call|execute|route)\w*(?:Tool|ToolCall|Call))\(`)
	for _, name := range Holding(files, paths, "Tool(", "Call(") {
		for _, match := range pattern.FindAllStringSubmatch(codeOf(files, name), -1) {
			guesses = append(guesses, &config.Through{Function: match[1], Files: []string{Escape(name)}})
		}
	}
	const tried = 6
	return guesses[:min(len(guesses), tried)]
}
