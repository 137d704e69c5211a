package contracts_test

import (
	"fmt"
	"testing"

	"audit/contracts"
)

func TestIncludes(t *testing.T) {
	const cpp = `
-- Private/Mixer.cpp --
#include "Mixer.h"
#include "dsp/gain.h"
#  include "Gain.h" // moved
#include "Mixr.h"
#include "CoreMinimal.h"
#include "Mixer.generated.h"
#include <vector>
// #include "Old.h"
#if 0
#if X
#endif
#include "Dead.h"
#else
#include "../../Outside.h"
#endif
-- Private/Dsp/Gain.h --
-- Public/Mixer.h --
`
	const typescript = `
-- src/a.ts --
import { b } from './b.js';
export * from "./Dsp";
import './styles.css?inline';
const c = require('../lib/c'), d = import(` + "`./${name}`" + `);
import type { T } from './types.js';
import x from 'package'; list.from('./no'); // import './no'
await import('./gone.js');
-- src/b.ts --
-- src/dsp.ts --
-- src/styles.css --
-- src/types.d.ts --
-- lib/c/index.js --
`
	runExamples(t, contracts.Options{}, []example{
		{"C++", `files: ["**"], includes: {roots: [Public], except: [CoreMinimal.h, "**/*.generated.h"]}`, cpp, wants(
			`Private/Mixer.cpp:2: "dsp/gain.h" matches no file beside this one or below the roots; did you mean "Dsp/Gain.h"?`,
			`Private/Mixer.cpp:3: "Gain.h" matches no file beside this one or below the roots; did you mean "Dsp/Gain.h"?`,
			`Private/Mixer.cpp:4: "Mixr.h" matches no file beside this one or below the roots; did you mean "Mixer.h"?`,
			"Private/Mixer.cpp:14")},
		{"only", `files: ["**"], includes: {only: [Mixer.h]}`, cpp, wants(`Private/Mixer.cpp:1: "Mixer.h" matches no file beside this one or below the roots; did you mean "../Public/Mixer.h"?`)},
		{"roots by glob", `files: ["**"], includes: {roots: ["P*"], only: [Mixer.h]}`, cpp, nil},
		{"a renamed root", `files: ["**"], includes: {roots: [Pubic]}`, cpp, wants(`error: did you mean "Public"?`)},
		{"TypeScript", `files: [src], includes: true`, typescript, wants(`src/a.ts:2: "./Dsp" matches no file; did you mean "./dsp"?`, "src/a.ts:7")},
		{"no such language", `files: ["*"], includes: {}`, "-- a.py --\nimport b\n", wants("error: no file whose imports audit can read")},
	})
}

func TestCyclesAndSymbols(t *testing.T) {
	runExamples(t, contracts.Options{}, []example{
		{"headers", `files: ["*"], includes: {cycles: true}`,
			"-- a.h --\n#include \"z.h\"\n#include \"b.h\"\n-- b.h --\n#include \"c.h\"\n-- c.h --\n#include \"a.h\"\n-- d.h --\n#include \"d.h\"\n#include \"a.h\"\n-- z.h --\n",
			wants("a.h:2: these files form a cycle: a.h -> b.h -> c.h -> a.h", "d.h:1: these files form a cycle: d.h -> d.h")},
		{"types load nothing", `files: ["*"], includes: {cycles: true}`,
			"-- a.ts --\nimport { b } from './b';\n-- b.ts --\nimport type { A } from './a';\nimport('./a');\n", nil},
		{"symbols", `files: ["*"], includes: {resolve: false, symbols: {FBus: Bus.h, FJson: Dom/Json.h}}`, `
-- Bus.h --
#include <Dom/Json.h>
struct FBus { FJson Settings; };
-- Track.h --
#include "Bus.h"
-- ahead.h --
struct FBus;
FBus* Find();
-- lucky.cpp --
FBusy a; // FBus
FBus b;
-- sound.cpp --
#include "Track.h"
FBus b; FJson c;
`, wants(`lucky.cpp:2: FBus is used, but none of this file's includes leads to "Bus.h"`)},
	})
}

