package discover

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// guesses completes a list that could not be followed with the values that look like tools.
func (d *discovery) guesses(list *jsontree.Node) []*jsontree.Node {
	known, isWhole := map[string]bool{}, list.Unknown == nil && len(list.Items) > 0
	for _, tool := range list.Items {
		name := listing.KeyOf(tool).Name
		known[name], isWhole = true, isWhole && name != ""
	}
	if isWhole || list.Unknown != nil && list.Unknown.Rule != "" || d.skipsCalls && listing.DependsOnSkippedCall(list) {
		return nil
	}
	return slices.DeleteFunc(d.newProgram().toolShaped(), func(tool *jsontree.Node) bool { return known[tool.Get("name").Text] })
}

// definesTools reports whether source text may hold an object with a tool's keys.
func definesTools(text string) bool {
	return strings.Contains(text, "name") && (source.ContainsAny(text, "inputSchema", "input_schema") ||
		strings.Contains(text, "description") && (setsKey(text, "parameters") || setsKey(text, "schema")))
}

func setsKey(text, key string) bool {
	return slices.ContainsFunc(strings.Split(text, key)[1:], func(after string) bool {
		after = strings.TrimLeft(after, " \t\"'")
		return strings.HasPrefix(after, ":") || strings.HasPrefix(after, "=")
	})
}

// A guess is an object that looks like a tool, with its definition when it was made.
type guess struct {
	object *value.Object
	early  *jsontree.Node
}

// toolShaped evaluates the files afresh, and returns the objects that have a name and a schema.
func (p *program) toolShaped() []*jsontree.Node {
	m := p.m
	export := func(object *value.Object) *jsontree.Node { return m.Export(p.servers.Definition(m, object)) }
	var guesses []guess
	m.OnObject = func(object *value.Object) {
		if looksLikeTool(m, object) {
			m.Heap.Budget.Work(guessCost)
			guesses = append(guesses, guess{object, export(object)})
		}
	}
	paths := slices.DeleteFunc(slices.Clone(p.Paths), func(name string) bool { return !p.graph.traits(name).definesTools || m.IsReplaced(name) })
	m.Prefetch(paths)
	for _, name := range paths {
		m.Load(name)
	}
	p.isGuessing = true
	p.callUncalled(definesTools)
	var tools []*jsontree.Node
	seen := map[string]int{}
	for _, g := range guesses {
		// Later changes count, unless they came from code that is not known.
		tool := g.early
		m.Run(g.object.At, func() value.Value {
			if late := export(g.object); late.FirstUnknown() == nil {
				tool = late
			}
			return g.object
		})
		name := tool.Get("name")
		if i, repeated := seen[name.Str()]; !repeated && name.Is(jsontree.String) {
			seen[name.Text], tools = len(tools), append(tools, tool)
		} else if repeated && tool.Get("inputSchema").FirstUnknown() == nil && tools[i].Get("inputSchema").FirstUnknown() != nil {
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
