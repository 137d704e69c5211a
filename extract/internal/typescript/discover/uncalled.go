package discover

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/syntax"
)

// maxWaves bounds how often calling functions may bring further ones into view.
const maxWaves = 4

// callUncalled runs the functions that start-up has not called and whose text is of interest, and those that may
// call them: the callers first, as they supply the arguments. Once there is a server, a function runs only if
// something may call it, so that a forgotten registration adds nothing.
func (p *program) callUncalled(isOfInterest func(text string) bool) {
	m, tried := p.m, map[*interp.Function]bool{}
	for range maxWaves {
		// Once a server is known, its wrappers have run, and whatever else calls them is of no concern.
		wanted := slices.DeleteFunc(slices.Clone(m.Functions()), func(fn *interp.Function) bool {
			return tried[fn] || m.Entered(fn) && p.servers.Serves() || !isOfInterest(fn.Span().Text())
		})
		if len(wanted) == 0 {
			return
		}
		calls := newCallGraph(m)
		live, building := calls.live(), calls.ancestors(slices.DeleteFunc(slices.Clone(wanted), func(fn *interp.Function) bool {
			return !sdk.MakesServer(fn.Span().Text()) && !sdk.Connects(fn.Span().Text())
		}))
		order := calls.ancestors(wanted)
		slices.SortStableFunc(order, func(a, b *interp.Function) int {
			return rank(slices.Contains(building, b)) - rank(slices.Contains(building, a))
		})
		for _, fn := range wanted {
			tried[fn] = true
		}
		for _, fn := range order {
			isUsersToCall := !isDead(fn) && (p.isGuessing || p.isLibrary && (!p.servers.HasServer() || slices.Contains(building, fn) && !p.servers.Serves()))
			if m.Entered(fn) || !live[fn] && !isUsersToCall {
				continue
			}
			if p.servers.Serves() {
				p.markLater()
			}
			if p.call(fn); p.servers.Later == nil {
				p.gap = cmp.Or(p.gap, m.Heap.Budget.Spent())
			}
		}
	}
}

// call runs a function with unknown arguments. After start-up, it may as well never be called.
func (p *program) call(fn *interp.Function) {
	p.m.Run(fn.Span(), func() value.Value {
		p.m.When(p.servers.Later, func() { p.m.CallUncalled(fn) })
		return fn
	})
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// isDead reports whether a function is private to its file, and not named there again.
func isDead(fn *interp.Function) bool {
	return fn.IsLocal() && !isNamed(fn, []string{fn.Span().File.Text})
}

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
