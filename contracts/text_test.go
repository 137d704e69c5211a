package contracts_test

import (
	"testing"

	"audit/contracts"
)

func TestMaxLines(t *testing.T) {
	const file = "-- a.cpp --\n#pragma once\n\n// one\n/* two\n   three */\nint a; // four\nauto b = R\"(\n// five\n)\";\n"
	runExamples(t, contracts.Options{}, []example{
		{"code", `files: [a.cpp], max-lines: 4`, file, wants("a.cpp:1: the file has 5 lines of code, over the limit of 4")},
		{"at the limit", `files: [a.cpp], max-lines: {limit: 5}`, file, nil},
		{"all", `files: [a.cpp], max-lines: {limit: 8, count: all}`, file, wants("a.cpp:1: the file has 9 lines,")},
		{"all, at the limit", `files: [a.cpp], max-lines: {limit: 9, count: all}`, file, nil},
		{"pure", `files: [a.cpp], max-lines: {limit: 1, count: pure}`, file, wants("a.cpp:1: the file has 5 pure lines")},
		{"per function", `files: [a.ts], max-lines: {limit: 2, per: function}`,
			"-- a.ts --\nconst mute = () => {\n  a();\n};\nfunction solo() {\n  // b\n}\non('x', () => {\n  each(() => {\n    c();\n  });\n});\n",
			wants("a.ts:1: function mute has 3", "a.ts:7: this function has 5")},
		{"per function, with no grammar", `files: [a.rs], max-lines: {limit: 0, per: function}`, "-- a.rs --\nfn a() {}\n", wants("error: audit parses only")},
	})
}

func TestForbid(t *testing.T) {
	const file = "-- a.cpp --\n// Sleep(1)\nLog(\"Sleep(2)\");\nSleep(3); Sleep(4);\nSleep /* why */\n  (5);\n"
	const calls = "-- a.ts --\nSafeSave();\nSave(true);\nSave.x;\nSave (false);\n"
	runExamples(t, contracts.Options{}, []example{
		{"the default view", `files: [a.cpp], forbid: "Sleep("`, file, wants("a.cpp:2", "a.cpp:3", "a.cpp:3")},
		{"raw", `files: [a.cpp], view: raw, forbid: ["Sleep("]`, file, wants("a.cpp:1", "a.cpp:2", "a.cpp:3", "a.cpp:3")},
		{"code, across lines", `files: [a.cpp], view: code, forbid: [{regex: 'Sleep\s*\('}]`, file, wants("a.cpp:3", "a.cpp:3", `a.cpp:4: "Sleep (" is forbidden`)},
		{"on the line of the code", `files: [a.cpp], forbid: [{regex: '^\s*Log'}]`, file, wants("a.cpp:2")},
		{"a comment is no white space", `files: [a.h], forbid: [{regex: ' +$'}]`, "-- a.h --\nint a; // b\nint c; \n", wants("a.h:2")},
		{"ignore-case", `files: [a.cpp], forbid: [{literal: LOG, ignore-case: true}, log]`, file, wants("a.cpp:2")},
		{"ignore-case for all", `files: [a.cpp], ignore-case: true, forbid: [log, {literal: LOG, ignore-case: false}]`, file, wants("a.cpp:2")},
		{"prose is raw", `files: [a.md], view: code, forbid: [x]`, "-- a.md --\n// \"x\"\n", wants("a.md:1")},
		{"guards", `files: [a.ts], forbid: [{literal: Save, not-preceded-by: Safe, not-followed-by: ["(true", .]}]`, calls, wants("a.ts:4")},
		{"guards beside a regex", `files: [a.ts], forbid: [{regex: '\bSave', not-followed-by: ['\s*\(f', .]}]`, calls, wants("a.ts:2")},
		{"a literal guard beside a regex", `files: [a.ts], forbid: [{regex: '\bSave', not-followed-by: {literal: "(true"}}]`, calls, wants("a.ts:3", "a.ts:4")},
		{"when", `files: ["*"], when: Audio, forbid: [new]`, "-- a.h --\nAudio new\n-- b.h --\nnew // Audio\n", wants("a.h:1")},
	})
}

