package eval

// A Place is where some code stands, and so where its jumps and exceptions lead.
type Place struct{ control control }

// Here returns the place of the running code.
func (e *Engine) Here() Place { return Place{e.control} }

// RunAt runs code as if it stood at an outer place, as the body of a loop does when a generator yields to it.
func (e *Engine) RunAt(place Place, run func()) {
	inner := e.control
	e.control = place.control
	e.iteration = inner.iteration
	run()
	e.control = inner
}
