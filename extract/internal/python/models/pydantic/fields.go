package pydantic

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models/builtin"
)

// A field is a type with all that Field, Annotated and a default say about it.
type field struct {
	name       value.String
	annotation Value
	// info holds the merged arguments of Field.
	info *value.Object
	// extras is the rest of what Annotated lists.
	extras    []Value
	condition *value.Unknown
	scope     *interp.Scope
	// isOptional is set for a key that a TypedDict does not require.
	isOptional bool
}

// newField merges an annotation with what is assigned to it, which may be nil.
func (g *generator) newField(name value.String, annotation, assigned Value) field {
	f := field{name: name, annotation: annotation, info: g.Dict(), scope: g.scope}
	if _, isText := annotation.(value.String); isText {
		f.annotation = g.ResolveType(annotation, g.scope)
	}
	if alias, ok := f.annotation.(*interp.Alias); ok && alias.Origin == g.Types.Annotated && len(alias.Args.Items()) > 0 {
		f.annotation = alias.Args.Items()[0].Value
		for _, extra := range alias.Args.Items()[1:] {
			g.When(extra.If, func() {
				g.Each(extra.Value, func(extra Value) Value {
					if !g.addInfo(&f, extra) {
						f.extras = append(f.extras, extra)
					}
					return extra
				})
			})
		}
	}
	if assigned != nil {
		g.Each(assigned, func(assigned Value) Value { g.addDefault(&f, assigned); return assigned })
	}
	return f
}

func (g *generator) addInfo(f *field, v Value) bool {
	info, ok := v.(*interp.Instance)
	if !ok || !isA(v, "FieldInfo") {
		return false
	}
	for _, entry := range info.Attrs.Entries() {
		switch key := entry.Key.Text; {
		case key == "annotation":
		case key == "metadata":
			extras, _ := g.Values(entry.Value)
			f.extras = append(f.extras, extras...)
		case key == "default":
			g.When(entry.If, func() { g.addDefault(f, entry.Value) })
		case !interp.IsNone(entry.Value):
			f.info.Put(g.Heap, entry)
		}
	}
	if rest := info.Attrs.Rest(); rest != nil {
		f.info.Open(g.Heap, rest)
	}
	return true
}

func (g *generator) addDefault(f *field, v Value) {
	unknown, _ := v.(*value.Unknown)
	origin := g.Origin(unknown)
	last := origin[strings.LastIndexByte(origin, '.')+1:]
	switch {
	case interp.IsAbsent(v), isA(v, "Sentinel"), value.Same(v, interp.Ellipsis{}), g.addInfo(f, v):
	case slices.Contains([]string{"Field()", "Query()", "Body()", "Param()"}, last):
		f.info.Open(g.Heap, value.Because(g.At, "this may be a Field, and ", unknown))
	default:
		g.Put(f.info, "default", v)
	}
}

// get returns an argument of Field, or value.Undefined.
func (g *generator) get(f *field, key string) Value {
	entry, found := f.info.Lookup(key)
	if found && entry.If == nil {
		return entry.Value
	}
	return g.Heap.Either(entry.Value, value.Undefined{}, entry.If)
}

// constraints gives the keyword for each bound of a number.
var constraints = [...][2]string{{"gt", "exclusiveMinimum"}, {"ge", "minimum"}, {"lt", "exclusiveMaximum"}, {"le", "maximum"}, {"multiple_of", "multipleOf"}}

// fieldArguments are those that Field knows. Any other goes into the schema as it is.
const fieldArguments = " default default_factory alias alias_priority validation_alias serialization_alias title field_title_generator description" +
	" examples exclude exclude_if include discriminator deprecated json_schema_extra frozen validate_default repr init init_var kw_only pattern" +
	" strict coerce_numbers_to_str gt ge lt le multiple_of allow_inf_nan max_digits decimal_places min_length max_length min_items max_items" +
	" union_mode fail_fast strip_whitespace to_upper to_lower allow_mutation "

