package interp

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// TypeOf is the typeof operator, for a value that is neither unknown nor a choice.
func TypeOf(v Value) string {
	switch v := v.(type) {
	case value.Undefined:
		return "undefined"
	case value.Bool:
		return "boolean"
	case value.Number:
		return "number"
	case value.String:
		return "string"
	case Symbol:
		return "symbol"
	case *Namespace:
		if v.Call != nil || v.New != nil {
			return "function"
		}
	case Callable, Constructor:
		return "function"
	}
	return "object"
}

// ToKey converts a value to a property key. The result may be unknown or a choice.
func (m *Machine) ToKey(v Value, at source.Span) Value {
	return m.MapOptions(v, func(v Value) Value {
		switch v := v.(type) {
		case Symbol:
			return value.String{Text: hidden + v.ID, At: at}
		case value.String:
			m.Weigh(v.Text)
		}
		return m.ToString(v, at)
	})
}

// ToString converts a value to a string. The result may be unknown or a choice.
func (m *Machine) ToString(v Value, at source.Span) Value {
	var text string
	switch v := v.(type) {
	case value.String, *value.Unknown:
		return v
	case *value.Choice:
		return m.MapOptions(v, func(v Value) Value { return m.ToString(v, at) })
	case value.Undefined:
		text = "undefined"
	case value.Null:
		text = "null"
	case value.Bool:
		text = strconv.FormatBool(v.True)
	case value.Number:
		text = FormatNumber(v.Float)
	default:
		return m.ToString(m.toPrimitive(v, "toString", at), at)
	}
	return value.String{Text: text, At: v.Span().Or(at)}
}

func isPrimitive(v Value) bool {
	switch v.(type) {
	case value.Undefined, value.Null, value.Bool, value.Number, value.String:
		return true
	}
	return false
}

// toPrimitive converts an object through a method, and else through toString.
func (m *Machine) toPrimitive(v Value, method string, at source.Span) Value {
	if isPrimitive(v) {
		return v
	}
	spent := m.Heap.Budget.Enter(at)
	defer m.Heap.Budget.Leave()
	if spent != nil {
		return spent
	}
	if object, ok := v.(*value.Object); ok && m.storedMember(object, hidden+"toPrimitive") != nil {
		return value.Unknownf(at, "Symbol.toPrimitive is not modelled")
	}
	for _, name := range []string{method, "toString"} {
		convert, ok := m.Get(v, value.String{Text: name, At: at}).(Callable)
		if !ok {
			continue
		}
		result := m.Call(at, convert, v)
		if isPrimitive(result) {
			return result
		}
		if unknown := value.UnknownOf(result); unknown != nil {
			return unknown
		}
	}
	return value.Unknownf(at, "converting this value to text is not modelled")
}

// ToNumber converts a value to a number. The result may be unknown or a choice.
func (m *Machine) ToNumber(v Value, at source.Span) Value {
	var number float64
	switch v := v.(type) {
	case value.Number, *value.Unknown:
		return v
	case *value.Choice:
		return m.MapOptions(v, func(v Value) Value { return m.ToNumber(v, at) })
	case value.Undefined:
		number = math.NaN()
	case value.Null:
	case value.Bool:
		if v.True {
			number = 1
		}
	case value.String:
		m.Weigh(v.Text)
		number = parseNumber(strings.TrimFunc(v.Text, IsSpace))
	default:
		return m.ToNumber(m.toPrimitive(v, "valueOf", at), at)
	}
	return value.Number{Float: number, At: at}
}

// Weigh counts the steps that one pass over a string takes.
func (m *Machine) Weigh(text string) { m.Heap.Budget.Work(len(text) >> 7) }

// IsSpace reports whether JavaScript trims a character.
func IsSpace(char rune) bool { return unicode.IsSpace(char) && char != 0x85 || char == 0xFEFF }

func parseNumber(text string) float64 {
	if text == "" {
		return 0
	}
	if len(text) > 2 && text[0] == '0' && strings.ContainsAny(text[1:2], "xXoObB") && !strings.Contains(text, "_") {
		if number, err := strconv.ParseUint(text, 0, 64); err == nil {
			return float64(number)
		}
	}
	if strings.TrimLeft(text, "0123456789+-.eE") == "" || strings.TrimLeft(text, "+-") == "Infinity" {
		if number, err := strconv.ParseFloat(text, 64); err == nil || errors.Is(err, strconv.ErrRange) {
			return number
		}
	}
	return math.NaN()
}

// FormatNumber spells a number as JavaScript does.
func FormatNumber(number float64) string {
	switch size := math.Abs(number); {
	case size == 0:
		return "0"
	case math.IsInf(number, 1):
		return "Infinity"
	case math.IsInf(number, -1):
		return "-Infinity"
	case size < 1e-6 || size >= 1e21:
		return strings.Replace(strconv.FormatFloat(number, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// Length counts a string's UTF-16 code units, as JavaScript does.
func Length(text string) int {
	length := 0
	for _, char := range text {
		length += utf16.RuneLen(char)
	}
	return length
}

// Offset returns the byte offset of a UTF-16 index, or of the end.
func Offset(text string, index int) int {
	for offset, char := range text {
		if index <= 0 {
			return offset
		}
		index -= utf16.RuneLen(char)
	}
	return len(text)
}

// Substring cuts a string at UTF-16 indexes. Half a surrogate pair becomes U+FFFD.
func Substring(text string, start, end int) string {
	rest := text[Offset(text, start):]
	if start >= end {
		return ""
	}
	if start < Length(text[:len(text)-len(rest)]) {
		return string(utf8.RuneError) + Substring(rest, 0, end-start-1)
	}
	part := rest[:Offset(rest, end-start)]
	if Length(part) > end-start {
		return part[:len(part)-utf8.UTFMax] + string(utf8.RuneError)
	}
	return part
}
