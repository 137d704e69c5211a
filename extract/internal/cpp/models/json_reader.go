package models

import (
	"encoding/json"
	"strconv"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A jsonReader is Unreal's TJsonReader, which has been given its text.
type jsonReader struct{ text value.String }

func (r jsonReader) Span() span { return r.text.At }

func (c *call) jsonReaderFunction() value.Value {
	if c.Name == "Create" && len(c.Args) == 1 {
		if text, ok := interp.TextOf(c.Arg(0)); ok {
			return jsonReader{text}
		}
		return interp.UnknownOf(c.Arg(0), c.At)
	}
	if c.Name == "Serialize" && len(c.Args) > 1 {
		// The text is not known, but what is written out stays as it is.
		return value.Unknownf(c.At, "the text that Serialize writes is not evaluated")
	}
	reader, ok := c.Arg(0).(jsonReader)
	if !ok || c.Name != "Deserialize" || len(c.Args) < 2 {
		return nil
	}
	parsed := c.parseJSON(reader.text, interp.JSONObjectType)
	if unknown, failed := parsed.(*value.Unknown); failed {
		return c.GiveUp(unknown)
	}
	if wrapped, ok := parsed.(interp.JSONValue); ok && interp.StaticType(c.Args[1]).Arg(0).Kind != interp.KindJSONValue ||
		interp.StaticType(c.Args[1]).Kind == interp.KindList {
		parsed = wrapped.Content
	}
	c.Assign(c.Args[1], "=", parsed, c.At)
	return c.Bool(true)
}

// parseJSON reads text as JSON of either library, whose objects have a given type.
func (c *call) parseJSON(text value.String, t *interp.Type) value.Value {
	c.Heap.Budget.Work(len(text.Text) / 16)
	if !c.Heap.Budget.Allocate(len(text.Text)) {
		return c.Heap.Budget.Step(text.At)
	}
	tree, err := jsontree.Parse(&source.File{Text: text.Text})
	if err != nil {
		return value.Unknownf(text.At, "this text is not valid JSON: %v", err)
	}
	if !json.Valid([]byte(text.Text)) {
		return value.Unknownf(text.At, "this JSON has a comment or a trailing comma, which its reader may refuse; remove it")
	}
	return c.fromTree(tree, t, newPlacer(text))
}

// A placer finds the place in the source of a part of the JSON that a string holds.
type placer struct {
	literal span
	// shift is where the JSON begins in the literal, or -1 if it is not there as it is.
	shift int
	// searched is how far the literal has been searched in that case.
	searched int
}

func newPlacer(text value.String) *placer {
	return &placer{literal: text.At, shift: strings.Index(text.At.Text(), text.Text)}
}

func (p *placer) place(part span) span {
	start := int(p.literal.Start)
	if p.shift >= 0 && p.literal.File != nil {
		return p.literal.File.Span(start+p.shift+int(part.Start), start+p.shift+int(part.End))
	}
	const window = 2048
	word, isString := strings.CutPrefix(strings.TrimSuffix(part.Text(), `"`), `"`)
	rest := p.literal.Text()[p.searched:]
	if found := strings.Index(rest[:min(len(rest), window)], `"`+word); isString && found >= 0 {
		p.searched += found + 1 + len(word)
		return p.literal.File.Span(start+p.searched-len(word)-1, start+p.searched)
	}
	return p.literal
}

func (c *call) fromTree(tree *jsontree.Node, t *interp.Type, places *placer) value.Value {
	at := places.place(tree.At)
	var v value.Value
	switch tree.Kind {
	case jsontree.Bool:
		v = value.Bool{True: tree.IsTrue(), At: at}
	case jsontree.Number:
		number, _ := tree.Float()
		v = value.Number{Float: number, At: at}
		if n, err := strconv.ParseInt(tree.At.Text(), 10, 64); err == nil && t.Kind == interp.KindJSON {
			v = interp.NewInteger(n, interp.IntegerNamed("int64"), at)
		}
	case jsontree.String:
		v = value.String{Text: tree.Text, At: at}
		if t.Kind == interp.KindJSONObject {
			v = interp.Like(interp.FString{}, v)
		}
	case jsontree.Array:
		array := c.NewArray(t, at)
		if t.Kind == interp.KindJSONObject {
			array.Tag = interp.ListType
		}
		for _, item := range tree.Items {
			array.Append(c.Heap, value.Item{Value: c.fromTree(item, t, places)})
		}
		v = array
	case jsontree.Object:
		if v = c.objectFromTree(tree, t, places, at); t.Kind == interp.KindJSONObject {
			v = c.PointTo(v, t)
		}
	default:
		v = value.Null{At: at}
	}
	if t.Kind == interp.KindJSONObject {
		return interp.JSONValue{Content: v}
	}
	return v
}

func (c *call) objectFromTree(tree *jsontree.Node, t *interp.Type, places *placer, at span) value.Value {
	object := c.NewObject(t, at)
	for _, member := range tree.Members {
		key := value.String{Text: member.Key, At: places.place(member.At)}
		c.Put(object, key, c.fromTree(member.Value, t, places))
	}
	for _, earlier := range tree.Replaced {
		c.noteRepeated(object, value.String{Text: earlier.Key, At: places.place(earlier.At)})
	}
	return object
}

// noteRepeated records that a literal spells one key twice.
func (c *call) noteRepeated(object *value.Object, key value.String) {
	if entry, ok := object.Lookup(key.Text); ok {
		entry.Replaces = append(entry.Replaces, key)
		object.Put(c.Heap, entry)
	}
}
