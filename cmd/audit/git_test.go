package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["repo"] = repo
	commands["edit"] = edit
}

// repo makes the current folder a git repository with no commit, apart from the user's git settings.
func repo(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		ts.Setenv("GIT_"+role+"_NAME", "Test")
		ts.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
}

// edit replaces every occurrence of a text in a file: edit FILE OLD NEW. Both may hold \n and \r.
func edit(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: edit FILE OLD NEW")
	}
	unescape := strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, unescape(args[1])) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, unescape(args[1]), unescape(args[2]))), 0o666))
}
