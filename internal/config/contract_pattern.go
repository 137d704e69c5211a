package config

import (
	"slices"
	"strings"
	"unicode"

	"audit/internal/fault"
	"audit/internal/lang/mask"
	"audit/internal/pattern"
	"audit/rules"
)

// A Text is a literal substring or a regex.
type Text struct {
	Origin

	Literal    string `key:"literal" doc:"A substring, as it is written."`
	Regex      string `key:"regex" doc:"A regex in Go's syntax. It may span lines; ^ and $ match at each line."`
	IgnoreCase bool   `key:"ignore-case" doc:"Whether upper and lower case are the same."`

	// Compiled is ready once the config has been read.
	Compiled *pattern.Pattern
}

func (*Text) shortKey() string { return "literal" }

func (t *Text) validate() error {
	switch {
	case t.Literal != "" && t.Regex != "":
		return fault.At(t.At("regex"), "a pattern takes `literal` or `regex`, not both; remove one")
	case t.Literal == "" && t.Regex == "":
		return fault.At(t.At(""), "the pattern is empty; write a substring, or {regex: ...}, in quotes if it begins with #")
	}
	return nil
}

// isBare reports whether the text was written without a key.
func (t *Text) isBare() bool {
	member, ok := t.node.Member("literal")
	return ok && member.At == member.Value.At
}

func (t *Text) compile(spec pattern.Spec) (err error) {
	spec.Text, spec.IsRegex = t.Literal+t.Regex, spec.IsRegex || t.Regex != ""
	if err := checkEscapes(spec.Text, spec.IsRegex, t.At("regex")); err != nil {
		return err
	}
	if t.Has("ignore-case") {
		spec.IgnoreCase = t.IgnoreCase
	}
	if t.Compiled, err = pattern.Compile(spec); err != nil {
		return fault.At(t.At("regex"), "cannot use the regex: %w", err)
	}
	return nil
}

// checkEscapes refuses what YAML's double quotes make of \b and its like. Tabs and line ends mean the same either way.
func checkEscapes(text string, isRegex bool, at rules.Position) error {
	for _, r := range text {
		isEscape := unicode.IsControl(r) && !strings.ContainsRune("\t\n\r", r) || r == '\u2028' || r == '\u2029'
		if r == '\b' || isRegex && isEscape {
			return fault.At(at, "the pattern holds the control character %U, which YAML makes of a backslash in double quotes; put the pattern in single quotes", r)
		}
	}
	return nil
}

// A Pattern is a Text with conditions on what lies around it.
type Pattern struct {
	Text

	NotFollowedBy []Text `key:"not-followed-by" doc:"A match does not count when one of these comes right after it."`
	NotPrecededBy []Text `key:"not-preceded-by" doc:"A match does not count when one of these comes right before it."`
}

func (p *Pattern) compile(ignoreCase bool) (err error) {
	spec := pattern.Spec{IgnoreCase: ignoreCase && !p.Has("ignore-case") || p.IgnoreCase}
	if spec.NotFollowedBy, err = p.compileGuards(p.NotFollowedBy, spec.IgnoreCase); err != nil {
		return err
	}
	if spec.NotPrecededBy, err = p.compileGuards(p.NotPrecededBy, spec.IgnoreCase); err != nil {
		return err
	}
	return p.Text.compile(spec)
}

// compileGuards reads bare text beside a regex as a regex, since it stands for
// lookaround. Mere punctuation, such as "(" or ".", is meant as it is written.
func (p *Pattern) compileGuards(guards []Text, ignoreCase bool) ([]*pattern.Pattern, error) {
	var compiled []*pattern.Pattern
	for i := range guards {
		guard := &guards[i]
		isRegex := p.Regex != "" && guard.isBare() && len(guard.Literal) > 1 &&
			strings.ContainsFunc(guard.Literal, func(r rune) bool { return unicode.IsLetter(r) || strings.ContainsRune(`\[|`, r) })
		if err := guard.compile(pattern.Spec{IsRegex: isRegex, IgnoreCase: ignoreCase}); err != nil {
			return nil, err
		}
		if err := guard.checkSelective(); err != nil {
			return nil, err
		}
		compiled = append(compiled, guard.Compiled)
	}
	return compiled, nil
}

