package discover

import (
	"fmt"
	"strings"
	"testing"
)

// benchmarkTools reads a project afresh in each round, so parsing counts.
func benchmarkTools(b *testing.B, text, export string, want int) {
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if result, err := Tools(request(text, "**/*.ts", export)); err != nil || len(result.Tools.Items) != want {
			b.Fatal(err)
		}
	}
}

func BenchmarkExport(b *testing.B) {
	for _, count := range []int{22, 220} {
		b.Run(fmt.Sprint(count), func(b *testing.B) { benchmarkTools(b, definitions(count), "tools", count) })
	}
}

func BenchmarkDiscovery(b *testing.B) {
	for _, count := range []int{40, 400} {
		var imports, calls, files strings.Builder
		for i := range count {
			fmt.Fprintf(&imports, "import {add%d} from './tools/t%[1]d.js';\n", i)
			fmt.Fprintf(&calls, "add%d(server);\n", i)
			fmt.Fprintf(&files, "-- tools/t%d.ts --\nimport {z} from 'zod';\nexport function add%[1]d(server) {\n"+
				"  server.registerTool('t%[1]d', {inputSchema: {gain: z.number().max(12), bus: z.enum(['a', 'b']).optional()}}, async () => {\n%s  });\n}\n",
				i, strings.Repeat("    await mixer.send({channel, gain: gain * 2});\n", 40))
		}
		text := sdkImports + imports.String() + "const server = new McpServer({});\n" + calls.String() + "server.connect(t);\n" + files.String() + zodManifest
		b.Run(fmt.Sprint(count), func(b *testing.B) { benchmarkTools(b, text, "", count) })
	}
}

func BenchmarkSuites(b *testing.B) {
	const one = "{scenario: 'mute', toolName: 'mixer', arguments: {action: 'mute', track: `t${stamp}`}, expected: 'success'},\n"
	text := "import {runToolTests} from './runner.mjs';\nconst stamp = Date.now();\nrunToolTests('mixer', [\n" + strings.Repeat(one, 1500) + "]);"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if suites, err := Suites(project(text), "main.ts", SuiteOptions{Runner: "runToolTests"}); err != nil || len(suites) != 1 {
			b.Fatal(err)
		}
	}
}
