package contracts

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/gate"
	"audit/internal/lang/mask"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// selections remembers the files of each list of globs, since many contracts share one.
type selections struct {
	mu    sync.Mutex
	paths map[string][]string
}

func (s *selections) all() [][]string { return slices.Collect(maps.Values(s.paths)) }

// glob returns the files of some globs, without those that the contract or the config excludes.
func (c *contract) glob(globs []string, place func(int) rules.Position) ([]string, error) {
	s := &c.run.selections
	s.mu.Lock()
	defer s.mu.Unlock()
	key := fmt.Sprintf("%q %q %t", globs, c.Exclude, c.AllowEmpty)
	if paths, ok := s.paths[key]; ok {
		return paths, nil
	}
	if c.AllowEmpty {
		globs = slices.DeleteFunc(slices.Clone(globs), func(glob string) bool {
			matches, err := c.run.files.Glob(glob, c.excluded())
			return err == nil && len(matches) == 0 && c.run.files.CheckListed(glob, globs, c.excluded()) == nil
		})
	}
	paths, err := c.run.files.Select(globs, c.excluded(), place)
	if err == nil {
		s.paths[key] = paths
	}
	return paths, err
}

func (c *contract) excluded() []string { return slices.Concat(c.run.config.Exclude, c.Exclude) }

func (c *contract) selectFiles() ([]string, error) {
	paths, err := c.glob(c.Files, c.ItemsAt("files"))
	if err == nil && len(paths) < c.MinFiles {
		err = fault.At(c.At("min-files"), "contract %q has %s, but `min-files` is %d; correct `files`, or lower the number",
			c.ID, spell.Count(len(paths), "file"), c.MinFiles)
	}
	return paths, err
}

// isExempt reports whether a file is one of audit's own, which hold the very patterns that contracts forbid.
func (r *run) isExempt(name string) bool {
	return name == r.config.Path || path.Base(name) == config.FileName || path.Base(name) == gate.BaselineFile
}

// expectsText reports whether a file must be text: because it is source, or a
// glob spells out its extension. Under `**`, images are no surprise.
func expectsText(globs []string, name string) bool {
	return mask.LanguageOf(name) != mask.Other || slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.TrimSuffix(source.Clean(glob), "/")
		return source.Match(glob, name) && !strings.HasSuffix(glob, "*") && (glob == name || !isWithin(name, glob))
	})
}

// checkNotVacuous makes sure that the contract had something to check.
func (c *contract) checkNotVacuous() error {
	some := func(did func(*visit) bool) bool { return slices.ContainsFunc(c.visits, did) }
	switch {
	case !c.ReadsEachFile(), c.AllowEmpty && !some(func(v *visit) bool { return v.applies }):
		return nil
	case !some(func(v *visit) bool { return v.file != nil }):
		return fault.At(c.At("files"), "contract %q has no text to check: its files are binary, or audit's own; correct `files`", c.ID)
	case !some(func(v *visit) bool { return v.applies }):
		return fault.At(c.At("when"), "no file of contract %q holds %s, so it checks nothing; correct `when`, or set `allow-empty: true`", c.ID, c.When[0].Compiled)
	case (c.Includes != nil || c.Boundaries != nil) && !some(func(v *visit) bool { return v.hasImports }):
		return fault.At(c.At("files"),
			"contract %q has no file whose imports audit can read; it knows C, C++, TypeScript and JavaScript, and more for `boundaries`", c.ID)
	case c.Includes != nil && len(c.Includes.Only) > 0 && !c.AllowEmpty && !some(func(v *visit) bool { return v.hasChosenInclude }):
		return fault.At(c.Includes.At("only"), "`only` matches no include of contract %q, so none was checked; "+
			"its globs are for the path as the include writes it. Correct them, or set `allow-empty: true`", c.ID)
	case c.Within != nil && !c.AllowEmpty:
		if err := c.checkScopesFound(c.visits); err != nil {
			return err
		}
	}
	if c.Links != nil && !c.AllowEmpty && !some(func(v *visit) bool { return v.hasLinks }) {
		return fault.At(c.At("links"), "the files of contract %q name no path or link, so it checks nothing; correct `links`, or set `allow-empty: true`", c.ID)
	}
	return nil
}

// folders returns the project's folders that some globs name. Each glob must name one.
func (r *run) folders(globs []string, place func(int) rules.Position) ([]string, error) {
	if len(globs) == 0 {
		return nil, nil
	}
	paths, err := r.files.Paths()
	if err != nil {
		return nil, err
	}
	all := append(foldersOf(paths), ".")
	var found []string
	for i, glob := range globs {
		glob = path.Clean(source.Clean(glob))
		before := len(found)
		for _, folder := range all {
			if folder == glob || !isWithin(folder, glob) && folder != "." && source.Match(glob, folder) {
				found = append(found, folder)
			}
		}
		if len(found) == before {
			if near, ok := spell.Nearest(glob, all); ok {
				return nil, fault.At(place(i), "%q matches no folder; did you mean %q?", glob, near)
			}
			return nil, fault.At(place(i), "%q matches no folder; write it relative to the root", glob)
		}
	}
	return found, nil
}

// foldersOf returns every folder above some files, sorted, without the root.
func foldersOf(paths []string) []string {
	folders := map[string]bool{}
	for _, name := range paths {
		for end := strings.LastIndexByte(name, '/'); end > 0 && !folders[name[:end]]; end = strings.LastIndexByte(name[:end], '/') {
			folders[name[:end]] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// covers reports whether a glob names a file or a folder above it, wildcards or not.
func covers(glob, name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if source.Match(glob, name) {
			return true
		}
	}
	return source.Clean(glob) == "."
}

func coversAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return covers(glob, name) })
}
