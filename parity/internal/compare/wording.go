package compare

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"audit/internal/schema"
)

// shownMembers is how many members of a list a message names.
const shownMembers = 6

// description names what a difference is about, as in `property "gain" of tool "mixer"`.
func (d *difference) description() string {
	switch {
	case d.aspect == aspectAction:
		return fmt.Sprintf("action %q of tool %q", d.name, d.tool)
	case d.aspect == aspectConstraint, d.aspect == aspectUnresolved && d.name != "":
		return fmt.Sprintf("`%s` of %s", d.name, schema.Describe(d.tool, strings.TrimSuffix(d.subject, ":"+d.name)))
	}
	return schema.Describe(d.tool, d.subject)
}

// setKey spells a set for a baseline, in which order must not matter.
func setKey(members []string) string {
	return strings.Join(slices.Sorted(slices.Values(members)), ",")
}

// digest stands in a baseline for prose, which does not belong there.
func digest(texts ...string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(texts, "\x00"))))
}
