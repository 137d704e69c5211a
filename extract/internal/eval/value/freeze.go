package value

// Freeze marks an array or object as closed to changes. It is for the evaluator to heed that.
func (h *Heap) Freeze(v Value) {
	switch v := v.(type) {
	case *Array:
		h.write(v)
		v.frozen = true
	case *Object:
		h.write(v)
		v.frozen = true
	}
}

// IsFrozen reports whether a value is an array or object that was frozen on every path.
func IsFrozen(v Value) bool {
	switch v := v.(type) {
	case *Array:
		return v.frozen
	case *Object:
		return v.frozen
	}
	return false
}
