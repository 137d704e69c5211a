package walk

import (
	"slices"
	"strings"
)

// callUnknown accounts for code that is not entered.
func (w *walker) callUnknown(c *site) value {
	what, role := "code", noRole
	if c.name != nil {
		what, role = c.name.text, c.name.role
	}
	result := c.receiver.forgotten().with(saysNothing)
	result.flags &^= isData
	getsPayload := c.receiver.holdsPayload()
	for _, arg := range c.args {
		result.flags |= arg.forgotten().flags & lostName
		getsPayload = getsPayload || arg.holdsPayload()
	}
	switch {
	case !getsPayload, w.onlyKeepsPayload(c, what, role):
	case c.receiver.is(lostName) && w.hasRegistry:
		return boolean(false)
	case c.receiver.is(lostName):
		w.giveUp(c.at, "the handler is looked up in a table that is not known; name the call that fills it under `register`")
	default:
		w.escape(c.at, "the payload is passed to %s, which cannot be followed", what)
	}
	c.forgetArguments(w)
	if c.holder != nil && mayChange(what) && (!w.CSharp || c.receiver.kind == isList) {
		w.forget(c.holder, c.receiver)
	}
	for _, arg := range c.args {
		switch arg = w.settled(arg); {
		case arg.kind == isFunction:
			w.callBack(c, arg)
			result = arg
		case arg.kind == isError && c.call.is(discarded) && role != stores:
			w.reply(arg, c.at)
		case arg.kind == isError && len(c.args) == 1:
			result = arg
		}
	}
	if result.kind == isFunction && !strings.HasPrefix(what, "Create") && !strings.HasPrefix(what, "bind") && what != "mem_fn" {
		return value{}
	}
	return result
}

// onlyKeepsPayload reports whether a call serializes the payload for a log, or stores it in a history.
func (w *walker) onlyKeepsPayload(c *site, what string, role role) bool {
	if role == serializes || what == "ToString" || what == "ToJsonString" || what == "GetRawText" {
		return w.frame.fn.logs
	}
	return role == stores && c.holder != nil && c.holder.name != nil && slices.ContainsFunc(wordsOf(c.holder.name.text), func(word string) bool {
		return word == "history" || word == "log" || word == "recent"
	})
}

// mayChange reports whether an unknown method may change the string or container that it is called on.
func mayChange(method string) bool {
	for _, start := range [...]string{"Is", "Get", "To", "Has", "Find", "Contains", "Starts", "Ends", "Split", "Parse", "Matches", "find", "Num", "Len"} {
		if strings.HasPrefix(method, start) {
			return false
		}
	}
	return true
}

// callBack walks a lambda that unknown code is given. A task runs once; any other may run any number of times.
func (w *walker) callBack(c *site, function value) {
	target, _ := function.ref.(*closure)
	if target.fn == nil || w.finder != nil && len(target.fn.params) > 0 {
		return
	}
	inner := &site{call: predicateCall, at: c.at}
	if c.receiver.kind == isMembers {
		inner.args = []value{listValue([]value{{kind: isAnyKey}, {kind: isAnyValue, ref: c.receiver.ref}})}
	}
	if len(target.fn.params) == 0 {
		w.apply(inner, function)
	} else {
		w.repeat(func() { w.apply(inner, function) })
	}
}
