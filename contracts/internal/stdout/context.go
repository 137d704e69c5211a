package stdout

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"audit/internal/source"
	"audit/internal/syntax"
)

// These tell the code that does not run while a client reads stdout. The manual lists them.
type contexts struct {
	otherMode, helpAlias, namesStdio, stdio, function, call, subcommand, serving, teardown, isMain, command *regexp.Regexp
}

var contextPatterns = sync.OnceValue(func() contexts {
	const transport = `(?:streamable[-_]?)?(?:https?|sse)`
	return contexts{
		otherMode: regexp.MustCompile(`(?i)["'](?:--help|--version)["']|^(?:\w+\.|(?:\w+\.)?(?:show|print|wants)_?)(?:help|version)$|` +
			`(?:^case |[^!=]===? ?| in [(\[{])(?:["']|\w+\.)(?:--)?` + transport + `\b(?:["']|[^\w:-]|$)|includes\(["']--` + transport + `["']\)`),
		helpAlias:  regexp.MustCompile(`["'](?:-[hvV?]|help|version)["']`),
		namesStdio: regexp.MustCompile(`(?i)["'.]stdio\b`),
		stdio:      regexp.MustCompile(`(?i)[^!=]===? ?(?:["']|\w+\.)stdio\b`),
		function: regexp.MustCompile(`(?i)^_?(?:(?:print|show|display)_?(?:help|usage|version)|(?:start|run|serve)_?` +
			transport + `(?:_?(?:server|transport|mode))?)$`),
		subcommand: regexp.MustCompile(`(\w+)(?:, *\.\.\.\w+)?\]? *= *[^\n;=]*(?:argv\[[12]\]|args\[0\])|\[(\w+)[^\]\n]*\] *= *process\.argv\.slice`),
		serving:    regexp.MustCompile(`(?i)^(?:|-.*|.*(?:stdio|serve|start|run|mcp|main).*)$`),
		isMain: regexp.MustCompile(`__name__ ==|require\.main ===|import\.meta\.main|import\.meta\.url.*argv\[1\]|argv\[1\].*import\.meta\.url|` +
			`^\(?is(?:Main|Direct|Entry)\w*(?:\(\))?\)?$`),
		command:  regexp.MustCompile(`\.command\(\s*(?:["']([\w-]+))?`),
		teardown: regexp.MustCompile(`(?i)^(?:clean_?up|close|destroy|dispose|shutdown|stop)`),
		call:     regexp.MustCompile(`\.(?:listen|evaluate|addInitScript)$|redirect_stdout$`),
	}
})

// RunsOnStdio reports whether code at a place can run while the program serves on stdio.
func (m *Module) RunsOnStdio(at source.Span) bool {
	// Most imports lie at the top level, and need no parse.
	line := at.Position().SourceLine
	if strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") || strings.HasPrefix(line, "export ") || strings.HasPrefix(line, "} from ") {
		return true
	}
	tree, err := m.tree()
	if err != nil {
		return true
	}
	innermost := tree.Root()
	innermost.Walk(func(node syntax.Node) bool {
		holds := node.Span().Contains(at)
		if holds {
			innermost = node
		}
		return holds
	})
	return m.runsOnStdio(innermost) && !m.isBeforeExit(innermost)
}

func (m *Module) runsOnStdio(node syntax.Node) bool {
	for child, parent := node, node.Parent(); parent.Exists(); child, parent = parent, parent.Parent() {
		if m.isOtherMode(parent, child) {
			return false
		}
	}
	return true
}

// isOtherMode reports whether a child of a node runs only for another transport, for a help text, or in another program.
func (m *Module) isOtherMode(node, child syntax.Node) bool {
	patterns := contextPatterns()
	switch node.Kind() {
	case "if_statement", "elif_clause":
		field := child.FieldName()
		return field != "condition" && m.rulesOutStdio(node.Field("condition"), field == "consequence")
	case "statement_block", "block":
		return m.followsStdioReturn(node, child)
	case "switch_case":
		return patterns.otherMode.MatchString("case "+node.Field("value").Text()) ||
			m.isOtherCommand(node.Parent().Parent().Field("value").FirstNamed(), node.Field("value"))
	case "switch_default":
		isStdio := func(c syntax.Node) bool {
			return strings.Trim(c.Field("value").Text(), `'"`) == "stdio" && c.Field("body").Exists()
		}
		return slices.ContainsFunc(slices.Collect(node.Parent().Named()), isStdio)
	case "call_expression":
		callee := node.Field("function").Text()
		return child.FieldName() == "arguments" && (patterns.call.MatchString(callee) || strings.HasSuffix(callee, ".action") && m.declaresOtherCommand(callee, ""))
	case "decorated_definition":
		return m.declaresOtherCommand(node.Child("decorator").Text(), node.Field("definition").Field("name").Text())
	case "except_clause": // a person at a terminal, and no client
		return node.FirstNamed().Text() == "KeyboardInterrupt"
	case "with_statement":
		head, _, _ := strings.Cut(node.Child("with_clause").Text(), "(")
		return patterns.call.MatchString(head)
	case "class_declaration":
		// A transport of the project's own is what writes the protocol.
		return strings.Contains(node.Field("name").Text(), "Stdio") && strings.HasSuffix(node.Field("name").Text(), "Transport")
	}
	name := node.Field("name").Text()
	return (isFunction(node) || node.Kind() == "variable_declarator") && patterns.function.MatchString(name) || m.isCalledOnlyOffStdio(node, name)
}
