package main

import (
	"bytes"
	"os"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for file, args := range map[string][]string{
		"docs/rules.md":            {"rules", "--format", "markdown"},
		"docs/auditrc.schema.json": {"config-schema"},
	} {
		var want, trouble bytes.Buffer
		if code := run(t.Context(), args, &want, &trouble); code != exitClean {
			t.Fatalf("audit %v: %s", args, &trouble)
		}
		if got, _ := os.ReadFile("../../" + file); !bytes.Equal(got, want.Bytes()) {
			t.Errorf("%s is out of date; run `go generate ./...`", file)
		}
	}
}
