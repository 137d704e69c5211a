package tests

import (
	"path"
	"slices"
	"strings"

	"audit/extract/internal/python/interp"
	"audit/extract/internal/testcalls"
	"audit/internal/lang/pysource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// Most tests call no tool. This file tells them by their words, so that they need not be evaluated.

func namesProtocol(text string) bool {
	return source.ContainsAny(text, "call_tool", testcalls.CallMethod)
}

// asksServer reports whether some code may get a tool's function from the server.
func asksServer(text string) bool {
	return source.ContainsAny(text, ".fn(", ".fn\n", ".fn)", ".fn,", ".fn ", "get_tool(", "get_tools(", "._tools[")
}

func mentions(text string, names map[string]bool) bool {
	for word := range interp.Words(text) {
		if names[word] {
			return true
		}
	}
	return false
}

// testCodeOf returns a test file with its conftests and helpers, or nil if it cannot call a tool. It can if some
// of them speak the protocol, or both name a tool's function and import the file that has it.
func (s *serverCode) testCodeOf(req testcalls.Request, resolver *pysource.Resolver, start *source.File) (own []*source.File) {
	pending, seen := []*source.File{start}, map[string]bool{start.Path: true}
	var usesProtocol, namesTool, importsTool bool
	visit := func(name string) {
		if seen[name] || !req.Files.Has(name) {
			return
		}
		file, err := req.Files.Read(name)
		if seen[name] = true; err == nil {
			pending = append(pending, file)
		} else {
			usesProtocol = true // for all that is known
		}
	}
	for folder, last := path.Dir(start.Path), ""; folder != last; folder, last = path.Dir(folder), folder {
		visit(path.Join(folder, "conftest.py"))
	}
	asks := asksServer(start.Text)
	for ; len(pending) > 0; pending = pending[1:] {
		file := pending[0]
		isTest := req.IsTestCode(file.Span(0, 0))
		if importsTool = importsTool || s.files[file.Path]; isTest {
			own, usesProtocol = append(own, file), usesProtocol || namesProtocol(file.Text)
			namesTool = namesTool || asks || mentions(file.Text, s.names)
			importsTool = importsTool || source.ContainsAny(file.Text, "import_module(", "importorskip(", "spec_from_file_location(")
		}
		// A package may pass the tools on, and so may the module that holds the server. Other code of the server only calls below them.
		if isTest || path.Base(file.Path) == "__init__.py" || asks && strings.Contains(file.Text, "mcp") {
			for _, name := range s.importsOf(resolver, file) {
				visit(name)
			}
		}
	}
	if usesProtocol || importsTool && (namesTool || strings.Contains(start.Text, "getattr(")) {
		return own
	}
	return nil
}

func (s *serverCode) importsOf(resolver *pysource.Resolver, file *source.File) []string {
	if _, known := s.imports[file]; !known {
		s.imports[file] = resolver.ImportsOf(file)
	}
	return s.imports[file]
}

// anyTest is among the reaching names when code that runs for every test reaches a tool.
const anyTest = "*"

// reachingNames returns the names, in some test code, of all that may lead to a call of a tool.
func (s *serverCode) reachingNames(files []*source.File) map[string]bool {
	type definition struct{ name, text string }
	var pending []definition
	reaching := map[string]bool{}
	for i, file := range files {
		tree, err := pysource.Parse(file)
		if err != nil {
			return map[string]bool{anyTest: true}
		}
		mayNameTools := i == 0 || slices.ContainsFunc(s.imports[file], func(name string) bool { return s.files[name] })
		namesTool := s.toolMatcher(tree.Root())
		define := func(name, text string) {
			reaching[name] = reaching[name] || namesProtocol(text) || asksServer(text) || mayNameTools && namesTool(text)
			pending = append(pending, definition{name, text})
		}
		tree.Root().Walk(func(n syntax.Node) bool {
			name, text := n.Field("name").Text(), n.Text()
			switch n.Kind() {
			case "function_definition", "class_definition":
				if n.Parent().Kind() == "decorated_definition" {
					text = n.Parent().Text()
				}
				head, _, _ := strings.Cut(text, n.Field("body").Text())
				if n.Kind() == "class_definition" {
					decorators, _, _ := strings.Cut(head, "class ")
					define(anyTest, decorators)
				} else if source.ContainsAny(head, "autouse", "(name=") || strings.HasPrefix(strings.ToLower(strings.TrimPrefix(name, "async")), "setup") {
					name = anyTest
				}
			case "assignment", "for_statement":
				name = n.Field("left").Text()
			case "aliased_import":
				name = n.Field("alias").Text()
			default:
				return true
			}
			if name == "pytestmark" || name == anyTest {
				define(anyTest, text)
			}
			for word := range interp.Words(name) {
				define(word, text)
			}
			return n.Kind() == "class_definition" || n.Kind() == "for_statement"
		})
	}
	for before := 0; before != len(pending); {
		before = len(pending)
		pending = slices.DeleteFunc(pending, func(d definition) bool {
			reaching[d.name] = reaching[d.name] || mentions(d.text, reaching)
			return reaching[d.name]
		})
	}
	return reaching
}

// toolMatcher returns a test for whether some code of a file may name a tool's function. Where the file imports
// such functions by name, a method of the same name on something that is not imported is taken to be another.
func (s *serverCode) toolMatcher(root syntax.Node) func(text string) bool {
	imported, importsTool := map[string]bool{}, false
	root.Walk(func(n syntax.Node) bool {
		if n.Kind() == "import_statement" || n.Kind() == "import_from_statement" {
			for word := range interp.Words(n.Text()) {
				imported[word], importsTool = true, importsTool || s.names[word]
			}
		}
		return n.Kind() != "expression_statement"
	})
	return func(text string) bool {
		mayBeTool := true
		for word, after := range interp.Words(text) {
			if mayBeTool && (s.names[word] || word == "getattr") {
				return true
			}
			mayBeTool = !importsTool || imported[word] || !strings.HasPrefix(after, ".")
		}
		return false
	}
}
