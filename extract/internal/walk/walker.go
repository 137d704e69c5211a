package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	heap "audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// The limits of one walk.
const (
	maxSteps     = heap.MaxSteps
	maxDepth     = 1_000
	maxText      = 1 << 16
	stepsPerPoll = 1 << 12
	// longestSearched is the longest list that is searched for the payload or an error. Longer ones are tables.
	longestSearched = 8
)

// A walker follows one call.
type walker struct {
	*program
	flow
	payload dispatch.Payload
	trace   dispatch.Trace
	keys    []keyState

	frame *frame
	// stack holds the arguments of the calls that are being evaluated.
	stack        []value
	trail        []write
	clock, epoch int32
	steps, depth int
	// lookups counts the items that were taken from known lists by their index.
	lookups int
	catch   *joinPoint
	// tailCall is the call whose result is the entry's own.
	tailCall *node

	handler source.Span
	// branchCall is the call that is all that the selected branch does.
	branchCall *node
	// guarded says that a condition on something else has been entered since the name was last tested.
	guarded bool
	// muted is true in code that is peeked at, whose ends do not count.
	muted bool
	// inTest is true on the right of && and ||.
	inTest bool
	// declined holds the ends of the paths on which the entry passed the call on.
	declined []dispatch.End
	// earlyEscape is one that came on any path before a test of the name held.
	earlyEscape *jsontree.Unknown
	selectedAny bool
	// unknownTable is a lookup of the name in a container whose content is not known.
	unknownTable *jsontree.Unknown
	// passedName says that unknown code was given the name.
	passedName bool
	// hasRegistry says that other entries cover a table of handlers that cannot be read.
	hasRegistry bool

	// avoids is set while the code around a lookup is walked, and tells the functions that dispatch or handle a call.
	avoids func(*function) bool
	// registry is set while registrations are looked for, and filling while the content of a table is.
	registry *registry
	filling  *name
	filled   cell
}

type keyState struct {
	name    string
	absent  bool
	aliases []string
}

// A frame is one run of a function.
type frame struct {
	fn    *function
	owner *walker
	cells []cell
	// outer is the frame that a lambda was written in.
	outer, caller *frame
	self          value
	// isTail says that what the function returns is the entry's answer.
	isTail bool

	exit              joinPoint
	breaks, continues *joinPoint
	result            value
}

func newWalker(p *program) *walker {
	return &walker{program: p, flow: flow{replied: no}, clock: 1, stack: make([]value, 0, 32)}
}

// isSpent counts a step, and reports whether the walk must stop.
func (w *walker) isSpent() bool {
	if w.steps++; w.steps%stepsPerPoll == 0 && w.isCancelled() {
		w.steps = maxSteps + 1
	}
	return w.steps > maxSteps
}

// giveUp marks the trace as unresolved.
func (w *walker) giveUp(at source.Span, format string, args ...any) {
	if w.trace.Unresolved == nil && !w.dead {
		w.trace.Unresolved = &jsontree.Unknown{At: at, Reason: fmt.Sprintf(format, args...)}
	}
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
func (w *walker) read(key dispatch.Key, at source.Span, isTest bool) int32 {
	index := slices.IndexFunc(w.keys, func(known keyState) bool { return known.name == key.Name })
	if index < 0 {
		index, w.keys = len(w.keys), append(w.keys, keyState{name: key.Name, absent: key.Presence == dispatch.Absent})
	}
	id := int32(index + 1)
	if w.dead {
		return id
	}
	if !slices.ContainsFunc(w.trace.Reads, func(known dispatch.Read) bool { return known.At == at && known.Key == key.Name }) {
		w.trace.Reads = append(w.trace.Reads, dispatch.Read{Key: key.Name, At: at})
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
func (w *walker) find(name string, fold bool) dispatch.Key {
	return w.findIn(name, fold, w.readsAnyCase())
}

func (w *walker) findIn(name string, fold, anyCase bool) dispatch.Key {
	key := w.payload.Key(name)
	if key.Presence == dispatch.Present || key.Presence == dispatch.Maybe && !w.payload.Open {
		return key
	}
	if fold = fold || w.IsUnreal; fold || anyCase {
		for _, other := range w.payload.Keys {
			if other.Presence != dispatch.Absent && (fold && len(other.Name) == len(name) && strings.EqualFold(other.Name, name) ||
				anyCase && snakeCase(other.Name) == snakeCase(name)) {
				return other
			}
		}
	}
	return key
}

func (w *walker) readsAnyCase() bool { return slices.Contains(w.anyCase, w.frame.fn.decl.Scope) }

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
	if w.dead {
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

// failure returns an error that is made at a place.
func (w *walker) failure(at source.Span) value {
	end := dispatch.End{At: at, Fails: true, Fallback: w.missed && !w.guarded}
	if w.missing != 0 {
		end.Missing = []string{w.keys[w.missing-1].name}
	}
	return value{kind: kindError, ref: &failures{[]dispatch.End{end}}}
}

func (w *walker) record(ends ...dispatch.End) {
	if !w.dead && !w.muted {
		w.trace.Ends = append(w.trace.Ends, ends...)
	}
}

// reply answers the caller. Only the first answer counts.
func (w *walker) reply(answer value, at source.Span) {
	if w.replied == yes {
		return
	}
	answer = w.settled(answer)
	if w.record(answer.ends()...); answer.kind != kindError && answer.kind != kindErrorOrNull {
		w.record(dispatch.End{At: at})
	}
	w.replied = yes
}

// didNothing reports whether the name has matched no test, and nothing else has taken the call.
func (w *walker) didNothing() bool {
	return w.missed && !w.selectedAny && !w.passedName && w.earlyEscape == nil && len(w.trace.Reads) == 0
}

// finish ends a path on which the entry returns.
func (w *walker) finish(result value, at source.Span, statement *node) {
	if failed := w.failureInParameter(at); result.kind == kindVoid && failed.kind == kindError {
		result = failed
	}
	isSilent := result.kind == kindVoid || result.kind == kindBool
	switch {
	case w.dead, w.replied == yes, w.muted:
	case result.kind == kindBool && result.n == 0:
		w.declined = append(w.declined, w.failure(at).ends()...)
	case result.kind == kindVoid && w.replied == no && w.didNothing(),
		result.kind == kindNull, result.is(isRefusal), result.kind == kindText && dispatch.IsErrorText(result.text):
		w.record(w.failure(at).ends()...)
	case isSilent && w.replied == maybe, statement.is(givesUp):
		w.record(w.settled(result).ends()...)
	default:
		w.reply(result, at)
	}
	w.dead = true
}

// failureInParameter returns the error that the running function has left in an output parameter, if any.
func (w *walker) failureInParameter(at source.Span) value {
	for i, p := range w.frame.fn.params {
		v := w.settled(w.frame.cells[i].value)
		switch isOutput := !p.typ.isConst && (p.typ.isRef || p.typ.isJSON || p.typ.shape == pointerShape); {
		case !isOutput:
		case v.kind == kindError, v.is(isRefusal) && v.ends() != nil:
			return value{kind: kindError, ref: v.ref}
		case v.is(isRefusal), v.kind == kindText && dispatch.IsErrorText(v.text):
			return w.failure(at)
		}
	}
	return value{}
}
