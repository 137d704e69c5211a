package follow

import (
	"slices"
	"strings"
	"unicode"
)

// This file holds what the handlers of scripts are trusted to do by a name. docs/handlers.md lists the same.

// IsLogger reports whether a callee is named as a logger, as telemetry or as a history.
func IsLogger(callee string) bool {
	dot := strings.LastIndexByte(callee, '.')
	receiver, method := wordsOf(callee[:dot+1]), wordsOf(callee[dot+1:])
	if hasAny(slices.Concat(receiver, method), "log logger logging console telemetry analytics metrics tracker") || hasAny(receiver, "debug trace span history") {
		return true
	}
	// These also name work, as in muteTrack and captureScreenshot.
	return hasAny(method, "debug trace track capture history") && (len(method) == 1 || hasAny(method, "event exception error message usage call tool add"))
}

// isPayloadName reports whether a parameter is named like a payload.
func isPayloadName(name string) bool {
	return slices.ContainsFunc(strings.Fields("args arguments params parameters payload input data"), func(word string) bool {
		return strings.HasSuffix(strings.ToLower(name), word)
	})
}

func hasAny(words []string, wanted string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(" "+wanted+" ", " "+word+" ") })
}

// wordsOf splits a name at capitals and at all that is no letter, and gives the words in lower case.
func wordsOf(name string) (words []string) {
	for start, i := 0, 1; i <= len(name); i++ {
		if i < len(name) && unicode.IsLower(rune(name[i])) {
			continue
		}
		if word := strings.TrimLeftFunc(name[start:i], func(r rune) bool { return !unicode.IsLetter(r) }); word != "" {
			words = append(words, strings.ToLower(word))
		}
		start = i
	}
	return words
}
