package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// A Lister is a file system that knows the project's files better or faster
// than a walk would, as git does.
type Lister interface {
	ListFiles() ([]string, error)
}

// errUnlisted is a Lister's answer when a walk must do after all.
var errUnlisted = errors.New("the files are not listed")

func listed(fsys fs.FS) ([]string, error) {
	lister, ok := fsys.(Lister)
	if !ok {
		return nil, errUnlisted
	}
	paths, err := lister.ListFiles()
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// Paths returns the project's files, sorted. The caller must not change the slice.
func (s *Set) Paths() ([]string, error) { return s.paths() }

// Has reports whether name is a file of the project, with exactly this case.
func (s *Set) Has(name string) bool {
	paths, err := s.listed()
	if errors.Is(err, errUnlisted) {
		paths = s.walker.siblings(name)
	}
	_, found := slices.BinarySearch(paths, name)
	return found
}

// within returns sorted files, among them all that start with a prefix and lie in no excluded folder.
func (s *Set) within(prefix string, exclude []string) ([]string, error) {
	if paths, err := s.listed(); !errors.Is(err, errUnlisted) {
		return paths, err
	}
	return s.walker.files(".", func(folder string) bool {
		return (strings.HasPrefix(folder+"/", prefix) || strings.HasPrefix(prefix, folder+"/")) && !excludesFolder(exclude, folder)
	})
}

// excludesFolder reports whether one of the globs matches all that can lie in a folder.
func excludesFolder(exclude []string, folder string) bool {
	return slices.ContainsFunc(exclude, func(glob string) bool {
		above, recursive := strings.CutSuffix(strings.TrimSuffix(Clean(glob), "/"), "/**")
		return above == folder || recursive && Match(above, folder)
	})
}

// A walker lists a tree that git does not know. It reads a folder only when
// that is needed, and once: an engine's build output can dwarf the source.
type walker struct {
	fsys    fs.FS
	mu      sync.Mutex
	folders map[string]func() (contents, error)
}

// contents holds the sorted paths of what lies directly in a folder.
type contents struct{ files, folders []string }

func newWalker(fsys fs.FS) *walker {
	return &walker{fsys: fsys, folders: map[string]func() (contents, error){}}
}

func (w *walker) contents(folder string) (contents, error) {
	w.mu.Lock()
	read, ok := w.folders[folder]
	if !ok {
		read = sync.OnceValues(func() (contents, error) { return readFolder(w.fsys, folder) })
		w.folders[folder] = read
	}
	w.mu.Unlock()
	return read()
}

func readFolder(fsys fs.FS, folder string) (found contents, err error) {
	entries, err := fs.ReadDir(fsys, folder)
	if err != nil {
		return found, fmt.Errorf("cannot list the project's files: %w; make the folder readable, or exclude it", err)
	}
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case entry.Name() == ".git" || entry.Name() == "node_modules":
		case entry.IsDir():
			found.folders = append(found.folders, name)
		case entry.Type() != fs.ModeSymlink || !isDir(fsys, name):
			found.files = append(found.files, name)
		}
	}
	return found, nil
}

// files returns the sorted files below top, in the folders that it may enter.
func (w *walker) files(top string, enter func(folder string) bool) ([]string, error) {
	var paths []string
	for pending := []string{top}; len(pending) > 0; pending = pending[1:] {
		found, err := w.contents(pending[0])
		if err != nil {
			return nil, err
		}
		paths = append(paths, found.files...)
		for _, folder := range found.folders {
			if enter == nil || enter(folder) {
				pending = append(pending, folder)
			}
		}
	}
	slices.Sort(paths)
	return paths, nil
}

// siblings returns the files in a path's folder, if the path spells each folder on the way exactly.
func (w *walker) siblings(name string) []string {
	found, _ := w.contents(".")
	for end := range len(name) {
		if name[end] != '/' {
			continue
		}
		if _, exists := slices.BinarySearch(found.folders, name[:end]); !exists {
			return nil
		}
		found, _ = w.contents(name[:end])
	}
	return found.files
}

func isDir(fsys fs.FS, path string) bool {
	info, err := fs.Stat(fsys, path)
	return err == nil && info.IsDir()
}
