package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/source"
)

// Most code that goes through the payload's entries treats all keys alike, so one entry stands for them all.
// Once a branch has turned on that entry's key, its place lists each key by itself, and the call is followed again.

// keyListing is what a tracer knows of the places that list the payload's keys.
type keyListing struct {
	// sites holds the places where one entry has stood for all, and isStale is set once one has needed more.
	sites   []source.Span
	isStale bool
	// listed holds the keys that were listed by themselves, in order, and listedAs finds them.
	listed   []*listedKey
	listedAs map[value.String]*listedKey
	// deleted holds the keys that some path has taken out. Those on which they stay may be ones without them.
	deleted []string
	// sure, unless it is nil, holds the only keys to list, and those on every path.
	sure []string
	// testing counts the running conditions.
	testing int
}

// A listedKey is a key that a place has listed by itself, with what the code did to it.
type listedKey struct {
	value.String
	// view is the payload that it was listed from.
	view *value.Input
	// arrives is the condition of its entry, and of no other.
	arrives *value.Unknown
	// isCompared is about the key, and the others are about its value.
	isCompared, isTested, isUsed, isCopied bool
}

// An Entry is one that the payload has on some condition. That may be nil.
type Entry struct {
	Key, Value Value
	If         *value.Unknown
}

// Entries lists those in the Rest of an object that holds the payload, for the code at a place.
func (t *Tracer) Entries(rest *value.Unknown, at source.Span) (entries []Entry) {
	view := *rest.Input
	switch {
	case t.e.selectiveSites[at] && t.muted == 0:
		if view.Without = slices.Clone(view.Without); t.listedAs == nil {
			t.listedAs = map[value.String]*listedKey{}
		}
		for _, key := range t.call.Payload.Keys {
			if t.Presence(rest, key.Name) == dispatch.Absent {
				continue
			}
			view.Without = append(view.Without, key.Name)
			name := value.String{Text: key.Name, At: at}
			if t.listedAs[name] == nil {
				t.listedAs[name] = &listedKey{String: name, view: rest.Input, arrives: rest.WithInput(nil)}
				t.listed = append(t.listed, t.listedAs[name])
			}
			if t.sure == nil {
				entries = append(entries, Entry{name, t.listedValue(name), t.listedAs[name].arrives})
			} else if slices.Contains(t.sure, key.Name) {
				entries = append(entries, Entry{name, t.listedValue(name), nil})
			}
		}
		if t.sure != nil {
			return entries
		}
	case t.muted == 0 && at.File != nil && !slices.Contains(t.sites, at):
		t.sites = append(t.sites, at)
	}
	// This entry stands for all keys that are not listed, also for those that the call lacks.
	view.Kind = value.AnyKey
	key := &value.Unknown{At: at, Reason: rest.Reason, Input: &view}
	return slices.Insert(entries, 0, Entry{key, rest.WithInput(&value.Input{Kind: value.AnyValue}), rest.Computed()})
}

func (t *Tracer) listedValue(key value.String) *value.Unknown {
	return t.whole.WithInput(&value.Input{Kind: value.AnyValue, Key: key.Text, ListedAt: key.At})
}

func (t *Tracer) isListed(v Value) bool {
	key, _ := v.(value.String)
	return t.listedAs[key] != nil
}

// Sought returns a value to look for in a list. To find a key of the payload there does not read it. The tracer may be nil.
func (t *Tracer) Sought(v Value) Value {
	if t != nil && t.isListed(v) {
		return value.String{Text: v.(value.String).Text}
	}
	return v
}

// Test evaluates a condition that picks items without a branch, as that of a filter does.
func (t *Tracer) Test(test func() Value) Value {
	t.testing++
	result := test()
	t.testing--
	t.turnsOn(result)
	return result
}

