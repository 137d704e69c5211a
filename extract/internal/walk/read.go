package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// reading is what a walker knows of the uses of the payload.
type reading struct {
	// inTest is true on the right of && and ||.
	inTest bool
	// earlyEscape is one that came on any path before a test of the name held.
	earlyEscape *jsontree.Unknown
}

type keyState struct {
	name    string
	absent  bool
	aliases []string
}

func (w *walker) escape(at source.Span, format string, args ...any) {
	first := &w.trace.Escape
	if !w.selected {
		first = &w.escaped
	}
	if *first == nil && !w.dead {
		*first = &jsontree.Unknown{At: at, Reason: fmt.Sprintf(format, args...)}
		w.earlyEscape = cmp.Or(w.earlyEscape, w.escaped)
	}
}

// read records the use of a key, and returns its number.
func (w *walker) read(key finding, at source.Span, isTest bool) int32 {
	index := slices.IndexFunc(w.keys, func(known keyState) bool { return known.name == key.name })
	if index < 0 {
		index, w.keys = len(w.keys), append(w.keys, keyState{name: key.name, absent: key.presence == dispatch.Absent})
	}
	id := int32(index + 1)
	if w.dead {
		return id
	}
	if !slices.ContainsFunc(w.trace.Reads, func(known dispatch.Read) bool { return known.At == at && known.Key == key.name }) {
		w.trace.Reads = append(w.trace.Reads, dispatch.Read{Key: key.name, At: at})
	}
	if w.fallbackFor != id {
		// In `has(x) || has(y)`, the keys are more likely parts than spellings.
		if !isTest || !w.inTest {
			w.alias(w.fallbackFor, id)
		}
		w.fallbackFor = 0
	}
	return id
}

func (w *walker) alias(a, b int32) {
	if a == 0 || b == 0 || a == b || w.dead {
		return
	}
	if key, other := &w.keys[b-1], w.keys[a-1].name; !slices.Contains(key.aliases, other) {
		key.aliases = append(key.aliases, other)
	}
}

// find returns the payload's key that a lookup finds.
func (w *walker) find(name string, fold, anyCase bool) finding {
	return w.ask(question{name: name, fold: fold || w.IsUnreal, anyCase: anyCase})
}

func findKey(payload dispatch.Payload, name string, fold, anyCase bool) dispatch.Key {
	key := payload.Key(name)
	if key.Presence == dispatch.Present || key.Presence == dispatch.Maybe && !payload.Open || !fold && !anyCase {
		return key
	}
	for i := range payload.Keys {
		other := &payload.Keys[i]
		if other.Presence != dispatch.Absent && (fold && len(other.Name) == len(name) && strings.EqualFold(other.Name, name) ||
			anyCase && snakeCase(other.Name) == snakeCase(name)) {
			return *other
		}
	}
	return key
}

// listKeys returns those that the payload may have.
func (w *walker) listKeys() []string {
	w.ask(question{listsKeys: true})
	return possibleKeys(w.payload)
}

func possibleKeys(payload dispatch.Payload) (names []string) {
	for _, key := range payload.Keys {
		if key.Presence != dispatch.Absent {
			names = append(names, key.Name)
		}
	}
	return names
}

func (w *walker) readsAnyCase() bool { return slices.Contains(w.anyCase, w.frame.fn.decl.Scope) }
