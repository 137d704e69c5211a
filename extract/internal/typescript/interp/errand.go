package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// PassedOver is the reason of an unknown that comes from Options.Incidental.
const PassedOver = "this call was passed over to save time"

// Start-up code calls logging, telemetry and the like again and again, and each
// call branches on much that is unknown. Once a function has forked this often
// in all and per call, to no visible effect, further calls of it are passed over.
const (
	errandForks        = 100
	errandForksPerCall = 6
)

// An errand is the account of a function in an incidental file.
type errand struct {
	calls, forks int
	// matters is set when the file is not incidental, or a call has made progress.
	matters    bool
	passedOver bool
}

// Progress tells the machine that the running functions bear on the result, so that none is ever passed over.
func (m *Machine) Progress() { m.progress++ }

func (m *Machine) errandOf(code syntax.Node) *errand {
	e := m.errands[code]
	if e == nil {
		e = &errand{matters: !m.Incidental(code.Span().File)}
		m.errands[code] = e
	}
	return e
}

// invokeErrand runs a call and keeps its account, or passes over it.
func (m *Machine) invokeErrand(f *Function, c *Call) Value {
	e := m.errandOf(f.node)
	if !e.matters && e.forks > errandForks && e.forks > e.calls*errandForksPerCall && !isConstructor(f.node) {
		cause := &value.Unknown{At: c.At, Reason: PassedOver}
		e.passedOver = true
		m.escapeArguments(c, cause)
		m.MayThrow(cause)
		return cause
	}
	forks, progress := m.Counts().Forks, m.progress
	result := m.invoke(f, c)
	e.calls, e.forks, e.matters = e.calls+1, e.forks+m.Counts().Forks-forks, e.matters || m.progress > progress
	return result
}

func (m *Machine) wasPassedOver(f *Function) bool {
	e := m.errands[f.node]
	return e != nil && e.passedOver
}
