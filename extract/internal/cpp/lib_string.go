package cpp

import (
	"cmp"
	"strings"

	"audit/extract/internal/value"
)

// like returns text as the same kind of string as another.
func like(model, text value.Value) value.Value {
	if s, ok := text.(value.String); ok && isFString(model) {
		return fstring{s}
	}
	return text
}

// pieceOf returns a string, or a character as one.
func pieceOf(v value.Value) (value.String, bool) {
	if c, ok := v.(integer); ok && c.isChar {
		return value.String{Text: string(rune(c.n)), At: c.at}, true
	}
	return textOf(v)
}

func (f *frame) concatenate(a, b value.Value, at span) value.Value {
	left, ok := pieceOf(a)
	right, alsoOK := pieceOf(b)
	if !ok || !alsoOK {
		return doubt(b, at)
	}
	// In a helper that adds a prefix or a suffix, the longer piece is the more telling place.
	place := left.At
	if len(right.Text) > len(left.Text) {
		place = right.At
	}
	joined := f.newText(len(left.Text)+len(right.Text), place.Or(at), func() string { return left.Text + right.Text })
	return like(a, like(b, joined))
}

// stringMethod models FString, FName, FText and std::string.
func (c *call) stringMethod(v value.Value) value.Value {
	self, _ := textOf(v)
	c.heap.Budget.Work(len(self.Text) / 64)
	for i := range c.args {
		if arg := c.arg(i); isUnknown(arg) && onlyReads(c.name) {
			return arg
		}
	}
	if changed := c.stringEdit(v, self); changed != nil {
		return like(v, changed)
	}
	if result := cmp.Or(c.stringQuery(v, self.Text), c.stringSearch(v, self.Text)); result != nil {
		return result
	}
	return c.stringUpdate(v, self)
}

func (c *call) stringQuery(v value.Value, text string) value.Value {
	switch c.name {
	case "IsEmpty", "empty":
		return c.bool(text == "")
	case "IsNone":
		return c.bool(text == "" || strings.EqualFold(text, "None"))
	case "Len", "size", "length":
		if isFString(v) {
			return c.int(len([]rune(text)))
		}
		return c.int(len(text))
	case "ToString", "c_str", "data", "str":
		if len(c.args) == 0 {
			return v
		}
	case "operator[]", "at":
		if i, ok := integerOf(c.arg(0)); ok && c.self.readOnly && i >= 0 && int(i) < len(text) && text[i] < 0x80 {
			return integer{n: int64(text[i]), isChar: true, at: c.at}
		}
	case "Reserve", "reserve":
		return void()
	}
	return nil
}

// ignoresCase reads an ESearchCase argument.
func (c *call) ignoresCase(arg int, byDefault bool) bool {
	if flag, ok := c.arg(arg).(value.Bool); ok {
		return flag.True
	}
	return byDefault
}

func (c *call) stringSearch(v value.Value, text string) value.Value {
	other, ok := pieceOf(c.arg(0))
	if _, hasFlag := c.arg(1).(value.Bool); !ok || len(c.args) > 2 || len(c.args) == 2 && !hasFlag {
		return nil
	}
	part := other.Text
	if c.ignoresCase(1, isFString(v) && c.name != "Equals" && c.name != "Compare") {
		text, part = strings.ToLower(text), strings.ToLower(part)
	}
	switch c.name {
	case "Equals":
		return c.bool(text == part)
	case "Compare", "compare":
		return c.int(strings.Compare(text, part))
	case "StartsWith", "starts_with":
		return c.bool(strings.HasPrefix(text, part))
	case "EndsWith", "ends_with":
		return c.bool(strings.HasSuffix(text, part))
	case "Contains", "contains":
		return c.bool(strings.Contains(text, part))
	case "Find", "find":
		return c.int(strings.Index(text, part))
	case "rfind":
		return c.int(strings.LastIndex(text, part))
	}
	return nil
}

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
	if !ok || !alsoOK || from.Text == "" || c.ignoresCase(2, true) && matches != strings.Count(strings.ToLower(self.Text), strings.ToLower(from.Text)) {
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
	case "Empty", "Reset", "clear":
		c.store(c.self, like(v, value.String{At: c.at}))
		return void()
	case "ToLowerInline", "ToUpperInline", "TrimStartAndEndInline", "ReplaceInline":
		edit := *c
		edit.name = strings.TrimSuffix(c.name, "Inline")
		if changed := edit.stringEdit(v, self); changed != nil {
			c.store(c.self, like(v, changed))
			return void()
		}
	case "ParseIntoArray":
		out, isList := c.arg(0).(*value.Array)
		if separator, ok := textOf(c.arg(1)); ok && isList && separator.Text != "" && len(c.args) <= 3 {
			parts := &sequence{at: self.At}
			for part := range strings.SplitSeq(self.Text, separator.Text) {
				if (part != "" || !c.ignoresCase(2, true)) && c.heap.Budget.Step(c.at) == nil {
					parts.items = append(parts.items, value.Item{Value: value.String{Text: part, At: self.At}})
				}
			}
			c.store(c.placeOf(c.args[0]), c.fill(c.emptyLike(out), parts))
			return c.int(len(parts.items))
		}
	}
	return nil
}
