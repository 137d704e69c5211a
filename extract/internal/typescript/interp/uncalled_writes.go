package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
	"audit/internal/syntax"
)

// uncalledWrite is the reason of the unknowns that stem from a function which has not run.
const uncalledWrite = "this code changes it, and was not evaluated; list the file that calls it under `files`"

// An Opener is a native container that can be told that it may have more members.
type Opener interface {
	Open(h *value.Heap, unknown *value.Unknown)
}

// Writes returns what a function that has not run would assign to the variables around it, or add to containers
// there and in its instance. Calling one of the results makes the state cover that write.
func (m *Machine) Writes(f *Function) (writes []func()) {
	s := f.site(nil)
	for _, use := range m.mentionsOf(s.code).outer {
		parent := use.node.Parent()
		unknown := func() *value.Unknown {
			return &value.Unknown{At: parent.Span(), Reason: uncalledWrite, Origin: jsontree.UncalledWrite}
		}
		if use.isAssigned() && !isReset(parent.Field("right")) {
			writes = append(writes, func() {
				unknown, right := unknown(), parent.Field("right")
				var v Value = unknown
				if kind := right.Kind(); parent.Kind() == "assignment_expression" && (kind == "true" || kind == "false" || kind == "string") {
					v = m.literal(right, kind, f.scope)
				}
				m.mayAssign(s, use, v, unknown)
			})
			continue
		}
		setsKey := parent.Kind() == "subscript_expression" && parent.First() == use.node && assigned(parent.Parent()) == parent
		if !setsKey && !use.isCalled() {
			continue
		}
		m.resolveMention(s, use, func(_, v Value, rest []string) {
			adds := len(rest) == 1 && addsToReceiver(rest[0])
			if container, ok := v.(Opener); ok && (adds || setsKey && len(rest) == 0) {
				writes = append(writes, func() { container.Open(m.Heap, unknown()) })
			}
		})
	}
	return writes
}

// isReset reports whether an expression is an empty value, which brings nothing new.
func isReset(n syntax.Node) bool {
	switch n.Kind() {
	case "null", "undefined":
		return true
	case "array", "object":
		return !n.FirstNamed().Exists()
	case "new_expression":
		return slices.Contains([]string{"Map", "Set"}, n.Field("constructor").Text()) && !n.Field("arguments").FirstNamed().Exists()
	}
	return false
}
