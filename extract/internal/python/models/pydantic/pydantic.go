// Package pydantic makes the JSON Schemas that pydantic 2 makes of types. Its classes are modelled in Python.
package pydantic

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models/builtin"
	"audit/internal/lang/pysource"
)

// Value is short for the heap's value.
type Value = value.Value

// Install declares the intrinsics that make schemas, for a release of pydantic.
func Install(m *interp.Machine, version func() pysource.Version) {
	builtin.Natives{
		// fields_of(model) maps the names of a model's fields to their FieldInfo.
		"fields_of": interp.Pure(func(c *interp.Call) Value { return fieldInfos(m, c.Arg(0).(*interp.Class)) }).Run,
		// json_schema(type, **options) is the schema of a type. The options are those of a generator.
		"json_schema": func(c *interp.Call) Value {
			return generate(c, version(), func(g *generator) Value { return g.root(c.Arg(0)) })
		},
		// object_schema(title, {name: (type, default)}, **options) is that of a model with those fields.
		"object_schema": func(c *interp.Call) Value {
			entries, rest := m.Entries(c.Arg(1))
			return generate(c, version(), func(g *generator) Value {
				var fields []field
				for _, entry := range entries {
					f := g.newField(entry.Key, m.GetItem(entry.Value, m.Int(0)), m.GetItem(entry.Value, m.Int(1)))
					f.condition = entry.If
					fields = append(fields, f)
				}
				return g.titled(g.object(fields, rest), c.Arg(0))
			})
		},
	}.Declare(m, m.Intrinsics)
}

// A generator makes one schema, with its definitions.
type generator struct {
	*interp.Machine
	version pysource.Version
	// The options: see generate.
	hasTitles, inlines, isOutput, usesAliases, closesModels, isCall bool

	// scope is where forward references are looked up, and config is that of the model being described.
	scope  *interp.Scope
	config Value
	// bindings holds what the type variables of a generic model stand for.
	bindings map[Value]Value

	definitions *value.Object
	names       map[definition]string
	// inlined holds the names of the schemas that stand in the place of a reference.
	inlined     map[Value]string
	open        []definition
	isRecursive bool
	// isUnsupported is set once a type is met that pydantic has no schema for.
	isUnsupported bool
}

// A definition is a type that goes into $defs. A generic model has one for each use.
type definition struct{ of, use Value }

// generate runs a generator with the options of a call: titles, inline, mode, by_alias, forbid, call for the
// parameters of a function, and optional, which makes the result None for a type that has no schema.
func generate(c *interp.Call, version pysource.Version, build func(*generator) Value) Value {
	option := func(name string, fallback bool) bool {
		truth, _ := c.Truth(c.Named(len(c.Args), name, c.Bool(fallback, nil)))
		return truth
	}
	for inlines := option("inline", false); ; inlines = false {
		g := &generator{
			Machine: c.Machine, version: version, definitions: c.Dict(), names: map[definition]string{}, inlined: map[Value]string{}, config: c.Dict(),
			hasTitles: option("titles", true), inlines: inlines, usesAliases: option("by_alias", true),
			closesModels: option("forbid", true), isCall: option("call", false),
			isOutput: value.Same(c.Named(len(c.Args), "mode", c.None()), c.Str("serialization")),
		}
		schema := build(g)
		switch {
		case g.isUnsupported && option("optional", false):
			return c.None()
		case g.isRecursive && inlines:
			continue
		case len(g.definitions.Entries()) > 0:
			g.set(schema, "$defs", g.definitions)
		}
		return schema
	}
}

// root is schema, but with a model's own schema at the top unless it refers to itself.
func (g *generator) root(t Value) Value {
	return g.MapOptions(t, func(t Value) Value {
		schema := g.schema(t)
		if object, ok := schema.(*value.Object); ok && !g.isRecursive && len(object.Entries()) == 1 {
			if ref, ok := g.Read(object, "$ref").(value.String); ok {
				name := ref.Text[len(refPrefix):]
				schema = g.Read(g.definitions, name)
				g.definitions.Delete(g.Heap, name)
			}
		}
		return schema
	})
}

