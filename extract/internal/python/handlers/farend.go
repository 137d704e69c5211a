package handlers

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/follow"
	"audit/extract/internal/python/discover"
	"audit/extract/internal/python/interp"
	"audit/internal/dispatch"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A definition is a function's source, and its module.
type definition struct {
	syntax.Node
	module *interp.Module
}

func (d definition) name() string { return d.Field("name").Text() }

// definitionsWith loads the files that have a word, and lists their functions that have it.
func (w *watcher) definitionsWith(files *source.Set, paths []string, word string) (found []definition, err error) {
	for _, path := range paths {
		file, err := files.Read(path)
		if err != nil {
			return nil, err
		}
		if !strings.Contains(file.Text, word) {
			continue
		}
		mod, err := w.Load(file)
		if err != nil {
			return nil, err
		}
		nodes, err := interp.DefinitionsIn(mod, word)
		if err != nil {
			return nil, err
		}
		for _, node := range nodes {
			found = append(found, definition{node, mod})
		}
	}
	return found, nil
}

func (w *watcher) callWithUnknowns(callee value.Value) value.Value {
	unknown := value.Unknownf(callee.Span(), "it depends on the arguments of this function")
	return w.Await(w.Apply(callee, &interp.Call{Machine: w.Machine, Rest: unknown, MoreKeywords: unknown}))
}

// FarEnd returns the Python code that receives a bridge's commands.
func FarEnd(farEnd dispatch.FarEnd) (dispatch.Receiver, error) {
	return follow.Pool(func() (follow.Program, error) { return startFarEnd(farEnd, nil) })
}

func startFarEnd(farEnd dispatch.FarEnd, senders []dispatch.Sender) (follow.Program, error) {
	program, err := discover.Open(farEnd.Files, farEnd.Paths)
	if err != nil {
		return nil, err
	}
	w, entries := watch(program, senders), make([]follow.Entry, len(farEnd.Entries))
	// Registrations are seen as their files load, so they go first.
	if err := w.register(farEnd, entries); err != nil {
		return nil, err
	}
	w.OnApply = w.apply
	for i, entry := range farEnd.Entries {
		for _, name := range entry.Functions {
			name = follow.LastName(name)
			found, err := w.definitionsWith(farEnd.Files, farEnd.Paths, name)
			if err != nil {
				return nil, err
			}
			found = slices.DeleteFunc(found, func(d definition) bool { return d.name() != name })
			chosen, err := follow.ChooseDispatcher(found, definition.Span, name, entry.At)
			if err != nil {
				return nil, err
			}
			if chosen >= 0 {
				d := found[chosen]
				entries[i].Dispatchers = append(entries[i].Dispatchers, w.farHandler(w.Uncalled(d.Node, d.module), entry.Arguments, true))
			}
		}
	}
	return follow.FarEnd(w.Engine, farEnd, entries, func(word string) (code []syntax.Node, err error) {
		definitions, err := w.definitionsWith(farEnd.Files, farEnd.Paths, word)
		for _, d := range definitions {
			code = append(code, d.Node)
		}
		return code, err
	})
}

func (w *watcher) farHandler(callee value.Value, at dispatch.Arguments, dispatches bool) *follow.Handler {
	handler := &follow.Handler{At: callee.Span(), Run: func() value.Value {
		return w.finish(callee.Span(), func() value.Value { return w.call(callee, at, dispatches) })
	}}
	if unknown := value.UnknownOf(callee); unknown != nil {
		handler.Unresolved = follow.Unresolved(unknown.At, "its handler is not known: "+unknown.Reason)
	}
	return handler
}

// register runs the code that calls the registering functions, and notes what it registers.
func (w *watcher) register(farEnd dispatch.FarEnd, entries []follow.Entry) error {
	w.OnApply = func(_ value.Value, c *interp.Call, run func() value.Value) value.Value {
		for i, entry := range farEnd.Entries {
			if slices.ContainsFunc(entry.Registers, func(name string) bool { return follow.CalleeMatches(name, c.Written.Text()) }) {
				return w.noteRegistration(&entries[i], entry, c)
			}
		}
		return run()
	}
	var definitions []definition
	for _, entry := range farEnd.Entries {
		for _, name := range entry.Registers {
			found, err := w.definitionsWith(farEnd.Files, farEnd.Paths, follow.LastName(name))
			if err != nil {
				return err
			}
			definitions = append(definitions, slices.DeleteFunc(found, func(d definition) bool { return d.name() == follow.LastName(name) })...)
		}
	}
	for _, d := range definitions {
		if callee := w.Uncalled(d.Node, d.module); d.name() != "__init__" {
			w.Run(d.Span(), func() { w.callWithUnknowns(callee) })
		}
	}
	return nil
}

// noteRegistration takes register(name, handler), register(object), and the decorators @register(name) and @register.
func (w *watcher) noteRegistration(into *follow.Entry, entry dispatch.Entry, c *interp.Call) value.Value {
	add := func(name, callee value.Value) {
		if instance, ok := callee.(*interp.Instance); ok {
			for _, method := range entry.Methods {
				if found := w.Attr(instance, method); !interp.IsAbsent(found) {
					callee = found
					break
				}
			}
		}
		into.Register(name, w.farHandler(callee, entry.Arguments, false))
	}
	switch args := c.All(); {
	case len(args) > 1 && !value.IsScalar(args[1]):
		add(args[0], args[1])
	case len(args) == 0:
	case isFunction(args[0]):
		add(functionOf(args[0]).Name, args[0])
		return args[0]
	case value.IsScalar(args[0]) || value.UnknownOf(args[0]) != nil:
		return interp.Func(func(c *interp.Call) value.Value { add(args[0], c.Arg(0)); return c.Arg(0) })
	default:
		add(w.Attr(args[0], entry.NameMember), args[0])
	}
	return w.None()
}
