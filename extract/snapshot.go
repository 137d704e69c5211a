package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"audit/extract/internal/listing"
	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
)

// The keys that a snapshot adds to a tool's _meta.
const (
	metaFile             = "audit/file"
	metaLine             = "audit/line"
	metaConditional      = "audit/conditional"
	metaConditionalParts = "audit/conditionalParts"
	metaGuessed          = "audit/guessed"
	metaUnresolved       = "audit/unresolved"
)

const snapshotUnknown = "it was unresolved when this snapshot was written"

// MarshalJSON writes the surface as a tools/list result, sorted by name. What is
// conditional or unresolved is marked in _meta, so that it stays so when read again.
func (s Surface) MarshalJSON() ([]byte, error) {
	if slices.ContainsFunc(s.Tools, func(t *Tool) bool { return t == nil || t.Definition == nil }) {
		return nil, fmt.Errorf("surface %q has a tool without a definition", s.Name)
	}
	tools := &jsontree.Node{Kind: jsontree.Array}
	byName := func(a, b *Tool) int { return strings.Compare(a.Name, b.Name) }
	for _, tool := range slices.SortedFunc(slices.Values(s.Tools), byName) {
		tools.Items = append(tools.Items, tool.snapshot())
	}
	result := &jsontree.Node{Kind: jsontree.Object}
	result.Set("tools", tools)
	if s.Partial {
		meta := &jsontree.Node{Kind: jsontree.Object}
		setList(meta, metaUnresolved, []string{s.Name})
		result.Set("_meta", meta)
	}
	return result.MarshalJSON()
}

// UnmarshalJSON reads what MarshalJSON wrote, or any other list that Decode takes.
// The JSON holds no name: the surface keeps the one it has, or is named "snapshot".
func (s *Surface) UnmarshalJSON(data []byte) error {
	decoded, err := Decode(cmp.Or(s.Name, "snapshot"), data)
	if err == nil {
		*s = *decoded
	}
	return err
}

// protocolKeys are what a server sends of a definition; source also has handlers and the like.
var protocolKeys = []string{"name", "title", "description", "inputSchema", "outputSchema", "annotations", "execution", "icons"}

func (t *Tool) snapshot() *jsontree.Node {
	entry := &jsontree.Node{Kind: jsontree.Object}
	for _, key := range protocolKeys {
		switch value := t.Definition.Get(key); {
		case key == "inputSchema" && !value.Is(jsontree.Object), key == "outputSchema" && value.Is(jsontree.UnknownKind):
			anyObject := &jsontree.Node{Kind: jsontree.Object}
			anyObject.Set("type", jsontree.NewString("object", source.Span{}))
			entry.Set(key, anyObject)
		case value != nil:
			entry.Set(key, keepingUnknownProperties(value))
		}
	}
	meta := &jsontree.Node{Kind: jsontree.Object}
	for _, member := range t.Definition.Get("_meta").Fields() {
		if !strings.HasPrefix(member.Key, "audit/") {
			meta.Members = append(meta.Members, member)
		}
	}
	if t.At.Line > 0 {
		meta.Set(metaFile, jsontree.NewString(t.At.File, source.Span{}))
		meta.Set(metaLine, jsontree.NewNumber(float64(t.At.Line), source.Span{}))
	}
	if t.Conditional {
		meta.Set(metaConditional, jsontree.NewBool(true, source.Span{}))
	}
	setList(meta, metaConditionalParts, t.conditionalParts)
	unresolved := t.unresolved
	if t.Guessed {
		meta.Set(metaGuessed, jsontree.NewBool(true, source.Span{}))
		unresolved = append(slices.Clip(unresolved), t.Name)
	}
	setList(meta, metaUnresolved, unresolved)
	if len(meta.Members) > 0 {
		entry.Set("_meta", meta)
	}
	return entry
}

func setList(object *jsontree.Node, key string, texts []string) {
	list := &jsontree.Node{Kind: jsontree.Array}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		list.Items = append(list.Items, jsontree.NewString(text, source.Span{}))
	}
	if len(list.Items) > 0 {
		object.Set(key, list)
	}
}

// keepingUnknownProperties returns a copy in which a property whose schema is
// unknown has the empty schema. Plain JSON would leave the property out.
func keepingUnknownProperties(node *jsontree.Node) *jsontree.Node {
	if node.FirstUnknown() == nil {
		return node
	}
	node = node.Clone()
	schema.Walk(node, "", func(part *jsontree.Node, _ string) {
		for _, property := range part.Get("properties").Fields() {
			if property.Value.Is(jsontree.UnknownKind) {
				property.Value.Kind = jsontree.Object
			}
		}
	})
	return node
}

// restoreMarks gives a tool from a snapshot the marks that its _meta records.
func restoreMarks(tool *jsontree.Node) {
	meta, name := tool.Get("_meta"), tool.Get("name").Str()
	tool.Conditional = meta.Get(metaConditional).IsTrue()
	conditional, unresolved := marks(meta.Get(metaConditionalParts)), marks(meta.Get(metaUnresolved))
	if isGuessed(tool) {
		delete(unresolved, name) // one finding tells of all the guesses
	}
	if len(conditional)+len(unresolved) == 0 {
		return
	}
	placed := map[string]bool{}
	restore := func(part *jsontree.Node, subject string) {
		if mark := unresolved[subject]; mark != nil {
			part.Unknown, placed[subject] = &jsontree.Unknown{At: mark.At, Reason: snapshotUnknown}, true
		}
		optionalParts(part, subject, func(node *jsontree.Node, subject string) {
			node.Conditional = conditional[subject] != nil
		})
	}
	schema.Walk(tool.Get("inputSchema"), name, restore)
	schema.Walk(tool.Get("outputSchema"), schema.OutputSubject(name), restore)
	for _, mark := range meta.Get(metaUnresolved).Elements() {
		if input := tool.Get("inputSchema"); input != nil && unresolved[mark.Str()] != nil && !placed[mark.Str()] {
			input.Unknown = &jsontree.Unknown{At: mark.At, Reason: snapshotUnknown}
		}
	}
}

func isGuessed(tool *jsontree.Node) bool { return tool.Get("_meta", metaGuessed).IsTrue() }

// savedList sets the tools that a snapshot marks as guessed apart again.
func savedList(tools *jsontree.Node) listing.Result {
	guesses := slices.DeleteFunc(slices.Clone(tools.Items), func(tool *jsontree.Node) bool { return !isGuessed(tool) })
	tools.Items = slices.DeleteFunc(tools.Items, isGuessed)
	return listing.Result{Tools: tools, Guesses: guesses}
}

func marks(list *jsontree.Node) map[string]*jsontree.Node {
	bySubject := map[string]*jsontree.Node{}
	for _, mark := range list.Elements() {
		bySubject[mark.Str()] = mark
	}
	return bySubject
}
