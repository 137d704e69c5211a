package cpp

import (
	"strings"
	"unicode"

	"audit/extract/internal/eval/value"
)

// stringEdit models the methods that return a changed copy.
func (c *call) stringEdit(v value.Value, self value.String) value.Value {
	text := self.Text
	n, hasCount := integerOf(c.arg(0))
	count := int(min(max(n, 0), int64(len(text))))
	hasCount = hasCount && (!isFString(v) || len([]rune(text)) == len(text))
	switch {
	case c.name == "ToLower":
		text = strings.ToLower(text)
	case c.name == "ToUpper":
		text = strings.ToUpper(text)
	case c.name == "TrimStartAndEnd":
		text = strings.TrimSpace(text)
	case c.name == "TrimStart":
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	case c.name == "TrimEnd":
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	case c.name == "Left" && hasCount:
		text = text[:count]
	case c.name == "LeftChop" && hasCount:
		text = text[:len(text)-count]
	case c.name == "Right" && hasCount:
		text = text[len(text)-count:]
	case (c.name == "RightChop" || c.name == "Mid" || c.name == "substr") && hasCount:
		text = text[count:]
		if length, ok := integerOf(c.arg(1)); ok && length >= 0 {
			text = text[:min(length, int64(len(text)))]
		} else if !ok && len(c.args) > 1 {
			return nil
		}
	case c.name == "Replace":
		return c.replace(self)
	default:
		return nil
	}
	return c.newText(len(text), self.At, func() string { return text })
}

func (c *call) replace(self value.String) value.Value {
	from, ok := textOf(c.arg(0))
	to, alsoOK := textOf(c.arg(1))
	matches := strings.Count(self.Text, from.Text)
	if !ok || !alsoOK || from.Text == "" || c.flag(2, true) && matches != strings.Count(strings.ToLower(self.Text), strings.ToLower(from.Text)) {
		return nil
	}
	return c.newText(len(self.Text)+matches*len(to.Text), self.At, func() string { return strings.ReplaceAll(self.Text, from.Text, to.Text) })
}

// stringUpdate models the methods that change a string where it is.
func (c *call) stringUpdate(v value.Value, self value.String) value.Value {
	switch c.name {
	case "Append", "append", "AppendChar", "push_back":
		if len(c.args) == 1 {
			c.store(c.self, c.binary("+", v, c.arg(0), c.at))
			return c.self
		}
	case "Appendf":
		c.store(c.self, c.binary("+", v, c.printf(), c.at))
		return c.self
	case "RemoveFromStart", "RemoveFromEnd":
		return c.removeAffix(v, self)
	case "Split":
		return c.splitOnce(self)
	case "Empty", "Reset", "clear":
		c.store(c.self, like(v, value.String{At: c.at}))
		return void()
	case "ToLowerInline", "ToUpperInline", "TrimStartAndEndInline", "TrimStartInline", "TrimEndInline", "ReplaceInline",
		"LeftInline", "LeftChopInline", "RightInline", "RightChopInline":
		edit := *c
		edit.name = strings.TrimSuffix(c.name, "Inline")
		if changed := edit.stringEdit(v, self); changed != nil {
			c.store(c.self, like(v, changed))
			return void()
		}
	case "ParseIntoArray":
		if separator, ok := textOf(c.arg(1)); ok && separator.Text != "" && len(c.args) <= 3 {
			return c.parseInto(strings.Split(self.Text, separator.Text), self.At, 2)
		}
	case "ParseIntoArrayLines":
		return c.parseInto(strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(self.Text), "\n"), self.At, 1)
	case "ParseIntoArrayWS":
		if len(c.args) == 1 {
			return c.parseInto(strings.Fields(self.Text), self.At, 1)
		}
	}
	return nil
}

// parseInto fills the call's first argument with pieces. Another says whether to drop the empty ones.
func (c *call) parseInto(pieces []string, at span, dropsEmpty int) value.Value {
	out, ok := c.arg(0).(*value.Array)
	if !ok {
		return nil
	}
	parts := &sequence{at: at}
	for _, piece := range pieces {
		if (piece != "" || !c.flag(dropsEmpty, true)) && c.Heap.Budget.Step(c.at) == nil {
			parts.items = append(parts.items, value.Item{Value: value.String{Text: piece, At: at}})
		}
	}
	c.store(c.placeOf(c.args[0]), c.fill(c.emptyLike(out), parts))
	return c.int(len(parts.items))
}

func (c *call) removeAffix(v value.Value, self value.String) value.Value {
	affix, ok := textOf(c.arg(0))
	if !ok || !isASCII(affix.Text) {
		return nil
	}
	length := min(len(affix.Text), len(self.Text))
	found, rest := self.Text[:length], self.Text[length:]
	if c.name == "RemoveFromEnd" {
		rest, found = self.Text[:len(self.Text)-length], self.Text[len(self.Text)-length:]
	}
	matches := found != "" && (found == affix.Text || c.flag(1, true) && strings.EqualFold(found, affix.Text))
	if matches {
		c.store(c.self, like(v, value.String{Text: rest, At: self.At}))
	}
	return c.bool(matches)
}

func (c *call) splitOnce(self value.String) value.Value {
	separator, ok := textOf(c.arg(0))
	if !ok || len(c.args) != 3 || !isASCII(self.Text+separator.Text) {
		return nil
	}
	i := strings.Index(strings.ToLower(self.Text), strings.ToLower(separator.Text))
	if i < 0 {
		return c.bool(false)
	}
	for side, text := range []string{self.Text[:i], self.Text[i+len(separator.Text):]} {
		if _, isNull := c.arg(1 + side).(value.Null); !isNull {
			c.assign(c.dereference(c.arg(1+side), c.at), "=", value.String{Text: text, At: self.At}, c.at)
		}
	}
	return c.bool(true)
}
