package runner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"audit/cmd/internal/live"
	"audit/cmd/internal/live/outputschema"
	"audit/internal/jsontree"
	"audit/internal/spell"
	"audit/rules"
)

// A servedTool is one of the server's own list.
type servedTool struct {
	name string
	// output is nil for a tool with no output schema.
	output func() (*outputschema.Schema, error)
}

func (r *run) listTools(ctx context.Context) error {
	listing, err := r.client.Tools(ctx)
	if err != nil {
		return err
	}
	definitions, err := jsontree.ParseBytes("", listing)
	if err != nil {
		return err
	}
	r.tools = map[string]*servedTool{}
	for _, definition := range definitions.Elements() {
		tool := &servedTool{name: definition.Get("name").Str()}
		if declared := definition.Get("outputSchema"); declared.Is(jsontree.Object) {
			tool.output = sync.OnceValues(func() (*outputschema.Schema, error) { return outputschema.New(declared, false) })
		}
		r.tools[tool.name] = tool
	}
	return nil
}

// findTool lists the tools again before it gives up, since an earlier case may have switched one on.
func (r *run) findTool(ctx context.Context, name string) (*servedTool, error) {
	if r.tools == nil {
		return &servedTool{name: name}, nil
	}
	if r.tools[name] == nil || r.client.ToolsChanged() {
		if err := r.listTools(ctx); err != nil {
			return nil, err
		}
	}
	if r.tools[name] == nil {
		return nil, fmt.Errorf("%s lists no tool %q; %s", r.Target.Name, name, spell.Hint(name, slices.Sorted(maps.Keys(r.tools))))
	}
	return r.tools[name], nil
}

// checkOutput returns the complaint about a response that breaks the tool's output schema. Clients would refuse it.
func (r *run) checkOutput(tool *servedTool, response *live.Response) string {
	if tool.output == nil || !response.OwesOutput() {
		return ""
	}
	if !response.Structured {
		return fmt.Sprintf("%q has an output schema, but its answer has no structured content", tool.name)
	}
	output, err := tool.output()
	if err != nil {
		return fmt.Sprintf("cannot apply the output schema of %q: %v", tool.name, err)
	}
	if path, how := output.Violation(response.Body()); how != "" {
		return fmt.Sprintf("the answer of %q breaks its output schema%s: %s", tool.name, outputschema.Place(path), r.excerpt(how))
	}
	if len(output.Skipped) > 0 {
		r.warnings = append(r.warnings, rules.New("run/output-unchecked", tool.name, r.Target.Position(),
			fmt.Sprintf("the answers of %q were not checked against the pattern %q, which Go cannot run", tool.name, output.Skipped[0])))
	}
	return ""
}
