package cpp

import (
	"strings"

	"audit/extract/internal/value"
)

// A jsonValue is an FJsonValue, or a pointer to one: it never changes, so the two need not be told apart.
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
	return f.each(f.convert(v, content, at), func(v value.Value) value.Value {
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
		return doubt(v, at)
	}
	switch content := wrapped.content; {
	case t == nil:
		return v
	case f.fitValue(content, t) == fitsExactly, t == listType && typeOf(content).kind == kindList:
		return f.copyOf(content)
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

// jsonObjectMethod models the accessors of FJsonObject. The rest it shares with maps.
func (c *call) jsonObjectMethod(object *value.Object) value.Value {
	verb, ok := strings.CutSuffix(c.name, "Field")
	if !ok || object.Distrusted() != nil || len(c.args) == 0 {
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
	if word, ok := strings.CutPrefix(verb, "TryGet"); ok && contentType(word) != nil && len(c.args) == 2 {
		if _, _, cause := c.has(object, c.args[0], c.at); cause != nil {
			return c.giveUp(cause)
		}
		return c.withEntry(object, func(r *ref) value.Value {
			return c.distribute(c.load(r), func(v value.Value) value.Value { return c.tryGet(v, contentType(word), c.args[1]) })
		}, func() value.Value { return c.bool(false) })
	}
	if word, ok := strings.CutPrefix(strings.TrimPrefix(verb, "Try"), "Get"); ok {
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
		return c.each(c.load(r), func(v value.Value) value.Value {
			if content := c.unwrap(v, t, c.at); content != nil {
				return content
			}
			return empty()
		})
	}, empty)
}
