// Package report writes the outcome of a run, for people and for machines.
package report

import (
	"fmt"
	"io"

	"audit/internal/checkrun"
	"audit/internal/spell"
)

// Options are the choices that formats honour, each as far as it applies.
type Options struct {
	// Verbose shows every finding in full, however many there are.
	Verbose bool
	Color   bool
	// Prefix leads from the top of the git repository to the root. CI systems want paths from the top.
	Prefix string
	// Version is audit's own.
	Version string
}

// A Format writes a report.
type Format func(w io.Writer, r *checkrun.Report, options Options) error

var formats = []struct {
	name  string
	write Format
}{
	{"text", writeText},
	{"json", writeJSON},
	{"sarif", writeSARIF},
	{"github", writeGitHub},
	{"gitlab", writeGitLab},
	{"junit", writeJUnit},
	{"markdown", writeMarkdown},
}

// FormatNames lists the formats.
func FormatNames() []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.name
	}
	return names
}

// FormatNamed returns the format with a name.
func FormatNamed(name string) (Format, error) {
	for _, format := range formats {
		if format.name == name {
			return format.write, nil
		}
	}
	return nil, fmt.Errorf("there is no format %q; %s", name, spell.Hint(name, FormatNames()))
}
