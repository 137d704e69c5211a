package interp

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"audit/extract/internal/eval/value"
)

// ToStr is str.
func (m *Machine) ToStr(v Value) Value {
	return m.Each(v, func(v Value) Value {
		if _, isText := v.(value.String); isText {
			return v
		}
		if method := m.Special(v, "__str__"); method != nil {
			return m.Call(method)
		}
		if text, isText := Plain(v).(value.String); isText {
			return text
		}
		return m.Repr(v)
	})
}

// Repr is repr.
func (m *Machine) Repr(v Value) Value {
	spent := m.Heap.Budget.Enter(m.At)
	defer m.Heap.Budget.Leave()
	if spent != nil {
		return spent
	}
	if _, isDict := v.(*value.Object); isDict && m.Tracer != nil && m.Tracer.Holds(v) {
		return m.Tracer.Serialized(m.At)
	}
	if method := m.Special(v, "__repr__"); method != nil {
		return m.Call(method)
	}
	switch v := Plain(v).(type) {
	case *value.Unknown:
		return v
	case *value.Choice:
		return m.Each(v, m.Repr)
	case value.Null:
		return m.Str("None")
	case value.Bool:
		return m.Str(map[bool]string{true: "True", false: "False"}[v.True])
	case value.Integer:
		return m.Str(strconv.FormatInt(v.Int, 10))
	case value.Number:
		return m.Str(floatText(v.Float))
	case value.String:
		return m.NewText(2*len(v.Text), func() string { return quote(v.Text) })
	}
	return m.Unknownf("the text of a %s is not evaluated", m.TypeOf(v).Name.Text)
}

func floatText(f float64) string {
	if size := math.Abs(f); math.IsNaN(f) || size >= 1e16 || size < 1e-4 && f != 0 {
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(f, 'e', -1, 64)), "+")
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func quote(text string) string {
	mark := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		mark = '"'
	}
	out := []byte{byte(mark)}
	for _, r := range text {
		switch i := strings.IndexRune("\n\r\t\\", r); {
		case i >= 0:
			out = append(out, '\\', `nrt\`[i])
		case r == mark:
			out = append(out, '\\', byte(r))
		case unicode.IsPrint(r):
			out = utf8.AppendRune(out, r)
		case r < 0x100:
			out = fmt.Appendf(out, `\x%02x`, r)
		default:
			out = append(out, strings.Trim(strconv.QuoteRune(r), "'")...)
		}
	}
	return string(append(out, byte(mark)))
}

var (
	formatSpec = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(.)?([<>^]))?(0)?(\d{0,4})(?:\.(\d{1,2}))?([sdfx]?)$`)
	})
	percentField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%(?:\((\w+)\))?([\d.]*)(.?)`) })
)

// Format is format. It knows fill, alignment, width, precision and the types s, d, f and x.
func (m *Machine) Format(v Value, spec string) Value {
	return m.Each(v, func(v Value) Value {
		if method := m.Special(v, "__format__"); method != nil {
			return m.Call(method, m.Str(spec))
		}
		if spec == "" || value.UnknownOf(v) != nil {
			return m.ToStr(v)
		}
		parts := formatSpec().FindStringSubmatch(spec)
		if parts == nil {
			return m.Unknownf("this format is not evaluated")
		}
		fill, align, zero, precision, kind := parts[1], parts[2], parts[3], parts[5], parts[6]
		width, _ := strconv.Atoi(parts[4])
		text, isText := v.(value.String)
		n, isInteger := v.(value.Integer)
		f, isNumber := asFloat(v)
		if zero != "" && align == "" {
			zero += parts[4]
		}
		switch {
		case zero != "" && align != "":
		case isText && zero+precision == "" && cmp.Or(kind, "s") == "s":
			return m.Str(pad(text.Text, fill, cmp.Or(align, "<"), width))
		case isInteger && precision == "" && isAmong(cmp.Or(kind, "d"), "d x"):
			return m.Str(pad(fmt.Sprintf("%"+zero+cmp.Or(kind, "d"), n.Int), fill, align, width))
		case isNumber && kind == "f" && !math.IsInf(f, 0) && !math.IsNaN(f):
			return m.Str(pad(fmt.Sprintf("%"+zero+"."+cmp.Or(precision, "6")+"f", f), fill, align, width))
		}
		return m.Unknownf("this format is not evaluated")
	})
}

func pad(text, fill, align string, width int) string {
	missing := max(width-utf8.RuneCountInString(text), 0)
	before := missing
	switch align {
	case "<":
		before = 0
	case "^":
		before /= 2
	}
	return strings.Repeat(cmp.Or(fill, " "), before) + text + strings.Repeat(cmp.Or(fill, " "), missing-before)
}

// percentFormat is template % args.
func (m *Machine) percentFormat(template string, args Value) Value {
	values, unknown := []Value{args}, value.UnknownOf(args)
	if m.TypeOf(args) == m.Types.Tuple {
		values, unknown = m.Values(args)
	}
	var text Value = m.Str("")
	done := 0
	for _, match := range percentField().FindAllStringSubmatchIndex(template, -1) {
		spec, kind := template[match[4]:match[5]], template[match[6]:match[7]]
		var field Value
		switch {
		case unknown != nil:
			return unknown
		case kind == "%":
			field, kind = m.Str("%"), "s"
		case match[2] >= 0:
			field, values = m.GetItem(args, m.Str(template[match[2]:match[3]])), nil
		case len(values) == 0:
			return m.Raise("TypeError", "this format lacks arguments")
		default:
			field, values = values[0], values[1:]
		}
		switch kind {
		case "s":
			field = m.Format(m.ToStr(field), ">"+spec)
		case "r":
			field = m.Format(m.Repr(field), ">"+spec)
		default:
			field = m.Format(field, spec+cmp.Or(kind, "?"))
		}
		text, done = m.Binary("+", m.Binary("+", text, m.Str(template[done:match[0]])), field), match[1]
	}
	if len(values) > 0 {
		return m.Unknownf("this format has arguments left over")
	}
	return m.Binary("+", text, m.Str(template[done:]))
}
