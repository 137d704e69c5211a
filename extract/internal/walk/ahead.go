package walk

import (
	"cmp"
	"slices"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
)

// The code that looks a handler up often reads keys itself, such as a flag for a dry run. It cannot be walked
// from its start, where the payload may still be text. But what it gives the handler is the payload, so each
// other expression that uses the same variable is walked by itself.

// maxCallersAhead is how many callers up the payload is followed from the lookup.
const maxCallersAhead = 2

// ahead is what the code around the lookups in one table does with the payload.
type ahead struct {
	reads  []dispatch.Read
	escape *jsontree.Unknown
}

// A handover is a call that passes the payload on toward a handler.
type handover struct {
	call, payload *node
	// functions holds the declared function and then the lambdas that the call lies in.
	functions []*function
}

// aheadOf finds the calls of the handlers in a table, and walks the code around them.
func (r *receiver) aheadOf(table *registry) (found ahead) {
	payloadAt := r.payloadPosition(table)
	for _, d := range r.tableUsers(table.entry) {
		r.eachHandover(d, payloadAt, func(callee *node) bool { return isLookedUp(callee, table.entry.Methods) }, &found, 0)
	}
	return found
}

func (r *receiver) payloadPosition(table *registry) int {
	for _, h := range table.handlers {
		target, _ := h.function.ref.(*closure)
		code := target.fn
		if code == nil {
			code = newWalker(r.program).handlerAmong(target.decls)
		}
		if code == nil {
			continue
		}
		if _, payload := positions(code, table.entry.Arguments); payload != nil && len(payload.Path) == 0 {
			return payload.Index
		}
	}
	return -1
}

// tableUsers returns the functions that name a container beside the code that registers handlers, and their callers.
func (r *receiver) tableUsers(entry dispatch.Entry) (users []*Decl) {
	var owners []*Decl
	for _, word := range entry.Registers {
		owners = append(owners, slices.DeleteFunc(slices.Clone(r.name(word).decls), func(d *Decl) bool {
			code, _ := r.code(d)
			return code == nil || len(code.params) == 0
		})...)
	}
	for _, word := range slices.Concat(entry.Attributes, entry.Classes) {
		owners = append(owners, r.mentioning(word)...)
		owners = append(owners, r.mentioning(word+"Attribute")...)
	}
	seen := map[*Decl]bool{}
	for _, owner := range owners {
		for _, variable := range r.tablesOf(owner) {
			if seen[variable] {
				continue
			}
			seen[variable] = true
			for _, user := range r.mentioning(variable.Name) {
				users = append(users, user)
				if code, _ := r.code(user); code != nil && user.Kind == Function && code.returns.last != nil && code.returns.last.text != "void" {
					users = append(users, r.mentioning(user.Name)...) // it may return the handler
				}
			}
		}
	}
	clear(seen)
	return slices.DeleteFunc(users, func(d *Decl) bool {
		isRepeat := seen[d]
		seen[d] = true
		return isRepeat || d.Kind != Function
	})
}

// tablesOf returns the containers of a function's class or file that it names, or all of them if it names none.
func (r *receiver) tablesOf(d *Decl) []*Decl {
	all := slices.DeleteFunc(slices.Clone(r.fieldsOf[d.Scope]), func(variable *Decl) bool {
		if d.Scope == "" && variable.At.File != d.At.File {
			return true
		}
		code, _ := r.code(variable)
		return code == nil || code.returns.shape != listShape
	})
	code, _ := r.code(d)
	named := slices.DeleteFunc(slices.Clone(all), func(variable *Decl) bool {
		return code == nil || !contains(code.body, func(n *node) bool { return n.name != nil && n.name.text == variable.Name })
	})
	if len(named) > 0 {
		return named
	}
	return all
}

// isLookedUp reports whether a callee is a variable or an item, rather than a function that is called by its name.
func isLookedUp(callee *node, methods []string) bool {
	switch callee.op {
	case opLocal, opIndex, opDeref, opCall:
		return true
	case opMember:
		member := callee.name.text
		return slices.Contains(methods, member) || callsDelegate(member) || member == "second" || member == "Value" // of a map's entry
	}
	return false
}

// eachHandover walks around the calls of some callees in a function.
func (r *receiver) eachHandover(d *Decl, payloadAt int, isWanted func(callee *node) bool, found *ahead, callers int) {
	code, _ := r.code(d)
	if code == nil || payloadAt < 0 {
		return
	}
	var handovers []handover
	visit(code.body, []*function{code}, func(n *node, functions []*function) bool {
		if n.op == opCall && payloadAt < len(n.list) && isWanted(n.x) {
			if root, _ := pathOf(n.list[payloadAt]); root != nil && root.typ.shape != textShape {
				handovers = append(handovers, handover{n, n.list[payloadAt], functions})
			}
		}
		return true
	})
	isHandover := func(n *node) bool {
		return slices.ContainsFunc(handovers, func(h handover) bool { return h.call == n })
	}
	for _, h := range handovers {
		(&around{receiver: r, handover: h, isHandover: isHandover, found: found}).walk()
		root, path := pathOf(h.payload)
		if int(root.depth) == len(h.functions)-1 && int(root.slot) < len(code.params) && len(path) == 0 && callers < maxCallersAhead && !r.isEntered(code) {
			for _, caller := range r.mentioning(d.Name) {
				if caller != d {
					r.eachHandover(caller, int(root.slot), func(callee *node) bool { return callee.name == r.name(d.Name) }, found, callers+1)
				}
			}
		}
	}
}

// isEntered reports whether a function is a dispatcher or a handler of the route.
func (r *receiver) isEntered(code *function) bool {
	return slices.ContainsFunc(r.entries, func(e entry) bool {
		return slices.ContainsFunc(e.dispatchers, func(v value) bool { return placeOf(v) == code.at }) ||
			e.table != nil && slices.ContainsFunc(e.table.handlers, func(h handler) bool { return placeOf(h.function) == code.at })
	})
}

// addAhead gives a trace those reads of the code around a lookup that find a key.
func (w *walker) addAhead(found ahead) {
	w.trace.Escape = cmp.Or(w.trace.Escape, found.escape)
	for _, read := range found.reads {
		if key := w.find(read.Key, false, len(w.anyCase) > 0); key.presence != dispatch.Absent {
			w.trace.Reads = append(w.trace.Reads, dispatch.Read{Key: key.name, At: read.At, Shared: true})
		}
	}
}
