package eval

import (
	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// SkippedCall returns the unknown that stands for a call which is skipped for its cost.
func SkippedCall(at source.Span) *value.Unknown {
	return &value.Unknown{At: at, Reason: "this call was skipped to save time", Origin: jsontree.SkippedCall}
}

// Start-up code calls logging, telemetry and the like again and again, and each call forks on much
// that is unknown. A function is costly once it has forked this often in all and per call.
const (
	costlyForks        = 100
	costlyForksPerCall = 6
)

// CallStats counts a function's calls and forks, so that costly calls unrelated to tools can be skipped.
type CallStats struct {
	// Needed is set once the function is known to bear on the result, or to give definite answers.
	Needed bool

	calls, forks int
}

// IsCostly reports whether further calls are worth skipping.
func (s *CallStats) IsCostly() bool {
	return !s.Needed && s.forks > costlyForks && s.forks > s.calls*costlyForksPerCall
}

// Count runs a call, and adds it to the statistics of its function.
func (e *Engine) Count(stats *CallStats, run func() Value) Value {
	before := e.counts.Forks
	result := run()
	stats.calls, stats.forks = stats.calls+1, stats.forks+e.counts.Forks-before
	return result
}
