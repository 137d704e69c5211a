package contracts

import (
	"slices"
	"unicode/utf8"

	"audit/contracts/internal/unity"
	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/pattern"
	"audit/internal/source"
	"audit/rules"
)

// A visit is the check of one file by one contract, and what that found.
type visit struct {
	*contract
	path string
	// file is nil for a binary file.
	file     *source.File
	findings []rules.Finding

	// applies says that the file meets `when`.
	applies, hasScope, hasImports, hasLinks bool
	// meetsWhen says that one of its scopes meets the `when` of `within`.
	meetsWhen bool
	// hasChosenInclude says that one of its includes meets `only`.
	hasChosenInclude bool
	// kept is for the kinds that span files. Most visits have none.
	kept *kept
}

// kept is what a visit leaves for the kinds that span files.
type kept struct {
	required    map[*config.Requirement][]match
	values      []value
	edges       []edge
	definitions []unity.Definition
	// declared holds the names in `within` that the file has.
	declared []*pattern.Pattern
}

func (v *visit) keep() *kept {
	if v.kept == nil {
		v.kept = &kept{required: map[*config.Requirement][]match{}}
	}
	return v.kept
}

func (v *visit) report(findings ...rules.Finding) { v.findings = append(v.findings, findings...) }

func (v *visit) check(doc *document) error {
	v.file = doc.File
	if err := v.checkEncoding(); err != nil {
		return err
	}
	v.applies = v.meets(doc, v.When, doc.whole())
	if !v.applies {
		return nil
	}
	if err := v.checkImports(doc); err != nil {
		return err
	}
	scopes, err := v.scopes(doc)
	if err != nil {
		return err
	}
	v.keepDefinitions(doc)
	v.checkForbidden(doc, scopes)
	v.checkRequired(doc, scopes)
	v.checkOrder(doc, scopes)
	for _, check := range []func(*visit, *document, []scope) error{(*visit).checkLines, (*visit).checkQueries, (*visit).keepUnique, (*visit).checkLinks} {
		if err := check(v, doc, scopes); err != nil {
			return err
		}
	}
	return nil
}

// checkEncoding refuses to look for text beyond ASCII in a file whose own such text could not be decoded.
func (v *visit) checkEncoding() error {
	for _, patterns := range [][]config.Pattern{v.When, v.Forbid} {
		for _, p := range patterns {
			if text := p.Literal + p.Regex; utf8.RuneCountInString(text) < len(text) && source.IsUndecoded(v.file.Text) {
				return fault.At(rules.Position{File: v.path}, "cannot look for %q, since the file's encoding is not known; save it as UTF-8, or exclude it", text)
			}
		}
	}
	return nil
}

// meets reports whether a part of the file holds one of the patterns of a `when`, if there are any.
func (v *visit) meets(doc *document, when []config.Pattern, part pattern.Range) bool {
	return len(when) == 0 || slices.ContainsFunc(when, func(p config.Pattern) bool { return len(doc.find(&p, v.View, part)) > 0 })
}

// findIn returns the matches in some scopes. Scopes may nest, but a match is there once.
func (v *visit) findIn(doc *document, p *config.Pattern, scopes []scope) []match {
	var matches []match
	for _, s := range areaOf(scopes) {
		matches = append(matches, doc.find(p, v.View, s.Range)...)
	}
	return matches
}
