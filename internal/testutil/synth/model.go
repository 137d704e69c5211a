// Package synth generates two-sided MCP projects, for benchmarks and for the
// test that every single edit gives exactly its finding.
package synth

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A Tool is what both sides declare.
type Tool struct {
	Name       string
	Actions    []string
	Properties []Property
}

// A Property is a parameter. One of type object has Children, and so has an array of objects.
type Property struct {
	Name, Type string
	Required   bool
	Members    []string
	Children   []Property
}

// A Size says how much to generate.
type Size struct {
	Tools int
	// These are per tool.
	Actions, Properties, HandlerBytes int
}

// Typical is the size of a large engine bridge, times a factor: at 1 it has 22
// tools, 1,100 actions, 1,452 cases and about 8.6 MB of C++.
func Typical(factor int) Size {
	return Size{Tools: 22 * factor, Actions: 50, Properties: 66, HandlerBytes: 380_000}
}

// ScalarTypes are the types of properties that have no parts.
var ScalarTypes = []string{"string", "number", "integer", "boolean"}

var words = []string{"track", "gain", "band", "send", "clip", "tempo", "bus", "pan", "loop", "marker", "fade", "route"}

// Tools returns tools of a size. The same source gives the same tools.
func Tools(random *rand.Rand, size Size) []Tool {
	tools := make([]Tool, size.Tools)
	for i := range tools {
		tools[i] = Tool{
			Name:       fmt.Sprintf("manage_%s_%d", pick(random, words), i),
			Actions:    names(random, "set_%s_%d", size.Actions),
			Properties: properties(random, size.Properties, 2),
		}
	}
	return tools
}

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

func names(random *rand.Rand, format string, count int) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = fmt.Sprintf(format, pick(random, words), i)
	}
	return all
}

func properties(random *rand.Rand, count, depth int) []Property {
	all := make([]Property, count)
	for i, name := range names(random, "%sValue%d", count) {
		p := Property{Name: name, Type: pick(random, ScalarTypes), Required: random.IntN(16) == 0}
		// The first two have parts, so that even the smallest project has nested ones.
		switch roll := random.IntN(40); {
		case depth > 0 && (i == 0 || roll == 0):
			p.Type, p.Children = "object", properties(random, 3, min(depth-1, random.IntN(2)))
		case depth > 1 && (i == 1 || roll == 1):
			p.Type, p.Children = "array", properties(random, 2, 0)
		case roll < 5:
			p.Type, p.Members = "string", names(random, "%s%d", 3)
		}
		all[i] = p
	}
	return all
}

// Clone returns a deep copy of tools.
func Clone(tools []Tool) []Tool {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		tools[i].Actions, tools[i].Properties = slices.Clone(tool.Actions), cloneProperties(tool.Properties)
	}
	return tools
}

func cloneProperties(all []Property) []Property {
	all = slices.Clone(all)
	for i, p := range all {
		all[i].Members, all[i].Children = slices.Clone(p.Members), cloneProperties(p.Children)
	}
	return all
}

func requiredNames(all []Property) []string {
	var required []string
	for _, p := range all {
		if p.Required {
			required = append(required, p.Name)
		}
	}
	return required
}