func TestRequire(t *testing.T) {
	const files = "-- a.h --\nGuard\nGuard\nGuard\n-- b.h --\n// Guard\n"
	runExamples(t, contracts.Options{}, []example{
		{"in each", `files: ["*"], require: [Guard]`, files, wants(`b.h:1: "Guard" is missing from the file`)},
		{"in any", `files: ["*"], require: [{literal: Guard, in: any}]`, files, nil},
		{"in none", `files: ["*"], require: [{literal: Lock, in: any}]`, files, wants(`.auditrc.yaml:2: "Lock" is missing from the contract's 2 files`)},
		{"min", `files: [a.h], require: [{regex: G\w+, min: 4}]`, files, wants(`a.h:1: /G\w+/ occurs 3 times in the file, but must occur at least 4`)},
		{"max", `files: ["*"], require: [{literal: Guard, min: 0, max: 2}]`, files, wants("a.h:3")},
		{"max in all", `files: ["*"], view: raw, require: [{literal: Guard, max: 3, in: any}]`, files, wants("b.h:1")},
		{"no count fits", `files: ["*"], require: [{literal: Guard, min: 3, max: 2}]`, files, wants("error: no count is")},
	})
}

func TestOrder(t *testing.T) {
	const file = "-- a.cpp --\nWrite();\nCheck();\nWrite();\nClose();\n"
	runExamples(t, contracts.Options{}, []example{
		{"kept", `files: [a.cpp], order: [Check, Close]`, file, nil},
		{"a later one excuses no early one", `files: [a.cpp], order: [Check, Write]`, file, wants(`a.cpp:1: "Write" must come after "Check"`)},
		{"a repeated step", `files: [a.cpp], order: [Write, Check, Write]`, file, nil},
		{"a missing step", `files: [a.cpp], order: [Open, Check]`, file, wants(`a.cpp:1: "Open" is missing`)},
	})
}

func TestNames(t *testing.T) {
	const files = "-- my_src/MixerCommon/Bus.h --\n-- my_src/dsp/GainPart2.cpp --\n-- my_src/dsp/low-pass.test.ts --\n"
	runExamples(t, contracts.Options{}, []example{
		{"forbid", `files: [my_src], names: {forbid: [Common, _, {regex: 'Part\d'}]}`, files,
			wants(`my_src/MixerCommon:1: the folder name "MixerCommon" must not hold "Common"`, "my_src/dsp/GainPart2.cpp:1")},
		{"require", `files: [my_src], names: {require: [{regex: '\.(h|cpp)$'}]}`, files, wants("my_src/dsp/low-pass.test.ts:1")},
		{"case of files", `files: [my_src], names: {case: kebab-case}`, files, wants("my_src/MixerCommon/Bus.h:1", "my_src/dsp/GainPart2.cpp:1")},
		{"either case", `files: [my_src], names: {case: [PascalCase, kebab-case]}`, files, nil},
		{"case of folders", `files: ["my_src/**"], names: {case: PascalCase, of: folders}`, files, wants("my_src/dsp:1")},
	})
}

func TestLayout(t *testing.T) {
	const files = "-- README.md --\n-- src/Module.cpp --\n-- src/Stray.cpp --\n-- src/dsp/a.h --\n-- src/dsp/b.h --\n-- src/dsp/c.bak --\n"
	runExamples(t, contracts.Options{}, []example{
		{"require", `layout: {require: [README.md, src/dsp, LICENSE]}`, files, wants(`.auditrc.yaml:2: "LICENSE" must exist`)},
		{"forbid", `layout: {forbid: ["**/*.bak", old]}`, files, wants("src/dsp/c.bak:1")},
		{"loose files", `files: [src], layout: {no-loose-files: {in: src, except: [Module.cpp]}}`, files, wants("src/Stray.cpp:1")},
		{"loose files in the root", `layout: {no-loose-files: .}`, files, wants("README.md:1")},
		{"a renamed folder", `layout: {no-loose-files: srcs}`, files, wants(`error: did you mean "src"?`)},
		{"max-files", `files: [src], layout: {max-files: 2}`, files, wants("src/dsp:1: the folder has 3 files, over the limit of 2")},
		{"max-files counts its own", `files: ["**/*.h"], layout: {max-files: 2}`, files, nil},
	})
}
