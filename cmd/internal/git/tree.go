package git

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"audit/internal/source"
)

// The modes of entries that are not ordinary files.
const (
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// An entry is a file that git knows.
type entry struct {
	mode, object string
	store        *store
	// path is relative to the store's folder, which is not the root for a submodule.
	path string
}

func (e entry) read() ([]byte, int64, error) { return e.store.read(e.path, e.object) }

// A Tree is the files of the index or of a revision, by their paths from the
// root. It implements fs.FS and source.Lister, and is safe for concurrent use.
type Tree struct {
	entries    map[string]entry
	paths      []string // sorted
	stores     []*store
	unreadable []source.Submodule
}

func newTree(repo repository, entries map[string]entry) (*Tree, error) {
	workTree, err := source.OpenWorkTree(repo.dir)
	if err != nil {
		return nil, err
	}
	blobs := &store{repo: repo, workTree: workTree}
	t := &Tree{entries: make(map[string]entry, len(entries)), stores: []*store{blobs}}
	for name, e := range entries {
		if e.mode == submoduleMode {
			t.mount(blobs, name, e.object)
			continue
		}
		e.store, e.path = blobs, name
		t.entries[name] = e
	}
	slices.SortFunc(t.unreadable, func(a, b source.Submodule) int { return strings.Compare(a.Path, b.Path) })
	t.paths = slices.Sorted(maps.Keys(t.entries))
	return t, nil
}

// mount adds a submodule's files, or else notes why it cannot.
func (t *Tree) mount(parent *store, name, commit string) {
	if _, err := parent.workTree.Stat(name + "/.git"); err != nil || name == "." || !fs.ValidPath(name) {
		t.unreadable = append(t.unreadable, source.Submodule{Path: name, Problem: source.NotCheckedOut})
		return
	}
	nested, err := parent.repo.submodule(name).revision(commit)
	if err != nil {
		problem := fmt.Sprintf("lacks the commit %.12s; run `git fetch` in it, with --unshallow if it is shallow", commit)
		t.unreadable = append(t.unreadable, source.Submodule{Path: name, Problem: problem})
		return
	}
	for inner, e := range nested.entries {
		t.entries[name+"/"+inner] = e
	}
	for _, inner := range nested.unreadable {
		t.unreadable = append(t.unreadable, source.Submodule{Path: name + "/" + inner.Path, Problem: inner.Problem})
	}
	t.stores = append(t.stores, nested.stores...)
}

// Close ends the git processes that serve the tree.
func (t *Tree) Close() error {
	var errs []error
	for _, s := range t.stores {
		errs = append(errs, s.close())
	}
	return errors.Join(errs...)
}

// Has reports whether the tree has a file.
func (t *Tree) Has(name string) bool {
	target, _ := t.resolve(name)
	return t.entries[name].mode != "" || t.entries[target].mode != ""
}

// ListFiles implements source.Lister.
func (t *Tree) ListFiles() (source.Listing, error) {
	listing := source.Listing{Submodules: t.unreadable}
	for _, name := range t.paths {
		isLink := t.entries[name].mode == symlinkMode
		if isLink {
			listing.Links = append(listing.Links, name)
		}
		if !isLink || !t.leadsToFolder(name) {
			listing.Files = append(listing.Files, name)
		}
	}
	return listing, nil
}

// leadsToFolder asks the work tree about a target that git does not have.
func (t *Tree) leadsToFolder(link string) bool {
	target, err := t.resolve(link)
	return err == nil && t.isFolder(target) || t.entries[target].mode == "" && t.stores[0].workTree.LeadsToFolder(link)
}

// ReadLink returns the target of a symlink.
func (t *Tree) ReadLink(name string) (string, error) {
	if t.entries[name].mode != symlinkMode {
		return "", fs.ErrInvalid
	}
	target, _, err := t.entries[name].read()
	return string(target), err
}

// Open implements fs.FS. It follows symlinks as long as they stay within the root.
func (t *Tree) Open(name string) (fs.File, error) {
	opened, err := t.open(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return opened, nil
}

func (t *Tree) open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, source.ErrOutside
	}
	target, err := t.resolve(name)
	if err != nil {
		return nil, err
	}
	if e, ok := t.entries[target]; ok {
		data, size, err := e.read()
		return &file{info{name: path.Base(name), size: size}, bytes.NewReader(data)}, err
	}
	if !t.isFolder(target) {
		return nil, fs.ErrNotExist
	}
	return &folder{info: info{name: path.Base(name), mode: fs.ModeDir}, unread: t.children(target)}, nil
}

func (t *Tree) resolve(name string) (string, error) { return source.ResolveLinks(t, name) }

func (t *Tree) isFolder(name string) bool {
	i, _ := slices.BinarySearch(t.paths, name+"/")
	return name == "." || i < len(t.paths) && strings.HasPrefix(t.paths[i], name+"/")
}

func (t *Tree) children(name string) []fs.DirEntry {
	prefix := strings.TrimPrefix(name+"/", "./")
	first, _ := slices.BinarySearch(t.paths, prefix)
	var children []fs.DirEntry
	for _, below := range t.paths[first:] {
		rest, ok := strings.CutPrefix(below, prefix)
		if !ok {
			break
		}
		base, _, isFolder := strings.Cut(rest, "/")
		if len(children) > 0 && children[len(children)-1].Name() == base {
			continue
		}
		next := child{info{name: base}, t, prefix + base}
		if isFolder {
			next.mode = fs.ModeDir
		} else if t.entries[below].mode == symlinkMode {
			next.mode = fs.ModeSymlink
		}
		children = append(children, next)
	}
	return children
}
