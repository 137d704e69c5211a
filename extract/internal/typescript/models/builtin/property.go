package builtin

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

func defineProperty(c *call) value.Value {
	object, isObject := c.M.OwnMembers(c.Arg(0)).(*value.Object)
	_, isFunction := c.Arg(0).(*interp.Function)
	key, isText := c.M.ToKey(c.Arg(1), c.At).(value.String)
	if library, ok := c.Arg(0).(*interp.Namespace); ok && isText {
		c.M.Set(library, key, c.Unknownf("%s.%s is replaced here, which is not followed", library.Name, key.Text))
	}
	if _, hasSetter := c.Get(c.Arg(2), "set").(*interp.Function); !isObject || !isText || hasSetter {
		if isFunction {
			c.M.Escape(object, c.Unknownf("this defines a member of a function in a way that is not modelled"))
		}
		return unmodelled(c)
	}
	if c.M.Refuses(object, c.At) {
		return c.Arg(0)
	}
	entry, exists := object.Lookup(key.Text)
	if !exists {
		entry = value.Entry{Key: key, Value: c.Undefined(), Hidden: true}
		if isFunction && slices.Contains([]string{"name", "length", "prototype"}, key.Text) {
			entry.Value = c.M.Get(c.Arg(0), key)
		}
	}
	// What the descriptor leaves out stays as it was.
	if v := c.Get(c.Arg(2), "value"); interp.TypeOf(v) != "undefined" {
		entry.Value, entry.If, entry.Unless = v, nil, nil
	}
	if get, ok := c.Get(c.Arg(2), "get").(*interp.Function); ok {
		entry.Value = c.M.Getter(object, get)
	}
	if enumerable := c.Get(c.Arg(2), "enumerable"); interp.TypeOf(enumerable) != "undefined" {
		listed, unknown := interp.Truth(enumerable)
		entry.Hidden, entry.If = !listed && unknown == nil || interp.IsSymbolic(key), cmp.Or(entry.If, unknown)
	}
	forbids := func(attribute string) bool {
		given := c.Get(c.Arg(2), attribute)
		return !interp.IsTruthy(given) && (!exists || interp.TypeOf(given) != "undefined")
	}
	c.M.Protect(object, key.Text, forbids("writable"), forbids("configurable"))
	object.Put(c.M.Heap, entry)
	return c.Arg(0)
}

// describeProperty tells the value of a plain property. What else a descriptor says is not tracked.
func describeProperty(c *call) value.Value {
	unknown := c.M.PartOf(c.Arg(0), c.Unknownf("the descriptor of this property is not modelled"))
	object, isObject := c.Arg(0).(*value.Object)
	key, isText := c.Arg(1).(value.String)
	if !isObject || !isText {
		return unknown
	}
	entry, found := object.Lookup(key.Text)
	_, computed := entry.Value.(value.Exporter)
	switch {
	case !found && object.Rest() == nil:
		return c.Undefined()
	case !found || computed || entry.If != nil:
		return unknown
	}
	descriptor := c.Object()
	c.Put(descriptor, "value", c.M.Get(object, key))
	descriptor.Open(c.M.Heap, unknown)
	return descriptor
}

func defineProperties(c *call) value.Value {
	entries, rest := c.M.Entries(c.Arg(1))
	if rest != nil {
		return unmodelled(c)
	}
	for _, entry := range slices.Clone(entries) {
		c.M.When(entry.If, func() { c.M.Call(c.At, interp.Func(defineProperty), nil, c.Arg(0), entry.Key, entry.Value) })
	}
	return c.Arg(0)
}

// propertyNames lists the keys of an array or object, those that are not enumerable too.
func propertyNames(c *call) value.Value {
	if !isContainer(c.Arg(0)) {
		return c.Unknownf("the property names of this value are not modelled")
	}
	names := c.M.Keys(c.Arg(0), c.At)
	object, ok := c.Arg(0).(*value.Object)
	if !ok {
		names.Append(c.M.Heap, value.Item{Value: c.String("length")})
		return names
	}
	for _, entry := range object.Entries() {
		if entry.Hidden && !interp.IsSymbolic(entry.Key) {
			names.Append(c.M.Heap, value.Item{Value: entry.Key, If: entry.If})
		}
	}
	return names
}
