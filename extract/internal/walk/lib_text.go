package walk

import (
	"slices"
	"strings"
	"unicode"

	"audit/internal/dispatch"
)

// textMethod models the strings of Unreal, the standard library and .NET.
func (w *walker) textMethod(c *site) (value, bool) {
	self, method, first := c.receiver, c.name.text, c.arg(0)
	if first.kind == kindNumber && first.is(isCharacter) {
		first = concatenate(textValue(""), first)
	}
	// Unreal's searches ignore case unless they are told not to. Its Equals is the other way round.
	fold := c.hasSymbol(ignoreCase) || w.IsUnreal && isUpper(method[0]) && !c.hasSymbol(matchCase) && method != "Equals" && method != "Compare"
	text, part := self.text, first.text
	switch method {
	case "IsEmpty", "empty", "isEmpty", "IsNone":
		return self.test(truthOf(text != "")).negated(), true
	case "Len", "size", "length":
		return lengthOf(self, len(text)), true
	case "IsValid", "is_string", "IsSet":
		return self.test(yes), true
	case "IsNull", "is_null":
		return self.test(yes).negated(), true
	case "Reserve", "reserve":
		return value{}, true
	case "begin", "end":
		return value{}, false
	case "Equals":
		return w.equal(self, first, fold, c.at), true
	case "Compare", "compare":
		return w.equal(self, first, fold, c.at).negated(), len(c.args) == 1 || c.arg(1).kind == kindSymbol
	case "TryGetString":
		if len(c.nodes) == 1 {
			w.assign(c.nodes[0], self)
		}
		return boolean(true), true
	case "StartsWith", "starts_with", "EndsWith", "ends_with", "Contains", "contains", "Find", "find", "rfind", "IndexOf":
		if fold {
			text, part = strings.ToLower(text), strings.ToLower(part)
		}
		return w.textSearch(c, text, part), first.kind == kindText
	}
	edited, inPlace, ok := editText(c, first, fold)
	if ok && inPlace {
		w.assign(c.holder, edited)
		return boolean(edited.text != text), true
	}
	return edited, ok
}

func (w *walker) textSearch(c *site, text, part string) value {
	var holds bool
	switch method := c.name.text; method {
	case "StartsWith", "starts_with":
		holds = strings.HasPrefix(text, part)
	case "EndsWith", "ends_with":
		holds = strings.HasSuffix(text, part)
	case "Contains", "contains":
		holds = strings.Contains(text, part)
	default:
		from := c.arg(1)
		if method == "rfind" && from.kind == kindNumber && from.n == 0 {
			return number(strings.Index(text[:min(len(part), len(text))], part))
		}
		if method == "rfind" || len(c.args) > 1 && from.kind != kindSymbol {
			return c.receiver.asUnknown()
		}
		return number(strings.Index(text, part))
	}
	if c.receiver.is(fromName) {
		return w.tested(holds, false)
	}
	return c.receiver.test(truthOf(holds)).with(notPresenceTest)
}

// editText models the methods that make a string from another, or change it in place.
func editText(c *site, first value, fold bool) (result value, inPlace, ok bool) {
	self, text := c.receiver, c.receiver.text
	method, inPlace := strings.CutSuffix(c.name.text, "Inline")
	count := min(max(first.n, 0), len(text))
	hasCount := first.kind == kindNumber
	switch method {
	case "c_str", "ToString", "AsString", "GetString", "Get", "get", "Value", "GetValue", "ToObject", "GetData", "toStdString", "toString", "asString":
		return self, false, c.typ == nil || c.typ.shape == textShape || c.typ.isParameter()
	case "ToLower", "ToLowerInvariant", "toLower":
		text, ok = strings.ToLower(text), true
	case "ToUpper", "ToUpperInvariant", "toUpper":
		text, ok = strings.ToUpper(text), true
	case "Trim", "TrimStartAndEnd", "TrimStart", "TrimEnd", "trimmed":
		text, ok = strings.TrimSpace(text), len(c.args) == 0
	case "Replace", "ReplaceChar":
		with := concatenate(textValue(""), c.arg(1))
		ok = first.kind == kindText && with.kind == kindText && first.text != "" && len(text)*len(with.text) < maxText
		if ok {
			text = replace(text, first.text, with.text, fold)
		}
	case "RemoveFromStart":
		if inPlace, ok = true, first.kind == kindText; len(text) >= len(first.text) && strings.EqualFold(text[:len(first.text)], first.text) {
			text = text[len(first.text):]
		}
	case "RemoveFromEnd":
		if inPlace, ok = true, first.kind == kindText; len(text) >= len(first.text) && strings.EqualFold(text[len(text)-len(first.text):], first.text) {
			text = text[:len(text)-len(first.text)]
		}
	case "Append", "AppendChar", "append", "push_back":
		return concatenate(self, first), true, len(c.args) == 1
	case "Empty", "Reset", "clear":
		return textValue(""), true, true
	case "Left":
		text, ok = text[:count], hasCount
	case "LeftChop":
		text, ok = text[:len(text)-count], hasCount
	case "Right":
		text, ok = text[len(text)-count:], hasCount
	case "Mid", "RightChop", "substr", "Substring":
		if text, ok = text[count:], hasCount; len(c.args) > 1 {
			length := c.arg(1)
			text, ok = text[:min(max(length.n, 0), len(text))], ok && length.kind == kindNumber && length.n >= 0
		}
	}
	return self.withText(text), inPlace, ok
}

