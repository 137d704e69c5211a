package cppsource

import (
	"cmp"
	"slices"
	"strings"

	"audit/internal/source"
)

// A sketch is what the tokens of one file suggest about tools.
type sketch struct {
	path    string
	classes []toolClass
	passes  []pass
	lists   []stringList
	// register is the function, named as one that adds a tool, that the file calls.
	register                            string
	hasMain, definesRegister, speaksMCP bool
}

type toolClass struct{ file, name, nameMethod, schemaMethod, toolName string }

// A pass is a name among the arguments or template arguments of something that is named as if it registers.
type pass struct{ callee, argument string }

type stringList struct {
	name  string
	items []string
}

// plain returns a name without case or underscores.
func plain(word string) string { return strings.ToLower(strings.ReplaceAll(word, "_", "")) }

func sketchOf(file *source.File) *sketch {
	s := &sketch{path: file.Path}
	lower := strings.ToLower(file.Text)
	s.speaksMCP = strings.Contains(lower, "mcp") || strings.Contains(lower, "inputschema") || strings.Contains(lower, `"tools/list"`)
	hints := []string{"inputschema", "input_schema", "registertool", "register_tool", "addtool", "add_tool",
		"toolreg", "tool_reg", "mcptool", "mcp_tool", "int main", "auto main", `tool("`}
	if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(lower, hint) }) &&
		(!strings.Contains(lower, "tool") || !strings.Contains(lower, "schema()") && !strings.Contains(lower, "::register(")) {
		return s
	}
	tokens := Code(file)
	declared := map[string]bool{}
	for i := 1; i+1 < len(tokens); i++ {
		switch word := tokens[i].Text; {
		case tokens[i].Kind != Word:
		case tokens[i-1].Text == "class" || tokens[i-1].Text == "struct":
			s.readClass(tokens[i:])
		case matches(tokens[i-1:], "int", "main", "(") || matches(tokens[i-1:], "auto", "main", "("):
			s.hasMain = true
		case matches(tokens[i+1:], "=", "{") || matches(tokens[i+1:], "{"):
			s.readList(tokens[i:], file.Text)
		case (matches(tokens[i-1:], ".", "tool", "(") || matches(tokens[i-1:], "->", "tool", "(")) && i+3 < len(tokens):
			if tokens[i+2].Kind == String && tokens[i+3].Text == "," {
				s.register = cmp.Or(s.register, word)
			}
		case matches(tokens[i+1:], "(") && IsDeclaration(tokens[:i]):
			declared[word] = true
			s.definesRegister = s.definesRegister || strings.HasPrefix(plain(word), "register")
		case matches(tokens[i+1:], "(") || matches(tokens[i+1:], "<"):
			s.readCall(tokens[i:])
		}
	}
	// A library's overloads call one another.
	if declared[s.register] && !s.hasMain && !strings.Contains(lower, `"properties`) {
		s.register = ""
	}
	return s
}

// IsDeclaration reports whether tokens end in a type, and perhaps the scopes of a name.
func IsDeclaration(before []Token) bool {
	last := len(before) - 1
	for last >= 2 && before[last].Text == "::" {
		last -= 2
	}
	t := before[last]
	return t.Kind == Word && t.Text != "return" && t.Text != "else" || t.Text == "&" || t.Text == "*" || t.Text == ">"
}

func (s *sketch) readCall(tokens []Token) {
	const maxTokens = 40
	callee := plain(tokens[0].Text)
	if !strings.Contains(callee, "regist") && !strings.HasPrefix(callee, "add") {
		return
	}
	if strings.HasSuffix(callee, "tool") && (strings.HasPrefix(callee, "register") || len(callee) <= len("addmcptool")) && s.register == "" {
		s.register = tokens[0].Text
	}
	arguments := tokens[1:min(len(tokens), maxTokens)]
	for _, t := range arguments[:Closer(arguments)+1] {
		if t.Kind == Word {
			s.passes = append(s.passes, pass{tokens[0].Text, t.Text})
		}
	}
}

// readList notes `name = {"a", "b"}`, if something is looked up in it.
func (s *sketch) readList(tokens []Token, text string) {
	list := stringList{name: tokens[0].Text}
	for _, t := range tokens[1:] {
		if t.Kind == String {
			list.items = append(list.items, t.Text)
		} else if t.Text == ";" || t.Text == "}" || t.Kind == Word && !IsMacroName(t.Text) {
			break
		}
	}
	if len(list.items) > 0 && slices.ContainsFunc([]string{".Contains(", ".contains(", ".count(", ".find("}, func(method string) bool {
		// The list may be reached through a function that is named after it.
		return strings.Contains(text, list.name+method) || strings.Contains(text, list.name+"()"+method)
	}) {
		s.lists = append(s.lists, list)
	}
}

// readClass notes a class that has a method for a name and one for a schema, neither of them pure.
func (s *sketch) readClass(tokens []Token) {
	open := slices.IndexFunc(tokens, func(t Token) bool { return t.Text == "{" || t.Text == ";" || t.Text == "(" })
	if open < 0 || tokens[open].Text != "{" {
		return
	}
	class := toolClass{file: s.path, name: tokens[0].Text}
	if IsSpecifierMacro(class.name) {
		class.name = tokens[1].Text
	}
	namesTool := slices.ContainsFunc(tokens[:open], func(t Token) bool { return strings.Contains(plain(t.Text), "tool") })
	holdsName := false
	for i := open + 1; i < len(tokens) && tokens[i].Text != "}"; i++ {
		if tokens[i].Text == "{" {
			i += Closer(tokens[i:])
		}
		if !matches(tokens[i+1:], "(", ")") {
			continue
		}
		end := i + slices.IndexFunc(tokens[i:], func(t Token) bool { return t.Text == "{" || t.Text == ";" || t.Text == "=" })
		switch word := strings.TrimPrefix(plain(tokens[i].Text), "get"); {
		case end < i || tokens[end].Text == "=":
		case word == "name" || word == "toolname":
			class.nameMethod, class.toolName = tokens[i].Text, firstString(tokens[end:])
			holdsName = tokens[end].Text == "{" && matches(tokens[end+1:], "return") && end+2 < len(tokens) && plain(tokens[end+2].Text) == "name" &&
				!slices.ContainsFunc(tokens[:open], func(t Token) bool { return t.Text == ":" })
		case strings.HasSuffix(word, "inputschema"), namesTool && class.schemaMethod == "" && strings.HasSuffix(word, "schema") && !strings.Contains(word, "output"):
			class.schemaMethod = tokens[i].Text
		}
	}
	// A class without a base that returns a field as its name is the library's holder for any tool.
	if class.nameMethod != "" && class.schemaMethod != "" && (class.toolName != "" || !holdsName) {
		s.classes = append(s.classes, class)
	}
}

func firstString(body []Token) string {
	for _, t := range body {
		if t.Kind == String {
			return t.Text
		}
		if t.Text == ";" {
			break
		}
	}
	return ""
}
