package zod

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// construct calls a function of the namespace. S is the blank schema to fill.
func (l *library) construct(s *Schema, name string, c *call) value.Value {
	made := cmp.Or(l.scalar(s, name, c), l.container(s, name, c), l.checkValue(name, c))
	if made == nil {
		made = l.fromMethod(s, name, c)
	}
	// The last argument may be zod 3's parameters.
	if s.release >= zod4 || len(c.Args) == 0 || len(c.Args) == 1 && !slices.Contains(plainKinds(), s.kind) {
		return made
	}
	text := option(c.Args[len(c.Args)-1], "description")
	return l.either(made, func(v value.Value) value.Value {
		if made, ok := v.(*Schema); ok && text != nil {
			return made.describe(text, c.At)
		}
		return v
	})
}

func plainKinds() []kind {
	return []kind{kindString, kindNumber, kindBigInt, kindBoolean, kindDate, kindNull, kindUndefined, kindVoid, kindAny, kindUnknown, kindNever}
}

func (l *library) scalar(s *Schema, name string, c *call) value.Value {
	if plain, ok := strings.CutPrefix(name, "coerce."); ok {
		name, s.variant = plain, "coerce"
	}
	_, _, numeric := numberRange(name)
	switch {
	case slices.Contains(plainKinds(), kind(name)):
		s.kind = kind(name)
	case numeric:
		s.kind, s.checks = kindNumber, []check{{name: name, at: c.At}}
	case name == "enum" || name == "nativeEnum":
		return l.distribute(c, 0, func(members value.Value) value.Value { return enum(s, name, members) })
	case name == "literal":
		s.kind, s.argument, s.list = kindLiteral, c.Arg(0), listOf(c.At, c.Arg(0))
		if _, several := s.argument.(*value.Array); several && s.release >= zod4 {
			s.list = readList(s.argument, c.At)
		}
	case name == "custom" || name == "instanceof":
		return l.custom(s, name, c)
	case name == "stringbool":
		s.kind, s.variant, s.inner, s.other = kindPipe, "codec", s.derive(kindString, c.At), s.derive(kindBoolean, c.At)
	case isFormat(strings.TrimPrefix(name, "iso.")) && name != "lowercase" && name != "uppercase":
		s.kind, s.checks = kindString, formatChecks(strings.TrimPrefix(name, "iso."), c)
		s.variant = formatClass(name)
	default:
		return nil
	}
	return s
}

func (l *library) custom(s *Schema, name string, c *call) value.Value {
	switch {
	case s.release >= zod4:
		s.kind = kindCustom
	case isUndefined(c.Arg(0)):
		s.kind = kindAny
	default:
		s.kind, s.variant, s.inner, s.argument = kindEffects, "refine", s.derive(kindAny, c.At), c.Arg(0)
		if name == "instanceof" {
			s.argument = interp.Func(func(*call) value.Value { return value.Bool{} })
		}
	}
	return s
}

func enum(blank *Schema, name string, members value.Value) value.Value {
	s := blank.derive(kindEnum, blank.at)
	object, isNative := members.(*value.Object)
	switch {
	case isNative && s.release < zod4 && name == "enum":
		return notA("list", members, s.at)
	case isNative:
		if s.argument, s.kept, s.list = object, object, enumValues(object); s.release < zod4 {
			s.kind = kindNativeEnum
		}
	case s.release < zod4:
		s.kept, s.list = members, readList(members, s.at)
		if _, isArray := members.(*value.Array); !isArray {
			s.kept = nil
		}
	default:
		s.list = readList(members, s.at)
		if s.list.items = asKeys(s.list.items); slices.Contains(memberTypes(s.list), "number") {
			return notA("list of strings", members, s.at)
		}
	}
	return s
}

func enumValues(object *value.Object) list {
	values := list{at: object.At, rest: object.Rest()}
	if object.Escaped() != nil {
		return values
	}
	for _, entry := range object.Entries() {
		// A numeric TypeScript enum also maps each number back to its name.
		if name, ok := entry.Value.(value.String); ok {
			if forward, _ := object.Lookup(name.Text); typeName(forward.Value) == "number" {
				continue
			}
		}
		values.items = append(values.items, value.Item{Value: entry.Value, If: entry.If})
	}
	return values
}

