package eval

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/source"
)

// selection is what a tracer knows of the dispatch on a call's name and literal values.
type selection struct {
	// matches counts the tests in which a selector was found.
	matches int
	// misses counts the tests that have failed since then, and since the last of so many forks.
	misses, missedAt int
	// nameTested and nameEscaped say that the name met the project's strings, and unknown code.
	nameTested, nameEscaped bool
	// readsBeforeName counts the reads before the last test that found the name, and readsAhead those before the last that selected code.
	readsBeforeName, readsAhead int
	guards                      []guard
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
		slices.ContainsFunc(t.selectors, func(selector string) bool { return len(selector) == len(text) && strings.EqualFold(selector, text) }))
}

// Compare notes a test for equality. It returns false if the values differ although one is not known.
func (t *Tracer) Compare(a, b Value) (mayBeEqual bool) {
	t.turnsOn(a)
	t.turnsOn(b)
	text, isText := a.(value.String)
	if !isText {
		if text, isText = b.(value.String); !isText {
			return true
		}
		b = a
	}
	switch other := b.(type) {
	case value.String:
		if listed := cmp.Or(t.listedAs[text], t.listedAs[other]); listed != nil {
			listed.isCompared = listed.isCompared || text.Text == other.Text
			break
		}
		t.compareTexts(text, other)
	case *value.Unknown:
		if other.InputKind() != value.AnyKey {
			break
		}
		if t.Presence(other, text.Text) == dispatch.Absent {
			return other.Input.Mixed
		}
		t.record(dispatch.Read{Key: text.Text, At: text.At})
	}
	return true
}

func (t *Tracer) compareTexts(a, b value.String) {
	if !t.isSelector(a.Text) {
		if a, b = b, a; !t.isSelector(a.Text) {
			return
		}
	}
	t.nameTested = t.nameTested || a.Text == t.call.Name
	if a.Text == b.Text {
		if t.matches, t.misses = t.matches+1, 0; strings.EqualFold(a.Text, t.call.Name) && t.muted == 0 {
			t.readsBeforeName = len(t.trace.Reads)
		}
		return
	}
	if t.misses++; t.missedAt != t.forks {
		t.misses, t.missedAt = 1, t.forks
	}
	if name, ok := dispatch.CaseFor(a.Text, b.Text); ok {
		t.trace.Cases = append(t.trace.Cases, dispatch.Case{Name: name, At: b.At})
	}
}

// isFallback reports whether the running code follows directly on tests of a selector that all failed.
func (t *Tracer) isFallback() bool { return t.misses > 1 && t.missedAt == t.forks }

// Unmatched fails the paths on which a dispatch that has found no match leaves nothing, where an answer or a function is needed.
func (t *Tracer) Unmatched(v Value, at source.Span) Value {
	if t.misses == 0 {
		return v
	}
	return t.e.Each(v, func(option Value) Value {
		switch option.(type) {
		case value.Undefined, value.Null:
			t.Fail(at)
			return t.e.Throw(at, option)
		}
		return option
	})
}

// Search notes a lookup of a key in a table. The entries are asked for only if they matter.
func (t *Tracer) Search(key Value, entries func() ([]value.Entry, *value.Unknown)) {
	text, ok := key.(value.String)
	if !ok {
		return
	}
	if !t.isSelector(text.Text) {
		// A name with a prefix or a suffix, as in "handle_" + name, selects too.
		if !slices.ContainsFunc(t.selectors, func(s string) bool {
			before, isSuffix := strings.CutSuffix(text.Text, s)
			after, isPrefix := strings.CutPrefix(text.Text, s)
			return s != "" && (isSuffix && strings.HasSuffix(before, "_") || isPrefix && strings.HasPrefix(after, "_"))
		}) {
			return
		}
		t.selectors = append(t.selectors, text.Text)
	}
	list, rest := entries()
	if rest.InputKind() == value.Payload {
		return
	}
	t.nameEscaped = t.nameEscaped || rest != nil && text.Text == t.call.Name
	t.nameTested = t.nameTested || len(list) > 0 && text.Text == t.call.Name
	for _, entry := range list {
		if entry.Key.Text != text.Text {
			if t.isMadeUp {
				t.compareTexts(text, entry.Key)
			}
			continue
		}
		t.compareTexts(text, entry.Key)
		if other, ok := entry.Value.(value.String); ok { // another name for it
			t.selectors = append(t.selectors, other.Text)
		} else if !value.IsScalar(entry.Value) {
			t.Select(entry.Value.Span())
		}
		return
	}
	t.misses, t.missedAt = len(list), t.forks
}

// Select notes the code that the call's name or literal values lead to. In a logger or a formatter, that is no handler.
func (t *Tracer) Select(handler source.Span) {
	if t.muted == 0 && t.formatLimit == 0 && handler.File != nil {
		t.trace.Handler, t.readsAhead = handler, t.readsBeforeName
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
	t.testing++
	outcome, unknown := condition.Test()
	t.testing--
	g := guard{forked: unknown != nil, matched: t.matches > matches, helpers: t.helpers}
	if !g.forked {
		g.missing = slices.Clone(t.tested[tested:])
	}
	t.guards, t.tested = append(t.guards, g), t.tested[:tested]
	result := t.e.take(condition, outcome, unknown, run)
	t.guards = t.guards[:len(t.guards)-1]
	return result
}
