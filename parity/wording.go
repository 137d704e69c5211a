package parity

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"audit/internal/schema"
)

// shownMembers is how many members of a list a message names.
const shownMembers = 6

// thing names what a difference is about, as in `property "gain" of tool "mixer"`.
func (d *difference) thing() string {
	switch {
	case d.aspect == aspectAction:
		return fmt.Sprintf("action %q of tool %q", d.name, d.tool)
	case d.aspect == aspectConstraint, d.aspect == aspectUnread && d.name != "":
		return fmt.Sprintf("`%s` of %s", d.name, describe(d.tool, strings.TrimSuffix(d.subject, ":"+d.name)))
	}
	return describe(d.tool, d.subject)
}

// describe puts a subject into words.
func describe(tool, subject string) string {
	noun := "property"
	path, output := strings.CutPrefix(subject, schema.OutputSubject(tool))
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

// brief shortens a value for a message.
func brief(text string) string {
	const longest = 80
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return text
}

// setKey spells a set for a baseline, in which order must not matter.
func setKey(members []string) string {
	return strings.Join(slices.Sorted(slices.Values(members)), ",")
}

// digest stands in a baseline for prose, which does not belong there.
func digest(texts ...string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(texts, "\x00"))))
}