// asKeys orders members as the keys of an object are: each once, and whole numbers first.
func asKeys(items []value.Item) []value.Item {
	var keys []value.Item
	place := map[string]int{}
	for _, item := range items {
		if text, ok := item.Value.(value.String); ok {
			if i, seen := place[text.Text]; seen {
				if item.If == nil {
					keys[i].If = nil
				}
				continue
			}
			place[text.Text] = len(keys)
		}
		keys = append(keys, item)
	}
	index := func(item value.Item) uint64 {
		text, _ := item.Value.(value.String)
		if n, err := strconv.ParseUint(text.Text, 10, 32); err == nil && strconv.FormatUint(n, 10) == text.Text {
			return n
		}
		return 1 << 32
	}
	slices.SortStableFunc(keys, func(a, b value.Item) int { return cmp.Compare(index(a), index(b)) })
	return keys
}

func (l *library) container(s *Schema, name string, c *call) value.Value {
	first, second := c.Arg(0), c.Arg(1)
	switch name {
	case "object", "strictObject", "looseObject":
		return l.distribute(c, 0, func(shape value.Value) value.Value {
			object := l.object(s, shape, c.At)
			if name != "object" {
				object.variant = strings.TrimSuffix(name, "Object")
			}
			return object
		})
	case "array", "set", "promise":
		s.kind, s.inner = kind(name), first
	case "union", "xor", "tuple":
		return l.distribute(c, 0, func(parts value.Value) value.Value { return listed(s, name, parts, second) })
	case "discriminatedUnion":
		return l.distribute(c, 1, func(parts value.Value) value.Value { return listed(s, name, parts, nil) })
	case "intersection":
		s.kind, s.inner, s.other = kindIntersection, first, second
	case "pipe", "codec":
		s.kind, s.variant, s.inner, s.other = kindPipe, name, first, second
	case "map":
		s.kind, s.other, s.inner = kindMap, first, second
	case "record", "partialRecord":
		s.kind, s.variant, s.other, s.inner = kindRecord, name, first, second
		if !mayBeSchema(second) {
			s.other, s.inner = s.derive(kindString, c.At), first
		}
	case "lazy", "transform":
		s.kind, s.argument = kind(name), first
	case "preprocess":
		s.kind, s.variant, s.argument, s.inner = kindEffects, name, first, second
		if s.release >= zod4 {
			s.kind, s.inner, s.other = kindPipe, s.transform(first, c.At), second
		}
	case "json":
		return jsonValue(s)
	default:
		return nil
	}
	return s
}

func mayBeSchema(v value.Value) bool {
	switch value.Options(v)[0].(type) {
	case *Schema, *value.Unknown:
		return true
	}
	return false
}

func listed(blank *Schema, name string, parts, rest value.Value) *Schema {
	s := blank.derive(kindUnion, blank.at)
	s.variant, s.list = name, readList(parts, s.at)
	if array, ok := parts.(*value.Array); ok {
		s.kept = array
	}
	if name == "tuple" {
		if s.kind = kindTuple; s.release >= zod4 && mayBeSchema(rest) {
			s.other = rest
		}
	}
	return s
}

func (l *library) object(like *Schema, shape value.Value, at source.Span) *Schema {
	s := like.derive(kindObject, at)
	object, ok := shape.(*value.Object)
	switch {
	case isUndefined(shape):
		object = l.heap.NewObject(at)
	case !ok:
		object = l.newShape(at, nil, notA("shape", shape, at))
	case object.Escaped() != nil:
		object = l.newShape(object.At, nil, object.Escaped())
	}
	s.shape = object
	return s
}

func (s *Schema) transform(function value.Value, at source.Span) *Schema {
	t := s.derive(kindTransform, at)
	t.argument = function
	return t
}

// jsonValue returns z.json(), which is a union that holds itself.
func jsonValue(s *Schema) *Schema {
	leaf := func(k kind) *Schema { return s.derive(k, s.at) }
	array, record, union := leaf(kindArray), leaf(kindRecord), leaf(kindUnion)
	array.inner, record.inner, record.other = s, s, leaf(kindString)
	union.list = listOf(s.at, leaf(kindString), leaf(kindNumber), leaf(kindBoolean), leaf(kindNull), array, record)
	s.kind, s.argument = kindLazy, union
	return s
}

// fromMethod calls a function that is a method of its first argument, as z.optional and most of zod/mini are.
func (l *library) fromMethod(blank *Schema, name string, c *call) value.Value {
	return l.distribute(c, 0, func(first value.Value) value.Value {
		if s, ok := first.(*Schema); ok {
			if run := l.method(s, strings.TrimPrefix(name, "_")); run != nil {
				return run(&call{M: c.M, At: c.At, Args: c.Args[1:], Rest: c.Rest})
			}
		}
		if unknown, ok := first.(*value.Unknown); ok {
			return unknown
		}
		return value.Unknownf(blank.at, "z.%s is not modelled", name)
	})
}
