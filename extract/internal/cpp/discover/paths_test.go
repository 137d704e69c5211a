package discover

import (
	"fmt"
	"math/rand/v2"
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
	if found.Kind == jsontree.Unknown || found.Kind != actual.Kind {
		return found.Kind == jsontree.Unknown
	}
	for _, member := range found.Members {
		other := actual.Get(member.Key)
		// An unknown key, which is reported, may have overwritten a known one.
		if other == nil && !member.Value.Conditional || other != nil && found.Gap == nil && !covers(member.Value, other) {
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
	return found.Text == actual.Text && (!unforeseen || found.Gap != nil)
}

func TestUnknownConditionsCoverEveryOutcome(t *testing.T) {
	for seed := range uint64(100) {
		code := "json result() { json j = json::object(); std::vector<std::string> list; [&] {" +
			randomBlock(rand.New(rand.NewPCG(seed, 0)), 3, false) + `}(); return {{"j", j}, {"list", list}}; }`
		found, err := probe(code)
		if err != nil {
			t.Fatal(err)
		}
		for bits := range 1 << flags {
			defines := ""
			for flag := range flags {
				defines += fmt.Sprintf("#define A%d %d\n", flag, bits>>flag&1)
			}
			if actual, err := probe(defines + code); err != nil || actual.FirstGap() != nil || !covers(found, actual) {
				t.Fatalf("seed %d: found %s, but this gives %s (%v):\n%s", seed, show(found), show(actual), err, defines+code)
			}
		}
	}
}
