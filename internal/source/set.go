package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"audit/internal/fault"
	"audit/rules"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 32 << 20

// A Lister is a file system that knows the project's files better or faster
// than a walk would, as git does.
type Lister interface {
	ListFiles() ([]string, error)
}

// A Set is a file tree whose files are read and decoded at most once. It is
// itself an fs.FS, so it passes through public functions and keeps its cache.
// It is safe for concurrent use.
type Set struct {
	fs.FS
	paths func() ([]string, error)

	mu    sync.Mutex
	files map[string]func() (*File, error)
}

// Wrap returns the set of a file system; of a set, that same set.
func Wrap(fsys fs.FS) *Set {
	if set, ok := fsys.(*Set); ok {
		return set
	}
	return &Set{
		FS:    fsys,
		files: map[string]func() (*File, error){},
		paths: sync.OnceValues(func() ([]string, error) {
			paths, err := list(fsys)
			slices.Sort(paths)
			return slices.Compact(paths), err
		}),
	}
}

// Paths returns the project's files, sorted. The caller must not change the slice.
func (s *Set) Paths() ([]string, error) { return s.paths() }

// Has reports whether path is a file of the project, with exactly this case.
func (s *Set) Has(path string) bool {
	paths, _ := s.paths()
	_, found := slices.BinarySearch(paths, path)
	return found
}

// Read returns a file. It need not be among Paths: a reports folder is read even when git ignores it.
func (s *Set) Read(path string) (*File, error) {
	s.mu.Lock()
	get, ok := s.files[path]
	if !ok {
		get = sync.OnceValues(func() (*File, error) { return Load(s.FS, path, path) })
		s.files[path] = get
	}
	s.mu.Unlock()
	return get()
}

// Loaded returns the paths that have been asked for with Read, sorted.
func (s *Set) Loaded() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.files))
}

// Load reads and decodes one file outside any set. Positions call it by the name shown.
func Load(fsys fs.FS, path, shown string) (*File, error) {
	data, err := readLimited(fsys, path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fault.At(rules.Position{File: shown}, "cannot read the file: %w", err)
	}
	return NewFile(shown, data)
}

var errTooLarge = fmt.Errorf("it is over the limit of %d MiB; exclude it or split it", MaxFileSize>>20)

func readLimited(fsys fs.FS, path string) ([]byte, error) {
	file, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file; exclude it")
	case info.Size() > MaxFileSize:
		return nil, errTooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(file, MaxFileSize+1)); err != nil {
		return nil, err
	}
	if buffer.Len() > MaxFileSize {
		return nil, errTooLarge
	}
	return buffer.Bytes(), nil
}

func list(fsys fs.FS) ([]string, error) {
	if lister, ok := fsys.(Lister); ok {
		return lister.ListFiles()
	}
	return walk(fsys, ".")
}

// walk lists the files below dir, for a tree that git does not know.
func walk(fsys fs.FS, dir string) ([]string, error) {
	var paths []string
	err := fs.WalkDir(fsys, dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("cannot list the project's files: %w", err)
		case entry.Name() == ".git" || entry.Name() == "node_modules":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir(), entry.Type() == fs.ModeSymlink && isDir(fsys, path):
		default:
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

func isDir(fsys fs.FS, path string) bool {
	info, err := fs.Stat(fsys, path)
	return err == nil && info.IsDir()
}