func replace(text, old, with string, fold bool) string {
	lower, lowerOld := strings.ToLower(text), strings.ToLower(old)
	if !fold || len(lower) != len(text) || len(lowerOld) != len(old) {
		return strings.ReplaceAll(text, old, with)
	}
	var out strings.Builder
	for {
		at := strings.Index(lower, lowerOld)
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at] + with)
		text, lower = text[at+len(old):], lower[at+len(old):]
	}
}

// libraryFunction models the functions and static methods that matter to a dispatch.
func (w *walker) libraryFunction(c *site) (value, bool) {
	first := c.arg(0)
	if passesOnArgument(c.name.text) {
		return first, len(c.args) == 1
	}
	switch c.name.text {
	case "MakeShareable", "FromResult", "static_cast", "const_cast", "StaticCast",
		"FromString", "FromName", "begin", "MakeArrayView":
		return first, len(c.args) == 1
	case "MakeShared", "MakeUnique", "make_shared", "make_unique":
		if c.typ != nil {
			return w.construct(c, c.typ), true
		}
	case "make_pair", "MakeTuple":
		return listValue(slices.Clone(c.args)), true
	case "end":
		return null, first.kind == kindList
	case "size":
		return lengthOf(first, len(first.items())), first.kind == kindList
	case "IsNullOrEmpty", "IsNullOrWhiteSpace":
		if first.kind == kindText {
			return first.test(truthOf(strings.TrimSpace(first.text) != "")).negated(), true
		}
		return first.negated(), true
	case "Equals":
		return w.equal(first, c.arg(1), c.hasSymbol(ignoreCase), c.at), len(c.args) >= 2 && c.arg(1).kind != kindSymbol
	case "strcmp", "Strcmp", "Stricmp", "strcasecmp", "_stricmp":
		return w.equal(first, c.arg(1), !strings.EqualFold(c.name.text, "strcmp"), c.at).negated(), true
	case "Printf":
		return printf(c.args), len(c.args) > 0
	case "find", "count":
		if first.kind == kindList {
			item, outcome := w.search(first, c.arg(len(c.args)-1), false)
			if c.name.text == "find" {
				return item, true
			}
			return outcome, true
		}
	case "find_if", "any_of", "AnyOf":
		if last := c.arg(len(c.args) - 1); first.kind == kindList && last.kind == kindFunction {
			return w.listCallback(c.name.text, first, last, c)
		}
	case "Duplicate":
		if len(c.nodes) == 2 && first.kind == kindObject {
			w.assign(c.nodes[1], w.copyOf(first))
			return value{}, true
		}
	}
	if first.kind == kindNumber && len(c.args) == 1 {
		return characterFunction(c.name.text, first)
	}
	return value{}, false
}

func characterFunction(function string, c value) (value, bool) {
	switch r := rune(c.n); function {
	case "IsAlnum", "isalnum", "IsLetterOrDigit":
		return boolean(unicode.IsLetter(r) || unicode.IsDigit(r)), true
	case "IsAlpha", "isalpha", "IsLetter":
		return boolean(unicode.IsLetter(r)), true
	case "IsDigit", "isdigit":
		return boolean(unicode.IsDigit(r)), true
	case "IsUpper", "isupper":
		return boolean(unicode.IsUpper(r)), true
	case "IsWhitespace", "isspace", "IsWhiteSpace":
		return boolean(unicode.IsSpace(r)), true
	case "ToLower", "tolower", "ToLowerInvariant":
		c.n = int(unicode.ToLower(r))
	case "ToUpper", "toupper", "ToUpperInvariant":
		c.n = int(unicode.ToUpper(r))
	default:
		return value{}, false
	}
	return c, true
}

// printf fills in a format that has only strings.
func printf(args []value) value {
	if len(args) == 0 || args[0].kind != kindText {
		return value{}
	}
	if dispatch.IsErrorText(args[0].text) {
		return value{flags: isRefusal}
	}
	result, rest := args[0].withText(""), args[0].text
	for _, arg := range args[1:] {
		before, after, ok := strings.Cut(rest, "%s")
		if !ok || arg.kind != kindText || strings.Contains(before, "%") {
			result = result.asUnknown().with(arg.asUnknown().flags & derivedFromMadeUp)
			continue
		}
		result, rest = concatenate(concatenate(result, textValue(before)), arg), after
	}
	return concatenate(result, textValue(rest))
}

// transformCase models std::transform over a whole string, with a function that changes a character.
func (w *walker) transformCase(n *node) bool {
	if len(n.list) != 4 || n.list[0].op != opCall || n.list[0].x.op != opMember {
		return false
	}
	variable, change := n.list[0].x.x, n.list[3]
	old := w.eval(variable)
	if old.kind != kindText || n.list[2].op != opCall || n.list[2].x.op != opMember {
		return false
	}
	result := old.withText("")
	for _, r := range old.text {
		character := value{kind: kindNumber, n: int(r), flags: isCharacter}
		if change.op == opName {
			character, _ = characterFunction(change.name.text, character)
		} else {
			character = w.apply(&site{call: syntheticCall, at: n.at, args: []value{character}}, w.eval(change))
		}
		if result = concatenate(result, character.with(old.flags&fromName)); result.kind != kindText {
			return false
		}
	}
	w.assign(n.list[2].x.x, result.with(old.flags&fromName))
	return true
}
