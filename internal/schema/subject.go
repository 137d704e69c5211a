package schema

import (
	"fmt"
	"strings"

	"audit/internal/jsontree"
)

// OutputSubject is the subject of a tool's output schema.
func OutputSubject(tool string) string { return tool + ":output" }

// IsWithin reports whether a subject is another, or names a property, item or keyword below it.
func IsWithin(subject, outer string) bool {
	rest, ok := strings.CutPrefix(subject, outer)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], ".[:"))
}

// Label spells an enum member in a subject: a string bare, anything else as JSON.
func Label(member *jsontree.Node) string {
	if member.Is(jsontree.String) {
		return member.Text
	}
	return member.String()
}

// Describe puts a subject into words, as in `property "gain" of tool "mixer"`.
func Describe(tool, subject string) string {
	noun := "property"
	path, output := strings.CutPrefix(subject, OutputSubject(tool))
	if output {
		noun = "output property"
	} else {
		path = strings.TrimPrefix(subject, tool)
	}
	switch {
	case path == "" && output:
		return fmt.Sprintf("the output of tool %q", tool)
	case path == "":
		return fmt.Sprintf("tool %q", tool)
	}
	return fmt.Sprintf("%s %q of tool %q", noun, strings.TrimLeft(path, ".:"), tool)
}
