package handlers

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/follow"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models"
	"audit/extract/internal/typescript/models/node"
	"audit/internal/dispatch"
	"audit/internal/source"
	"audit/rules"
)

// A target is a function through which calls enter, and the value that it is called on.
type target struct{ function, this value.Value }

func newMachine(files *source.Set, assume listing.Assumptions) *interp.Machine {
	m, _ := models.NewMachine(files, node.Host{Assume: assume})
	return m
}

// call makes the traced call of a target.
func (w *watcher) call(to target, at dispatch.Arguments, dispatches bool) value.Value {
	var parameters []follow.Parameter
	if fn, ok := to.function.(*interp.Function); ok {
		for _, parameter := range fn.Parameters() {
			parameters = append(parameters, follow.Parameter{Name: parameter.Pattern, Type: parameter.Type})
		}
	}
	args := w.m.Tracer.Arguments(len(parameters), follow.Positions(at, parameters, dispatches))
	return w.m.Call(to.function.Span(), to.function, to.this, args...)
}

// functionsWith loads the files that have a word, and lists their functions that have it or are named so.
func functionsWith(m *interp.Machine, paths []string, word string) (functions []*interp.Function, err error) {
	for _, path := range paths {
		file, err := m.Files.Read(path)
		if err != nil {
			return nil, err
		}
		if !strings.Contains(file.Text, word) {
			continue
		}
		mod := m.Load(path)
		if mod.Err != nil {
			return nil, mod.Err
		}
		functions = append(functions, m.FunctionsIn(mod, word)...)
	}
	return functions, nil
}

// dispatcherNamed returns the function of a name, which may be qualified by that of a class or an object, or nil.
func dispatcherNamed(m *interp.Machine, paths []string, name string, at rules.Position) (*target, error) {
	name = follow.LastName(name)
	functions, err := functionsWith(m, paths, name)
	if err != nil {
		return nil, err
	}
	named := slices.DeleteFunc(slices.Clone(functions), func(fn *interp.Function) bool { return m.Defined(fn).Name() != name })
	chosen, err := follow.ChooseDispatcher(named, (*interp.Function).Span, name, at)
	if chosen < 0 {
		return nil, err
	}
	// The functions around it give it its variables.
	fn := named[chosen]
	for _, outer := range functions[:slices.Index(functions, fn)] {
		if outer = m.Defined(outer); outer.Span().Contains(fn.Span()) && !m.Entered(outer) {
			m.Run(outer.Span(), func() value.Value { return m.CallUncalled(outer) })
		}
	}
	fn = m.Defined(fn)
	return &target{fn, m.ReceiverOf(fn)}, nil
}
