package analyzers_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"audit/analyzers"
)

func mixer() string { return filepath.Join(analysistest.TestData(), "src", "mixer") }

func TestContracts(t *testing.T) {
	analysistest.Run(t, mixer(), analyzers.Contracts, "mixer/engine")
}

func TestOneContractWithItsWarnings(t *testing.T) {
	analyzer := analyzers.New("mild", "mild")
	if err := analyzer.Flags.Set("warnings", "true"); err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, mixer(), analyzer, "mixer/ui")
}
