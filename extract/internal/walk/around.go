package walk

import (
	"cmp"
	"slices"
	"strings"

	"audit/internal/dispatch"
)

// An around walks the other uses of a handover's payload.
type around struct {
	*receiver
	handover
	isHandover func(*node) bool
	found      *ahead

	// holders are the payload as it is handed over, and the variables that are other names of it.
	holders []holder
	// sideBranch is the last statement that leaves without a handler, as one that queues the call does. It opens nothing.
	sideBranch *node
	isPast     bool
}

// A holder is a variable of a function, with the payload at a path in it.
type holder struct {
	function *function
	variable *node
	path     []string
}

// pathOf splits an expression such as request.Params or request["params"] into its variable and keys. The variable is nil for any other.
func pathOf(n *node) (variable *node, path []string) {
	var key string
	switch {
	case n.op == opLocal:
		return n, nil
	case n.op == opDeref, n.op == opAddress, n.op == opCoalesce:
		return pathOf(n.x)
	case n.op == opCall && len(n.list) == 1 && passesOnArgument(calleeText(n)):
		return pathOf(n.list[0])
	case n.op == opMember:
		key = strings.TrimPrefix(n.name.text, "@")
	case n.op == opIndex && isTextLiteral(n.y):
		key = n.y.constant.text
	case n.op == opCall && n.x.op == opMember && len(n.list) > 0 && isTextLiteral(n.list[0]):
		n, key = n.x, n.list[0].constant.text
	default:
		return nil, nil
	}
	variable, path = pathOf(n.x)
	return variable, append(path, key)
}

func isTextLiteral(n *node) bool {
	return n != nil && n.op == opConstant && n.constant.kind == kindText
}

func (a *around) walk() {
	variable, path := pathOf(a.payload)
	a.holders = []holder{{a.functions[len(a.functions)-1-int(variable.depth)], variable, path}}
	// In a dispatcher, what follows serves the names that the table lacks.
	stopsAtHandover := a.isEntered(a.functions[0])
	var otherCommand *node
	visit(a.functions[0].body, a.functions[:1], func(n *node, functions []*function) bool {
		switch a.isPast = a.isPast || a.isHandover(n); {
		case a.isHandover(n), a.isPast && stopsAtHandover, n == otherCommand, !contains(n, a.isPayload):
			return false
		case n.op == opDeclare && a.isPayload(n.x):
			a.holders = append(a.holders, holder{function: functions[len(functions)-1], variable: n})
			return false
		case n.op == opIf && testsName(n.x) && n.list[0].is(exits) && !contains(n.list[0], a.isHandover):
			otherCommand = n.list[0]
		case contains(n, a.isHandover):
		case a.isPayload(n):
			return false
		case n.op == opCall, n.op == opIndex, n.op == opNew:
			a.evaluate(n, functions)
			return false
		case n.is(exits) && !a.isInSideBranch(n):
			a.sideBranch = n
		}
		return true
	})
}

func (a *around) isPayload(n *node) bool {
	if n == nil {
		return false
	}
	variable, path := pathOf(n)
	return variable != nil && slices.ContainsFunc(a.holders, func(h holder) bool {
		return h.variable.slot == variable.slot && h.variable.typ == variable.typ && slices.Equal(h.path, path)
	})
}

// testsName reports whether a condition holds for some literal values of a string.
func testsName(test *node) bool {
	switch isText := func(n *node) bool { return n.op == opLocal && (n.typ.shape == textShape || n.typ.isGeneric) }; {
	case test.op == opOr:
		return testsName(test.x) && testsName(test.y)
	case test.op == opBinary && test.operator == equal:
		return isText(test.x) && isTextLiteral(test.y) || isText(test.y) && isTextLiteral(test.x)
	default:
		return test.op == opCall && calleeText(test) == "Equals" && test.x.op == opMember && isText(test.x.x) && len(test.list) > 0 && isTextLiteral(test.list[0])
	}
}

func (a *around) isInSideBranch(n *node) bool {
	return contains(a.sideBranch, func(inner *node) bool { return inner == n })
}

// evaluate walks one expression, with nothing known but the payload.
func (a *around) evaluate(n *node, functions []*function) {
	w := newWalker(a.program)
	w.payload, w.selected, w.hasRegistry = dispatch.Payload{Open: true}, true, true
	w.avoids = func(code *function) bool { return code == a.functions[0] || a.isEntered(code) }
	for _, code := range functions {
		outer := w.frame
		w.frame = w.newFrame(code)
		w.frame.outer = outer
		for _, h := range a.holders {
			if h.function == code {
				w.frame.cells[h.variable.slot].value = w.nested(value{}, h.path, w.newPayload(), n.at)
			}
		}
	}
	w.eval(n)
	if a.found.reads = append(a.found.reads, w.trace.Reads...); !a.isPast && !a.isInSideBranch(n) {
		a.found.escape = cmp.Or(a.found.escape, w.trace.Escape)
	}
}
