package discover

import (
	"regexp"
	"strings"
	"testing"

	"audit/internal/source"
)

const runnerFile = "\n-- runner.mjs --\nthrow new Error('loaded'); export async function runToolTests(name, cases) {}"

func capture(text string, options SuiteOptions) string {
	options.Runner = "runToolTests"
	suites, err := Suites(project("-- a.mjs --\n"+text+runnerFile), "a.mjs", options)
	if err != nil {
		return err.Error()
	}
	var shown []string
	for _, suite := range suites {
		shown = append(shown, show(suite.Name)+" "+show(suite.Cases))
	}
	return strings.Join(shown, "; ")
}

func TestSuites(t *testing.T) {
	const imported = "import {runToolTests} from './runner.mjs';\n"
	for text, want := range map[string]string{
		"#!/usr/bin/env node\n" + imported + "runToolTests('mix', [{arguments: {name: `t${Date.now()}`}}])":          "mix [{arguments:{name:?}}]",
		imported + "for (const n of ['a', 'b']) await runToolTests(n, [n]); process.exit(0)":                         "a [a]; b [b]",
		imported + "if (process.env.ALL) runToolTests('a', [])":                                                      "a []?",
		imported + "runToolTests('a', [Array.isArray(globalThis.__capturedToolSuites)])":                             "a [true]",
		"import {runToolTests as run} from './runner.mjs'; run('a', [1])":                                            "a [1]",
		"import * as runner from './runner.mjs'; runner.runToolTests('a', [1])":                                      "a [1]",
		"const {runToolTests} = require('./runner.mjs'); runToolTests('a', [1])":                                     "a [1]",
		"const {runToolTests} = await import('a-package'); runToolTests('a', [1])":                                   "a [1]",
		imported + "async function main() { probe(); runToolTests('a', []); process.exit(0) }\nawait main().then(f)": "a []",
		imported + "export const helper = 1":                                                                         "",
		imported + "each(SUITES, runToolTests)":                                                                      "? ?",
		imported + "function main() { for (;;); runToolTests('a', []) }\nmain()":                                     "? ?",
		imported + "const cases = undefined;\nrunToolTests('a', cases.all)":                                          "a.mjs:3:25: the suite a.mjs",
		imported + "async function main() { throw new Error('no'); runToolTests('a', []) }\nmain()":                  "a.mjs:2:25: the suite a.mjs",
	} {
		if got, _, _ := strings.Cut(capture(text, SuiteOptions{}), " cannot be loaded"); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestRealSuite(t *testing.T) {
	t.Setenv("MIXER_BUS", "aux")
	var writes []string
	got := capture(`import {runToolTests} from './runner.mjs';
import fs from 'node:fs'; import {writeFile} from 'node:fs/promises'; import path from 'path'; import {randomUUID} from 'node:crypto';
const file = path.join(process.cwd(), 'tmp', 'take.wav');
if (!fs.existsSync(file)) fs.mkdirSync(path.dirname(file), {recursive: true});
await writeFile(file, Buffer.from('00', 'hex'));
runToolTests('a', [file, process.env.MIXER_BUS, process.env.MIXER_UNSET ?? 'none', Date.now(), randomUUID(), Math.random().toString(36).slice(2, 6)]);`,
		SuiteOptions{Real: true, Root: "/studio", OnWrite: func(at source.Span, call string) {
			writes = append(writes, at.Position().String()+" "+call)
		}})
	if want := `^a \[/studio/tmp/take.wav aux none \d{13} [-0-9a-f]{36} \w{4}]$`; !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("got %s", got)
	}
	if got, want := strings.Join(writes, ", "), "a.mjs:4:30 fs.mkdirSync, a.mjs:5:7 fs.writeFile"; got != want {
		t.Errorf("got the writes %s, want %s", got, want)
	}
}
