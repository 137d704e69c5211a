// Package fault is the error that stops a check: it names a place in the
// user's files, and its message says what to do there.
package fault

import (
	"fmt"

	"audit/rules"
)

// An Error is a reason why something could not be checked.
type Error = rules.PositionError

// At returns an error at a position. The format may use %w.
func At(at rules.Position, format string, args ...any) error {
	return &Error{At: at, Err: fmt.Errorf(format, args...)}
}
