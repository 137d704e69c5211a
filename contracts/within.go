package contracts

import (
	"fmt"
	"slices"
	"strings"

	"audit/contracts/internal/outline"
	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/mask"
	"audit/internal/pattern"
	"audit/internal/spell"
	"audit/rules"
)

// scopes returns the parts of the file that the contract looks at, in order.
func (v *visit) scopes(doc *document) (scopes []scope, err error) {
	switch {
	case v.Within == nil:
		return []scope{{Range: doc.whole(), at: doc.Span(0, 0)}}, nil
	case len(v.Within.Between) > 0:
		scopes, err = v.markedScopes(doc)
	default:
		scopes, err = v.declaredScopes(doc)
	}
	if v.hasScope = v.hasScope || len(scopes) > 0; err == nil && !v.hasScope && v.Within.In == "each" && !v.AllowEmpty {
		err = v.scopeNotFound([]*visit{v})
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
	kind, names := outline.Function, w.Function
	if len(names) == 0 {
		kind, names = outline.Class, w.Class
	}
	if !hasGrammar(doc.Path) && w.In != "each" || !slices.ContainsFunc(names, func(p config.Pattern) bool { return mayDeclare(doc.Text, p) }) {
		return nil, nil
	}
	o, err := v.outlineOf(doc, w.At(""))
	if err != nil {
		return nil, err
	}
	var scopes []scope
	for _, d := range o.Declarations {
		owner := d.Path[:len(d.Path)-1]
		if d.Kind == kind && isNamed(names, d.Path, o.Separator) && (kind == outline.Class || len(w.Class) == 0 || isNamed(w.Class, owner, o.Separator)) {
			scopes = append(scopes, declared(d))
		}
	}
	for _, doubt := range o.Doubts {
		code := doc.view(mask.Code)[doubt.Span.Start:doubt.Span.End]
		mayBeNamed := slices.ContainsFunc(wordsOf(code), func(word string) bool {
			return isNamed(names, outline.Split(word), o.Separator) || endsAName(names, word)
		})
		// Text within a scope is searched as part of it, whatever it declares.
		if mayBeNamed && !slices.ContainsFunc(scopes, func(s scope) bool { return s.holds(doubt.Span) && doubt.IsOmitted }) {
			v.reportDoubt(doubt, "where a "+string(kind)+" begins or ends")
			v.hasScope = true
		}
	}
	return scopes, nil
}

func (v *visit) reportDoubt(doubt outline.Doubt, what string) {
	v.report(v.unresolved(doubt.Error.Position(), "audit cannot parse this code, which hides "+what+"; simplify it, or exclude the file"))
}

// mayDeclare spares the parse of a file that lacks a name.
func mayDeclare(text string, name config.Pattern) bool {
	parts := outline.Split(name.Literal)
	return name.Regex != "" || name.Compiled.IgnoreCase || strings.Contains(text, parts[len(parts)-1])
}

// wordsOf returns the identifiers of some code, each with its qualifiers.
func wordsOf(code string) []string {
	return strings.FieldsFunc(code, func(r rune) bool { return r < 0x80 && !mask.IsWordByte(byte(r)) && r != ':' && r != '$' })
}

func endsAName(names []config.Pattern, word string) bool {
	return slices.ContainsFunc(names, func(name config.Pattern) bool {
		parts := outline.Split(name.Literal)
		return parts[len(parts)-1] == word
	})
}

// isNamed reports whether a declaration has one of the names. Qualifiers count
// as far as a name spells them out, so /Save/ does not take all of FSaver.
func isNamed(names []config.Pattern, path []string, separator string) bool {
	return slices.ContainsFunc(names, func(name config.Pattern) bool {
		if name.Regex == "" {
			parts := outline.Split(name.Literal)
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
	})
}

// scopeNotFound returns the error for visits none of which found the scope.
func (c *contract) scopeNotFound(visits []*visit) error {
	w := c.Within
	where, remedy := fmt.Sprintf("any file of contract %q", c.ID), "correct `within`"
	if len(visits) == 1 {
		where = visits[0].path
	}
	if w.In == "each" && len(c.paths) > 1 {
		remedy += ", exclude the file, or set `in: any`"
	}
	var at rules.Position
	var what string
	switch {
	case len(w.Between) > 0:
		at, what = w.Between[0].At(""), "the start marker "+w.Between[0].Compiled.String()
	case len(w.Function) > 0:
		at, what = w.At("function"), "function "+w.Function[0].Compiled.String()
	default:
		at, what = w.At("class"), "class "+w.Class[0].Compiled.String()
	}
	if near, ok := c.nearestName(visits); ok {
		remedy = fmt.Sprintf("did you mean %q?", near)
	}
	return fault.At(at, "%s is not in %s, so nothing was checked there; %s", what, where, remedy)
}

func (c *contract) nearestName(visits []*visit) (string, bool) {
	wanted := slices.Concat(c.Within.Function, c.Within.Class)
	const mostParses = 10
	if len(wanted) == 0 || wanted[0].Regex != "" || len(visits) > mostParses {
		return "", false
	}
	var names []string
	for _, v := range visits {
		if v.file == nil {
			continue
		}
		o, _ := v.outlineOf(c.run.open(v.file, nil), rules.Position{})
		for _, d := range o.Declarations {
			names = append(names, d.Name, d.Path[len(d.Path)-1])
		}
	}
	return spell.Nearest(wanted[0].Literal, names)
}
