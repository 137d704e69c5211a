package config

import (
	"slices"
	"strings"

	"audit/internal/fault"
	"audit/internal/lang/mask"
	"audit/internal/spell"
	"audit/rules"
)

// A Contract is a rule that the project's source must keep.
type Contract struct {
	Origin

	ID         string         `key:"id,required" doc:"The contract's name. Its findings have the rule contract/ID."`
	Files      []string       `key:"files" format:"glob" doc:"Globs of the files that the contract holds for."`
	Exclude    []string       `key:"exclude" format:"glob" doc:"Globs of files to leave out."`
	Why        string         `key:"why" doc:"The reason for the contract, shown with each finding."`
	Severity   rules.Severity `key:"severity" enum:"error,warning,note,off" doc:"The severity of its findings. The default is error."`
	MinFiles   int            `key:"min-files" doc:"The fewest files that the globs must match."`
	AllowEmpty bool           `key:"allow-empty" doc:"Whether it is acceptable that the globs, or the when patterns, match no file."`

	View       mask.View `key:"view" enum:"raw,no-comments,code" doc:"What patterns see: raw, no-comments (the default), or code, which has no strings either."`
	IgnoreCase bool      `key:"ignore-case" doc:"Whether all of the contract's patterns ignore case."`
	When       []Pattern `key:"when" doc:"Limits the contract to files that hold one of these patterns."`
	Within     *Within   `key:"within" doc:"Narrows the contract to a function, a class, or the text between two markers."`

	MaxLines    *MaxLines     `key:"max-lines" doc:"A ceiling on the lines of each file or function."`
	Require     []Requirement `key:"require" doc:"Patterns that must occur."`
	Forbid      []Pattern     `key:"forbid" doc:"Patterns that must not occur."`
	Order       []Pattern     `key:"order" doc:"Patterns that must all occur, in this order."`
	Query       *Query        `key:"query" doc:"Tree-sitter queries that must, or must not, match."`
	Includes    *Includes     `key:"includes" doc:"Quoted includes and relative imports must resolve."`
	Boundaries  *Boundaries   `key:"boundaries" doc:"Which folders the files may include or import."`
	Names       *Names        `key:"names" doc:"Rules for the names of files and folders."`
	Layout      *Layout       `key:"layout" doc:"Which files exist, and where."`
	Agree       *Agree        `key:"agree" doc:"Values in several places that must agree."`
	Unique      *Unique       `key:"unique" doc:"A captured value that may occur only once across the files."`
	Links       *Links        `key:"links" doc:"The paths and links that the files name must exist."`
	CleanStdout bool          `key:"clean-stdout" doc:"The files are the entry points of a server on stdio, and nothing that they load may write to stdout."`
	UnitySafe   bool          `key:"unity-safe" doc:"No two C++ files of a module may define local names that collide in a unity build."`
}

// Rule returns the rule id of the contract's findings.
func (c *Contract) Rule() string { return "contract/" + c.ID }

// ReadsEachFile reports whether the contract looks at the content of its own files.
func (c *Contract) ReadsEachFile() bool {
	return c.IsScoped() || c.Includes != nil || c.Boundaries != nil || c.UnitySafe || len(c.When) > 0
}

// IsScoped reports whether the contract has a kind that `within` can narrow.
func (c *Contract) IsScoped() bool {
	return c.MaxLines != nil || c.Query != nil || c.Unique != nil || c.Links != nil || len(c.Require)+len(c.Forbid)+len(c.Order) > 0
}

