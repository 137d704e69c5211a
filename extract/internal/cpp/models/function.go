package models

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// libraryFunction calls a free or static function of a modelled library. It returns nil for any other.
func (c *call) libraryFunction(id interp.Name) value.Value {
	if len(id.Scopes) == 0 {
		// A standard iterator brings the algorithms of std into scope.
		if _, isIterator := c.Arg(0).(interp.Iterator); !isIterator {
			return c.commonFunction()
		}
		id.Scopes = []string{"std"}
	}
	if t := c.FindType(id.Scope()); t != nil && t.Kind == interp.KindJSON {
		return c.jsonFunction(t.Plain())
	}
	if scope := id.Scope(); scope.Last == "numeric_limits" || scope.Last == "TNumericLimits" {
		return c.limitOf(c.Described(scope.Arguments.Last()), strings.ToLower(c.Name))
	}
	switch id.Scopes[0] {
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
		if result := c.commonFunction(); result != nil || c.Name == "Modf" || c.Name == "SinCos" {
			return result
		}
		return value.Unknownf(c.At, "%s is not a library function that is understood", id)
	case "TJsonReaderFactory", "TJsonStringReader", "FJsonStringReader", "FJsonSerializer":
		return c.jsonReaderFunction()
	case "spdlog":
		return interp.Void()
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
	return c.smallObject(c.Name)
}

func (c *call) utility() value.Value {
	t := (&interp.Type{Args: c.TypeArgs}).Arg(0)
	switch c.Name {
	case "MakeShared", "MakeUnique", "make_shared", "make_unique":
		return c.Typed(c.PointTo(c.Construct(t, c.Args, c.At), t), &interp.Type{Kind: interp.KindPointer, Name: pointerMadeBy(c.Name), Args: c.TypeArgs})
	case "make_pair", "make_tuple", "MakeTuple":
		return c.NewTuple(&interp.Type{Kind: interp.KindTuple, Args: c.TypeArgs}, c.Args, c.At)
	case "swap", "Swap":
		if len(c.Args) == 2 {
			return c.swap(c.Args[0], c.Args[1])
		}
	case "MakeArrayView", "MakeConstArrayView":
		if len(c.Args) == 2 {
			return c.Construct(&interp.Type{Kind: interp.KindList, Name: "TArrayView"}, c.Args, c.At)
		}
	case "call_once":
		if len(c.Args) == 2 {
			return c.IfElse(c.Args[0], c.At, interp.Void, func() value.Value {
				c.Assign(c.Args[0], "=", c.Bool(true), c.At)
				return c.Invoke(c.Args[1])
			})
		}
	case "invoke", "Invoke":
		if len(c.Args) > 0 {
			return c.Invoke(c.Args[0], c.Args[1:]...)
		}
	case "exit", "abort", "terminate", "_exit", "quick_exit":
		c.Exit()
		return interp.Void()
	}
	if len(c.Args) != 1 {
		return nil
	}
	return c.adaptor(t)
}

// adaptor models the utilities that take one argument. T is the first template argument.
func (c *call) adaptor(t *interp.Type) value.Value {
	switch c.Name {
	case "MoveTemp", "MoveTempIfPossible", "move":
		return interp.Moved(c.Args[0])
	case "Forward", "forward":
		if c.PlaceOf(c.Args[0]).WasMoved {
			return interp.Moved(c.Args[0])
		}
		return c.Args[0]
	case "ref":
		wrapped := *c.PlaceOf(c.Args[0])
		wrapped.NoCopy = value.Unknownf(wrapped.Get().Span(), "a copy of what std::ref returns is not evaluated")
		return &wrapped
	case "MakeShareable", "MakeArrayView", "ConstCastSharedPtr", "ConstCastSharedRef":
		return c.Args[0]
	case "const_cast":
		if place, ok := c.Args[0].(*interp.Ref); ok {
			writable := *place
			writable.ReadOnly = false
			return &writable
		}
		return c.Args[0]
	case "StaticCastSharedPtr", "StaticCastSharedRef", "static_pointer_cast":
		return c.Convert(c.Args[0], &interp.Type{Kind: interp.KindPointer, Args: c.TypeArgs}, c.At)
	case "cref", "as_const", "AsConst", "MakeConstArrayView":
		return interp.ReadOnly(c.Args[0])
	case "get":
		if index, ok := interp.IntegerOf(t.Given); ok {
			return c.Component(c.PlaceOf(c.Args[0]), int(index), c.At)
		}
	case "CopyTemp":
		return c.Owned(c.Args[0])
	case "GetNum":
		return c.Ask(c.PlaceOf(c.Args[0]), "Num")
	case "static_cast", "StaticCast":
		return c.Cast(c.Args[0], t, c.At)
	case "make_optional":
		return c.ToOptional(c.Args[0], &interp.Type{Kind: interp.KindOptional, Args: c.TypeArgs}, c.At)
	case "size", "begin", "end", "cbegin", "cend", "empty", "data":
		if interp.StaticType(c.Args[0]).Name == "char*" {
			return nil
		}
		return c.Ask(c.PlaceOf(c.Args[0]), c.Name)
	case "back_inserter":
		if list, ok := c.Arg(0).(*value.Array); ok {
			return interp.Iterator{Over: list, AtEnd: true, Appends: true}
		}
	}
	return nil
}

func (c *call) swap(a, b value.Value) value.Value {
	first := c.Typed(c.Owned(a), interp.StaticType(a))
	c.Assign(a, "=", b, c.At)
	return c.Assign(b, "=", first, c.At)
}

func (c *call) libraryConstant(id interp.Name) value.Value {
	scope := ""
	if len(id.Scopes) > 0 {
		scope = id.Scopes[len(id.Scopes)-1]
	}
	switch {
	case id.Last == "nullopt" || id.Last == "NullOpt":
		return c.Typed(value.Null{At: id.At}, &interp.Type{Kind: interp.KindOptional, Name: "nullopt"})
	case strings.HasPrefix(id.Last, "is_") && strings.HasSuffix(id.Last, "_v"):
		return trait(strings.TrimSuffix(id.Last, "_v"), c.TypeArguments(id.Arguments), id.At)
	case strings.HasPrefix(scope, "is_") && id.Last == "value":
		return trait(scope, c.TypeArguments(id.ScopeArguments), id.At)
	case id.Last == "npos":
		return interp.NewInteger(-1, interp.SizeType, id.At)
	case id.Last == "endl":
		return value.String{Text: "\n", At: id.At}
	case scope == "ESearchCase":
		return value.Bool{True: id.Last == "IgnoreCase", At: id.At}
	case scope == "EAllowShrinking":
		return value.Bool{True: id.Last == "Yes", At: id.At}
	case scope == "EJson" && slices.Contains(jsonTypes(), id.Last):
		return c.Int(slices.Index(jsonTypes(), id.Last))
	case scope == "value_t" && slices.Contains([]string{"object", "array"}, id.Last):
		return c.Zero(&interp.Type{Kind: interp.KindJSON, Name: id.Last + "_t"}, id.At)
	}
	return c.namedLimit(id.Last)
}

// trait evaluates std::is_same and its like, where the answer is plain. It returns nil elsewhere.
func trait(word string, types []*interp.Type, at span) value.Value {
	if len(types) == 0 || slices.ContainsFunc(types, func(t *interp.Type) bool { return t.Kind == interp.KindAuto || t.Kind == interp.KindForeign }) {
		return nil
	}
	t := types[0]
	integral := !t.Reference && t.Enum == nil && (t.Kind == interp.KindBool || t.Kind == interp.KindInteger || t.Kind == interp.KindChar)
	floating := !t.Reference && t.Kind == interp.KindFloat
	switch word {
	case "is_integral":
		return value.Bool{True: integral, At: at}
	case "is_floating_point":
		return value.Bool{True: floating, At: at}
	case "is_arithmetic":
		return value.Bool{True: integral || floating, At: at}
	case "is_enum":
		return value.Bool{True: !t.Reference && t.Enum != nil, At: at}
	case "is_same":
		// Types that count as one here may be two, as long and long long are.
		other := types[len(types)-1]
		if same := t.Signature() == other.Signature() && t.Constant == other.Constant; !same || !slices.Contains([]string{"int64", "uint64", "char*"}, t.Name) {
			return value.Bool{True: same, At: at}
		}
	}
	return nil
}

func pointerMadeBy(function string) string {
	switch function {
	case "MakeShared":
		return "TSharedRef"
	case "MakeUnique":
		return "TUniquePtr"
	}
	return strings.TrimPrefix(function, "make_") + "_ptr"
}
