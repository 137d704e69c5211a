package zod

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// maxNesting ends the conversion of a schema that makes new parts without end.
const maxNesting = 150

// A writer has what both converters need to build JSON Schema as values.
type writer struct {
	*library
	depth int
	// shapes holds the fields of each object schema, since zod runs a getter once.
	shapes map[*value.Object][]value.Entry
}

func (w *writer) fields(s *Schema) []value.Entry {
	if w.shapes == nil {
		w.shapes = map[*value.Object][]value.Entry{}
	}
	if w.shapes[s.shape] == nil {
		w.shapes[s.shape] = w.library.fields(s)
	}
	return w.shapes[s.shape]
}

// A node is a JSON object that is being written.
type node struct {
	heap *value.Heap
	*value.Object
}

func (l *library) node(at source.Span) node { return node{l.heap, l.heap.NewObject(at)} }

// set adds a keyword, unless v is nil. The key is placed where its value was written.
func (n node) set(key string, v value.Value) node {
	if v != nil {
		n.Set(n.heap, value.String{Text: key, At: v.Span().Or(n.At)}, v)
	}
	return n
}

func (n node) text(key, text string) node { return n.set(key, value.String{Text: text, At: n.At}) }

func (n node) flag(key string, on bool) node { return n.set(key, value.Bool{True: on, At: n.At}) }

func (n node) number(key string, f float64) node {
	return n.set(key, value.Number{Float: f, At: n.At})
}

// get returns a keyword's value, or nil.
func (n node) get(key string) value.Value {
	entry, _ := n.Lookup(key)
	return entry.Value
}

func (n node) remove(key string) { n.Delete(n.heap, key) }

// assign copies every keyword of another object.
func (n node) assign(from *value.Object) {
	for _, entry := range from.Entries() {
		n.Put(n.heap, entry)
	}
	if rest := from.Rest(); rest != nil {
		n.Open(n.heap, rest)
	}
}

// types sets `type` to one name or to a list of them.
func (n node) types(names []string) node {
	if len(names) == 1 {
		return n.text("type", names[0])
	}
	array := n.heap.NewArray(n.At)
	for _, name := range names {
		array.Append(n.heap, value.Item{Value: value.String{Text: name, At: n.At}})
	}
	return n.set("type", array)
}

func (l *library) typed(name string, at source.Span) node { return l.node(at).text("type", name) }

func (l *library) array(from list) *value.Array {
	array := l.heap.NewArray(from.at)
	array.Append(l.heap, from.items...)
	if from.rest != nil {
		array.Open(l.heap, from.rest)
	}
	return array
}

// edit changes each object that a converted schema may be.
func (l *library) edit(json value.Value, change func(node)) value.Value {
	for _, option := range value.Options(json) {
		if object, ok := option.(*value.Object); ok {
			change(node{l.heap, object})
		}
	}
	return json
}

// either maps the values that v may be, and returns the choice of the results.
func (l *library) either(v value.Value, f func(value.Value) value.Value) value.Value {
	choice, ok := v.(*value.Choice)
	if !ok {
		return f(v)
	}
	var result value.Value
	for _, option := range choice.Options {
		result = l.heap.Either(result, f(option), choice.Cause)
	}
	return result
}

// each applies f to each schema that a part may be. Anything else gives an unknown.
func (w *writer) each(part value.Value, at source.Span, f func(*Schema) value.Value) value.Value {
	return w.either(part, func(v value.Value) value.Value {
		s, ok := v.(*Schema)
		if !ok {
			return notA("schema", v, at)
		}
		if spent := w.heap.Budget.Step(s.at); spent != nil {
			return spent
		}
		if changed := s.changed(); changed != nil {
			return changed
		}
		if w.depth >= maxNesting {
			return value.Unknownf(s.at, "the schema nests deeper than the limit of %d levels", maxNesting)
		}
		w.depth++
		defer func() { w.depth-- }()
		return f(s)
	})
}

// properties writes the properties of an object schema, and the names of those
// that are required. A property whose schema converts to Undefined is left out.
func (w *writer) properties(n node, s *Schema, convert func(key string, part value.Value) value.Value, optional func(value.Value) value.Value) {
	properties, required := w.heap.NewObject(s.shape.At), list{at: s.shape.At, rest: s.shape.Rest()}
	for _, entry := range w.fields(s) {
		part := entry.Value
		if entry.Value = convert(entry.Key.Text, part); isUndefined(entry.Value) {
			continue
		}
		properties.Put(w.heap, entry)
		switch answer := optional(part); {
		case always(answer, true):
		case unknownIn(answer) != nil && unknownIn(entry.Value) == nil:
			required.rest = cmp.Or(required.rest, unknownIn(answer))
		default:
			required.items = append(required.items, value.Item{Value: entry.Key, If: cmp.Or(entry.If, value.UnknownOf(answer))})
		}
	}
	if rest := s.shape.Rest(); rest != nil {
		properties.Open(w.heap, rest)
	}
	n.set("properties", properties)
	if len(required.items) > 0 || required.rest != nil {
		n.set("required", w.array(required))
	}
}

// always reports whether an answer is a certain boolean.
func always(answer value.Value, want bool) bool {
	b, ok := answer.(value.Bool)
	return ok && b.True == want
}

func unknownIn(v value.Value) *value.Unknown {
	for _, option := range value.Options(v) {
		if unknown, ok := option.(*value.Unknown); ok {
			return unknown
		}
	}
	return nil
}

// memberTypes returns the distinct JSON types of the known members of an enum.
func memberTypes(members list) []string {
	var names []string
	for _, item := range members.items {
		for _, option := range value.Options(item.Value) {
			if name := typeName(option); name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// mapList converts each schema of a list, and leaves out those that give Undefined.
func mapList(from list, convert func(i int, part value.Value) value.Value) list {
	to := list{at: from.at, rest: from.rest}
	for i, item := range from.items {
		if item.Value = convert(i, item.Value); !isUndefined(item.Value) {
			to.items = append(to.items, item)
		}
	}
	return to
}

// inexactTuple returns why a tuple's length is not known, or nil.
func inexactTuple(s *Schema) *value.Unknown {
	unknown := s.members().rest
	for _, item := range s.members().items {
		unknown = cmp.Or(unknown, item.If)
	}
	return unknown
}
