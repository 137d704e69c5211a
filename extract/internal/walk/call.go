package walk

import (
	"slices"
	"strings"

	"audit/internal/source"
)

// A site is a call with its operands evaluated.
type site struct {
	call *node
	at   source.Span
	name *name
	// typ is the first template argument.
	typ *typeInfo
	// holder is the expression that gave the receiver.
	holder   *node
	receiver value
	nodes    []*node
	args     []value
}

func (c *site) arg(i int) value {
	if i < 0 || i >= len(c.args) {
		return value{}
	}
	return c.args[i]
}

func (c *site) hasSymbol(wanted role) bool {
	return slices.ContainsFunc(c.args, func(arg value) bool { return arg.kind == kindSymbol && arg.n == int(wanted) })
}

// forgetArguments notes that unknown code may have written to the variables that it was given.
func (c *site) forgetArguments(w *walker) {
	for i, n := range c.nodes {
		if arg := c.args[i]; n.is(byReference) || n.op == opAddress || !w.IsCSharp && !arg.isTracked() || arg.kind == kindList {
			w.forget(n, arg)
		}
	}
}

func (w *walker) call(n *node) value {
	callee := n.x
	if callee.op == opName && callee.name.text == "transform" && w.transformCase(n) {
		return value{}
	}
	c := site{call: n, at: callee.at, name: callee.name, typ: callee.typ, nodes: n.list}
	var function value
	switch callee.op {
	case opMember:
		if c.holder, c.receiver = callee.x, w.eval(callee.x); c.receiver.kind == kindNull && callee.is(nullSafe) {
			return c.receiver
		}
	case opName:
	default:
		c.name, function = nil, w.eval(callee)
	}
	base := len(w.stack)
	for _, argument := range n.list {
		v := w.eval(argument)
		w.stack = append(w.stack, v)
	}
	c.args = w.stack[base:len(w.stack):len(w.stack)]
	var result value
	if c.name == nil {
		result = w.apply(&c, function)
	} else if !w.dead {
		result = w.callNamed(&c)
	}
	w.stack = w.stack[:base]
	return result
}

func (w *walker) callNamed(c *site) value {
	if w.registry != nil && w.registry.notice(w, c) {
		return value{}
	}
	callee := c.call.x
	isStatic := callee.op == opName || c.receiver.kind == kindUnknown && w.scopeOf(callee) != nil
	if !isStatic {
		if result, ok := w.method(c); ok {
			return result
		}
	} else if len(c.name.decls) == 0 || len(w.meaningOf(callee, w.scopeOf(callee))) == 0 {
		if result, ok := w.libraryFunction(c); ok {
			return result
		}
	}
	if result, ok := w.answer(c); ok {
		return result
	}
	if len(c.name.decls) > 0 {
		if result, ok := w.callProject(c, isStatic); ok {
			return result
		}
	}
	return w.callUnknown(c)
}

// method models a method of a value that is known.
func (w *walker) method(c *site) (value, bool) {
	if c.receiver.kind == kindUnknown && c.arg(0).is(fromName) {
		c.receiver = w.table(c.holder, c.receiver)
	}
	self, method := c.receiver, c.name.text
	if len(c.args) == 2 && strings.HasSuffix(method, "Field") && strings.HasPrefix(method, "Set") {
		w.store(c.holder, self, c.args[0], c.args[1], c.at)
		return value{}, true
	}
	switch self.kind {
	case kindText:
		return w.textMethod(c)
	case kindList:
		if items := self.items(); len(items) == 2 && items[0].kind == kindAnyKey && (method == "key" || method == "value") {
			return items[boolean(method == "value").n], true
		}
		return w.listMethod(c)
	case kindObject, kindMembers:
		if self.object().class == nil {
			return w.jsonMethod(c)
		}
		return self, len(c.args) == 0 && (method == "get" || method == "ToSharedRef" || method == "Get" && !w.IsCSharp)
	case kindFunction:
		if callsDelegate(method) {
			return w.apply(c, self), true
		}
		return boolean(true), method == "IsBound"
	case kindError:
		if c.arg(0).kind == kindText {
			return w.errorMethod(c), true
		}
	case kindAnyKey:
		return self, method == "ToString" || method == "c_str"
	case kindAnyValue:
		return self, method == "DeepClone" || method == "Clone"
	}
	return w.otherMethod(c)
}

