package cpp

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"audit/extract/internal/value"
)

// libraryFunction calls a free or static function of a modelled library. It returns nil for any other.
func (c *call) libraryFunction(id name) value.Value {
	if len(id.scopes) == 0 {
		return cmp.Or(c.utility(), c.stringFunction())
	}
	if t := c.findType(id.scope()); t != nil && t.kind == kindJSON {
		return c.jsonFunction(t.plain())
	}
	if scope := id.scope(); scope.last == "numeric_limits" || scope.last == "TNumericLimits" {
		return limitOf(c.described(scope.arguments.Last()), strings.ToLower(c.name), c.at)
	}
	switch id.scopes[0] {
	case "std", "Algo":
		if result := cmp.Or(c.utility(), c.stringFunction()); result != nil {
			return result
		}
		return c.algorithm()
	case "FCString", "fmt":
		return cmp.Or(c.utility(), c.stringFunction())
	case "FString", "FText", "FMath":
		// Their other static functions compute a value too, often for a description, and leave their arguments alone.
		if result := cmp.Or(c.utility(), c.stringFunction()); result != nil || c.name == "Modf" || c.name == "SinCos" {
			return result
		}
		return value.Unknownf(c.at, "%s is not a library function that is understood", id)
	case "TJsonReaderFactory", "FJsonSerializer":
		return c.jsonReaderFunction()
	case "spdlog":
		return void()
	}
	return nil
}

func (c *call) utility() value.Value {
	t := (&ctype{args: c.typeArgs}).arg(0)
	switch c.name {
	case "MakeShared", "MakeUnique", "make_shared", "make_unique":
		return c.pointTo(c.construct(t, c.args, c.at), t)
	case "make_pair", "make_tuple", "MakeTuple":
		return c.newTuple(tupleType, c.args, c.at)
	case "swap", "Swap":
		if len(c.args) == 2 {
			first := c.owned(c.args[0])
			c.assign(c.args[0], "=", c.args[1], c.at)
			return c.assign(c.args[1], "=", first, c.at)
		}
	case "exit", "abort", "terminate", "_exit", "quick_exit":
		c.ended = true
		return void()
	case "Max", "max", "Min", "min":
		if order, ok := compare(c.arg(0), c.arg(1)); ok && len(c.args) == 2 {
			return c.arg(map[bool]int{true: 1}[order < 0 == (c.name[1] == 'a')])
		}
	}
	if len(c.args) != 1 {
		return nil
	}
	switch c.name {
	case "MoveTemp", "MoveTempIfPossible", "move":
		if place, ok := c.args[0].(*ref); ok {
			moved := *place
			moved.moves = true
			return &moved
		}
		return c.args[0]
	case "Forward", "forward", "ref", "const_cast", "MakeShareable", "ConstCastSharedPtr":
		return c.args[0]
	case "StaticCastSharedPtr", "StaticCastSharedRef", "static_pointer_cast":
		return c.convert(c.args[0], &ctype{kind: kindPointer, args: c.typeArgs}, c.at)
	case "cref", "as_const", "AsConst", "MakeArrayView", "MakeConstArrayView":
		return readOnly(c.args[0])
	case "static_cast":
		return c.cast(c.args[0], t, c.at)
	case "make_optional":
		return c.toOptional(c.args[0], &ctype{kind: kindOptional, args: c.typeArgs}, c.at)
	case "size", "begin", "end", "cbegin", "cend", "empty", "data":
		return (&call{frame: c.frame, name: c.name, self: c.placeOf(c.args[0]), at: c.at}).method()
	case "back_inserter":
		if list, ok := c.arg(0).(*value.Array); ok {
			return iterator{over: list, atEnd: true, appends: true}
		}
	}
	return nil
}

func (f *frame) libraryConstant(id name) value.Value {
	scope := ""
	if len(id.scopes) > 0 {
		scope = id.scopes[len(id.scopes)-1]
	}
	switch {
	case id.last == "nullopt" || id.last == "NullOpt":
		return value.Null{At: id.at}
	case id.last == "INT_MAX" || id.last == "INT32_MAX" || id.last == "MAX_int32":
		return integer{n: math.MaxInt32, at: id.at}
	case id.last == "is_same_v":
		return f.sameTypes(f.typeArguments(id.arguments), id.at)
	case id.last == "npos":
		return integer{n: -1, at: id.at}
	case id.last == "endl":
		return value.String{Text: "\n", At: id.at}
	case scope == "ESearchCase":
		return value.Bool{True: id.last == "IgnoreCase", At: id.at}
	case scope == "value_t" && slices.Contains([]string{"object", "array"}, id.last):
		return f.zero(&ctype{kind: kindJSON, name: id.last + "_t"}, id.at)
	}
	return nil
}

// sameTypes evaluates std::is_same_v where the answer is plain: two spellings of one kind may be one type.
func (f *frame) sameTypes(types []*ctype, at span) value.Value {
	if len(types) != 2 || slices.ContainsFunc(types, func(t *ctype) bool { return t.kind == kindAuto || t.kind == kindForeign }) {
		return nil
	}
	if same := types[0].signature() == types[1].signature(); same || types[0].kind != types[1].kind {
		return value.Bool{True: same, At: at}
	}
	return nil
}

// rangeOf returns the bounds of an integer type that is narrower than 64 bits.
func rangeOf(t *ctype) (least, most int64, ok bool) {
	word, unsigned := strings.CutPrefix(strings.TrimSuffix(t.name, "_t"), "u")
	bits := 0
	switch word {
	case "int8":
		bits = 8
	case "int16":
		bits = 16
	case "int32", "int":
		bits = 32
	default:
		return 0, 0, false
	}
	if unsigned {
		return 0, 1<<bits - 1, true
	}
	return -1 << (bits - 1), 1<<(bits-1) - 1, true
}

func limitOf(t *ctype, which string, at span) value.Value {
	switch least, most, ok := rangeOf(t); {
	case ok && which == "max":
		return integer{n: most, at: at}
	case ok && (which == "min" || which == "lowest"):
		return integer{n: least, at: at}
	}
	return nil
}
