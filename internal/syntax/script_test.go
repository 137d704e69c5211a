package syntax

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"audit/internal/source"
)

// compareWithTreeSitter wants one tree from both ways of parsing. It returns the number of literals that were scanned.
func compareWithTreeSitter(t *testing.T, text string) (scanned int) {
	t.Helper()
	file, err := source.NewFile("a.ts", []byte(text))
	if err != nil {
		return 0
	}
	for _, language := range []*Language{TypeScript, JavaScript} {
		literals := language.plainLiterals(file, file.Text)
		plain, err := language.Parse(file, file.Text)
		quick, quickErr := language.parseAround(file, file.Text, literals)
		if err != nil || quickErr != nil {
			continue
		}
		if got, want := describeFlat(quick.Root(), 0), describeFlat(plain.Root(), 0); !slices.Equal(got, want) {
			first := 0
			for first < min(len(got), len(want))-1 && got[first] == want[first] {
				first++
			}
			t.Fatalf("%s, %q:\ngot  %swant %s", language.Name, text, got[first], want[first])
		}
		scanned += len(literals)
	}
	return scanned
}

func randomData(random *rand.Rand, depth int) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	if random.IntN(5) == 0 {
		return `'a'`
	}
	if depth == 0 || depth < 3 && random.IntN(3) == 0 {
		return pick(`"é\n\""`, `''`, `'a' as const`, "0", "1.5", "-2", "007", "1e3", "true", "null", "undefined", "track", "type", "of", "get",
			"a.b.default", "this.a", "f()", "``", "`a ${b} // c`", "`${ a.b }${c}`", "`$a`", `'\x41'`)
	}
	keyed, entries := random.IntN(2) == 0, make([]string, random.IntN(4))
	for i := range entries {
		switch entries[i] = randomData(random, depth-1); {
		case random.IntN(12) == 0:
			entries[i] = pick("...more", "gain", "set", "...a.b", "")
		case keyed:
			entries[i] = pick("gain", "type", "default", "async", "get", "new", "true", `'a-b'`, "1", "[k]") + pick(":", " : ") + entries[i]
		}
	}
	body := strings.Join(entries, pick(",", ", ", ", // it's [here\n", ",\n\t", ", /* c */ ")) + pick("", "", ",")
	if keyed {
		return "{" + body + "}"
	}
	return "[" + body + "]" + pick("", "", " as const")
}

func TestScannedDataEqualsTreeSitters(t *testing.T) {
	places := []string{"const a = %;", "f(1, %).g(%)", "x = y ? % : %", "a = %.map(f)", "type T = %;", "let a: % = b", "switch (a) { case 1: % }",
		"x = {a, %: 1}", "f((%) => 1)", "class A { b = %\n c() {} }", "if (a) /=%/.test(b)", "x = `${f(%)}, %`"}
	random, scanned := rand.New(rand.NewPCG(1, 2)), 0
	for i := range 3000 {
		scanned += compareWithTreeSitter(t, strings.ReplaceAll(places[i%len(places)], "%", randomData(random, 3)))
	}
	if scanned < 500 {
		t.Errorf("only %d literals were scanned, so little was compared", scanned)
	}
}

func FuzzScannedData(f *testing.F) {
	f.Add("export const a = [{b: 'c', d, ...e.f, g: [-1.5, `h${i.j}`, true] as const, // k\n \"l\": null}];")
	f.Add("run('a', [{b: 'c'}], {d: ['e']});")
	f.Fuzz(func(t *testing.T, text string) { compareWithTreeSitter(t, text) })
}
