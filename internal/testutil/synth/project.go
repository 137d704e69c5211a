package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing/fstest"
)

const config = `version: 1
surfaces:
  server: {language: typescript, files: [src/index.ts], export: allTools}
  native: {language: cpp, files: ["plugin/Tools/**/*.{h,cpp}"], register: REGISTER_TOOL}
parity:
  - {reference: server, against: native}
`

const configOfWhole = config + `params: {surface: server, suites: ["tests/*.mjs"]}
contracts:
  - {id: small-files, files: &sources ["plugin/**/*.{h,cpp}"], max-lines: {limit: 2500, count: pure}}
  - {id: includes-resolve, files: *sources, includes: {roots: [plugin/Tools]}}
  - {id: no-sleep, files: *sources, view: code, forbid: [{regex: 'FPlatformProcess::Sleep\s*\('}]}
  - {id: no-stubs, files: *sources, forbid: [NOT_IMPLEMENTED]}
`

// Declarations returns a project with just the two sides, which may differ.
func Declarations(server, native []Tool, style Style) fstest.MapFS {
	files := fstest.MapFS{}
	put(files, ".auditrc.yaml", config)
	writeTypeScript(files, server, style)
	writeCPP(files, native, style)
	return files
}

// Project returns a whole project that passes every check: both sides, suites, and handlers for contracts to read.
func Project(size Size) fstest.MapFS {
	random := rand.New(rand.NewPCG(1, 1))
	tools := Tools(random, size)
	files := Declarations(tools, tools, Style{})
	put(files, ".auditrc.yaml", configOfWhole)
	for _, tool := range tools {
		put(files, "tests/"+tool.Name+".mjs", suiteOf(tool))
		writeHandlers(files, tool, size.HandlerBytes)
	}
	return files
}

func put(files fstest.MapFS, name, text string) { files[name] = &fstest.MapFile{Data: []byte(text)} }

// suiteOf has as many cases as it takes to send each action and property once.
func suiteOf(tool Tool) string {
	var text strings.Builder
	text.WriteString("#!/usr/bin/env node\nimport { runToolTests } from '../runner.mjs';\n\nconst unique = `name_${Date.now()}`;\n\nconst cases = [\n")
	for i := range max(len(tool.Actions), len(tool.Properties)) {
		action := tool.Actions[i%len(tool.Actions)]
		fmt.Fprintf(&text, "  { scenario: 'call %s with sample %d', toolName: '%s', arguments: { action: '%s'%s }, expected: 'success|already exists' },\n",
			action, i, tool.Name, action, sampleMembers(tool.Properties, i%len(tool.Properties)))
	}
	fmt.Fprintf(&text, "];\n\nrunToolTests('%s', cases);\n", tool.Name)
	return text.String()
}

// sampleMembers sends the required properties, and the one with an index.
func sampleMembers(all []Property, index int) string {
	var text strings.Builder
	for i, p := range all {
		if i != index && !p.Required {
			continue
		}
		sample := map[string]string{"string": "unique", "number": "0.5", "integer": "2", "boolean": "true", "array": "[]"}[p.Type]
		if p.Type == "object" {
			sample = "{" + strings.TrimPrefix(sampleMembers(p.Children, 0), ",") + " }"
		} else if p.Members != nil {
			sample = "'" + p.Members[0] + "'"
		}
		fmt.Fprintf(&text, ", %s: %s", p.Name, sample)
	}
	return text.String()
}

const handler = `
// Handles %[1]s. The payload was validated against the tool's schema.
bool Handle_%[2]s_%[3]d(const TSharedPtr<FJsonObject>& Payload, FResponse& Response)
{
	FString Path;
	if (!Payload->TryGetStringField(TEXT("path"), Path) || Path.IsEmpty())
	{
		return Response.Fail(TEXT("%[1]s needs a path"), TEXT("INVALID_ARGUMENT"));
	}
	for (int32 Index = 0; Index < %[3]d; ++Index)
	{
		Response.Add(FString::Printf(TEXT("%%s/%%d"), *Path, Index)); /* one entry per take */
	}
	return true;
}
`

func writeHandlers(files fstest.MapFS, tool Tool, bytes int) {
	const perFile = 150
	var text strings.Builder
	for i := 0; bytes > 0; i++ {
		if i%perFile == 0 {
			text.Reset()
			text.WriteString("#include \"Schema.h\"\n")
		}
		written, _ := fmt.Fprintf(&text, handler, tool.Actions[i%len(tool.Actions)], tool.Name, i)
		if bytes -= written; bytes <= 0 || (i+1)%perFile == 0 {
			put(files, fmt.Sprintf("plugin/Handlers/%s/Part%d.cpp", tool.Name, i/perFile), text.String())
		}
	}
}
