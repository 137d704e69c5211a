package handlers

import (
	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/follow"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/internal/dispatch"
	"audit/internal/source"
)

// Sends returns every send in a sender's files.
func Sends(files *source.Set, sender dispatch.Sender) ([]dispatch.Send, error) {
	w := watch(newMachine(files, listing.Assumptions{}), []dispatch.Sender{sender})
	return follow.Sends(files, sender, &w.SendDetector, func(path, word string) (found []follow.Function, err error) {
		functions, err := functionsWith(w.m, []string{path}, word)
		for _, fn := range functions {
			fn = w.m.Defined(fn)
			found = append(found, follow.Function{Name: fn.Name(), At: fn.Span(), Run: func() *dispatch.Trace {
				return w.runUncalled(fn)
			}})
		}
		for _, statement := range w.m.StatementsWith(path, word) {
			found = append(found, follow.Function{At: statement.At, Run: func() *dispatch.Trace {
				return w.trace(dispatch.Call{}, statement.At, func(*eval.Tracer) value.Value { return statement.Run() })
			}})
		}
		return found, err
	})
}

func (w *watcher) runUncalled(fn *interp.Function) *dispatch.Trace {
	this := w.m.ReceiverOf(fn)
	return w.trace(dispatch.Call{}, fn.Span(), func(*eval.Tracer) value.Value {
		c := w.m.UnknownCall(fn, value.Unknownf(fn.Span(), "it depends on the arguments of this function"))
		c.This = this
		return w.m.Apply(fn, c)
	})
}
