package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// Refuses reports whether a value is frozen, and then throws as a change to it does.
func (m *Machine) Refuses(target Value, at source.Span) bool {
	if !value.IsFrozen(target) {
		return false
	}
	m.refuse(at, "a frozen value is changed")
	return true
}

// refuse is what becomes of a change that is not allowed. Outside strict code it is dropped in silence.
func (m *Machine) refuse(at source.Span, message string) {
	mod := m.ModuleAt(at)
	if mod != nil && (mod.isModule || len(mod.requests) > 0 || strings.HasPrefix(strings.TrimLeft(mod.root.FirstNamed().Text(), `'"`), "use strict")) {
		m.TypeError(at, "%s", message)
	}
}

// A restriction is what Object.seal or Object.defineProperty has forbidden, on some path at least.
// It does not follow branches, so a change that it bears on gives an unknown.
type restriction struct {
	// isSealed forbids adding and deleting keys.
	isSealed bool
	// readOnly holds the keys that may not be assigned to, and permanent those that may not be deleted.
	readOnly, permanent map[string]bool
}

func (m *Machine) restrict(object *value.Object) *restriction {
	if m.restrictions[object] == nil {
		m.restrictions[object] = &restriction{readOnly: map[string]bool{}, permanent: map[string]bool{}}
	}
	return m.restrictions[object]
}

// Seal notes that an object may gain and lose no keys.
func (m *Machine) Seal(v Value) {
	if object, ok := v.(*value.Object); ok {
		m.restrict(object).isSealed = true
	}
}

// Protect notes that a property may be closed to assignment, to deletion, or to both.
func (m *Machine) Protect(object *value.Object, key string, readOnly, permanent bool) {
	if readOnly || permanent {
		r := m.restrict(object)
		r.readOnly[key], r.permanent[key] = r.readOnly[key] || readOnly, r.permanent[key] || permanent
	}
}

// mayRefuse returns the unknown for a change that a restriction may forbid, which then throws.
func (m *Machine) mayRefuse(key value.String, reason string) *value.Unknown {
	unknown := &value.Unknown{At: key.At, Reason: reason}
	m.MayThrow(unknown)
	return unknown
}

// IsPlainTarget reports whether each write to an object does no more than store a value.
func (m *Machine) IsPlainTarget(object *value.Object) bool {
	for holder := object; holder != nil; holder, _ = holder.Tag.(*value.Object) {
		m.Heap.Budget.Work(1 + len(holder.Entries())/8)
		if value.IsFrozen(holder) || m.restrictions[holder] != nil || slices.ContainsFunc(holder.Entries(), isAccessor) {
			return false
		}
	}
	return true
}

func isAccessor(entry value.Entry) bool {
	_, ok := entry.Value.(*accessor)
	return ok
}
