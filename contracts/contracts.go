// Package contracts checks source text against the rules in a config's
// `contracts` section: line ceilings, required and forbidden patterns, includes,
// boundaries, names, layout, values that must agree,
// links, writes to stdout, and collisions in a unity build.
package contracts

import (
	"io/fs"

	"audit/extract"
	"audit/internal/config"
	"audit/internal/source"
	"audit/rules"
)

// A Config is a parsed .auditrc.yaml. Its fields and methods are not public.
type Config = config.Config

// ParseConfig reads a config. Its name is the one that positions and errors show.
func ParseConfig(name string, content []byte) (*Config, error) {
	file, err := source.NewFile(name, content)
	if err != nil {
		return nil, err
	}
	return config.Parse(file)
}

// Options narrow a check. The zero value checks everything.
type Options struct {
	// Only lists the ids of the contracts to check.
	Only []string
	// Paths lists the files and folders to report on. What spans files still sees the whole tree.
	Paths []string
	// PerFile leaves out what spans files: agree, unique, layout, cycles, clean-stdout, unity-safe, and require with `in: any`.
	PerFile bool
	// Surface returns a surface by its name, for `agree`.
	Surface func(name string) (*extract.Surface, error)
}

// A Result is the outcome of a check.
type Result struct {
	// Findings are sorted. No ignore, comment or baseline has been applied to them.
	Findings []rules.Finding
	// Contracts are the ids of those that were checked.
	Contracts []string
	// Files are those that the contracts hold for, and Read those of them whose text was checked.
	Files, Read []string
	// Binary lists the files that a broad glob matched, and that were passed over because they are not text.
	Binary []string
}

// Check checks the files of a project. It returns an error when it cannot:
// for a file that is unreadable, a glob or scope that matches nothing, or a
// config without contracts.
func Check(fsys fs.FS, settings *Config, options Options) (*Result, error) {
	if settings == nil {
		settings = config.Default()
	}
	if len(settings.Contracts) == 0 {
		return nil, settings.Lacks("contracts", config.ContractExample)
	}
	r, err := newRun(source.Wrap(fsys), settings, options)
	if err != nil {
		return nil, err
	}
	return r.check()
}
