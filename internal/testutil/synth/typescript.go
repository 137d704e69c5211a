package synth

import (
	"fmt"
	"strings"
	"testing/fstest"
)

func writeTypeScript(files fstest.MapFS, tools []Tool, style Style) {
	var imports, list strings.Builder
	for _, tool := range reordered(style, tools) {
		fmt.Fprintf(&imports, "import { %[1]s } from './tools/%[1]s.js';\n", tool.Name)
		fmt.Fprintf(&list, "  %s,\n", tool.Name)
		put(files, "src/tools/"+tool.Name+".ts", fmt.Sprintf(`import { choice, object } from '../schema.js';

const ACTIONS = [%[2]s] as const;

export const %[1]s = {
  name: '%[1]s',
  description: 'Changes one part of the song.',
  inputSchema: object({ action: choice(...ACTIONS),%[3]s }, ['action', %[4]s]),
};
`, tool.Name, style.list(tool.Actions, "'", "'"), scriptMembers(tool.Properties, style), style.list(requiredNames(tool.Properties), "'", "'")))
	}
	put(files, "src/index.ts", imports.String()+"\nexport const allTools = [\n"+list.String()+"];\n")
	put(files, "src/schema.ts", `export const choice = (...members: string[]) => ({ type: 'string', enum: members });

export function object(properties: Record<string, object>, required: string[]) {
  return { type: 'object', properties, ...(required.length > 0 ? { required } : {}) };
}
`)
}

func scriptMembers(all []Property, style Style) string {
	var text strings.Builder
	for _, p := range reordered(style, all) {
		schema := fmt.Sprintf("{ type: '%s', description: 'The %s of the selected track.' }", p.Type, p.Name)
		if p.Members != nil {
			schema = "choice(" + style.list(p.Members, "'", "'") + ")"
		}
		if p.Children != nil {
			schema = fmt.Sprintf("object({%s }, [%s])", scriptMembers(p.Children, style), style.list(requiredNames(p.Children), "'", "'"))
		}
		if p.Type == "array" {
			schema = "{ type: 'array', items: " + schema + " }"
		}
		fmt.Fprintf(&text, "%s%s: %s,", style.gap(), p.Name, schema)
	}
	return text.String()
}
