package cpp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
)

// A jsonValue is an FJsonValue, or a pointer to one: it is never replaced, so the two need not be told apart.
// Its content is a scalar, an array of such values, or a pointer to an FJsonObject.
type jsonValue struct{ content value.Value }

func (v jsonValue) Span() span          { return v.content.Span() }
func (v jsonValue) JSON() value.Value   { return v.content }
func (v jsonValue) Held() []value.Value { return []value.Value{v.content} }

func (v jsonValue) SameAs(other value.Value) bool {
	o, ok := other.(jsonValue)
	return ok && value.Same(v.content, o.content)
}

// jsonContent looks through an FJsonValue and the pointer in it.
func jsonContent(v value.Value) value.Value {
	if wrapped, ok := v.(jsonValue); ok {
		v = wrapped.content
	}
	if p, ok := v.(pointer); ok {
		return p.target.get()
	}
	return v
}

// contentType returns the C++ type of a kind of JSON value, as the names of Unreal's methods spell it.
func contentType(word string) *ctype {
	switch word {
	case "String":
		return fstringType
	case "Number":
		return floatType
	case "Integer":
		return integerType
	case "Bool", "Boolean":
		return boolType
	case "Array":
		return listType
	case "Object":
		return &ctype{kind: kindPointer, args: []*ctype{jsonObjectType}}
	}
	return nil
}

func (f *frame) newJSONValue(t *ctype, args []value.Value, at span) value.Value {
	content := contentType(strings.TrimPrefix(t.name, "FJsonValue"))
	if content == nil || len(args) != 1 {
		return jsonValue{value.Null{At: at}}
	}
	return f.wrap(args[0], content, at)
}

func (f *frame) wrap(v value.Value, content *ctype, at span) value.Value {
	if content == listType && typeOf(f.load(v)).kind == kindList {
		content = autoType
	}
	return f.MapOptions(f.convert(v, content, at), func(v value.Value) value.Value {
		if isUnknown(v) {
			return v
		}
		return jsonValue{v}
	})
}

// unwrap returns the content of an FJsonValue if it is of a type, nil if it is not, or an unknown.
func (f *frame) unwrap(v value.Value, t *ctype, at span) value.Value {
	wrapped, ok := v.(jsonValue)
	if !ok {
		return unknownOf(v, at)
	}
	switch content := wrapped.content; {
	case t == nil:
		return v
	case t == listType && typeOf(content).kind == kindList:
		return f.placeOf(content).constant(true)
	case f.fitValue(content, t) == fitsExactly:
		return content
	case t.kind == kindPointer || t == listType || typeOf(jsonContent(v)).kind != kindAuto:
		return nil
	}
	return f.convertScalar(wrapped.content, t, at)
}

func (c *call) jsonValueMethod(v jsonValue) value.Value {
	switch c.name {
	case "IsValid":
		return c.bool(true)
	case "ToSharedRef", "Get":
		return v
	case "IsNull":
		_, isNull := v.content.(value.Null)
		return c.bool(isNull)
	}
	if word, ok := strings.CutPrefix(c.name, "As"); ok && contentType(word) != nil {
		return c.unwrap(v, contentType(word), c.at)
	}
	if word, ok := strings.CutPrefix(c.name, "TryGet"); ok && contentType(word) != nil && len(c.args) == 1 {
		return c.tryGet(v, contentType(word), c.args[0])
	}
	return nil
}

func (c *call) tryGet(v value.Value, t *ctype, out value.Value) value.Value {
	content := c.unwrap(v, t, c.at)
	switch {
	case content == nil:
		return c.bool(false)
	case isUnknown(content):
		c.escape(content.(*unknown), out, v)
		return content
	case t == listType || t.kind == kindPointer:
		content = pointer{target: c.placeOf(content)}
	}
	c.assign(out, "=", content, c.at)
	return c.bool(true)
}

func (c *call) tryGetStrings(v, out value.Value) value.Value {
	content := c.unwrap(v, listType, c.at)
	if content == nil {
		return c.bool(false)
	}
	list, ok := c.load(content).(*value.Array)
	if !ok {
		return c.giveUp(unknownOf(content, c.at))
	}
	texts := c.mapArray(list, listType, func(item value.Value) value.Value {
		return cmp.Or(c.unwrap(item, fstringType, c.at), value.Value(unknownOf(item, c.at)))
	})
	c.assign(out, "+=", texts, c.at)
	return c.bool(true)
}

