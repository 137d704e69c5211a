package discover

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes programs from a grammar in which <name> stands for a production.
type generator struct {
	random *rand.Rand
	// hasInputs allows the inputs that the evaluator does not know: the flags F and G, and the count N.
	hasInputs bool
	// isAsync makes the program a mix of async calls, some of which are not awaited.
	isAsync bool
	loops   int
}

// The first two alternatives of each production end the recursion.
var grammar = map[string][]string{
	"num": {
		"<digit>", "<numVar>", "(<num> <arithmetic> <num>)", "<list>.length", "<text>.length", "(<test> ? <num> : <num>)",
		"Math.max(<num>, <num>)", "<list>.indexOf(<scalar>)", "Number(<scalar>)", "-<digit>", "<text>.indexOf(<text>)",
		"<list>.findIndex(x => x === <scalar>)", "new Set(<list>).size", "parseInt(<text>)", "box.twice", "Math.round(<num> / 4)",
	},
	"text": {
		"<word>", "s", "(<text> + <scalar>)", "`<${<scalar>}>`", "<list>.join('-')", "<text>.toUpperCase()", "(typeof <any>)",
		"<text>.slice(<num>)", "<text>.substring(<num>, <digit>)", "<text>.replace(/[a-c](.)/g, '$1_')", "String(<scalar>)",
		"<text>.padStart(<digit>, 'xy')", "<text>.replaceAll(<word>, m => m + m)", "<text>.charAt(<num>)", "JSON.stringify(<list>)",
		"(<num> / 4).toFixed(1)",
	},
	"test": {
		"<flag>", "<flag>", "(<num> < <num>)", "(<scalar> === <scalar>)", "(<scalar> == <scalar>)", "(!<test>)", "(<test> && <test>)",
		"(<test> || <test>)", "<list>.includes(<scalar>)", "(<word> in <record>)", "<list>.some(x => x === <scalar>)", "Boolean(<any>)",
		"<list>.every(x => <test>)", "map.has(<word>)", "(<text> >= <text>)", "v", "(v !== undefined)", "(typeof v === 'string')",
	},
	"scalar": {"<num>", "<text>", "<num>", "<text>", "v", "null", "undefined", "<record>[<word>]", "<list>[<digit>]", "(<scalar> ?? <scalar>)",
		"(<scalar> || <scalar>)", "map.get(<word>)", "<list>.find(x => x !== <scalar>)", "(<test> ? null : o)?.a", "<list>.at(-1)"},
	"list": {
		"p", "[<word>, <digit>]", "q", "[...<list>, <scalar>]", "<list>.concat(<list>, <scalar>)", "<list>.map((x, i) => x + <scalar> + i)",
		"<list>.filter(x => <test>)", "<list>.filter(Boolean)", "<list>.slice(<digit>)", "Object.values(<record>).sort()", "Object.keys(<record>).sort()",
		"(<test> ? <list> : <list>)", "<text>.split(<word>)", "[...new Set(<list>)]", "<list>.flatMap(x => <test> ? [x, x] : [])",
		"[...<list>].reverse()", "<list>.reduce((all, x) => [x, ...all], [])", "[...map.keys()].sort()", "[...twice(<list>)]",
	},
	"record": {
		"o", "({a: <digit>})", "r", "({...<record>, [<word>]: <scalar>})", "({b: <scalar>, ...(<test> && <record>)})", "(<test> ? <record> : <record>)",
		"Object.assign({}, <record>, <record>)", "Object.fromEntries(<list>.map(x => [x, 1]))", "(({a, ...rest}) => rest)(<record>)",
	},
	"any": {"<scalar>", "<list>", "<record>"},
	"statement": {
		"p.push(<scalar>);", "<numVar> = <num>;", "s = <text>;", "v = <scalar>;", "q = <list>;", "r = <record>;", "q.push(<scalar>);",
		"<record>[<word>] = <scalar>;", "delete o[<word>];", "<numVar>++;", "map.set(<word>, <scalar>);", "map.delete(<word>);", "box.add(<num>);",
		"if (<test>) {<block>}", "if (<test>) {<block>} else {<block>}", "if (<test>) {<block>} else {<block>}", "if (<test>) return <scalar>;",
		"v = (() => {<body> return <scalar>; })();", "(function () {<body>})();", "p.unshift(<scalar>);", "v = q.pop();", "v ??= <scalar>;",
		"for (let i = 0; i < <digit>; i++) {<loop>}", "for (const x of [...<list>].slice(0, 3)) { v = x; <loop>}",
		"for (let i = 0; i < <count>; i++) {<loop>}", "switch (<scalar>) { case 1: <block> case 'a': <block> break; default: <block>}",
		"try {<block> if (<test>) throw <scalar>; <block>} catch (e) { v = e; <block>}", "try {<block>} finally {<block>}",
		"[m, n = 7] = [<num>, <test> ? undefined : 1];", "q.splice(<digit>, 1, <scalar>);", "<test> && p.push(<word>);",
		"outer$: for (const x of [1, 2]) { for (const y of [1, 2]) { if (yes && <test>) continue outer$; if (yes && <test>) break outer$; <block>} <block>}",
	},
	"block": {"<statement>", "<statement> <statement>"},
	"body":  {"<block>", "<block> <block>"},
	"loop":  {"<block>", "<block>", "<block> if (yes && <test>) break; <block>", "if (yes && <test>) {<block> continue; } <block>"},
	"async": {
		"await <call>;", "<call>;", "<call>;", "tasks.push(<call>);", "await Promise.all(tasks);", "await 0;", "<call>.then(() => {<plain>});", "<plain>",
		"if (<flag>) <call>;", "for (const x of (function* () {<plain> yield 1; <plain> yield 2; <plain>})()) {<plain> if (<flag>) break;}",
	},
	"call": {"(async () => {<plain> await 0; <plain>})()", "(async () => {await 0; <plain> await 0; <plain>})()", "(async () => {<async> <async>})()"},
	"plain": {"p.push(<word>);", "m = n + 1;", "n = <digit>;", "q = [...p];", "o[<word>] = m;", "v = o[<word>];", "map.set(<word>, n);",
		"if (map.has(<word>)) s += 'x';", ""},
	"digit":      {"0", "1", "2", "3"},
	"word":       {"'a'", "'b'", "'abc'", "'1'"},
	"numVar":     {"m", "n"},
	"arithmetic": {"+", "-", "*", "%", "|", "<<"},
}

