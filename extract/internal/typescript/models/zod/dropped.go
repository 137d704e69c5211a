package zod

import (
	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/schema"
	"audit/internal/source"
)

// Dropped says why a sender lists nothing of a schema that declares properties, or returns "".
func Dropped(m *interp.Machine, v value.Value, sender Sender, output bool) (at source.Span, unknown string) {
	for _, option := range value.Options(v) {
		s, ok := option.(*Schema)
		if !ok || s.kind == kindObject || sender >= SDK2 {
			continue
		}
		// An output is a promise whatever it declares. An input without properties loses none.
		if whole := m.Export(libraryOf(m).send(s, SDK, false)); !output && len(schema.New(whole).Properties().List) == 0 {
			continue
		}
		switch s.kind {
		case kindUnion:
			return s.at, "a union; use one z.object with an enum and optional properties, and check their combinations in the handler"
		case kindIntersection:
			return s.at, "an intersection; join the objects with extend"
		case kindEffects, kindPipe:
			return s.at, "wrapped in a refine, transform or preprocess; pass the z.object itself, and do the rest in the handler"
		case kindArray, kindRecord, kindString, kindNumber, kindBoolean:
			return s.at, "not an object; make it a property of a z.object"
		}
		return s.at, "not a plain object, but " + string(s.kind) + "; pass the z.object itself"
	}
	return source.Span{}, ""
}
