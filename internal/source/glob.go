package source

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"audit/internal/fault"
	"audit/internal/spell"
	"audit/rules"
)

// Match reports whether a glob names the file or a folder above it.
func Match(glob, file string) bool {
	glob = strings.TrimSuffix(Clean(glob), "/")
	// A file may well be called "[id].ts".
	if glob == "." || glob == "" || file == glob || strings.HasPrefix(file, glob+"/") {
		return true
	}
	return doublestar.MatchUnvalidated(glob, file)
}

// MatchAny reports whether one of the globs matches the file.
func MatchAny(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return Match(glob, file) })
}

// CheckGlob says what is wrong with a glob, if anything.
func CheckGlob(glob string) error {
	clean := Clean(glob)
	switch {
	case glob == "":
		return fmt.Errorf("the glob is empty; write a path such as %q", "src/**/*.ts")
	case strings.HasPrefix(clean, "!"):
		return fmt.Errorf("glob %q starts with \"!\"; put it under `exclude` without that", glob)
	case path.IsAbs(clean), len(clean) > 2 && clean[1:3] == ":/", slices.Contains(strings.Split(clean, "/"), ".."):
		return fmt.Errorf("glob %q leaves the root; write it relative to the root, or pass another --root", glob)
	case !doublestar.ValidatePattern(clean):
		return fmt.Errorf("glob %q has an unclosed bracket or brace", glob)
	}
	return nil
}

// Glob returns the files that match a glob and none of the exclusions, sorted. A link to an excluded file is excluded.
func (s *Set) Glob(glob string, exclude []string) ([]string, error) {
	prefix := literalFolder(glob)
	listing, err := s.within(prefix, exclude)
	if err != nil {
		return nil, err
	}
	paths, links := listing.Files, map[string]bool{}
	for _, link := range listing.Links {
		links[link] = true
	}
	first, _ := slices.BinarySearch(paths, prefix)
	var matches []string
	for _, file := range paths[first:] {
		if !strings.HasPrefix(file, prefix) {
			break
		}
		if Match(glob, file) && !MatchAny(exclude, file) && (!links[file] || !s.leadsInto(file, exclude)) {
			matches = append(matches, file)
		}
	}
	return matches, nil
}

// Select returns the files of several globs, sorted. Each glob must match
// something, and reach no folder that cannot be listed;
// place tells where the one with an index was written.
func (s *Set) Select(globs, exclude []string, place func(index int) rules.Position) ([]string, error) {
	var all []string
	for i, glob := range globs {
		if err := CheckGlob(glob); err != nil {
			return nil, fault.At(place(i), "%w", err)
		}
		if err := s.CheckListed(glob, globs, exclude); err != nil {
			return nil, fault.At(place(i), "%w", err)
		}
		matches, err := s.Glob(glob, exclude)
		if err != nil {
			return nil, err
		}
		if len(matches) == 0 {
			return nil, fault.At(place(i), "%q matches no file; %s", glob, s.whyNoMatch(glob))
		}
		all = append(all, matches...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func (s *Set) whyNoMatch(glob string) string {
	if matches, _ := s.Glob(glob, nil); len(matches) > 0 {
		return "`exclude` removes all that it names"
	}
	paths, _ := s.Paths()
	clean := Clean(glob)
	if near, ok := spell.Nearest(clean, paths); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if folder := strings.TrimSuffix(literalFolder(glob), "/"); folder != "" && !isDir(s.FS, folder) {
		return fmt.Sprintf("the root has no folder %q, so correct the path or pass --root", folder)
	}
	return "globs are relative to the root, and files that git ignores are left out"
}

// literalFolder returns the folders before a glob's first wildcard, with a final slash.
func literalFolder(glob string) string {
	glob = Clean(glob)
	if wildcard := strings.IndexAny(glob, "*?[{"); wildcard >= 0 {
		glob = glob[:wildcard]
	}
	return glob[:strings.LastIndexByte(glob, '/')+1]
}
