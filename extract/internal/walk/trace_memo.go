package walk

import (
	"slices"
	"strings"
	"sync"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
)

// A walk depends on its payload only through the lookups that it makes. So calls with one name
// whose payloads answer those alike have one trace, whatever else they hold.

// A question is a lookup of a key or, if listsKeys is set, a loop over all of them.
type question struct {
	name                     string
	fold, anyCase, listsKeys bool
}

// A finding is all that a walk can tell of a key. For a loop over the keys, name holds them all.
type finding struct {
	name, text string
	presence   dispatch.Presence
	hasText    bool
}

type inquiry struct {
	question
	found finding
}

// ask answers a question from the payload, and notes that the trace depends on it.
func (w *walker) ask(q question) finding {
	if i := slices.IndexFunc(w.inquiries, func(earlier inquiry) bool { return earlier.question == q }); i >= 0 {
		return w.inquiries[i].found
	}
	w.inquiries = append(w.inquiries, inquiry{q, q.askOf(w.payload)})
	return w.inquiries[len(w.inquiries)-1].found
}

func (q question) askOf(payload dispatch.Payload) finding {
	if q.listsKeys {
		return finding{name: strings.Join(possibleKeys(payload), "\x00")}
	}
	key := findKey(payload, q.name, q.fold, q.anyCase)
	found := finding{name: key.Name, presence: key.Presence, hasText: key.Value.Is(jsontree.String)}
	if found.hasText {
		found.text = key.Value.Text
	}
	return found
}

// traceMemo holds a decision tree for each name.
type traceMemo struct {
	mu    sync.Mutex
	roots map[string]*decision
}

// A decision is a trace, or the next question that the walks which came this far asked.
type decision struct {
	trace *dispatch.Trace
	question
	next map[finding]*decision
}

// load returns the trace of an earlier call that a walk cannot tell from this one, or nil.
func (m *traceMemo) load(call dispatch.Call) *dispatch.Trace {
	m.mu.Lock()
	defer m.mu.Unlock()
	for d := m.roots[call.Name]; d != nil; d = d.next[d.askOf(call.Payload)] {
		if d.trace != nil {
			return d.trace
		}
	}
	return nil
}

func (m *traceMemo) store(name string, inquiries []inquiry, trace *dispatch.Trace) {
	m.mu.Lock()
	defer m.mu.Unlock()
	d := child(&m.roots, name)
	for _, asked := range inquiries {
		if d.trace != nil || d.next != nil && d.question != asked.question {
			return // a walk that is cut short may differ from the others
		}
		d.question = asked.question
		d = child(&d.next, asked.found)
	}
	if d.next == nil {
		d.trace = trace
	}
}

func child[Key comparable](children *map[Key]*decision, key Key) *decision {
	if *children == nil {
		*children = map[Key]*decision{}
	}
	if (*children)[key] == nil {
		(*children)[key] = &decision{}
	}
	return (*children)[key]
}
