package follow

import (
	"cmp"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// A Handler is a function of a far end.
type Handler struct {
	At source.Span
	// Run makes the call that the engine's tracer has, and returns the answer.
	Run func() value.Value
	// Unresolved is set when the function is not known.
	Unresolved *dispatch.Trace
}

// An Entry is some dispatchers, or a table of registered handlers.
type Entry struct {
	Dispatchers []*Handler
	// Names lists what is registered, and UnknownName says why there may be more.
	Names       []dispatch.Case
	UnknownName *value.Unknown
	// otherUse is where the code that looks a handler up may read a key, or nil.
	otherUse *jsontree.Unknown
	handlers map[string]*Handler
}

// Register adds a handler under a name, which may be unknown or a choice.
func (e *Entry) Register(name value.Value, handler *Handler) {
	for _, option := range value.Options(name) {
		text, known := option.(value.String)
		if !known {
			e.UnknownName = cmp.Or(e.UnknownName, value.UnknownOf(option))
			continue
		}
		if e.handlers == nil {
			e.handlers = map[string]*Handler{}
		}
		if e.handlers[text.Text] == nil {
			e.Names = append(e.Names, dispatch.Case{Name: text.Text, At: text.At})
		}
		e.handlers[text.Text] = handler
	}
}

// ChooseDispatcher returns the index of the dispatcher among some functions of its name, or -1 if there are none.
// That is the longest, since the others pass calls on to it. If two files each have one that does not, that is an error.
func ChooseDispatcher[T any](functions []T, code func(T) source.Span, name string, at rules.Position) (int, error) {
	longest := -1
	var first *source.File
	for i, function := range functions {
		span := code(function)
		if longest < 0 || len(span.Text()) > len(code(functions[longest]).Text()) {
			longest = i
		}
		if _, body, _ := strings.Cut(span.Text(), "("); strings.Contains(body, name+"(") {
			continue
		}
		if first = cmp.Or(first, span.File); first != span.File {
			return -1, fault.At(at, "%s is defined in %s and in %s; leave one out with `exclude`", name, first.Path, span.File.Path)
		}
	}
	return longest, nil
}

// FarEnd returns the program that tries some entries in order. One that has matched nothing is an error.
func FarEnd(engine *eval.Engine, farEnd dispatch.FarEnd, entries []Entry, functionsWith Search) (_ Program, err error) {
	for i, entry := range farEnd.Entries {
		if entries[i].otherUse, err = useAroundLookup(entry, functionsWith); err != nil {
			return nil, err
		}
		switch found := entries[i]; {
		case len(found.Dispatchers) > 0 || len(found.Names) > 0 || found.UnknownName != nil:
		case len(entry.Functions) > 0:
			return nil, fault.At(entry.At, "no function named %s is defined in these files; name the one that is given each name and payload",
				spell.List(entry.Functions, 3))
		case len(entry.Registers) > 0:
			return nil, fault.At(entry.At, "no call of %s in these files pairs a name with a handler; name the call that does", spell.List(entry.Registers, 3))
		default:
			return nil, fault.At(entry.At, "in TypeScript and Python, an entry is a `function` or a `register`; `attribute` and `class` are for C#")
		}
	}
	return inOrder(engine, entries), nil
}

func inOrder(engine *eval.Engine, entries []Entry) Program {
	return func(call dispatch.Call) *dispatch.Trace {
		var handlers []*Handler
		var names []dispatch.Case
		var otherUse *jsontree.Unknown
		for _, entry := range entries {
			switch handler := entry.handlers[call.Name]; {
			case len(entry.Dispatchers) > 0:
				handlers = append(handlers, entry.Dispatchers...)
			case handler != nil:
				handlers, otherUse = append(handlers, handler), cmp.Or(otherUse, entry.otherUse)
			case dispatch.IsMadeUp(call.Name):
				names = append(names, entry.Names...)
			case entry.UnknownName != nil && len(handlers) == 0:
				return Unresolved(entry.UnknownName.At, "the name of a registered handler is not known: "+entry.UnknownName.Reason)
			}
		}
		for _, handler := range handlers {
			if handler.Unresolved != nil {
				return handler.Unresolved
			}
		}
		if len(handlers) == 0 {
			var last source.Span
			if registered := entries[len(entries)-1].Names; len(registered) > 0 {
				last = registered[len(registered)-1].At
			}
			return Refused(last, names)
		}
		trace := engine.Trace(call, handlers[0].At, func(t *eval.Tracer) value.Value {
			if len(entries[0].Dispatchers) == 0 {
				t.Select(handlers[0].At)
			}
			return tryInOrder(engine, handlers)
		})
		trace.Cases, trace.Escape = append(trace.Cases, names...), cmp.Or(trace.Escape, otherUse)
		return trace
	}
}

// tryInOrder goes on to the next handler where one returns false.
func tryInOrder(engine *eval.Engine, handlers []*Handler) value.Value {
	return engine.Each(handlers[0].Run(), func(answer value.Value) value.Value {
		switch {
		case !value.Same(answer, value.Bool{}):
			return answer
		case len(handlers) > 1:
			return tryInOrder(engine, handlers[1:])
		}
		engine.Tracer.Fail(answer.Span())
		return engine.Throw(answer.Span(), answer)
	})
}
