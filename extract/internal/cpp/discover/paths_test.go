package discover

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"audit/internal/jsontree"
)

const flags = 3

// randomBlock writes statements that build j and list, and that branch on A0, A1 and so on.
func randomBlock(r *rand.Rand, depth int, inLoop bool) string {
	var out strings.Builder
	for range 1 + r.IntN(3) {
		key, flag := fmt.Sprintf(`"k%d"`, r.IntN(4)), fmt.Sprintf("A%d", r.IntN(flags))
		simple := []string{
			"j[" + key + "] = " + fmt.Sprint(r.IntN(2)) + ";", `j["in"][` + key + "] = 1;", "j.erase(" + key + ");",
			"list.push_back(" + key + ");", "list = {" + key + "};", "if (j.contains(" + key + `)) list.push_back("seen");`,
			`if (!list.empty()) j["some"] = 1;`, "std::erase(list, " + key + ");", "j[" + flag + ` ? "x" : "y"] = 1;`,
			"if (" + flag + ") return;", `for (auto s : list) j[s] = 2;`, `j.update({{` + key + `, 3}});`, `j["n"] = list.size();`,
		}
		if inLoop {
			simple = append(simple, "if ("+flag+") break;", "if (!"+flag+") continue;")
		}
		if depth == 0 || r.IntN(2) == 0 {
			out.WriteString(simple[r.IntN(len(simple))])
			continue
		}
		switch inner := func(inLoop bool) string { return randomBlock(r, depth-1, inLoop) }; r.IntN(5) {
		case 0:
			fmt.Fprintf(&out, "if (%s) {%s} else {%s}", flag, inner(inLoop), inner(inLoop))
		case 1:
			fmt.Fprintf(&out, "\n#if %s\n%s\n#endif\n", flag, inner(inLoop))
		case 2:
			fmt.Fprintf(&out, "for (int i = 0; i < 2; i++) {%s}", inner(true))
		case 3:
			fmt.Fprintf(&out, "for (int i = 0; i < 2 * %s; i++) {%s}", flag, inner(true))
		default:
			fmt.Fprintf(&out, "[&] {%s}();", inner(false))
		}
	}
	return out.String()
}

// covers reports whether what was found with unknown conditions allows one actual outcome. Lists count as sets.
func covers(found, actual *jsontree.Node) bool {
	if found.Kind == jsontree.UnknownKind || found.Kind != actual.Kind {
		return found.Kind == jsontree.UnknownKind
	}
	for _, member := range found.Members {
		other := actual.Get(member.Key)
		// An unknown key, which is reported, may have overwritten a known one.
		if other == nil && !member.Value.Conditional || other != nil && found.Unknown == nil && !covers(member.Value, other) {
			return false
		}
	}
	for _, item := range found.Items {
		if !item.Conditional && !slices.ContainsFunc(actual.Items, func(other *jsontree.Node) bool { return covers(item, other) }) {
			return false
		}
	}
	unforeseen := slices.ContainsFunc(actual.Members, func(m jsontree.Member) bool { return found.Get(m.Key) == nil }) ||
		slices.ContainsFunc(actual.Items, func(other *jsontree.Node) bool {
			return !slices.ContainsFunc(found.Items, func(item *jsontree.Node) bool { return covers(item, other) })
		})
	return found.Text == actual.Text && (!unforeseen || found.Unknown != nil)
}

const generatedPrograms = 100

func generatedProgram(seed uint64) string {
	return "json result() { json j = json::object(); std::vector<std::string> list; [&] {" +
		randomBlock(rand.New(rand.NewPCG(seed, 0)), 3, false) + `}(); return {{"j", j}, {"list", list}}; }`
}

func withFlags(bits int, code string) string {
	for flag := range flags {
		code = fmt.Sprintf("#undef A%[1]d\n#define A%[1]d %d\n%s", flag, bits>>flag&1, code)
	}
	return code
}

// recordGenerated writes a line for each program: its checksum, and what it gives with each setting of the flags.
func recordGenerated(t *testing.T, path string) {
	t.Helper()
	var definitions, statements strings.Builder
	for seed := range uint64(generatedPrograms) {
		code := generatedProgram(seed)
		fmt.Fprintf(&statements, "std::cout << json::array({%d", crc32.ChecksumIEEE([]byte(code)))
		for bits := range 1 << flags {
			fmt.Fprintf(&definitions, "namespace program%d_%d {\n%s\n}\n", seed, bits, withFlags(bits, code))
			fmt.Fprintf(&statements, ", program%d_%d::result()", seed, bits)
		}
		statements.WriteString("}) << std::endl;\n")
	}
	if err := os.WriteFile(path, []byte(strings.Join(compile(t, definitions.String(), statements.String()), "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

// tally counts the scalars of a result, and those of them that are known.
func tally(n *jsontree.Node) (known, all int) {
	parts := n.Items
	for _, member := range n.Members {
		parts = append(slices.Clip(parts), member.Value)
	}
	for _, part := range parts {
		k, a := tally(part)
		known, all = known+k, all+a
	}
	if n.Unknown != nil {
		return known, all + 1
	} else if n.Kind != jsontree.Array && n.Kind != jsontree.Object {
		return 1, 1
	}
	return known, all
}

// With its flags given, a generated program must give what g++ gives. With them unknown, it must allow each of those outcomes.
func TestGeneratedProgramsAgainstTheCompiler(t *testing.T) {
	path := filepath.Join("testdata", "generated.jsonl")
	if *record {
		recordGenerated(t, path)
	}
	recorded, err := os.ReadFile(path)
	lines := strings.Split(strings.TrimSpace(string(recorded)), "\n")
	if err != nil || len(lines) != generatedPrograms {
		t.Fatalf("got %d answers (%v); run scripts/record-cpp-answers", len(lines), err)
	}
	known, all, whole := 0, 0, 0
	for seed, line := range lines {
		code, answers := generatedProgram(uint64(seed)), parseAnswer(t, line).Items
		if sum, _ := answers[0].Float(); uint32(sum) != crc32.ChecksumIEEE([]byte(code)) {
			t.Fatal("the generator has changed; run scripts/record-cpp-answers")
		}
		found, err := probe(code)
		if err != nil {
			t.Fatal(err)
		}
		for bits, answer := range answers[1:] {
			if exact, err := probe(withFlags(bits, code)); err != nil || !agrees(exact, answer, false) || !covers(found, answer) {
				t.Fatalf("seed %d: g++ gives %s, but got %s (%v), and %s with unknown flags:\n%s", seed, show(answer), show(exact), err, show(found),
					withFlags(bits, code))
			}
		}
		k, a := tally(found)
		if known, all = known+k, all+a; k == a {
			whole++
		}
	}
	// Being unknown is always sound, so it must also be rare.
	t.Logf("with unknown flags, %d of %d values are known, and %d programs wholly", known, all, whole)
	if 100*known < 65*all || whole < 55 {
		t.Error("too much is unknown")
	}
}
