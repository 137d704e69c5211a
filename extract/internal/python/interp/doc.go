// Package interp is a partial evaluator for Python. It knows the language. All libraries, most of
// the built-ins included, are models that [Options.Library] supplies, written in Python or in Go.
//
// # Values
//
// None, booleans, integers, floats and strings are the heap's scalars. A list or tuple is a
// *value.Array, and a dict or set a *value.Object, each with its class as the Tag. The rest is
// declared in values.go. value.Undefined is no Python value: it stands for an absent attribute or key.
//
// Any value may be a *value.Unknown or a *value.Choice, and any item or entry may be conditional.
// What a model does not know must give an unknown, never a guess.
//
// # Native values
//
// [Func] and [Pure] make functions. Any other pointer type that implements [Getter] is an object. It
// gains behaviour as a Python object does, by having __getitem__, __contains__, __iter__, __call__,
// keys and so on. State that changes must live on the heap, or it will not follow the paths.
//
// # Places
//
// [Machine.At] is the place in the project's code that is being evaluated. Code of a model leaves it
// alone, so whatever a model makes or cannot tell is placed at the project's call of it.
//
// # Hooks
//
// The engine's OnCall wraps each call of a function of the project; the frame's Callee is a
// *[Function]. [Options] has hooks for the other calls.
package interp
