package discover

import "testing"

func TestAsyncCodeIsExactOrUnknown(t *testing.T) {
	const load = "const list = ['a']; let mode = 'x'; async function load() { list.push('b'); await 0; list.push('c'); mode = 'y' }\n"
	checkResults(t, [][2]string{
		{load + "await load(); const result = [[...list], mode]", "[[a b c] y]"},
		{load + "const p = load(); await p; const result = [[...list], mode]", "[[a b c] y]"},
		{load + "await Promise.all([load()]); const result = [...list]", "[a b c]"},
		{load + "load(); const result = list", "[a b c]"},
		{load + "const p = load(), result = [[...list], mode]", "[[a b c? ...] ?]"},
		{load + "const p = load().then(() => 1); await 0; const result = [...list]", "[a b c? ...]"},
		{load + "const p = load(); mode = 'z'; await p; const result = mode", "?"},
		{"const result = []; await Promise.all(['a', 'b'].map(async x => { await 0; if (!result.includes(x)) result.push(x) }))", "[a b]"},
		{"const o = {a: 1}; const p = (async () => { await 0; o.b = 2 })(); const result = [o.a, o.b]", "[1 ?]"},
		{"const o = {on: false}, result = []; const p = (async () => { await 0; if (o.on) result.push('a') })(); o.on = true", "?"},
		{"const m = new Map(); Promise.resolve().then(() => m.set('a', 1)); const result = [m.has('b'), m.has('a'), m.size]", "[false ? ?]"},
	})
}

func TestAsyncFailures(t *testing.T) {
	const load = "const result = []; async function load() { if (!process.env.KEY) { result.push('no'); throw 1 }; result.push('a') }\n"
	checkResults(t, [][2]string{
		{load + "await load()", "[a]"},
		{load + "try { await load() } catch { result.push('b') }", "[a? no? b?]"},
		{load + "await load().catch(() => {})", "[a? no?]"},
		{load + "await load().then(() => 1).catch(() => process.exit(1))", "[a]"},
		{load + "await Promise.allSettled([load()])", "[a? no?]"},
		{"import {f} from 'pkg'; const result = []; f().then(() => result.push('a')).catch(() => result.push('b'))", "[a b?]"},
	})
}

func TestIteratorsAndHoles(t *testing.T) {
	const gen = "const log = []; let n = 1; function* gen() { log.push('ran'); yield n; yield n + 1 }\n"
	checkResults(t, [][2]string{
		{gen + "const it = gen(), result = [[...it], [...it], log]", "[[1 2] [] [ran]]"},
		{gen + "gen(); const result = log", "[ran? ...]"},
		{gen + "const it = gen(); n = 5; const result = [...it]", "[...]"},
		{gen + "const result = []; for (const x of gen()) { result.push(x); n = 7 }", "[1 ?]"},
		{gen + "const [first] = gen(), result = [first, log]", "[1 [ran? ...]]"},
		{"const keys = new Map([['a', 1]]).keys(), result = [keys, keys.length, Array.isArray(keys)]", "[{} null false]"},
		{"const result = new Set([1, 2]).values().map(x => x * 2).toArray()", "[2 4]"},
		{"const result = []; new Array(2).forEach(() => result.push('a')); [...Array(2)].forEach(() => result.push('b'))", "[b b]"},
		{"const a = [1]; a[2] = 3; const result = [Object.keys(a), a.filter(() => true), Array(2).fill(0).map((_, i) => i)]", "[[0 2] [1 3] [0 1]]"},
	})
}

func TestPrototypesAndFields(t *testing.T) {
	const redeclared = "class A { x: any = 1 }; class B extends A { x: number }; const result = [new B().x]\n"
	checkResults(t, [][2]string{
		{"class A { a = 1; m() {} get g() { return 1 } }; const result = []; for (const k in new A()) result.push(k)", "[a]"},
		{"const o = {__proto__: {a: 1}, b: 2}, result = [o, o.a]", "[{b:2} 1]"},
		{"const result = {}; result['__proto__'] = {}", "?"},
		{"const result = Object.seal({a: 1}); result.a = 2", "{a:2}"},
		{"const result = Object.seal({a: 1}); try { result.b = 2 } catch {}", "?"},
		{"const result = {}; Object.defineProperty(result, 'a', {set(v) { this.b = v }}); result.a = 1", "?"},
		{"const result = {}; class A { constructor() { return result } }; class B extends A { b = 1 }; new B()", "?"},
		{redeclared, "[?]"},
		{redeclared + "-- tsconfig.json --\n" + `{"compilerOptions": {"target": "ES2022"}}`, "[null]"},
		{redeclared + "-- tsconfig.json --\n" + `{"compilerOptions": {"target": "ES2020"}}`, "[1]"},
	})
}

