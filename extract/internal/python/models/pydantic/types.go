package pydantic

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models/builtin"
	"audit/internal/jsontree"
	"audit/internal/lang/pysource"
)

// schema returns a new dict that describes a type, or a choice of such dicts.
func (g *generator) schema(t Value) Value {
	spent := g.Heap.Budget.Enter(g.At)
	defer g.Heap.Budget.Leave()
	if spent != nil {
		return g.unresolved(spent)
	}
	switch t := t.(type) {
	case *value.Choice:
		return g.MapOptions(t, g.schema)
	case *value.Unknown:
		return g.installed(t)
	case value.Null:
		return g.typed("null")
	case value.String:
		return g.schema(g.ResolveType(t, g.scope))
	case *interp.Class:
		return g.generic(t, nil)
	case *interp.Alias:
		return g.generic(t.Origin, t)
	case *interp.Instance:
		switch {
		case g.bindings[t] != nil:
			return g.schema(g.bindings[t])
		case isA(t, "TypeVar"):
			return g.schema(g.GetAttr(t, "stands_for"))
		case isA(t, "_LazyAlias"):
			name, _ := g.GetAttr(t, "__name__").(value.String)
			return g.define(definition{of: t}, name.Text, func() Value { return g.schema(g.GetAttr(t, "__value__")) })
		}
	}
	return g.unresolved(g.Unknownf("this annotation is no type"))
}

// formats gives the string format of each type from a library that is no more than that.
const formats = " datetime.datetime date-time datetime.date date datetime.time time datetime.timedelta duration uuid.UUID uuid" +
	" ipaddress.IPv4Address ipv4 ipaddress.IPv6Address ipv6 pydantic.EmailStr email pydantic.AnyUrl uri pydantic.AnyHttpUrl uri" +
	" pydantic.HttpUrl uri pydantic.SecretStr password pydantic.UUID4 uuid4 pydantic.AwareDatetime date-time pydantic.NaiveDatetime date-time" +
	" pydantic.FilePath file-path pydantic.DirectoryPath directory-path pydantic.IPvAnyAddress ipvanyaddress "

// installed describes a type that comes from an installed package.
func (g *generator) installed(t *value.Unknown) Value {
	origin := g.Origin(t)
	name := g.Package(t) + origin[max(strings.LastIndexByte(origin, '.'), 0):]
	if name == "decimal.Decimal" {
		text := g.typed("string")
		if !g.version.Before(pysource.Version{2, 12}) {
			g.set(text, "pattern", g.Str(`^(?!^[-+.]*$)[+-]?0*\d*\.?\d*$`))
		}
		if g.isOutput {
			return text
		}
		return g.with("anyOf", g.List(g.typed("number"), text))
	}
	_, after, found := strings.Cut(formats, " "+name+" ")
	if !found || !strings.Contains(name, ".") {
		if origin != "" {
			return g.unresolved(t.MovedTo(g.At))
		}
		return g.unresolved(t)
	}
	format, _, _ := strings.Cut(after, " ")
	schema := g.formatted(format)
	switch format {
	case "password":
		g.set(schema, "writeOnly", g.Bool(true, nil))
	case "uri":
		if g.set(schema, "minLength", g.Int(1)); name == "pydantic.HttpUrl" {
			g.set(schema, "maxLength", g.Int(2083))
		}
	}
	return schema
}

func (g *generator) formatted(format string) *value.Object {
	schema := g.typed("string")
	g.set(schema, "format", g.Str(format))
	return schema
}

// generic describes a class, with the arguments of an alias if there is one.
func (g *generator) generic(class *interp.Class, alias *interp.Alias) Value {
	args, t := g.Tuple(), &g.Types
	if alias != nil && alias.Args != nil {
		args = alias.Args
	}
	if like, ok := g.Read(class.Attrs, "__like__").(*interp.Class); ok {
		class = like
	}
	switch class {
	case t.Union:
		return g.union(args)
	case t.Literal:
		return g.literal(args.Items(), args.Rest(), true)
	case t.Annotated:
		f := g.newField(g.Str(""), alias, nil)
		return g.describe(&f)
	case t.List, t.Set, t.FrozenSet, t.Tuple, t.Dict:
		if unknown := args.Inexact(); unknown != nil {
			return g.unresolved(unknown)
		}
		return g.container(class, args.Items(), alias != nil && alias.Args != nil)
	case t.Bytes:
		return g.formatted("binary")
	case t.Object:
		return g.Dict()
	}
	if name, ok := map[*interp.Class]string{t.Str: "string", t.Int: "integer", t.Float: "number", t.Bool: "boolean", t.None: "null"}[class]; ok {
		return g.typed(name)
	}
	switch fixed := g.Read(class.Attrs, "__json_schema__"); {
	case !interp.IsAbsent(fixed):
		return builtin.DeepCopy(g.Machine, fixed)
	case class.IsModel && class.Name.Text == "Any":
		return g.Dict()
	case class.IsModel && slices.Contains([]string{"Required", "NotRequired", "ReadOnly", "Final"}, class.Name.Text) && len(args.Items()) == 1:
		return g.schema(args.Items()[0].Value)
	}
	return g.declared(class, alias)
}

