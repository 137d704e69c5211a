package models

import (
	"cmp"
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// A nlohmann::json is a plain scalar, or an array or object whose type is KindJSON.

// toJSON converts a value as json's constructor does.
func (c *call) toJSON(v value.Value, t *interp.Type, at span) value.Value {
	defer c.Heap.Budget.Leave()
	if spent := c.Heap.Budget.Enter(at); spent != nil {
		return spent
	}
	held := c.Load(v)
	if own := interp.StaticType(v); own.Kind == interp.KindJSON && (own.Name == "ordered_json") == (t.Name == "ordered_json") {
		return c.Owned(v)
	}
	part := func(part value.Value) value.Value { return c.Convert(c.PlaceOf(part), t, at) }
	switch held := held.(type) {
	case value.Null, value.Bool, value.Number, value.String:
		return held
	case interp.Single:
		return held.Number
	case value.Integer:
		if enum := interp.StaticType(held).Enum; enum != nil {
			return c.enumToJSON(held, enum, t, at)
		}
		if number, _ := interp.NumberOf(held); number < 1<<63 {
			return value.Integer{Int: held.Int, Tag: interp.IntegerNamed("int64"), At: held.At}
		}
	case interp.Pointer:
		if held.Owns {
			return part(held.Target)
		}
	case *value.Array:
		return c.MapArray(held, t, part)
	case *value.Object:
		if own := interp.TypeOf(held); own.Kind == interp.KindClass {
			return c.serialize(c.PlaceOf(v), t, at)
		} else if own.Kind == interp.KindJSON || own.Arg(0).Kind == interp.KindString {
			return c.MapObject(held, t, part)
		}
		return c.Fill(c.NewArray(t, held.At), c.ItemsIn(v, at))
	}
	return interp.UnknownOf(held, at)
}

// serialize converts an object through the project's `to_json(json&, const T&)`.
func (c *call) serialize(object *interp.Ref, t *interp.Type, at span) value.Value {
	out := c.Temporary(value.Null{At: at}, t)
	toJSON := &interp.Call{Frame: c.Frame, Name: "to_json", Args: []value.Value{out, object}, At: at}
	for _, fn := range toJSON.BestOf(c.Overloads(toJSON.ByArguments())) {
		if len(fn.Params) == 2 && c.Fits(object, fn.Params[1].Type) {
			toJSON.RunDefinition(fn)
			return out.Get()
		}
	}
	if fields := c.serializedFields(interp.TypeOf(object.Get()).Class); len(fields) > 0 {
		json := c.NewObject(t, at)
		for _, field := range fields {
			json.Set(c.Heap, value.String{Text: field.Text, At: field.At}, c.Convert(c.Select(object, field.Text, interp.Member{}, field.At), t, at))
		}
		return json
	}
	return value.Unknownf(at, "no to_json function for %s was found", interp.TypeOf(object.Get()).Name)
}

// serializedFields returns the fields that one of the NLOHMANN_DEFINE_TYPE macros lists for a class.
func (c *call) serializedFields(class *interp.Class) []*program.Node {
	for _, suffix := range []string{"", "_WITH_DEFAULT", "_ONLY_SERIALIZE"} {
		uses := slices.Clone(c.Program.Named("NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE" + suffix))
		for _, m := range interp.NamedIn(class.Decl.Members, "NLOHMANN_DEFINE_TYPE_INTRUSIVE"+suffix, class) {
			uses = append(uses, m.Decl)
		}
		for _, d := range uses {
			if args := macroArguments(d); len(args) > 0 && c.FrameOf(interp.Member{Decl: d, Class: c.OwnerOf(d)}).TypeNamed(args[0]).Class == class {
				return args[1:]
			}
		}
	}
	return nil
}

func macroArguments(invocation *program.Decl) []*program.Node {
	return invocation.Syntax().Field("body").Last().Last().Field("arguments").Children()
}

// enumToJSON gives an enumerator's number, unless the project says how to convert it.
func (c *call) enumToJSON(n value.Integer, enum *program.Decl, t *interp.Type, at span) value.Value {
	for _, d := range c.Program.Named("NLOHMANN_JSON_SERIALIZE_ENUM") {
		args := macroArguments(d)
		if len(args) != 2 || interp.NameOf(args[0]).Last != enum.Name {
			continue
		}
		for _, row := range c.Spread(c.FrameOf(interp.Member{Decl: d}).Eval(args[1])) {
			if pair := c.Spread(row); len(pair) == 2 && value.Same(c.Load(pair[0]), n) {
				return c.Convert(pair[1], t, at)
			}
		}
		return value.Unknownf(d.At, "this table does not have the enumerator")
	}
	for _, d := range c.Program.Named("to_json") {
		if d.Kind != program.Function || !d.Defined {
			continue
		}
		if fn := c.FunctionOf(interp.Member{Decl: d}); len(fn.Params) == 2 && fn.Params[1].Type.Enum == enum {
			out := c.Temporary(value.Null{At: at}, t)
			(&interp.Call{Frame: c.Frame, Name: d.Name, Args: []value.Value{out, n}, At: at}).Run(fn)
			return out.Get()
		}
	}
	return value.Integer{Int: n.Int, At: n.At}
}

// jsonFromBraces follows the library: a list of pairs that each begin with a string is an object.
func (c *call) jsonFromBraces(list interp.Braces, t *interp.Type) value.Value {
	if interp.IsEmptyBraces(list) && list.Items.Rest() == nil {
		return value.Null{At: list.Span()}
	}
	array := c.jsonArray(list, t)
	pairs := 0
	var unknown *value.Unknown
	for _, item := range array.Items() {
		isPair, another := isKeyed(item.Value)
		if !isPair && another == nil {
			return array
		}
		if unknown = cmp.Or(unknown, another); another == nil {
			pairs++
		}
	}
	// An unknown among certain pairs is taken for a pair, as an array of those would be no schema.
	if pairs == 0 && unknown != nil {
		return unknown
	}
	return c.jsonObject(array)
}

func isKeyed(item value.Value) (bool, *value.Unknown) {
	switch item := item.(type) {
	case *value.Unknown:
		return false, item
	case *value.Choice:
		for _, option := range item.Options {
			if isPair, unknown := isKeyed(option); isPair || unknown != nil {
				return false, interp.UnknownOf(item, item.Span())
			}
		}
	case *value.Array:
		if item.Inexact() != nil && len(item.Items()) <= 2 {
			return false, item.Inexact()
		}
		if parts := interp.PartsOf(item); len(parts) == 2 {
			if _, isText := parts[0].(value.String); isText {
				return true, nil
			}
			if _, isChoice := parts[0].(*value.Choice); isChoice || interp.IsUnknown(parts[0]) {
				return false, interp.UnknownOf(parts[0], item.At)
			}
		}
	}
	return false, nil
}

func (c *call) jsonArray(list interp.Braces, t *interp.Type) *value.Array {
	array := c.NewArray(t, list.Span())
	c.Fill(array, interp.ItemsOf(list.Items))
	return array
}

// jsonObject makes an object of an array of pairs. Of two equal keys the first stays.
func (c *call) jsonObject(pairs *value.Array) value.Value {
	object := c.NewObject(interp.TypeOf(pairs), pairs.At)
	for _, item := range pairs.Items() {
		if isPair, unknown := isKeyed(item.Value); !isPair {
			object.Open(c.Heap, cmp.Or(unknown, interp.UnknownOf(item.Value, pairs.At)))
			continue
		}
		parts := interp.PartsOf(item.Value)
		key, _ := interp.TextOf(parts[0])
		switch old, exists := object.Lookup(key.Text); {
		case !exists:
			object.Put(c.Heap, value.Entry{Key: key, Value: parts[1], If: item.If})
		case old.If == nil:
			c.noteRepeated(object, key)
		default:
			object.Put(c.Heap, value.Entry{Key: old.Key, Value: parts[1], If: old.If})
		}
	}
	c.Open(object, pairs.Rest())
	return object
}

// jsonFunction models json::object, json::array and json::parse.
func (c *call) jsonFunction(t *interp.Type) value.Value {
	list, isList := c.Arg(0).(interp.Braces)
	switch {
	case c.Name == "parse" && len(c.Args) > 0:
		return c.mayFail(t, c.MapOptions(c.Arg(0), func(v value.Value) value.Value {
			if text, ok := interp.TextOf(v); ok {
				return c.parseJSON(text, t)
			}
			if dumped, ok := v.(interp.Dumped); ok {
				return c.CopyOf(dumped.Value)
			}
			return interp.UnknownOf(v, c.At)
		}))
	case c.Name == "object" && len(c.Args) == 0:
		return c.NewObject(t, c.At)
	case c.Name == "array" && len(c.Args) == 0:
		return c.NewArray(t, c.At)
	case c.Name == "object" && isList:
		return c.jsonObject(c.jsonArray(list, t))
	case c.Name == "array" && isList:
		return c.jsonArray(list, t)
	}
	return nil
}

// mayFail returns the result of a call that throws where it cannot give a value of a type.
func (c *call) mayFail(t *interp.Type, result value.Value) value.Value {
	if unknown, ok := result.(*value.Unknown); ok {
		c.MayThrow(unknown)
	}
	return c.Typed(result, t)
}
