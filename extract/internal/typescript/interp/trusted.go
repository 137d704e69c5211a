package interp

import (
	"slices"
	"strings"

	"audit/internal/syntax"
)

// This file holds all the names that the interpreter goes by. docs/typescript.md lists them.

// A trust is what a function of unknown code is taken to do, for its name alone.
type trust uint8

const (
	// untrusted code may change all that it is given, and call its callbacks any number of times.
	untrusted trust = iota
	// logs changes nothing.
	logs
	// traces runs its last argument once, and returns the result.
	traces
	// routes keeps its callbacks for after start-up.
	routes
	// listens does so too, but runs them as well when the program emits their event.
	listens
	// emits is untrusted, and may also run the listeners of an event.
	emits
	// chains is a method of a promise.
	chains
	// binds is Function.prototype.bind.
	binds
)

// trustIn judges a callee of unknown code.
func trustIn(callee syntax.Node) trust {
	switch calleeName(callee) {
	case "log", "debug", "info", "warn", "warning", "error", "trace", "fatal", "verbose", "logger":
		return logs
	case "startActiveSpan", "startSpan":
		return traces
	case "on", "once", "addListener", "addEventListener":
		return listens
	case "emit", "dispatchEvent":
		return emits
	case "get", "post", "put", "delete", "all", "use", "createServer":
		return routes
	case "then", "catch", "finally":
		return chains
	case "bind":
		return binds
	}
	if owner := strings.ToLower(calleeName(callee.Field("object"))); owner == "log" || strings.HasSuffix(owner, "logger") {
		return logs
	}
	return untrusted
}

// addsToReceiver reports whether a method of a built-in container adds to it.
func addsToReceiver(name string) bool {
	return slices.Contains([]string{"push", "unshift", "set", "add"}, name)
}

// changesReceiver reports whether a method of a built-in container, or of a registered tool, changes it.
func changesReceiver(name string) bool {
	return addsToReceiver(name) || slices.Contains([]string{
		"pop", "shift", "splice", "fill", "sort", "reverse", "copyWithin", "delete", "clear", "update", "enable", "disable", "remove",
	}, name)
}

// onlyInspects reports whether a member of a built-in container neither changes it nor gives out a part of it.
func onlyInspects(member string) bool {
	return slices.Contains([]string{"length", "size", "includes", "has", "indexOf", "join"}, member)
}
