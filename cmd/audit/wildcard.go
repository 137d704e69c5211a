package main

import (
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// expandWildcards does on Windows what a shell does elsewhere. A pattern that matches nothing stays as it is.
func expandWildcards(args []string) (expanded []string) {
	for _, arg := range args {
		var matches []string
		if runtime.GOOS == "windows" && strings.ContainsAny(arg, "*?") {
			// Only * and ? are wild there.
			pattern := strings.NewReplacer("[", "[[]", "{", "[{]", "}", "[}]").Replace(arg)
			matches, _ = doublestar.FilepathGlob(pattern, doublestar.WithCaseInsensitive(), doublestar.WithNoHidden())
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}
