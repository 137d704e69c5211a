package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ErrOutside is the error for a path that leaves the root.
var ErrOutside = errors.New("it lies outside the root")

// ResolveLinks replaces each symlink on a path with its target.
func ResolveLinks(fsys fs.FS, name string) (string, error) {
	const maxLinks = 40
	reader, ok := fsys.(interface{ ReadLink(string) (string, error) })
	if !ok {
		return name, nil
	}
	resolved, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		if rest = rest[1:]; next == ".." {
			return "", ErrOutside
		}
		target, err := reader.ReadLink(next)
		switch {
		case err != nil:
			resolved = next
		case path.IsAbs(target):
			return "", ErrOutside
		case links == maxLinks:
			return "", errors.New("its symlinks form a loop")
		default:
			links, rest = links+1, append(strings.Split(target, "/"), rest...)
		}
	}
	return resolved, nil
}

func leadsToFolder(fsys fs.FS, link string) bool {
	if tree, ok := fsys.(*WorkTree); ok {
		return tree.LeadsToFolder(link)
	}
	return isDir(fsys, link)
}

// leadsInto reports whether a symlink's target matches one of some globs.
func (s *Set) leadsInto(link string, globs []string) bool {
	target, err := ResolveLinks(s.FS, link)
	return err == nil && MatchAny(globs, target)
}

// An UnlistedFolder holds files that a glob would match, if they were listed.
type UnlistedFolder struct {
	Path string
	// Problem says what the folder is and what to do, as a phrase that names it.
	Problem string
}

func (u UnlistedFolder) String() string { return u.Problem }

// CheckListed refuses a glob that reaches an unlisted folder. The glob is one of all.
func (s *Set) CheckListed(glob string, all, exclude []string) error {
	if folders := s.Unlisted(glob, all, exclude); len(folders) > 0 {
		return fmt.Errorf("%q reaches %s, or put it under `exclude`", glob, folders[0])
	}
	return nil
}

// Unlisted returns the unreadable submodules that a glob reaches, and the symlinked
// folders that it reaches unless all the globs match their files where they really are.
func (s *Set) Unlisted(glob string, all, exclude []string) (folders []UnlistedFolder) {
	listing, _ := s.within(literalFolder(glob), exclude) // Glob reports the error.
	isWanted := func(folder string) bool {
		return reaches(Clean(glob), folder) && !MatchAny(exclude, folder) && !excludesFolder(exclude, folder)
	}
	for _, submodule := range listing.Submodules {
		if isWanted(submodule.Path) {
			folders = append(folders, UnlistedFolder{submodule.Path, "the submodule " + submodule.Path + ", which " + submodule.Problem})
		}
	}
	for _, link := range listing.Links {
		if _, isFile := slices.BinarySearch(listing.Files, link); isFile || path.Base(link) == "node_modules" || !isWanted(link) {
			continue
		}
		target, err := ResolveLinks(s.FS, link)
		switch {
		case err != nil:
			folders = append(folders, UnlistedFolder{link, link + ", a symlink to a folder outside the root; pass a --root that holds both"})
		case !MatchAny(exclude, target) && !excludesFolder(exclude, target) && s.hides(link, target, glob, all, exclude):
			folders = append(folders, UnlistedFolder{link,
				fmt.Sprintf("%s, a symlink to the folder %s, and symlinks to folders are not followed; name that folder too", link, target)})
		}
	}
	return folders
}

// hides reports whether a glob would find a file through a link that none of all finds otherwise.
func (s *Set) hides(link, target, glob string, all, exclude []string) bool {
	prefix := strings.TrimPrefix(target+"/", "./")
	listing, _ := s.within(prefix, nil)
	hasFiles := false
	for _, file := range listing.Files {
		rest, below := strings.CutPrefix(file, prefix)
		if hasFiles = hasFiles || below; !below || MatchAny(all, file) || MatchAny(exclude, file) {
			continue
		}
		if linked := link + "/" + rest; Match(glob, linked) && !MatchAny(exclude, linked) {
			return true
		}
	}
	// Git ignores the target, so there is no telling what it holds.
	return !hasFiles
}

// reaches reports whether a glob can match a file below a folder.
func reaches(glob, folder string) bool {
	if end := strings.IndexByte(glob, '}'); end > 0 && strings.Contains(glob[:end], "{") {
		start := strings.LastIndexByte(glob[:end], '{')
		return slices.ContainsFunc(strings.Split(glob[start+1:end], ","), func(choice string) bool {
			return reaches(glob[:start]+choice+glob[end+1:], folder)
		})
	}
	if Match(glob, folder+"/") && !strings.ContainsAny(glob, "*?") {
		return true
	}
	steps := strings.Split(strings.TrimSuffix(glob, "/"), "/")
	for name := range strings.SplitSeq(folder, "/") {
		if steps[0] == "**" {
			return true
		}
		if len(steps) == 1 || !doublestar.MatchUnvalidated(steps[0], name) {
			return false
		}
		steps = steps[1:]
	}
	return true
}
