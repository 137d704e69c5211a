package contracts

import (
	"path"
	"slices"
	"strings"

	"audit/contracts/internal/imports"
	"audit/internal/fault"
	"audit/internal/gate"
	"audit/internal/lang"
	"audit/internal/lang/mask"
	"audit/internal/lang/tssource"
	"audit/internal/source"
	"audit/internal/spell"
)

// prepareBoundaries makes sure that each glob names something, since a renamed folder would deny nothing.
func (c *contract) prepareBoundaries() (err error) {
	b := c.Boundaries
	if c.boundaryRoots, err = c.run.folders(b.Roots, b.ItemsAt("roots")); err != nil {
		return err
	}
	c.boundaryRoots = append(c.boundaryRoots, c.includeRoots...)
	paths, err := c.run.files.Paths()
	if err != nil || c.AllowEmpty {
		return err
	}
	for _, list := range []struct {
		key   string
		globs []string
	}{{"allow", b.Allow}, {"deny", b.Deny}, {"forbid", b.Forbid}} {
		for i, glob := range list.globs {
			if slices.ContainsFunc(paths, func(name string) bool { return covers(glob, name) }) {
				continue
			}
			hint := "write it relative to the root; what is not in the project goes under `deny-external`"
			if near, ok := spell.Nearest(source.Clean(glob), foldersOf(paths)); ok {
				hint = spell.Hint(glob, []string{near})
			}
			return fault.At(b.ItemsAt(list.key)(i), "%q matches nothing in the project; %s", glob, hint)
		}
	}
	return nil
}

func (v *visit) checkBoundary(i imports.Import) {
	b := v.Boundaries
	targets := v.run.resolver.Candidates(i, v.boundaryRoots)
	if len(targets) == 0 {
		if v.deniesExternal(i.Path) {
			v.report(v.finding(i.At.Position(), i.Path, i.Path, "this file must not use %q", i.Path))
		}
		return
	}
	// Of several files that an include may mean, one that is allowed is the likely one.
	if slices.ContainsFunc(targets, v.mayUse) {
		return
	}
	finding := v.finding(i.At.Position(), i.Path, i.Path, "%q leads to %s, which this file must not use", i.Path, targets[0])
	finding.Key, finding.LegacyKey = gate.KeyOfImport+targets[0], i.Path
	if len(b.Allow) > 0 && !v.denies(targets[0]) {
		finding.Message += "; it may use " + spell.List(b.Allow, 6)
	}
	v.report(finding)
}

// deniesExternal takes a dot for a slash where imports are names, so that `os` covers os.path.
func (v *visit) deniesExternal(written string) bool {
	spellings := []string{written}
	if bare := strings.TrimPrefix(written, "node:"); lang.IsScript(v.path) && tssource.IsBuiltin(bare) {
		spellings = []string{bare, "node:" + bare}
	}
	return slices.ContainsFunc(v.Boundaries.DenyExternal, func(glob string) bool {
		if imports.IsDotted(v.path) {
			return covers(strings.ReplaceAll(glob, ".", "/"), strings.ReplaceAll(written, ".", "/"))
		}
		return slices.ContainsFunc(spellings, func(name string) bool { return covers(glob, name) })
	})
}

func (v *visit) denies(target string) bool {
	return coversAny(v.Boundaries.Deny, target) || coversAny(v.Boundaries.Forbid, target)
}

func (v *visit) mayUse(target string) bool {
	if mask.LanguageOf(v.path) == mask.Go {
		// A package is as good as any file of it.
		target = path.Join(target, "package.go")
	}
	isOwn := source.MatchAny(v.Files, target) && !source.MatchAny(v.Exclude, target)
	return !v.denies(target) && (!v.Boundaries.Has("allow") || isOwn || coversAny(v.Boundaries.Allow, target))
}
