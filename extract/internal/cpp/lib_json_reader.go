package cpp

import (
	"encoding/json"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A jsonReader is Unreal's TJsonReader, which has been given its text.
type jsonReader struct{ text value.String }

func (r jsonReader) Span() span { return r.text.At }

func (c *call) jsonReaderFunction() value.Value {
	if c.name == "Create" && len(c.args) == 1 {
		if text, ok := textOf(c.arg(0)); ok {
			return jsonReader{text}
		}
		return unknownOf(c.arg(0), c.at)
	}
	if c.name == "Serialize" && len(c.args) > 1 {
		// The text is not known, but what is written out stays as it is.
		return value.Unknownf(c.at, "the text that Serialize writes is not evaluated")
	}
	reader, ok := c.arg(0).(jsonReader)
	if !ok || c.name != "Deserialize" || len(c.args) < 2 {
		return nil
	}
	parsed := c.parseJSON(reader.text, jsonObjectType)
	if u, failed := parsed.(*unknown); failed {
		return c.giveUp(u)
	}
	if wrapped, ok := parsed.(jsonValue); ok && declaredType(c.args[1]).arg(0).kind != kindJSONValue || declaredType(c.args[1]).kind == kindList {
		parsed = wrapped.content
	}
	c.assign(c.args[1], "=", parsed, c.at)
	return c.bool(true)
}

// parseJSON reads text as JSON of either library, whose objects have a given type.
func (f *frame) parseJSON(text value.String, t *ctype) value.Value {
	f.Heap.Budget.Work(len(text.Text) / 16)
	if !f.Heap.Budget.Allocate(len(text.Text)) {
		return f.Heap.Budget.Step(text.At)
	}
	tree, err := jsontree.Parse(&source.File{Text: text.Text})
	if err != nil {
		return value.Unknownf(text.At, "this text is not valid JSON: %v", err)
	}
	if !json.Valid([]byte(text.Text)) {
		return value.Unknownf(text.At, "this JSON has a comment or a trailing comma, which its reader may refuse; remove it")
	}
	return f.fromTree(tree, t, newPlacer(text))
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

func (f *frame) fromTree(tree *jsontree.Node, t *ctype, places *placer) value.Value {
	at := places.place(tree.At)
	var v value.Value
	switch tree.Kind {
	case jsontree.Bool:
		v = value.Bool{True: tree.IsTrue(), At: at}
	case jsontree.Number:
		number, _ := tree.Float()
		v = value.Number{Float: number, At: at}
	case jsontree.String:
		v = value.String{Text: tree.Text, At: at}
		if t.kind == kindJSONObject {
			v = like(fstring{}, v)
		}
	case jsontree.Array:
		array := f.newArray(t, at)
		if t.kind == kindJSONObject {
			array.Tag = listType
		}
		for _, item := range tree.Items {
			array.Append(f.Heap, value.Item{Value: f.fromTree(item, t, places)})
		}
		v = array
	case jsontree.Object:
		if v = f.objectFromTree(tree, t, places, at); t.kind == kindJSONObject {
			v = f.pointTo(v, t)
		}
	default:
		v = value.Null{At: at}
	}
	if t.kind == kindJSONObject {
		return jsonValue{v}
	}
	return v
}

func (f *frame) objectFromTree(tree *jsontree.Node, t *ctype, places *placer, at span) value.Value {
	object := f.newObject(t, at)
	for _, member := range tree.Members {
		key := value.String{Text: member.Key, At: places.place(member.At)}
		f.put(object, key, f.fromTree(member.Value, t, places))
	}
	for _, earlier := range tree.Replaced {
		f.noteRepeated(object, value.String{Text: earlier.Key, At: places.place(earlier.At)})
	}
	return object
}

// noteRepeated records that a literal spells one key twice.
func (f *frame) noteRepeated(object *value.Object, key value.String) {
	if entry, ok := object.Lookup(key.Text); ok {
		entry.Replaces = append(entry.Replaces, key)
		object.Put(f.Heap, entry)
	}
}
