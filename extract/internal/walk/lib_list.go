package walk

import "slices"

// withItem returns a list with one more item, or an unknown if that item is nothing to dispatch on.
func withItem(container, key, item value) value {
	if key.kind != kindText && key.kind != kindList && key.kind != kindObject && key.kind != kindFunction || len(container.items()) >= maxUnrolled {
		return value{}
	}
	container.ref = &list{append(slices.Clip(container.items()), item)}
	return container
}

// search finds a string in a list, or among the keys of a map. It returns the item, and the outcome.
func (w *walker) search(container, wanted value, fold bool) (value, value) {
	fold = fold || w.IsUnreal || container.is(foldsCase)
	isComplete := wanted.kind == kindText || wanted.kind == kindSymbol
	if wanted.kind == kindNull {
		return null, wanted.test(no)
	}
	if wanted.is(derivedFromMadeUp) && len(container.items()) > 0 {
		w.giveUp(w.frame.fn.at, "the name is changed in a way that is not understood before it is looked up in this function")
	}
	w.steps += len(container.items()) / 8
	isMadeUp := wanted.isMadeUp()
	for _, item := range container.items() {
		key := item
		if pair := item.items(); len(pair) >= 2 {
			key = pair[0]
		}
		if key.kind != wanted.kind {
			isComplete = false
		} else if isComplete && (isMadeUp || len(key.text) == len(wanted.text)) {
			if outcome := w.compared(wanted, key, fold); outcome.truth() == yes {
				return item, outcome
			}
		}
	}
	switch {
	case !isComplete && len(container.items()) > 0:
		return value{flags: wanted.asUnknown().flags & derivedFromMadeUp}, value{}
	case wanted.is(fromName):
		return null, w.tested(false, true)
	}
	return null, wanted.test(no).with(notPresenceTest)
}

func secondOf(item, outcome value) value {
	if pair := item.items(); len(pair) >= 2 {
		item = pair[1]
		if item.kind == kindText || item.kind == kindSymbol {
			item.flags |= outcome.flags & fromName
		}
	}
	return item
}

func (w *walker) listMethod(c *site) (value, bool) {
	self, items, first := c.receiver, c.receiver.items(), c.arg(0)
	if first.kind == kindFunction && len(c.args) == 1 {
		if result, ok := w.listCallback(c.name.text, self, first, c); ok {
			return result, true
		}
	}
	switch c.name.text {
	case "Contains", "contains", "ContainsKey", "count":
		_, outcome := w.search(self, first, c.hasSymbol(ignoreCase))
		return outcome, true
	case "find":
		item, outcome := w.search(self, first, false)
		if pair := item.items(); len(pair) == 2 {
			item = listValue([]value{pair[0], secondOf(item, outcome)})
		}
		return item, true
	case "Find", "FindRef", "FindChecked", "at", "GetValueOrDefault":
		item, outcome := w.search(self, first, false)
		if c.name.text == "at" && outcome.truth() == no {
			w.throw(c.at)
		}
		return secondOf(item, outcome), item.kind != kindText && (len(items) == 0 || items[0].kind == kindList) && len(c.args) == 1
	case "TryGetValue":
		item, outcome := w.search(self, first, false)
		w.assign(c.nodes[len(c.nodes)-1], secondOf(item, outcome))
		return outcome, true
	case "Num", "size", "Count":
		return lengthOf(self, len(items)), len(c.args) == 0
	case "IsEmpty", "empty":
		return self.test(truthOf(len(items) > 0)).negated(), true
	case "Any":
		return self.test(truthOf(len(items) > 0)), len(c.args) == 0
	case "begin", "cbegin", "ToArray", "ToList", "Array", "Get":
		return self, true
	case "end", "cend":
		return null, true
	case "Reserve", "reserve":
		return value{}, true
	case "Add", "AddUnique", "Emplace", "push_back", "emplace_back", "emplace", "insert", "Push":
		item := first
		if len(c.args) == 2 {
			item = listValue(slices.Clone(c.args))
		}
		if len(c.args) > 2 || slices.ContainsFunc(c.args, value.holdsPayload) {
			return value{}, false
		}
		w.assign(c.holder, withItem(self, first, item))
		return value{}, true
	case "Append", "AddRange", "UnionWith":
		if first.kind == kindList && len(items)+len(first.items()) <= maxUnrolled {
			self.ref = &list{slices.Concat(items, first.items())}
			w.assign(c.holder, self)
			return value{}, true
		}
	}
	return value{}, false
}

// listCallback models the searches that take a predicate.
func (w *walker) listCallback(method string, self, predicate value, c *site) (value, bool) {
	wantsItem := slices.Contains([]string{"FindByPredicate", "FirstOrDefault", "Find", "find_if"}, method)
	if !wantsItem && !slices.Contains([]string{"ContainsByPredicate", "Any", "Exists", "any_of", "AnyOf"}, method) {
		return value{}, false
	}
	outcome := no
	for _, item := range self.items() {
		switch holds := w.apply(&site{call: syntheticCall, at: c.at, args: []value{item}}, predicate); {
		case holds.truth() == maybe:
			outcome = maybe
		case holds.truth() == yes && !wantsItem:
			return holds, true
		case holds.truth() == yes && outcome == no:
			return item, true
		}
	}
	if wantsItem && outcome == no {
		return null, true
	}
	return outcome.value(), true
}

// syntheticCall stands for a call that is not written: one that a library makes, a constructor or a getter.
var syntheticCall = &node{}

func lengthOf(of value, n int) value {
	return value{kind: kindNumber, n: n, read: of.read, flags: isLength}
}

// partOf evaluates a member of a string, a pair or a row of a table.
func (w *walker) partOf(holder value, n *node) value {
	items, index := holder.items(), int(n.slot)-1
	switch text := n.name.text; {
	case holder.kind == kindText && text == "Length":
		return lengthOf(holder, len(holder.text))
	case holder.kind == kindText && (text == "Type" || text == "ValueKind"):
		return symbol("String")
	case holder.kind == kindText && text == "Value":
		return holder
	case holder.kind == kindText:
		return holder.asUnknown()
	case index >= 0:
	case text == "Length" || text == "Count":
		return lengthOf(holder, len(items))
	case text == "Key" || text == "first" || text == "Item1" || text == "Name" && len(items) == 2 && items[0].kind == kindAnyKey:
		index = 0
	case text == "Value" || text == "second" || text == "Item2":
		index = 1
	default:
		for _, d := range n.name.decls {
			if d.Kind == Variable && w.isMember(d) && (index < 0 || d.At.File == n.at.File) {
				index = d.field
			}
		}
	}
	if index < 0 || index >= len(items) {
		return value{}
	}
	return items[index]
}
