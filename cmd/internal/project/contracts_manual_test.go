package project_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"audit/cmd/internal/project"
	"audit/rules"
)

// TestContractsManual runs each example of the manual: a yaml block with the config,
// a block for each file with its path in a first comment, and a text block with the findings.
func TestContractsManual(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/contracts.md")
	if err != nil {
		t.Fatal(err)
	}
	var files fstest.MapFS
	var configs string
	for i, block := range strings.Split(strings.ReplaceAll(string(manual), "\r\n", "\n"), "```") {
		switch language, text, _ := strings.Cut(block, "\n"); {
		case i%2 == 0 || language == "sh":
		case language == "yaml":
			files = fstest.MapFS{".auditrc.yaml": {Data: []byte(text)}}
		case language != "text":
			files[strings.Fields(text)[1]] = &fstest.MapFile{Data: []byte(text)}
		default:
			config := string(files[".auditrc.yaml"].Data)
			if got := findingsOf(t, files); got != text {
				t.Errorf("%s\ngot:\n%swant:\n%s", config, got, text)
			}
			configs += config
		}
	}
	for kind := range strings.FieldsSeq("max-lines includes boundaries require forbid order within query names layout agree unique links clean-stdout unity-safe") {
		if !strings.Contains(configs, "\n    "+kind+":") {
			t.Errorf("the manual has no example of %s", kind)
		}
	}
}

func findingsOf(t *testing.T, files fstest.MapFS) string {
	t.Helper()
	p, err := project.Load(project.Location{}, files)
	if err != nil {
		t.Fatal(err)
	}
	checks, err := p.Check()
	if err != nil {
		t.Fatal(err)
	}
	var lines strings.Builder
	for _, finding := range p.Report(checks, rules.Error).Findings() {
		fmt.Fprintf(&lines, "%s: %s\n", finding.Position, finding.Message)
	}
	return lines.String()
}
