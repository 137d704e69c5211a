package value

import (
	"cmp"
	"maps"
	"slices"
)

// A Task is code that is evaluated at once although it really runs later: a generator, or what
// follows an await in a call that nothing waits for. That is exact as long as the task commutes
// with the code that overtakes it. Until the task is joined, the heap watches for races with that code.
type Task struct {
	// Code is the same for the tasks of one function. Those are taken to finish in the order of their start.
	Code Value
	// Cause is what a value is when a race decides it.
	Cause *Unknown
	// Lazy is set for a task that runs only if it is joined.
	Lazy bool
	// OnStale is called when overtaking code changes what the task has read, so that its evaluation does not hold.
	OnStale func()

	outer *Task
	// joined holds the tasks that this one has waited for.
	joined []*Task
	// since is the last epoch before the task was first suspended.
	since              int
	suspended, isStale bool
	writes             []write
	written            map[*lifetime]int
	read, changed      map[access]bool
}

// An access names an entry of an object, or with wholeKey any mutable as a whole.
type access struct {
	target *lifetime
	key    string
}

const wholeKey = encodedKey

// RunTask evaluates a task. Its start runs in order, up to the first call of Suspend.
func (h *Heap) RunTask(t *Task, run func()) {
	t.outer, h.task = h.task, t
	run()
	h.task = t.outer
	for i, w := range t.writes {
		t.writes[i].after = h.snapshot(w.target)
	}
	if t.suspended {
		h.pending = append(h.pending, t)
	}
}

// Suspend records that the rest of the running task really runs later.
func (h *Heap) Suspend() {
	if t := h.task; t != nil && !t.suspended {
		t.suspended, t.since, t.written = true, h.epoch, map[*lifetime]int{}
		t.read, t.changed = map[access]bool{}, map[access]bool{}
		h.epoch++
	}
}

// WasSuspended reports whether any of a task really runs later.
func (t *Task) WasSuspended() bool { return t.suspended }

// JoinTask records that the running code has waited for a task, which may be nil, and so comes after it.
func (h *Heap) JoinTask(t *Task) {
	if !h.dropPending(t) {
		return
	}
	// Whatever overtakes the running tasks now overtakes this one too.
	for outer := h.task; outer != nil; outer = outer.outer {
		if !outer.suspended {
			continue
		}
		h.Budget.Work(len(t.writes) + len(t.read)/4)
		for _, w := range t.writes {
			outer.noteWrite(w.target, func() state { return w.before })
		}
		outer.joined = append(outer.joined, t)
		maps.Copy(outer.read, t.read)
		maps.Copy(outer.changed, t.changed)
	}
}

// AbandonTask records that a task, which may be nil, may never run to its end.
func (h *Heap) AbandonTask(t *Task) {
	if h.dropPending(t) {
		t.havoc(h)
	}
}

// havoc makes unknown all that a task has changed.
func (t *Task) havoc(h *Heap) {
	for _, w := range t.writes {
		h.write(w.target)
		w.target.restore(t.havocked(h, w, w.target.save()))
	}
}

// SettleTasks lets the pending tasks finish, as they do once the code that overtook them is done.
func (h *Heap) SettleTasks() {
	for len(h.pending) > 0 {
		if last := h.pending[len(h.pending)-1]; last.Lazy {
			h.AbandonTask(last)
		} else {
			h.JoinTask(last)
		}
	}
}

// takeTasksOfBranch takes out the pending tasks that the running branch started. No other branch can overtake them.
func (h *Heap) takeTasksOfBranch() (taken []*Task) {
	h.pending = slices.DeleteFunc(h.pending, func(t *Task) bool {
		if t.since > h.lastSplit {
			taken = append(taken, t)
		}
		return t.since > h.lastSplit
	})
	return taken
}

func (h *Heap) dropPending(t *Task) bool {
	for i, pending := range slices.Backward(h.pending) {
		if pending == t {
			h.pending = slices.Delete(h.pending, i, i+1)
			return true
		}
	}
	return false
}

func (t *Task) noteWrite(target mutable, before func() state) {
	if _, known := t.written[target.life()]; !known {
		t.written[target.life()] = len(t.writes)
		t.writes = append(t.writes, write{target: target, before: before()})
	}
}

// mayRaceWith reports whether the running code may really come before a pending task.
func (h *Heap) mayRaceWith(pending *Task) bool {
	for t := h.task; t != nil; t = t.outer {
		if t.suspended && t.Code == pending.Code {
			return false
		}
	}
	return true
}

func (h *Heap) isWatching() bool { return (h.task != nil || len(h.pending) > 0) && !h.merging }

