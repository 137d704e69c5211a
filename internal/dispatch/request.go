package dispatch

import (
	"audit/internal/source"
	"audit/rules"
)

// A Server asks for the first hop: the handlers of a surface's tools. A Call's name is a tool's.
type Server struct {
	// Through is nil when the handlers are found as the tools are.
	Through *Through
	// Senders are the calls that cross the bridge. They are recorded and not entered.
	Senders []Sender
}

// Through says where a call enters when the tools are an exported list. It has a Member or a Function.
type Through struct {
	// Member is the property of each tool that holds its handler.
	Member string
	// Function is defined in one of Paths, and is given the tool's name and arguments.
	Function string
	Paths    []string
	Arguments
	At rules.Position
}

// A Sender is the function that crosses the bridge.
type Sender struct {
	// Call is a function's name. With dots, it matches the end of the callee as written.
	Call string
	// Paths are the files in which every call counts. There may be none, and none is a test.
	Paths []string
	Arguments
	At rules.Position
}

// A FarEnd asks for the code that receives commands.
type FarEnd struct {
	Files *source.Set
	// Paths are sorted, of one language, and at least one.
	Paths []string
	// Entries are tried in order; a handler that returns false passes on.
	// One that matches nothing is an error at its place.
	Entries []Entry
	// AnyCase names reader classes that also try a key's snake_case and camelCase.
	AnyCase []string
	// Defines are the macros that decide #if.
	Defines map[string]string
}

// An Entry is where commands enter. Exactly one of its first four lists is set.
type Entry struct {
	// Functions are dispatchers.
	Functions []string
	// Registers are calls that pair a name with a callable, or with an object that has NameMember and Methods.
	Registers []string
	// Attributes mark a method, or a class with Methods.
	Attributes []string
	// Classes are base classes, whose subclasses have NameMember and Methods.
	Classes []string

	NameMember string
	Methods    []string
	// Arguments are those of the dispatcher or the handler.
	Arguments
	At rules.Position
}

// Arguments say which arguments of a function are a call's name and payload.
// Where one is nil, the payload is the JSON object and the name is the string before it.
type Arguments struct{ Name, Payload *Argument }

// An Argument is a position, from 0 and not counting self, and a path of members within it.
type Argument struct {
	Index int
	Path  []string
}
