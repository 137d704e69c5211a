package handlers

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/follow"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/dispatch"
	"audit/internal/syntax"
)

// FarEnd returns the script that receives a bridge's commands.
func FarEnd(farEnd dispatch.FarEnd) (dispatch.Receiver, error) {
	return follow.Pool(func() (follow.Program, error) { return startFarEnd(farEnd) })
}

func startFarEnd(farEnd dispatch.FarEnd) (follow.Program, error) {
	m := newMachine(farEnd.Files, listing.Assumptions{})
	w := watch(m, nil)
	entries := make([]follow.Entry, len(farEnd.Entries))
	// Registrations are seen as their files load, so they go first.
	if err := w.register(farEnd, entries); err != nil {
		return nil, err
	}
	for i, entry := range farEnd.Entries {
		for _, name := range entry.Functions {
			to, err := dispatcherNamed(m, farEnd.Paths, name, entry.At)
			if err != nil {
				return nil, err
			}
			if to != nil {
				entries[i].Dispatchers = append(entries[i].Dispatchers, w.handler(*to, entry.Arguments, true))
			}
		}
	}
	m.OnApply = w.apply
	return follow.FarEnd(m.Engine, farEnd, entries, func(word string) (code []syntax.Node, err error) {
		functions, err := functionsWith(m, farEnd.Paths, word)
		for _, fn := range functions {
			code = append(code, fn.Code())
		}
		return code, err
	})
}

func (w *watcher) handler(to target, at dispatch.Arguments, dispatches bool) *follow.Handler {
	return &follow.Handler{At: to.function.Span(), Run: func() value.Value { return w.answer(w.call(to, at, dispatches), to.function.Span()) }}
}

// register runs the code that calls the registering functions, and notes what it registers.
func (w *watcher) register(farEnd dispatch.FarEnd, entries []follow.Entry) error {
	m := w.m
	m.OnApply = func(callee value.Value, c *interp.Call, written syntax.Node) value.Value {
		for i, entry := range farEnd.Entries {
			if slices.ContainsFunc(entry.Registers, func(name string) bool { return follow.CalleeMatches(name, written.Text()) }) {
				w.noteRegistration(&entries[i], entry, c)
			}
		}
		return m.ApplyPlainly(callee, c, written)
	}
	var functions []*interp.Function
	for _, entry := range farEnd.Entries {
		for _, name := range entry.Registers {
			found, err := functionsWith(m, farEnd.Paths, follow.LastName(name))
			if err != nil {
				return err
			}
			functions = append(functions, slices.DeleteFunc(found, func(fn *interp.Function) bool { return m.Defined(fn).Name() == follow.LastName(name) })...)
		}
	}
	for _, fn := range functions {
		if fn = m.Defined(fn); !m.Entered(fn) {
			m.Run(fn.Span(), func() value.Value { return m.CallUncalled(fn) })
		}
	}
	return nil
}

func (w *watcher) noteRegistration(into *follow.Entry, entry dispatch.Entry, c *interp.Call) {
	name, to := c.Arg(0), target{function: c.Arg(max(len(c.Args)-1, 1))}
	if len(c.Args) == 1 {
		name, to.function = c.Get(c.Arg(0), entry.NameMember), c.Arg(0)
	}
	if object, ok := to.function.(*value.Object); ok {
		for _, method := range slices.Concat(entry.Methods, sdk.HandlerMembers()) {
			if member := c.Get(object, method); to.this == nil && !interp.IsNullish(member) {
				to = target{member, object}
			}
		}
	}
	handler := w.handler(to, entry.Arguments, false)
	if trace := notCallable(to.function); trace != nil {
		handler.Unresolved = trace
	}
	into.Register(name, handler)
}