// jsonTypes lists the enumerators of EJson.
func jsonTypes() []string {
	return []string{"None", "Null", "String", "Number", "Boolean", "Array", "Object"}
}

// jsonTypeOf returns the field Type of an FJsonValue.
func (f *frame) jsonTypeOf(v value.Value, at span) value.Value {
	wrapped, ok := v.(jsonValue)
	if !ok {
		return unknownOf(v, at)
	}
	kind := jsonKind(wrapped.content)
	switch wrapped.content.(type) {
	case fstring:
		kind = "string"
	case pointer:
		kind = "object"
	}
	return integer{n: int64(slices.IndexFunc(jsonTypes(), func(word string) bool { return strings.EqualFold(word, kind) })), at: at}
}

// duplicate models FJsonObject::Duplicate, which copies in depth.
func (c *call) duplicate() value.Value {
	if c.name != "Duplicate" || len(c.args) != 2 {
		return nil
	}
	from, ok := jsonContent(c.deepCopy(c.arg(0))).(*value.Object)
	into, alsoOK := jsonContent(c.arg(1)).(*value.Object)
	if !ok || !alsoOK {
		return nil
	}
	c.fill(into, c.itemsIn(from, c.at))
	return void()
}

func (f *frame) deepCopy(v value.Value) value.Value {
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(v.Span()); spent != nil {
		return spent
	}
	switch v := v.(type) {
	case *value.Choice:
		return f.MapOptions(v, f.deepCopy)
	case jsonValue:
		return f.wrap(f.deepCopy(v.content), autoType, v.Span())
	case pointer:
		return f.pointTo(f.deepCopy(v.target.get()), v.target.typ)
	case *value.Array:
		return f.mapArray(v, typeOf(v), f.deepCopy)
	case *value.Object:
		return f.mapObject(v, typeOf(v), f.deepCopy)
	}
	return v
}

// jsonObjectMethod models the accessors of FJsonObject. The rest it shares with maps.
func (c *call) jsonObjectMethod(object *value.Object) value.Value {
	verb, ok := strings.CutSuffix(c.name, "Field")
	if !ok || object.Escaped() != nil || len(c.args) == 0 {
		return nil
	}
	if word, ok := strings.CutPrefix(verb, "Set"); ok && len(c.args) == 2 {
		v := c.owned(c.args[1])
		if t := contentType(word); t != nil {
			v = c.wrap(v, t, c.at)
		}
		c.setEntry(object, c.args[0], v, true)
		return void()
	}
	if verb == "HasTyped" {
		wanted := cmp.Or((&ctype{args: c.typeArgs}).arg(0).given, c.arg(1))
		return c.withEntry(object, func(r *ref) value.Value {
			return c.binary("==", c.jsonTypeOf(c.load(r), c.at), wanted, c.at)
		}, func() value.Value { return c.bool(false) })
	}
	if word, ok := strings.CutPrefix(verb, "TryGet"); ok && (contentType(word) != nil || word == "StringArray") && len(c.args) == 2 {
		if _, _, cause := c.has(object, c.args[0], c.at); cause != nil {
			return c.giveUp(cause)
		}
		return c.withEntry(object, func(r *ref) value.Value {
			return c.Each(c.load(r), func(v value.Value) value.Value {
				if word == "StringArray" {
					return c.tryGetStrings(v, c.args[1])
				}
				return c.tryGet(v, contentType(word), c.args[1])
			})
		}, func() value.Value { return c.bool(false) })
	}
	if word, ok := strings.CutPrefix(strings.TrimPrefix(verb, "Try"), "Get"); ok && (word == "" || contentType(word) != nil) {
		return c.getField(object, contentType(word))
	}
	return nil
}

// getField models GetStringField and its like, which give an empty value for a field that is missing.
func (c *call) getField(object *value.Object, t *ctype) value.Value {
	empty := func() value.Value {
		switch {
		case t == nil:
			return value.Null{At: c.at}
		case t.kind == kindPointer:
			return c.pointTo(c.zero(jsonObjectType, c.at), jsonObjectType)
		}
		return c.zero(t, c.at)
	}
	return c.withEntry(object, func(r *ref) value.Value {
		return c.MapOptions(c.load(r), func(v value.Value) value.Value {
			if content := c.unwrap(v, t, c.at); content != nil {
				return content
			}
			return empty()
		})
	}, empty)
}
