package cpp

import (
	"math"

	"audit/extract/internal/eval/value"
)

// owned returns a value that nothing else holds: a copy of an lvalue, or a temporary as it is.
func (f *frame) owned(v value.Value) value.Value {
	return f.MapOptions(v, func(v value.Value) value.Value {
		r, ok := v.(*ref)
		if !ok {
			return v
		}
		copied := f.copyOf(f.load(r))
		if t := typeOf(copied); r.moves && !r.readOnly && (t.kind == kindList || t.kind == kindMap || t.kind == kindJSON) {
			f.store(r, f.zero(t, copied.Span()))
		}
		return copied
	})
}

// pass returns what a parameter, variable or result of a type holds when it is given v.
// For a reference that is a place.
func (f *frame) pass(v value.Value, t *ctype, at span) value.Value {
	if !t.reference {
		return f.convert(v, t, at)
	}
	return f.MapOptions(v, func(v value.Value) value.Value {
		if r, ok := v.(*ref); ok && (!t.constant || hasType(r, t)) {
			return r.as(t).constant(t.constant)
		}
		place := f.temporary(f.convert(v, t, at), t)
		place.readOnly = t.constant
		return place
	})
}

// hasType reports whether a reference to a type can refer to a place without a conversion.
func hasType(r *ref, t *ctype) bool {
	v := r.get()
	switch t.kind {
	case kindAuto, kindForeign:
		return true
	case kindClass:
		return typeOf(v).kind == kindClass && (typeOf(v).class.decl == t.class.decl || len(typeOf(v).class.bases) > 0)
	case kindList, kindSet, kindMap, kindJSONObject:
		return typeOf(v).kind == t.kind && typeOf(v).element().kind == t.element().kind
	}
	return r.typ.kind == t.kind
}

// convert returns a value of a type, which nothing else holds.
func (f *frame) convert(v value.Value, t *ctype, at span) value.Value {
	if _, ok := v.(*value.Choice); ok {
		return f.MapOptions(v, func(option value.Value) value.Value { return f.convert(option, t, at) })
	}
	if list, ok := v.(braces); ok {
		return f.fromBraces(list, t)
	}
	held := f.load(v)
	switch held := held.(type) {
	case *unknown:
		return held
	case *value.Choice:
		return f.MapOptions(held, func(option value.Value) value.Value { return f.convert(f.placeOf(option), t, at) })
	}
	if c := typeOf(held).class; c != nil && t.kind != kindAuto && (t.class == nil || !f.derives(c, t.class.decl)) {
		if converted := f.convertObject(f.placeOf(v), c, t, at); converted != nil {
			return f.convert(converted, t, at)
		}
	}
	switch t.kind {
	case kindBool, kindInteger, kindChar, kindFloat, kindString, kindFString:
		return f.convertScalar(held, t, at)
	case kindList, kindSet, kindMap, kindTuple:
		return f.convertContainer(v, t, at)
	case kindJSONObject:
		if typeOf(held).kind == kindMap { // assigned to Values
			return f.fill(f.newContainer(t, held.Span()), f.itemsIn(v, at))
		}
	case kindJSON:
		return f.toJSON(v, t.plain(), at)
	case kindOptional:
		return f.toOptional(v, t, at)
	case kindClass:
		if c := typeOf(held).class; c == nil || !f.derives(c, t.class.decl) {
			return f.instance(t.class, []value.Value{v}, at)
		}
		if sliced, ok := f.owned(v).(*value.Object); ok {
			sliced.Tag = t.class.typ
			return sliced
		}
	case kindAuto:
		if declaredType(v).name == "[]" && isRef(v) {
			return f.asIterator(v)
		}
	case kindPointer:
		return f.toPointer(v, t)
	case kindForeign:
		if _, ok := held.(*closure); !ok {
			return f.foreign(t, []value.Value{readOnly(v)}, at)
		}
	}
	return f.owned(v)
}

// convertObject applies a conversion operator. It returns nil if the class has none that fits.
func (f *frame) convertObject(self *ref, c *class, t *ctype, at span) value.Value {
	for _, d := range c.decl.Members {
		if len(d.Name) <= len("operator") || d.Name[:len("operator")] != "operator" {
			continue
		}
		for _, fn := range f.resolve(c, d.Name) {
			if fn.converts && fn.result.kind == t.kind && fn.result.class == t.class {
				return (&call{frame: f, name: d.Name, self: self, at: at}).run(fn)
			}
		}
	}
	return nil
}

func (f *frame) convertScalar(v value.Value, t *ctype, at span) value.Value {
	if t.kind == kindBool {
		truth, cause := f.truth(v, at)
		if cause != nil {
			return cause
		}
		return value.Bool{True: truth, At: v.Span()}
	}
	text, isText := textOf(v)
	number, isNumber := numberOf(v)
	_, isNull := v.(value.Null)
	switch {
	case t.kind == kindString && isText:
		return text
	case t.kind == kindFString && isText:
		return fstring{text}
	case t.kind == kindFString && isNull:
		return fstring{value.String{At: v.Span()}}
	case t.kind == kindString && isDumped(v), t.name == "char*" && isNull:
		return v
	case t.kind == kindFloat && isNumber:
		if t.name == "float" {
			number = float64(float32(number))
		}
		return value.Number{Float: number, At: v.Span()}
	case (t.kind == kindInteger || t.kind == kindChar) && isNumber && math.Abs(number) < 1<<63:
		n, exact := integerOf(v)
		if !exact {
			n = int64(number)
		}
		if least, most, ok := rangeOf(t); ok && (n < least || n > most) {
			return value.Unknownf(at, "%d does not fit the type %s", n, t.name)
		}
		return integer{n: n, isChar: t.kind == kindChar, unsigned: isUnsigned(t), enum: t.enum, at: v.Span()}
	}
	return unknownOf(v, at)
}
