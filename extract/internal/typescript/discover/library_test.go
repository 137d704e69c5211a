package discover

import (
	"testing"
)

func TestStandardLibrary(t *testing.T) {
	checkResults(t, [][2]string{
		{"const result = [[1, 2].with(-1, 3), [1, 2, 3].toSpliced(1, 1), Object.groupBy(['a', 'bb', 'c'], x => 'n' + x.length)]",
			"[[1 3] [1 3] {n1:[a c] n2:[bb]}]"},
		{"const result = [...'a1b2'.matchAll(/[a-z](\\d)/g)].map(m => m[1])", "[1 2]"},
		{"const result = await Promise.allSettled([1, Promise.reject(2)])", "[{status:fulfilled value:1} {status:rejected reason:2}]"},
		{"const a = {}, result = [Object.getPrototypeOf(a) === Object.prototype, a.constructor === Object, Object.prototype.toString.call([])]",
			"[true true [object Array]]"},
		{"const result = {a: 1, b: 2, c: 3}; Object.defineProperties(result, {a: {writable: false}, b: {enumerable: false}}); " +
			"Reflect.deleteProperty(result, 'c')", "{a:1}"},
		{"const a = new Map([[1, 2]]); structuredClone(a).set(3, 4); const result = [...a.keys()]", "[1]"},
		{"const brand = Symbol(), a = {[brand]: 1}, result = [{...a}[brand], Object.assign({}, a)[brand], {...a}]", "[1 1 {}]"},
		{"const result = ['fadeOutNow'.split(/(?=[A-Z])/), 'FadeOut'.replace(/(?<!^)([A-Z])/g, '_$1'), 'aB1C'.replace(/(?<=[a-z])(?=[A-Z])/g, '-')]",
			"[[fade Out Now] Fade_Out a-B1C]"},
		{"const result = ['ab'.replace(/a(?=b)/, 'x'), 'ab'.replace(/(?=a)a|b/g, 'x')]", "[? ?]"},
		{"const result = {}, p = new Proxy(result, {get: (_, key) => key + '!'}); p.a = p.b", "{a:b!}"},
		{"const result = {a: 1}; delete new Proxy(result, {deleteProperty: () => true}).a", "?"},
		{"import path from 'path'; const result = [path.resolve(process.cwd(), '/a', 'b'), path.parse('/a/b.c').name]", "[/a/b b]"},
		{"import util from 'util'; const result = {a: 1}; util.format('%o', result)", "{a:1}"},
	})
}

func TestFrozenValues(t *testing.T) {
	checkResults(t, [][2]string{
		{"export const result = Object.freeze({a: 1}); try { result.a = 2 } catch {} try { delete result.a } catch {}", "{a:1}"},
		{"export const result = Object.freeze([2, 1]); try { result.push(3) } catch {} try { result.sort() } catch {}", "[2 1]"},
		{`function deep(v) { if (typeof v === 'object' && !Object.isFrozen(v)) Reflect.ownKeys(Object.freeze(v)).forEach(k => deep(v[k])); return v }
  const result = deep({a: [1, {b: 2}]})`, "{a:[1 {b:2}]}"},
	})
}

func TestLoopsSeeTheirOwnChanges(t *testing.T) {
	checkResults(t, [][2]string{
		{"const s = new Set([1]); for (const x of s) if (x < 3) s.add(x + 1); const result = [...s]", "[1 2 3]"},
		{"const m = new Map([[1, 1], [2, 2]]), result = []; m.forEach(v => { m.delete(2); result.push(v) })", "[1]"},
		{"const a = [1, 2, 3], result = []; a.forEach((x, i) => { result.push(x); if (i === 0) a.splice(1, 1) })", "[1 3]"},
		{"let result = []; for (const x of process.argv) result = [...result, 'in' + result.length]", "?"},
		{"const o = {sum: {}}; for (const x of process.argv) o.sum = {n: (o.sum.n ?? 0) + 1}; const result = o.sum", "?"},
		{"let result = {a: 1}; for (const x of process.argv) result = {...result, b: 2}", "{a:1 b:2?}"},
	})
}

func TestAsyncCodeGoesOnAfterItsModule(t *testing.T) {
	checkResults(t, [][2]string{
		{"const a = [];\n(async () => { await 1; a.push('late') })();\nconst result = [...a]", "[]"},
		{"const a = [];\n(async () => { a.push('early'); await 1 })();\nconst result = [...a]", "[early]"},
		{"const a = []; let result;\nasync function main() { await 1; result = [...a] }\nmain().catch(() => {});\na.push('more')", "[more]"},
	})
}