// noteChange must come before a program writes to a variable, an entry or an array, even what it holds already.
// It returns why the change may really come before that of a task, or nil.
func (h *Heap) noteChange(target mutable, key string, differs bool) (overwritten *Unknown) {
	if !h.isWatching() {
		return nil
	}
	life := target.life()
	for t := h.task; t != nil; t = t.outer {
		if t.suspended && life.born <= t.since {
			t.noteWrite(target, func() state { return h.snapshot(target) })
			t.changed[access{life, key}], life.isChangedByTask = true, true
		}
	}
	if h.Budget.Work(len(h.pending) / 4); !life.isChangedByTask && !life.isReadByTask {
		return nil
	}
	var stale []*Task
	for _, t := range h.pending {
		// Between the tasks of one function, only the order of items and of plain overwrites is taken to be open.
		_, isArray := target.(*Array)
		if t.changed[access{life, key}] && (isArray || differs && !t.read[access{life, key}] || h.mayRaceWith(t)) {
			overwritten = t.Cause
		}
		if differs && !t.isStale && (t.read[access{life, key}] || t.read[access{life, wholeKey}]) && h.mayRaceWith(t) {
			stale, t.isStale = append(stale, t), true
		}
	}
	for _, t := range stale {
		t.havoc(h)
		t.notifyStale()
	}
	return overwritten
}

func (t *Task) notifyStale() {
	for _, joined := range t.joined {
		joined.notifyStale()
	}
	if stale := t.OnStale; stale != nil {
		t.OnStale = nil
		stale()
	}
}

// ReadCell returns a variable's value as the running code may see it.
func (h *Heap) ReadCell(c *Cell) Value {
	if h.task == nil && len(h.pending) == 0 {
		return c.value
	}
	if s, raced := h.noteRead(c, wholeKey); raced {
		return s.value
	}
	return c.value
}

// ReadArray returns an array as the running code may see it: itself, or a copy that allows for a race.
func (h *Heap) ReadArray(a *Array) *Array {
	if s, raced := h.noteRead(a, wholeKey); raced {
		view := h.NewArray(a.At)
		view.Tag = a.Tag
		view.restore(s)
		return view
	}
	return a
}

// ReadObject is ReadArray for an object.
func (h *Heap) ReadObject(o *Object) *Object { return h.ReadEntry(o, wholeKey) }

// ReadEntry is ReadObject for code that reads one key.
func (h *Heap) ReadEntry(o *Object, key string) *Object {
	if s, raced := h.noteRead(o, key); raced {
		view := h.NewObject(o.At)
		view.Tag, view.FoldCase = o.Tag, o.FoldCase
		view.restore(s)
		return view
	}
	return o
}

func (h *Heap) noteRead(target mutable, key string) (s state, raced bool) {
	life := target.life()
	for t := h.task; t != nil; t = t.outer {
		if t.suspended && life.born <= t.since {
			t.read[access{life, key}], life.isReadByTask = true, true
		}
	}
	if h.Budget.Work(len(h.pending) / 4); !life.isChangedByTask {
		return state{}, false
	}
	for _, t := range h.pending {
		if i, wrote := t.written[life]; wrote && (key == wholeKey || t.changed[access{life, key}]) && h.mayRaceWith(t) {
			if !raced {
				s, raced = h.snapshot(target), true
			}
			s = t.havocked(h, t.writes[i], s)
		}
	}
	return s, raced
}

// havocked returns a state in which what a task has changed is not known.
func (t *Task) havocked(h *Heap, w write, now state) state {
	now.items, now.entries = slices.Clone(now.items), slices.Clone(now.entries)
	if now.value != nil {
		now.value = h.Either(h.Either(w.before.value, now.value, t.Cause), t.Cause, t.Cause)
	}
	kept := len(w.before.items)
	switch same := func(a, b Item) bool { return Same(a.Value, b.Value) }; {
	case len(w.after.items) < kept || !slices.EqualFunc(w.before.items, w.after.items[:kept], same):
		now.escaped = cmp.Or(now.escaped, t.Cause)
	case len(w.after.items) > kept:
		for i := kept; i < min(len(now.items), len(w.after.items)); i++ {
			now.items[i].If = cmp.Or(now.items[i].If, t.Cause)
		}
		now.rest = cmp.Or(now.rest, t.Cause)
	}
	for i, entry := range now.entries {
		if t.changed[access{w.target.life(), entry.Key.Text}] {
			now.entries[i].Unless = cmp.Or(entry.Unless, t.Cause)
			if !slices.ContainsFunc(w.before.entries, func(old Entry) bool { return old.Key.Text == entry.Key.Text && old.If == nil }) {
				now.entries[i].If = cmp.Or(entry.If, t.Cause)
			}
		}
	}
	if len(w.before.entries) != len(w.after.entries) {
		now.rest = cmp.Or(now.rest, t.Cause)
	}
	return now
}
