package config

import (
	"slices"
	"strconv"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/fault"
)

// HandlersExample is the shortest entry, for a message.
const HandlersExample = "`- surface: server`"

// Handlers is one route that calls take: from a surface into its handlers, and over a bridge.
type Handlers struct {
	Origin

	Surface string            `key:"surface" doc:"The surface whose tools are followed. Without it, only the bridge is checked."`
	Through *Through          `key:"through" doc:"Where a call enters, when the surface is named with export."`
	Sends   []Send            `key:"sends" doc:"The calls that cross the bridge."`
	Files   []string          `key:"files" format:"glob" doc:"Globs of the files of the far end."`
	Exclude []string          `key:"exclude" format:"glob" doc:"Globs of files to leave out."`
	Entries []Entry           `key:"entries" doc:"Where commands enter the far end. They are tried in order."`
	Copies  map[string]string `key:"copies" doc:"Keys that the transport sets, each with the key that it is copied from."`
	Local   []string          `key:"local" doc:"Commands that are answered before they reach the entries."`
	AnyCase []string          `key:"any-case" doc:"Reader classes that also try a key's snake_case and camelCase."`
	Defines map[string]string `key:"defines" doc:"The macros that decide #if in the far end, with their values."`
}

// Arguments say which arguments of a function are a call's name and payload.
type Arguments struct {
	Name    string `key:"name" doc:"The argument that is the name: a position from 0, with an optional path, as in 0.type. For an entry with method, the member that holds the name."`
	Payload string `key:"payload" doc:"The argument that is the payload: a position from 0, with an optional path, as in 0.params."`
}

// Through says where a call enters a surface that is an exported list.
type Through struct {
	Origin
	Arguments

	Member   string   `key:"member" doc:"The property of each tool that holds its handler."`
	Function string   `key:"function" doc:"The function that is given a tool's name and arguments."`
	Files    []string `key:"files" format:"glob" doc:"Globs of the files that define the function."`
}

// A Send names a function that crosses the bridge.
type Send struct {
	Origin
	Arguments

	Call  string   `key:"call,required" doc:"The function that crosses the bridge. With dots, the end of the callee as it is written."`
	Files []string `key:"files" format:"glob" doc:"Globs of files in which every call counts, also outside tools."`
	Adds  []string `key:"adds" doc:"Keys that the transport adds to every payload."`
}

// An Entry says where commands enter the far end.
type Entry struct {
	Origin
	Arguments

	Function  []string `key:"function" doc:"A dispatcher."`
	Register  []string `key:"register" doc:"A call that pairs a name with a callable, or with an object that has name and method."`
	Attribute []string `key:"attribute" doc:"C#: an attribute that marks a handler's method or class."`
	Class     []string `key:"class" doc:"C#: the base class of the handlers."`
	Method    []string `key:"method" doc:"The method that handles a command, where the handler is an object or a class."`
}

// Positions returns the arguments that are given as positions.
func (a Arguments) Positions() dispatch.Arguments {
	return dispatch.Arguments{Name: parseArgument(a.Name), Payload: parseArgument(a.Payload)}
}

// Dispatch returns the entry as a front end takes it, without a place.
func (e *Entry) Dispatch() dispatch.Entry {
	return dispatch.Entry{
		Functions: e.Function, Registers: e.Register, Attributes: e.Attribute, Classes: e.Class,
		NameMember: e.NameMember(), Methods: e.Method, Arguments: e.Positions(),
	}
}

// NameMember returns the entry's `name`, unless that is a position.
func (e *Entry) NameMember() string {
	if parseArgument(e.Name) != nil {
		return ""
	}
	return e.Name
}

func parseArgument(text string) *dispatch.Argument {
	parts := strings.Split(text, ".")
	index, err := strconv.ParseUint(parts[0], 10, 8)
	if err != nil || slices.Contains(parts, "") {
		return nil
	}
	return &dispatch.Argument{Index: int(index), Path: parts[1:]}
}

func checkPosition(section Origin, key, text string) error {
	if section.Has(key) && parseArgument(text) == nil {
		return fault.At(section.At(key), "`%s` cannot be %q; give an argument's position from 0, with an optional path, as in 1 or 0.params", key, text)
	}
	return nil
}

func (a Arguments) checkPositions(section Origin) error {
	if err := checkPosition(section, "name", a.Name); err != nil {
		return err
	}
	return checkPosition(section, "payload", a.Payload)
}

func (t *Through) validate() error {
	switch {
	case (t.Member == "") == (t.Function == ""):
		return fault.At(t.At(""), "`through` needs either `member`, or `function` and `files`")
	case t.Member != "" && t.Has("files"):
		return fault.At(t.At("files"), "`files` says where a `function` is; remove it beside `member`")
	}
	return t.checkPositions(t.Origin)
}

func (s *Send) validate() error { return s.checkPositions(s.Origin) }

func (e *Entry) validate() error {
	kinds := slices.DeleteFunc([][]string{e.Function, e.Register, e.Attribute, e.Class}, func(names []string) bool { return len(names) == 0 })
	switch {
	case len(kinds) != 1 || slices.Contains(kinds[0], ""):
		return fault.At(e.At(""), "an entry needs exactly one of `function`, `register`, `attribute` and `class`, with a name or a list of names")
	case len(e.Function) > 0 && e.Has("method"):
		return fault.At(e.At("method"), "a `function` is called itself; remove `method`")
	case len(e.Class) > 0 && (len(e.Method) == 0 || e.NameMember() == ""):
		return fault.At(e.At("class"), "a `class` entry needs `name`, the member that holds a command's name, and `method`, which handles it")
	case len(e.Method) > 0:
		return checkPosition(e.Origin, "payload", e.Payload)
	}
	return e.checkPositions(e.Origin)
}

func (h *Handlers) validate() error {
	switch hasFarEnd := len(h.Files) > 0; {
	case h.Surface == "" && len(h.Sends) == 0:
		return fault.At(h.At(""), "an entry of `handlers` needs a `surface`, or `sends` to check a bridge alone")
	case h.Surface == "" && h.Through != nil:
		return fault.At(h.At("through"), "`through` leads from a surface to its handlers; add `surface`")
	case hasFarEnd && len(h.Entries) == 0:
		return fault.At(h.At("files"), "the far end needs `entries`, such as [{function: Dispatch}] or [{register: RegisterHandler}]")
	case hasFarEnd && h.Through != nil && len(h.Sends) == 0:
		return fault.At(h.At("through"), "without `sends`, calls go straight to `entries`; add `sends`, or remove `through`")
	case !hasFarEnd:
		for _, key := range []string{"sends", "entries", "copies", "local", "any-case", "defines"} {
			if h.Has(key) {
				return fault.At(h.At(key), "`%s` needs a far end; add `files` and `entries`", key)
			}
		}
	}
	for _, send := range h.Sends {
		if h.Surface == "" && len(send.Files) == 0 {
			return fault.At(send.At(""), "without a `surface`, a send needs `files` to look for calls in")
		}
	}
	return nil
}

func (c *Config) validateHandlers() error {
	for _, h := range c.Handlers {
		if h.Surface == "" {
			continue
		}
		surface, err := c.FindSurface(h.Surface, h.At("surface"))
		if err != nil {
			return err
		}
		if surface.IsLive() {
			return fault.At(h.At("surface"), "surface %q is a running server, and handlers are read from source; name a surface that has `files`", h.Surface)
		}
	}
	return nil
}