// turnsOn notes that the paths depend on a value. What is computed from a key has that key's place.
func (t *Tracer) turnsOn(v Value) {
	if len(t.sites) == 0 {
		return
	}
	if choice, ok := v.(*value.Choice); ok {
		t.turnsOn(choice.Cause)
		for _, option := range choice.Options {
			t.turnsOn(option)
		}
	} else if unknown, _ := v.(*value.Unknown); unknown != nil && slices.Contains(t.sites, unknown.At) {
		t.e.selectiveSites[unknown.At], t.isStale = true, true
	}
}

// useListed notes that code gets a value, if that belongs to a listed key.
func (t *Tracer) useListed(v Value) {
	if unknown, _ := v.(*value.Unknown); unknown.InputKind() == value.AnyValue && t.muted == 0 {
		if listed := t.listedAs[value.String{Text: unknown.Input.Key, At: unknown.Input.ListedAt}]; listed != nil {
			listed.isTested, listed.isUsed = true, listed.isUsed || t.testing == 0
		}
	}
}

// copyListed makes an object a copy of the payload that has one more key, if a listed value is stored under its own key.
func (t *Tracer) copyListed(object *value.Object, entry value.Entry) bool {
	listed := t.listedAs[entry.Key]
	if listed == nil || !t.Holds(entry.Value) {
		return false
	}
	listed.isCopied = true
	object.Overlay(t.e.Heap, t.whole.WithInput(&value.Input{Kind: value.Payload, Only: []string{listed.Text}, Defaults: listed.view.Defaults}))
	return true
}

// Deleted implements value.Observer. Since a listed key is there only on some paths, it would seem to outlast its deletion.
func (t *Tracer) Deleted(key string) {
	t.deleted = append(t.deleted, key)
	i := slices.IndexFunc(t.listed, func(listed *listedKey) bool { return listed.Text == key && listed.arrives == t.e.Heap.Cause() })
	if i >= 0 {
		t.Escape(t.listed[i].At, "keys are deleted from the arguments in this loop, and it is not known which are left")
	}
}

// addListedReads records the listed keys that were read. Where a copy is made, tests only decide what goes into it.
func (t *Tracer) addListedReads() {
	copies := map[source.Span]bool{}
	for _, key := range t.listed {
		copies[key.At] = copies[key.At] || key.isCopied
	}
	for _, key := range t.listed {
		if key.isCopied && key.isCompared || !key.isCopied && (key.isUsed || !copies[key.At] && (key.isCompared || key.isTested)) {
			t.record(dispatch.Read{Key: key.Text, At: key.At})
		}
	}
}

// findRejected finds the listed keys that make a call fail by being there. Follow makes the call with only some of them listed.
func (t *Tracer) findRejected(follow func(sure []string) *dispatch.Trace) {
	var names []string
	for _, listed := range t.listed {
		key := t.call.Payload.Key(listed.Text)
		matters := !key.Shared || key.Value != nil || slices.ContainsFunc(t.trace.Reads, func(read dispatch.Read) bool { return read.Key == key.Name })
		if matters && !slices.Contains(t.deleted, key.Name) && !slices.Contains(names, key.Name) {
			names = append(names, key.Name)
		}
	}
	fails := func(trace *dispatch.Trace) bool {
		return trace.Unresolved == nil && !slices.ContainsFunc(trace.Ends, func(end dispatch.End) bool { return !end.Fails })
	}
	if names == nil || t.isMadeUp || !fails(follow(names)) {
		return
	}
	// Start from a call that works: one with no keys, with the required ones, or with any single one.
	required := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return t.call.Payload.Key(name).Presence != dispatch.Present })
	starts := [][]string{{}, required}
	for _, name := range names {
		starts = append(starts, []string{name})
	}
	i := slices.IndexFunc(starts, func(keys []string) bool { return !fails(follow(keys)) })
	for _, name := range names {
		if i < 0 || slices.Contains(starts[i], name) {
			continue
		}
		if trace := follow(append(slices.Clip(starts[i]), name)); fails(trace) {
			t.Reject(name, trace.Ends[len(trace.Ends)-1].At)
		}
	}
}
