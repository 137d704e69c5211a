package checkrun

import (
	"slices"
	"strings"

	"audit/rules"
)

// The families of rules that reading a surface can give.
const (
	// OfReading says what could not be read, or is there twice. Every check shows it.
	OfReading = "extract/"
	// OfServing says how a running server behaved while it was asked.
	OfServing = "drift/"
	// OfSchemas is for lint alone.
	OfSchemas = "schema/"
)

// ForTools drops the findings about other tools than some. With none named, it keeps all.
func ForTools(findings []rules.Finding, tools []string) []rules.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f rules.Finding) bool {
		return f.Tool != "" && len(tools) > 0 && !slices.Contains(tools, f.Tool)
	})
}

// FromSurface returns those of a surface's findings that a check of some tools shows: OfReading, and some more families.
func FromSurface(findings []rules.Finding, tools []string, more ...string) []rules.Finding {
	return slices.DeleteFunc(ForTools(findings, tools), func(f rules.Finding) bool {
		return !strings.HasPrefix(f.Rule, OfReading) && !slices.ContainsFunc(more, func(family string) bool { return strings.HasPrefix(f.Rule, family) })
	})
}

// IsIncomplete reports whether a finding says that what was read is less than the whole surface.
func IsIncomplete(f rules.Finding) bool {
	return strings.HasPrefix(f.Rule, OfReading) && f.Rule != "extract/duplicate"
}
