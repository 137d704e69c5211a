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

// A Set is a file tree whose files are read and decoded at most once. It is
// itself an fs.FS, so it passes through public functions and keeps its cache.
// It is safe for concurrent use.
type Set struct {
	fs.FS
	// Done, if set, is closed when nobody waits for the result any more. Evaluation of the files then stops.
	Done <-chan struct{}
	// listed gives what a Lister knows. Without one, the walker finds the files.
	listed, all func() (Listing, error)
	walker      *walker

	mu     sync.Mutex
	files  map[string]func() (*File, error)
	opened map[string]bool
}

// Wrap returns the set of a file system; of a set, that same set.
func Wrap(fsys fs.FS) *Set {
	if set, ok := fsys.(*Set); ok {
		return set
	}
	set := &Set{FS: fsys, walker: newWalker(fsys), files: map[string]func() (*File, error){}, opened: map[string]bool{}}
	set.listed = sync.OnceValues(func() (Listing, error) { return listed(fsys) })
	set.all = sync.OnceValues(func() (Listing, error) { return set.within("", nil) })
	return set
}

// Read returns a file. It need not be among Paths: a reports folder is read even when git ignores it.
func (s *Set) Read(path string) (*File, error) {
	if o, ok := s.FS.(overlay); ok && o.changed[path] == nil {
		return o.below.Read(path)
	}
	s.mu.Lock()
	get, ok := s.files[path]
	if !ok {
		get = sync.OnceValues(func() (*File, error) { return Load(s, path, path) })
		s.files[path] = get
	}
	s.mu.Unlock()
	return get()
}

// Open implements fs.FS. It passes the cache by.
func (s *Set) Open(path string) (fs.File, error) {
	s.mu.Lock()
	s.opened[path] = true
	s.mu.Unlock()
	return s.FS.Open(path)
}

// Loaded returns the paths that have been opened or read, sorted.
func (s *Set) Loaded() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.opened))
}

// Load reads and decodes one file outside any set. Positions call it by the name shown.
func Load(fsys fs.FS, path, shown string) (*File, error) {
	data, err := readLimited(fsys, path)
	remedy := ""
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		switch err = pathErr.Err; {
		case errors.Is(err, fs.ErrPermission):
			remedy = "; make it readable, or exclude it"
		case !errors.Is(err, fs.ErrNotExist):
			remedy = "; a symlink must lead to a file inside the root, so fix it or exclude it"
		}
	}
	if err != nil {
		return nil, fault.At(rules.Position{File: shown}, "cannot read the file: %w%s", err, remedy)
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
