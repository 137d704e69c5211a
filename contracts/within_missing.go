package contracts

import (
	"fmt"
	"slices"

	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/spell"
	"audit/rules"
)

// checkScopesFound makes sure that `within` left something to check.
func (c *contract) checkScopesFound(visits []*visit) error {
	err := c.checkNamesFound(visits)
	if w := c.Within; err == nil && len(w.When) > 0 && !slices.ContainsFunc(visits, func(v *visit) bool { return v.meetsWhen }) {
		return fault.At(w.At("when"), "no scope of contract %q holds %s, so it checks nothing; correct `when`, or set `allow-empty: true`", c.ID, w.When[0].Compiled)
	}
	return err
}

// checkNamesFound makes sure that some visit found the markers, or each of the
// names: one that was renamed must not hide behind the others of its list.
func (c *contract) checkNamesFound(visits []*visit) error {
	w := c.Within
	if len(w.Between) > 0 && !slices.ContainsFunc(visits, func(v *visit) bool { return v.hasScope }) {
		return c.scopeNotFound(visits, "the start marker", w.Between[0], "")
	}
	for i, name := range slices.Concat(w.Function, w.Class) {
		if slices.ContainsFunc(visits, func(v *visit) bool { return v.kept != nil && slices.Contains(v.kept.declared, name.Compiled) }) {
			continue
		}
		what := "function"
		if i >= len(w.Function) {
			what = "class"
		}
		return c.scopeNotFound(visits, what, name, c.nearestName(visits, name))
	}
	return nil
}

func (c *contract) scopeNotFound(visits []*visit, what string, wanted config.Pattern, near string) error {
	where, remedy := fmt.Sprintf("any file of contract %q", c.ID), "correct `within`"
	if len(visits) == 1 {
		where = visits[0].path
	}
	if near != "" {
		remedy = fmt.Sprintf("did you mean %q?", near)
	} else if c.Within.In == "each" && len(visits) < len(c.paths) {
		remedy += ", exclude the file, or set `in: any`"
	}
	return fault.At(wanted.At(""), "%s %s is not in %s, so nothing was checked there; %s", what, wanted.Compiled, where, remedy)
}

// nearestName returns the declared name that was most likely meant, or "".
func (c *contract) nearestName(visits []*visit, wanted config.Pattern) string {
	const maxParses = 10
	if wanted.Regex != "" || len(visits) > maxParses {
		return ""
	}
	var names []string
	for _, v := range visits {
		if v.file == nil {
			continue
		}
		o, _ := v.declarationsOf(c.run.open(v.file, nil), rules.Position{})
		for _, d := range o.Declarations {
			names = append(names, d.Name, d.Path[len(d.Path)-1])
		}
	}
	if near, ok := spell.Nearest(wanted.Literal, names); ok && near != wanted.Literal {
		return near
	}
	return ""
}
