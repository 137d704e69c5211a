package contracts

import (
	"fmt"
	"slices"
	"strings"

	"audit/contracts/internal/decls"
	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/lang/mask"
	"audit/internal/pattern"
)

// scopes returns the parts of the file that the contract looks at, in order.
func (v *visit) scopes(doc *document) (scopes []scope, err error) {
	switch {
	case v.Within == nil:
		return []scope{{Range: doc.whole(), at: doc.Span(0, 0)}}, nil
	case len(v.Within.Between) > 0:
		scopes, err = v.markedScopes(doc)
	case v.Within.IsAnyFunction():
		scopes, err = v.functionScopes(doc)
	default:
		scopes, err = v.declaredScopes(doc)
	}
	if v.hasScope = v.hasScope || len(scopes) > 0; err == nil && !v.hasScope && v.Within.In == "each" && !v.AllowEmpty {
		err = v.checkNamesFound([]*visit{v})
	}
	scopes = slices.DeleteFunc(scopes, func(s scope) bool { return !v.meets(doc, v.Within.When, s.Range) })
	v.meetsWhen = len(scopes) > 0 || len(v.findings) > 0
	return scopes, err
}

// functionScopes returns all functions of a file that meets `when`. Other files need no parse.
func (v *visit) functionScopes(doc *document) (scopes []scope, err error) {
	if !v.meets(doc, v.Within.When, doc.whole()) {
		return nil, nil
	}
	index, err := v.declarationsOf(doc, v.Within.At("when"))
	for _, d := range index.Declarations {
		if d.Kind == decls.Function {
			scopes = append(scopes, declared(d))
		}
	}
	for _, gap := range index.Gaps {
		if v.meets(doc, v.Within.When, pattern.Range{Start: int(gap.Span.Start), End: int(gap.Span.End)}) {
			v.reportGap(gap, "where a function begins or ends")
		}
	}
	return scopes, err
}

// markedScopes looks in the raw text, since markers are often comments.
func (v *visit) markedScopes(doc *document) ([]scope, error) {
	start, end := &v.Within.Between[0], &v.Within.Between[1]
	starts, ends := start.Compiled.All(doc.Text), end.Compiled.All(doc.Text)
	var scopes []scope
	done := 0
	for _, opener := range starts {
		if opener.Start < done {
			continue
		}
		next, _ := slices.BinarySearchFunc(ends, opener.End, func(m pattern.Match, offset int) int { return m.Start - offset })
		at := doc.Span(opener.Start, opener.End)
		if next == len(ends) {
			return nil, fault.At(end.At(""), "the end marker %s does not follow the start marker at %s; restore it, or correct `within`", end.Compiled, at.Position())
		}
		scopes = append(scopes, scope{pattern.Range{Start: opener.End, End: ends[next].Start}, at, "the text after", fmt.Sprintf("%q", excerpt(at.Text()))})
		done = max(ends[next].End, opener.Start+1)
	}
	return scopes, nil
}

func (v *visit) declaredScopes(doc *document) ([]scope, error) {
	w := v.Within
	kind, names := decls.Function, w.Function
	if len(names) == 0 {
		kind, names = decls.Class, w.Class
	}
	if !hasGrammar(doc.Path) && w.In != "each" || !slices.ContainsFunc(names, func(p config.Pattern) bool { return mayDeclare(doc.Text, p) }) {
		return nil, nil
	}
	o, err := v.declarationsOf(doc, w.At(""))
	if err != nil {
		return nil, err
	}
	var scopes []scope
	for _, d := range o.Declarations {
		named := namesOf(names, d.Path, o.Separator)
		if d.Kind != kind || len(named) == 0 {
			continue
		}
		var owners []*pattern.Pattern
		if kind == decls.Function && len(w.Class) > 0 {
			if owners = namesOf(w.Class, d.Path[:len(d.Path)-1], o.Separator); len(owners) == 0 {
				continue
			}
		}
		scopes = append(scopes, declared(d))
		v.keep().declared = append(append(v.keep().declared, named...), owners...)
	}
	v.checkGaps(doc, o, names, scopes)
	return scopes, nil
}

// checkGaps reports the code that could not be parsed and holds one of the names.
func (v *visit) checkGaps(doc *document, o decls.Index, names []config.Pattern, scopes []scope) {
	found := areaOf(scopes)
	for _, gap := range o.Gaps {
		words := wordsOf(doc.view(mask.Code)[gap.Span.Start:gap.Span.End])
		var named []*pattern.Pattern
		for _, name := range names {
			if slices.ContainsFunc(words, func(word string) bool {
				return hasName(name, decls.Split(word), o.Separator) || lastPart(name) == word
			}) {
				named = append(named, name.Compiled)
			}
		}
		if len(named) == 0 {
			continue
		}
		v.hasScope, v.keep().declared = true, append(v.keep().declared, named...)
		if len(v.Within.Function) > 0 {
			// The function may belong to any of the classes.
			for _, class := range v.Within.Class {
				v.keep().declared = append(v.keep().declared, class.Compiled)
			}
		}
		// A branch within a scope is searched as part of it, whatever it declares.
		if !gap.IsOmitted || !found.holds(gap.Span) {
			v.reportGap(gap, "where a function or class begins or ends")
		}
	}
}

func (v *visit) reportGap(gap decls.Gap, what string) {
	v.report(v.unresolved(gap.Error.Position(), "audit cannot parse this code, which hides "+what+"; simplify it, or exclude the file"))
}

// mayDeclare spares the parse of a file that lacks a name.
func mayDeclare(text string, name config.Pattern) bool {
	return name.Regex != "" || name.Compiled.IgnoreCase || strings.Contains(text, lastPart(name))
}

// wordsOf returns the identifiers of some code, each with its qualifiers.
func wordsOf(code string) []string {
	return strings.FieldsFunc(code, func(r rune) bool { return r < 0x80 && !mask.IsWordByte(byte(r)) && r != ':' && r != '$' })
}

func lastPart(name config.Pattern) string {
	parts := decls.Split(name.Literal)
	return parts[len(parts)-1]
}

// namesOf returns those of the names that a declaration has.
func namesOf(names []config.Pattern, path []string, separator string) (had []*pattern.Pattern) {
	for _, name := range names {
		if hasName(name, path, separator) {
			had = append(had, name.Compiled)
		}
	}
	return had
}

// hasName counts qualifiers as far as a name spells them out, so /Save/ does not take all of FSaver.
func hasName(name config.Pattern, path []string, separator string) bool {
	if name.Regex == "" {
		parts := decls.Split(name.Literal)
		return len(parts) <= len(path) && slices.EqualFunc(parts, path[len(path)-len(parts):], func(a, b string) bool {
			return a == b || name.Compiled.IgnoreCase && strings.EqualFold(a, b)
		})
	}
	isQualified := strings.Contains(name.Regex, "::") || strings.Contains(name.Regex, `\.`)
	for first := len(path) - 1; first >= 0 && (isQualified || first == len(path)-1); first-- {
		if len(name.Compiled.All(strings.Join(path[first:], separator))) > 0 {
			return true
		}
	}
	return false
}
