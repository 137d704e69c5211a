package pydantic

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models/builtin"
)

// declared describes a class that is written in Python: an enum, a model, a dataclass or a TypedDict.
func (g *generator) declared(class *interp.Class, alias *interp.Alias) Value {
	var describe func(*interp.Class) Value
	switch {
	case g.hasHook(class):
		return g.unresolved(g.Unknownf("%s makes its own schema, which is not evaluated", class.Name.Text))
	case isA(class, "Enum"):
		describe = g.enum
	case isA(class, "BaseModel"):
		describe = g.model
	case isA(class, "TypedDict"):
		describe = g.typedDict
	case class.Unknown != nil:
		return g.unresolved(class.Unknown)
	case !interp.IsAbsent(g.Attr(class, "__dataclass_fields__")):
		describe = g.dataclass
	default:
		g.isUnsupported = g.isUnsupported || !class.Extends(g.Types.Tuple)
		return g.unresolved(g.Unknownf("no schema is known for the class %s", class.Name.Text))
	}
	d := definition{of: class}
	if alias != nil && !slices.ContainsFunc(g.open, func(open definition) bool { return open.of == d.of }) {
		d.use = alias
	}
	return g.define(d, class.Name.Text, func() Value {
		g.bind(class, alias)
		schema := describe(class)
		g.titled(schema, cmp.Or(value.Keep(g.option("title"), func(v Value) bool { return !interp.IsNone(v) }), Value(class.Name)))
		if doc, ok := g.Read(class.Attrs, "__doc__").(value.String); ok && !class.IsModel {
			g.set(schema, "description", value.String{Text: builtin.CleanDoc(doc.Text), At: doc.At})
		}
		if class.Unknown != nil {
			each(schema, func(schema *value.Object) { schema.Open(g.Heap, class.Unknown) })
		}
		return schema
	})
}

// bind notes what the type variables of a generic class and its bases stand for.
func (g *generator) bind(class *interp.Class, alias *interp.Alias) {
	outer := g.bindings
	g.bindings = map[Value]Value{}
	var uses []*interp.Alias
	if alias != nil {
		uses = append(uses, alias)
	}
	for _, ancestor := range class.MRO {
		uses = append(uses, g.genericBases(ancestor)...)
	}
	for _, use := range uses {
		var variables []value.Item
		for _, base := range g.genericBases(use.Origin) {
			if variables == nil || base.Origin.Name.Text == "Generic" {
				variables = slices.DeleteFunc(slices.Clone(base.Args.Items()), func(arg value.Item) bool { return !isA(arg.Value, "TypeVar") })
			}
		}
		for i := 0; use.Args != nil && i < min(len(variables), len(use.Args.Items())); i++ {
			arg := use.Args.Items()[i].Value
			if arg = cmp.Or(g.bindings[arg], outer[arg], arg); !isA(arg, "TypeVar") {
				g.bindings[variables[i].Value] = arg
			}
		}
	}
}

func (g *generator) genericBases(class *interp.Class) (aliases []*interp.Alias) {
	if bases, ok := g.Read(class.Attrs, "__orig_bases__").(*value.Array); ok {
		for _, base := range bases.Items() {
			if alias, ok := base.Value.(*interp.Alias); ok && alias.Args != nil {
				aliases = append(aliases, alias)
			}
		}
	}
	return aliases
}

func (g *generator) enum(class *interp.Class) Value {
	g.config = g.Dict()
	members, rest := g.Items(g.CallMethod(g.GetAttr(class, "__members__"), "values"))
	return g.literal(members, cmp.Or(rest, class.Unknown), false)
}

// annotated visits the annotations of a class and its ancestors, the most distant first.
func (g *generator) annotated(class *interp.Class, visit func(owner *interp.Class, entry value.Entry) *field) (fields []field, rest *value.Unknown) {
	for _, owner := range slices.Backward(class.MRO) {
		annotations := g.Read(owner.Attrs, "__annotations__")
		if interp.IsAbsent(annotations) {
			continue
		}
		entries, more := g.Entries(annotations)
		rest = cmp.Or(rest, more, owner.Attrs.Rest())
		for _, entry := range entries {
			g.scope = owner.Scope
			f := visit(owner, entry)
			if f == nil {
				continue
			}
			f.condition = entry.If
			if i := slices.IndexFunc(fields, func(old field) bool { return old.name.Text == f.name.Text }); i >= 0 {
				fields[i] = *f
			} else {
				fields = append(fields, *f)
			}
		}
	}
	return fields, cmp.Or(rest, class.Unknown)
}

func qualifier(annotation Value) string {
	if alias, ok := annotation.(*interp.Alias); ok {
		annotation = alias.Origin
	}
	if class, ok := annotation.(*interp.Class); ok && class.IsModel {
		return class.Name.Text
	}
	return ""
}

