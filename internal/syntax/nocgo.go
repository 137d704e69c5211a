//go:build !cgo

package syntax

// This does not compile, on purpose. Without it, Go speaks of build constraints in a dependency.
const _ int = "audit needs cgo: install gcc or clang, and set CGO_ENABLED=1"