// describe returns the schema of a field's type, with its constraints and annotations.
func (g *generator) describe(f *field) Value {
	schema := g.schema(f.annotation)
	each(schema, func(schema *value.Object) {
		target := schema
		// The constraints of an optional type go to the branch that is not null.
		if members, ok := g.Read(schema, "anyOf").(*value.Array); ok && g.isNullable(members) {
			others := members.Items()[:len(members.Items())-1]
			if target, _ = others[0].Value.(*value.Object); len(others) > 1 {
				target = g.with("anyOf", g.Sequence(g.Types.List, others, nil))
				if g.constrain(target, f); len(target.Entries()) > 1 {
					g.set(schema, "anyOf", g.List(target, g.typed("null")))
				}
			}
		}
		g.constrain(cmp.Or(target, schema), f)
		if name, ok := g.get(f, "discriminator").(value.String); ok {
			g.discriminate(schema, name)
		}
	})
	for _, extra := range f.extras {
		switch unknown, _ := extra.(*value.Unknown); {
		case isA(extra, "WithJsonSchema"):
			if mode, limited := g.GetAttr(extra, "mode").(value.String); !limited || g.isOutput == (mode.Text == "serialization") {
				schema = g.Call(g.Types.Dict, builtin.DeepCopy(g.Machine, g.GetAttr(extra, "json_schema")))
			}
		case unknown != nil && g.Origin(unknown) != "" && !strings.HasSuffix(g.Origin(unknown), "Serializer()"):
			each(schema, func(schema *value.Object) { schema.Open(g.Heap, unknown) })
		case unknown == nil && g.hasHook(extra):
			return g.unresolved(g.Unknownf("a type that makes its own schema is not evaluated"))
		}
	}
	g.titled(schema, g.get(f, "title"))
	g.set(schema, "description", g.get(f, "description"))
	g.set(schema, "examples", g.jsonable(g.get(f, "examples")))
	if truth, _ := g.Truth(g.get(f, "deprecated")); truth {
		g.set(schema, "deprecated", g.Bool(true, nil))
	}
	if entry, found := f.info.Lookup("default"); found {
		entry.Value = g.jsonable(entry.Value)
		each(schema, func(schema *value.Object) { schema.Put(g.Heap, entry) })
	}
	for _, entry := range f.info.Entries() {
		if !strings.Contains(fieldArguments, " "+entry.Key.Text+" ") {
			g.set(schema, entry.Key.Text, g.jsonable(g.get(f, entry.Key.Text)))
		}
	}
	g.addExtra(schema, g.get(f, "json_schema_extra"))
	if rest := f.info.Rest(); rest != nil {
		each(schema, func(schema *value.Object) { schema.Open(g.Heap, rest) })
	}
	return schema
}

func (g *generator) isNullable(members *value.Array) bool {
	items := members.Items()
	return len(items) > 1 && g.isNull(items[len(items)-1].Value)
}

func (g *generator) isNull(schema Value) bool {
	object, ok := schema.(*value.Object)
	return ok && value.Same(g.Read(object, "type"), g.Str("null"))
}

func (g *generator) hasHook(v Value) bool {
	return slices.ContainsFunc([]string{"__get_pydantic_json_schema__", "__get_pydantic_core_schema__"}, func(name string) bool {
		return !value.IsScalar(v) && !interp.IsAbsent(g.Attr(v, name))
	})
}

// addExtra applies json_schema_extra, which is a dict or a function.
func (g *generator) addExtra(schema, extra Value, args ...Value) {
	g.Each(extra, func(extra Value) Value {
		each(schema, func(schema *value.Object) {
			switch extra := extra.(type) {
			case *value.Object, *value.Unknown:
				g.Update(schema, builtin.DeepCopy(g.Machine, extra))
			case *interp.Function:
				g.Call(extra, append([]Value{schema}, args...)[:min(max(len(extra.Params), 1), 1+len(args))]...)
			case *interp.Method, *interp.Instance:
				g.Call(extra, schema)
			}
		})
		return extra
	})
}

func (g *generator) constrain(schema *value.Object, f *field) {
	kind, _ := g.Read(schema, "type").(value.String)
	for _, constraint := range constraints {
		keyword := constraint[1]
		if kind.Text != "integer" && kind.Text != "number" {
			keyword = constraint[0] // pydantic knows no keyword then, and writes its own name
		}
		g.set(schema, keyword, g.get(f, constraint[0]))
	}
	unit := cmp.Or(map[string]string{"array": "Items", "object": "Properties"}[kind.Text], "Length")
	for _, bound := range []string{"min", "max"} {
		g.set(schema, bound+unit, g.get(f, bound+"_items"))
		g.set(schema, bound+unit, g.get(f, bound+"_length"))
	}
	if pattern := g.get(f, "pattern"); isA(pattern, "Pattern") {
		g.set(schema, "pattern", g.GetAttr(pattern, "pattern"))
	} else if kind.Text == "string" {
		g.set(schema, "pattern", pattern)
	}
}

