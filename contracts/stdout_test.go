package contracts_test

import (
	"testing"

	"audit/contracts"
)

func TestCleanStdoutInScripts(t *testing.T) {
	const contract = `files: [main.ts], clean-stdout: true`
	var examples []example
	for code, want := range map[string]string{
		"console.info(1)":                             "console.info writes",
		"globalThis.console?.['table'](1)":            "console.table writes",
		"const { debug: say } = console":              "console.debug writes",
		"run().catch(console.log)":                    "console.log writes",
		"console[level](1)":                           "console[...] writes",
		"process.stdout.write('x')":                   "process.stdout.write writes",
		"logs.pipe(process.stdout)":                   "this use of process.stdout",
		"fs.writeSync(1, 'x')":                        "writeSync on descriptor 1",
		"spawn('ls', { stdio: 'inherit' })":           "a child process",
		"const log = pino({ level: 'info' })":         "pino with no destination",
		"new winston.transports.Console()":            "winston's Console",
		"await import(`./tools/${name}.js`)":          "cannot check",
		"import './generated.js'":                     "cannot check",
		"if (mode !== 'http') console.log(1)":         "console.log writes",
		"function helper() { console.log(1) }":        "console.log writes",
		"console.log(1); console.log = console.error": "console.log writes",
		"function f() { const old = console.log; console.log = quiet; console.log = old }": "console.log writes",
		"if (mode === 'http') {} else console.log(1)":                                      "console.log writes",
		"if (mode === 'http' || process.env.DEBUG) console.log(1)":                         "console.log writes",
		"if (args.indexOf('--help') === -1) console.log(1)":                                "console.log writes",
		"if (mode === 'stdio' && quiet) {} else console.log(1)":                            "console.log writes",
		"if (url.protocol === 'https:') console.log(1)":                                    "console.log writes",

		"console.error('console.log(1)'); // console.log(1)":                                "",
		"new StdioServerTransport(process.stdin, process.stdout)":                           "",
		"pino({}, pino.destination(2))":                                                     "",
		"console.log = console.error; console.log(1)":                                       "",
		"function f() { console.info(1) }; for (const m of all) console[m] = err":           "",
		"const console = new Console(process.stderr); console.log(1)":                       "",
		"if (args.includes('--help')) { console.log(usage) }":                               "",
		"if (mode === 'stdio') serve(); else console.log(1)":                                "",
		"switch (mode) { case 'sse': await import('./loud.js') }":                           "",
		"const cmd = process.argv[2]; if (cmd === 'setup') import('./loud.js')":             "",
		"const cmd = process.argv[2]; if (cmd === 'serve') console.log(1)":                  "console.log writes",
		"function call(cmd) { if (cmd === 'setup') console.log(1) }":                        "console.log writes",
		"switch (mode) { case 'stdio': serve(); break; default: console.log(1) }":           "",
		"switch (mode) { case 'stdio': default: console.log(1) }":                           "console.log writes",
		"function tell() { console.log(1) }; if (args.includes('--help')) tell()":           "",
		"function tell() { console.log(1) }; if (args.includes('--help')) tell(); tell()":   "console.log writes",
		"if (wizard) { await import('./loud.js'); process.exit(0) }":                        "",
		"if (!key) { console.log(1); process.exit(1) }":                                     "console.log writes",
		"cli.command('serve').action(go); cli.command('list').action(() => console.log(1))": "",
		"if (!(mode === 'stdio' || quiet)) console.log(1)":                                  "",
		"if (args.indexOf('--help') !== -1) console.log(1)":                                 "",
		"function start() { if (mode === 'stdio') { return serve() }; console.log(1) }":     "",
		"if (arg === '--version' || arg === '-v') console.log(1)":                           "",
		"if (arg === '-v') console.log(1)":                                                  "console.log writes",
		"if (showVersion) console.log(1)":                                                   "",
		"if (version) console.log(1)":                                                       "console.log writes",
		"app.listen(80, () => console.log(1))":                                              "",
		"import type { A } from './loud.js'":                                                "",
		"import { A } from './loud.js'; let a: A":                                           "",
	} {
		e := example{code, contract, "-- main.ts --\n" + code + "\n-- loud.ts --\nconsole.log(1)", nil}
		if want != "" {
			e.want = []string{"main.ts:1: " + want}
		}
		examples = append(examples, e)
	}
	runExamples(t, contracts.Options{}, append(examples,
		example{"imports are followed", contract, "-- main.ts --\nimport './a.js'\n-- a.ts --\nconst f = () => import('./b.js')\n-- b.ts --\nconsole.log(1)\n-- unused.ts --\nconsole.log(1)", []string{"b.ts:1"}},
		example{"an import runs before a redirect", contract, "-- main.ts --\nconsole.log = console.error; import './a.js'\n-- a.ts --\nconsole.log(1)\nexport function f() { console.log(2) }", []string{"a.ts:1"}},
		example{"a module of another subcommand", contract, "-- main.ts --\nimport { setUp } from './a.js'\nif (process.argv[2] === 'setup') setUp()\n-- a.ts --\nconsole.log(1)\nexport function setUp() { console.log(2) }", []string{"a.ts:1"}},
		example{"a computed import", contract, "-- main.ts --\nimport(`./tools/${name}.js`)\n-- tools/a.ts --\nconsole.log(1)", []string{"tools/a.ts:1"}},
		example{"two packages", `files: ["*/main.ts"], clean-stdout: true`, "-- a/package.json --\n{}\n-- a/main.ts --\nconsole.log = console.error\n-- b/main.ts --\nfunction f() { console.log(1) }", []string{"b/main.ts:1"}},
		example{"another language", `files: [a.go], clean-stdout: true`, "-- a.go --", []string{"error: cannot tell what a.go writes"}},
	))
}

