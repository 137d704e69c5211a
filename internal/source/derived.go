package source

import "sync"

// A Derived is something computed from a file, such as its syntax tree. It is
// computed once per file, however many checks ask, and lives as long as the file.
type Derived[T any] struct {
	compute func(*File) (T, error)
}

// A memo is a *result of some type.
type memo interface{ isMemo() }

type result[T any] struct {
	owner *Derived[T]
	get   func() (T, error)
}

func (*result[T]) isMemo() {}

// Derive declares a Derived. Keep it in a package variable.
func Derive[T any](compute func(*File) (T, error)) *Derived[T] {
	return &Derived[T]{compute: compute}
}

// Of returns the value for a file.
func (d *Derived[T]) Of(file *File) (T, error) {
	return d.slot(file).get()
}

func (d *Derived[T]) slot(file *File) *result[T] {
	file.mu.Lock()
	defer file.mu.Unlock()
	for _, m := range file.memos {
		if r, ok := m.(*result[T]); ok && r.owner == d {
			return r
		}
	}
	r := &result[T]{owner: d, get: sync.OnceValues(func() (T, error) { return d.compute(file) })}
	file.memos = append(file.memos, r)
	return r
}
