package discover

import (
	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// skipCostlyCalls makes a program skip the repeated calls of a function that forks a lot and registers nothing.
// Whatever such a call could return or change becomes unknown.
func (p *Program) skipCostlyCalls() {
	all := map[value.Value]*eval.CallStats{}
	inner, serve, isListing := p.OnCall, p.models.OnServe, false
	// What only a list handler calls bears on the list, so skipping it would only force a second start-up.
	p.models.OnServe = func(list func() *jsontree.Node) *jsontree.Node {
		return serve(func() *jsontree.Node {
			defer func(outer bool) { isListing = outer }(isListing)
			isListing = true
			return list()
		})
	}
	p.OnCall = func(call *eval.Frame, plain func() value.Value) value.Value {
		run := plain
		if inner != nil {
			run = func() value.Value { return inner(call, plain) }
		}
		if p.Servers != nil { // start-up is over
			return run()
		}
		f, stats := call.Callee.(*interp.Function), all[call.Code]
		if isListing && (stats == nil || !stats.IsCostly()) {
			return run()
		}
		if stats == nil {
			stats = &eval.CallStats{Needed: f.Name.Text == "__init__" || p.callers.mayRegister(f) || source.ContainsAny(f.Node.Text(), "import_module(")}
			all[call.Code] = stats
		}
		if stats.IsCostly() {
			return p.SkipCall(f, call.Args, eval.SkippedCall(p.At))
		}
		progress := p.models.Progress
		result := p.Count(stats, run)
		_, makesFunction := result.(*interp.Function) // that may become a tool
		stats.Needed = stats.Needed || p.models.Progress > progress || makesFunction || value.IsScalar(result) && !interp.IsNone(result)
		return result
	}
}
