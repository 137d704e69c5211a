// Package config reads .auditrc.yaml. Every value remembers its line, so that
// later errors can point at it.
package config

import (
	"reflect"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/rules"
)

// FileName is the config's name in a project's root.
const FileName = ".auditrc.yaml"

// formatVersion is the newest config format that this build reads.
const formatVersion = 1

// A Config is a project's settings.
type Config struct {
	Origin
	// Path names the file in messages. It is empty when the project has no config.
	Path string

	Version       int                       `key:"version" doc:"The version of the config format, which is 1."`
	Exclude       []string                  `key:"exclude" format:"glob" doc:"Globs of files that no check looks at."`
	Discriminator string                    `key:"discriminator" doc:"The property whose enum lists a tool's actions. The default is action."`
	Surfaces      map[string]*Surface       `key:"surfaces" doc:"The tool lists, by a name of your choice."`
	Parity        []Pair                    `key:"parity" doc:"The pairs of surfaces that must agree."`
	Handlers      []*Handlers               `key:"handlers" doc:"The routes from tools to the code that serves them."`
	Params        *Params                   `key:"params" doc:"The test suites that must cover a surface."`
	Diff          *Diff                     `key:"diff" doc:"The earlier state that audit check compares the tools with."`
	Lint          Lint                      `key:"lint" doc:"The clients and the size that audit lint checks the tools for."`
	Contracts     []*Contract               `key:"contracts" doc:"The rules that the source must keep."`
	Drift         []Drift                   `key:"drift" doc:"The comparisons that audit drift makes with running servers."`
	Run           Run                       `key:"run" doc:"The settings of audit run."`
	MCP           MCP                       `key:"mcp" doc:"The settings of audit mcp."`
	Severity      map[string]rules.Severity `key:"severity" enum:"error,warning,note,off" doc:"Another severity for a rule. A * in the id matches any run of characters."`
	Ignore        []Ignore                  `key:"ignore" doc:"Findings to drop, each with its reason."`
}

// Default returns the settings of a project that has no config file.
func Default() *Config {
	return &Config{Version: formatVersion, Discriminator: "action"}
}

// Parse reads and validates a config file.
func Parse(file *source.File) (*Config, error) {
	node, err := jsontree.ParseYAML(file)
	if err != nil {
		return nil, err
	}
	// The version comes first, since a newer format may have keys that this one lacks.
	if version, ok := node.Get("version").Float(); ok && version != formatVersion {
		return nil, fault.At(Origin{node}.At("version"),
			"this audit reads config version %d, not %v; upgrade audit, or correct the version", formatVersion, version)
	}
	config := Default()
	config.Path = file.Path
	if err := decode(node, reflect.ValueOf(config).Elem(), "the config", ""); err != nil {
		return nil, err
	}
	return config, nil
}

// validate checks what spans sections.
func (c *Config) validate() error {
	for _, check := range []func() error{
		c.validateParity,
		c.validateHandlers,
		c.validateParams,
		c.validateDiff,
		c.validateContracts,
		c.validateDrift,
		c.validateRun,
		c.validateRuleIDs,
	} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// Lacks returns the error for a command that needs a section which is not there.
// The example is one line of YAML.
func (c *Config) Lacks(section, example string) error {
	if c.Path == "" {
		return fault.At(rules.Position{}, "no %s was found; run `audit init` to write one, or pass --config or --root", FileName)
	}
	return fault.At(c.At(section), "there is nothing to check under `%s`; add, for example, %s", section, example)
}
