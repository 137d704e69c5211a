package sdk

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/source"
)

const callMethod = "tools/call"

// A ToolHandler is the function that was registered with a tool.
type ToolHandler struct {
	Function value.Value
	// Schema is the tool's input as it was given. It is nil for a handler that is passed no arguments.
	Schema value.Value
	// At is where the tool is named.
	At source.Span
}

// Strips reports whether keys that the tool does not declare are dropped before the handler.
func (h ToolHandler) Strips() bool { return h.Schema != nil && zod.Strips(h.Schema) }

// ToolHandlers returns those of the registered tools, by name. A name has several if servers differ in it.
func (l *Library) ToolHandlers() map[string][]ToolHandler {
	handlers := map[string][]ToolHandler{}
	for _, r := range l.registrations {
		handler := r.handler
		name, _ := r.definition.Lookup("name")
		handler.At = name.Value.Span()
		if interp.IsNullish(handler.Schema) {
			handler.Schema = nil
		}
		for _, option := range value.Options(name.Value) {
			text, ok := option.(value.String)
			if !ok || r.isLate && len(handlers[text.Text]) > 0 {
				continue
			}
			// Of the closures that one place registers, the last has seen the widest state.
			others := slices.DeleteFunc(handlers[text.Text], func(other ToolHandler) bool { return other.At == handler.At })
			handlers[text.Text] = append(others, handler)
		}
	}
	return handlers
}

// CallHandlers returns the functions that answer tools/call: the last closure of each.
func (l *Library) CallHandlers() []value.Value { return l.callHandlers }

func (l *Library) noteCallHandler(c *call) {
	first, _, _ := strings.Cut(c.At.Text(), ",")
	if len(c.Args) < 2 || c.Text(0) != callMethod && !strings.Contains(first, "CallToolRequest") {
		return
	}
	fn := c.Args[len(c.Args)-1]
	i := slices.IndexFunc(l.callHandlers, func(old value.Value) bool { return old.Span() == fn.Span() })
	switch {
	case i < 0:
		l.callHandlers = append(l.callHandlers, fn)
	case l.Later == nil:
		l.callHandlers[i] = fn
	}
}

// HandlerMembers lists the names that projects give a tool's handler.
func HandlerMembers() []string {
	return []string{"handler", "execute", "run", "handle", "call", "callback"}
}
