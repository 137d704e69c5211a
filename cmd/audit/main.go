// Command audit checks MCP servers by reading their source: that two
// implementations agree, that tests cover them, and that the source keeps its contracts.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"audit/internal/spell"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitClean    = 0
	exitFindings = 1
	exitError    = 2
)

// errFindings ends a command that checked, and has already printed what it found.
var errFindings = errors.New("there are findings")

func main() {
	// Beside the command, which first waits for git to list the files.
	cobra.OnInitialize(func() { go tuneHeap() })
	os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			printError(stderr, fmt.Errorf("internal error: %v\nNothing was checked. This is a bug in audit; please report it with the input", cause))
			code = exitError
		}
	}()
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		printError(stderr, err)
		return exitError
	}
}

func printError(stderr io.Writer, err error) {
	prefix := "audit: "
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		fmt.Fprintln(stderr, prefix+spell.Plain(strings.TrimLeft(line, "\t")))
		prefix = "  "
	}
}
