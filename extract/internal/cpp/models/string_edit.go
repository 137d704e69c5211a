package models

import (
	"strings"
	"unicode"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// stringEdit models the methods that return a changed copy.
func (c *call) stringEdit(v value.Value, self value.String) value.Value {
	text := self.Text
	n, hasCount := interp.IntegerOf(c.Arg(0))
	count := int(min(max(n, 0), int64(len(text))))
	hasCount = hasCount && (!interp.IsFString(v) || len([]rune(text)) == len(text))
	switch {
	case c.Name == "ToLower":
		text = strings.ToLower(text)
	case c.Name == "ToUpper":
		text = strings.ToUpper(text)
	case c.Name == "TrimStartAndEnd":
		text = strings.TrimSpace(text)
	case c.Name == "TrimStart":
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	case c.Name == "TrimEnd":
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	case c.Name == "Left" && hasCount:
		text = text[:count]
	case c.Name == "LeftChop" && hasCount:
		text = text[:len(text)-count]
	case c.Name == "Right" && hasCount:
		text = text[len(text)-count:]
	case c.Name == "substr" && n != int64(count):
		return c.fail("out_of_range")
	case (c.Name == "RightChop" || c.Name == "Mid" || c.Name == "substr") && hasCount:
		text = text[count:]
		if length, ok := interp.IntegerOf(c.Arg(1)); ok && length >= 0 {
			text = text[:min(length, int64(len(text)))]
		} else if !ok && len(c.Args) > 1 {
			return nil
		}
	case c.Name == "Replace":
		return c.replace(self)
	default:
		return nil
	}
	return c.NewText(len(text), self.At, func() string { return text })
}

func (c *call) replace(self value.String) value.Value {
	from, ok := interp.TextOf(c.Arg(0))
	to, alsoOK := interp.TextOf(c.Arg(1))
	matches := strings.Count(self.Text, from.Text)
	if !ok || !alsoOK || from.Text == "" || c.flag(2, true) && matches != strings.Count(strings.ToLower(self.Text), strings.ToLower(from.Text)) {
		return nil
	}
	return c.NewText(len(self.Text)+matches*len(to.Text), self.At, func() string { return strings.ReplaceAll(self.Text, from.Text, to.Text) })
}

// stringUpdate models the methods that change a string where it is.
func (c *call) stringUpdate(v value.Value, self value.String) value.Value {
	switch c.Name {
	case "Append", "append", "AppendChar", "push_back":
		if len(c.Args) == 1 {
			c.Store(c.Self, c.Binary("+", v, c.Arg(0), c.At))
			return c.Self
		}
	case "Appendf":
		c.Store(c.Self, c.Binary("+", v, c.printf(), c.At))
		return c.Self
	case "RemoveFromStart", "RemoveFromEnd":
		return c.removeAffix(v, self)
	case "Split":
		return c.splitOnce(self)
	case "Empty", "Reset", "clear":
		if strings.HasSuffix(c.Self.Type.Name, "stream") {
			return interp.Void() // that clears its error flags
		}
		c.Store(c.Self, interp.Like(v, value.String{At: c.At}))
		return interp.Void()
	case "ToLowerInline", "ToUpperInline", "TrimStartAndEndInline", "TrimStartInline", "TrimEndInline", "ReplaceInline",
		"LeftInline", "LeftChopInline", "RightInline", "RightChopInline":
		edit := *c
		edit.Name = strings.TrimSuffix(c.Name, "Inline")
		if changed := edit.stringEdit(v, self); changed != nil {
			c.Store(c.Self, interp.Like(v, changed))
			return interp.Void()
		}
	case "ParseIntoArray":
		if separator, ok := interp.TextOf(c.Arg(1)); ok && separator.Text != "" && len(c.Args) <= 3 {
			return c.parseInto(strings.Split(self.Text, separator.Text), self.At, 2)
		}
	case "ParseIntoArrayLines":
		return c.parseInto(strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(self.Text), "\n"), self.At, 1)
	case "ParseIntoArrayWS":
		if len(c.Args) == 1 {
			return c.parseInto(strings.Fields(self.Text), self.At, 1)
		}
	}
	return nil
}

// parseInto fills the call's first argument with pieces. Another says whether to drop the empty ones.
func (c *call) parseInto(pieces []string, at span, dropsEmpty int) value.Value {
	out, ok := c.Arg(0).(*value.Array)
	if !ok {
		return nil
	}
	parts := &interp.Sequence{At: at}
	for _, piece := range pieces {
		if (piece != "" || !c.flag(dropsEmpty, true)) && c.Heap.Budget.Step(c.At) == nil {
			parts.Items = append(parts.Items, value.Item{Value: value.String{Text: piece, At: at}})
		}
	}
	c.Store(c.PlaceOf(c.Args[0]), c.Fill(c.EmptyLike(out), parts))
	return c.Int(len(parts.Items))
}

func (c *call) removeAffix(v value.Value, self value.String) value.Value {
	affix, ok := interp.TextOf(c.Arg(0))
	if !ok || !interp.IsASCII(affix.Text) {
		return nil
	}
	length := min(len(affix.Text), len(self.Text))
	found, rest := self.Text[:length], self.Text[length:]
	if c.Name == "RemoveFromEnd" {
		rest, found = self.Text[:len(self.Text)-length], self.Text[len(self.Text)-length:]
	}
	matches := found != "" && (found == affix.Text || c.flag(1, true) && strings.EqualFold(found, affix.Text))
	if matches {
		c.Store(c.Self, interp.Like(v, value.String{Text: rest, At: self.At}))
	}
	return c.Bool(matches)
}

func (c *call) splitOnce(self value.String) value.Value {
	separator, ok := interp.TextOf(c.Arg(0))
	if !ok || len(c.Args) != 3 || !interp.IsASCII(self.Text+separator.Text) {
		return nil
	}
	i := strings.Index(strings.ToLower(self.Text), strings.ToLower(separator.Text))
	if i < 0 {
		return c.Bool(false)
	}
	for side, text := range []string{self.Text[:i], self.Text[i+len(separator.Text):]} {
		if _, isNull := c.Arg(1 + side).(value.Null); !isNull {
			c.Assign(c.Dereference(c.Arg(1+side), c.At), "=", value.String{Text: text, At: self.At}, c.At)
		}
	}
	return c.Bool(true)
}
