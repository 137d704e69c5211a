package zod

import (
	"cmp"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// property returns what code that looks into a schema finds under a name, or nil for a method.
func (l *library) property(s *Schema, name string, at source.Span) value.Value {
	absent := value.Undefined{At: at}
	when := func(has bool, get func() value.Value) value.Value {
		if has {
			return get()
		}
		return absent
	}
	switch name {
	case "shape":
		return when(s.kind == kindObject, func() value.Value { return l.shapeOf(s) })
	case "description":
		return cmp.Or[value.Value](s.annotation(name), absent)
	case "options":
		return when(s.kind == kindEnum || s.kind == kindUnion, func() value.Value { return l.memberList(s) })
	case "enum", "Enum", "Values":
		return when(s.kind == kindEnum || s.kind == kindNativeEnum, func() value.Value { return l.enumObject(s) })
	case "element":
		return when(s.kind == kindArray, func() value.Value { return s.inner })
	case "value":
		return when(s.kind == kindLiteral, func() value.Value { return s.argument })
	case "schema":
		return when(s.kind == kindLazy, func() value.Value { return l.resolve(s) })
	case "type":
		return when(s.release >= 4_01_00, func() value.Value { return value.String{Text: string(s.kind), At: at} })
	case "_def":
		return l.definition(s, at)
	case "def":
		return when(s.release >= zod4, func() value.Value { return l.definition(s, at) })
	case "_zod":
		return when(s.release >= zod4, func() value.Value { return s.watch(l.internals(at).set("def", l.definition(s, at)).Object) })
	case "~standard":
		return l.internals(at).text("vendor", "zod").number("version", 1).Object
	case "constructor":
		if strings.HasPrefix(s.variant, "Zod") {
			return l.internals(at).Object
		}
		return l.internals(at).text("name", s.className()).Object
	case "then", "properties", "jsonSchema":
		return absent // code asks for these to tell a schema from a promise or from JSON Schema
	}
	return nil
}

func (l *library) shapeOf(s *Schema) value.Value {
	if s.release >= zod4 {
		s.watch(s.shape) // zod 4 copies it now
	}
	return s.shape
}

func (l *library) enumObject(s *Schema) value.Value {
	if s.argument != nil {
		return s.argument
	}
	var entries []value.Entry
	rest := s.members().rest
	for _, item := range s.members().items {
		if name, ok := item.Value.(value.String); ok {
			entries = append(entries, value.Entry{Key: name, Value: name, If: item.If})
		} else {
			rest = cmp.Or(rest, notA("string", item.Value, s.at))
		}
	}
	return l.newShape(s.at, entries, rest)
}

// internals returns an object of which only what is set on it is known.
func (l *library) internals(at source.Span) node {
	n := l.node(at)
	n.Open(l.heap, value.Unknownf(at, "this part of zod's internals is not modelled"))
	return n
}

// definition returns the _def of a schema, which a project's own converter reads.
func (l *library) definition(s *Schema, at source.Span) value.Value {
	n := l.internals(at)
	for key := range strings.FieldsSeq("typeName type description innerType schema shape options values defaultValue") {
		n.set(key, value.Undefined{At: at})
	}
	// Zod 3 keeps some parts behind functions.
	late := func(get func() value.Value) value.Value {
		if s.release >= zod4 {
			return get()
		}
		return interp.Func(func(*call) value.Value { return get() })
	}
	element := "element"
	if s.release >= zod4 {
		n.text("type", string(s.kind))
	} else {
		element = "type"
		n.text("typeName", s.className()).set("description", s.annotation("description"))
	}
	switch s.kind {
	case kindObject:
		n.set("shape", late(func() value.Value { return l.shapeOf(s) }))
	case kindDefault, kindPrefault:
		n.set("innerType", s.inner).set("defaultValue", late(func() value.Value { return l.resolve(s) }))
	case kindOptional, kindNonOptional, kindNullable, kindCatch, kindReadonly:
		n.set("innerType", s.inner)
	case kindEffects:
		n.set("schema", s.inner)
	case kindArray, kindBranded:
		n.set(element, s.inner)
	case kindPipe:
		n.set("in", s.inner).set("out", s.other)
	case kindRecord, kindMap:
		n.set("keyType", s.other).set("valueType", s.inner)
	case kindUnion:
		n.set("options", l.memberList(s))
	case kindTuple:
		n.set("items", l.memberList(s))
	case kindIntersection:
		n.set("left", s.inner).set("right", s.other)
	case kindNativeEnum:
		n.set("values", s.argument)
	case kindEnum, kindLiteral:
		l.defineMembers(n, s)
	}
	if s.release < zod4 {
		l.defineChecks(n, s)
	}
	return s.watch(n.Object)
}

// defineChecks adds the limits of a zod 3 schema to its _def.
func (l *library) defineChecks(n node, s *Schema) {
	switch s.kind {
	case kindString, kindNumber:
		checks := l.heap.NewArray(n.At)
		for _, c := range s.checks {
			checks.Append(l.heap, value.Item{Value: l.defineCheck(c)})
		}
		n.set("checks", s.watch(checks))
	case kindArray:
		keys := map[string]string{"min": "minLength", "max": "maxLength", "length": "exactLength"}
		n.set("minLength", value.Null{}).set("maxLength", value.Null{}).set("exactLength", value.Null{})
		for _, c := range s.checks {
			n.set(keys[c.name], l.internals(c.at).set("value", c.argument).Object)
		}
	case kindObject:
		n.text("unknownKeys", map[string]string{"": "strip", "strict": "strict", "loose": "passthrough"}[s.variant])
	}
}

func (l *library) defineCheck(c check) value.Value {
	n := l.internals(c.at)
	switch c.name {
	case "minimum", "exclusiveMinimum":
		n.text("kind", "min").set("value", c.argument).flag("inclusive", c.name == "minimum")
	case "maximum", "exclusiveMaximum":
		n.text("kind", "max").set("value", c.argument).flag("inclusive", c.name == "maximum")
	case "min", "max", "length", "multipleOf":
		n.text("kind", c.name).set("value", c.argument)
	case "int", "finite", "trim", "toLowerCase", "toUpperCase":
		n.text("kind", c.name)
	case "regex":
		n.text("kind", c.name).set("regex", l.internals(c.at).set("source", c.argument).Object)
	case "format":
		if format, ok := c.argument.(value.String); ok {
			name, _, _ := strings.Cut(format.Text, "+")
			n.text("kind", name)
		}
	}
	return n.Object
}

func (l *library) defineMembers(n node, s *Schema) {
	switch {
	case s.kind == kindEnum && s.release >= zod4:
		n.set("entries", l.enumObject(s))
	case s.kind == kindLiteral && s.release < zod4:
		n.set("value", s.argument)
	default:
		n.set("values", l.memberList(s))
	}
}

// typeKinds returns the enum ZodFirstPartyTypeKind.
func (l *library) typeKinds(at source.Span) value.Value {
	n := l.node(at)
	for name := range strings.FieldsSeq(`String Number NaN BigInt Boolean Date Symbol Undefined Null Any Unknown Never Void
		Array Object Union DiscriminatedUnion Intersection Tuple Record Map Set Function Lazy Literal Enum Effects NativeEnum
		Optional Nullable Default Catch Promise Branded Pipeline Readonly`) {
		n.text("Zod"+name, "Zod"+name)
	}
	return n.Object
}

// class returns one of zod's classes, such as z.ZodObject, for instanceof.
func class(name string) value.Value {
	return &interp.Namespace{Name: "z." + name, HasInstance: func(v value.Value) bool {
		s, ok := v.(*Schema)
		return ok && (name == "ZodType" || name == "ZodSchema" || name == "Schema" || strings.EqualFold(name, s.className()) ||
			name == "ZodStringFormat" && strings.HasPrefix(s.variant, "Zod") ||
			name == "ZodUnion" && s.kind == kindUnion && s.release >= zod4)
	}}
}

// formatClass returns the class of what a function such as z.email returns, though not with its capitals.
func formatClass(function string) string {
	switch {
	case strings.HasPrefix(function, "uuid"):
		return "ZodUUID"
	case function == "httpUrl":
		return "ZodURL"
	}
	return "Zod" + strings.ReplaceAll(function, ".", "")
}

func (s *Schema) className() string {
	switch {
	case strings.HasPrefix(s.variant, "Zod"):
		return s.variant
	case s.variant == "discriminatedUnion":
		return "ZodDiscriminatedUnion"
	case s.kind == kindPipe && s.release < zod4:
		return "ZodPipeline"
	case s.kind == kindBigInt:
		return "ZodBigInt"
	case s.kind == kindNonOptional:
		return "ZodNonOptional"
	}
	return "Zod" + strings.ToUpper(string(s.kind[:1])) + string(s.kind[1:])
}