const programFrame = `
class Base { total = 1; add(x) { this.total += x; } }
class Box extends Base { add(x) { super.add(x + 1); } get twice() { return this.total * 2; } }
function* twice(list) { for (const x of list) { yield x; yield x; } }
let m = 1, n = 2, s = 'abc', v, q = ['b'], r = {b: 2};
const yes = true, no = false, p = [], o = {a: 1}, map = new Map(), box = new Box();
const tasks = [], last = await (%s => { %s })();
const result = [last, m, n, s, v, p, q, o, r, Object.fromEntries(map), box.total];`

func (g *generator) program() string {
	if g.isAsync {
		return fmt.Sprintf(programFrame, "async ()", g.expand("<async> <async> <async> <async>", 4))
	}
	return fmt.Sprintf(programFrame, "()", g.expand("<block> <block> <block>", 6))
}

func (g *generator) expand(template string, depth int) string {
	g.loops++
	template = strings.ReplaceAll(template, "outer$", fmt.Sprint("outer", g.loops))
	var out strings.Builder
	for {
		before, after, found := strings.Cut(template, "<")
		if out.WriteString(before); !found {
			return out.String()
		}
		name, rest, _ := strings.Cut(after, ">")
		options := g.options(name)
		if options == nil {
			out.WriteString("<")
			template = after
			continue
		}
		if depth <= 0 && name != "digit" && name != "word" {
			options = options[:2]
		}
		out.WriteString(g.expand(options[g.random.IntN(len(options))], depth-1))
		template = rest
	}
}

func (g *generator) options(name string) []string {
	switch {
	case name == "flag" && g.hasInputs:
		return []string{"F", "G"}
	case name == "flag":
		return []string{"yes", "no"}
	case name == "count" && g.hasInputs:
		return []string{"N", "N"}
	case name == "count":
		return grammar["digit"]
	}
	return grammar[name]
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }
