package listing

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// Either merges two lists, or two tools, of which a server sends one. Either may be nil, and both are reused.
func Either(a, b *jsontree.Node, at source.Span) *jsontree.Node {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return value.Merge(a, b, value.Unknownf(at, "the server is set up in several ways"))
}

// Unite adds the tools of another server's list. One that both have is there when either has it.
func Unite(all, list *jsontree.Node) {
	all.At, all.Unknown = all.At.Or(list.At), cmp.Or(all.Unknown, list.Unknown)
	earlier := map[ToolKey]int{}
	for i, tool := range all.Items {
		earlier[KeyOf(tool)] = i
	}
	for _, tool := range list.Items {
		if i, known := earlier[KeyOf(tool)]; known {
			all.Items[i] = OneTool(all.Items[i], tool)
		} else {
			all.Items = append(all.Items, tool)
		}
	}
}

// OneTool merges two definitions of a tool. One that is always served goes before one that may not be.
func OneTool(a, b *jsontree.Node) *jsontree.Node {
	switch {
	case a.Conditional == b.Conditional:
		return Either(a, b, b.At)
	case a.Conditional:
		return b
	}
	return a
}

// A ToolKey is a tool's name, or else the place of the unknown that stands for it.
type ToolKey struct {
	Name string
	at   source.Span
}

// KeyOf returns what tells a tool from the others of its list.
func KeyOf(tool *jsontree.Node) ToolKey {
	name := cmp.Or(tool.Get("name"), tool)
	if name.Is(jsontree.String) {
		return ToolKey{Name: name.Text}
	}
	return ToolKey{at: name.At}
}

// IsOverride reports whether one option of a tool's name is what a variable or an argument puts in place of a
// default. A front end registers the tool once per option and passes over this one, so the default is conditional.
func IsOverride(option, name value.Value) bool {
	unknown, ok := option.(*value.Unknown)
	return ok && unknown.IsSetting && slices.ContainsFunc(value.Options(name), func(other value.Value) bool {
		_, isText := other.(value.String)
		return isText
	})
}
