package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// A Closure is a lambda with what it has captured.
type Closure struct {
	// Home has the lambda's context and captures, and is copied for each call.
	Home   Frame
	Syntax *node
	Ran    bool
	// state names the captures that a mutable lambda may change.
	state []string
}

// Span implements value.Value.
func (c *Closure) Span() source.Span { return c.Syntax.At }

// reachable returns the variables that the lambda's body names.
func (c *Closure) reachable() []value.Value { return c.Home.mentioned(c.Syntax.Field("body")) }

func (f *Frame) evalLambda(n *node) value.Value {
	c := &Closure{Syntax: n, Home: Frame{Machine: f.Machine, Context: f.Context, this: f.this, variables: f.variables, branch: f.branch}}
	f.Heap.Budget.Allocate(256)
	mutable := n.Field("declarator").Child("type_qualifier") != nil
	byValue := func(word string, v value.Value) {
		if _, isPack := v.(*pack); v != nil && !isPack {
			t := StaticType(v)
			if c.Home.bind(word, f.Temporary(f.Owned(v), t).Constant(!mutable)); mutable {
				c.state = append(c.state, word)
			}
		}
	}
	for _, capture := range n.Field("captures").Children() {
		switch {
		case capture.Kind == "lambda_default_capture" && capture.Text == "=":
			seen := map[string]bool{}
			n.Field("body").Any(func(use *node) bool {
				if use.Kind == "identifier" && !seen[use.Text] && !f.staticPlaces[f.Local(use.Text)] {
					seen[use.Text] = true
					byValue(use.Text, f.Local(use.Text))
				}
				return false
			})
		case capture.Kind == "pointer_expression" && capture.Text == "*" && f.this != nil:
			c.Home.this = f.PlaceOf(f.Owned(f.this))
		case capture.Kind == "identifier":
			byValue(capture.Text, f.Local(capture.Text))
		case capture.Kind == "pointer_expression" && capture.Text == "&" && f.Local(capture.Last().Text) != nil:
			c.Home.bind(capture.Last().Text, f.Local(capture.Last().Text))
		case capture.Kind == "assignment_expression" && capture.Field("left").Is("identifier"):
			byValue(capture.Field("left").Text, f.Eval(capture.Field("right")))
		case capture.Kind == "assignment_expression":
			c.Home.bind(NameOf(capture.Field("left").Last()).Last, f.Eval(capture.Field("right")))
		}
	}
	f.observer.Made(c)
	return c
}

// copyClosure gives the copy of a mutable lambda its own captures.
func (f *Frame) copyClosure(original *Closure) value.Value {
	if len(original.state) == 0 {
		return original
	}
	copied := &Closure{Home: original.Home, Syntax: original.Syntax, Ran: true}
	for _, name := range original.state {
		held := original.Home.Local(name)
		copied.Home.bind(name, f.Temporary(f.Owned(held), StaticType(held)))
	}
	copied.state = original.state
	return copied
}

// RunClosure calls a lambda.
func (c *Call) RunClosure(target *Closure) value.Value {
	target.Ran = true
	inner := target.Home
	return inner.enter(inner.lambdaFunction(target.Syntax), c)
}

func (f *Frame) lambdaFunction(lambda *node) *Function {
	fn := f.lambdas[lambda]
	if fn == nil || f.typeArgs != nil {
		fn = &Function{Member: Member{Decl: f.Decl}, Result: AutoType, Body: lambda.Field("body"), IsLambda: true}
		if declarator := lambda.Field("declarator"); declarator != nil {
			f.readSignature(fn, declarator)
		}
		f.lambdas[lambda] = fn
	}
	return fn
}
