package source

import (
	"slices"
	"strings"
)

// ContainsAny reports whether a text holds one of some others.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
