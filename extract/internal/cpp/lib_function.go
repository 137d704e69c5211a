package cpp

import (
	"cmp"
	"slices"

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
	switch id.scopes[0] {
	case "std", "Algo":
		if result := cmp.Or(c.utility(), c.stringFunction()); result != nil {
			return result
		}
		return c.algorithm()
	case "FString", "FText", "FCString", "FMath", "fmt":
		return cmp.Or(c.utility(), c.stringFunction())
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
	case "MoveTemp", "MoveTempIfPossible", "Forward", "move", "forward", "ref", "const_cast", "MakeShareable", "StaticCastSharedPtr",
		"StaticCastSharedRef", "ConstCastSharedPtr", "static_pointer_cast":
		return c.args[0]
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
