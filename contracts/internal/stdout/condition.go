package stdout

import (
	"strings"

	"audit/internal/syntax"
)

// rulesOutStdio reports whether a program is not serving on stdio when a condition has some truth value.
func (m *Module) rulesOutStdio(condition syntax.Node, holds bool) bool {
	left := condition.FirstNamed()
	right, operator := left.NextNamed(), left.Next().Text()
	switch first := condition.First().Text(); {
	case condition.Kind() == "parenthesized_expression":
		return m.rulesOutStdio(left, holds)
	case first == "!" || first == "not":
		return m.rulesOutStdio(left, !holds)
	}
	switch operator {
	case "||", "or", "&&", "and":
		// A true "or" and a false "and" do not tell which side decided.
		if isOr := operator == "||" || operator == "or"; isOr == holds {
			return m.rulesOutStdio(left, holds) && m.rulesOutStdio(right, holds)
		}
		return m.rulesOutStdio(left, holds) || m.rulesOutStdio(right, holds)
	}
	text := strings.Join(strings.Fields(condition.Text()), " ")
	if positive := strings.NewReplacer("!=", "==", " not in ", " in ").Replace(text); positive != text {
		text, holds = positive, !holds
	}
	if strings.HasSuffix(text, "== -1") || strings.HasSuffix(text, "< 0") { // of indexOf
		holds = !holds
	}
	patterns := contextPatterns()
	if !holds {
		return patterns.stdio.MatchString(text)
	}
	return patterns.isMain.MatchString(text) && !m.isEntry || strings.HasSuffix(text, "TYPE_CHECKING") ||
		patterns.otherMode.MatchString(text) && !patterns.namesStdio.MatchString(text) ||
		strings.Contains(operator, "=") && m.isOtherCommand(left, right) || isAliasOfHelp(condition)
}

// isAliasOfHelp reports whether a test for a spelling such as -v stands beside one for --help or --version. Alone it may mean verbose.
func isAliasOfHelp(test syntax.Node) bool {
	whole := test
	for whole.Parent().Kind() == "binary_expression" || whole.Parent().Kind() == "boolean_operator" {
		whole = whole.Parent()
	}
	return contextPatterns().helpAlias.MatchString(test.Text()) && (strings.Contains(whole.Text(), "--help") || strings.Contains(whole.Text(), "--version"))
}

// followsStdioReturn reports whether an earlier statement of a block has returned if the program serves on stdio.
func (m *Module) followsStdioReturn(block, statement syntax.Node) bool {
	for earlier := range block.Named() {
		if earlier == statement {
			break
		}
		if earlier.Kind() != "if_statement" {
			continue
		}
		body := earlier.Field("consequence")
		if (body.Kind() == "return_statement" || body.Child("return_statement").Exists()) && m.rulesOutStdio(earlier.Field("condition"), false) {
			return true
		}
	}
	return false
}
