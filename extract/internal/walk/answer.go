package walk

import (
	"audit/internal/dispatch"
	"audit/internal/source"
)

// answering is what a walker knows of how the call ends.
type answering struct {
	// tailCall is the call whose result is the entry's own.
	tailCall *node
	// muted is true in code that is peeked at, whose ends do not count.
	muted bool
	// declined holds the ends of the paths on which the entry passed the call on.
	declined []dispatch.End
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
