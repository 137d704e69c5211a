//go:build unix

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestContractsNameWhatTheyCannotRead(t *testing.T) {
	for want, create := range map[string]func(path string) error{
		"it is not a regular file": func(path string) error { return syscall.Mkfifo(path, 0o666) },
		"too many levels":          func(path string) error { return os.Symlink(filepath.Base(path), path) },
		"it holds NUL bytes":       func(path string) error { return os.WriteFile(path, []byte{1, 0, 2}, 0o666) },
	} {
		root := t.TempDir()
		config := []byte(`contracts: [{id: quiet, files: ["**"], forbid: [Sleep]}]`)
		if err := os.WriteFile(filepath.Join(root, ".auditrc.yaml"), config, 0o666); err != nil {
			t.Fatal(err)
		}
		if err := create(filepath.Join(root, "Mixer.cpp")); err != nil {
			t.Fatal(err)
		}
		var stdout, stderr bytes.Buffer
		code := run(t.Context(), []string{"contracts", "--root", root}, &stdout, &stderr)
		if code != exitError || !strings.Contains(stderr.String(), "Mixer.cpp: cannot read the file: "+want) {
			t.Errorf("got exit code %d and %q, want %q", code, &stderr, want)
		}
	}
}
