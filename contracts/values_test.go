package contracts_test

import (
	"testing"

	"audit/contracts"
	"audit/extract"
)

func TestAgree(t *testing.T) {
	const versions = `
-- package.json --
{"version": "1.10", "scripts": {"a.b": "1.10"}, "mods": [{"v": 1.10}, {"v": "2"}]}
-- Mixer.uplugin --
{"VersionName": "1.9"}
-- chart.yaml --
app: {version: 1.10}
`
	const commands = "-- a.ts --\nsend('mute');\nsend('pan');\nsend('pan');\n// send('old')\n-- b.cpp --\nOn(\"Mute\");\nOn(\"solo\");\n"
	const sent, handled = `{files: a.ts, regex: 'send\(.(\w+)'}`, `{files: b.cpp, regex: 'On\("(\w+)'}`
	runExamples(t, contracts.Options{}, []example{
		{"unequal", `agree: [{file: package.json, json: version}, {file: Mixer.uplugin, json: $.VersionName}]`, versions, wants(`Mixer.uplugin:1: "1.9" differs from "1.10"`)},
		{"paths", `files: [package.json], agree: [{json: 'scripts["a.b"]'}, {json: "mods[0].v"}, {file: chart.yaml, json: /app/version}]`, versions, nil},
		{"every item", `files: [package.json], agree: [{json: "mods[*].v"}]`, versions, wants(`package.json:1: "2" differs`)},
		{"a renamed key", `files: [package.json, Mixer.uplugin], agree: [{json: version}]`, versions, wants("error: captures nothing in Mixer.uplugin")},
		{"a single value", `files: [package.json], agree: [{json: version}]`, versions, wants("error: only one value")},
		{"a broken path", `files: [package.json], agree: [{json: "a[b"}]`, versions, wants("error: cannot read the JSON path")},
		{"subset", `ignore-case: true, agree: {relation: subset, places: [` + sent + `, ` + handled + `]}`, commands, wants(`a.ts:2: "pan" is missing from b.cpp`)},
		{"same set", `agree: {relation: same-set, places: [` + sent + `, ` + handled + `]}`, commands, wants("a.ts:1", "a.ts:2", "b.cpp:1", "b.cpp:2")},
		{"an empty subset", `agree: {relation: subset, places: [{files: a.ts, regex: 'post\((\w+)'}, ` + handled + `]}`, commands, wants("error: captures nothing in a.ts")},
	})
}

func TestAgreeWithASurface(t *testing.T) {
	const docs = "-- docs.md --\n- mixer\n- mute\n- pan\n"
	surfaceOf := func(tools string) contracts.Options {
		return contracts.Options{Surface: func(name string) (*extract.Surface, error) {
			project := projectOf("-- tools.ts --\nimport { more } from 'elsewhere';\nexport const tools = [" + tools + "];\n")
			return extract.Read(project, extract.Spec{Name: name, Language: "typescript", Files: []string{"tools.ts"}, Export: "tools"})
		}}
	}
	contract := func(names string) string {
		return `agree: {relation: same-set, places: [{surface: s, names: ` + names + `}, {file: docs.md, regex: '^- (\w+)'}]}}` +
			"\nsurfaces: {s: {language: typescript, files: [tools.ts]}"
	}
	mixer := func(schema string) string { return "{name: 'mixer', inputSchema: " + schema + "}" }
	withActions := func(list string) string {
		return mixer("{type: 'object', properties: {action: {enum: [" + list + "]}}}")
	}
	runExamples(t, surfaceOf(withActions("'mute', 'solo'")), []example{
		{"actions", contract("actions"), docs, wants(`docs.md:1: "mixer" is missing from the actions of s`, "docs.md:3", `tools.ts:2: "solo" is missing from docs.md`)},
		{"tools", contract("tools"), docs, wants("docs.md:2", "docs.md:3")},
	})
	for name, tools := range map[string]string{
		"unknown actions": withActions("'mute', ...more"),
		"unknown tools":   withActions("'mute'") + ", ...more",
		"unknown schema":  mixer("more"),
	} {
		runExamples(t, surfaceOf(tools), []example{{name, contract("actions"), docs, wants(`tools.ts:2: cannot check contract "c" here`)}})
	}
}

func TestUnique(t *testing.T) {
	const files = "-- a.cpp --\nstatic int Clamp(int);\nstatic int Clamp(float);\n-- b.cpp --\n// static int Pan(\nstatic int Clamp(int);\nstatic int Pan();\n"
	runExamples(t, contracts.Options{}, []example{
		{"anywhere", `files: ["*"], unique: 'static \w+ (\w+)\('`, files, wants(`a.cpp:2: "Clamp" may occur only once`, "b.cpp:2")},
		{"overloads", `files: ["*"], unique: {regex: 'static \w+ (\w+)\(', allow-same-file: true}`, files, wants("b.cpp:2")},
		{"JSON", `files: ["*"], unique: {json: id}`, "-- a.json --\n{\"id\": 7}\n-- b.json --\n{\"id\": 7}\n", wants("b.json:1")},
		{"nothing captured", `files: ["*"], unique: 'inline (\w+)'`, files, wants("error: captures nothing")},
	})
}
