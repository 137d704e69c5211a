package walk

import (
	"slices"
	"strings"
	"unicode"
)

// A role is what a function is trusted to do, by its name alone. docs/handlers.md has the table.
type role uint8

const (
	noRole role = iota
	logs
	// makesError returns an error, or sends one if its result is not used.
	makesError
	// replies answers the caller, with a failure if it is given false or an error.
	replies
	serializes
	// stores puts its argument into a container.
	stores
	ignoreCase
	matchCase
	// libraryScope is a namespace or class that is known not to be the project's.
	libraryScope
)

func roleOf(text string) role {
	switch text {
	case "IgnoreCase", "OrdinalIgnoreCase", "InvariantCultureIgnoreCase", "CurrentCultureIgnoreCase", "CaseInsensitive":
		return ignoreCase
	case "CaseSensitive", "Ordinal":
		return matchCase
	case "std", "FString", "FChar", "FCString", "FMath", "FPaths", "FName", "FText", "Algo":
		return libraryScope
	case "ToString", "ToJsonString", "GetRawText":
		return serializes
	case "SetResult", "TrySetResult", "set_value", "EmplaceValue":
		return replies
	}
	words := wordsOf(text)
	if len(words) == 0 {
		return noRole
	}
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	isAnswer := func(word string) bool {
		return slices.Contains([]string{"response", "result", "reply", "json", "object", "value"}, word)
	}
	last := len(words) - 1
	for last > 0 && isAnswer(words[last]) {
		last--
	}
	switch {
	case has("log", "logger") && (len(words) == 1 || words[0] == "log" && has("error", "warning", "exception", "info", "format", "debug")):
		return logs
	case has("serialize", "stringify", "dump"):
		return serializes
	case slices.Contains([]string{"add", "append", "emplace", "push", "insert", "enqueue"}, words[0]):
		return stores
	case has("get", "has", "is", "or", "on", "if", "last", "log", "capture", "clear", "format", "parse", "check", "show", "to", "with"):
		return noRole
	case slices.Contains([]string{"error", "err", "fail", "failure", "exception"}, words[last]):
		return makesError
	case slices.Contains([]string{"reply", "respond"}, words[0]), words[0] == "send" && has("response", "result", "success", "reply"):
		return replies
	}
	return noRole
}

// wordsOf splits an identifier at underscores and capitals, and gives the words in lower case.
func wordsOf(text string) []string {
	var words []string
	start := 0
	for i := 0; i <= len(text); i++ {
		isBreak := i == len(text) || text[i] == '_'
		startsWord := !isBreak && i > start && isUpper(text[i]) && (!isUpper(text[i-1]) || i+1 < len(text) && unicode.IsLower(rune(text[i+1])))
		if (isBreak || startsWord) && i > start {
			words, start = append(words, strings.ToLower(text[start:i])), i
		}
		if isBreak {
			start = i + 1
		}
	}
	return words
}

func isUpper(c byte) bool { return c-'A' < 26 }

// snakeCase spells an identifier in lower case, with underscores between its words.
func snakeCase(text string) string { return strings.Join(wordsOf(text), "_") }

// isLogger reports whether an object or class is named as one that only logs.
func isLogger(text string) bool {
	return text == "Debug" || text == "Console" || text == "spdlog" ||
		strings.HasSuffix(text, "Log") || strings.HasSuffix(text, "ogger") || text == "log"
}

// mayChange reports whether an unknown method may change the string or container that it is called on.
func mayChange(method string) bool {
	for _, start := range [...]string{"Is", "Get", "To", "Has", "Find", "Contains", "Starts", "Ends", "Split", "Parse", "Matches", "find", "Num", "Len"} {
		if strings.HasPrefix(method, start) {
			return false
		}
	}
	return true
}

func isHistory(container string) bool {
	return slices.ContainsFunc(wordsOf(container), func(word string) bool { return word == "history" || word == "log" || word == "recent" })
}

func isErrorName(variable string) bool {
	return slices.ContainsFunc(wordsOf(variable), func(word string) bool { return word == "error" || word == "err" })
}

func isPromise(variable string) bool { return strings.Contains(strings.ToLower(variable), "promise") }

// wrapsFunction reports whether a call gives back the function that it is given, as a delegate.
func wrapsFunction(callee string) bool {
	return strings.HasPrefix(callee, "Create") || strings.HasPrefix(callee, "bind") || callee == "mem_fn"
}

// callsDelegate reports whether a method calls the function that its receiver holds.
func callsDelegate(method string) bool {
	return method == "Execute" || method == "ExecuteIfBound" || method == "Invoke"
}

// passesOnArgument reports whether a function gives back its only argument.
func passesOnArgument(function string) bool {
	return slices.Contains([]string{"MoveTemp", "move", "Forward", "forward", "ref", "cref"}, function)
}

func isLookup(method string) bool {
	return slices.Contains([]string{"Find", "FindRef", "find", "TryGetValue", "GetValueOrDefault", "at"}, method)
}
