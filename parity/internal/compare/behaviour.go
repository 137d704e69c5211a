package compare

import (
	"cmp"
	"fmt"

	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/internal/spell"
)

// A hint is an annotation that tells clients how a tool behaves.
type hint struct {
	name string
	// cautious is the protocol's default, which promises nothing.
	cautious bool
}

var hints = [...]hint{{"readOnlyHint", false}, {"destructiveHint", true}, {"idempotentHint", false}, {"openWorldHint", true}}

// behaviour compares what two states of a tool say beside their schemas.
func (w *walk) behaviour(definitions [2]*jsontree.Node, names [2]source.Span) {
	readOnly := definitions[before].Get("annotations", "readOnlyHint").IsTrue() && definitions[now].Get("annotations", "readOnlyHint").IsTrue()
	for _, h := range hints {
		// The protocol gives these two a meaning only for a tool that writes.
		if !readOnly || h.name != "destructiveHint" && h.name != "idempotentHint" {
			w.setting(definitions, names, "annotations", h.name, jsontree.NewBool(h.cautious, source.Span{}))
		}
	}
	w.setting(definitions, names, "execution", "taskSupport", jsontree.NewString("forbidden", source.Span{}))

	var titles [2]*jsontree.Node
	for i, definition := range definitions {
		titles[i] = cmp.Or(definition.Get("title"), definition.Get("annotations", "title"))
	}
	w.descriptions(w.tool, "title", titles, names)
}

func (w *walk) setting(definitions [2]*jsontree.Node, names [2]source.Span, section, key string, fallback *jsontree.Node) {
	d := difference{aspect: aspectBehaviour, name: section + "." + key}
	d.subject = w.tool + ":" + d.name
	for i, definition := range definitions {
		holder := definition.Get(section)
		value := holder.Get(key)
		unknown := value.FirstUnknown()
		if value == nil && holder != nil {
			unknown = holder.Unknown
		}
		if value == nil || value.Is(jsontree.Null) {
			value = fallback
		}
		d.sides[i] = side{at: value.At.Or(names[i]), text: value.String()}
		d.conditional = d.conditional || value.Conditional || value != fallback && holder.Conditional
		if unknown != nil {
			d.aspect, d.unknown, d.owner = aspectUnresolved, unknown, i
		}
	}
	if d.unknown != nil || d.sides[before].text != d.sides[now].text {
		w.add(d)
	}
}

func behaviourChange(d difference) change {
	was, is := d.sides[before].text, d.sides[now].text
	c := change{rule: "added", words: fmt.Sprintf("was %s, and is now %s", spell.Brief(was), spell.Brief(is)), key: was + " / " + is}
	for _, h := range hints {
		if d.name == "annotations."+h.name && is != fmt.Sprint(!h.cautious) {
			c.rule = "annotation-weakened"
		}
	}
	if d.name == "execution.taskSupport" {
		switch is {
		case `"optional"`:
			c.rule = "widened"
		case `"required"`:
			c.rule, c.words = "execution-narrowed", c.words+", so plain calls are refused"
		case `"forbidden"`:
			c.rule, c.words = "execution-narrowed", c.words+", so calls as a task are refused"
		default:
			c.rule = "unclassified"
		}
	}
	return c
}
