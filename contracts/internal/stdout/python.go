package stdout

import (
	"slices"
	"strings"

	"audit/internal/lang/pysource"
	"audit/internal/syntax"
)

// printers are the functions that write to stdout unless an argument says otherwise, with that argument.
var printers = map[string]string{
	"print": "file=sys.stderr", "builtins.print": "file=sys.stderr", "rich.print": "file=sys.stderr",
	"pprint": "stream=sys.stderr", "pprint.pprint": "stream=sys.stderr", "pprint.pp": "stream=sys.stderr",
	"click.echo": "err=True", "click.secho": "err=True", "typer.echo": "err=True", "typer.secho": "err=True",
}

func pythonLanguage() language {
	return language{
		words:   []string{"print", "stdout", "echo", "os.write", "import_module", "__import__"},
		parse:   pysource.Parse,
		inspect: inspectPython,
	}
}

func inspectPython(m *Module, node syntax.Node) {
	switch node.Kind() {
	case "function_definition":
		if node.Parent().Kind() == "module" {
			m.shadowed = append(m.shadowed, node.Field("name").Text())
		}
	case "assignment":
		if node.Field("left").Text() == "print" {
			m.shadowed = append(m.shadowed, "print")
		}
	case "call":
		inspectPythonCall(m, node)
	}
}

func isSysStdout(text string) bool { return text == "sys.stdout" || text == "sys.__stdout__" }

func inspectPythonCall(m *Module, call syntax.Node) {
	function := call.Field("function")
	name, first := function.Text(), call.Field("arguments").FirstNamed()
	toStdout, toOther := false, false
	for argument := range call.Field("arguments").Named() {
		key, value := argument.Field("name").Text(), argument.Field("value").Text()
		isTarget := slices.Contains([]string{"file", "stream", "sink", "err"}, key)
		toStdout = toStdout || isTarget && isSysStdout(value) || isSysStdout(argument.Text())
		toOther = toOther || isTarget && !isSysStdout(value) && value != "None" && value != "False" || argument.Kind() == "dictionary_splat"
	}
	stream, method := function.Field("object").Text(), function.Field("attribute").Text()
	switch {
	case printers[name] != "":
		if !toOther {
			m.addWrite(function, name, "pass "+printers[name])
		}
	case isSysStdout(strings.TrimSuffix(stream, ".buffer")) && strings.HasPrefix(method, "write"), name == "os.write" && first.Text() == "1":
		m.addWrite(function, name, "use sys.stderr")
	case toStdout && (slices.Contains([]string{"basicConfig", "add", "dump", "print_exc", "print_stack"}, method) ||
		strings.HasSuffix(name, "StreamHandler") || name == "Console"):
		m.addWrite(function, name+" with sys.stdout", "pass sys.stderr")
	case name == "__import__" && strings.Trim(first.Text(), `'"`) == "pkgutil":
		// The first line of a namespace package.
	case name == "__import__" || strings.HasSuffix(name, "import_module"):
		m.addComputedImport(call)
	}
}
