package syntax

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"audit/internal/source"
)

// tree-sitter aborts when an allocation fails, so the parse must stop first. The limit is set in a process of its own.
func TestParseStopsBeforeTheAddressSpaceRunsOut(t *testing.T) {
	const inChild = "AUDIT_TEST_LIMIT_ADDRESS_SPACE"
	if os.Getenv(inChild) == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1", "MALLOC_ARENA_MAX=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	const depth, room = 3_000_000, 200 << 20
	text := "x = " + strings.Repeat("{a:", depth) + "1" + strings.Repeat("}", depth)
	sizes, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Fatal(err)
	}
	var pages uint64
	if _, err := fmt.Sscan(string(sizes), &pages); err != nil {
		t.Fatal(err)
	}
	limit := pages*uint64(os.Getpagesize()) + room
	if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
		t.Fatal(err)
	}
	_, err = JavaScript.Parse(&source.File{Path: "deep.js", Text: text}, text)
	if err == nil || !strings.Contains(err.Error(), "more than the process may use") {
		t.Fatalf("got %v, want an error about memory", err)
	}
}
