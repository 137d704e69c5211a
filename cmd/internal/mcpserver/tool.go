package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"audit/cmd/internal/project"
	"audit/internal/spell"
)

// A handler does the work of a tool.
type handler[In, Out any] func(ctx context.Context, in In) (Out, error)

// addTool adds a tool whose schemas come from its types. Unlike the SDK's, it
// gives structured errors. If ready is set, its error comes before any other.
func addTool[In, Out any](sdk *mcp.Server, tool *mcp.Tool, ready func() error, handle handler[In, Out]) {
	input := inputSchema[In]()
	tool.InputSchema, tool.OutputSchema = input, outputSchema[Out]()
	answer := func(ctx context.Context, arguments json.RawMessage) (out Out, err error) {
		defer recoverInto(&err)
		if ready != nil {
			if err := ready(); err != nil {
				return out, err
			}
		}
		in, err := decodeArguments[In](arguments, input)
		if err != nil {
			return out, err
		}
		return handle(ctx, in)
	}
	sdk.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		out, err := answer(ctx, request.Params.Arguments)
		data := encode(out)
		if err != nil {
			data = encode(failed{problemOf(err)})
		}
		// Clients that predate structured content read the text.
		return &mcp.CallToolResult{IsError: err != nil, StructuredContent: data, Content: []mcp.Content{&mcp.TextContent{Text: string(data)}}}, nil
	})
}

func encode[T any](value T) json.RawMessage {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	must(encoder.Encode(value))
	return bytes.TrimSpace(data.Bytes())
}

// must is for errors that only a wrong type in this package can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func schemaFor[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	must(err)
	dropNull(schema)
	return schema
}

// dropNull undoes the nulls that Go's slices and pointers allow. Answers have none, and some clients refuse a list of types.
func dropNull(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	dropNull(schema.Items)
	for _, property := range schema.Properties {
		dropNull(property)
	}
}

// inputSchema adds the limits that tags cannot state. An argument's name means the same in every tool.
func inputSchema[In any]() *jsonschema.Schema {
	schema := schemaFor[In]()
	for name, property := range schema.Properties {
		switch name {
		case "format":
			property.Enum = []any{formatAuto, formatSummary, formatDetailed}
		case "checks":
			for _, check := range project.CheckNames() {
				property.Items.Enum = append(property.Items.Enum, check)
			}
		case "threshold":
			property.Minimum, property.Maximum = new(0.0), new(100.0)
		case "offset":
			property.Minimum = new(0.0)
		case "limit":
			property.Minimum = new(1.0)
		}
	}
	return schema
}

// outputSchema admits an answer or an error, since clients validate both.
func outputSchema[Out any]() *jsonschema.Schema {
	schema := schemaFor[Out]()
	schema.Properties["error"] = schemaFor[failed]().Properties["error"]
	schema.Required = nil
	return schema
}

func decodeArguments[In any](arguments json.RawMessage, schema *jsonschema.Schema) (in In, err error) {
	const next = "Correct the arguments, and call the tool again."
	given := map[string]any{}
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return in, problem(codeBadArguments, next, "the arguments must be an object")
	}
	// Models often send null for what they leave out.
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	for _, name := range slices.Sorted(maps.Keys(given)) {
		property := schema.Properties[name]
		if property == nil {
			return in, problem(codeBadArguments, next, "there is no argument %q; %s", name, spell.Hint(name, slices.Sorted(maps.Keys(schema.Properties))))
		}
		resolved, err := property.Resolve(nil)
		must(err)
		if err := resolved.Validate(given[name]); err != nil {
			return in, problem(codeBadArguments, next, "`%s` cannot be %s; its schema is %s", name, encode(given[name]), encode(property))
		}
	}
	for _, name := range schema.Required {
		if given[name] == nil {
			return in, problem(codeBadArguments, next, "`%s` is required. %s", name, schema.Properties[name].Description)
		}
	}
	if err := json.Unmarshal(encode(given), &in); err != nil {
		return in, problem(codeBadArguments, next, "%v", err)
	}
	return in, nil
}
