package stdout

import (
	"slices"
	"strings"

	"audit/internal/lang/tssource"
	"audit/internal/syntax"
)

// consoleWriters are the methods of Node's console that write to stdout.
var consoleWriters = []string{"log", "info", "debug", "dir", "dirxml", "table", "count", "group", "groupCollapsed", "timeLog", "timeEnd"}

const useConsoleError = "use console.error"

func scriptLanguage() language {
	return language{
		words:   []string{"console", "Console", "stdout", "inherit", "pino", "writeSync", "FileSync", "import("},
		parse:   tssource.Parse,
		inspect: inspectScript,
	}
}

// nameOf spells a reference as a.b.c, through casts, ?. and literal subscripts. A computed step is "*".
func nameOf(node syntax.Node) string {
	switch node.Kind() {
	case "identifier":
		return node.Text()
	case "parenthesized_expression", "as_expression", "non_null_expression":
		return nameOf(node.FirstNamed())
	case "member_expression", "subscript_expression":
		step := node.Field("property").Text()
		if index := node.Field("index"); index.Kind() == "string" {
			step = strings.Trim(index.Text(), `'"`)
		} else if index.Exists() {
			step = "*"
		}
		return strings.TrimPrefix(strings.TrimPrefix(nameOf(node.Field("object"))+"."+step, "globalThis."), "global.")
	}
	return ""
}

func isConsoleWriter(name string) bool {
	method, ok := strings.CutPrefix(name, "console.")
	return ok && (method == "*" || slices.Contains(consoleWriters, method))
}

func inspectScript(m *Module, node syntax.Node) {
	switch node.Kind() {
	case "member_expression", "subscript_expression":
		inspectReference(m, node)
	case "variable_declarator":
		name := node.Field("name")
		if name.Text() == "console" {
			m.shadowed = append(m.shadowed, "console")
		}
		for property := range name.Named() {
			key, _, _ := strings.Cut(property.Text(), ":")
			if nameOf(node.Field("value")) == "console" && isConsoleWriter("console."+key) {
				m.addWrite(property, "console."+key, useConsoleError)
			}
		}
	case "assignment_expression":
		if target := nameOf(node.Field("left")); isConsoleWriter(target) || target == "console" {
			m.addRedirect(node, strings.TrimSuffix(strings.TrimSuffix(target, ".*"), "console"))
		}
	case "pair":
		if key, value := node.Field("key").Text(), node.Field("value"); key == "stdio" && strings.Trim(value.Text(), `'"`) == "inherit" {
			m.addWrite(node, "a child process with stdio: 'inherit'", "give it stdio: ['ignore', 2, 2]")
		}
	case "call_expression", "new_expression":
		inspectCall(m, node)
	}
}

func inspectReference(m *Module, node syntax.Node) {
	name, parent := nameOf(node), node.Parent()
	switch {
	case node.FieldName() == "left" && parent.Kind() == "assignment_expression", parent.Kind() == "type_query":
	case isConsoleWriter(name):
		if parent.Kind() == "member_expression" {
			parent = parent.Parent().Parent() // console.log.bind(console)
		}
		if parent.Kind() == "variable_declarator" || parent.Kind() == "pair" {
			m.originals = append(m.originals, parent.FirstNamed().Text())
		}
		m.addWrite(node, strings.Replace(name, ".*", "[...]", 1), useConsoleError)
	case name == "process.stdout.write" && node.FieldName() == "function",
		name == "stdout.write" && strings.Contains(m.file.Text, "process") && !strings.Contains(m.file.Text, "child_process"):
		// A message that the program frames itself is protocol.
		if !strings.Contains(parent.Text(), "JSON.stringify(") || !strings.Contains(functionAround(node).Text(), "jsonrpc") {
			m.addWrite(node, name, "use process.stderr")
		}
	case name == "process.stdout" && (parent.Kind() == "pair" && slices.Contains([]string{"stream", "destination"}, parent.Field("key").Text()) ||
		slices.Contains([]string{"pipe", "pipeline", "pino", "Console"}, calleeOf(parent.Parent()))):
		m.addWrite(node, "this use of process.stdout", "use process.stderr")
	}
}

// calleeOf returns the last name of what a call or a `new` calls.
func calleeOf(call syntax.Node) string {
	name := nameOf(call.Field("function")) + nameOf(call.Field("constructor"))
	return name[strings.LastIndexByte(name, '.')+1:]
}

func inspectCall(m *Module, call syntax.Node) {
	arguments := call.Field("arguments")
	first := arguments.FirstNamed()
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(arguments.Text(), word) })
	}
	isLiteral := !first.Exists() || first.Kind() == "object" && arguments.NamedCount() == 1 && !has("...")
	switch callee := calleeOf(call); {
	case call.Field("function").Kind() == "import":
		if first.Kind() != "string" && (first.Kind() != "template_string" || has("${")) {
			m.addComputedImport(call)
		}
	case slices.Contains([]string{"writeSync", "writeFileSync", "appendFileSync"}, callee) && (first.Text() == "1" || has("stdout.fd", "/dev/stdout")):
		m.addWrite(call, callee+" on descriptor 1", "write to descriptor 2")
	case callee == "pino" && isLiteral && !has("transport", "silent", "enabled"):
		m.addWrite(call, "pino with no destination", "pass pino.destination(2)")
	case strings.HasSuffix(nameOf(call.Field("constructor")), "transports.Console") && isLiteral && !has("stderrLevels", "consoleWarnLevels", "silent", "log("):
		m.addWrite(call, "winston's Console transport", "list every level under stderrLevels")
	}
}

// addRedirect notes an assignment to a writer. The original comes back through a variable that kept it.
func (m *Module) addRedirect(assignment syntax.Node, name string) {
	function := functionAround(assignment)
	if contextPatterns().teardown.MatchString(function.Field("name").Text()) {
		return
	}
	r := redirect{Write: Write{At: assignment.Span(), Name: name, AtImport: !function.Exists()}}
	assignment.Field("right").Walk(func(node syntax.Node) bool {
		isName := node.Kind() == "identifier" || node.Kind() == "property_identifier" && !strings.HasPrefix(node.Parent().Text(), "console.")
		r.restores = r.restores || isName && slices.Contains(m.originals, node.Text())
		return true
	})
	m.redirects = append(m.redirects, r)
}
