package discover

import (
	"maps"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/extract/internal/typescript/models/sdk"
)

// A gatherer finds the tools in values.
type gatherer struct {
	m       *interp.Machine
	definer sdk.Definer
	// definitions holds the definition of each tool met, so that one tool on two branches stays one.
	definitions map[*value.Object]*value.Object
	// overridden holds the condition on which each tool has its default name.
	overridden map[*value.Object]*value.Unknown
	// earlier holds the tools of the values before the present one.
	earlier map[*value.Object]*value.Object
}

func newGatherer(m *interp.Machine) *gatherer {
	return &gatherer{m: m, definitions: map[*value.Object]*value.Object{}, overridden: map[*value.Object]*value.Unknown{}}
}

// add appends the tools in a value: a tool, a container of tools, or a function that returns either.
func (g *gatherer) add(into *value.Array, v value.Value) {
	g.earlier = maps.Clone(g.definitions)
	g.gather(into, v, 0)
}

func (g *gatherer) gather(into *value.Array, v value.Value, depth int) {
	const maxDepth = 6
	m := g.m
	m.Each(m.Await(v, v.Span()), func(v value.Value) value.Value {
		var parts []value.Item
		var rest *value.Unknown
		switch object, _ := v.(*value.Object); {
		case depth > maxDepth:
			rest = value.Unknownf(v.Span(), "this nests too deeply to be a list of tools")
		case interp.IsNullish(v), g.earlier[object] != nil:
		case object != nil && object.Escaped() == nil && isTool(object):
			if g.definitions[object] == nil {
				g.definitions[object] = g.definer.Definition(m, object)
				g.overridden[object] = sdk.UseDefaultName(m, g.definitions[object])
			}
			into.Append(m.Heap, value.Item{Value: g.definitions[object], If: g.overridden[object]})
		default:
			parts, rest = partsOf(m, v, depth)
		}
		for _, part := range slices.Clone(parts) {
			m.When(part.If, func() { g.gather(into, part.Value, depth+1) })
		}
		if rest != nil {
			into.Open(m.Heap, rest)
		}
		return v
	})
}

func partsOf(m *interp.Machine, v value.Value, depth int) (parts []value.Item, rest *value.Unknown) {
	if collection, ok := m.Base(v).(*builtin.Collection); ok {
		return collection.Values()
	}
	switch v := v.(type) {
	case *value.Array, *value.Unknown:
		return m.Items(v, v.Span())
	case *interp.Function:
		if v.IsClass() {
			break
		}
		arguments := value.Unknownf(v.Span(), "it depends on the arguments of this function")
		return []value.Item{{Value: m.Apply(v, m.UnknownCall(v, arguments))}}, nil
	case *value.Object, *interp.Module:
		entries, rest := m.Entries(v)
		for _, entry := range entries {
			if entry.Key.Text == "tools" && depth < 2 { // a tools/list result
				return []value.Item{{Value: entry.Value, If: entry.If}}, nil
			}
			parts = append(parts, value.Item{Value: named(m, entry), If: entry.If})
		}
		return parts, rest
	}
	return nil, value.Unknownf(v.Span(), "this is not a tool: it has no name and no inputSchema")
}

// named gives a tool without a name the key that it has in a record.
func named(m *interp.Machine, entry value.Entry) value.Value {
	object, ok := entry.Value.(*value.Object)
	if !ok || object.Escaped() != nil || has(object, "name") || !has(object, "inputSchema") {
		return entry.Value
	}
	tool := m.Heap.NewObject(entry.Key.At)
	m.Assign(tool, object.Entries(), object.Rest())
	tool.Set(m.Heap, value.String{Text: "name", At: entry.Key.At}, entry.Key)
	return tool
}

// has reports whether an object is known to have a member, of its own or of its class.
func has(object *value.Object, key string) bool {
	if _, own := object.Lookup(key); own {
		return true
	}
	prototype, inherits := object.Tag.(*value.Object)
	return inherits && has(prototype, key)
}

func isTool(object *value.Object) bool {
	if has(object, "inputSchema") || has(object, "name") && has(object, "description") {
		return true
	}
	name, named := object.Lookup("name")
	_, nested := name.Value.(*value.Object)
	return named && !nested
}
