package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/internal/lang/pysource"
	"audit/internal/source"
	"audit/internal/syntax"
)

func servingCalls() []string {
	return []string{".run(", ".run_async", ".run_stdio", ".run_sse", ".run_http", ".run_streamable", "http_app(", "sse_app(", ".serve("}
}

func registeringCalls() []string {
	return append(addingCalls(), ".list_tools()\n")
}

// addingCalls are the registering calls that add to a list, and do not replace it.
func addingCalls() []string {
	return []string{".tool(", ".tool\n", ".add_tool(", ".import_server("}
}

// callers tells by names which functions may lead to some calls. It decides only which
// callbacks and commands are worth evaluating, so it may err towards yes.
type callers struct {
	m     *interp.Machine
	files []*source.File
	// These hold the names of the functions that may lead to each kind of call, once they are asked for.
	serving, adding, constructing map[string]bool
}

func (c *callers) mayServe(v value.Value) bool { return c.leadsTo(v, &c.serving, 8, servingCalls()) }

func (c *callers) mayRegister(v value.Value) bool { return c.leadsTo(v, &c.adding, 3, addingCalls()) }

func (c *callers) mayMake(v value.Value) bool {
	return c.leadsTo(v, &c.constructing, 3, []string{"FastMCP(", "FastMCP)", "FastMCP[", "Server("})
}

func (c *callers) leadsTo(v value.Value, names *map[string]bool, depth int, calls []string) bool {
	text := withoutRunners(c.textOf(v))
	if text == "" {
		return false
	}
	if *names == nil {
		*names = c.find(depth, calls)
	}
	return source.ContainsAny(text, calls...) || namesAny(text, *names)
}

// withoutRunners blanks the calls named run that are known to start no server by themselves.
func withoutRunners(text string) string {
	for _, runner := range []string{"asyncio.run(", "anyio.run(", "uvloop.run(", "subprocess.run("} {
		text = strings.ReplaceAll(text, runner, "(")
	}
	return text
}

func namesAny(text string, names map[string]bool) bool {
	if len(names) > 0 {
		for word, after := range interp.Words(text) {
			// A plain word that is not called is more likely a variable, or part of a text.
			if names[word] && (strings.HasPrefix(after, "(") || strings.Contains(word, "_") || word == "main" || word == "serve") {
				return true
			}
		}
	}
	return false
}

// find returns the names of the functions that are at most some calls away from one of the given ones.
func (c *callers) find(depth int, calls []string) map[string]bool {
	type function struct {
		name, body    string
		mayHoldServer bool
	}
	mayHoldServer := false
	var functions []function
	files := slices.Clone(c.files)
	for _, mod := range c.m.Loaded {
		if !slices.Contains(files, mod.File) {
			files = append(files, mod.File)
		}
	}
	var collect func(block syntax.Node, class string)
	collect = func(block syntax.Node, class string) {
		for n := range block.Named() {
			n = cmp.Or(n.Field("definition"), n)
			switch name := n.Field("name").Text(); {
			case n.Kind() == "class_definition":
				collect(n.Field("body"), name)
			case n.Kind() == "function_definition" && name == "__init__":
				functions = append(functions, function{class, withoutRunners(n.Field("body").Text()), mayHoldServer})
			case n.Kind() == "function_definition":
				functions = append(functions, function{name, withoutRunners(n.Field("body").Text()), mayHoldServer})
			}
		}
	}
	for _, file := range files {
		if tree, err := pysource.Parse(file); err == nil {
			mayHoldServer = source.ContainsAny(file.Text, "mcp", "MCP", "server", "uvicorn")
			collect(tree.Root(), "")
		}
	}
	names := map[string]bool{}
	for round := range depth {
		var found []string
		for _, f := range functions {
			if !names[f.name] && (round == 0 && f.mayHoldServer && source.ContainsAny(f.body, calls...) || namesAny(f.body, names)) {
				found = append(found, f.name)
			}
		}
		if len(found) == 0 {
			break
		}
		for _, name := range found {
			names[name] = true
		}
	}
	return names
}

// textOf returns the code that calling a value runs first, with that of the functions that it wraps.
func (c *callers) textOf(v value.Value) string {
	var text strings.Builder
	for range 8 {
		switch code := v.(type) {
		case *interp.Coroutine:
			v = code.Function
		case *interp.Method:
			v = code.Func
		case *interp.Instance:
			v = c.m.Read(code.Attrs, "func")
		case *interp.Class:
			for _, base := range code.Bases {
				text.WriteString(base.Name.Text + ")")
			}
			v = c.m.Read(code.Attrs, "__init__")
		case *interp.Function:
			if !code.Scope.Module.IsModel {
				text.WriteString(code.Node.Field("body").Text())
			} else if strings.HasPrefix(code.Name.Text, "run") || code.Name.Text == "_serve" {
				return ".run("
			}
			v = c.m.Read(code.Attrs, "__wrapped__")
		}
	}
	return text.String()
}
