package stdout

import (
	"regexp"
	"strings"
	"sync"

	"audit/internal/source"
	"audit/internal/syntax"
)

// These tell the code that does not run while a client reads stdout. The manual lists them.
type contexts struct{ otherMode, notStdio, stdio, function, call *regexp.Regexp }

var contextPatterns = sync.OnceValue(func() contexts {
	const transport = `(?:streamable[-_]?)?(?:https?|sse)`
	return contexts{
		otherMode: regexp.MustCompile(`(?i)["'](?:--help|--version)["']|^\(?\w+\.(?:help|version)\)?$|` +
			`(?:^case |[^!=]===? ?| in [(\[{])(?:["']|\w+\.)(?:--)?` + transport + `\b(?:["']|[^\w:-]|$)|includes\(["']--` + transport + `["']\)`),
		notStdio: regexp.MustCompile(`(?i)!==? ?(?:["']|\w+\.)stdio\b`),
		stdio:    regexp.MustCompile(`(?i)[^!=]===? ?(?:["']|\w+\.)stdio\b`),
		function: regexp.MustCompile(`(?i)^_?(?:(?:print|show|display)_?(?:help|usage|version)|(?:start|run|serve)_?` + transport + `(?:_?(?:server|transport|mode))?)$`),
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
		holds := node.Span().Start <= at.Start && at.End <= node.Span().End
		if holds {
			innermost = node
		}
		return holds
	})
	return m.runsOnStdio(innermost)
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
		condition := strings.Join(strings.Fields(node.Field("condition").Text()), " ")
		isMain := strings.Contains(condition, "__name__ ==") || strings.Contains(condition, "require.main ===") ||
			strings.Contains(condition, "import.meta.main") || strings.Contains(condition, "import.meta.url") && strings.Contains(condition, "argv[1]")
		if child.FieldName() == "alternative" {
			return patterns.stdio.MatchString(condition) && !strings.Contains(condition, "&&") && !strings.Contains(condition, " and ")
		}
		isNegated := strings.HasPrefix(condition, "(!") || strings.HasPrefix(condition, "not ") || patterns.stdio.MatchString(condition)
		return child.FieldName() == "consequence" && !isNegated && (isMain && !m.isEntry || strings.HasSuffix(condition, "TYPE_CHECKING") ||
			patterns.otherMode.MatchString(condition) || patterns.notStdio.MatchString(condition))
	case "switch_case":
		return patterns.otherMode.MatchString("case " + node.Field("value").Text())
	case "call_expression":
		return child.FieldName() == "arguments" && patterns.call.MatchString(node.Field("function").Text())
	case "with_statement":
		head, _, _ := strings.Cut(node.Child("with_clause").Text(), "(")
		return patterns.call.MatchString(head)
	case "class_declaration":
		// A transport of the project's own is what writes the protocol.
		return strings.Contains(node.Field("name").Text(), "Stdio") && strings.HasSuffix(node.Field("name").Text(), "Transport")
	}
	return (isFunction(node) || node.Kind() == "variable_declarator") && patterns.function.MatchString(node.Field("name").Text())
}
