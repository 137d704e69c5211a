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

// traceMemo is a decision tree whose first question is the name.
type traceMemo struct {
	mu   sync.Mutex
	root decision
}

// A decision is a trace, or the next question that the walks which came this far asked.
type decision struct {
	trace *dispatch.Trace
	question
	// Most questions have had only one answer, and need no map.
	first      finding
	afterFirst *decision
	others     map[finding]*decision
}

// after returns the decision that follows an answer, or nil.
func (d *decision) after(found finding) *decision {
	if d.afterFirst != nil && d.first == found {
		return d.afterFirst
	}
	return d.others[found]
}

// extend is after, and adds the decision if there is none.
func (d *decision) extend(found finding) *decision {
	next := d.after(found)
	if next != nil {
		return next
	}
	if next = new(decision); d.afterFirst == nil {
		d.first, d.afterFirst = found, next
	} else if d.others == nil {
		d.others = map[finding]*decision{found: next}
	} else {
		d.others[found] = next
	}
	return next
}

// load returns the trace of an earlier call that a walk cannot tell from this one, or nil.
func (m *traceMemo) load(call dispatch.Call) *dispatch.Trace {
	m.mu.Lock()
	defer m.mu.Unlock()
	for d := m.root.after(finding{name: call.Name}); d != nil; d = d.after(d.askOf(call.Payload)) {
		if d.trace != nil {
			return d.trace
		}
	}
	return nil
}

func (m *traceMemo) store(name string, inquiries []inquiry, trace *dispatch.Trace) {
	m.mu.Lock()
	defer m.mu.Unlock()
	d := m.root.extend(finding{name: name})
	for _, asked := range inquiries {
		if d.trace != nil || d.afterFirst != nil && d.question != asked.question {
			return // a walk that is cut short may differ from the others
		}
		d.question = asked.question
		d = d.extend(asked.found)
	}
	if d.afterFirst == nil {
		d.trace = trace
	}
}
