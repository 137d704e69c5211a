package contracts_test

import (
	"strings"
	"testing"

	"audit/contracts"
)

func TestWithinADeclaration(t *testing.T) {
	const cpp = `
-- a.cpp --
namespace Audio {
UCLASS(BlueprintType)
class MIXER_API FMixer : public FBase {
  GENERATED_BODY()
  void Mute() { X(); }
  void Solo();
};
const TArray<int>& FMixer::Tracks() const { Log("}"); X(); }
template <class T> T* TPool<T>::Take() { X(); }
void Mute(int) { X(); }
FMixer::~FMixer() { X(); }
}
// void Gone() { }
-- b.cpp --
X();
`
	within := func(scope string) string { return `files: ["*"], forbid: [X(], within: ` + scope }
	runExamples(t, contracts.Options{}, []example{
		{"a bare name", within("{function: Mute}"), cpp, wants("a.cpp:5", "a.cpp:10")},
		{"inside its class", within("{function: FMixer::Mute}"), cpp, wants("a.cpp:5")},
		{"outside its class", within("{function: Audio::FMixer::Tracks}"), cpp, wants("a.cpp:8")},
		{"by class and name", within("{class: FMixer, function: [Tracks, ~FMixer]}"), cpp, wants("a.cpp:8", "a.cpp:11")},
		{"a template", within("{function: TPool::Take}"), cpp, wants("a.cpp:9")},
		{"a class", within("{class: FMixer}"), cpp, wants("a.cpp:5")},
		{"a regex", within("{function: {regex: ^T}}"), cpp, wants("a.cpp:8", "a.cpp:9")},
		{"a qualified regex", within("{function: {regex: '^FMixer::'}}"), cpp, wants("a.cpp:5", "a.cpp:8", "a.cpp:11")},
		{"each scope", `files: [a.cpp], within: {function: {regex: ^T}}, require: [Log]`, cpp, wants(`a.cpp:9: "Log" is missing from function TPool::Take`)},
		{"renamed", within("{function: FMixer::Track}"), cpp, wants(`error: nothing was checked there; did you mean "FMixer::Tracks"?`)},
		{"one of several renamed", within("{function: [Mute, Track]}"), cpp, wants(`error: function "Track" is not in any file`)},
		{"one of several classes", within("{class: [FMixer, FDesk], function: Mute}"), cpp, wants(`error: class "FDesk" is not in any file`)},
		{"only declared", within("{function: Solo}"), cpp, wants(`error: function "Solo" is not in any file`)},
		{"only in a comment", within("{function: Gone}"), cpp, wants(`error: function "Gone" is not in any file`)},
		{"in each file", within("{function: Mute, in: each}"), cpp, wants(`error: is not in b.cpp`)},
		{"every language", within("{function: Mixer.mute}"), `
-- a.cs --
namespace N { class Mixer { void mute() { X(); }
  void solo() => X(); } }
-- a.go --
package a
func (m *Mixer[T]) mute() { X() }
func mute() { X() }
-- a.js --
class Mixer { mute = () => { X() }
  solo() { X() } }
-- a.py --
class Mixer:
    async def mute(self):
        X()
    def solo(self): X()
-- a.ts --
export abstract class Mixer<T> { async mute(): Promise<void> { X() } }
function mute() { X() }
`, wants("a.cs:1", "a.go:2", "a.js:1", "a.py:3", "a.ts:1")},
		{"nested scopes report once", within("{function: {regex: .}}"), "-- a.ts --\nfunction a() { const b = function () { X() } }\n", wants("a.ts:1")},
	})
}

func TestWithinMarkers(t *testing.T) {
	const file = "-- a.sh --\nx\n# BEGIN\nx\n# END\nx\n# BEGIN\nx\n# END\n"
	runExamples(t, contracts.Options{}, []example{
		{"each stretch", `files: ["*"], within: {start: "# BEGIN", end: {regex: '# END$'}}, forbid: [x]`, file, wants("a.sh:3", "a.sh:7")},
		{"no start", `files: ["*"], within: {between: [START, END]}, forbid: [x]`, file, wants(`error: .auditrc.yaml:2:44: the start marker "START" is not in a.sh`)},
		{"no end", `files: ["*"], within: {between: [END, BEGIN]}, forbid: [x]`, file, wants("error: does not follow the start marker at a.sh:8:3")},
		{"one file lacks it", `files: ["*"], within: {between: [BEGIN, END]}, forbid: [y]`, file + "-- b.sh --\ny\n", wants("error: is not in b.sh")},
		{"one file suffices", `files: ["*"], within: {between: [BEGIN, END], in: any}, forbid: [y]`, file + "-- b.sh --\ny\n", nil},
	})
}

