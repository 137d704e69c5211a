package cpp

import (
	"math"

	"audit/extract/internal/value"
)

// owned returns a value that nothing else holds: a copy of an lvalue, or a temporary as it is.
func (f *frame) owned(v value.Value) value.Value {
	return f.each(v, func(v value.Value) value.Value {
		if isRef(v) {
			return f.copyOf(f.load(v))
		}
		return v
	})
}

// pass returns what a parameter, variable or result of a type holds when it is given v.
// For a reference that is a place.
func (f *frame) pass(v value.Value, t *ctype, at span) value.Value {
	if !t.reference {
		return f.convert(v, t, at)
	}
	return f.each(v, func(v value.Value) value.Value {
		if r, ok := v.(*ref); ok && (!t.constant || hasType(r, t)) {
			return r.constant(t.constant)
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
		return f.each(v, func(option value.Value) value.Value { return f.convert(option, t, at) })
	}
	if list, ok := v.(braces); ok {
		return f.fromBraces(list, t)
	}
	held := f.load(v)
	switch held := held.(type) {
	case *unknown:
		return held
	case *value.Choice:
		return f.each(held, func(option value.Value) value.Value { return f.convert(f.placeOf(option), t, at) })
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
	case kindJSON:
		return f.toJSON(v, t.plain(), at)
	case kindOptional:
		return f.toOptional(v, t, at)
	case kindClass:
		if c := typeOf(held).class; c == nil || !f.derives(c, t.class.decl) {
			return f.instance(t.class, []value.Value{v}, at)
		}
	case kindPointer:
		if n, ok := held.(integer); ok && n.n == 0 {
			return value.Null{At: n.at}
		}
		if isRef(v) && typeOf(held).kind == kindList {
			return iterator{over: held, readOnly: t.arg(0).constant}
		}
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
		return value.Number{Float: number, At: v.Span()}
	case (t.kind == kindInteger || t.kind == kindChar) && isNumber && math.Abs(number) < 1<<63:
		n, exact := integerOf(v)
		if !exact {
			n = int64(number)
		}
		return integer{n: n, isChar: t.kind == kindChar, at: v.Span()}
	}
	return doubt(v, at)
}

// fromBraces makes a value of a type from a braced list.
func (f *frame) fromBraces(list braces, t *ctype) value.Value {
	at := list.Span()
	defer f.heap.Budget.Leave()
	if spent := f.heap.Budget.Enter(at); spent != nil {
		return spent
	}
	switch t.kind {
	case kindJSON:
		return f.jsonFromBraces(list, t.plain())
	case kindAuto:
		return f.fill(f.newArray(listType, at), itemsOf(list.items))
	case kindList, kindSet, kindMap:
		if items := list.items.Items(); len(items) == 1 && t.element().kind != kindJSON {
			only := items[0].Value
			if typeOf(f.load(only)).kind == t.kind && t.element().kind != t.kind {
				return f.convert(only, t, at)
			}
			// A std::array takes a second pair of braces, and {{"a"}} must not be taken for one string.
			if inner, ok := only.(braces); ok && t.name == "array" {
				list = inner
			}
		}
		return f.fill(f.zero(t, at), itemsOf(list.items))
	case kindClass:
		for _, fn := range f.constructors(t.class) {
			if len(fn.params) == 1 && fn.params[0].typ.name == "initializer_list" && len(list.items.Items()) > 0 {
				return f.instance(t.class, []value.Value{list}, at)
			}
		}
	case kindOptional:
		if len(list.items.Items()) > 0 {
			return f.toOptional(f.fromBraces(list, t.arg(0)), t, at)
		}
	}
	return f.construct(t, f.spread(list), at)
}

// construct evaluates `T(args)`.
func (f *frame) construct(t *ctype, args []value.Value, at span) value.Value {
	switch {
	case t.kind == kindClass:
		return f.instance(t.class, args, at)
	case t.kind == kindForeign:
		return f.foreign(t, args, at)
	case t.kind == kindJSONValue:
		return f.newJSONValue(t, args, at)
	case len(args) == 0:
		return f.zero(t, at)
	case t.kind == kindTuple && len(args) > 1:
		return f.newTuple(t, args, at)
	case t.kind == kindJSON && len(args) == 1 && isEmptyBraces(args[0]):
		return f.newObject(t.plain(), at)
	case len(args) == 1:
		return f.convert(args[0], t, at)
	case t.kind == kindList || t.kind == kindSet || t.kind == kindMap:
		if items := f.between(args[0], args[1]); items != nil {
			return f.fill(f.zero(t, at), items)
		}
	}
	return doubt(f.load(args[0]), at)
}

func isEmptyBraces(v value.Value) bool {
	list, ok := v.(braces)
	return ok && len(list.items.Items()) == 0
}

func (f *frame) foreign(t *ctype, args []value.Value, at span) value.Value {
	cause := value.Unknownf(at, "the type %s is not defined in the files that were read, nor is it a library that is understood", t.name)
	f.handOver(cause, args)
	return cause
}

// zero returns the value of a variable that has no initializer.
func (f *frame) zero(t *ctype, at span) value.Value {
	switch t.kind {
	case kindBool:
		return value.Bool{At: at}
	case kindInteger, kindChar:
		return integer{isChar: t.kind == kindChar, at: at}
	case kindFloat:
		return value.Number{At: at}
	case kindString:
		if t.name != "char*" {
			return value.String{At: at}
		}
	case kindFString:
		if t.name == "FName" {
			return fstring{value.String{Text: "None", At: at}}
		}
		return fstring{value.String{At: at}}
	case kindList, kindSet:
		return f.newArray(t.plain(), at)
	case kindMap, kindJSONObject:
		return f.newObject(t.plain(), at)
	case kindTuple:
		tuple := f.newArray(t.plain(), at)
		for _, arg := range t.args {
			tuple.Append(f.heap, value.Item{Value: f.zero(arg, at)})
		}
		return tuple
	case kindClass, kindForeign, kindJSONValue:
		return f.construct(t, nil, at)
	case kindJSON:
		if t.name == "object_t" {
			return f.newObject(jsonType, at)
		} else if t.name == "array_t" {
			return f.newArray(jsonType, at)
		}
	case kindAuto, kindVoid:
		return value.Unknownf(at, "the type of this is not known")
	}
	return value.Null{At: at}
}
