package interp

// Wrapped returns the function that one says it wraps, as functools.wraps does, or nil.
func (f *Function) Wrapped() *Function {
	entry, _ := f.Attrs.Lookup("__wrapped__")
	if inner, ok := entry.Value.(*Function); ok && inner != f {
		return inner
	}
	return nil
}

// Unwrapped returns the innermost function that one wraps, or itself.
func (f *Function) Unwrapped() *Function {
	const maxDepth = 32
	for depth := 0; depth < maxDepth && f.Wrapped() != nil; depth++ {
		f = f.Wrapped()
	}
	return f
}
