package discover

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
)

// maxRounds bounds how often calling functions may bring further ones into view.
const maxRounds = 8

// callUncalled runs the functions that start-up has not called and whose text is of interest, and those that may
// call them: the callers first, as they supply the arguments. Once there is a server, a function runs only if
// something may call it, so that a forgotten registration adds nothing.
func (p *program) callUncalled(isOfInterest func(text string) bool) {
	m, tried := p.m, map[*interp.Function]bool{}
	for round := 0; ; round++ {
		// Once a server is known, its wrappers have run, and whatever else calls them is of no concern.
		wanted := slices.DeleteFunc(slices.Clone(m.Functions()), func(fn *interp.Function) bool {
			return tried[fn] || m.Entered(fn) && p.servers.Serves() || !isOfInterest(fn.Span().Text())
		})
		if len(wanted) == 0 {
			return
		}
		if round == maxRounds {
			p.unknownRest = cmp.Or(p.unknownRest,
				value.Unknownf(wanted[0].Span(), "this function may register tools, and is nested too deeply in functions that no evaluated code calls"))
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
				p.unknownRest = cmp.Or(p.unknownRest, m.Heap.Budget.Spent())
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
