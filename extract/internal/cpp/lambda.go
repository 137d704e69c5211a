package cpp

import (
	"audit/extract/internal/eval/value"
)

// A closure is a lambda with what it has captured.
type closure struct {
	// home has the lambda's context and captures, and is copied for each call.
	home   frame
	syntax *node
	ran    bool
}

func (c *closure) Span() span { return c.syntax.At }

// reachable returns the variables that the lambda's body names.
func (c *closure) reachable() []value.Value { return c.home.mentioned(c.syntax.Field("body")) }

func (f *frame) evalLambda(n *node) value.Value {
	c := &closure{syntax: n, home: frame{evaluator: f.evaluator, context: f.context, this: f.this, variables: f.variables, branch: f.branch}}
	f.Heap.Budget.Allocate(256)
	mutable := n.Field("declarator").Child("type_qualifier") != nil
	byValue := func(word string, v value.Value) {
		if _, isPack := v.(*pack); v != nil && !isPack {
			c.home.bind(word, f.temporary(f.owned(v), declaredType(v)).constant(!mutable))
		}
	}
	for _, capture := range n.Field("captures").Children() {
		switch {
		case capture.Kind == "lambda_default_capture" && capture.Text == "=":
			seen := map[string]bool{}
			n.Field("body").Any(func(use *node) bool {
				if use.Kind == "identifier" && !seen[use.Text] && !f.staticPlaces[f.local(use.Text)] {
					seen[use.Text] = true
					byValue(use.Text, f.local(use.Text))
				}
				return false
			})
		case capture.Kind == "identifier":
			byValue(capture.Text, f.local(capture.Text))
		case capture.Kind == "pointer_expression" && capture.Text == "&" && f.local(capture.Last().Text) != nil:
			c.home.bind(capture.Last().Text, f.local(capture.Last().Text))
		case capture.Kind == "assignment_expression" && capture.Field("left").Is("identifier"):
			byValue(capture.Field("left").Text, f.eval(capture.Field("right")))
		case capture.Kind == "assignment_expression":
			c.home.bind(nameOf(capture.Field("left").Last()).last, f.eval(capture.Field("right")))
		}
	}
	if f.mayRegister(n) {
		f.callbacks = append(f.callbacks, c)
	}
	return c
}

// declaredType returns the type that an expression is declared to have, or auto.
func declaredType(v value.Value) *ctype {
	if r, ok := v.(*ref); ok {
		return r.typ.plain()
	}
	return autoType
}

func (c *call) runClosure(target *closure) value.Value {
	target.ran = true
	inner := target.home
	fn := &function{member: member{decl: inner.decl}, result: autoType, body: target.syntax.Field("body")}
	if declarator := target.syntax.Field("declarator"); declarator != nil {
		inner.readSignature(fn, declarator)
	}
	return inner.enter(fn, c)
}
