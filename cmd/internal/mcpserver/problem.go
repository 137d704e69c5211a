package mcpserver

import (
	"errors"
	"fmt"

	"audit/cmd/internal/live"
	"audit/cmd/internal/live/runner"
	"audit/internal/fault"
)

// The codes of errors. Those about a live server are its kinds of ServerError.
const (
	codeNoRoot       = "no-root"
	codeNotAllowed   = "not-allowed"
	codeBadArguments = "bad-arguments"
	codeCannotCheck  = "cannot-check"
	codeBusy         = "busy"
	codeTimeout      = "timeout"
	codeCancelled    = "cancelled"
	codeInternal     = "internal"
)

// failed is the answer of a call that checked nothing.
type failed struct {
	Error *callError `json:"error" jsonschema:"Set, with isError, when the call could not be done. Nothing was checked then."`
}

type callError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Next    string `json:"next" jsonschema:"The next step to take."`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
}

func (e *callError) Error() string { return e.Message }

func problem(code, next, format string, args ...any) error {
	return &callError{Code: code, Message: fmt.Sprintf(format, args...), Next: next}
}

// problemOf gives any error a code and a next step.
func problemOf(err error) *callError {
	if known, ok := errors.AsType[*callError](err); ok {
		return known
	}
	if serverErr, ok := errors.AsType[*live.ServerError](err); ok {
		return &callError{Code: string(serverErr.Kind), Message: serverErr.Error(), Next: serverErr.Remedy()}
	}
	if errors.Is(err, runner.ErrLocked) {
		return &callError{Code: codeBusy, Message: err.Error(), Next: "Call the tool again when the other run has ended."}
	}
	result := &callError{Code: codeCannotCheck, Message: err.Error(), Next: "Do what the message says, and call the tool again."}
	if placed, ok := errors.AsType[*fault.Error](err); ok && placed.At.File != "" {
		result.File, result.Line = placed.At.File, placed.At.Line
		result.Next = fmt.Sprintf("Edit %s as the message says, and call the tool again.", placed.At)
	}
	return result
}

// recoverInto, when deferred, turns a panic into an error, so that one bad input does not end the session.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = problem(codeInternal, "This is a bug in audit; please report it with the input. Other calls still work.", "internal error: %v", cause)
	}
}
