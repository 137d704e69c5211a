package sdk

import "strings"

// The functions here tell from the names of the libraries' own API which code is worth running. Running it decides the rest.

// Registers reports whether source text may give a server tools.
func Registers(text string) bool {
	return usesMember(text, "tool", "(<") || usesMember(text, "registerTool", "") || usesMember(text, "registerToolTask", "") ||
		usesMember(text, "addTool", "") || usesMember(text, "addTools", "") || strings.Contains(text, "registerAppTool") ||
		(strings.Contains(text, "ListToolsRequestSchema") || strings.Contains(text, listMethod)) &&
			(strings.Contains(text, "setRequestHandler") || strings.Contains(text, fallbackMember))
}

// MakesServer reports whether source text may make a server.
func MakesServer(text string) bool {
	for _, class := range []string{"Server", "FastMCP"} {
		for before, after := range occurrences(text, class) {
			keyword := strings.TrimSpace(strings.TrimRightFunc(before, func(r rune) bool { return r == '.' || isWordPart(r) }))
			if !startsWithWord(after) && (strings.HasSuffix(keyword, "new") || strings.HasSuffix(keyword, "extends")) ||
				strings.HasPrefix(strings.TrimSpace(after), "as ") {
				return true
			}
		}
	}
	return strings.Contains(text, "createMcpHandler")
}

// Connects reports whether source text may start a server.
func Connects(text string) bool {
	return usesMember(text, "connect", "") || usesMember(text, "start", "(") || strings.Contains(text, "serveStdio") ||
		strings.Contains(text, "createMcpHandler")
}

// usesMember reports whether a text reads a member, and goes on with one of some characters if any are given.
func usesMember(text, name, next string) bool {
	for before, after := range occurrences(text, name) {
		if startsWithWord(after) || !strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), ".") {
			continue
		}
		if after = strings.TrimLeft(after, " \t\r\n"); next == "" || after != "" && strings.Contains(next, after[:1]) {
			return true
		}
	}
	return false
}

// occurrences yields the text before and after each occurrence of a word.
func occurrences(text, word string) func(yield func(before, after string) bool) {
	return func(yield func(before, after string) bool) {
		for start := 0; ; {
			i := strings.Index(text[start:], word)
			if start += i + len(word); i < 0 || !yield(text[:start-len(word)], text[start:]) {
				return
			}
		}
	}
}

func startsWithWord(text string) bool { return text != "" && isWordPart(rune(text[0])) }

func isWordPart(r rune) bool {
	return r == '_' || r == '$' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z'
}