// errorMethod models a lookup in an answer that says the call failed.
func (w *walker) errorMethod(c *site) value {
	method, member := c.name.text, errorMember(c.receiver, c.arg(0).text)
	switch {
	case member.kind == kindUnknown:
		c.forgetArguments(w)
	case strings.HasPrefix(method, "Has") || strings.HasPrefix(strings.ToLower(method), "contains"):
		return boolean(true)
	case strings.HasPrefix(method, "TryGet") && len(c.nodes) > 1:
		w.assign(c.nodes[len(c.nodes)-1], member)
		return boolean(true)
	default:
		return member
	}
	return value{}
}

// otherMethod models the tests and conversions of a value that is absent, unknown or an error.
func (w *walker) otherMethod(c *site) (value, bool) {
	self := c.receiver
	switch c.name.text {
	case "IsValid", "IsSet", "has_value":
		return self.test(self.truth()), len(c.args) == 0
	case "IsEmpty", "empty", "is_null", "IsNull", "IsNone":
		if self.is(isRefusal) {
			return boolean(false), true
		}
		return self.negated(), self.kind != kindError
	case "is_string", "is_number", "is_number_integer", "is_boolean", "is_array", "is_object":
		return self.test(self.truth()), self.kind == kindNull || self.kind == kindUnknown
	case "Equals":
		return w.equal(self, c.arg(0), c.hasSymbol(ignoreCase), c.at), len(c.args) > 0
	case "get", "ToString", "ToObject":
		if self.kind == kindNull && self.read != 0 && w.keys[self.read-1].absent && (w.IsCSharp || c.typ != nil) {
			w.throwFor(self, c.at)
		}
		if c.typ != nil && c.typ.shape == numberShape {
			self.flags |= notPresenceTest
		}
		fallthrough
	case "Get", "ToSharedRef", "AsObject", "AsString", "Value", "GetString", "dump", "ToLower", "ToLowerInvariant", "Trim", "TrimStartAndEnd":
		return self, len(c.args) == 0 && self.kind != kindNumber && self.kind != kindSymbol && self.kind != kindBool
	}
	return value{}, false
}

// answer models the functions that are trusted by their names to make an error or to reply.
func (w *walker) answer(c *site) (value, bool) {
	role := c.name.role
	if c.name.text == "SetValue" && c.holder != nil && isPromise(c.holder.at.Text()) {
		role = replies
	}
	switch {
	case role == makesError && (len(c.name.decls) == 0 || !slices.ContainsFunc(c.args, value.holdsPayload)):
		failed := w.failure(c.at)
		if i := slices.IndexFunc(c.args, func(arg value) bool { return arg.kind == kindError }); i >= 0 {
			failed = c.args[i] // it is only passed on here
		}
		if !c.call.is(discarded) && !strings.HasPrefix(strings.ToLower(c.name.text), "send") {
			return failed, true
		}
		w.reply(failed, c.at)
		return value{}, true
	case role == replies:
		var answer value
		if flag := slices.IndexFunc(c.args, func(arg value) bool { return arg.kind == kindBool }); flag >= 0 && c.args[flag].n == 0 &&
			!slices.ContainsFunc(c.args[:flag], func(arg value) bool { return arg.kind == kindText && !arg.is(fromName) }) {
			answer = w.failure(c.at)
		} else if flag < 0 {
			for _, arg := range c.args {
				if arg = w.settled(arg); arg.ends() != nil {
					answer = arg
				}
			}
		}
		w.reply(answer, c.at)
		return value{}, true
	}
	return value{}, false
}
