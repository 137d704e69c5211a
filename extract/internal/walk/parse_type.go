package walk

import (
	"strings"

	"audit/internal/lang/cppsource"
)

func isReserved(word string) bool {
	switch word {
	case "if", "else", "for", "foreach", "while", "do", "switch", "case", "default", "catch", "return", "new", "delete", "throw",
		"sizeof", "operator", "not", "and", "or", "co_await", "co_return", "await", "goto", "break", "continue", "true", "false",
		"null", "nullptr", "is", "as", "yield", "when":
		return true
	}
	return false
}

// specifier reads a word that may stand before a type.
func (p *parser) specifier(typ *typeInfo) bool {
	switch p.text() {
	case "const", "constexpr", "readonly":
		typ.isConst = true
	case "static":
		typ.isStatic = true
	case "inline", "volatile", "mutable", "typename", "struct", "class", "enum", "thread_local", "virtual", "explicit", "extern",
		"public", "private", "protected", "internal", "override", "async", "sealed", "unsafe", "partial":
		if !p.isWord(p.pos + 1) {
			return false
		}
	case "out", "ref", "in", "this", "params":
		if !p.IsCSharp || !p.isWord(p.pos+1) {
			return false
		}
		text := p.text()
		typ.isRef, typ.isExtended, typ.isVariadic = text == "out" || text == "ref", text == "this", text == "params"
	default:
		return false
	}
	p.pos++
	return true
}

// tryType reads a type, or returns nil and stays where it was.
func (p *parser) tryType() *typeInfo {
	start, typ := p.pos, typeInfo{}
	for p.specifier(&typ) {
	}
	first := p.pos
	end := p.typeNameEnd(first)
	if end < 0 {
		p.pos = start
		return nil
	}
	p.pos = end
	return p.describeType(typ, first, end)
}

// typeNameEnd returns the index after a name with its scopes and template arguments, or -1.
func (p *parser) typeNameEnd(i int) int {
	if p.IsCSharp && p.textAt(i) == "(" && p.isWord(i+1) && p.isTuple(i) {
		return p.after(i)
	}
	if p.textAt(i) == "::" {
		i++
	}
	for {
		if !p.isWord(i) || isReserved(p.textAt(i)) {
			return -1
		}
		for isIntegerWord(p.textAt(i)) && isIntegerWord(p.textAt(i+1)) {
			i++
		}
		if i++; p.textAt(i-1) == "decltype" {
			i = p.after(i)
		} else if p.textAt(i) == "<" {
			if i = p.angleEnd(i); i < 0 {
				return -1
			}
		}
		if text := p.textAt(i); text != "::" && (text != "." || !p.IsCSharp) || !p.isWord(i+1) {
			return i
		}
		i++
	}
}

// isTuple reports whether parentheses hold the types of a tuple, with a name or a suffix after them.
func (p *parser) isTuple(open int) bool {
	end := int(p.partner[open])
	hasComma := false
	for i := open + 1; i < end; i++ {
		hasComma = hasComma || p.textAt(i) == ","
		if !p.isWord(i) && !strings.ContainsAny(p.textAt(i), ",.<>[]?") {
			return false
		}
	}
	return hasComma && (p.isWord(end+1) && !isReserved(p.textAt(end+1)) && p.textAt(end+1) != "in" || p.textAt(end+1) == "[")
}

func isIntegerWord(text string) bool {
	switch text {
	case "unsigned", "signed", "long", "short", "int", "char", "double":
		return true
	}
	return false
}

// angleEnd returns the index after the ">" that closes template arguments, or -1 if this "<" compares.
func (p *parser) angleEnd(open int) int {
	const maxLength = 200
	for i, depth := open, 0; i < min(len(p.tokens), open+maxLength); i = p.after(i) {
		switch text := p.textAt(i); text {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return i + 1
			}
		case "::", ",", "*", "&", "(", "[", "...":
		case ".", "?":
			if !p.IsCSharp {
				return -1
			}
		default:
			if kind := p.kindAt(i); kind != cppsource.Word && kind != cppsource.Number {
				return -1
			}
		}
	}
	return -1
}

// describeType classifies the name between two indexes, and reads the marks after it.
func (p *parser) describeType(typ typeInfo, first, end int) *typeInfo {
	depth := 0
	for i := first; i < end; i++ {
		switch text := p.textAt(i); {
		case text == "<":
			depth++
		case text == ">":
			depth--
		case p.isWord(i):
			n := p.name(text)
			if n.class != nil {
				typ.class = n
			}
			if depth == 0 {
				typ.last, typ.shape = n, shapeOf(text)
			}
			typ.holdsAny = typ.holdsAny || depth == 1 && text == "object" && strings.HasSuffix(typ.last.text, "Dictionary")
			if isJSONType(text) {
				typ.isJSON, typ.isUnreal = true, text[0] == 'F'
			}
		}
	}
	typ.isGeneric = typ.last != nil && (typ.last.text == "auto" || typ.last.text == "var" || typ.last.text == "dynamic")
	return p.typeMarks(typ)
}

// typeMarks reads what follows the name of a type: stars, ampersands and brackets.
func (p *parser) typeMarks(typ typeInfo) *typeInfo {
	for {
		switch text := p.text(); {
		case text == "*" && !p.IsCSharp:
			typ.isConst = false
			if typ.last == nil || !strings.HasSuffix(strings.ToLower(typ.last.text), "char") {
				typ.shape = pointerShape
			} else {
				typ.shape, typ.isConst = textShape, true
			}
		case (text == "&" || text == "&&") && !p.IsCSharp:
			typ.isRef = text == "&"
		case text == "const":
			typ.isConst = true
		case text == "?" && p.IsCSharp && p.tokens[p.pos-1].At.End == p.tokens[p.pos].At.Start:
		case text == "[" && p.IsCSharp && (p.textAt(p.pos+1) == "]" || p.textAt(p.pos+1) == ","):
			typ.shape, p.pos = listShape, int(p.partner[p.pos])
		default:
			typ.isJSON = typ.isJSON && typ.shape != listShape
			return &typ
		}
		p.pos++
	}
}

func shapeOf(word string) shape {
	switch word {
	case "FString", "FName", "FStringView", "FText", "string", "String", "string_view", "wstring", "QString":
		return textShape
	case "TArray", "TSet", "TMap", "TArrayView", "TConstArrayView", "vector", "array", "set", "unordered_set", "map", "unordered_map",
		"initializer_list", "span", "List", "HashSet", "Dictionary", "IEnumerable", "IList", "ISet", "IDictionary",
		"IReadOnlyList", "IReadOnlyCollection", "IReadOnlyDictionary", "ConcurrentDictionary":
		return listShape
	case "TSharedPtr", "TUniquePtr", "TFunction", "shared_ptr", "unique_ptr", "function":
		return pointerShape
	case "bool", "int", "int32", "int64", "uint32", "size_t", "long", "float", "double":
		return numberShape
	}
	return otherShape
}

func isJSONType(word string) bool {
	switch word {
	case "FJsonObject", "json", "Json", "ordered_json", "JSON", "QJsonObject", "JObject", "JToken", "JsonElement", "JsonObject", "JsonNode":
		return true
	}
	return false
}
