package builtin

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

const maxSafeInteger = 1<<53 - 1

// numeric returns a function whose arguments are converted to numbers.
func numeric(run func(c *call, x []float64) value.Value) value.Value {
	return interp.Pure(func(c *call) value.Value {
		numbers := make([]float64, len(c.Args))
		for i, arg := range c.Args {
			v := c.M.ToNumber(arg, c.At)
			if unknown := value.UnknownOf(v); unknown != nil {
				return unknown
			}
			numbers[i] = v.(value.Number).Float
		}
		return run(c, numbers)
	})
}

func numberClass() *interp.Namespace {
	test := func(holds func(float64) bool) value.Value {
		return interp.Pure(func(c *call) value.Value {
			number, ok := c.Arg(0).(value.Number)
			return c.Bool(ok && holds(number.Float))
		})
	}
	isFinite := func(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
	return &interp.Namespace{
		Name: "Number",
		Call: numeric(func(c *call, x []float64) value.Value { return c.Number(append(x, 0)[0]) }),
		Members: members{
			"MAX_SAFE_INTEGER":  value.Number{Float: maxSafeInteger},
			"MIN_SAFE_INTEGER":  value.Number{Float: -maxSafeInteger},
			"MAX_VALUE":         value.Number{Float: math.MaxFloat64},
			"EPSILON":           value.Number{Float: 0x1p-52},
			"POSITIVE_INFINITY": value.Number{Float: math.Inf(1)},
			"NEGATIVE_INFINITY": value.Number{Float: math.Inf(-1)},
			"isNaN":             test(math.IsNaN),
			"isFinite":          test(isFinite),
			"isInteger":         test(func(x float64) bool { return isFinite(x) && x == math.Trunc(x) }),
			"isSafeInteger":     test(func(x float64) bool { return math.Abs(x) <= maxSafeInteger && x == math.Trunc(x) }),
			"parseInt":          interp.Pure(parseInt),
			"parseFloat":        interp.Pure(parseFloat),
		},
	}
}

func parseInt(c *call) value.Value {
	text, unknown := textArgument(c, 0)
	if unknown != nil {
		return unknown
	}
	radix, _ := integer(c, 1, 0)
	text = strings.ToLower(strings.TrimFunc(text, interp.IsSpace))
	sign := 1.0
	if strings.HasPrefix(text, "-") {
		text, sign = text[1:], -1
	} else {
		text = strings.TrimPrefix(text, "+")
	}
	if digits, isHex := strings.CutPrefix(text, "0x"); isHex && (radix == 0 || radix == 16) {
		text, radix = digits, 16
	} else if radix == 0 {
		radix = 10
	}
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyz"
	if radix < 2 || radix > len(alphabet) {
		return c.Number(math.NaN())
	}
	digits := text[:len(text)-len(strings.TrimLeft(text, alphabet[:radix]))]
	if digits == "" {
		return c.Number(math.NaN())
	}
	number, err := strconv.ParseUint(digits, radix, 64)
	if err != nil {
		return c.Unknownf("parsing a number this large is not modelled")
	}
	return c.Number(sign * float64(number))
}

func parseFloat(c *call) value.Value {
	const maxLength = 40
	text, unknown := textArgument(c, 0)
	if unknown != nil {
		return unknown
	}
	text = strings.TrimFunc(text, interp.IsSpace)
	text = text[:len(text)-len(strings.TrimLeft(text, "0123456789+-.eEInfity"))]
	for end := min(len(text), maxLength); end > 0; end-- {
		if number := c.M.ToNumber(value.String{Text: text[:end]}, c.At); !isNaN(number) {
			return number
		}
	}
	return c.Number(math.NaN())
}

func numberMethod(name string) value.Value {
	if name != "toString" && name != "toFixed" {
		return nil
	}
	return numeric(func(c *call, args []float64) value.Value {
		number, ok := c.This.(value.Number)
		x, option := number.Float, int(append(args, 0)[0])
		switch {
		case !ok:
			return unmodelled(c)
		case name == "toString" && (option == 0 || option == 10), !(math.Abs(x) < 1e21):
			return c.String(interp.FormatNumber(x))
		case name == "toFixed" && option >= 0 && option <= 100:
			return c.String(new(big.Rat).SetFloat64(x).FloatString(option))
		case name == "toString" && option >= 2 && option <= 36 && math.Abs(x) <= maxSafeInteger:
			return c.String(inRadix(x, option))
		}
		return c.Unknownf("this use of %s is not modelled", name)
	})
}

// inRadix spells a number with as many digits as tell it from its neighbours.
func inRadix(x float64, radix int) string {
	if x < 0 {
		return "-" + inRadix(-x, radix)
	}
	whole, fraction := math.Modf(x)
	text := append(strconv.AppendInt(nil, int64(whole), radix), '.')
	for precision := max((math.Nextafter(x, math.Inf(1))-x)/2, math.SmallestNonzeroFloat64); fraction >= precision; precision *= float64(radix) {
		whole, fraction = math.Modf(fraction * float64(radix))
		text = strconv.AppendInt(text, int64(whole), radix)
	}
	return strings.TrimSuffix(string(text), ".")
}

func (l *Library) math() value.Value {
	all := members{
		"PI": value.Number{Float: math.Pi},
		"E":  value.Number{Float: math.E},
		"pow": numeric(func(c *call, _ []float64) value.Value {
			return c.M.Binary("**", c.Arg(0), c.Arg(1), c.At)
		}),
		"min": extreme(math.Inf(1), func(a, b float64) float64 { return min(a, b) }),
		"max": extreme(math.Inf(-1), func(a, b float64) float64 { return max(a, b) }),
		"random": interp.Func(func(c *call) value.Value {
			if !l.real {
				return c.Unknownf("it is random")
			}
			return c.Number(rand.Float64())
		}),
	}
	for name, function := range map[string]func(float64) float64{
		"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "abs": math.Abs, "sqrt": math.Sqrt,
		"sin": math.Sin, "cos": math.Cos, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
		"round": func(x float64) float64 { return math.Copysign(math.Floor(x+0.5), x) },
	} {
		all[name] = numeric(func(c *call, x []float64) value.Value { return c.Number(function(append(x, math.NaN())[0])) })
	}
	return interp.NewNamespace("Math", all)
}

func extreme(start float64, pick func(a, b float64) float64) value.Value {
	return numeric(func(c *call, numbers []float64) value.Value {
		result := start
		for _, number := range numbers {
			result = pick(result, number)
		}
		return c.Number(result)
	})
}
