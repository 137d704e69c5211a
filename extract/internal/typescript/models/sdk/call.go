package sdk

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/zod"
)

const callMethod = "tools/call"

// A ToolHandler is the function that was registered with a tool.
type ToolHandler struct {
	Function value.Value
	// Schema is the tool's input as it was given. It is nil for a handler that is passed no arguments.
	Schema value.Value
}

// Strips reports whether keys that the tool does not declare are dropped before the handler.
func (h ToolHandler) Strips() bool { return h.Schema != nil && zod.Strips(h.Schema) }

// ToolHandlers returns those of the registered tools, by name.
func (l *Library) ToolHandlers() map[string]ToolHandler {
	handlers := map[string]ToolHandler{}
	for _, r := range l.registrations {
		handler := r.handler
		if interp.IsNullish(handler.Schema) {
			handler.Schema = nil
		}
		name, _ := r.definition.Lookup("name")
		for _, option := range value.Options(name.Value) {
			if text, ok := option.(value.String); ok && (!r.isLate || handlers[text.Text].Function == nil) {
				handlers[text.Text] = handler
			}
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
