package stdout

import (
	"cmp"
	"slices"
	"strings"

	"audit/internal/syntax"
)

// isOtherCommand reports whether an expression is a program's first argument, and a literal is a subcommand that does not serve.
func (m *Module) isOtherCommand(expression, literal syntax.Node) bool {
	if !m.isEntry || literal.Kind() != "string" || contextPatterns().serving.MatchString(strings.Trim(literal.Text(), `'"`)) {
		return false
	}
	name := expression.Text()
	return slices.Contains([]string{"process.argv[2]", "sys.argv[1]", "argv[0]", "args.command", "args.subcommand"}, name) ||
		strings.HasSuffix(strings.ToLower(name), "args[0]") ||
		slices.ContainsFunc(contextPatterns().subcommand.FindAllStringSubmatch(m.file.Text, -1), func(groups []string) bool { return groups[1]+groups[2] == name })
}

// declaresOtherCommand reports whether some code registers a subcommand that does not serve, as click, typer and commander do.
func (m *Module) declaresOtherCommand(code, defaultName string) bool {
	patterns := contextPatterns()
	declared := patterns.command.FindStringSubmatch(code)
	hasSeveral := len(patterns.command.FindAllString(m.file.Text, 2)) > 1
	return declared != nil && hasSeveral && !patterns.serving.MatchString(cmp.Or(declared[1], defaultName))
}

// isBeforeExit reports whether a node lies in a branch of an entry point that does something else than serve, and then exits.
func (m *Module) isBeforeExit(node syntax.Node) bool {
	for ; m.isEntry && node.Exists(); node = node.Parent() {
		condition := node.Parent().Field("condition").Text()
		if node.FieldName() != "consequence" || contextPatterns().isMain.MatchString(condition) || contextPatterns().stdio.MatchString(condition) {
			continue
		}
		if exits(node) {
			return true
		}
	}
	return false
}

func exits(block syntax.Node) bool {
	return slices.ContainsFunc(slices.Collect(block.Named()), func(statement syntax.Node) bool {
		return strings.HasPrefix(statement.Text(), "sys.exit(") || strings.HasPrefix(statement.Text(), "process.exit(") ||
			statement.Kind() == "try_statement" && exits(statement.Field("body"))
	})
}

// UsesOnlyOffStdio reports whether an entry point uses some imported names, but never while it serves on stdio.
func (m *Module) UsesOnlyOffStdio(names []string) bool {
	return m.isEntry && len(names) > 0 && m.mentionsOnlyOffStdio(names, syntax.Node{})
}

// isCalledOnlyOffStdio reports whether a node is a function of the module's own, such as the main of a script, that is not used on stdio.
func (m *Module) isCalledOnlyOffStdio(function syntax.Node, name string) bool {
	isPrivate := function.Parent().Kind() == "program" || function.Parent().Kind() == "module" && !m.isEntry && (name == "main" || strings.HasPrefix(name, "_"))
	if !isFunction(function) || !isPrivate {
		return false
	}
	if _, known := m.offStdio[name]; !known {
		m.offStdio[name] = false // for a function that calls itself
		m.offStdio[name] = !slices.Contains(m.importedNames, name) && m.mentionsOnlyOffStdio([]string{name}, function)
	}
	return m.offStdio[name]
}

// mentionsOnlyOffStdio looks at all of the module but its imports and one node.
func (m *Module) mentionsOnlyOffStdio(names []string, except syntax.Node) bool {
	tree, err := m.tree()
	if err != nil {
		return false
	}
	on, off := false, false
	tree.Root().Walk(func(node syntax.Node) bool {
		if strings.Contains(node.Kind(), "identifier") && slices.Contains(names, node.Text()) {
			runs := m.runsOnStdio(node) && (except.Exists() || !m.isBeforeExit(node))
			on, off = on || runs, off || !runs
		}
		return !on && node != except && !strings.HasPrefix(node.Kind(), "import_")
	})
	return off && !on
}
