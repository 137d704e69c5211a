package follow

import (
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/source"
)

// A Parameter is the source of one, with its type if that is written.
type Parameter struct{ Name, Type string }

func (p Parameter) isText() bool { return p.Type == "string" || p.Type == "str" }

// IsPayload reports whether a parameter is named or typed like a payload.
func (p Parameter) IsPayload() bool {
	return isPayloadName(p.Name) || strings.HasPrefix(strings.ToLower(p.Type), "dict")
}

// Positions fills in where a function takes the payload and, if it dispatches, the name.
// The payload is the parameter that is named like one, or else the one after the first string.
func Positions(given dispatch.Arguments, parameters []Parameter, dispatches bool) dispatch.Arguments {
	if given.Payload == nil {
		index := slices.IndexFunc(parameters, Parameter.IsPayload)
		switch text := slices.IndexFunc(parameters, Parameter.isText); {
		case index >= 0:
		case given.Name != nil:
			index = given.Name.Index + 1
		case text >= 0:
			index = text + 1
		case dispatches:
			index = 1
		default:
			index = 0
		}
		given.Payload = &dispatch.Argument{Index: index}
	}
	if before := given.Payload.Index - 1; given.Name == nil && before >= 0 && (dispatches || before < len(parameters) && parameters[before].isText()) {
		given.Name = &dispatch.Argument{Index: before}
	}
	return given
}

// LastName returns what follows the last dot.
func LastName(call string) string { return call[strings.LastIndexByte(call, '.')+1:] }

// Send records a call of a sender, and returns the reply. Member reads a member of any value.
func Send(t *eval.Tracer, sender dispatch.Sender, at source.Span, args []value.Value, member func(v value.Value, name string) value.Value) value.Value {
	name, payload := sender.Name, sender.Payload
	if name == nil {
		name = &dispatch.Argument{Index: namePosition(args, payload)}
	}
	if payload == nil {
		payload = &dispatch.Argument{Index: name.Index + 1}
	}
	command := argument(args, *name, member)
	if command == nil {
		command = value.Unknownf(at, "this call has no argument %d", name.Index)
	}
	return t.Send(sender.Call, at, command, argument(args, *payload, member))
}

// namePosition finds the string before the payload.
func namePosition(args []value.Value, payload *dispatch.Argument) int {
	if payload != nil {
		return max(payload.Index-1, 0)
	}
	isText := func(v value.Value) bool { _, ok := value.Options(v)[0].(value.String); return ok }
	for i := 1; i < len(args); i++ {
		if _, isObject := value.Options(args[i])[0].(*value.Object); isObject && isText(args[i-1]) {
			return i - 1
		}
	}
	if len(args) > 1 && !isText(args[0]) && isText(args[1]) {
		return 1
	}
	return 0
}

func argument(args []value.Value, position dispatch.Argument, member func(v value.Value, name string) value.Value) value.Value {
	if position.Index >= len(args) {
		return nil
	}
	v := args[position.Index]
	for _, name := range position.Path {
		v = member(v, name)
	}
	return v
}
