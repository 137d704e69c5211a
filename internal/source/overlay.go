package source

import (
	"io/fs"
	"testing/fstest"
)

// With returns the set as it would be if some of its files had other content. The rest is not read or parsed again.
func (s *Set) With(contents map[string][]byte) *Set {
	changed := fstest.MapFS{}
	for path, data := range contents {
		changed[path] = &fstest.MapFile{Data: data}
	}
	set := Wrap(overlay{s, changed})
	set.Done, set.listed, set.all, set.walker = s.Done, s.listed, s.all, s.walker
	return set
}

type overlay struct {
	below   *Set
	changed fstest.MapFS
}

func (o overlay) Open(path string) (fs.File, error) {
	if o.changed[path] != nil {
		return o.changed.Open(path)
	}
	return o.below.Open(path)
}
