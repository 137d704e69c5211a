package contracts_test

import (
	"testing"

	"audit/contracts"
)

func TestPlaces(t *testing.T) {
	const routes = `-- desk.ts --
function handleMixer() { on('mute'); on('solo'); }
function handleTapeDeck() { on('play'); }
function help() { on('ask'); }
-- list.md --
## mixer
- mute
- play
## tape_deck
- play
## lights
- dim
- flash
`
	const listed = `{name: the list, file: list.md, regex: '^- (\w+)'`
	runExamples(t, contracts.Options{}, []example{
		{"within and a name", `agree: {relation: subset, places: [{file: desk.ts, regex: '\bon..(\w+)', within: {function: {regex: ^handle}}}, ` + listed + `}]}`,
			routes, []string{`desk.ts:1: "solo" is missing from the list`}},
		{"a scope that is gone", `agree: {relation: subset, places: [{file: desk.ts, regex: on, within: {function: handleMixr}}, ` + listed + `}]}`,
			routes, []string{`error: did you mean "handleMixer"`}},
		{"a scope that cannot be parsed", `agree: {relation: subset, places: [` + listed + `}, {file: a.ts, regex: on, within: {function: f}}]}`,
			routes + "-- a.ts --\nfunction f() { if (on {", []string{"a.ts:1: cannot check"}},
		{"per tool", `agree: {relation: same-set, per: tool, places: [` + listed + `, group: '^## (\w+)'},
			{name: the code, file: desk.ts, regex: '\bon..(\w+)', group: 'function handle(\w+)', within: {function: {regex: ^handle}}}]}`,
			routes, []string{`desk.ts:1: "solo" of tool "Mixer" is missing from the list`, `list.md:3: "play" of tool "mixer" is missing from the code`, `list.md:6: tool "lights" is missing from the code`}},
		{"equal per action, by path", `agree: {per: action, places: [{files: [a, b], regex: '\d+', group: {regex: '(\w+)\.txt', of: path}}]}`,
			"-- a/mute.txt --\n1\n-- a/solo.txt --\n2\n-- b/mute.txt --\n1\n-- b/solo.txt --\n3", []string{`b/solo.txt:1: "3" of action "solo" differs from "2"`}},
		{"per needs a group", `agree: {per: tool, places: [` + listed + `}]}`, routes, []string{"error: needs a `group`"}},
		{"a group that captures nothing", `agree: {per: tool, places: [{files: ['*.md'], regex: '^- (\w+)', group: '^### (\w+)'}]}`, routes, []string{"error: captures no name"}},
		{"file names", `agree: {relation: same-set, ignore-style: true, places: [{file: list.md, regex: '^## (\w+)'}, {files: [tests], names: files}]}`,
			routes + "-- tests/mixer.test.ts --\n-- tests/tape-deck.test.ts --\n-- tests/fog.test.ts --", []string{`list.md:6: "lights" is missing from tests`, `tests/fog.test.ts:1: "fog" is missing`}},
	})
}

func TestWhenPerFunction(t *testing.T) {
	const file = "-- a.cpp --\nvoid Safe() { Check(); Write(); }\nvoid Rash() { Write(); }\nvoid Idle() {}\n"
	runExamples(t, contracts.Options{}, []example{
		{"each function", `files: [a.cpp], within: {when: Write(}, order: [Check(, Write(]`, file, []string{`a.cpp:2: "Check(" is missing from function Rash`}},
		{"named functions", `files: [a.cpp], within: {function: [Safe, Idle], when: Write(}, require: Check(`, file, nil},
		{"none", `files: [a.cpp], within: {when: Erase(}, require: Check(`, file, []string{"error: no scope of contract"}},
		{"unparsed", `files: [a.cpp], within: {when: Write(}, require: Check(`, "-- a.cpp --\nvoid Rash() { if (x) { Write();", []string{"a.cpp:1: cannot check"}},
	})
}

func TestLinks(t *testing.T) {
	const project = "-- src/Gain.ts --\n-- docs/a b.md --\n# Set-up, `fast`\n## Use\n## Use\n"
	runExamples(t, contracts.Options{}, []example{
		{"markdown", `files: [docs/x.md], links: {except: dist}`, project + "-- docs/x.md --\n" +
			"[a](a%20b.md#set-up--fast) [b](<a b.md#use-1> \"t\") [c](/src) [d](https://example.com/x) `[e](code)` [f](../dist/x.js) [g](#top)\n" +
			"```\n[h](fenced)\n```\n[i](../src/gain.ts)\n<img alt=x src=\"logo.png\">\n[j]: a%20b.md#us\n",
			[]string{`docs/x.md:5: "../src/gain.ts" does not exist; did you mean "src/Gain.ts"?`, `docs/x.md:6: "logo.png" does not exist`, "docs/x.md:7: docs/a b.md has no heading for #us"}},
		{"paths", `files: [docs/x.md], links: {regex: '<(\S+)>', roots: src}`, project + "-- docs/x.md --\n<src/*.ts> <Gain.ts> <x.md> <src/>\n<src/*.py>", []string{`docs/x.md:2: "src/*.py" does not exist`}},
		{"json", `files: [p.json], links: {json: files}`, project + "-- p.json --\n{\"files\": [\"src\", \"lib\"]}", []string{`p.json:1: "lib" does not exist`}},
		{"outside the root", `files: [x.md], links: true`, "-- x.md --\n[a](../b.md)", []string{"x.md:1: cannot check"}},
		{"none", `files: [src], links: true`, project, []string{"error: name no path or link"}},
	})
}
