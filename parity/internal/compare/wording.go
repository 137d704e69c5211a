package compare

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/spell"
)

// shownMembers is how many members of a list a message names.
const shownMembers = 6

// description names what a difference is about, as in `property "gain" of tool "mixer"`.
func (d *difference) description() string {
	switch {
	case d.aspect == aspectAction:
		return fmt.Sprintf("action %q of tool %q", d.name, d.tool)
	case d.aspect == aspectConstraint, d.aspect == aspectBehaviour, d.aspect == aspectUnresolved && d.name != "":
		return fmt.Sprintf("`%s` of %s", d.name, schema.Describe(d.tool, strings.TrimSuffix(d.subject, ":"+d.name)))
	}
	return schema.Describe(d.tool, d.subject)
}

// setKey spells a set for a baseline, in which order must not matter.
func setKey(members []*jsontree.Node) string {
	return strings.Join(slices.Sorted(slices.Values(labels(members))), ",")
}

func listMembers(members []*jsontree.Node) string { return spell.List(labels(members), shownMembers) }

// formatExample writes a value as JSON, and gives only the size of a long string or array.
func formatExample(value *jsontree.Node) string {
	const maxTextLength, maxListItems = 60, 8
	var parts []string
	switch {
	case value.Is(jsontree.Object):
		for _, member := range value.Members {
			parts = append(parts, formatExample(jsontree.NewString(member.Key, member.At))+": "+formatExample(member.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case value.Is(jsontree.Array) && len(value.Items) > maxListItems:
		return fmt.Sprintf("[%s, ... %d items]", formatExample(value.Items[0]), len(value.Items))
	case value.Is(jsontree.Array):
		for _, item := range value.Items {
			parts = append(parts, formatExample(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	if text := []rune(value.Str()); len(text) > maxTextLength {
		return fmt.Sprintf("%s... (%d characters)", jsontree.NewString(string(text[:maxListItems]), value.At), len(text))
	}
	return value.String()
}

// digest stands in a baseline for prose, which does not belong there.
func digest(texts ...string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(texts, "\x00"))))
}
