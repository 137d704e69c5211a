package walk

import (
	"strings"

	"audit/internal/source"
)

// jsonMethod models the objects of Unreal, nlohmann, Qt, Newtonsoft and System.Text.Json.
func (w *walker) jsonMethod(c *site) (value, bool) {
	self, method := c.receiver, c.name.text
	how := lookup{at: c.at, fold: c.hasSymbol(ignoreCase)}
	key := c.arg(0)
	switch method {
	case "IsValid", "is_object", "isObject":
		return boolean(true), true
	case "is_null", "is_array", "is_string", "is_discarded", "isNull":
		return boolean(false), true
	case "ToSharedRef", "Pin", "AsObject", "toObject", "begin", "cbegin":
		return self, true
	case "DeepClone", "Clone":
		return w.copyOf(self), true
	case "items", "Properties", "EnumerateObject", "Children":
		return value{kind: kindMembers, ref: self.ref}, true
	case "end", "cend":
		return null, true
	case "Num", "size", "empty", "IsEmpty", "Any", "keys", "GetKeys", "GenerateKeyArray", "GetType":
		c.forgetArguments(w)
		return value{}, true
	case "RemoveField", "Remove", "erase":
		w.store(c.holder, self, key, null, c.at)
		return value{}, true
	case "Add", "Emplace", "emplace", "insert":
		w.store(c.holder, self, key, c.arg(1), c.at)
		return value{}, true
	case "Append", "Merge", "update", "merge_patch":
		if key.object() != nil {
			w.store(c.holder, self, value{}, value{kind: kindMembers, ref: key.ref}, c.at)
		}
		return value{}, true
	case "HasField", "HasTypedField", "contains", "Contains", "ContainsKey", "count", "isMember":
		how.isTest = true
		v, there := w.get(self, key, how)
		return v.test(there), true
	case "TryGetValue", "TryGetProperty", "TryGetPropertyValue":
		return w.tryGet(c, how), true
	case "value", "Value", "get", "Get", "GetValue", "ToObject":
		if len(c.args) == 0 {
			return self, c.typ == nil || c.typ.isJSON
		}
		v, there := w.get(self, key, how)
		if len(c.args) == 2 && c.arg(1).kind != kindSymbol && there != yes {
			return w.orDefault(v, there, c.arg(1)), true
		}
		return v, true
	case "at", "GetProperty":
		v, there := w.get(self, key, how)
		if there == no {
			w.throwFor(v, c.at)
		}
		return v, true
	case "SelectToken":
		if end := strings.IndexAny(key.text, ".["); end > 0 {
			v, _ := w.get(self, key.withText(key.text[:end]), how)
			return v, key.text[0] != '$'
		}
		fallthrough
	case "TryGetField", "GetField", "Find", "FindRef", "find", "Property":
		v, _ := w.get(self, key, how)
		return v, true
	}
	return w.unrealMethod(c, how)
}

func (w *walker) throwFor(absent value, at source.Span) {
	w.missing = absent.read
	guarded := w.guarded
	w.guarded = true
	w.throw(at)
	w.guarded = guarded
}

func (w *walker) orDefault(v value, there truth, fallback value) value {
	if fallback.is(isData) {
		w.alias(fallback.read, v.read)
	}
	if fallback.kind == kindBool || fallback.kind == kindNumber {
		v.flags |= notPresenceTest
	}
	if there == maybe {
		return v
	}
	fallback.read, fallback.flags = v.read, fallback.flags|v.flags
	return fallback
}

func (w *walker) unrealMethod(c *site, how lookup) (value, bool) {
	method, ok := strings.CutSuffix(c.name.text, "Field")
	switch {
	case !ok || len(c.args) == 0:
	case strings.HasPrefix(method, "TryGet"):
		return w.tryGet(c, how), true
	case strings.HasPrefix(method, "Get"):
		v, there := w.get(c.receiver, c.arg(0), how)
		defaults := [...]struct {
			method string
			value  value
		}{{"GetString", textValue("")}, {"GetBool", boolean(false)}, {"GetNumber", number(0)}, {"GetInteger", number(0)}, {"GetArray", listValue(nil)}}
		for _, d := range defaults {
			if d.method == method && there != yes {
				return w.orDefault(v, there, d.value), true
			}
		}
		if there == no || method != "GetString" && v.kind == kindText {
			return v.asUnknown(), true
		}
		return v, true
	}
	return value{}, false
}

// tryGet models a lookup whose last argument receives the value.
func (w *walker) tryGet(c *site, how lookup) value {
	v, there := w.get(c.receiver, c.arg(0), how)
	last := len(c.args) - 1
	if last < 1 {
		return v
	}
	target, old, outcome := c.nodes[last], c.args[last], v.test(there)
	isScalar := strings.Contains(c.name.text, "Bool") || strings.Contains(c.name.text, "Number")
	if v.kind == kindText && !w.IsCSharp && c.name.text != "TryGetStringField" {
		v, outcome = value{read: v.read, flags: isData}, v.test(maybe)
	}
	if isScalar {
		v.flags |= notPresenceTest
	}
	if there == no && !w.IsCSharp {
		// The variable keeps its value, which now stands in for the key.
		if old.read != 0 && old.is(isData) && (old.kind == kindUnknown || old.is(fromName)) {
			if c.call.is(discarded) {
				w.alias(old.read, outcome.read)
			}
			return outcome
		}
		v = w.orDefault(v, no, value{kind: old.kind, n: old.n, text: old.text, ref: old.ref, flags: old.flags & fromName})
	}
	if c.call.is(discarded) && old.is(isData) {
		w.alias(old.read, v.read)
	}
	if isScalar && !c.call.is(discarded) && target.op == opLocal && w.frame.isTail {
		// One variable often serves many keys in turn.
		v.flags &^= isData
	}
	w.assign(target, v)
	return outcome
}
