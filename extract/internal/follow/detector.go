package follow

import (
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/source"
)

// SendDetector tells the calls that cross the bridge from those that are entered.
type SendDetector struct {
	Senders []dispatch.Sender
	// Entered lists the functions that the traced call has run.
	Entered []source.Span

	// skip, if set, tells the functions that need not run.
	skip func(code source.Span) bool
	// named holds the answers of MentionsSender.
	named map[source.Span]bool
}

// Sender returns the one that a callee is, by how it is written or declared.
func (c *SendDetector) Sender(written, declared string) (dispatch.Sender, bool) {
	for _, sender := range c.Senders {
		if declared == sender.Call || CalleeMatches(sender.Call, written) {
			return sender, true
		}
	}
	return dispatch.Sender{}, false
}

// MentionsSender reports whether some code names a sender.
func (c *SendDetector) MentionsSender(code source.Span) bool {
	named, known := c.named[code]
	if !known {
		if c.named == nil {
			c.named = map[source.Span]bool{}
		}
		named = slices.ContainsFunc(c.Senders, func(sender dispatch.Sender) bool { return strings.Contains(code.Text(), LastName(sender.Call)) })
		c.named[code] = named
	}
	return named
}

// Enter is Tracer.Enter, and keeps the list of what was entered.
func (c *SendDetector) Enter(t *eval.Tracer, call *eval.Frame, callee eval.Callee, isCode func(value.Value) bool, run func() value.Value) value.Value {
	code := call.Code.Span()
	if c.skip != nil && c.skip(code) {
		return value.Unknownf(call.At, "it is the result of this call")
	}
	callee.IsClosure = callee.IsClosure || call.Caller == nil
	return t.Enter(call, callee, isCode, func() value.Value {
		c.Entered = append(c.Entered, code)
		return run()
	})
}

// CalleeMatches reports whether a callee ends in a name, which may have dots.
func CalleeMatches(name, callee string) bool {
	if !strings.HasSuffix(callee, LastName(name)) {
		return false
	}
	callee = strings.Map(func(char rune) rune {
		if strings.ContainsRune("?!() \t\r\n", char) {
			return -1
		}
		return char
	}, callee)
	before, ok := strings.CutSuffix(callee, name)
	return ok && (before == "" || strings.HasSuffix(before, "."))
}
