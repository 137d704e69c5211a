package git

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"time"
)

// info implements fs.FileInfo.
type info struct {
	name string
	size int64
	mode fs.FileMode
}

func (i info) Name() string               { return i.name }
func (i info) Size() int64                { return i.size }
func (i info) Mode() fs.FileMode          { return i.mode | 0o444 }
func (i info) ModTime() time.Time         { return time.Time{} }
func (i info) IsDir() bool                { return i.mode.IsDir() }
func (i info) Sys() any                   { return nil }
func (i info) Stat() (fs.FileInfo, error) { return i, nil }
func (i info) Close() error               { return nil }

// A file is an open blob.
type file struct {
	info
	content *bytes.Reader
}

func (f *file) Read(buffer []byte) (int, error) {
	if f.content.Size() < f.size {
		return 0, &fs.PathError{Op: "read", Path: f.name, Err: errors.New("it is too large")}
	}
	return f.content.Read(buffer)
}

// A folder is an open directory.
type folder struct {
	info
	unread []fs.DirEntry
}

func (f *folder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.name, Err: errors.New("it is a folder")}
}

func (f *folder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unread) {
		n = len(f.unread)
	}
	read := f.unread[:n:n]
	f.unread = f.unread[n:]
	return read, nil
}

// A child implements fs.DirEntry. Its size is found only when asked for.
type child struct {
	info
	tree *Tree
	path string
}

func (c child) Type() fs.FileMode { return c.mode }

func (c child) Info() (fs.FileInfo, error) {
	if c.mode != 0 {
		return c.info, nil
	}
	return fs.Stat(c.tree, c.path)
}