func TestCleanStdoutInPython(t *testing.T) {
	runExamples(t, contracts.Options{}, []example{{"a package", `files: [main.py], clean-stdout: true`, `-- main.py --
import sys
from desk.mixer import gain
print("a", file=sys.stderr)
logging.basicConfig(stream=sys.stdout)
sys.stdout.flush()
if transport == "sse":
    print("b")
with contextlib.redirect_stdout(sys.stderr):
    print("c")
if __name__ == "__main__":
    print("d", file=sys.stdout)
-- desk/__init__.py --
sys.stdout.buffer.write(b"e")
-- desk/mixer.py --
def gain():
    print("f")
if __name__ == "__main__":
    from . import demo
    main()
def main():
    print("g")
-- desk/demo.py --
print("h")
`, []string{"desk/__init__.py:1: sys.stdout.buffer.write", "desk/mixer.py:2: print writes", "main.py:4: logging.basicConfig", "main.py:11: print"}}})
}

func TestCleanStdoutPassesOverExportsThatNothingLoadedTakes(t *testing.T) {
	const loud = "\n-- loud.ts --\nexport const RED = 1\nexport const say = () => console.log(1)\n-- other.ts --\nimport { say as tell } from './loud.js'; tell()"
	var examples []example
	for code, isTaken := range map[string]bool{
		"import { RED } from './loud.js'; use(RED)":                      false,
		"import { say } from './loud.js'; say()":                         true,
		"import * as all from './loud.js'; use(all)":                     true,
		"use(await import('./loud.js'))":                                 true,
		"import { RED } from './loud.js'; import './other.js'; use(RED)": true,
	} {
		e := example{code, `files: [main.ts], clean-stdout: true`, "-- main.ts --\n" + code + loud, nil}
		if isTaken {
			e.want = []string{"loud.ts:2: console.log writes"}
		}
		examples = append(examples, e)
	}
	runExamples(t, contracts.Options{}, examples)
}

func TestCleanStdoutFollowsALiteralImportModule(t *testing.T) {
	runExamples(t, contracts.Options{}, []example{{
		"import_module", `files: [main.py], clean-stdout: true`,
		"-- main.py --\ntry:\n    import_module('loud')\n    import_module('numpy')\nexcept KeyboardInterrupt:\n    print('bye')\n-- loud.py --\nprint(1)",
		[]string{"loud.py:1: print writes"},
	}})
}