func TestQuery(t *testing.T) {
	const ts = "-- a.ts --\nfunction a() { eval('1'); }\nfunction b() { evaluate(1); debugger; }\nconst c = x == x;\n"
	query := func(kind, text string) string { return `files: ["*"], query: {` + kind + `: '` + text + `'}` }
	const call = "(call_expression function: (identifier) @f "
	runExamples(t, contracts.Options{}, []example{
		{"eq", query("forbid", call+`(#eq? @f "eval")) @match`), ts, wants(`a.ts:1: "eval('1')" matches a forbidden query`)},
		{"match", query("forbid", call+`(#match? @f "^eval") (#not-any-of? @f "eval" "x"))`), ts, wants(`a.ts:2: "evaluate"`)},
		{"two captures", query("forbid", `(binary_expression left: (_) @a right: (_) @b (#eq? @a @b))`), ts, wants("a.ts:3")},
		{"no capture", query("forbid", `(debugger_statement) (lexical_declaration) ; both`), ts, wants("a.ts:2", "a.ts:3")},
		{"an optional capture", query("forbid", `(function_declaration return_type: (_)? @r (#eq? @r "absent"))  @match`), ts, wants("a.ts:1", "a.ts:2")},
		{"required in each scope", query("require", "(debugger_statement)") + ", within: {function: [a, b]}", ts, wants("a.ts:1: nothing in function a matches")},
		{"beside a contract that needs the tree", query("forbid", "(debugger_statement)") + "}\n- {id: d, files: [a.ts], max-lines: {limit: 0, per: function}", ts,
			wants("a.ts:1: function a", "a.ts:2: function b", `a.ts:2: "debugger;"`)},
		{"directives", query("forbid", "(preproc_def)"), "-- a.h --\n#define X 1\n", wants("a.h:1")},
		{"comments", query("forbid", "(comment)"), "-- a.h --\nint a; // b\n", wants("a.h:1")},
		{"a misspelt node", query("forbid", "(call_expresion)"), ts, wants(`error: .auditrc.yaml:2:41: cannot use the query: typescript has no node "call_expresion"; did you mean "call_expression"?`)},
		{"an unknown predicate", query("forbid", `((identifier) @a (#is? @a "b"))`), ts, wants(`error: there is no predicate "is?"`)},
		{"a stray predicate", query("forbid", `(identifier) @a (#eq? @a "b")`), ts, wants("error: outside its pattern")},
		{"unclosed", query("forbid", "(identifier"), ts, wants("error: do not pair up")},
		{"no grammar", query("forbid", "(identifier)"), "-- a.md --\n", wants("error: audit parses only")},
	})
}

func TestASyntaxErrorIsNoPass(t *testing.T) {
	const unchecked = `cannot check contract "c" here: audit cannot parse this code`
	const twoHeads = "-- a.cpp --\n#if A\nvoid f() {\n#else\nvoid g() {\n#endif\nX();\n}\n"
	const inBody = "-- a.cpp --\nvoid Mute() {\n  int @ = goto 1;\n  X();\n}\nvoid Solo() { Y(); }\n"
	runExamples(t, contracts.Options{}, []example{
		{"braces still bound a body", `files: ["*"], within: {function: Mute}, forbid: [X(, Y(]`, inBody, wants("a.cpp:3")},
		{"an unclosed body", `files: ["*"], within: {function: Mute}, forbid: [X(]`, "-- a.cpp --\nvoid Mute() { if (a) { Y(); }\n", wants("a.cpp:1: " + unchecked)},
		{"a broken head", `files: ["*"], within: {function: mute}, forbid: [X(]`, "-- a.ts --\nfunction mute(a b c => { X(); }\n-- b.ts --\nfunction mute() {}\n", wants("a.ts:1: " + unchecked)},
		{"a query might match there", `files: ["*"], query: {forbid: (goto_statement)}`, strings.Replace(inBody, "int @ = goto 1", "f(goto, @)", 1), wants("a.cpp:2: " + unchecked)},
		{"a branch that the tree lacks", `files: ["*"], query: {forbid: (new_expression)}`,
			"-- a.cpp --\nvoid f() {\n#if A\nif (a) {\n#else\nif (new B) {\n#endif\n}\n}\n", wants("a.cpp:4: " + unchecked)},
		{"a head that the tree lacks", `files: ["*"], within: {function: g}, forbid: [X(]`, twoHeads + "-- b.cpp --\nvoid g() {}\n", wants("a.cpp:3: " + unchecked)},
		{"another head of the scope", `files: ["*"], within: {function: [f, g]}, forbid: [X(]`, twoHeads, wants("a.cpp:6")},
		{"a call that the tree lacks", `files: ["*"], within: {function: g}, forbid: [X(]`,
			"-- a.cpp --\nvoid f() {\n#if A\nif (a) {\n#else\nif (g()) {\n#endif\n}\n}\nvoid g() {}\n", nil},
		{"a body of blocks", `files: ["*"], within: {function: f}, require: [X]`, "-- a.cpp --\nvoid f() {{}}\n", wants(`a.cpp:1: "X" is missing`)},
		{"a query cannot match there", `files: ["*"], query: {forbid: '((identifier) @a (#eq? @a "Y"))'}`, inBody, wants("a.cpp:5")},
		{"outside the scope", `files: ["*"], within: {function: Solo}, query: {forbid: (number_literal)}`, inBody, nil},
		{"patterns need no tree", `files: ["*"], forbid: [X(]`, "-- a.cpp --\n" + strings.Repeat("a<", 500_000) + "X(\n", wants("a.cpp:1")},
	})
}

func TestTypeScriptThatTheGrammarGetsWrong(t *testing.T) {
	const ts = `-- a.ts --
export type * from './units';
class Bus<in out T> { mute(all: import('./units').Gain[]) { X(); } }
const isLow = gain < (-3);
const isOn = bus && track!.solo;
`
	forbid := func(query string) string { return `files: ["*"], query: {forbid: '` + query + `'}` }
	runExamples(t, contracts.Options{}, []example{
		{"a scope", `files: ["*"], within: {function: Bus.mute}, forbid: [X(]`, ts, wants("a.ts:2")},
		{"an export", forbid("(export_statement)"), ts, wants(`a.ts:1: "export type * from`)},
		{"operands", forbid("(binary_expression right: (_) @match)"), ts, wants(`a.ts:3: "(-3)"`, `a.ts:4: "track!.solo"`)},
		{"an assertion", forbid("(non_null_expression)"), ts, wants("a.ts:4")},
	})
}
