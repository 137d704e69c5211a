package walk

import "audit/internal/jsontree"

// callUnknown accounts for code that is not entered.
func (w *walker) callUnknown(c *site) value {
	what, role := "code", noRole
	if c.name != nil {
		what, role = c.name.text, c.name.role
	}
	result := c.receiver.asUnknown().with(notPresenceTest)
	result.flags &^= isData
	getsPayload := c.receiver.holdsPayload()
	for _, arg := range c.args {
		result.flags |= arg.asUnknown().flags & derivedFromMadeUp
		if getsPayload = getsPayload || arg.holdsPayload(); arg.is(fromName) {
			w.passedName, w.nameUses = true, w.nameUses+1
		}
	}
	result.flags |= w.lookUpInUnknown(c, what)
	switch {
	case !getsPayload:
	case w.onlyKeepsPayload(c, role):
		if role == serializes && c.receiver.holdsPayload() {
			// The text escapes where it goes to anything but a log.
			result = value{kind: kindAnyValue, ref: c.receiver.ref}
		}
	case c.receiver.is(derivedFromMadeUp|fromRegistry) && w.hasRegistry:
		return boolean(false)
	case c.receiver.is(derivedFromMadeUp):
		w.giveUp(c.at, "the handler is looked up in a table that is not known; name the call that fills it under `register`")
	default:
		w.escape(c.at, "the payload is passed to %s, which cannot be followed", what)
	}
	c.forgetArguments(w)
	if result.is(fromRegistry) && what == "TryGetValue" {
		w.assign(c.nodes[len(c.nodes)-1], result)
	}
	if c.holder != nil && mayChange(what) && (!w.IsCSharp || c.receiver.kind == kindList) {
		w.forget(c.holder, c.receiver)
	}
	for _, arg := range c.args {
		switch arg = w.settled(arg); {
		case arg.kind == kindFunction:
			w.callBack(c, arg)
			result = arg
		case arg.kind == kindError && c.call.is(discarded) && role != stores:
			w.reply(arg, c.at)
		case arg.kind == kindError && len(c.args) == 1:
			result = arg
		}
	}
	if result.kind == kindFunction && !wrapsFunction(what) {
		return value{}
	}
	return result
}

// lookUpInUnknown notes if the name is looked up in a table whose content is not known, and returns the flags of what it finds.
func (w *walker) lookUpInUnknown(c *site, method string) valueFlags {
	if c.holder == nil || c.receiver.kind != kindUnknown || !c.arg(0).is(fromName) || !isLookup(method) {
		return 0
	}
	if w.hasRegistry {
		return fromRegistry
	}
	if !w.dead {
		w.unknownTable = &jsontree.Unknown{At: c.at, Reason: "the name is looked up in a table that is not known; name the call that fills it under `register`"}
	}
	return 0
}

// onlyKeepsPayload reports whether a call serializes the payload for a log, or stores it in a history.
func (w *walker) onlyKeepsPayload(c *site, role role) bool {
	if role == serializes {
		last := w.frame.fn.lastLog
		return last.File != nil && (last.File != c.at.File || last.Start > c.at.Start)
	}
	return role == stores && c.holder != nil && c.holder.name != nil && isHistory(c.holder.name.text)
}

// callBack walks a lambda that unknown code is given. A task runs once; any other may run any number of times.
func (w *walker) callBack(c *site, function value) {
	target, _ := function.ref.(*closure)
	if target.fn == nil || w.registry != nil && len(target.fn.params) > 0 {
		return
	}
	inner := &site{call: syntheticCall, at: c.at}
	if c.receiver.kind == kindMembers {
		inner.args = []value{listValue([]value{{kind: kindAnyKey}, {kind: kindAnyValue, ref: c.receiver.ref}})}
	}
	if len(target.fn.params) == 0 {
		w.apply(inner, function)
	} else {
		w.repeat(func() { w.apply(inner, function) })
	}
}
