package cpp

import (
	"cmp"
	"slices"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// A nlohmann::json is a plain scalar, or an array or object whose type is kindJSON.

// toJSON converts a value as json's constructor does.
func (f *frame) toJSON(v value.Value, t *ctype, at span) value.Value {
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(at); spent != nil {
		return spent
	}
	held := f.load(v)
	if typeOf(held).kind == kindJSON {
		return f.owned(v)
	}
	part := func(part value.Value) value.Value { return f.convert(f.placeOf(part), t, at) }
	switch held := held.(type) {
	case value.Null, value.Bool, value.Number, value.String:
		return held
	case integer:
		if held.enum != nil {
			return f.enumToJSON(held, t, at)
		}
		return held
	case pointer:
		if held.owns {
			return part(held.target)
		}
	case *value.Array:
		if typeOf(held).isSorted() {
			return f.fill(f.newArray(t, held.At), f.itemsIn(v, at))
		}
		return f.mapArray(held, t, part)
	case *value.Object:
		if own := typeOf(held); own.kind == kindClass {
			return f.serialize(f.placeOf(v), t, at)
		} else if own.arg(0).kind != kindInteger {
			return f.mapObject(held, t, part)
		}
	}
	return unknownOf(held, at)
}

// serialize converts an object through the project's `to_json(json&, const T&)`.
func (f *frame) serialize(object *ref, t *ctype, at span) value.Value {
	out := f.temporary(value.Null{At: at}, t)
	c := &call{frame: f, name: "to_json", args: []value.Value{out, object}, at: at}
	for _, fn := range c.bestOf(f.merge(c.byArguments())) {
		if len(fn.params) == 2 && f.fit(object, fn.params[1].typ) > fitsByConstructor {
			c.runDefinition(fn)
			return out.get()
		}
	}
	if fields := f.serializedFields(typeOf(object.get()).class); len(fields) > 0 {
		json := f.newObject(t, at)
		for _, field := range fields {
			json.Set(f.Heap, value.String{Text: field.Text, At: field.At}, f.convert(f.member(object, field.Text, member{}, field.At), t, at))
		}
		return json
	}
	return value.Unknownf(at, "no to_json function for %s was found", typeOf(object.get()).name)
}

// serializedFields returns the fields that one of the NLOHMANN_DEFINE_TYPE macros lists for a class.
func (f *frame) serializedFields(c *class) []*node {
	for _, suffix := range []string{"", "_WITH_DEFAULT", "_ONLY_SERIALIZE"} {
		uses := slices.Clone(f.program.Named("NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE" + suffix))
		for _, m := range namedIn(c.decl.Members, "NLOHMANN_DEFINE_TYPE_INTRUSIVE"+suffix, c) {
			uses = append(uses, m.decl)
		}
		for _, d := range uses {
			if args := macroArguments(d); len(args) > 0 && f.frameOf(member{d, f.ownerOf(d)}).typeNamed(args[0]).class == c {
				return args[1:]
			}
		}
	}
	return nil
}

func macroArguments(invocation *decl) []*node {
	return invocation.Syntax().Field("body").Last().Last().Field("arguments").Children()
}

// enumToJSON gives an enumerator's number, unless the project says how to convert it.
func (f *frame) enumToJSON(n integer, t *ctype, at span) value.Value {
	for _, d := range f.program.Named("NLOHMANN_JSON_SERIALIZE_ENUM") {
		args := macroArguments(d)
		if len(args) != 2 || nameOf(args[0]).last != n.enum.Name {
			continue
		}
		for _, row := range f.spread(f.frameOf(member{decl: d}).eval(args[1])) {
			if pair := f.spread(row); len(pair) == 2 && value.Same(pair[0], n) {
				return f.convert(pair[1], t, at)
			}
		}
		return value.Unknownf(d.At, "this table does not have the enumerator")
	}
	for _, d := range f.program.Named("to_json") {
		if d.Kind != program.Function || !d.Defined {
			continue
		}
		if fn := f.functionOf(member{decl: d}); len(fn.params) == 2 && fn.params[1].typ.enum == n.enum {
			out := f.temporary(value.Null{At: at}, t)
			(&call{frame: f, name: d.Name, args: []value.Value{out, n}, at: at}).run(fn)
			return out.get()
		}
	}
	return integer{n: n.n, at: n.at}
}

// jsonFromBraces follows the library: a list of pairs that each begin with a string is an object.
func (f *frame) jsonFromBraces(list braces, t *ctype) value.Value {
	if isEmptyBraces(list) && list.items.Rest() == nil {
		return value.Null{At: list.Span()}
	}
	array := f.jsonArray(list, t)
	pairs := 0
	var cause *unknown
	for _, item := range array.Items() {
		isPair, reason := isKeyed(item.Value)
		if !isPair && reason == nil {
			return array
		}
		if cause = cmp.Or(cause, reason); reason == nil {
			pairs++
		}
	}
	// An unknown among certain pairs is taken for a pair, as an array of those would be no schema.
	if pairs == 0 && cause != nil {
		return cause
	}
	return f.jsonObject(array)
}

func isKeyed(item value.Value) (bool, *unknown) {
	switch item := item.(type) {
	case *unknown:
		return false, item
	case *value.Choice:
		for _, option := range item.Options {
			if isPair, cause := isKeyed(option); isPair || cause != nil {
				return false, unknownOf(item, item.Span())
			}
		}
	case *value.Array:
		if item.Inexact() != nil && len(item.Items()) <= 2 {
			return false, item.Inexact()
		}
		if parts := partsOf(item); len(parts) == 2 {
			if _, isText := parts[0].(value.String); isText {
				return true, nil
			}
			if _, isChoice := parts[0].(*value.Choice); isChoice || isUnknown(parts[0]) {
				return false, unknownOf(parts[0], item.At)
			}
		}
	}
	return false, nil
}

func (f *frame) jsonArray(list braces, t *ctype) *value.Array {
	array := f.newArray(t, list.Span())
	f.fill(array, itemsOf(list.items))
	return array
}

// jsonObject makes an object of an array of pairs. Of two equal keys the first stays.
func (f *frame) jsonObject(pairs *value.Array) value.Value {
	object := f.newObject(typeOf(pairs), pairs.At)
	for _, item := range pairs.Items() {
		if isPair, cause := isKeyed(item.Value); !isPair {
			object.Open(f.Heap, cmp.Or(cause, unknownOf(item.Value, pairs.At)))
			continue
		}
		parts := partsOf(item.Value)
		key, _ := textOf(parts[0])
		switch old, exists := object.Lookup(key.Text); {
		case !exists:
			object.Put(f.Heap, value.Entry{Key: key, Value: parts[1], If: item.If})
		case old.If == nil:
			f.noteRepeated(object, key)
		default:
			object.Put(f.Heap, value.Entry{Key: old.Key, Value: parts[1], If: old.If})
		}
	}
	f.open(object, pairs.Rest())
	return object
}

// jsonFunction models json::object, json::array and json::parse.
func (c *call) jsonFunction(t *ctype) value.Value {
	list, isList := c.arg(0).(braces)
	switch {
	case c.name == "parse" && len(c.args) > 0:
		return c.MapOptions(c.arg(0), func(v value.Value) value.Value {
			if text, ok := textOf(v); ok {
				return c.parseJSON(text, t)
			}
			return unknownOf(v, c.at)
		})
	case c.name == "object" && len(c.args) == 0:
		return c.newObject(t, c.at)
	case c.name == "array" && len(c.args) == 0:
		return c.newArray(t, c.at)
	case c.name == "object" && isList:
		return c.jsonObject(c.jsonArray(list, t))
	case c.name == "array" && isList:
		return c.jsonArray(list, t)
	}
	return nil
}