func TestBoundaries(t *testing.T) {
	const files = `
-- tsconfig.json --
{"compilerOptions": {"paths": {"@ui/*": ["ui/*"]}}}
-- go.mod --
module example.com/mixer
-- dsp/a.ts --
import './b';
import '@ui/knob';
import '../shared/units';
import 'node:fs';
-- dsp/b.ts --
-- dsp/c.cpp --
#include "Widgets/Knob.h"
#include <thread>
-- dsp/d.go --
package dsp
import (
	"net/http"
	"example.com/mixer/ui"
)
-- shared/units.ts --
-- ui/knob.ts --
-- ui/Public/Widgets/Knob.h --
-- tools/e.rs --
`
	crossings := wants(`dsp/a.ts:2: "@ui/knob" leads to ui/knob.ts`, "dsp/c.cpp:1", "dsp/d.go:4")
	runExamples(t, contracts.Options{}, []example{
		{"deny", `files: [dsp], boundaries: {deny: [ui]}`, files, crossings},
		{"allow", `files: [dsp], boundaries: {allow: [shared]}`, files, crossings},
		{"allow nothing", `files: ["dsp/*.ts"], boundaries: {allow: []}`, files, wants("dsp/a.ts:2", "dsp/a.ts:3")},
		{"outside", `files: [dsp], boundaries: {deny-external: ["node:*", thread, net]}`, files, wants("dsp/a.ts:4", "dsp/c.cpp:2", "dsp/d.go:3")},
		{"a renamed folder", `files: [dsp], boundaries: {deny: [shard]}`, files, wants(`error: did you mean "shared"?`)},
		{"unknown imports", `files: [dsp, tools], boundaries: {deny: [ui]}`, files, wants("error: cannot read the imports of tools/e.rs")},
	})
}

func TestBoundariesOfDottedNames(t *testing.T) {
	const files = `
-- src/mixer/__init__.py --
-- src/mixer/dsp/__init__.py --
-- src/mixer/dsp/gain.py --
import json, os.path as p
from . import pan
from ..ui import (
    knob,  # import nothing
)
if p: import mixer.ui.json
"""import mixer.ui"""
from mixer.ui.knob import *
-- src/mixer/ui/__init__.py --
-- src/mixer/ui/json.py --
-- src/mixer/ui/knob.py --
-- src/mixer/dsp/Gain.cs --
using System.IO;
using Mixer.Ui;
using static Mixer.Ui.Knob;
using Mixer.Ui.Library;
namespace Mixer.Dsp { class Gain { void F() { using var file = Open(); } } }
-- src/mixer/ui/Controls.cs --
namespace Mixer.Ui; public record class Knob {}
-- src/mixer/dsp/Gain.java --
package mixer.dsp;
import mixer.ui.*;
import static mixer.ui.Knob.turn;
import java.util.List;
-- src/mixer/ui/Knob.java --
package mixer.ui; class Knob {}
`
	const dsp = "src/mixer/dsp/"
	crossings := wants(dsp+"Gain.cs:2", dsp+"Gain.cs:3", dsp+"Gain.java:2", dsp+"Gain.java:3",
		dsp+`gain.py:4: "..ui.knob" leads to src/mixer/ui/knob.py`, dsp+"gain.py:6", dsp+"gain.py:8")
	runExamples(t, contracts.Options{}, []example{
		{"deny", `files: [src/mixer/dsp], boundaries: {deny: [src/mixer/ui]}`, files, crossings},
		{"allow nothing", `files: [src/mixer/dsp], boundaries: {allow: []}`, files, crossings},
		{"outside", `files: [src/mixer/dsp], boundaries: {deny-external: [os, System.IO, "java.*"]}`, files, wants(dsp+"Gain.cs:1", dsp+"Gain.java:4", dsp+"gain.py:1")},
	})
}

func TestNodeAndTypeScriptSpellings(t *testing.T) {
	const cycle = "-- a.ts --\nimport { Bus } from './b.js';\nexport const a = %s;\n-- b.ts --\nimport { a } from './a.js';\nexport class Bus { gain = a }\n"
	runExamples(t, contracts.Options{}, []example{
		{"a bare builtin", `files: [a.ts], boundaries: {deny-external: ["node:fs"]}`, "-- a.ts --\nimport 'fs/promises';\nimport 'fsevents';", []string{"a.ts:1"}},
		{"a prefixed builtin", `files: [a.ts], boundaries: {deny-external: [fs, test]}`, "-- a.ts --\nimport 'node:fs';\nimport 'node:test';", []string{"a.ts:1"}},
		{"a class as a type", `files: ["*.ts"], includes: {cycles: true}`, fmt.Sprintf(cycle, "[] as Bus[]"), nil},
		{"a class as a value", `files: ["*.ts"], includes: {cycles: true}`, fmt.Sprintf(cycle, "new Bus()"), []string{"a.ts:1: these files form a cycle"}},
		{"a backspace", `files: [a.ts], forbid: [{literal: x, not-followed-by: {regex: "y\b"}}]`, "-- a.ts --", []string{"error: single quotes"}},
		{"a line end", `files: [a.ts], forbid: [{regex: "x\n"}]`, "-- a.ts --\nx\n", []string{"a.ts:1"}},
	})
}