func (t *Text) checkSelective() error {
	if t.Compiled.MatchesEverywhere() {
		return fault.At(t.At("regex"), "%s matches empty text, and so everywhere; make it match at least one character", t.Compiled)
	}
	return nil
}

// A Requirement is a pattern that must occur.
type Requirement struct {
	Pattern

	Min int    `key:"min" doc:"The fewest matches. The default is 1."`
	Max int    `key:"max" doc:"The most matches. By default there is no limit."`
	In  string `key:"in" enum:"each,any" doc:"Whether each file must hold the pattern (the default), or any one of them. With any, the counts are of all files together."`
}

func (r *Requirement) validate() error {
	if !r.Has("min") && (!r.Has("max") || r.Max > 0) {
		r.Min = 1
	}
	switch {
	case r.Has("max") && r.Max < r.Min:
		return fault.At(r.At("max"), "no count is at least %d and at most %d; correct `min` or `max`", r.Min, r.Max)
	case r.Min == 0 && !r.Has("max"):
		return fault.At(r.At("min"), "every file has at least 0 matches; raise `min`, or add `max`")
	}
	return r.Pattern.validate()
}

// Patterns returns the patterns that the contract looks for in its view of a file.
func (c *Contract) Patterns() []*Pattern {
	patterns := pointers(c.When, c.Forbid, c.Order)
	for i := range c.Require {
		patterns = append(patterns, &c.Require[i].Pattern)
	}
	if c.Unique != nil && c.Unique.Regex != "" {
		patterns = append(patterns, &c.Unique.Pattern)
	}
	if c.Links != nil && c.Links.Regex != "" {
		patterns = append(patterns, &c.Links.Pattern)
	}
	for _, within := range c.withins() {
		patterns = append(patterns, pointers(within.When)...)
	}
	for _, place := range c.places() {
		if place.Regex != "" {
			patterns = append(patterns, &place.Pattern)
		}
		if place.Group != nil {
			patterns = append(patterns, &place.Group.Pattern)
		}
	}
	return patterns
}

func (c *Contract) places() (places []*Place) {
	for i := 0; c.Agree != nil && i < len(c.Agree.Places); i++ {
		places = append(places, &c.Agree.Places[i])
	}
	return places
}

// withins returns the contract's own `within`, and those of its places.
func (c *Contract) withins() []*Within {
	all := []*Within{c.Within}
	for _, place := range c.places() {
		all = append(all, place.Within)
	}
	return slices.DeleteFunc(all, func(w *Within) bool { return w == nil })
}

func pointers(lists ...[]Pattern) []*Pattern {
	var all []*Pattern
	for _, list := range lists {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

func (c *Contract) compilePatterns() error {
	searched, named := c.Patterns(), []*Pattern(nil)
	for _, p := range searched {
		if c.View == mask.Code && holdsString(p.Literal) {
			return fault.At(p.At(""), "`view: code` hides what is in quotes, so this can never match; use `view: no-comments`")
		}
	}
	for _, p := range c.Forbid {
		if !c.Has("view") && opensComment(p.Text) {
			return fault.At(p.At(""), "this forbids a comment, but the default view hides comments; add `view: raw`, or `view: no-comments` if a string is meant")
		}
	}
	for _, within := range c.withins() {
		searched = append(searched, pointers(within.Between)...)
		named = append(named, pointers(within.Function, within.Class)...)
	}
	if c.Names != nil {
		named = append(named, pointers(c.Names.Require, c.Names.Forbid)...)
	}
	for i, p := range append(searched, named...) {
		err := p.compile(c.IgnoreCase)
		if err == nil && i < len(searched) {
			err = p.checkSelective()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func opensComment(t Text) bool {
	regex := strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(t.Regex, "^"), `\s*`), `\/`, "/")
	return strings.HasPrefix(t.Literal, "//") || strings.HasPrefix(t.Literal, "/*") || strings.HasPrefix(regex, "//") || strings.HasPrefix(regex, `/\*`)
}

// holdsString reports whether a literal has a quote with a word right after it.
func holdsString(literal string) bool {
	_, rest, _ := strings.Cut(literal, `"`)
	return rest != "" && mask.IsWordByte(rest[0])
}