// discriminate turns a union of models into a oneOf.
func (g *generator) discriminate(schema *value.Object, property value.String) {
	members, ok := g.Read(schema, "anyOf").(*value.Array)
	if !ok {
		return
	}
	models, mapping := slices.DeleteFunc(slices.Clone(members.Items()), func(item value.Item) bool { return g.isNull(item.Value) }), g.Dict()
	for _, model := range models {
		ref, _ := g.CallMethod(model.Value, "get", g.Str("$ref")).(value.String)
		definition := g.Read(g.definitions, strings.TrimPrefix(ref.Text, refPrefix))
		if g.inlines {
			definition, ref = model.Value, g.Str(refPrefix+g.inlined[model.Value])
		}
		tag := value.Export(definition).Get("properties", property.Text)
		for _, node := range append(tag.Get("enum").Elements(), tag.Get("const")) {
			if node != nil {
				g.Put(mapping, node.Text, ref)
			}
		}
	}
	discriminator, target := g.with("propertyName", property), schema
	if len(mapping.Entries()) > 0 {
		g.set(discriminator, "mapping", mapping)
	}
	if schema.Delete(g.Heap, "anyOf"); len(models) < len(members.Items()) {
		target = g.Dict()
		g.set(schema, "anyOf", g.List(target, g.typed("null")))
	}
	g.set(target, "oneOf", g.Sequence(g.Types.List, models, members.Rest()))
	g.set(target, "discriminator", discriminator)
}

// object describes some fields, and perhaps more.
func (g *generator) object(fields []field, rest *value.Unknown) *value.Object {
	properties, required, at := g.Dict(), g.List(), g.At
	for _, f := range fields {
		excluded, _ := g.Truth(g.get(&f, "exclude"))
		if excluded && g.isOutput || slices.ContainsFunc(f.extras, func(v Value) bool { return isA(v, "SkipJsonSchema") }) {
			continue
		}
		g.At, g.scope = f.name.At.Or(at), f.scope
		key, known := g.keyOf(&f).(value.String)
		if !known {
			rest = g.Unknownf("the alias of this field is not known")
			continue
		}
		key.At = key.At.Or(g.At)
		schema := g.describe(&f)
		each(schema, func(schema *value.Object) {
			if _, titled := schema.Lookup("title"); !titled && !g.isReference(schema) {
				g.titled(schema, g.Str(strings.TrimSpace(strings.ReplaceAll(builtin.Title(key.Text), "_", " "))))
			}
		})
		properties.Put(g.Heap, value.Entry{Key: key, Value: schema, If: f.condition})
		hasDefault, unknown := interp.IsPresent(g.Or(g.get(&f, "default"), func() Value { return g.get(&f, "default_factory") }))
		if !hasDefault && !f.isOptional {
			required.Append(g.Heap, value.Item{Value: key, If: cmp.Or(f.condition, unknown, f.info.Rest())})
		}
	}
	g.At = at
	schema := g.typed("object")
	if g.set(schema, "properties", properties); rest != nil {
		properties.Open(g.Heap, rest)
		required.Open(g.Heap, rest)
	}
	if len(required.Items()) > 0 || rest != nil {
		g.set(schema, "required", required)
	}
	return schema
}

func (g *generator) isReference(schema *value.Object) bool {
	if members, ok := g.Read(schema, "anyOf").(*value.Array); ok && len(members.Items()) == 2 && g.isNullable(members) {
		schema, _ = members.Items()[0].Value.(*value.Object)
	}
	return schema != nil && !interp.IsAbsent(g.Read(schema, "$ref"))
}

// keyOf returns the name that a field has in JSON.
func (g *generator) keyOf(f *field) Value {
	if !g.usesAliases {
		return f.name
	}
	specific := "validation_alias"
	if g.isOutput {
		specific = "serialization_alias"
	}
	alias := g.Or(g.get(f, specific), func() Value { return g.get(f, "alias") })
	if isA(alias, "AliasChoices") {
		if g.isCall && len(g.open) == 0 {
			return f.name
		}
		alias = g.GetItem(g.GetAttr(alias, "choices"), g.Int(0))
	}
	return g.Or(alias, func() Value {
		generate := g.option("alias_generator")
		if isA(generate, "AliasGenerator") {
			generate = g.GetAttr(generate, specific)
		}
		if interp.IsNone(generate) {
			return f.name
		}
		return g.Call(generate, f.name)
	})
}

// option returns a setting of the model that is being described, or None.
func (g *generator) option(name string) Value { return g.CallMethod(g.config, "get", g.Str(name)) }
