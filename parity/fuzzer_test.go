package parity

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
)

type object = map[string]any

// A fuzzer makes schemas and values from a small vocabulary, so that they often meet.
type fuzzer struct{ *rand.Rand }

func pick[T any](f fuzzer, options ...T) T { return options[f.IntN(len(options))] }

func (f fuzzer) name() string { return pick(f, "a", "b", "k", "x1") }

func (f fuzzer) scalar() any {
	return pick[any](f, nil, true, false, -1.0, 0.0, 0.5, 1.0, 2.0, 3.0, 4.0, 6.0, "", "a", "b", "ab", "aaa", "v1", "latest")
}

func (f fuzzer) root() object {
	return object{"type": "object", "properties": object{"p": f.schema(3, true)}, "$defs": object{"d": f.schema(1, false)}}
}

func (f fuzzer) schema(depth int, refs bool) object {
	kind := f.IntN(5 + 6*min(depth, 1))
	types := [...]string{"string", "number", "integer", "", "", "array", "object", "object", "", "", ""}[kind]
	s := object{}
	if types != "" {
		if s["type"] = types; f.IntN(8) == 0 {
			s["type"] = []any{types, "null"}
		}
	}
	sub := func() any { return f.schema(depth-1, refs) }
	switch kind {
	case 3:
		s["enum"] = []any{f.scalar(), pick[any](f, "c", 7.0)}
	case 4:
		if s["const"] = pick[any](f, "latest", "a", -1.0); refs && f.IntN(2) == 0 {
			s = object{"$ref": "#/$defs/d"}
		}
	case 5:
		s["items"] = sub()
	case 6, 7:
		s["properties"] = object{f.name(): sub(), f.name(): sub()}
	case 8, 9:
		s[pick(f, "anyOf", "anyOf", "oneOf", "allOf")] = []any{sub(), sub()}
	case 10:
		variant := func(tag string) any {
			v := object{"type": "object", "properties": object{"k": object{"const": tag}, pick(f, "a", "b"): sub()}, "required": []any{"k"}}
			if f.IntN(2) == 0 {
				v["additionalProperties"] = false
			}
			return v
		}
		s[pick(f, "anyOf", "oneOf")] = []any{variant("a"), variant("b")}
	}
	for range f.IntN(3) {
		if types != "" {
			f.constrain(s, depth, refs)
		}
	}
	return s
}

// constrain sets a keyword that suits a schema's type.
func (f fuzzer) constrain(s object, depth int, refs bool) {
	sub := func() any { return f.schema(max(depth-1, 0), refs) }
	size, requires := float64(f.IntN(4)), object{"required": []any{f.name()}}
	types := s["type"]
	if list, ok := types.([]any); ok {
		types = list[0]
	}
	options := []object{{"not": sub()}, {"type": pick(f, "string", "integer", "object")}, {"enum": []any{"a", 1.0, nil}}}
	switch types {
	case "string":
		options = append(options, object{"minLength": size}, object{"maxLength": size}, object{"pattern": pick(f, "^a", "^a+$", "^v[0-9]", "b")})
	case "number", "integer":
		options = append(options, object{pick(f, "minimum", "exclusiveMinimum"): size}, object{pick(f, "maximum", "exclusiveMaximum"): size + 1}, object{"multipleOf": size + 1})
	case "array":
		options = append(options, object{"minItems": size}, object{"maxItems": size}, object{"uniqueItems": true}, object{"contains": sub()},
			object{"prefixItems": []any{sub()}}, object{"contains": sub(), "maxContains": size + 1}, object{"unevaluatedItems": false})
	case "object":
		options = append(options, requires, requires, object{"additionalProperties": pick[any](f, false, sub())}, object{"patternProperties": object{"^x": sub()}},
			object{pick(f, "minProperties", "maxProperties"): size}, object{"propertyNames": pick[any](f, object{"enum": []any{"a", f.name() + "b"}}, object{"maxLength": 1.0})},
			object{"dependentRequired": object{f.name(): []any{f.name()}}}, object{"dependentSchemas": object{f.name(): requires}}, object{"unevaluatedProperties": false},
			object{"if": requires, pick(f, "then", "else"): object{"properties": object{f.name(): sub()}}},
			object{pick(f, "anyOf", "oneOf"): []any{requires, object{"required": []any{f.name()}}}})
	}
	maps.Copy(s, pick(f, options...))
}

func clone(root object) (copied object) {
	text, _ := json.Marshal(root)
	_ = json.Unmarshal(text, &copied) // it was just written
	return copied
}

