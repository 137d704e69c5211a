package zod

import (
	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

// runEffects accounts for the side effects of a parse that is not evaluated: each of the
// project's functions in a schema may run any number of times, on any part of the input.
func runEffects(m *interp.Machine, part value.Value, input *value.Unknown, seen map[value.Value]bool) {
	for _, option := range value.Options(part) {
		if fn, ok := option.(*interp.Function); ok {
			m.CallBack(fn, input)
		}
		s, ok := option.(*Schema)
		if !ok || seen[s] {
			continue
		}
		seen[s] = true
		m.Heap.Budget.Work(1)
		parts := []value.Value{s.inner, s.other, s.argument}
		if fn, ok := s.argument.(*interp.Function); ok && s.kind == kindLazy && !seen[fn.Code()] {
			seen[fn.Code()] = true // it may make a new schema each time
			parts = append(parts, libraryOf(m).resolve(s))
		}
		for _, c := range s.checks {
			parts = append(parts, c.argument)
		}
		for _, item := range s.list.items {
			parts = append(parts, item.Value)
		}
		if s.shape != nil {
			for _, entry := range s.shape.Entries() {
				parts = append(parts, entry.Value)
			}
		}
		for _, part := range parts {
			runEffects(m, part, input, seen)
		}
	}
}
