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

// A Listing is the files of a project, and the places where some may be hidden.
type Listing struct {
	Files []string
	// Links are the symlinks. Those that lead to a folder are not among Files.
	Links []string
	// Submodules are those whose files cannot be listed.
	Submodules []Submodule
}

// A Submodule is one that cannot be read.
type Submodule struct {
	Path string
	// Problem says why, with the remedy.
	Problem string
}

// NotCheckedOut is the problem of a submodule that is absent.
const NotCheckedOut = "is not checked out; run `git submodule update --init --recursive`"

func (l *Listing) add(other Listing) {
	l.Files, l.Links, l.Submodules = append(l.Files, other.Files...), append(l.Links, other.Links...), append(l.Submodules, other.Submodules...)
}

func (l *Listing) addLink(fsys fs.FS, name string) {
	if l.Links = append(l.Links, name); !leadsToFolder(fsys, name) {
		l.Files = append(l.Files, name)
	}
}

// A Lister is a file system that knows the project's files better or faster
// than a walk would, as git does.
type Lister interface {
	ListFiles() (Listing, error)
}

// errUnlisted is a Lister's answer when a walk must do after all.
var errUnlisted = errors.New("the files are not listed")

func listed(fsys fs.FS) (Listing, error) {
	lister, ok := fsys.(Lister)
	if !ok {
		return Listing{}, errUnlisted
	}
	listing, err := lister.ListFiles()
	slices.Sort(listing.Files)
	listing.Files = slices.Compact(listing.Files)
	return listing, err
}

// Paths returns the project's files, sorted. The caller must not change the slice.
func (s *Set) Paths() ([]string, error) {
	listing, err := s.all()
	return listing.Files, err
}

// Has reports whether name is a file of the project, with exactly this case.
func (s *Set) Has(name string) bool {
	listing, err := s.listed()
	if errors.Is(err, errUnlisted) {
		listing.Files = s.walker.siblings(name)
	}
	_, found := slices.BinarySearch(listing.Files, name)
	return found
}

// NearestWith returns the nearest folder upward that holds a file with one of some names, or else the root.
func (s *Set) NearestWith(folder string, names ...string) string {
	for folder != path.Dir(folder) && !slices.ContainsFunc(names, func(name string) bool { return s.Has(path.Join(folder, name)) }) {
		folder = path.Dir(folder)
	}
	return folder
}

// within returns a listing with sorted files, among them all that start with a prefix and lie in no excluded folder.
func (s *Set) within(prefix string, exclude []string) (Listing, error) {
	if listing, err := s.listed(); !errors.Is(err, errUnlisted) {
		return listing, err
	}
	return s.walker.list(".", func(folder string) bool {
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
type contents struct {
	Listing
	folders []string
}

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
		case entry.Type() == fs.ModeSymlink:
			found.addLink(fsys, name)
		default:
			found.Files = append(found.Files, name)
		}
	}
	return found, nil
}

// list returns what lies below top, in the folders that it may enter. The files are sorted.
func (w *walker) list(top string, enter func(folder string) bool) (Listing, error) {
	var listing Listing
	for pending := []string{top}; len(pending) > 0; pending = pending[1:] {
		found, err := w.contents(pending[0])
		if err != nil {
			return Listing{}, err
		}
		listing.add(found.Listing)
		for _, folder := range found.folders {
			if enter == nil || enter(folder) {
				pending = append(pending, folder)
			}
		}
	}
	slices.Sort(listing.Files)
	return listing, nil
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
	return found.Files
}

func isDir(fsys fs.FS, path string) bool {
	info, err := fs.Stat(fsys, path)
	return err == nil && info.IsDir()
}
