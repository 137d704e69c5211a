package discover

import (
	"testing"

	"audit/extract/internal/eval/value"
)

// checkResults compares the variable "result" of each project with a value as show spells it.
func checkResults(t *testing.T, tests [][2]string) {
	t.Helper()
	for _, test := range tests {
		if got := show(value.Export(evaluate(project(test[0]), "main.ts"))); got != test[1] {
			t.Errorf("%s\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestTypeScriptSyntax(t *testing.T) {
	checkResults(t, [][2]string{
		{"enum Bus { Main, Aux = 5, Cue, Name = 'x' }; const result = [Bus.Cue, Bus[5], Bus.Name, Object.keys(Bus).length]", "[6 Aux x 7]"},
		{"namespace Mix.Eq { export const bands = 3; const own = 1 }; const result = Mix.Eq", "{bands:3}"},
		{"const result = [<number>1, 2 as const, 3 satisfies number, [4][0]!]", "[1 2 3 4]"},
		{"function f(this: void, a?: number, {b = 2}: {b?: number} = {}): string; function f(a = 1, {b = 2} = {}) { return a + b }; const result = f()", "3"},
		{`abstract class A { constructor(protected readonly gain: number) {} abstract pan: number; static all = 'a'; static { this.all += 'b' } }
		  class B extends A { #mute = true; pan = this.gain * 2; get state() { return [this.pan, this.#mute, B.all] } }
		  const b = new B(2), result = [b.state, b, b instanceof A]`, "[[4 true ab] {gain:2 pan:4} true]"},
		{"const result = []; const tag = (name) => (cls, key) => { result.push(name + (key ?? '')) }; @tag('c') class A { @tag('m') go() {} }", "[mgo c]"},
		{"using a = {x: 1}; const result = a.x", "1"},
		{`const result = ['a\x41\u{1F3B5}\ud83c\udfb5'.length, 1_000, 0x10, String.raw` + "`a\\n${1}`" + `, "it's".replace(/'/, '"')]`,
			`[6 1000 16 a\n1 it"s]`},
		{"const result = {constructor: 1, ['__proto__']: 2, get name() { return 3 }, 2: 0, type: 4}", "{constructor:1 __proto__:2 name:3 2:0 type:4}"},
		{"const result = [1, 2].map(x => [10].map(x => x + 1).concat(x))", "[[11 1] [11 2]]"},
		{"async function f() { return 1 }; const result = [await f(), await f().then(x => x + 1), await Promise.all([f(), 3]), " +
			"await Promise.reject(4).catch(e => e)]", "[1 2 [1 3] 4]"},
		{"class E extends Error { code = 1 }; let result; try { throw new E('no') } catch (e) { result = [e.message, e.code, e instanceof Error] }",
			"[no 1 true]"},
		{"const a = {b: [1]}, c = structuredClone(a), d = JSON.parse(JSON.stringify({a, f() {}})); a.b.push(2); const result = [c, d]",
			"[{b:[1]} {a:{b:[1]}}]"},
	})
}

func TestGrammarFaults(t *testing.T) {
	checkResults(t, [][2]string{
		{"export type * from './types'; export type * as t from './types'; const result = 'export type * from'", "export type * from"},
		{"class Box<in out T> { size = 1 }; const result = new Box<number>().size", "1"},
		{"const f = <T>() => 1, result = f<typeof import('x')>()", "1"},
		{"const result: import('x').Y[] = [1]", "[1]"},
		{"const a = false, b = {c: 1}, result = [a && b!.c, !b!.c, 'no! way']", "[false false no! way]"},
		{"const f = async <T>(x: T) => x, result = [await f<number>(1), !f<number>(0)]", "[1 false]"},
		{"const a = -2, result = [a < (-1), a < (-3)];", "[true false]"},
		{"function unused() { return 1 +* 2 }\nconst result = [1, {a: 1 +* 2}, 3]", "[1 ? 3]"},
		{"const result = [1];\nresult.push(2 +* 2);", "?"},
	})
}

func TestUnknowns(t *testing.T) {
	checkResults(t, [][2]string{
		{"const result = ['a', ...(FLAG ? ['b'] : []), FLAG && 'c', ...MORE].filter(Boolean)", "[a b? c? ...]"},
		{"const result = {a: 1, ...(process.env.X && {b: 2})}", "{a:1 b:2?}"},
		{"const config = {gain: 1, ...USER}, result = [config.gain, {...USER, pan: 2}.pan]", "[? 2]"},
		{"const result = []; if (!process.env.KEY) { throw new Error('no key') }; if (BAD) process.exit(1); result.push('a')", "[a]"},
		{"const result = []; async function f() { if (BAD) throw 1; result.push('a') }; f()", "[a]"},
		{"const result = [], a = FLAG ? 'a' : undefined; if (a) result.push(a)", "[a?]"},
		{"const result = []; let n = 0; for (const x of LIST) { result.push('a'); n++ }; result.push(n)", "[a? ?]"},
		{"const result = ['a']; change({result})", "?"},
		{"const result = ['a']; eval(CODE)", "?"},
		{"const result = ['a', , 'b']", "[a ? b]"},
		{"const result = []; Object.assign({set gain(v) { result.push(v) }}, {gain: 'a'})", "[a]"},
		{"class K { m() {} b = 1 }; const result = []; for (const k in Object.assign(Object.create({a: 1}), new K())) result.push(k)", "[b a]"},
		{"const result = ['a']; console.log(result); logger.info(result); JSON.stringify(result)", "[a]"},
		{"import Ajv from 'ajv'; const result = {type: 'string'}; new Ajv().compile(result)", "{type:string}"},
		{"const result = []; each(LIST, x => result.push('a'))", "[a?]"},
		{"const result = {a: [1], b: [2]}; result[KEY].push(3)", "?"},
		{"const result = {a: [1], b: [2]}; result[KEY].length", "{a:[1] b:[2]}"},
		{"function has() { try { probe(); return true } catch { return false } }; const result = has()", "?"},
		{"function walk(n) { for (const c of n.children) walk(c); return 1 }; const result = walk(TREE)", "1"},
		{"function clean(x, depth) { if (depth > 9) return; for (const k of x) { clean(x[k], depth + 1); clean(k, depth + 2); clean(k, " +
			"depth + 1) } return 1 }; const result = clean(X, 0)", "1"},
		{"const all = []; for (const x of LIST) all.push(1); let n = 0; for (const x of all) n += x; const result = n < 2", "?"},
		{"let result = 0; while (true) { if (done()) break; result++ }", "?"},
		{"const result = [Date.now(), Math.random(), /(?<=aa)b/.test('ab')]", "[? ? ?]"},
	})
}

func TestModules(t *testing.T) {
	checkResults(t, [][2]string{
		{`import one, {name as a} from './a.js'; import * as all from './lib'; import data from './data.json' with {type: 'json'};
		  const result = [one, a, all.name, all.inner.name, Object.keys(all), data.gain];
		  -- a.ts --
		  export const name = 'a'; export default 1;
		  -- lib/index.ts --
		  export * from './b'; export * as inner from '../a'; export type {T} from './gone';
		  -- lib/b.ts --
		  export const name = 'b'; export default 2;
		  -- data.json --
		  {"gain": 3}`, "[1 a b a [inner name] 3]"},
		{`import {list} from './list'; import './plugin'; import {T} from './unused'; const result = list;
		  -- list.ts --
		  export const list = ['a'];
		  -- plugin.ts --
		  import {list} from './list'; list.push('b');
		  -- unused.ts --
		  import {list} from './list'; list.push('dropped with its import'); export type T = 1;`, "[a b]"},
		{`import old, {b} from './old.cjs'; import c = require('./c'); const result = [old.a, b, c, (await import('./old.cjs')).a];
		  -- old.cjs --
		  const {join} = require('node:path'); exports.a = join('x', 'y'); module.exports.b = 2;
		  -- c.ts --
		  export = 3;`, "[x/y 2 3 x/y]"},
		{`import {b} from './b'; export const a = 1, result = [b, b2()]; import {b2} from './b';
		  -- b.ts --
		  import {a} from './main'; export const b = a; export const b2 = () => a;`, "[? 1]"},
		{`import {x} from './a'; import {y} from '../../outside'; import {z} from 'pkg'; const result = [x, y, z];
		  -- a.ts --
		  export * from './b';
		  -- b.ts --
		  export * from './a';`, "[? ? ?]"},
		{`import {readFileSync} from 'fs'; const result = JSON.parse(readFileSync(new URL('./t.json', import.meta.url), 'utf8'));
		  -- t.json --
		  ["a"]`, "[a]"},
	})
}
