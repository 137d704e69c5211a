package parity

import (
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"audit/extract"
	"audit/rules"
)

var oracleRounds = flag.Int("oracle.rounds", 300, "how many mutated schemas each oracle test tries")

// An oracle is a validator that shares no code with the product.
type oracle struct {
	text      string
	surface   *extract.Surface
	validator *jsonschema.Resolved
}

func newOracle(t *testing.T, root object, side string) oracle {
	t.Helper()
	text, _ := json.Marshal(root)
	var parsed jsonschema.Schema
	if err := json.Unmarshal(text, &parsed); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	validator, err := parsed.Resolve(nil)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	surface := surfaceOf(t, "s", `[{"name": "t", "`+side+`": `+string(text)+"}]")
	surface.Findings = nil // a mutation may repeat an enum member
	return oracle{string(text), surface, validator}
}

func (o oracle) accepts(value any) bool { return o.validator.Validate(value) == nil }

// lostValue searches at random for arguments that one schema accepts and the other refuses.
func lostValue(f fuzzer, root object, from, to oracle) (string, bool) {
	for range 150 {
		if value := (object{"p": f.near(root, root["properties"].(object)["p"], 3)}); from.accepts(value) && !to.accepts(value) {
			text, _ := json.Marshal(value)
			return string(text), true
		}
	}
	return "", false
}

func gravest(findings []rules.Finding) rules.Severity {
	worst := rules.Off
	for _, finding := range findings {
		if finding.Severity.AtLeast(worst) {
			worst = finding.Severity
		}
	}
	return worst
}

func TestEveryLostValueIsReported(t *testing.T) {
	example := regexp.MustCompile(`the tool (?:now refuses|may now answer) (\{.*\})`)
	broken, shown := 0, 0
	for seed := range uint64(*oracleRounds) {
		f := fuzzer{rand.New(rand.NewPCG(seed, 1))}
		root := f.root()
		mutated := f.mutate(root)
		old, current := newOracle(t, root, "inputSchema"), newOracle(t, mutated, "inputSchema")
		changes := Diff(old.surface, current.surface, Options{})
		// As an output, the same values are at stake when the change goes the other way.
		outputChanges := Diff(newOracle(t, mutated, "outputSchema").surface, newOracle(t, root, "outputSchema").surface, Options{})
		fail := func(problem string) {
			t.Errorf("seed %d: %s\nold %s\nnew %s\n%v\n%v", seed, problem, old.text, current.text, changes, outputChanges)
		}
		for _, change := range slices.Concat(changes, outputChanges) {
			var value any
			if match := example.FindStringSubmatch(change.Message); match != nil && json.Unmarshal([]byte(match[1]), &value) == nil {
				if !old.accepts(value) || current.accepts(value) {
					fail("the example is wrong: " + match[1])
				}
			}
		}
		value, found := lostValue(f, root, old, current)
		if !found {
			continue
		}
		broken++
		// To declare one more property is a note, though callers could send it before.
		declares := slices.ContainsFunc(changes, func(c rules.Finding) bool { return strings.HasSuffix(c.Message, " is new") })
		switch {
		case !gravest(changes).AtLeast(rules.Warning) && !declares:
			fail("diff misses " + value)
		case len(outputChanges) == 0:
			fail("diff of the output misses " + value)
		case !gravest(Compare(old.surface, current.surface, Options{})).AtLeast(rules.Warning):
			fail("parity misses " + value)
		case slices.ContainsFunc(changes, func(c rules.Finding) bool { return example.MatchString(c.Message) }):
			shown++
		case !declares && testing.Verbose():
			t.Logf("no example such as %s\nold %s\nnew %s", value, old.text, current.text)
		}
	}
	t.Logf("%d of %d mutations lose a value, and diff shows one for %d", broken, *oracleRounds, shown)
	if broken < *oracleRounds/8 || shown < broken*9/10 {
		t.Errorf("only %d mutations lose a value, and diff shows one for %d", broken, shown)
	}
}

func TestNoErrorWithoutALostValue(t *testing.T) {
	doubted := 0
	for seed := range uint64(*oracleRounds) {
		f := fuzzer{rand.New(rand.NewPCG(seed, 2))}
		root := f.root()
		widened := f.widen(f.widen(root))
		old, current := newOracle(t, root, "inputSchema"), newOracle(t, widened, "inputSchema")
		if value, found := lostValue(f, root, old, current); found {
			t.Fatalf("seed %d: the test's own widening loses %s\nold %s\nnew %s", seed, value, old.text, current.text)
		}
		switch changes := Diff(old.surface, current.surface, Options{}); gravest(changes) {
		case rules.Error:
			t.Errorf("seed %d: a false error\nold %s\nnew %s\n%v", seed, old.text, current.text, changes)
		case rules.Warning:
			if doubted++; testing.Verbose() {
				t.Logf("in doubt\nold %s\nnew %s\n%v", old.text, current.text, changes)
			}
		}
	}
	t.Logf("%d of %d harmless changes are unclassified", doubted, *oracleRounds)
	if doubted > *oracleRounds/20 {
		t.Errorf("%d harmless changes are unclassified", doubted)
	}
}

func sortedKeys(o object) []string { return slices.Sorted(maps.Keys(o)) }
