package unity

import (
	"cmp"
	"slices"
	"strings"

	"audit/internal/lang/cppsource"
)

var (
	typeKeywords = []string{"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"}
	qualifiers   = []string{"const", "volatile", "struct", "class", "union", "enum", "typename"}
	// sameTypes are other spellings of the fundamental types, on every platform that Unreal supports.
	sameTypes = map[string]string{"int32": "int", "int32_t": "int", "uint32": "unsigned", "uint32_t": "unsigned", "ANSICHAR": "char"}
)

func isKeyword(word string) bool {
	return slices.Contains(typeKeywords, word) || slices.Contains(qualifiers, word)
}

// signatureOf spells the types of the parameters that follow a parenthesis, as far as they tell overloads apart.
func signatureOf(inside tokens) string {
	var types []string
	for _, parameter := range split(inside[:indexOutside(inside, ")")]) {
		if spelt := parameterType(parameter[:indexOutside(parameter, "=")]); spelt != "void" {
			types = append(types, spelt)
		}
	}
	return "(" + strings.Join(types, ", ") + ")"
}

func parameterType(parameter tokens) string {
	end := indexOutside(parameter, "[")
	isArray := end < len(parameter)
	list := slices.Clone(parameter[:end])
	if last := len(list) - 1; last > 0 && list[last].Kind == cppsource.Word && !isKeyword(list[last].Text) && list[last-1].Text != "::" &&
		slices.ContainsFunc(list[:last], func(t cppsource.Token) bool { return !slices.Contains(qualifiers, t.Text) }) {
		list = list[:last]
	}
	if isArray {
		list = append(list, cppsource.Token{Kind: cppsource.Punct, Text: "*"})
	}
	// A const on the parameter itself is not part of the signature.
	base := indexOutside(list, "*", "&", "&&")
	if last := len(list) - 1; last > base && list[last].Text == "const" {
		list = list[:last]
	}
	if i := indexOutside(list[:base], "const"); i < base {
		qualifier := list[i]
		if list = slices.Delete(list, i, i+1); base-1 < len(list) {
			list = slices.Insert(list, 0, qualifier)
		}
	}
	return typeOf(list)
}

func typeOf(list tokens) string {
	var plain tokens
	for _, token := range list {
		if token.Text = cmp.Or(sameTypes[token.Text], token.Text); token.Text == "const" || !slices.Contains(qualifiers, token.Text) {
			plain = append(plain, token)
		}
	}
	return strings.ReplaceAll(join(plain), "unsigned int", "unsigned")
}
