package extract_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"audit/extract"
	"audit/internal/source"
)

func TestCancellationStopsEvaluationInEveryLanguage(t *testing.T) {
	done := make(chan struct{})
	close(done)
	for _, language := range scenarioPrograms {
		t.Run(language.spec.Language, func(t *testing.T) {
			program := fmt.Appendf(nil, language.program, ` add("play");`)
			files := source.Wrap(fstest.MapFS{language.spec.Files[0]: {Data: program}})
			files.Done = done
			surface, err := extract.Read(files, language.spec)
			outcome := fmt.Sprint(err)
			if err == nil {
				outcome = fmt.Sprint(surface.Findings)
			}
			if !strings.Contains(outcome, "evaluation was cancelled") {
				t.Errorf("got %s, want it to say that evaluation was cancelled", outcome)
			}
		})
	}
}