const refPrefix = "#/$defs/"

// define returns a reference to the schema of a named type, or the schema itself if those are inlined.
func (g *generator) define(d definition, name string, build func() Value) Value {
	isOpen := slices.Contains(g.open, d)
	g.isRecursive = g.isRecursive || isOpen
	if g.names[d] == "" && !isOpen {
		if !g.inlines {
			for !interp.IsAbsent(g.Read(g.definitions, name)) {
				name += "_"
			}
			g.names[d] = name
			g.Put(g.definitions, name, g.None())
		}
		at, scope, config, bindings := g.At, g.scope, g.config, g.bindings
		g.open, g.At = append(g.open, d), d.of.Span().Or(at)
		schema := build()
		g.open, g.At, g.scope, g.config, g.bindings = g.open[:len(g.open)-1], at, scope, config, bindings
		if g.inlines {
			g.inlined[schema] = name
			return schema
		}
		g.Put(g.definitions, name, schema)
	}
	return g.with("$ref", g.Str(refPrefix+g.names[d]))
}

// with returns a schema of one keyword.
func (g *generator) with(key string, v Value) *value.Object {
	schema := g.Dict()
	g.Put(schema, key, v)
	return schema
}

func (g *generator) typed(name string) *value.Object { return g.with("type", g.Str(name)) }

// unresolved returns a schema of which nothing is known yet.
func (g *generator) unresolved(unknown *value.Unknown) *value.Object {
	schema := g.Dict()
	schema.Open(g.Heap, unknown.MovedTo(cmp.Or(unknown.At, g.At)))
	return schema
}

// each visits the dicts that a schema may be.
func each(schema Value, visit func(*value.Object)) {
	for _, option := range value.Options(schema) {
		if object, ok := option.(*value.Object); ok {
			visit(object)
		}
	}
}

// set gives a schema a keyword, unless the value is None or absent. Where it only may be, the keyword is conditional.
func (g *generator) set(schema Value, key string, v Value) {
	given := value.Keep(v, func(option Value) bool { return !interp.IsNone(option) && !interp.IsAbsent(option) })
	if given == nil {
		return
	}
	entry := value.Entry{Key: value.String{Text: key, At: given.Span().Or(g.At)}, Value: given}
	if given != v {
		entry.If = value.UnknownOf(v)
	}
	each(schema, func(object *value.Object) { object.Put(g.Heap, entry) })
}

func (g *generator) titled(schema, title Value) Value {
	if g.hasTitles {
		g.set(schema, "title", title)
	}
	return schema
}

// isA reports whether a value is an instance of a class of the library, or a class that extends it.
func isA(v Value, name string) bool {
	class, _ := v.(*interp.Class)
	if instance, ok := v.(*interp.Instance); ok {
		class = instance.Class
	}
	return class != nil && slices.ContainsFunc(class.MRO, func(base *interp.Class) bool { return base.IsModel && base.Name.Text == name })
}

// jsonable returns a default or an example as JSON data.
func (g *generator) jsonable(v Value) Value {
	spent := g.Heap.Budget.Enter(g.At)
	defer g.Heap.Budget.Leave()
	if spent != nil {
		return spent
	}
	switch v := v.(type) {
	case *value.Choice:
		return g.MapOptions(v, g.jsonable)
	case *interp.Instance:
		if isA(v, "BaseModel") {
			return g.Unknownf("a model as a value is not evaluated")
		}
		return g.jsonable(v.JSON())
	case *value.Object:
		if !g.IsSet(v) {
			return builtin.DeepCopy(g.Machine, v)
		}
	case *value.Array:
	default:
		return v
	}
	items, rest := g.Items(v)
	list := g.Sequence(g.Types.List, nil, rest)
	for _, item := range items {
		list.Append(g.Heap, value.Item{Value: g.jsonable(item.Value), If: item.If})
	}
	return list
}
