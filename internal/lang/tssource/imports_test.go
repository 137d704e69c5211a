package tssource

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"audit/internal/source"
)

func describeImport(i Import) string {
	text := [...]string{Static: "import", Require: "require", Dynamic: "dynamic"}[i.Kind]
	if i.IsExport {
		text = "export"
	}
	if i.IsTypeOnly {
		text += " type"
	}
	if i.IsBare {
		text += " bare"
	}
	return fmt.Sprint(text, " ", i.At.Text(), " ", i.Names)
}

func TestImports(t *testing.T) {
	for text, want := range map[string]string{
		`import a, * as b from "m"`:                             "import m [a b]",
		`import{a as b,type C,type D as E,type}from'm'`:         "import m [b type]",
		"import /* 'x' */ {\n  'a-b' as c, // }\n}\nfrom 'm'":   "import m [c]",
		`import type { A } from 'm'; import 'n'`:                "import type m [A]; import bare n []",
		`import type from 'm'; import type from from 'n'`:       "import m [type]; import type n [from]",
		`import type, { a } from 'm' with { type: 'json' }`:     "import m [type a]",
		`import defer * as a from 'm'`:                          "import m [a]",
		`import a = require('m'); import type B = require('n')`: "require m [a]; require type n [B]",
		`export * from 'm'; export type * as t from 'n'`:        "export m [*]; export type n [t]",
		`export { a as default, type B } from 'm'`:              "export m [default]",
		"f(...require('m'), await import(`n`, {}))":             "require m []; dynamic n []",
		`let a: typeof import('m')`:                             "dynamic type m []",
		"import(`m${a}`); require('m' + a); import(a)":          "",
		`a.require('m'); a.import('m'); report('m')`:            "",
		"// import 'm'\n\"import 'm'\"; /import 'm'/":           "",
		`export { a }; from('m'); export const from = 'm'`:      "",
		`const a = <p>import a from 'm'</p>; import`:            "",
	} {
		var got []string
		for _, i := range Imports(&source.File{Path: "a.tsx", Text: text}) {
			got = append(got, describeImport(i))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestIsErased(t *testing.T) {
	resolver := NewResolver(source.Wrap(fstest.MapFS{
		"base.json":              {Data: []byte(`{"compilerOptions": {"verbatimModuleSyntax": true}}`)},
		"verbatim/tsconfig.json": {Data: []byte(`{"extends": "../base.json"}`)},
		"metadata/tsconfig.json": {Data: []byte(`{"compilerOptions": {"emitDecoratorMetadata": true}}`)},
	}))
	for _, test := range []struct {
		name, text string
		want       bool
	}{
		{"a.ts", `import { type A } from 'm'`, true},
		{"a.ts", `import { A, b } from 'm'; let c: A = d as typeof b; export type { A }`, true},
		{"a.ts", `import * as m from 'm'; class C implements m.I {}`, true},
		{"a.ts", `export { type A } from 'm'`, true},
		{"a.d.ts", `export * from 'm'`, true},
		{"a.ts", `import { A } from 'm'; class C extends A {}`, false},
		{"a.ts", `import { a } from 'm'; export { a }`, false},
		{"a.ts", `import { a } from 'm'; f({ a })`, false},
		{"a.ts", `import 'm'`, false},
		{"a.ts", `export * from 'm'`, false},
		{"a.js", `import { a } from 'm'`, false},
		{"verbatim/a.ts", `import { type A } from 'm'`, false},
		{"verbatim/a.ts", `import type { A } from 'm'`, true},
		{"metadata/a.ts", `import { A } from 'm'; @d class C { constructor(a: A) {} }`, false},
	} {
		if got := resolver.IsErased(Imports(&source.File{Path: test.name, Text: test.text})[0]); got != test.want {
			t.Errorf("%s in %s: got %v", test.text, test.name, got)
		}
	}
}

func FuzzImports(f *testing.F) {
	f.Add("import a, {type b as c} from 'm'; export * from `n`; require(\"")
	f.Fuzz(func(t *testing.T, text string) {
		for _, i := range Imports(&source.File{Path: "a.tsx", Text: text}) {
			if i.At.Start < 1 || text[i.At.Start-1] != text[i.At.End] {
				t.Errorf("%q is not between quotes", i.Specifier)
			}
		}
	})
}