func (c *Contract) validate() error {
	if strings.ContainsFunc(c.ID, func(r rune) bool { return r <= ' ' || strings.ContainsRune(":,*", r) }) {
		return fault.At(c.At("id"), "an id holds no space, colon, comma or star; write it like %q", "no-raw-saves")
	}
	// A key with no value must not switch its check off unnoticed.
	kinds := []string{"max-lines", "require", "forbid", "order", "query", "includes", "boundaries",
		"names", "layout", "agree", "unique", "links", "clean-stdout", "unity-safe"}
	for _, key := range []string{"require", "forbid", "order", "when"} {
		if c.Has(key) && isBlank(c.node.Get(key)) {
			return fault.At(c.At(key), "`%s` lists no pattern; add one, or remove the key", key)
		}
	}
	switch {
	case c.Has("clean-stdout") && !c.CleanStdout, c.Has("unity-safe") && !c.UnitySafe:
		return fault.At(c.At(""), "`clean-stdout` and `unity-safe` check nothing when they are false; remove the key, or set `severity: off`")
	case !slices.ContainsFunc(kinds, c.Has):
		return fault.At(c.At(""), "contract %q checks nothing; give it one of %s", c.ID, spell.List(kinds, len(kinds)))
	case len(c.Files) == 0 && c.needsFiles():
		return fault.At(c.At("files"), "contract %q needs `files`: globs of the files that it holds for", c.ID)
	case c.Within != nil && !c.IsScoped():
		return fault.At(c.At("within"),
			"`within` narrows `require`, `forbid`, `order`, `max-lines`, `query`, `unique` and `links`; add one, or move it to a place of `agree`")
	}
	if c.View == "" {
		c.View = mask.NoComments
	}
	if c.Severity == "" {
		c.Severity = rules.Error
	}
	return c.compilePatterns()
}

func (c *Contract) needsFiles() bool {
	return c.ReadsEachFile() || c.CleanStdout || c.Names != nil || c.Layout != nil && c.Layout.Has("max-files") ||
		c.Agree != nil && slices.ContainsFunc(c.Agree.Places, func(p Place) bool { return p.Surface == "" && len(p.Files) == 0 })
}

func (c *Config) validateContracts() error {
	for i, contract := range c.Contracts {
		if first := slices.IndexFunc(c.Contracts, func(other *Contract) bool { return other.ID == contract.ID }); first < i {
			return fault.At(contract.At("id"), "the contract on line %d already has the id %q; rename one", c.Contracts[first].At("id").Line, contract.ID)
		}
		if contract.Agree == nil {
			continue
		}
		for _, place := range contract.Agree.Places {
			if place.Surface == "" {
				continue
			}
			if _, err := c.FindSurface(place.Surface, place.At("surface")); err != nil {
				return err
			}
		}
	}
	return nil
}

// ContractIDs returns the id of each contract.
func (c *Config) ContractIDs() []string {
	ids := make([]string, len(c.Contracts))
	for i, contract := range c.Contracts {
		ids[i] = contract.ID
	}
	return ids
}

// contractRuleIDs returns the rule id of each contract.
func (c *Config) contractRuleIDs() []string {
	ids := make([]string, len(c.Contracts))
	for i, contract := range c.Contracts {
		ids[i] = contract.Rule()
	}
	return ids
}

// exactlyOne checks that a section sets one of several keys.
func (o Origin) exactlyOne(section string, keys ...string) error {
	set := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return isBlank(o.node.Get(key)) })
	if len(set) > 1 {
		return fault.At(o.At(set[1]), "%s takes `%s` or `%s`, not both; remove one", section, set[0], set[1])
	}
	return o.atLeastOne(section, keys...)
}

// atLeastOne checks that a section sets some of several keys.
func (o Origin) atLeastOne(section string, keys ...string) error {
	if slices.ContainsFunc(keys, func(key string) bool { return !isBlank(o.node.Get(key)) }) {
		return nil
	}
	return fault.At(o.At(""), "%s needs one of %s", section, spell.List(keys, len(keys)))
}

// IsOff reports whether a rule is that of a contract which is switched off, and so does not run.
func (c *Config) IsOff(rule string) bool {
	i := slices.IndexFunc(c.Contracts, func(contract *Contract) bool { return contract.Rule() == rule })
	if severity, ok := c.SeverityOf(rule); ok && i >= 0 {
		return severity == rules.Off
	}
	return i >= 0 && c.Contracts[i].Severity == rules.Off
}

// ContractExample is shown to a config that has no contracts.
const ContractExample = `- {id: small-files, files: [src], max-lines: 400}`
