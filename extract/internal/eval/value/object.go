package value

import (
	"cmp"
	"slices"
	"strings"

	"audit/internal/source"
)

// indexFrom is the size from which an object finds keys through a map.
const indexFrom = 16

// An Object is a mutable map from text keys to values, in order of insertion.
type Object struct {
	At source.Span
	// Tag is for the evaluator: the object's class, say.
	Tag Value
	// FoldCase makes keys that differ only in case equal. Set it while the object is empty.
	FoldCase bool

	lifetime
	uncertainty
	entries []Entry
	index   map[string]int
	// isSaved is set while a saved state shares the entries, so that a change must copy them first.
	isSaved bool
}

// An Entry is a member of an object.
type Entry struct {
	Key   String
	Value Value
	// If is the unknown condition on which the entry is there, or nil when it always is.
	If *Unknown
	// Unless is unknown code or an unknown key that may have overwritten the entry, or nil.
	Unless *Unknown
	// Hidden marks an entry that can be read, but is neither listed nor exported.
	Hidden bool
	// Replaces lists earlier keys that this one displaced, probably by mistake.
	// Evaluators fill it in, since most overwriting is meant.
	Replaces []String
}

// NewObject returns an empty object.
func (h *Heap) NewObject(at source.Span) *Object {
	return &Object{At: at, lifetime: h.birth()}
}

// Reserve makes room for some more entries.
func (o *Object) Reserve(entries int) { o.entries = slices.Grow(o.entries, entries) }

// own must come before every change to the entries.
func (o *Object) own() {
	if o.isSaved {
		o.entries, o.isSaved = append(make([]Entry, 0, len(o.entries)+1), o.entries...), false
	}
}

// Span implements Value.
func (o *Object) Span() source.Span { return o.At }

// Entries returns the known entries. The caller must not change the slice, and a later write may.
func (o *Object) Entries() []Entry { return o.entries }

// Lookup returns the known entry with a key. The caller must heed Rest and Escaped.
func (o *Object) Lookup(key string) (Entry, bool) {
	if i := o.find(key); i >= 0 {
		return o.entries[i], true
	}
	return Entry{}, false
}

func (o *Object) indexKey(key string) string {
	if o.FoldCase {
		return strings.ToLower(key)
	}
	return key
}

func (o *Object) find(key string) int {
	if len(o.entries) < indexFrom {
		for i := range o.entries {
			if text := o.entries[i].Key.Text; text == key || o.FoldCase && strings.EqualFold(text, key) {
				return i
			}
		}
		return -1
	}
	if o.index == nil {
		o.index = make(map[string]int, 2*len(o.entries))
		for i, entry := range o.entries {
			o.index[o.indexKey(entry.Key.Text)] = i
		}
	}
	if i, ok := o.index[o.indexKey(key)]; ok {
		return i
	}
	return -1
}

// Set adds an entry, or replaces the key and value of an existing one.
func (o *Object) Set(h *Heap, key String, v Value) { o.Put(h, Entry{Key: key, Value: v}) }

// Put is Set for a whole entry. A conditional entry leaves an existing value possible.
func (o *Object) Put(h *Heap, entry Entry) {
	if h.Observer != nil && h.Observer.Stored(o, entry) {
		return
	}
	if h.isWatching() {
		old, _ := o.Lookup(entry.Key.Text)
		entry.Unless = cmp.Or(entry.Unless, h.noteChange(o, entry.Key.Text, !Same(old.Value, entry.Value)))
	}
	h.write(o)
	o.own()
	i := o.find(entry.Key.Text)
	if i < 0 {
		h.Budget.Allocate(2 * valueSize)
		o.add(entry)
		return
	}
	if old := o.entries[i]; entry.If != nil {
		entry.Value, entry.If = h.Either(old.Value, entry.Value, entry.If), old.If
		entry.Unless = cmp.Or(entry.Unless, old.Unless)
	}
	o.entries[i] = entry
}

func (o *Object) add(entry Entry) {
	if o.index != nil {
		o.index[o.indexKey(entry.Key.Text)] = len(o.entries)
	}
	o.entries = append(o.entries, entry)
	o.varies = cmp.Or(o.varies, entry.If)
}

// Delete removes an entry.
func (o *Object) Delete(h *Heap, key string) {
	if o.HoldsPayload() {
		if h.Observer != nil {
			h.Observer.Deleted(key)
		}
		h.write(o)
		o.rest = o.rest.Without(key)
	}
	if i := o.find(key); i >= 0 {
		h.Budget.Work(len(o.entries) / 8)
		h.noteChange(o, key, true)
		h.write(o)
		o.own()
		o.entries, o.index = slices.Delete(o.entries, i, i+1), nil
	}
}

// Open records that the object may have further entries.
func (o *Object) Open(h *Heap, unknown *Unknown) {
	h.write(o)
	o.rest = joinRests(o.rest, unknown)
}

// Overlay records that entries with unknown keys were written over the known ones.
func (o *Object) Overlay(h *Heap, unknown *Unknown) {
	o.Open(h, unknown)
	o.own()
	h.Budget.Work(len(o.entries) / 8)
	for i := range o.entries {
		o.entries[i].Unless = cmp.Or(o.entries[i].Unless, unknown)
	}
}

// Thin records that any of the entries may have been deleted.
func (o *Object) Thin(h *Heap, unknown *Unknown) {
	h.write(o)
	o.own()
	h.Budget.Work(len(o.entries) / 8)
	o.varies = cmp.Or(o.varies, unknown)
	for i := range o.entries {
		o.entries[i].If = cmp.Or(o.entries[i].If, unknown)
	}
}

func (o *Object) save() state {
	o.isSaved = true
	return state{entries: o.entries, uncertainty: o.uncertainty}
}

func (o *Object) restore(s state) {
	if o.index != nil {
		o.reindex(s.entries)
	}
	o.entries, o.uncertainty, o.isSaved = s.entries, s.uncertainty, true
}

// reindex makes the index fit other entries. The states of one object mostly differ only at their end.
func (o *Object) reindex(entries []Entry) {
	same := 0
	for same < min(len(entries), len(o.entries)) && entries[same].Key.Text == o.entries[same].Key.Text {
		same++
	}
	for i := same; i < len(o.entries); i++ {
		delete(o.index, o.indexKey(o.entries[i].Key.Text))
	}
	for i := same; i < len(entries); i++ {
		o.index[o.indexKey(entries[i].Key.Text)] = i
	}
}

func (o *Object) merge(h *Heap, other state, unknown *Unknown) {
	o.absorb(other.uncertainty)
	if len(o.entries) == len(other.entries) && (len(o.entries) == 0 || &o.entries[0] == &other.entries[0]) {
		return
	}
	o.own()
	shared := make([]bool, len(o.entries))
	for position, entry := range other.entries {
		i := position
		if i >= len(shared) || o.entries[i].Key.Text != entry.Key.Text {
			i = o.find(entry.Key.Text)
			o.varies = cmp.Or(o.varies, unknown)
		}
		if i < 0 {
			entry.If = cmp.Or(entry.If, unknown)
			o.add(entry)
			continue
		}
		shared[i] = true
		mine := &o.entries[i]
		mine.Value, mine.If = h.Either(mine.Value, entry.Value, unknown), cmp.Or(mine.If, entry.If)
		mine.Unless = cmp.Or(mine.Unless, entry.Unless)
	}
	for i, both := range shared {
		if !both {
			o.entries[i].If = cmp.Or(o.entries[i].If, unknown)
			o.varies = cmp.Or(o.varies, unknown)
		}
	}
}
