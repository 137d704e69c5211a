package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// fewItems is how many items the options of a choice may have in all, and still be visited one list at a time.
const fewItems = 48

// visitsItems reports whether an array method only reads, and treats each item by itself.
func visitsItems(method string) bool {
	return method == "map" || method == "filter" || method == "flatMap" || method == "forEach"
}

// asOneList turns a choice of selections from one long list into that list, with conditional
// items. Otherwise each filter behind a flag would double the work. Other values stay as they are.
func (m *Machine) asOneList(v Value) Value {
	choice, ok := v.(*value.Choice)
	if !ok {
		return v
	}
	var maxLength *value.Array
	total := 0
	for _, option := range choice.Options {
		array, ok := option.(*value.Array)
		if !ok || array.Tag != nil || array.Rest() != nil {
			return v
		}
		if total += len(array.Items()); maxLength == nil || len(array.Items()) > len(maxLength.Items()) {
			maxLength = array
		}
	}
	if total <= fewItems {
		return v
	}
	m.Heap.Budget.Work(total)
	items := slices.Clone(maxLength.Items())
	for _, option := range choice.Options {
		if !markSelection(items, option.(*value.Array).Items(), choice.Cause) {
			return v
		}
	}
	return m.NewList(maxLength.At, items, nil)
}

// markSelection makes conditional the items that a selection may lack. It reports whether that is a selection from them.
func markSelection(items, selection []value.Item, unknown *value.Unknown) bool {
	for i, item := range items {
		chosen := len(selection) > 0 && value.Same(item.Value, selection[0].Value)
		if item.If == nil && (!chosen || selection[0].If != nil) {
			items[i].If = unknown
		}
		if chosen {
			selection = selection[1:]
		}
	}
	return len(selection) == 0
}

// callAnyOf runs each function of a table, from which one was picked by an unknown key, when it
// is handed a library's object such as a server. It reports whether the call is of that kind.
func (m *Machine) callAnyOf(callee *value.Unknown, c *Call, node syntax.Node) bool {
	table, ok := m.parts[callee].(*value.Object)
	if !ok || table.Rest() != nil || unwrap(node).Kind() == "member_expression" || !slices.ContainsFunc(c.Args, isLibraryObject) {
		return false
	}
	entries := slices.Clone(table.Entries())
	if slices.ContainsFunc(entries, func(entry value.Entry) bool { _, ok := entry.Value.(*Function); return !ok }) {
		return false
	}
	for _, entry := range entries {
		m.When(callee, func() { m.Apply(entry.Value, c) })
	}
	return true
}

func isLibraryObject(v Value) bool {
	_, holds := v.(value.Holder)
	_, takes := v.(Setter)
	return holds && takes
}
