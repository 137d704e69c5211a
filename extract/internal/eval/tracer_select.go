package eval

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// selection is what a tracer knows of the dispatch on a call's name and literal values.
type selection struct {
	// matches counts the tests in which a selector was found.
	matches int
	// nameTested and nameEscaped say that the name met the project's strings, and unknown code.
	nameTested, nameEscaped bool
	guards                  []guard
	// tested holds the Absent keys that the running conditions have looked at.
	tested []dispatch.Read
}

// A guard is a condition whose branch is running.
type guard struct {
	// missing holds the Absent keys that decided it.
	missing         []dispatch.Read
	forked, matched bool
	// helpers is the depth of calls of helpers at which it stands.
	helpers int
}

func (t *Tracer) isSelector(text string) bool {
	return text != "" && (t.isMadeUp && dispatch.IsMadeUp(text) ||
		slices.ContainsFunc(t.selectors, func(selector string) bool { return strings.EqualFold(selector, text) }))
}

// Settle returns the made-up string for a key that may hold only that, and any other value as it is.
// An interpreter applies it to what is compared or looked up, so that such a key selects no branch.
func (t *Tracer) Settle(v Value) Value {
	if unknown, ok := v.(*value.Unknown); ok && t.isMadeUp && unknown.InputKind() == value.Member {
		if known := t.call.Payload.Key(unknown.Input.Key).Value; known.Is(jsontree.String) && dispatch.IsMadeUp(known.Text) {
			return value.String{Text: known.Text, At: unknown.At}
		}
	}
	return v
}

// Compare notes a test for equality. It returns false if the values differ although one is unknown.
func (t *Tracer) Compare(a, b Value) (mayBeEqual bool) {
	text, isText := a.(value.String)
	if !isText {
		if text, isText = b.(value.String); !isText {
			return true
		}
		b = a
	}
	switch other := b.(type) {
	case value.String:
		t.compareTexts(text, other)
	case *value.Unknown:
		if other.InputKind() == value.AnyKey && t.Presence(other, text.Text) != dispatch.Absent && t.validated.File == nil {
			t.record(dispatch.Read{Key: text.Text, At: text.At})
		}
		_, isMadeUp := t.Settle(other).(value.String)
		return !isMadeUp || text.Text == ""
	}
	return true
}

func (t *Tracer) compareTexts(a, b value.String) {
	t.nameTested = t.nameTested || a.Text == t.call.Name || b.Text == t.call.Name
	if a.Text == b.Text && t.isSelector(a.Text) {
		t.matches++
	} else if t.isMadeUp {
		if name, ok := dispatch.CaseFor(a.Text, b.Text); ok {
			if dispatch.IsMadeUp(b.Text) {
				b = a
			}
			t.trace.Cases = append(t.trace.Cases, dispatch.Case{Name: name, At: b.At})
		}
	}
}

// Search notes a lookup of a key in a table. The entries are asked for only if they matter.
func (t *Tracer) Search(key Value, entries func() ([]value.Entry, *value.Unknown)) {
	text, ok := key.(value.String)
	if !ok || !t.isSelector(text.Text) {
		return
	}
	list, rest := entries()
	if rest.InputKind() == value.Payload {
		return
	}
	t.nameEscaped = t.nameEscaped || rest != nil && text.Text == t.call.Name
	for _, entry := range list {
		if t.compareTexts(text, entry.Key); entry.Key.Text != text.Text {
			continue
		}
		if other, ok := entry.Value.(value.String); ok { // another name for it
			t.selectors = append(t.selectors, other.Text)
		} else if !value.IsScalar(entry.Value) {
			t.Select(entry.Value.Span())
		}
	}
}

// Select notes the code that the call's name or literal values lead to.
func (t *Tracer) Select(handler source.Span) {
	if t.muted == 0 {
		t.trace.Handler = handler.Or(t.trace.Handler)
	}
}

// SelectBranch is Select for the branch of the innermost condition, if a selector decided that.
func (t *Tracer) SelectBranch(body source.Span) {
	if g := t.guards[len(t.guards)-1]; g.matched && !g.forked {
		t.Select(body)
	}
}

// SelectCase is Select for a case of a switch, if its label is a selector.
func (t *Tracer) SelectCase(label Value, body source.Span) {
	if text, ok := label.(value.String); ok && t.isSelector(text.Text) {
		t.Select(body)
	}
}

// branch is Engine.Branch, with a guard around the code that the condition leads to.
func (t *Tracer) branch(condition Condition, run func(outcome bool) Value) Value {
	tested, matches := len(t.tested), t.matches
	outcome, cause := condition.Test()
	g := guard{forked: cause != nil, matched: t.matches > matches, helpers: t.helpers}
	if !g.forked {
		g.missing = slices.Clone(t.tested[tested:])
	}
	t.guards, t.tested = append(t.guards, g), t.tested[:tested]
	result := t.e.take(condition, outcome, cause, run)
	t.guards = t.guards[:len(t.guards)-1]
	return result
}