func (g *generator) modelFields(class *interp.Class) ([]field, *value.Unknown) {
	// Code that has asked for model_fields may have changed them.
	kept, _ := g.Read(class.Attrs, "__pydantic_fields__").(*value.Object)
	return g.annotated(class, func(owner *interp.Class, entry value.Entry) *field {
		f := g.newField(entry.Key, entry.Value, g.Read(owner.Attrs, entry.Key.Text))
		if kept != nil {
			if info, ok := g.Read(kept, entry.Key.Text).(*interp.Instance); ok {
				f = g.newField(entry.Key, g.GetAttr(info, "annotation"), info)
			}
		}
		if strings.HasPrefix(entry.Key.Text, "_") || entry.Key.Text == "model_config" || qualifier(f.annotation) == "ClassVar" {
			return nil
		}
		return &f
	})
}

// fieldInfos is model_fields.
func fieldInfos(m *interp.Machine, class *interp.Class) Value {
	if kept, ok := m.Read(class.Attrs, "__pydantic_fields__").(*value.Object); ok {
		return kept
	}
	fields, rest := (&generator{Machine: m}).modelFields(class)
	infos := m.Dict()
	for _, f := range fields {
		info := m.NewInstance(m.Model("pydantic", "FieldInfo").(*interp.Class))
		m.Update(info.Attrs, f.info)
		m.Put(info.Attrs, "annotation", f.annotation)
		m.Put(info.Attrs, "metadata", m.List(f.extras...))
		infos.Put(m.Heap, value.Entry{Key: f.name, Value: info, If: f.condition})
	}
	if rest != nil {
		infos.Open(m.Heap, rest)
	}
	return infos
}

func (g *generator) model(class *interp.Class) Value {
	g.config = g.GetAttr(class, "model_config")
	fields, rest := g.modelFields(class)
	if isA(class, "RootModel") && len(fields) == 1 {
		return g.describe(&fields[0])
	}
	for _, owner := range class.MRO {
		for _, entry := range owner.Attrs.Entries() {
			if hook, ok := entry.Value.(*interp.Instance); ok && isA(hook, "_Hook") && g.changesSchema(hook) {
				rest = value.Unknownf(entry.Key.At, "what %s does to the schema is not modelled", entry.Key.Text)
			}
		}
	}
	schema := g.configured(g.object(fields, rest))
	g.addExtra(schema, g.option("json_schema_extra"), class)
	return schema
}

func (g *generator) changesSchema(hook *interp.Instance) bool {
	kind, _ := g.Read(hook.Attrs, "kind").(value.String)
	if g.isOutput {
		return kind.Text == "serializer" || kind.Text == "computed"
	}
	return kind.Text == "field" && value.Same(g.Read(hook.Attrs, "mode"), g.Str("plain"))
}

// configured applies the settings of a model to its schema.
func (g *generator) configured(schema *value.Object) *value.Object {
	g.set(schema, "additionalProperties", g.MapOptions(g.option("extra"), func(extra Value) Value {
		text, _ := extra.(value.String)
		switch {
		case text.Text == "allow", text.Text == "forbid" && g.closesModels:
			return g.Bool(text.Text == "allow", nil)
		case value.UnknownOf(extra) != nil:
			return extra
		}
		return g.None()
	}))
	for _, name := range []string{"str_min_length", "str_max_length", "json_schema_serialization_defaults_required", "json_schema_mode_override"} {
		if truth, unknown := g.Truth(g.option(name)); truth || unknown != nil {
			schema.Open(g.Heap, g.Unknownf("the setting %s is not modelled", name))
		}
	}
	return schema
}

func (g *generator) useOwnConfig(class *interp.Class) {
	g.config = g.Or(g.Attr(class, "__pydantic_config__"), func() Value { return g.config })
}

func (g *generator) typedDict(class *interp.Class) Value {
	g.config = g.Dict()
	g.useOwnConfig(class)
	return g.configured(g.object(g.annotated(class, func(owner *interp.Class, entry value.Entry) *field {
		f := g.newField(entry.Key, entry.Value, nil)
		isTotal, _ := g.Truth(g.Read(owner.Attrs, "__total__"))
		name := qualifier(f.annotation)
		if alias, ok := f.annotation.(*interp.Alias); ok && (name == "Required" || name == "NotRequired") {
			inner := g.newField(entry.Key, g.GetItem(alias.Args, g.Int(0)), nil)
			g.Update(inner.info, f.info)
			f, isTotal = inner, name == "Required"
		}
		f.isOptional = !isTotal
		return &f
	})))
}

func (g *generator) dataclass(class *interp.Class) Value {
	g.config = g.Dict()
	g.useOwnConfig(class)
	declared := g.GetAttr(class, "__dataclass_fields__")
	return g.configured(g.object(g.annotated(class, func(owner *interp.Class, entry value.Entry) *field {
		info, ok := g.CallMethod(declared, "get", entry.Key).(*interp.Instance)
		if !ok || g.Read(info.Attrs, "owner") != Value(owner) {
			return nil
		}
		f := g.newField(entry.Key, entry.Value, g.Read(info.Attrs, "default"))
		if factory := g.Read(info.Attrs, "default_factory"); !isA(factory, "Sentinel") {
			g.Put(f.info, "default_factory", factory)
		}
		return &f
	})))
}
