package models

import (
	"cmp"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// stringMethod models FString, FName, FText and std::string.
func (c *call) stringMethod(v value.Value) value.Value {
	self, _ := interp.TextOf(v)
	c.Heap.Budget.Work(len(self.Text) / 64)
	for i := range c.Args {
		if arg := c.Arg(i); interp.IsUnknown(arg) && interp.OnlyReads(c.Name) {
			return arg
		} else if _, isChoice := arg.(*value.Choice); i > 0 && (isChoice || interp.IsUnknown(arg)) && c.Name != "Appendf" {
			return nil // it may be a flag
		}
	}
	if changed := c.stringEdit(v, self); changed != nil {
		return c.PartOf(interp.Like(v, changed))
	}
	if result := cmp.Or(c.stringQuery(v, self.Text), c.stringSearch(v, self.Text)); result != nil {
		return result
	}
	return c.stringUpdate(v, self)
}

func (c *call) stringQuery(v value.Value, text string) value.Value {
	switch c.Name {
	case "IsEmpty", "empty":
		return c.Bool(text == "")
	case "IsNone":
		return c.Bool(text == "" || strings.EqualFold(text, "None"))
	case "Len", "size", "length":
		if interp.IsFString(v) {
			return c.Int(len([]rune(text)))
		}
		return c.Size(len(text))
	case "c_str", "data":
		return c.Typed(c.ViewOf(c.Self, v), interp.CStringType)
	case "ToView", "GetData":
		return c.ViewOf(c.Self, v)
	case "ToString", "str":
		if len(c.Args) == 0 {
			return v
		}
	case "operator[]", "at":
		if i, ok := interp.IntegerOf(c.Arg(0)); ok && (c.Self.ReadOnly || c.Self.Type.Name == "char*") && i >= 0 && i <= int64(len(text)) &&
			interp.IsASCII(text) {
			return interp.NewInteger(int64((text + "\x00")[i]), interp.CharType, c.At)
		}
	case "Reserve", "reserve":
		return interp.Void()
	}
	return nil
}

// flag reads an optional bool, or an ESearchCase, which is true if case is ignored.
func (c *call) flag(arg int, byDefault bool) bool {
	if flag, ok := c.Arg(arg).(value.Bool); ok {
		return flag.True
	}
	return byDefault
}

func (c *call) stringSearch(v value.Value, text string) value.Value {
	other, ok := interp.PieceOf(c.Arg(0))
	if _, hasFlag := c.Arg(1).(value.Bool); !ok || len(c.Args) > 2 || len(c.Args) == 2 && !hasFlag {
		return nil
	}
	part := other.Text
	if c.flag(1, interp.IsFString(v) && c.Name != "Equals" && c.Name != "Compare") {
		text, part = strings.ToLower(text), strings.ToLower(part)
	}
	switch c.Name {
	case "Equals":
		return c.Bool(text == part)
	case "LexicalLess":
		return c.Bool(text < part)
	case "Compare", "compare":
		return c.Int(strings.Compare(text, part))
	case "StartsWith", "starts_with":
		return c.Bool(strings.HasPrefix(text, part))
	case "EndsWith", "ends_with":
		return c.Bool(strings.HasSuffix(text, part))
	case "Contains", "contains":
		return c.Bool(strings.Contains(text, part))
	case "Find", "find":
		return c.position(v, text, strings.Index(text, part))
	case "rfind":
		return c.position(v, text, strings.LastIndex(text, part))
	}
	return nil
}

// position returns an offset in bytes as the string's own type counts it.
func (c *call) position(v value.Value, text string, offset int) value.Value {
	if interp.IsFString(v) && offset > 0 {
		offset = len([]rune(text[:offset]))
	}
	return c.Size(offset)
}
