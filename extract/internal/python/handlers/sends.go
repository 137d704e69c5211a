package handlers

import (
	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/follow"
	"audit/extract/internal/python/discover"
	"audit/internal/dispatch"
	"audit/internal/source"
)

// Sends returns every send in a sender's files.
func Sends(files *source.Set, sender dispatch.Sender) ([]dispatch.Send, error) {
	program, err := discover.Open(files, sender.Paths)
	if err != nil {
		return nil, err
	}
	w := watch(program, []dispatch.Sender{sender})
	return follow.Sends(files, sender, &w.SendDetector, func(path, word string) (found []follow.Function, err error) {
		definitions, err := w.definitionsWith(files, []string{path}, word)
		for _, d := range definitions {
			found = append(found, follow.Function{Name: d.name(), At: d.Span(), Run: func() *dispatch.Trace {
				callee := w.Uncalled(d.Node, d.module)
				return w.trace(dispatch.Call{}, d.Span(), func(*eval.Tracer) value.Value { return w.callWithUnknowns(callee) })
			}})
		}
		return found, err
	})
}
