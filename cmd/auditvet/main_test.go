package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// asTool makes the test binary act as auditvet, for the go vet that it starts.
const asTool = "AUDITVET_TEST_AS_TOOL"

func TestMain(m *testing.M) {
	if os.Getenv(asTool) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestGoVetSeesAChangeOfTheConfig(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	tool, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	vet := func() (string, error) {
		command := exec.Command("go", "vet", "-vettool="+tool, ".")
		command.Dir, command.Env = dir, append(os.Environ(), asTool+"=1", "GOWORK=off")
		output, err := command.CombinedOutput()
		return string(output), err
	}
	write("go.mod", "module mixer\n\ngo 1.26\n")
	write("mixer.go", "package mixer\r\n\r\nvar é, Legacy int\r\n")
	write("device.h", "// Legacy\nint Legacy;\n")
	if output, err := vet(); err == nil || !strings.Contains(output, "there is no .auditrc.yaml") {
		t.Errorf("with no config: %v\n%s", err, output)
	}
	write(".auditrc.yaml", "contracts: [{id: modern, files: ['*.{go,h}'], forbid: [Ancient]}]")
	if output, err := vet(); err != nil {
		t.Errorf("with a contract that holds: %v\n%s", err, output)
	}
	write(".auditrc.yaml", "contracts: [{id: modern, files: ['*.{go,h}'], forbid: [Legacy]}]")
	output, err := vet()
	if err == nil || !strings.Contains(output, `mixer.go:3:9: "Legacy" is forbidden`) || !strings.Contains(output, "device.h:2:5: ") {
		t.Errorf("with a contract that is broken: %v\n%s", err, output)
	}
}
