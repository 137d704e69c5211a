package value

import (
	"cmp"
	"slices"

	"audit/internal/source"
)

// An Array is a mutable list.
type Array struct {
	At source.Span
	// Tag is for the evaluator: it tells a set from a list, say.
	Tag Value

	lifetime
	uncertainty
	items []Item
	// isSaved is as for an object.
	isSaved bool
}

// An Item is an element of an array.
type Item struct {
	Value Value
	// If is the unknown condition on which the item is there, or nil when it always is.
	If *Unknown
}

// NewArray returns an array of values.
func (h *Heap) NewArray(at source.Span, values ...Value) *Array {
	h.Budget.Allocate(len(values) * valueSize)
	array := &Array{At: at, lifetime: h.birth(), items: make([]Item, len(values))}
	for i, v := range values {
		array.items[i].Value = v
	}
	return array
}

// Span implements Value.
func (a *Array) Span() source.Span { return a.At }

// Items returns the known items. The caller must not change the slice, and a later write may.
// Indexes and the length mean something only while Inexact is nil.
func (a *Array) Items() []Item { return a.items }

// Append adds items at the end.
func (a *Array) Append(h *Heap, items ...Item) {
	if !h.Budget.Allocate(len(items) * valueSize) {
		a.Open(h, h.Budget.Step(a.At))
		return
	}
	raced := h.noteChange(a, wholeKey, true)
	h.write(a)
	a.own()
	a.items, a.varies = append(a.items, items...), cmp.Or(a.varies, raced)
	for _, item := range items {
		a.varies = cmp.Or(a.varies, item.If)
	}
}

// SetItem replaces the value at an index.
func (a *Array) SetItem(h *Heap, index int, v Value) {
	h.noteChange(a, wholeKey, true)
	h.write(a)
	a.own()
	a.items[index].Value = v
}

// Replace makes items the known items, and takes over the slice.
func (a *Array) Replace(h *Heap, items []Item) {
	h.Budget.Work(len(items) / 8)
	h.Budget.Allocate(max(len(items)-len(a.items), 0) * valueSize)
	h.noteChange(a, wholeKey, true)
	h.write(a)
	a.items, a.varies, a.isSaved = items, nil, true // a saved state may share them
	for _, item := range items {
		a.varies = cmp.Or(a.varies, item.If)
	}
}

// Open records that the array may have further items, at any index.
func (a *Array) Open(h *Heap, unknown *Unknown) {
	h.write(a)
	a.rest = cmp.Or(a.rest, unknown)
}

// Shuffle records that the order or number of the known items is not certain.
func (a *Array) Shuffle(h *Heap, unknown *Unknown) {
	h.write(a)
	a.varies = cmp.Or(a.varies, unknown)
}

// own must come before every change to the items.
func (a *Array) own() {
	if a.isSaved {
		a.items, a.isSaved = append(make([]Item, 0, len(a.items)+1), a.items...), false
	}
}

func (a *Array) save() state {
	a.isSaved = true
	return state{items: a.items, uncertainty: a.uncertainty}
}

func (a *Array) restore(s state) { a.items, a.uncertainty, a.isSaved = s.items, s.uncertainty, true }

func (a *Array) merge(h *Heap, other state, unknown *Unknown) {
	a.absorb(other.uncertainty)
	mine, others := h.joinTwins(a.items, other.items, unknown)
	a.Replace(h, alignItems(mine, others, unknown, Same))
}

// joinTwins makes one item of two objects that have the same place and the same name, as when each arm
// of a branch adds its own definition of a tool. Otherwise both would be conditional.
func (h *Heap) joinTwins(left, right []Item, unknown *Unknown) (_, _ []Item) {
	isCopy := false
	for i := range min(len(left), len(right)) {
		if a, b := left[i].Value, right[i].Value; !Same(a, b) && nameOf(a) != "" && nameOf(a) == nameOf(b) {
			if !isCopy {
				left, right, isCopy = slices.Clone(left), slices.Clone(right), true
			}
			left[i].Value = h.Either(a, b, unknown)
			right[i].Value = left[i].Value
		}
	}
	return left, right
}

// A Record is a value of an evaluator's own kind whose members are in an object.
type Record interface {
	Value
	Members() *Object
}

// nameOf returns the text under "name" in an object, or in the first of a choice of them.
func nameOf(v Value) string {
	if choice, ok := v.(*Choice); ok {
		v = choice.Options[0]
	}
	if record, ok := v.(Record); ok {
		v = record.Members()
	}
	object, ok := v.(*Object)
	if !ok {
		return ""
	}
	entry, _ := object.Lookup("name")
	name, _ := entry.Value.(String)
	return name.Text
}

// alignItems returns a list that both lists are part of, in order. What only one has is conditional.
func alignItems(left, right []Item, unknown *Unknown, same func(a, b Value) bool) []Item {
	// A bounded search keeps two long, unrelated lists from taking quadratic time.
	const lookahead = 256
	merged := make([]Item, 0, max(len(left), len(right)))
	addConditional := func(items ...Item) {
		for _, item := range items {
			merged = append(merged, Item{Value: item.Value, If: cmp.Or(item.If, unknown)})
		}
	}
	for _, item := range left {
		match := slices.IndexFunc(right[:min(len(right), lookahead)], func(other Item) bool { return same(item.Value, other.Value) })
		if match < 0 {
			addConditional(item)
			continue
		}
		addConditional(right[:match]...)
		merged = append(merged, Item{Value: item.Value, If: cmp.Or(item.If, right[match].If)})
		right = right[match+1:]
	}
	addConditional(right...)
	return merged
}