func TestOnlyListedNamesAreTrusted(t *testing.T) {
	const start = "import {host} from 'pkg'; import express from 'express'; const result = ['a'];\n"
	tests := [][2]string{
		{start + "host.info(result)", "[a]"},
		{start + "express().get('/', (request, response) => response.json(result))", "[a]"},
		{start + "class T { l = result; grow() { this.l.push('b') } }; [new T()][host.index].grow()", "?"},
	}
	for _, method := range []string{"write", "send", "json", "has", "includes", "concat", "inspect"} {
		tests = append(tests, [2]string{start + "host." + method + "(result)", "?"})
	}
	checkResults(t, tests)
}

func TestCallbacksThatRunDuringStartUp(t *testing.T) {
	const start = "import {EventEmitter} from 'events'; import {host} from 'pkg'; const list = ['a'], add = () => list.push('b');\n"
	const end = "; const result = [...list]"
	checkResults(t, [][2]string{
		{start + "const e = new EventEmitter(); e.on('x', add); e.emit('x')" + end, "[a b?]"},
		{start + "const e = new EventEmitter(); e.on('x', add); e.emit('y')" + end, "[a]"},
		{start + "host.on('x', name => list.push(name)); host.emit('x', 'c')" + end, "[a c?]"},
		{start + "setTimeout(add); await host.sleep()" + end, "[a b?]"},
		{start + "setTimeout(add); await 0" + end, "[a]"},
		{start + "setTimeout(add, 30000); await host.sleep()" + end, "[a ...]"},
		{start + "await new Promise(done => setTimeout(() => done(add()), 30000))" + end, "[a b?]"},
		{start + "setTimeout(add); const result = await new Promise(done => setTimeout(done, 9)).then(() => [...list])", "[a b?]"},
		{start + "queueMicrotask(add); await 0" + end, "[a b?]"},
		{start + "await new Promise(done => host.once('x', () => done(add())))" + end, "[a b?]"},
		{start + "host.once('x', add); await host.sleep()" + end, "[a]"},
		{"let last; await Promise.all([3, 1].map(async n => { for (let i = 0; i < n; i++) await 0; last = n })); const result = last", "?"},
	})
}

func TestPatchedLibraries(t *testing.T) {
	checkResults(t, [][2]string{
		{"Object.keys = () => ['z']; const result = Object.keys({a: 1})", "[z]"},
		{"String.prototype.trim = () => 'z'; const result = ['a'.trim(), 'a'.toUpperCase()]", "[? A]"},
		{"Object.defineProperty(Array.prototype, 'at', {value: () => 'z'}); const result = ['a'].at(0)", "?"},
		{"Object.prototype.extra = 1; const result = ({}).extra", "?"},
		{"const result = `${{[Symbol.toPrimitive]: () => 'z'}}`", "?"},
		{"class A { static [Symbol.hasInstance]() { return true } }; const result = ({}) instanceof A", "?"},
	})
}

func TestFilesThatTheProgramWrites(t *testing.T) {
	const start = "import fs from 'fs'; const at = name => new URL(name, import.meta.url);\n"
	const end = "; const result = fs.readFileSync(at('./a.txt'), 'utf8').trim()\n-- a.txt --\nold\n"
	checkResults(t, [][2]string{
		{start + "fs.writeFileSync(at('./b.txt'), 'new')" + end, "old"},
		{start + "fs.writeFileSync(at('./a.txt'), 'new')" + end, "?"},
		{start + "fs.copyFileSync(at('./b.txt'), at('./a.txt'))" + end, "?"},
	})
}

func TestTextThatGoTreatsOtherwise(t *testing.T) {
	checkResults(t, [][2]string{
		{`const result = [/\s/.test('a b'), /\s/.test('a\u00a0b')]`, "[true ?]"},
		{"const result = 'a10'.localeCompare('a9', undefined, {numeric: true})", "?"},
		{"import path from 'path'; const result = path.join('a', 'b/')", "a/b/"},
	})
}
