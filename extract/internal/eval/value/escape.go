package value

import "cmp"

// uncertainty is what is not known about an array or object as a whole.
type uncertainty struct {
	rest    *Unknown
	escaped *Unknown
	varies  *Unknown
	// frozen is set when the value is closed to changes on every path.
	frozen bool
}

// Rest says why there may be more parts than the known ones, or is nil.
func (d *uncertainty) Rest() *Unknown {
	if d.escaped != nil && d.rest.InputKind() == Payload { // it escaped before it got the payload's keys
		return joinRests(d.rest, d.escaped.WithInput(nil))
	}
	return cmp.Or(d.escaped, d.rest)
}

// Opened is Rest for a value that unknown code cannot change.
func (d *uncertainty) Opened() *Unknown { return d.rest }

// Escaped says why even the known parts may have changed, or is nil.
func (d *uncertainty) Escaped() *Unknown { return d.escaped }

// Inexact says why the number or order of the parts is not certain, or is nil.
func (d *uncertainty) Inexact() *Unknown { return cmp.Or(d.escaped, d.rest, d.varies) }

func (d *uncertainty) absorb(other uncertainty) {
	d.rest = joinRests(d.rest, other.rest)
	d.escaped = cmp.Or(d.escaped, other.escaped)
	d.varies = cmp.Or(d.varies, other.varies)
	d.frozen = d.frozen && other.frozen
}

// A Holder is a value of an evaluator's own kind through which mutable values can be reached.
type Holder interface {
	Value
	// Held returns what code that is given the holder could change.
	Held() []Value
}

// Escape records that unknown code may have changed v and all that it holds.
func (h *Heap) Escape(v Value, unknown *Unknown) {
	var seen map[Holder]bool
	for pending := []Value{v}; len(pending) > 0; {
		last := len(pending) - 1
		v, pending = pending[last], pending[:last]
		if h.Budget.Work(1); h.Observer != nil && h.Observer.Escapes(v, unknown) {
			continue
		}
		switch v := v.(type) {
		case *Choice:
			pending = append(pending, v.Options...)
		case *Array:
			if v.escaped == nil {
				h.write(v)
				v.escaped = unknown
				for _, item := range v.items {
					pending = append(pending, item.Value)
				}
			}
		case *Object:
			if v.escaped == nil {
				h.write(v)
				v.escaped = unknown
				for _, entry := range v.entries {
					pending = append(pending, entry.Value)
				}
			}
		case Holder:
			if seen == nil {
				seen = map[Holder]bool{}
			}
			if !seen[v] {
				seen[v] = true
				pending = append(pending, v.Held()...)
			}
		}
	}
}

func (h *Heap) escapeLost() {
	for _, lost := range h.lost {
		for _, v := range lost.values {
			h.Escape(v, lost.cause)
		}
	}
	h.lost = nil
}