// parts returns the schemas below a root. Monotone leaves out those where accepting more may refuse more.
func parts(s object, monotone bool) (all []object) {
	add := func(value any) {
		if sub, ok := value.(object); ok {
			all = append(append(all, sub), parts(sub, monotone)...)
		}
	}
	for _, keyword := range sortedKeys(s) {
		if monotone && slices.Contains([]string{"not", "if", "oneOf", "contains", "$defs"}, keyword) {
			continue
		}
		switch value := s[keyword]; keyword {
		case "properties", "patternProperties", "dependentSchemas", "$defs":
			for _, name := range sortedKeys(value.(object)) {
				add(value.(object)[name])
			}
		case "anyOf", "oneOf", "allOf", "prefixItems":
			for _, item := range value.([]any) {
				add(item)
			}
		case "items", "additionalProperties", "propertyNames", "contains", "not", "if", "then", "else":
			add(value)
		}
	}
	return all
}

// mutate changes one part of a schema in any way.
func (f fuzzer) mutate(root object) object {
	root = clone(root)
	s := pick(f, parts(root, false)...)
	keyword := pick(f, sortedKeys(s)...)
	list, isList := s[keyword].([]any)
	switch choice := f.IntN(6); {
	case choice == 0:
		delete(s, keyword)
	case choice == 1:
		clear(s)
		maps.Copy(s, f.schema(1, false))
	case choice == 2 && s["anyOf"] != nil:
		s[pick(f, "oneOf", "allOf")] = s["anyOf"]
		delete(s, "anyOf")
	case choice <= 3 && isList && len(list) > 1:
		s[keyword] = list[1:]
	case choice == 4 && s["const"] != nil:
		s["const"] = pick[any](f, "newest", 0.0, "b")
	default:
		f.constrain(s, 1, false)
	}
	return root
}

// widen changes one part of a schema so that it accepts the same values, or more.
func (f fuzzer) widen(root object) object {
	root = clone(root)
	s := pick(f, parts(root, true)...)
	wrap := func(with func(inner object) object) {
		inner := maps.Clone(s)
		clear(s)
		maps.Copy(s, with(inner))
	}
	bound, isExclusive := s["exclusiveMinimum"].(float64)
	members, isEnum := s["enum"].([]any)
	switch choice := f.IntN(5); {
	case isExclusive && s["minimum"] == nil:
		if s["minimum"] = bound; s["type"] == "integer" {
			s["minimum"] = bound + 1
		}
		delete(s, "exclusiveMinimum")
	case isEnum && s["anyOf"] == nil && choice < 2:
		var constants []any
		for _, member := range append(members, "z") {
			constants = append(constants, object{"enum": []any{member}})
		}
		s["anyOf"] = constants
		delete(s, "enum")
	case s["const"] == "latest" && choice < 3:
		clear(s)
		maps.Copy(s, object{"type": "string", "minLength": 2.0, "pattern": "^l"})
	case s["oneOf"] != nil && s["anyOf"] == nil && choice < 3:
		s["anyOf"] = s["oneOf"]
		delete(s, "oneOf")
	case choice == 0:
		wrap(func(inner object) object { return object{"allOf": []any{inner}} })
	case choice == 1:
		wrap(func(inner object) object { return object{"anyOf": []any{f.schema(1, false), inner}} })
	default:
		for _, keyword := range sortedKeys(s) {
			loosens := slices.Contains([]string{"type", "enum", "required", "minimum", "maximum", "minLength", "maxLength", "pattern", "not",
				"multipleOf", "minItems", "maxItems", "uniqueItems", "propertyNames", "dependentRequired", "maxContains"}, keyword)
			if loosens && f.IntN(2) == 0 {
				delete(s, keyword)
			}
		}
	}
	return root
}

// near makes a value that a schema may well accept.
func (f fuzzer) near(root object, schema any, depth int) any {
	s, _ := schema.(object)
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		if branches, ok := s[keyword].([]any); ok && s["type"] == nil {
			return f.near(root, pick(f, branches...), depth)
		}
	}
	types := s["type"]
	if list, ok := types.([]any); ok {
		types = pick(f, list...)
	}
	if types == nil && f.IntN(4) == 0 {
		types = pick(f, "array", "object")
	}
	switch members, isEnum := s["enum"].([]any); {
	case s["$ref"] != nil:
		return f.near(root, root["$defs"].(object)["d"], depth)
	case s["const"] != nil:
		return s["const"]
	case isEnum:
		return pick(f, members...)
	case types == "array" && depth > 0:
		items := []any{}
		for range f.IntN(4) {
			items = append(items, f.near(root, s["items"], depth-1))
		}
		return items
	case types == "object" && depth > 0:
		properties, _ := s["properties"].(object)
		value := object{}
		for _, name := range append(sortedKeys(properties), f.name(), f.name()) {
			if f.IntN(3) > 0 {
				value[name] = f.near(root, properties[name], depth-1)
			}
		}
		return value
	}
	return f.scalar()
}