func (g *generator) container(class *interp.Class, args []value.Item, hasArgs bool) Value {
	arg := func(i int) Value {
		if i < len(args) {
			return g.schema(args[i].Value)
		}
		return g.Dict()
	}
	if class == g.Types.Dict {
		return g.mapping(arg(0), arg(1))
	}
	schema := g.typed("array")
	if class == g.Types.Tuple && hasArgs && (len(args) != 2 || !value.Same(args[1].Value, interp.Ellipsis{})) {
		parts := g.List()
		for i := range args {
			parts.Append(g.Heap, value.Item{Value: arg(i)})
			g.set(schema, "prefixItems", parts)
		}
		g.set(schema, "minItems", g.Int(len(args)))
		g.set(schema, "maxItems", g.Int(len(args)))
		return schema
	}
	if g.set(schema, "items", arg(0)); class == g.Types.Set || class == g.Types.FrozenSet {
		g.set(schema, "uniqueItems", g.Bool(true, nil))
	}
	return schema
}

func (g *generator) mapping(keys, values Value) Value {
	schema := g.typed("object")
	if object, ok := values.(*value.Object); !ok || len(object.Entries()) > 0 || object.Rest() != nil {
		g.set(schema, "additionalProperties", values)
	} else if !g.version.Before(pysource.Version{2, 11}) {
		g.set(schema, "additionalProperties", g.Bool(true, nil))
	}
	each(keys, func(keys *value.Object) {
		isText := value.Same(g.Read(keys, "type"), g.Str("string"))
		keys.Delete(g.Heap, "type")
		switch {
		case !interp.IsAbsent(g.Read(keys, "pattern")):
			schema.Open(g.Heap, g.Unknownf("keys with a pattern are not modelled"))
		case isText && len(keys.Entries()) > 0, !interp.IsAbsent(g.Read(keys, "$ref")):
			g.set(schema, "propertyNames", keys)
		}
	})
	return schema
}

// union flattens its members, drops repeats, and puts null last.
func (g *generator) union(args *value.Array) Value {
	var members []value.Item
	var written []*jsontree.Node
	rest, items := args.Rest(), slices.Clone(args.Items())
	if i := slices.IndexFunc(items, func(item value.Item) bool { return item.Value == Value(g.Types.None) }); i >= 0 {
		items = append(slices.Delete(items, i, i+1), args.Items()[i])
	}
	for _, item := range items {
		if alias, ok := item.Value.(*interp.Alias); ok && alias.Origin == g.Types.Annotated &&
			slices.ContainsFunc(alias.Args.Items(), func(extra value.Item) bool { return isA(extra.Value, "SkipJsonSchema") }) {
			continue
		}
		parts := []value.Item{{Value: g.schema(item.Value), If: item.If}}
		if object, ok := parts[0].Value.(*value.Object); ok && len(object.Entries()) == 1 && item.If == nil {
			if inner, ok := g.Read(object, "anyOf").(*value.Array); ok && inner.Rest() == nil {
				parts = inner.Items()
			}
		}
		for _, part := range parts {
			if node := value.Export(part.Value); !slices.ContainsFunc(written, func(other *jsontree.Node) bool { return jsontree.Equal(node, other) }) {
				members, written = append(members, part), append(written, node)
			}
		}
	}
	if len(members) == 1 && rest == nil {
		return members[0].Value
	}
	return g.with("anyOf", g.Sequence(g.Types.List, members, rest))
}

// literal describes some values. One alone is a const, if mayBeConst.
func (g *generator) literal(items []value.Item, rest *value.Unknown, mayBeConst bool) *value.Object {
	values, kinds := g.Sequence(g.Types.List, nil, rest), map[string]bool{}
	t := &g.Types
	names := map[*interp.Class]string{t.Str: "string", t.Int: "integer", t.Float: "number", t.Bool: "boolean", t.None: "null", t.List: "array"}
	for _, item := range items {
		v := g.jsonable(item.Value)
		if values.Append(g.Heap, value.Item{Value: v, If: item.If}); value.UnknownOf(v) == nil {
			kinds[names[g.TypeOf(v)]] = true
		}
	}
	schema := g.with("enum", values)
	if mayBeConst && len(items) == 1 && values.Inexact() == nil {
		if schema = g.with("const", values.Items()[0].Value); g.version.Before(pysource.Version{2, 10}) {
			g.set(schema, "enum", values)
		}
	}
	for kind := range kinds {
		if len(kinds) == 1 && kind != "" {
			g.set(schema, "type", g.Str(kind))
		}
	}
	return schema
}
