package schema

import (
	"fmt"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// A finding's subject names a tool, and then a way into its schemas:
//
//	mixer.bands[].gain   properties and items
//	mixer.mode:anyOf     a keyword
//	mixer.action=mute    a member of an enum
//	mixer:output.level   the output schema
//
// Baselines and ignores hold these strings, so they never change. Only this file takes them apart.

// OutputSubject is the subject of a tool's output schema.
func OutputSubject(tool string) string { return tool + ":output" }

// IsWithin reports whether a subject is another, or names a property, item or keyword below it.
func IsWithin(subject, outer string) bool { return extends(subject, outer, ".[:") }

// IsWithinOrMember is IsWithin, and also takes a member of the other's enum.
func IsWithinOrMember(subject, outer string) bool { return extends(subject, outer, ".[:=") }

// IsAbout reports whether a subject is a tool or any part of it, or says more of it after a space.
func IsAbout(subject, tool string) bool { return extends(subject, tool, ".[:= ") }

func extends(subject, outer, separators string) bool {
	rest, ok := strings.CutPrefix(subject, outer)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], separators))
}

// IsOutput reports whether a subject lies in a tool's output schema.
func IsOutput(tool, subject string) bool { return strings.HasPrefix(subject, OutputSubject(tool)) }

// IsCondition reports whether a subject is that of a test on another schema, which declares nothing itself.
func IsCondition(subject string) bool {
	return strings.Contains(subject, ":") && source.ContainsAny(subject, ":not", ":if", ":then", ":else", ":dependentSchemas")
}

// EndsInKeyword reports whether a subject is the value of a keyword.
func EndsInKeyword(subject, keyword string) bool { return strings.HasSuffix(subject, ":"+keyword) }

// Depth counts the properties and items on the way to a subject.
func Depth(subject string) int { return strings.Count(subject, ".") + strings.Count(subject, "[") }

// Below returns what follows the tool in a subject, which is the same for the like parts of two tools.
func Below(tool, subject string) string { return strings.TrimPrefix(subject, tool) }

// PathIn returns a subject without its tool, if it names a property of that.
func PathIn(tool, subject string) string { return strings.TrimPrefix(subject, tool+".") }

// MemberOf returns the Label of the enum member that a subject names, or "".
func MemberOf(subject string) string {
	_, label, _ := strings.Cut(subject, "=")
	return label
}

// WithoutMember returns the subject of the enum that has a member with some Label.
func WithoutMember(subject, label string) string { return strings.TrimSuffix(subject, "="+label) }

// DefaultDiscriminator is the property whose enum lists a tool's actions, unless another is named.
const DefaultDiscriminator = "action"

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
