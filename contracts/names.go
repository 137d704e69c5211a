package contracts

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"audit/internal/source"
	"audit/rules"
)

func (c *contract) checkNames() []rules.Finding {
	if c.Names == nil {
		return nil
	}
	paths := c.applicable()
	var findings []rules.Finding
	if c.Names.Of != "folders" {
		for _, name := range paths {
			findings = append(findings, c.judgeName(name, "file", true)...)
		}
	}
	if c.Names.Of != "files" {
		for _, folder := range foldersOf(paths) {
			// The folders that the globs spell out are the user's own choice.
			if !slices.ContainsFunc(c.Files, func(glob string) bool { return isWithin(source.Clean(glob), folder) }) {
				for _, finding := range c.judgeName(folder, "folder", c.Names.Of != "") {
					finding.Related = firstFileOf(folder, paths)
					findings = append(findings, finding)
				}
			}
		}
	}
	return findings
}

// applicable returns the contract's files that meet `when`.
func (c *contract) applicable() []string {
	if len(c.When) == 0 {
		return c.paths
	}
	var paths []string
	for _, v := range c.visits {
		if v.applies {
			paths = append(paths, v.path)
		}
	}
	return paths
}

// judgeName applies `forbid`, and if fully is set, `require` and `case` too.
func (c *contract) judgeName(whole, kind string, fully bool) (findings []rules.Finding) {
	name := path.Base(whole)
	report := func(key, complaint string) {
		findings = append(findings, c.pathFinding(whole, key, "the %s name %q %s; rename it", kind, name, complaint))
	}
	for _, p := range c.Names.Forbid {
		if len(p.Compiled.All(name)) > 0 {
			report(p.Compiled.Text, "must not hold "+p.Compiled.String())
		}
	}
	if !fully {
		return findings
	}
	for _, p := range c.Names.Require {
		if len(p.Compiled.All(name)) == 0 {
			report(p.Compiled.Text, "must hold "+p.Compiled.String())
		}
	}
	stem, _, _ := strings.Cut(strings.TrimLeft(name, "."), ".")
	if styles := c.Names.Case; len(styles) > 0 && !slices.ContainsFunc(styles, func(style string) bool { return hasCase(stem, style) }) {
		report("case", "is not in the style "+strings.Join(styles, " or "))
	}
	return findings
}

// pathFinding returns a finding about a file's name or place. Under another name it is a new one.
func (c *contract) pathFinding(name, key, format string, args ...any) rules.Finding {
	finding := c.finding(startOf(name), name, key+" "+path.Base(name), format, args...)
	finding.LegacyKey = key
	return finding
}

func hasCase(stem, style string) bool {
	isWord := func(word string, wrongCase func(rune) bool) bool {
		return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return wrongCase(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	words := func(text, separator string, wrongCase func(rune) bool) bool {
		return !slices.ContainsFunc(strings.Split(text, separator), func(word string) bool { return !isWord(word, wrongCase) })
	}
	isMixed := isWord(stem, func(rune) bool { return false })
	switch style {
	case "PascalCase", "pascal":
		return isMixed && strings.IndexFunc(stem, unicode.IsLower) != 0
	case "camelCase", "camel":
		return isMixed && strings.IndexFunc(stem, unicode.IsUpper) != 0
	case "kebab-case", "kebab":
		return words(stem, "-", unicode.IsUpper)
	case "snake_case", "snake":
		return words(strings.Trim(stem, "_"), "_", unicode.IsUpper)
	}
	return words(stem, "_", unicode.IsLower)
}
