package value

import (
	"fmt"
	"slices"
	"strconv"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// maxExportedNodes bounds an export, since shared values can double its size at each level.
const maxExportedNodes = 2_000_000

// An Exporter is a value of an evaluator's own kind that has a JSON form. Such a
// value may also be the Tag of an array or object: see TagExporter.
type Exporter interface {
	Value
	// JSON returns the plain value that stands for this one.
	JSON() Value
}

// A TagExporter is a Tag that gives the arrays or objects that bear it another JSON form.
type TagExporter interface {
	Value
	// JSONOf returns the value that stands for the tagged one, or that one itself.
	JSONOf(tagged Value) Value
}

// Export returns a value as JSON, as it is now. It is nil for Undefined.
// The options of a choice are merged part by part where their shapes allow it.
func Export(v Value) *jsontree.Node {
	e := &exporter{left: maxExportedNodes}
	return e.export(v)
}

type exporter struct {
	left  int
	above []Value
}

func (e *exporter) export(v Value) *jsontree.Node {
	e.left--
	switch v := v.(type) {
	case nil, Undefined:
		return nil
	case Null:
		return &jsontree.Node{Kind: jsontree.Null, Text: "null", At: v.At}
	case Bool:
		return jsontree.NewBool(v.True, v.At)
	case Integer:
		return &jsontree.Node{Kind: jsontree.Number, Text: strconv.FormatInt(v.Int, 10), At: v.At}
	case Number:
		return jsontree.NewNumber(v.Float, v.At)
	case String:
		e.left -= len(v.Text) / valueSize
		return jsontree.NewString(v.Text, v.At)
	case *Unknown:
		return &jsontree.Node{Kind: jsontree.UnknownKind, At: v.At, Unknown: v.Export()}
	}
	switch {
	case slices.Contains(e.above, v):
		return jsontree.NewUnknown(v.Span(), "this value contains itself")
	case len(e.above) >= jsontree.MaxDepth:
		return jsontree.NewUnknown(v.Span(), fmt.Sprintf("it nests deeper than the limit of %d levels", jsontree.MaxDepth))
	case e.left < 0:
		return jsontree.NewUnknown(v.Span(), fmt.Sprintf("it expands to over %d values", maxExportedNodes))
	}
	e.above = append(e.above, v)
	defer func() { e.above = e.above[:len(e.above)-1] }()
	return e.composite(v)
}

func (e *exporter) composite(v Value) *jsontree.Node {
	switch v := v.(type) {
	case *Choice:
		node := e.export(v.Options[0])
		for _, option := range v.Options[1:] {
			node = Merge(node, e.export(option), v.Cause)
		}
		return node
	case *Array:
		if other := standIn(v, v.Tag, v.escaped); other != Value(v) {
			return e.export(other)
		}
		return e.array(v)
	case *Object:
		if other := standIn(v, v.Tag, v.escaped); other != Value(v) {
			return e.export(other)
		}
		return e.object(v)
	case Exporter:
		return e.export(v.JSON())
	}
	return jsontree.NewUnknown(v.Span(), "this is code, not data")
}

func standIn(v, tag Value, escaped *Unknown) Value {
	if escaped != nil {
		return escaped
	}
	if tag, ok := tag.(TagExporter); ok {
		return tag.JSONOf(v)
	}
	return v
}

func (e *exporter) array(array *Array) *jsontree.Node {
	node := &jsontree.Node{Kind: jsontree.Array, At: array.At, Unknown: array.rest.Export()}
	node.Items = make([]*jsontree.Node, 0, len(array.items))
	for _, item := range array.items {
		child := e.export(item.Value)
		if child == nil {
			child = e.export(Null{At: item.Value.Span().Or(array.At)})
		}
		node.Items = append(node.Items, placed(child, array.At, item.If))
	}
	return node
}

func (e *exporter) object(object *Object) *jsontree.Node {
	node := &jsontree.Node{Kind: jsontree.Object, At: object.At, Unknown: object.rest.Export()}
	node.Members = make([]jsontree.Member, 0, len(object.entries))
	for _, entry := range object.entries {
		if entry.Hidden {
			continue
		}
		child := e.export(entry.Value)
		if child == nil {
			continue
		}
		at := entry.Key.At.Or(child.At).Or(object.At)
		node.Members = append(node.Members, jsontree.Member{Key: entry.Key.Text, At: at, Value: placed(child, at, entry.If)})
		for _, key := range entry.Replaces {
			node.Replaced = append(node.Replaced, jsontree.Member{Key: key.Text, At: key.At, Value: child})
		}
	}
	return node
}

// placed gives a part the place of its container if it has none, and marks it if it is conditional.
func placed(node *jsontree.Node, fallback source.Span, condition *Unknown) *jsontree.Node {
	node.At = node.At.Or(fallback)
	node.Conditional = node.Conditional || condition != nil
	return node
}
