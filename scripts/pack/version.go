package main

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// A version is one tag, as each registry spells it.
type version struct{ tag, npm, python string }

// parseVersion takes v1.2.0 and v1.2.0-rc.1 as releases, and any other tag as a build for development.
func parseVersion(tag string) (version, error) {
	if !regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._+-]*$`).MatchString(tag) {
		return version{}, fmt.Errorf("%q is not a version; pass one such as v1.2.0", tag)
	}
	const number = `(?:0|[1-9]\d*)`
	parts := regexp.MustCompile(`^(?:v?(` + number + `\.` + number + `\.` + number + `)\b)?(.*)`).FindStringSubmatch(tag)
	base, rest := cmp.Or(parts[1], "0.0.0"), parts[2]
	if rest == "" {
		return version{tag, base, base}, nil
	}
	if early := regexp.MustCompile(`^-(alpha|beta|rc)\.?(` + number + `)$`).FindStringSubmatch(rest); early != nil {
		return version{tag, base + rest, base + strings.NewReplacer("alpha", "a", "beta", "b").Replace(early[1]) + early[2]}, nil
	}
	// One word with a letter first, since both registries drop the zeros before a number.
	label := "g" + strings.ToLower(regexp.MustCompile(`[._+-]`).ReplaceAllString(rest, ""))
	return version{tag, base + "-dev." + label, base + ".dev0+" + label}, nil
}
