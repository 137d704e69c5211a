package value

import (
	"cmp"
	"slices"

	"audit/internal/jsontree"
)

// Merge returns the JSON that is a on some paths and b on the others. It reuses both.
func Merge(a, b *jsontree.Node, unknown *Unknown) *jsontree.Node {
	switch {
	case a == nil && b == nil:
		return nil
	case a == nil || b == nil:
		only := cmp.Or(a, b)
		only.Conditional = true
		return only
	}
	conditional := a.Conditional || b.Conditional
	switch {
	case a.Kind == jsontree.UnknownKind:
	case b.Kind == jsontree.UnknownKind:
		a = b
	case a.Kind != b.Kind || a.Text != b.Text:
		a = jsontree.NewUnknown(unknown.At, "it depends on this condition, and "+unknown.Reason)
		a.Unknown.Origin = unknown.Origin & jsontree.SkippedCall
	case a.Kind == jsontree.Array:
		mergeItems(a, b, unknown)
	case a.Kind == jsontree.Object:
		mergeMembers(a, b, unknown)
	}
	a.Conditional, a.Unknown = conditional, cmp.Or(a.Unknown, b.Unknown)
	return a
}

// mergeItems treats arrays as sets, as a tool list and a schema's arrays are.
func mergeItems(a, b *jsontree.Node, unknown *Unknown) {
	if slices.EqualFunc(a.Items, b.Items, jsontree.Equal) { // spares spelling out the keys
		for i, item := range a.Items {
			a.Items[i] = Merge(item, b.Items[i], unknown)
		}
		return
	}
	unmatched := map[string][]int{}
	for i, item := range b.Items {
		key := ItemKey(item)
		unmatched[key] = append(unmatched[key], i)
	}
	for i, item := range a.Items {
		var twin *jsontree.Node
		if key := ItemKey(item); len(unmatched[key]) > 0 {
			j := unmatched[key][0]
			twin, b.Items[j], unmatched[key] = b.Items[j], nil, unmatched[key][1:]
		}
		a.Items[i] = Merge(item, twin, unknown)
	}
	for _, item := range b.Items {
		if item != nil {
			a.Items = append(a.Items, Merge(nil, item, unknown))
		}
	}
}

// ItemKey pairs two definitions of one tool by name, and other items by value.
func ItemKey(item *jsontree.Node) string {
	if name := item.Get("name"); name.Is(jsontree.String) {
		return "name " + name.Text
	}
	return item.String()
}

func mergeMembers(a, b *jsontree.Node, unknown *Unknown) {
	unmatched := make(map[string]*jsontree.Node, len(b.Members))
	for _, member := range b.Members {
		unmatched[member.Key] = member.Value
	}
	for i, member := range a.Members {
		a.Members[i].Value = Merge(member.Value, unmatched[member.Key], unknown)
		delete(unmatched, member.Key)
	}
	for _, member := range b.Members {
		if unmatched[member.Key] != nil {
			member.Value.Conditional = true
			a.Members = append(a.Members, member)
		}
	}
	a.Replaced = slices.Concat(a.Replaced, b.Replaced)
}
