package eval

// A FreeList recycles values that nothing refers to once the call that made them has returned. The zero FreeList is empty.
type FreeList[T any] struct{ spare []*T }

// New returns a pointer to a copy of v.
func (l *FreeList[T]) New(v T) *T {
	var p *T
	if last := len(l.spare) - 1; last >= 0 {
		p, l.spare = l.spare[last], l.spare[:last]
	} else {
		p = new(T)
	}
	*p = v
	return p
}

// Free takes back what New has returned.
func (l *FreeList[T]) Free(p *T) { l.spare = append(l.spare, p) }
