package interp

import (
	"audit/extract/internal/eval/value"
)

// A Library models the code that is not the project's. Each method returns nil for what it does not know.
type Library interface {
	// Function calls a free or static function, and Method a method of self.
	Function(c *Call, id Name) value.Value
	Method(c *Call, self value.Value) value.Value
	// Constant evaluates a name, and Field the member of self that the call names.
	Constant(c *Call, id Name) value.Value
	Field(c *Call, self value.Value) value.Value
	// Construct makes a value of a library's type from the call's arguments.
	Construct(c *Call, t *Type) value.Value
	// Literal evaluates a string with the suffix that the call names.
	Literal(c *Call, text value.String) value.Value
}

// An Observer follows evaluation, and may steer it. Calls of the project's functions reach it through the engine's OnCall.
type Observer interface {
	// Intercept is offered each call and construction, with what its name may mean. It returns nil to let that run.
	Intercept(c *Call, candidates []Member) value.Value
	// Statement wraps each statement, and Returning comes before a return takes effect.
	Statement(f *Frame, n *node, run func(*Frame, *node))
	Returning(f *Frame, result value.Value)
	// Made is told of each lambda, and of each function that is named without being called.
	Made(callable value.Value)
	// Skipped is told of code that cannot be evaluated.
	Skipped(n *node, unknown *value.Unknown)
	// HandOver is told of a call that cannot be evaluated, and returns the arguments that escape to it.
	HandOver(c *Call, unknown *value.Unknown) []value.Value
	// Initialize wraps the initializer of a static, and Uses is told whenever one is named.
	Initialize(t *Type, run func())
	Uses(s *Static)
	// IsStartingUp reports whether an endless loop may be the server's own.
	IsStartingUp() bool
}
