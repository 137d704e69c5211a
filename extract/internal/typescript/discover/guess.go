package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// withGuesses completes a list that could not be followed with the values that look like tools.
func withGuesses(list *jsontree.Node, req listing.Request, files []*source.File) listing.Result {
	known, gap := map[string]bool{}, list.Gap
	for _, tool := range list.Items {
		if name := tool.Get("name"); name.Is(jsontree.String) {
			known[name.Text] = true
		} else {
			gap = cmp.Or(gap, cmp.Or(name, tool).Gap)
		}
	}
	if len(known) > 0 && gap == nil {
		return listing.Result{Tools: list}
	}
	shaped := toolShaped(req, files, isIncidental)
	if slices.ContainsFunc(shaped, sufferedFromHaste) {
		shaped = toolShaped(req, files, nil)
	}
	guesses := slices.DeleteFunc(shaped, func(tool *jsontree.Node) bool { return known[tool.Get("name").Text] })
	return listing.Result{Tools: list, Guesses: guesses}
}

func speaksOfTools(text string) bool {
	return strings.Contains(text, "name") && (interp.ContainsAny(text, "inputSchema", "input_schema") ||
		strings.Contains(text, "description") && interp.ContainsAny(text, "parameters:", "schema:", "schema =", "parameters ="))
}

// A guess is an object that looks like a tool, with its definition when it was made.
type guess struct {
	object *value.Object
	early  *jsontree.Node
}

// toolShaped evaluates the files afresh, and returns the objects that have a name and a schema.
func toolShaped(req listing.Request, files []*source.File, incidental func(*source.File) bool) []*jsontree.Node {
	d := newDiscovery(req)
	m := d.m
	m.Incidental = incidental
	export := func(object *value.Object) *jsontree.Node { return m.Export(d.servers.Definition(m, object)) }
	var guesses []guess
	m.OnObject = func(object *value.Object) {
		if looksLikeTool(m, object) {
			m.Heap.Budget.Work(guessCost)
			guesses = append(guesses, guess{object, export(object)})
		}
	}
	var paths []string
	for _, file := range files {
		if speaksOfTools(file.Text) && !m.IsReplaced(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	m.Prefetch(paths)
	for _, name := range paths {
		m.Load(name)
	}
	d.enterUncalled(speaksOfTools)
	var tools []*jsontree.Node
	seen := map[string]int{}
	for _, g := range guesses {
		// Later changes count, unless they came from code that is not known.
		tool := g.early
		m.Run(g.object.At, func() value.Value {
			if late := export(g.object); late.FirstGap() == nil {
				tool = late
			}
			return g.object
		})
		name := tool.Get("name")
		if i, repeated := seen[name.Str()]; !repeated && name.Is(jsontree.String) {
			seen[name.Text], tools = len(tools), append(tools, tool)
		} else if repeated && tool.Get("inputSchema").FirstGap() == nil && tools[i].Get("inputSchema").FirstGap() != nil {
			tools[i] = tool
		}
	}
	return tools
}

// guessCost is what keeping a guess counts in steps.
const guessCost = 200

func looksLikeTool(m *interp.Machine, object *value.Object) bool {
	if !has(object, "name") {
		return false
	}
	return slices.ContainsFunc(sdk.SchemaKeys(), func(key string) bool {
		if !has(object, key) || strings.HasPrefix(key, "input") {
			return has(object, key)
		}
		schema := m.Get(object, value.String{Text: key, At: object.At})
		plain, _ := schema.(*value.Object)
		return has(object, "description") && (sdk.IsZod(schema) || plain != nil && has(plain, "properties"))
	})
}
