package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// A reach is all that some code could change if it ran, as far as its names and the functions behind them tell.
type reach struct {
	m *Machine
	// code holds that code and those functions, and sites how they would run.
	code  []source.Span
	sites []site
	// exposed holds the values that it may change in any way, and assigned the places that it assigns to.
	exposed  []Value
	assigned []func(unknown *value.Unknown)

	seenSites  map[site]bool
	seenValues map[Value]bool
	// members holds the names that the code reads from values that it computes. Nil stands for all names.
	members map[string]bool
	// methods holds the methods of exposed objects that wait for their name to be among members.
	methods map[string][]site
	pending []site
}

// newReach returns an empty reach. One that is not precise takes every method of an exposed object to be called.
func (m *Machine) newReach(precise bool) *reach {
	r := &reach{m: m, seenSites: map[site]bool{}, seenValues: map[Value]bool{}, methods: map[string][]site{}}
	if precise {
		r.members = map[string]bool{}
	}
	return r
}

// add takes in some code, and all that follows from it and from the values exposed so far.
func (r *reach) add(first site) *reach {
	r.pending = append(r.pending, first)
	return r.complete()
}

func (r *reach) complete() *reach {
	for len(r.pending) > 0 {
		s := r.pending[0]
		if r.pending = r.pending[1:]; r.seenSites[s] {
			continue
		}
		r.seenSites[s], r.code, r.sites = true, append(r.code, s.code.Span()), append(r.sites, s)
		found := r.m.mentionsOf(s.code)
		for name := range found.members {
			r.readMember(name)
		}
		for _, use := range found.outer {
			r.follow(s, use)
		}
	}
	return r
}

func (r *reach) readMember(name string) {
	if r.members != nil && !r.members[name] {
		r.members[name], r.pending = true, append(r.pending, r.methods[name]...)
	}
}

func (r *reach) follow(s site, use mention) {
	m := r.m
	if use.isAssigned() {
		r.assigned = append(r.assigned, func(unknown *value.Unknown) { m.mayAssign(s, use, unknown, unknown) })
		return
	}
	isDeleted := use.node.Parent().First().Kind() == "delete"
	m.resolveMention(s, use, func(owner, v Value, rest []string) {
		for _, name := range rest {
			r.readMember(name)
		}
		_, isObject := v.(*value.Object)
		native, _ := m.Base(v).(Guarded)
		switch fn, isFunction := v.(*Function); {
		case isDeleted && owner != nil:
			r.expose(owner)
		case isFunction:
			r.pending = append(r.pending, fn.site(owner))
		case r.members != nil && len(rest) > 0 && (isObject && !use.isCalled() || onlyInspects(rest[0]) || native != nil && native.IsHarmless(rest)):
		default:
			r.expose(v)
		}
	})
}

// A Guarded is a native value that knows which uses of it change nothing that matters.
type Guarded interface {
	// IsHarmless judges the use of a path of members.
	IsHarmless(path []string) bool
}

func (r *reach) expose(v Value) {
	if v == nil || isPrimitive(v) || r.seenValues[v] {
		return
	}
	r.m.Heap.Budget.Work(1)
	r.seenValues[v], r.exposed = true, append(r.exposed, v)
	switch v := v.(type) {
	case *Function:
		r.pending = append(r.pending, v.site(nil))
	case *value.Choice:
		r.exposeAll(v.Options)
	case *value.Array:
		for _, item := range v.Items() {
			r.expose(item.Value)
		}
	case *value.Object:
		r.exposeMembers(v)
		r.expose(r.m.bases[v])
	case *Module:
		entries, _ := v.Entries(r.m)
		for _, entry := range entries {
			r.expose(entry.Value)
		}
	case value.Holder:
		r.exposeAll(v.Held())
	}
}

func (r *reach) exposeAll(values []Value) {
	for _, v := range values {
		r.expose(v)
	}
}

func (r *reach) exposeMembers(object *value.Object) {
	for holder := object; holder != nil; holder, _ = holder.Tag.(*value.Object) {
		for _, entry := range holder.Entries() {
			name := entry.Key.Text
			method, isMethod := r.m.storedMember(holder, name).(*Function)
			switch {
			case !isMethod:
				r.expose(entry.Value)
			case r.members == nil || r.members[name] || method.class == nil:
				r.pending = append(r.pending, method.site(object))
			default:
				r.methods[name] = append(r.methods[name], method.site(object))
			}
		}
	}
}

// forget makes the state cover whatever the code could have done.
func (r *reach) forget(unknown *value.Unknown) {
	for _, v := range r.exposed {
		r.m.Escape(v, unknown)
	}
	for _, assign := range r.assigned {
		assign(unknown)
	}
}

// mayAssign makes the state cover an assignment of v to a mention, on an unknown condition.
func (m *Machine) mayAssign(s site, use mention, v Value, unknown *value.Unknown) {
	if len(use.keys) == 0 {
		if cell := s.scope.lookup(use.root.Text()); cell != nil {
			cell.Set(m.Heap, m.Heap.Either(cell.Get(), v, unknown))
		}
		return
	}
	key := value.String{Text: use.keys[len(use.keys)-1], At: use.node.Span()}
	use.keys = use.keys[:len(use.keys)-1]
	m.resolveMention(s, use, func(_, owner Value, rest []string) {
		if class, ok := owner.(*Function); ok {
			owner = m.properties(class)
		}
		switch owner := owner.(type) {
		case *value.Object:
			if entry := newEntry(key, v); len(rest) == 0 {
				entry.If = unknown
				owner.Put(m.Heap, entry)
			}
		case *value.Array:
			m.Escape(owner, unknown)
		}
	})
}

// Reaches reports whether code that is given a value can get at one that passes a test.
func (m *Machine) Reaches(from Value, test func(Value) bool) bool {
	if mod, ok := from.(*Module); ok {
		from = mod.required(m)
	}
	r := m.newReach(false)
	r.expose(from)
	return slices.ContainsFunc(r.complete().exposed, test)
}

// CodeBehind returns the functions that a value is or holds, and those that they name.
func (m *Machine) CodeBehind(v Value) []source.Span {
	r := m.newReach(true)
	r.expose(v)
	return r.complete().code
}
