package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// A formatter is a function that is given an answer, and the payload at most within an error. Servers clean and summarize
// each answer by walking all of it, which forks at every unknown part. A trace needs only to know whether it is an error.

// payloadFormatterForks is how often a formatter may fork if its answer holds the payload. The others get helperForks.
const payloadFormatterForks = 200

// beginFormatter sets the limit for a call, and returns the answer that it is given. That is nil if it is no formatter.
func (t *Tracer) beginFormatter(call *Frame, hasPayload bool) Value {
	i := slices.IndexFunc(call.Args, func(arg Value) bool { return slices.ContainsFunc(value.Options(arg), t.isAnswer) })
	holdsOutsideError := func(v Value) bool { return t.Holds(v) && !t.IsError(v) }
	switch {
	case i < 0:
		return nil
	case !hasPayload:
		t.formatLimit = t.forks + helperForks
	case t.reaches(call.This, 1, isPayload) || slices.ContainsFunc(call.Args, holdsOutsideError):
		return nil
	default:
		// The payload is there only to be shown, as in a log. A walk over all its keys reads none.
		t.formatLimit, t.muted = t.forks+payloadFormatterForks, t.muted+1
	}
	return call.Args[i]
}

func (t *Tracer) isAnswer(v Value) bool {
	object, ok := v.(*value.Object)
	if !ok || t.PredatesCall(object) {
		return false
	}
	fails, isStated := reportsError(object)
	content, _ := object.Lookup("content")
	_, hasContent := content.Value.(*value.Array)
	return fails || isStated || hasContent
}

func (t *Tracer) isPastFormatLimit() bool { return t.formatLimit > 0 && t.forks > t.formatLimit }

// formatted stands for the result of a formatter that was given up. An error stays one.
func (t *Tracer) formatted(call *Frame, answer Value) Value {
	if slices.ContainsFunc(call.Args, t.Holds) {
		t.Escape(call.At, "the arguments are part of an error, and the code that formats it here takes too long to evaluate")
	}
	return t.e.MapOptions(answer, func(option Value) Value {
		if t.IsError(option) {
			return option
		}
		return costlyResult(call)
	})
}
