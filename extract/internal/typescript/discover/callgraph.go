package discover

import (
	"slices"

	"audit/extract/internal/typescript/interp"
	"audit/internal/syntax"
)

// A callGraph tells which of the functions that have not run may call which.
type callGraph struct {
	m       *interp.Machine
	byCode  map[syntax.Node]*interp.Function
	methods map[string][]*interp.Function
	// callers is made on first use, as it takes a look at every function.
	callers map[*interp.Function][]*interp.Function
}

func newCallGraph(m *interp.Machine) *callGraph {
	g := &callGraph{m: m, byCode: map[syntax.Node]*interp.Function{}, methods: map[string][]*interp.Function{}}
	for _, fn := range m.Functions() {
		if g.byCode[fn.Code()] = fn; fn.IsMember() {
			g.methods[fn.Name()] = append(g.methods[fn.Name()], fn)
		}
	}
	return g
}

func (g *callGraph) callees(fn *interp.Function) (callees []*interp.Function) {
	g.m.Heap.Budget.Renew()
	code, members := g.m.Callees(fn)
	for _, node := range code {
		if callee := g.byCode[node]; callee != nil {
			callees = append(callees, callee)
		}
	}
	for _, name := range members {
		callees = append(callees, g.methods[name]...)
	}
	return callees
}

// live returns the functions that a library or unknown code was given and has not called, and all that those may call.
func (g *callGraph) live() map[*interp.Function]bool {
	live := map[*interp.Function]bool{}
	queue := slices.DeleteFunc(slices.Concat(g.m.Functions(), g.m.HandedOut()), func(fn *interp.Function) bool {
		return !fn.IsHandedOut() || g.m.Entered(fn)
	})
	for visited := map[*interp.Function]bool{}; len(queue) > 0; queue = queue[1:] {
		if fn := queue[0]; !visited[fn] && !fn.IsClass() {
			visited[fn], live[g.byCode[fn.Code()]], queue = true, true, append(queue, g.callees(fn)...)
		}
	}
	return live
}

// ancestors returns some functions and all that may call them and have not run, with the callers first.
func (g *callGraph) ancestors(functions []*interp.Function) (order []*interp.Function) {
	if g.callers == nil {
		g.callers = map[*interp.Function][]*interp.Function{}
		for _, fn := range g.m.Functions() {
			if !g.m.Entered(fn) && !fn.IsClass() {
				for _, callee := range g.callees(fn) {
					g.callers[callee] = append(g.callers[callee], fn)
				}
			}
		}
	}
	visited := map[*interp.Function]bool{}
	var visit func(fn *interp.Function)
	visit = func(fn *interp.Function) {
		if !visited[fn] {
			visited[fn] = true
			for _, caller := range g.callers[fn] {
				visit(caller)
			}
			order = append(order, fn)
		}
	}
	for _, fn := range functions {
		visit(fn)
	}
	// A handler that calls back into the program closes a cycle, in which only a function without callers is surely first.
	slices.SortStableFunc(order, func(a, b *interp.Function) int { return rank(len(g.callers[a]) > 0) - rank(len(g.callers[b]) > 0) })
	return order
}
