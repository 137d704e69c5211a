package mcpserver

import (
	"encoding/json"
	"slices"

	"audit/cmd/internal/project"
	"audit/extract"
	"audit/internal/gate"
	"audit/internal/schema"
	"audit/rules"
)

// maxSchemaSize is the size up to which a tool's schema is given whole.
const maxSchemaSize = 4 << 10

type toolsInput struct {
	Surface string `json:"surface,omitempty" jsonschema:"A surface that the config names. The default is all that are read from files."`
	Tool    string `json:"tool,omitempty" jsonschema:"One tool, to get its actions and parameters too."`
	paging
}

type toolsAnswer struct {
	Tools      []toolEntry `json:"tools"`
	Members    []member    `json:"members,omitempty" jsonschema:"The actions and parameters of the one tool. The page is of these."`
	Page       page        `json:"page"`
	Unresolved int         `json:"unresolved" jsonschema:"How many parts could not be read, and so are not listed."`
	Findings   []finding   `json:"findings,omitempty" jsonschema:"The first of those parts."`
}

type toolEntry struct {
	Surface string `json:"surface"`
	Name    string `json:"name"`
	rules.Position
	Actions     int            `json:"actions"`
	Parameters  int            `json:"parameters"`
	Conditional bool           `json:"conditional,omitempty"`
	Description string         `json:"description,omitempty"`
	InputSchema map[string]any `json:"inputSchema,omitempty" jsonschema:"Given for one tool, unless it is large."`
}

type member struct {
	Surface string `json:"surface"`
	Kind    string `json:"kind" jsonschema:"action or parameter"`
	Name    string `json:"name"`
	Type    string `json:"type,omitempty"`
	// Required is false also when that is not known.
	Required bool `json:"required,omitempty"`
	rules.Position
}

func listTools(c *call, in toolsInput) (answer toolsAnswer, err error) {
	if err := c.findServers(); err != nil {
		return answer, err
	}
	names := c.Config.StaticSurfaceNames()
	if in.Surface != "" {
		names = []string{in.Surface}
	}
	if len(names) == 0 {
		return answer, c.Config.Lacks("surfaces", "server: {language: typescript, files: [src]}")
	}
	surfaces, err := c.Surfaces(names...)
	if err != nil {
		return answer, err
	}
	if in.Tool != "" {
		if err := project.CheckToolNames([]string{in.Tool}, surfaces...); err != nil {
			return answer, problem(codeBadArguments, "Call list_tools without `tool` to see the names.", "%v", err)
		}
	}
	var unresolved []rules.Finding
	for _, surface := range surfaces {
		unresolved = append(unresolved, slices.DeleteFunc(slices.Clone(surface.Findings), func(f rules.Finding) bool {
			return !gate.IsUnresolved(f) || !target{tool: in.Tool}.concerns(f)
		})...)
		for _, tool := range surface.Tools {
			if in.Tool == "" || tool.Name == in.Tool {
				answer.add(surface, tool, c.Config.Discriminator, in.Tool != "")
			}
		}
	}
	answer.Unresolved = len(unresolved)
	answer.Findings, _ = paginate(withSource(unresolved), paging{}, glance)
	if in.Tool == "" {
		answer.Tools, answer.Page = paginate(answer.Tools, in.paging, usualPage)
	} else {
		answer.Members, answer.Page = paginate(answer.Members, in.paging, usualPage)
	}
	return answer, nil
}

func (a *toolsAnswer) add(surface *extract.Surface, tool *extract.Tool, discriminator string, inFull bool) {
	entry := toolEntry{Surface: surface.Name, Name: tool.Name, Position: tool.At, Conditional: tool.Conditional}
	var members []member
	input := schema.Input(tool.Definition)
	actions := input.Actions(discriminator)
	if actions != nil {
		for _, action := range actions.Members {
			members = append(members, member{Surface: surface.Name, Kind: "action", Name: schema.Label(action), Position: action.At.Position()})
		}
	}
	entry.Actions = len(members)
	for _, property := range input.Properties().List {
		if property.Name == discriminator && actions != nil {
			continue
		}
		m := member{Surface: surface.Name, Kind: "parameter", Name: property.Name,
			Required: property.Requirement == schema.Required, Position: property.At.Position()}
		if types, known := property.Schema().Types(); known {
			m.Type = types.String()
		}
		members = append(members, m)
	}
	entry.Parameters = len(members) - entry.Actions
	if inFull {
		entry.Description, a.Members = tool.Definition.Get("description").Str(), append(a.Members, members...)
		if written := tool.Definition.Get("inputSchema").String(); len(written) <= maxSchemaSize {
			_ = json.Unmarshal([]byte(written), &entry.InputSchema) // what is not an object is left out
		}
	}
	a.Tools = append(a.Tools, entry)
}
