package interp

import (
	"strings"

	"audit/internal/syntax"
)

// A trust is what a function of unknown code is taken to do, for its name alone.
type trust uint8

const (
	// untrusted code may change all that it is given, and call its callbacks any number of times.
	untrusted trust = iota
	// logs changes nothing.
	logs
	// traces runs its last argument once, and returns the result.
	traces
	// listens keeps its callbacks for after start-up.
	listens
	// chains is a method of a promise.
	chains
	// binds is Function.prototype.bind.
	binds
)

// trustIn is the one table of the names that are trusted. docs/typescript.md lists them.
func trustIn(callee syntax.Node) trust {
	switch calleeName(callee) {
	case "log", "debug", "info", "warn", "warning", "error", "trace", "fatal", "verbose", "logger":
		return logs
	case "startActiveSpan", "startSpan":
		return traces
	case "on", "once", "addListener", "addEventListener", "get", "post", "put", "delete", "all", "use", "createServer":
		return listens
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
