package value

import "slices"

// A Heap owns the mutable values of one evaluation: cells, arrays and objects.
//
// While paths have split, it keeps a trail of the states that writes replaced.
// With that it can undo one branch, run the next from the same start, and merge
// the outcomes. Outside any branch a write costs nothing extra.
//
// A Heap is for one goroutine. The zero Heap is ready for use.
type Heap struct {
	Budget Budget
	// Summarize, if set, gives the unknown that stands for a choice of too many options. It must see to it that
	// a write through that unknown reaches them. Without it they escape at once.
	Summarize func(options []Value, cause *Unknown) *Unknown
	// Observer may be nil.
	Observer Observer

	// epoch changes whenever paths split or meet. A value is saved once per epoch.
	epoch int
	// splits counts the running forks and the joins with waiting paths.
	splits int
	trail  []saved
	// writes is a stack of those that the finished branches of the running forks have made.
	writes []write
	// lastSplit is the last epoch before the innermost running branch, and joins holds those with waiting paths.
	// A value born since both exists on the current path alone, so its writes need no trail.
	lastSplit  int
	joins      []*Join
	spareRooms []waitingRoom
	passes     int
	// foreign holds the epochs of finished branches of the running forks.
	// Values born in those do not exist on the current path.
	foreign []epochRange
	// unconditionalEpochs holds the epochs of code that ran in BeforeSplits, in order.
	unconditionalEpochs []epochRange
	// cause is the condition of the innermost running fork.
	cause *Unknown

	// task is the innermost running one, and pending holds those that have run and are not joined.
	task    *Task
	pending []*Task

	// cells is the rest of the block that variables are taken from.
	cells []Cell
	// boxes serves Box.
	boxes [boxCount]Value

	// keys and identities serve Key.
	keys       map[String]Value
	identities map[Value]int

	// lost holds the options of choices that grew too large during a merge.
	lost    []loss
	merging bool
}

type epochRange struct{ first, last int }

type loss struct {
	values []Value
	cause  *Unknown
}

// A mutable is a cell, an array or an object.
type mutable interface {
	life() *lifetime
	// save returns the state, which nothing may change, and restore goes back to such a one. Neither copies.
	save() state
	restore(state)
	// merge sets the state to one that covers both the present one and other.
	merge(h *Heap, other state, cause *Unknown)
}

// A state is the content of any mutable; each kind uses its own fields.
type state struct {
	value   Value
	items   []Item
	entries []Entry
	uncertainty
}

type saved struct {
	target mutable
	state  state
}

type lifetime struct {
	born, savedIn int
	// seenIn is the last pass over the trail that has met the value, and index is its place in that pass.
	seenIn int
	index  int32
	// isReadByTask and isChangedByTask spare the search among pending tasks for most values.
	isReadByTask, isChangedByTask bool
	// isConstant is for a cell, which it makes no larger here.
	isConstant bool
}

func (l *lifetime) life() *lifetime { return l }

func (h *Heap) birth() lifetime {
	h.Budget.Allocate(containerSize)
	return lifetime{born: h.epoch, savedIn: h.epoch}
}

// write must come before every change to a mutable.
func (h *Heap) write(target mutable) {
	if life := target.life(); h.splits > 0 && life.savedIn != h.epoch {
		if life.savedIn = h.epoch; h.isShared(target) {
			h.trail = append(h.trail, saved{target, h.snapshot(target)})
		}
	}
}

// isShared reports whether another path than the current one may have a value.
func (h *Heap) isShared(target mutable) bool {
	born := h.bornIn(target)
	return born <= h.lastSplit || slices.ContainsFunc(h.joins, func(join *Join) bool { return born <= join.lastJump })
}

func (h *Heap) snapshot(target mutable) state {
	s := target.save()
	size := 1 + len(s.items) + len(s.entries)
	// Snapshots are short-lived, so they count as work rather than as memory.
	h.Budget.Work(1 + size/3)
	return s
}

// Cause returns the unknown condition that the running code depends on, or nil outside any fork.
func (h *Heap) Cause() *Unknown { return h.cause }

// A Cell is a variable.
type Cell struct {
	lifetime
	value Value
}

// NewCell returns a variable that holds v.
func (h *Heap) NewCell(v Value) *Cell {
	if len(h.cells) == 0 {
		const perBlock = 10
		h.cells = make([]Cell, perBlock)
	}
	cell := &h.cells[0]
	h.cells, cell.born, cell.savedIn, cell.value = h.cells[1:], h.epoch, h.epoch, v
	return cell
}

// MakeConstant marks a variable that must not be assigned to. It is for the evaluator to heed that.
func (c *Cell) MakeConstant() { c.isConstant = true }

// IsConstant reports whether MakeConstant was called.
func (c *Cell) IsConstant() bool { return c.isConstant }

// Get returns the variable's value.
func (c *Cell) Get() Value { return c.value }

// Set assigns to the variable.
func (c *Cell) Set(h *Heap, v Value) {
	if unknown := h.noteChange(c, wholeKey, h.isWatching() && !Same(c.value, v)); unknown != nil {
		v = h.Either(v, unknown, unknown)
	}
	c.Assume(h, v)
}

// Initialize gives a variable its first value on all paths at once. That saves the cost of
// following it, where no path can read the variable without passing this point.
func (c *Cell) Initialize(v Value) { c.value = v }

// Assume narrows the variable to what a path knows it to be, which is no assignment.
func (c *Cell) Assume(h *Heap, v Value) {
	h.write(c)
	c.value = v
}

func (c *Cell) save() state     { return state{value: c.value} }
func (c *Cell) restore(s state) { c.value = s.value }

func (c *Cell) merge(h *Heap, other state, unknown *Unknown) {
	c.value = h.Either(c.value, other.value, unknown)
}
