package walk

import (
	"cmp"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// selection is what a walker knows of the dispatch on the name.
type selection struct {
	handler source.Span
	// branchCall is the call that is all that the selected branch does.
	branchCall *node
	// guarded says that a condition on something else has been entered since the name was last tested.
	guarded bool
	// selectedAny says that a test of the name has held on some path, and passedName that unknown code was given the name.
	selectedAny, passedName bool
	// nameUses counts its tests, and the calls of unknown code that were given it.
	nameUses int
	// unknownTable is a lookup of the name in a container whose content is not known.
	unknownTable *jsontree.Unknown
	// hasRegistry says that other entries cover a table of handlers that cannot be read.
	hasRegistry bool
}

// compared notes a test of a string against another, and returns its outcome.
func (w *walker) compared(a, b value, fold bool) value {
	holds := a.text == b.text || fold && len(a.text) == len(b.text) && strings.EqualFold(a.text, b.text)
	if !a.is(fromName) {
		a, b = b, a
	}
	if !a.is(fromName) {
		if a.read == 0 {
			a, b = b, a
		}
		return a.test(truthOf(!holds)).negated().with(emptyTestFlags(b))
	}
	if !holds && !w.dead && a.isMadeUp() {
		if name, ok := dispatch.CaseFor(a.text, b.text); ok && b.written().File != nil {
			w.trace.Cases = append(w.trace.Cases, dispatch.Case{Name: name, At: b.written()})
		}
	}
	return w.tested(holds, b.text != "")
}

// emptyTestFlags keeps a comparison a test of presence only if it is with the empty string.
func emptyTestFlags(other value) valueFlags {
	if other.kind == kindText && other.text == "" {
		return 0
	}
	return notPresenceTest
}

// tested notes the outcome of a test of the name.
func (w *walker) tested(holds, isExact bool) value {
	result := boolean(holds).with(fromName)
	if w.nameUses++; w.dead {
		return result
	}
	if holds {
		w.selected, w.selectedAny, w.trace.Escape = true, true, cmp.Or(w.trace.Escape, w.escaped)
	}
	if isExact {
		w.missed, w.guarded, w.missing = !holds, false, 0
		if holds {
			result.flags |= matched
		}
	}
	return result
}
