// Package dispatch is the contract between the language front ends, which
// follow a call through the code that serves it, and the handlers check, which
// judges what they saw.
//
// A front end answers one question: what happens to this [Call]? It judges
// nothing. The check finds what is required by asking again with keys absent,
// and what is unhandled by asking about a name that is [MadeUp].
package dispatch

import (
	"slices"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Receiver is code that takes named calls: a server's tool handlers, or the far end of a bridge.
type Receiver interface {
	// Follow evaluates one call on every path. No call sees the side effects of
	// another, and several goroutines may call it at once. What cannot be
	// followed is in the trace; an error stops the whole check.
	Follow(Call) (*Trace, error)
}

// A Pool is a receiver that can prepare for many calls.
type Pool interface {
	Receiver
	Expect(calls int)
}

// A Call is a tool call, or a command on a bridge.
type Call struct {
	Name    string
	Payload Payload
}

// A Payload is the top level of a call's JSON arguments.
type Payload struct {
	Keys []Key
	// Open makes every key that is not listed Maybe. Otherwise those are Absent.
	Open bool
}

// A Presence says whether a key arrives.
type Presence uint8

// A key whose value is undefined is Absent.
const (
	Maybe Presence = iota
	Present
	Absent
)

// A Key is one member of a payload.
type Key struct {
	Name string
	// Value is a string, number or boolean that is known, or nil. An action has one.
	// A key that is Maybe can have one too.
	Value *jsontree.Node
	// At is where the key is declared or, in a send, written.
	At       source.Span
	Presence Presence
	// Container is Array or Object for a Present key whose value surely is one. Such a value is never falsy in a script.
	Container jsontree.Kind
	// Forwarded marks a key of a send that came along with the sender's own
	// payload, passed whole, spread or copied, and that the sender did not name.
	Forwarded bool
	// Shared marks a key that is declared for several actions together. That one
	// of them rejects it matters only if it reads the key, or the key has a Value.
	Shared bool
}

// Key returns what is known of a key, whether or not it is listed.
func (p Payload) Key(name string) Key {
	for i := range p.Keys {
		// Many keys have one length, and the first byte tells them apart without a call.
		if other := p.Keys[i].Name; len(other) == len(name) && (name == "" || other[0] == name[0]) && other == name {
			return p.Keys[i]
		}
	}
	if p.Open {
		return Key{Name: name}
	}
	return Key{Name: name, Presence: Absent}
}

// With returns a copy of the payload in which some keys are set.
func (p Payload) With(keys ...Key) Payload {
	p.Keys = slices.DeleteFunc(append(make([]Key, 0, len(p.Keys)+len(keys)), p.Keys...), func(old Key) bool {
		return slices.ContainsFunc(keys, func(key Key) bool { return key.Name == old.Name })
	})
	p.Keys = append(p.Keys, keys...)
	return p
}

// Map returns the payload with each key changed. It makes a copy only if one differs.
func (p Payload) Map(change func(Key) Key) Payload {
	isCopy := false
	for i, key := range p.Keys {
		if changed := change(key); changed != key {
			if !isCopy {
				p.Keys, isCopy = slices.Clone(p.Keys), true
			}
			p.Keys[i] = changed
		}
	}
	return p
}

// A Trace is what one call did, on all of its paths together.
type Trace struct {
	// Handler is the innermost function or branch body that the call's name and
	// literal values selected. Two names of one handler give the same span. It
	// is zero when nothing was selected.
	Handler source.Span
	// Reads, Ends and Sends may hold repeats.
	Reads []Read
	// Ends has at least one entry, unless the trace is Unresolved.
	Ends  []End
	Sends []Send
	// Rejected lists the payload's keys that make the call fail by being there:
	// those outside an allow-list, or without a parameter in handler(**params).
	// The paths go on as if these keys were not there.
	Rejected []Rejection
	// Cases lists what a MadeUp name or value was compared with; see [CaseFor].
	// For a lookup in a table, or among registered handlers, that is every entry.
	Cases []Case
	// Strips is true when keys that the tool does not declare are dropped before
	// its handler, as zod and pydantic do. It only describes: reads of such keys
	// are still recorded, and they are as present as the Call says.
	Strips bool
	// Escape is the first place where the payload went to unknown code, or was
	// read by a key that is not known. Any key may then have been read. Logging
	// the payload, listing its keys and sending it on are no escapes.
	Escape *jsontree.Unknown
	// Unresolved says why the dispatch could not be followed, or which limit was
	// met. Nothing else in the trace is then judged.
	Unresolved *jsontree.Unknown
}

// A Read is a use of a top-level key: of its value, or a test for it. It is
// recorded even when the key is Absent. Sending the value by name is a read.
// These are not: destructuring or parsing without a later use, a loop that only
// validates a list of keys, and a key that the handler has set itself.
type Read struct {
	// Key is spelled as in the Call's payload when the lookup ignores case and
	// finds it there, and as in the code otherwise.
	Key string
	// At is where the key is written; for a getter, that is in its caller.
	At source.Span
	// Aliases are keys that stand for the same thing here: one is read only if
	// the other is absent, is its default, or lands in the same variable. It is
	// enough that one of two reads names the other; the check closes the relation.
	Aliases []string
	// Shared marks a read in a decorator or wrapper around many handlers. Code
	// that a MadeUp name reaches too needs no mark.
	Shared bool
}

// An End is one way in which paths finish.
type End struct {
	// At tells ends apart. For a failure it is where that began: the throw, the
	// call of an error function, or the error value that a shared reply sends
	// later. Otherwise it is the return or reply in the handler, or the handler
	// itself. It should not lie in a helper that all handlers share.
	At source.Span
	// Fails is true when the caller gets an error, or no entry took the call.
	// Unknown code is taken to succeed.
	Fails bool
	// Missing lists the Absent keys that decided the branch into this failure,
	// if the front end can tell. It finds keys that only one branch requires.
	Missing []string
	// Fallback marks a failure that follows directly on tests of the name that
	// all failed, if the front end can tell. It finds a name that is routed to a
	// second dispatcher which does not know it, where a MadeUp name never gets.
	Fallback bool
}

// A Send is a command that goes over the bridge. Where the name, or a string in
// the payload, is one of a few literals, there is one Send for each.
type Send struct {
	// Call has the keys that are sent, the Forwarded ones too. Its payload is
	// Open only if part of it is unknown, never because the sender's own was.
	Call
	// At is where the name is written, outside any wrapper, or else the call.
	At source.Span
	// Via is the Call of the Sender that it goes through.
	Via string
	// Forwards is true when the sender's own payload goes along.
	Forwards bool
	// IsOneOfSeveral is true when the name differs between paths. A key may then be meant for another of the names.
	IsOneOfSeveral bool
	// UnknownName is set, and Name is empty, when the name cannot be told.
	UnknownName *jsontree.Unknown
}

// A Rejection is a key that a handler refuses, and the place that does so.
type Rejection struct {
	Key string
	At  source.Span
}

// A Case is a name that a dispatch tests for. The check follows it before it believes it.
type Case struct {
	Name string
	At   source.Span
}
