package project

import (
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"audit/internal/testutil/synth"
)

var small = synth.Size{Tools: 2, Actions: 4, Properties: 5}

func load(tb testing.TB, files fs.FS) *Project {
	tb.Helper()
	p, err := Load(Location{Root: "."}, files)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

// parityOf returns each finding as "rule subject". It also holds each to the line that declares its subject.
func parityOf(t *testing.T, files fs.FS) []string {
	t.Helper()
	check, err := load(t, files).Parity(ParityOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, finding := range check.Findings {
		found = append(found, finding.Rule+" "+finding.Subject)
		name := finding.Subject[strings.LastIndexAny(finding.Subject, ".=")+1:]
		if !strings.Contains(finding.SourceLine, name) {
			t.Errorf("%s is reported at %s, which lacks the name", finding.Subject, finding.Position)
		}
	}
	slices.Sort(found)
	return found
}

// mutate makes one edit to the tools, and returns the findings that it must give when they are the native side.
func mutate(random *rand.Rand, tools []synth.Tool) []string {
	tool := &tools[random.IntN(len(tools))]
	subject, siblings := tool.Name, tool.Properties
	property := &siblings[random.IntN(len(siblings))]
	for property.Children != nil && random.IntN(3) > 0 {
		if subject += "." + property.Name; property.Type == "array" {
			subject += "[]"
		}
		property = &property.Children[random.IntN(len(property.Children))]
	}
	subject += "." + property.Name

	switch random.IntN(4) {
	case 0:
		i := random.IntN(len(tool.Actions))
		dropped := tool.Actions[i]
		tool.Actions = slices.Delete(tool.Actions, i, i+1)
		return []string{"parity/action-missing " + tool.Name + ".action=" + dropped}
	case 1:
		property.Name += "Renamed"
		return []string{"parity/property-extra " + subject + "Renamed", "parity/property-missing " + subject}
	case 2:
		others := slices.DeleteFunc(slices.Clone(synth.ScalarTypes), func(name string) bool { return name == property.Type })
		property.Type, property.Members, property.Children = others[random.IntN(len(others))], nil, nil
		return []string{"parity/type-mismatch " + subject}
	}
	property.Required = !property.Required
	return []string{"parity/required-mismatch " + subject}
}

func TestEveryEditGivesExactlyItsFinding(t *testing.T) {
	t.Parallel()
	swap := strings.NewReplacer("-missing", "-extra", "-extra", "-missing")
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		server := synth.Tools(random, small)
		native := synth.Clone(server)
		want := mutate(random, native)
		if seed%2 == 1 {
			server, native = native, server
			for i := range want {
				want[i] = swap.Replace(want[i])
			}
			slices.Sort(want)
		}
		if got := parityOf(t, synth.Declarations(server, native, synth.Style{Random: random})); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestRewritingWithoutChangeGivesNoFinding(t *testing.T) {
	t.Parallel()
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 1))
		tools := synth.Tools(random, small)
		if got := parityOf(t, synth.Declarations(tools, tools, synth.Style{Random: random})); len(got) > 0 {
			t.Fatalf("seed %d: got %v", seed, got)
		}
	}
}
