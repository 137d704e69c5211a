package cpp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
)

// libraryFunction calls a free or static function of a modelled library. It returns nil for any other.
func (c *call) libraryFunction(id name) value.Value {
	if len(id.scopes) == 0 {
		return c.commonFunction()
	}
	if t := c.findType(id.scope()); t != nil && t.kind == kindJSON {
		return c.jsonFunction(t.plain())
	}
	if scope := id.scope(); scope.last == "numeric_limits" || scope.last == "TNumericLimits" {
		return limitOf(c.described(scope.arguments.Last()), strings.ToLower(c.name), c.at)
	}
	switch id.scopes[0] {
	case "std":
		if result := c.commonFunction(); result != nil {
			return result
		}
		return c.algorithm()
	case "Algo":
		return c.unrealAlgorithm()
	case "FCString", "FCStringAnsi", "fmt":
		return c.commonFunction()
	case "FJsonObject":
		return c.duplicate()
	case "FString", "FText", "FMath", "FChar":
		// Their other static functions compute a value too, often for a description, and leave their arguments alone.
		if result := c.commonFunction(); result != nil || c.name == "Modf" || c.name == "SinCos" {
			return result
		}
		return value.Unknownf(c.at, "%s is not a library function that is understood", id)
	case "TJsonReaderFactory", "TJsonStringReader", "FJsonStringReader", "FJsonSerializer":
		return c.jsonReaderFunction()
	case "spdlog":
		return void()
	}
	return nil
}

// commonFunction models the functions whose names mean the same in every library.
func (c *call) commonFunction() value.Value {
	for _, model := range []func() value.Value{c.utility, c.stringFunction, c.numberFunction} {
		if result := model(); result != nil {
			return result
		}
	}
	return orderingNamed(c.name, c.at)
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
			return c.swap(c.args[0], c.args[1])
		}
	case "MakeArrayView", "MakeConstArrayView":
		if len(c.args) == 2 {
			return c.construct(&ctype{kind: kindList, name: "TArrayView"}, c.args, c.at)
		}
	case "call_once":
		if len(c.args) == 2 {
			return c.either(c.args[0], c.at, void, func() value.Value {
				c.assign(c.args[0], "=", c.bool(true), c.at)
				return c.invoke(c.args[1])
			})
		}
	case "invoke", "Invoke":
		if len(c.args) > 0 {
			return c.invoke(c.args[0], c.args[1:]...)
		}
	case "exit", "abort", "terminate", "_exit", "quick_exit":
		c.Exit()
		return void()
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
	case "Forward", "forward", "ref", "MakeShareable", "MakeArrayView", "ConstCastSharedPtr", "ConstCastSharedRef":
		return c.args[0]
	case "const_cast":
		if place, ok := c.args[0].(*ref); ok {
			writable := *place
			writable.readOnly = false
			return &writable
		}
		return c.args[0]
	case "StaticCastSharedPtr", "StaticCastSharedRef", "static_pointer_cast":
		return c.convert(c.args[0], &ctype{kind: kindPointer, args: c.typeArgs}, c.at)
	case "cref", "as_const", "AsConst", "MakeConstArrayView":
		return readOnly(c.args[0])
	case "get":
		if index, ok := integerOf(t.given); ok {
			return c.component(c.placeOf(c.args[0]), int(index), c.at)
		}
	case "CopyTemp":
		return c.owned(c.args[0])
	case "GetNum":
		return c.ask(c.placeOf(c.args[0]), "Num")
	case "static_cast", "StaticCast":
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

func (c *call) swap(a, b value.Value) value.Value {
	first := c.owned(a)
	c.assign(a, "=", b, c.at)
	return c.assign(b, "=", first, c.at)
}

func (f *frame) libraryConstant(id name) value.Value {
	scope := ""
	if len(id.scopes) > 0 {
		scope = id.scopes[len(id.scopes)-1]
	}
	switch {
	case id.last == "nullopt" || id.last == "NullOpt":
		return value.Null{At: id.at}
	case strings.HasPrefix(id.last, "is_") && strings.HasSuffix(id.last, "_v"):
		return trait(strings.TrimSuffix(id.last, "_v"), f.typeArguments(id.arguments), id.at)
	case strings.HasPrefix(scope, "is_") && id.last == "value":
		return trait(scope, f.typeArguments(id.scopeArguments), id.at)
	case id.last == "npos":
		return integer{n: -1, unsigned: true, at: id.at}
	case id.last == "endl":
		return value.String{Text: "\n", At: id.at}
	case scope == "ESearchCase":
		return value.Bool{True: id.last == "IgnoreCase", At: id.at}
	case scope == "EAllowShrinking":
		return value.Bool{True: id.last == "Yes", At: id.at}
	case scope == "EJson" && slices.Contains(jsonTypes(), id.last):
		return integer{n: int64(slices.Index(jsonTypes(), id.last)), at: id.at}
	case scope == "value_t" && slices.Contains([]string{"object", "array"}, id.last):
		return f.zero(&ctype{kind: kindJSON, name: id.last + "_t"}, id.at)
	}
	return namedLimit(id.last, id.at)
}

// trait evaluates std::is_same and its like, where the answer is plain. It returns nil elsewhere.
func trait(word string, types []*ctype, at span) value.Value {
	if len(types) == 0 || slices.ContainsFunc(types, func(t *ctype) bool { return t.kind == kindAuto || t.kind == kindForeign }) {
		return nil
	}
	t := types[0]
	integral := !t.reference && t.enum == nil && (t.kind == kindBool || t.kind == kindInteger || t.kind == kindChar)
	floating := !t.reference && t.kind == kindFloat
	switch word {
	case "is_integral":
		return value.Bool{True: integral, At: at}
	case "is_floating_point":
		return value.Bool{True: floating, At: at}
	case "is_arithmetic":
		return value.Bool{True: integral || floating, At: at}
	case "is_enum":
		return value.Bool{True: !t.reference && t.enum != nil, At: at}
	case "is_same":
		// Two spellings of one integer type may be the same.
		other := types[len(types)-1]
		if same := t.signature() == other.signature(); same || t.kind != other.kind || t.kind == kindFloat || t.kind == kindFString {
			return value.Bool{True: same, At: at}
		}
	}
	return nil
}
