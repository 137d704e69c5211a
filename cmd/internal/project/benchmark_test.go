package project

import (
	"fmt"
	"testing"

	"audit/internal/testutil/synth"
	"audit/rules"
)

// The benchmarks time a project that passes; this shows that they time real work.
func TestGeneratedProjectPassesEveryCheck(t *testing.T) {
	size := synth.Typical(1)
	size.Tools, size.HandlerBytes = 3, 10_000
	r, err := load(t, synth.Project(size)).Judge((*Project).Check, Gate{FailOn: rules.Note})
	if err != nil {
		t.Fatal(err)
	}
	if found := r.Findings(); len(found) > 0 || len(r.Checks) != 4 {
		t.Errorf("%d checks found %+v", len(r.Checks), found)
	}
}

// BenchmarkChecks runs each check cold: with a new project, so that nothing is cached.
func BenchmarkChecks(b *testing.B) {
	for _, scale := range []int{1, 10} {
		files := synth.Project(synth.Typical(scale))
		for _, check := range staticChecks() {
			if check.configured(load(b, files)) {
				b.Run(fmt.Sprintf("%s/x%d", check.name, scale), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						if outcome, err := check.run(load(b, files)); err != nil || len(outcome.Findings) > 0 {
							b.Fatal(err, outcome.Findings)
						}
					}
				})
			}
		}
	}
}
