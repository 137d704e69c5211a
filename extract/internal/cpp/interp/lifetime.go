package interp

import (
	"slices"
	"strings"
	"unsafe"

	"audit/extract/internal/eval/value"
)

// Values are not freed, a view is a copy of its text, and a reference into a list is an index.
// What is here makes a value unknown where a program could tell.

// anyLive reports whether a test holds for a place or a value that the running functions or a static can reach, other than through a weak pointer.
func (f *Frame) anyLive(test func(value.Value) bool) bool {
	var pending []value.Value
	for frame := f; frame != nil; frame = frame.caller {
		if pending = append(pending, frame.Locals()...); frame.this != nil {
			pending = append(pending, Pointer{Target: frame.this})
		}
	}
	for _, s := range f.StaticOrder {
		pending = append(pending, s.Place)
	}
	for seen := map[value.Value]bool{}; len(pending) > 0 && f.Heap.Budget.Step(f.Decl.At) == nil; pending = pending[1:] {
		v := pending[0]
		if place, ok := v.(*Ref); v == nil || seen[v] || ok && place.Type.isWeak() {
			continue
		}
		if seen[v] = true; test(v) {
			return true
		}
		switch own := TypeOf(v).Class; v := v.(type) {
		case *Ref:
			pending = append(pending, v.Get())
		case Pointer:
			pending = append(pending, v.Target)
		case *Closure:
			pending = append(pending, v.reachable()...)
		case *value.Object:
			for i := 0; own != nil && i < len(f.FieldsOf(own)); i++ {
				t, _, key := f.fieldSyntax(f.FieldsOf(own)[i])
				if entry, _ := v.Lookup(key); !t.isWeak() {
					pending = append(pending, entry.Value)
				}
			}
			if own == nil && !TypeOf(v).Element().isWeak() {
				pending = append(pending, PartsOf(v)...)
			}
		default:
			if !TypeOf(v).Element().isWeak() {
				pending = append(pending, PartsOf(v)...)
			}
		}
	}
	return false
}

func (f *Frame) isLive(place *Ref) bool {
	return f.anyLive(func(v value.Value) bool {
		other, ok := v.(*Ref)
		return ok && other.samePlace(place) || v == place.key().holder
	})
}

func (t *Type) isWeak() bool { return t.Name == "weak_ptr" || t.Name == "TWeakPtr" }

// MayHaveExpired says why the call's object may be a weak pointer whose target is gone, or returns nil.
func (c *Call) MayHaveExpired(p Pointer) *value.Unknown {
	if !c.Self.Type.isWeak() && c.Name != "lock" && c.Name != "Pin" {
		return nil
	}
	if c.Self.Type.isWeak() && c.anyLive(func(v value.Value) bool { owner, ok := v.(Pointer); return ok && owner.SameAs(p) }) {
		return nil
	}
	return value.Unknownf(c.At, "nothing is seen to keep the target of this weak pointer alive")
}

// ShiftItems must come before the call changes the positions of a list's items. In a std::list or a std::deque,
// references to those stay good, so the list escapes if there is one. It returns why, or nil.
func (c *Call) ShiftItems(list *value.Array) *value.Unknown {
	if name := TypeOf(list).Name; name != "list" && name != "deque" || !c.anyLive(func(v value.Value) bool {
		place, ok := v.(*Ref)
		if !ok || slices.Contains(c.Args, v) && c.Name == "erase" {
			return false
		}
		it, isIterator := place.Get().(Iterator)
		return place.Array == list || isIterator && it.Over == value.Value(list) && !it.AtEnd
	}) {
		return nil
	}
	unknown := value.Unknownf(c.At, "a reference or an iterator into this list is kept across %s, which is not evaluated", c.Name)
	c.Heap.Escape(list, unknown)
	return unknown
}

// A viewer is a place that was given a view of a string, with the text at that time.
type viewer struct {
	place *Ref
	text  value.String
}

func (t *Type) isTextView() bool {
	return (t.Kind == KindString || t.Kind == KindFString) && (t.Name == "char*" || strings.HasSuffix(t.Name, "iew"))
}

// address tells a view from an equal text, as it does in C++: each gets characters of its own, which its copies share.
func address(text value.String) *byte { return unsafe.StringData(text.Text) }

// ViewOf returns a text as a view of a value, if that is a string which may change, or a view of one. Else it returns the text as it is.
func (m *Machine) ViewOf(of, v value.Value) value.Value {
	place, ok := of.(*Ref)
	text, isText := TextOf(v)
	if !ok || !isText {
		return v
	}
	owner, hasOwner := place.key(), !place.isTemporary
	if whole, _ := TextOf(place.Get()); place.Type.isTextView() {
		if owner, hasOwner = m.views[address(whole)]; address(whole) == address(text) {
			return v
		}
	}
	if !hasOwner {
		return v
	}
	m.Heap.Budget.Allocate(64 + len(text.Text))
	text.Text = strings.Clone(text.Text + "\x00")[:len(text.Text)]
	m.views[address(text)] = owner
	return Like(v, text)
}

// PartOf returns a piece of the call's string: a view if that is one, and else a copy.
func (c *Call) PartOf(piece value.Value) value.Value {
	if !c.Self.Type.isTextView() {
		return piece
	}
	return c.Typed(c.ViewOf(c.Self, piece), c.Self.Type)
}

// noteViewer must come with each value that a place is given.
func (m *Machine) noteViewer(place *Ref, v value.Value) {
	if len(m.views) == 0 || place.Type == nil || !place.Type.isTextView() {
		return
	}
	text, _ := TextOf(v)
	if of, ok := m.views[address(text)]; ok {
		m.viewers[of] = append(m.viewers[of], viewer{place, text})
	}
}

// noteViewers is noteViewer for each part of a new container or object, which it returns.
func (m *Machine) noteViewers(v value.Value) value.Value {
	t := TypeOf(v)
	if len(m.views) == 0 {
		return v
	}
	switch v := v.(type) {
	case *value.Array:
		for i := 0; i < len(v.Items()) && (t.Kind == KindTuple || t.Element().isTextView()); i++ {
			place := &Ref{Array: v, Index: i, Type: t.Element()}
			if t.Kind == KindTuple {
				place.Type = t.Arg(i)
			}
			m.noteViewer(place, place.Get())
		}
	case *value.Object:
		for i := 0; i < len(v.Entries()) && t.Element().isTextView() && t.Class == nil; i++ {
			m.noteViewer(&Ref{Object: v, Key: v.Entries()[i].Key, Type: t.Element()}, v.Entries()[i].Value)
		}
		for i := 0; t.Class != nil && i < len(m.FieldsOf(t.Class)); i++ {
			if field, _, key := m.fieldSyntax(m.FieldsOf(t.Class)[i]); field.isTextView() {
				place := &Ref{Object: v, Key: value.String{Text: key}, Type: field}
				m.noteViewer(place, place.Get())
			}
		}
	}
	return v
}

// spoilViews makes the views of a string unknown before it gets another value.
func (m *Machine) spoilViews(place *Ref, next value.Value) {
	if len(m.viewers[place.key()]) == 0 || value.Same(place.Get(), next) {
		return
	}
	m.Heap.Budget.Work(len(m.viewers[place.key()]))
	for _, v := range m.viewers[place.key()] {
		if held, _ := TextOf(v.place.Get()); address(held) == address(v.text) {
			m.Store(v.place, value.Unknownf(v.text.At, "a view of this string is used after the string has changed; keep a copy instead"))
		}
	}
	// Other paths may yet change it too.
	if !m.Split() {
		delete(m.viewers, place.key())
	}
}
