package discover

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

// maxWaves bounds how often entering functions may bring further ones into view.
const maxWaves = 4

// enterUncalled runs the functions that nothing has called and whose text is of
// interest, and those that call them: the callers first, as they supply the arguments.
func (d *discovery) enterUncalled(isOfInterest func(text string) bool) {
	m, tried := d.m, map[*interp.Function]bool{}
	for range maxWaves {
		pending := slices.DeleteFunc(d.uncalled(isOfInterest), func(fn *interp.Function) bool { return tried[fn] })
		if len(pending) == 0 {
			return
		}
		for _, fn := range pending {
			if tried[fn] = true; m.Entered(fn) {
				continue
			}
			m.Run(fn.Span(), func() value.Value { return m.CallUncalled(fn) })
			if d.servers.Unsure == nil {
				d.doubt = cmp.Or(d.doubt, m.Heap.Budget.Spent())
			}
		}
	}
}

func (d *discovery) uncalled(isOfInterest func(text string) bool) []*interp.Function {
	m := d.m
	// Once a server is known, its wrappers have run, and whatever else calls them is of no concern.
	var wanted, rest []*interp.Function
	for _, fn := range m.Functions() {
		switch interesting := isOfInterest(fn.Span().Text()); {
		case interesting && (!m.Entered(fn) || d.servers.Unsure == nil):
			wanted = append(wanted, fn)
		case !m.Entered(fn) && !fn.IsClass():
			rest = append(rest, fn)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	callers := map[string][]*interp.Function{}
	for _, fn := range slices.Concat(wanted, rest) {
		if !m.Entered(fn) && !fn.IsClass() {
			for name := range fn.Mentions() {
				callers[name] = append(callers[name], fn)
			}
		}
	}
	var order []*interp.Function
	visited := map[*interp.Function]bool{}
	var visit func(fn *interp.Function)
	visit = func(fn *interp.Function) {
		if visited[fn] {
			return
		}
		visited[fn] = true
		for _, caller := range callers[fn.Name()] {
			visit(caller)
		}
		if !m.Entered(fn) && !isDead(fn) {
			order = append(order, fn)
		}
	}
	for _, fn := range wanted {
		visit(fn)
	}
	// A handler that calls back into the program closes a circle, in which only a function without callers is surely first.
	slices.SortStableFunc(order, func(a, b *interp.Function) int {
		return min(len(callers[a.Name()]), 1) - min(len(callers[b.Name()]), 1)
	})
	return order
}

// isDead reports whether a function is private to its file, and not named there again.
func isDead(fn *interp.Function) bool {
	return fn.IsLocal() && !isUsed(fn, []string{fn.Span().File.Text})
}
