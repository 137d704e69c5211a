package mcpserver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"audit/cmd/internal/live/echo"
	"audit/internal/config"
)

func TestFindADriftEditTheFileAndSeeItClear(t *testing.T) {
	a := newAgent(t, Options{})
	for _, tool := range []string{"run_audit", "list_tools", "list_tests", "analyze_coverage"} {
		a.call(tool, `{}`, "error.code=no-root", "error.next~set_project_root")
	}
	a.enter(a.root, "checks~parity")
	a.call("run_audit", `{"checks": ["parity"]}`, "passed=false", "findings.0.rule=parity/action-missing", "findings.0.subject=echo.action=solo",
		"findings.0.file=src/tools.ts", "findings.0.line=3", "findings.0.source~'solo'", "findings.0.related.0.file=tools.json")
	a.edit("tools.json", `["mute"]`, `["mute", "solo"]`)
	a.call("run_audit", `{"checks": ["parity"]}`, "passed=true", "checks.0.checked~2 tools")

	a.call("analyze_coverage", `{}`, "passed=false", "percent=25", "gaps.0.name=status", "gaps.0.suite=tests/status.yaml", "gaps.0.newSuite=true",
		"gaps.1.name=solo", "gaps.1.suite=tests/unit/echo.yaml", "gaps.1.line=3", "gaps.2.name=fade")
	a.call("analyze_coverage", `{"target": "tests/unit", "threshold": 33}`, "passed=true", "percent=33.3")
	a.write("tests/status.yaml", "name: status\ncases:\n- {scenario: a, toolName: status, arguments: {}, expected: success}\n"+
		"- {scenario: b, toolName: echo, arguments: {action: solo}, expected: success}")

	// When all is well the answer is a summary, unless it is asked for more.
	a.call("run_audit", `{"target": null}`, "passed=true", "findings=[]", "summary.warnings=1", "page.remaining=1")
	a.call("run_audit", `{"format": "detailed"}`, "findings.0.rule=params/optional-untested")
	if a.read("pids") != "" || a.schemas["run_tests"] != nil {
		t.Error("without --allow-run, a server was started or could be")
	}
}

func TestListing(t *testing.T) {
	a := newAgent(t, Options{})
	a.enter(a.root)
	a.call("list_tools", `{"surface": "server"}`, "tools.0.name=echo", "tools.0.line=2", "tools.0.actions=2", "tools.0.parameters=1", "page.total=2")
	a.call("list_tools", `{"tool": "echo"}`, "tools.1.surface=server", "tools.1.inputSchema~solo", "members.3.name=solo", "members.4.type=number")
	a.call("list_tools", `{"tool": "ecko"}`, "error.code=bad-arguments", `error.message~did you mean "echo"`)
	a.call("list_tools", `{"surface": "running"}`, "error.message~only reads files")
	a.call("list_tests", `{"directory": "tests/unit"}`, "suites.0.file=tests/unit/echo.yaml", "suites.0.cases=1", `suites.0.tools=["echo"]`)
	a.call("list_tests", `{"directory": "src"}`, "error.code=bad-arguments")

	a.edit("src/tools.ts", "'solo'", "...laterModes")
	a.call("list_tools", `{}`, "unresolved=1", "findings.0.rule=extract/unresolved")
	a.call("analyze_coverage", `{"threshold": 0}`, "passed=false", "unresolved=1")
}

func TestATargetNarrowsButNeverPassesUnchecked(t *testing.T) {
	a := newAgent(t, Options{})
	a.enter(a.root)
	a.call("run_audit", `{"target": "status", "checks": ["parity"]}`, "passed=true", "remarks.0~has 1 error")
	a.call("run_audit", `{"target": "tools.json"}`, "passed=false", "summary.errors=1")
	a.call("run_audit", `{"target": "README.md"}`, "error.message~nothing was checked")
	a.call("run_audit", `{"target": "staus"}`, `error.message~did you mean "status"`)
	a.call("run_audit", `{"checks": ["contracts"]}`, "error.message~does not set up")
	a.call("run_audit", `{"checks": ["spelling"]}`, "error.code=bad-arguments", "error.message~parity")
	a.call("run_audit", `{"traget": "status"}`, `error.message~did you mean "target"`)
	a.call("analyze_coverage", `{"threshold": 101}`, "error.code=bad-arguments")
	a.edit(".auditrc.yaml", "parity:", "party:")
	a.call("run_audit", `{}`, "error.code=cannot-check", "error.file=.auditrc.yaml", "error.line=5")
}

func TestLongListsArePaged(t *testing.T) {
	a := newAgent(t, Options{})
	a.enter(a.root)
	var actions strings.Builder
	for i := range 200 {
		fmt.Fprintf(&actions, "'bus%d', ", i)
	}
	a.edit("src/tools.ts", "'solo'", actions.String())
	seen := map[string]bool{}
	for offset := "0"; offset != "null"; {
		answer := a.call("run_audit", `{"checks": ["parity"], "offset": `+offset+`}`, "page.total=200")
		if size := len(answer.String()); offset == "0" && size > 4000 {
			t.Errorf("the first answer has %d bytes", size)
		}
		for _, finding := range answer.Get("findings").Items {
			seen[finding.Get("subject").Text] = true
		}
		offset = answer.Get("page", "nextOffset").String()
	}
	if len(seen) != 200 {
		t.Errorf("the pages hold %d findings", len(seen))
	}
	a.call("run_audit", `{"checks": ["parity"], "limit": 30}`, "page.remaining=170")
	a.call("run_audit", `{"format": "summary"}`, "findings=[]", "byRule.parity/action-missing=200")
}

func TestAllowedFoldersConfineEveryPath(t *testing.T) {
	allowed := t.TempDir()
	// The flag ranks above the user's file, which would allow the project.
	a := newAgent(t, Options{Allow: []string{allowed}, Preferences: &config.Preferences{Allow: []string{filepath.Dir(allowed)}}})
	outside, inside := a.root, filepath.Join(allowed, "mixer")
	a.check(os.CopyFS(inside, os.DirFS(outside)))
	a.enter(outside, "error.code=not-allowed")
	a.enter(allowed+"-twin", "error.code=not-allowed")
	a.enter(allowed, "warning~no .auditrc.yaml")
	a.call("run_audit", `{"checks": ["parity"]}`, "error.code=cannot-check", "error.message~audit init")
	a.enter(inside)
	a.call("list_tests", `{"directory": "../.."}`, "error.code=not-allowed")
	a.call("run_audit", string(encode(auditInput{Target: outside})), "error.code=not-allowed")
	if runtime.GOOS != "windows" { // where a symlink needs a privilege
		a.check(os.Symlink(outside, filepath.Join(inside, "link")))
		a.enter(filepath.Join(inside, "link"), "error.code=not-allowed")
		a.call("analyze_coverage", `{"target": "link/src"}`, "error.code=not-allowed")
	}
	a.root = inside
	a.edit(".auditrc.yaml", "run:", "mcp: {allow: [/], allow-run: true}\nrun:")
	a.call("run_audit", `{}`, `error.message~unknown key "allow"`)
}

func TestSettingsRankFlagsThenProjectThenUser(t *testing.T) {
	user := &config.Preferences{MCP: config.MCP{Format: formatSummary}}
	a := newAgent(t, Options{Preferences: user})
	a.enter(a.root)
	a.call("run_audit", `{}`, "findings=[]")
	a.edit(".auditrc.yaml", "run:", "mcp: {format: detailed}\nrun:")
	a.call("run_audit", `{}`, "findings.0.severity=error")

	flagged := newAgent(t, Options{Root: a.root, Flags: config.MCP{Format: formatSummary}})
	flagged.call("run_audit", `{}`, "findings=[]")
}

func TestAPanicOrATimeoutIsAnError(t *testing.T) {
	s := &server{Options: Options{Preferences: &config.Preferences{}}, lifetime: t.Context(), workers: make(chan struct{}, 1), root: newAgent(t, Options{}).root}
	_, err := onProject(s, func(*call, int) (int, error) { panic("oops") })(t.Context(), 0)
	if problemOf(err).Code != codeInternal {
		t.Errorf("a panic gives %v", err)
	}
	s.Flags.Timeout = 10 * time.Millisecond
	_, err = onProject(s, func(*call, int) (int, error) { <-t.Context().Done(); return 0, nil })(t.Context(), 0)
	if problemOf(err).Code != codeTimeout {
		t.Errorf("a slow call gives %v", err)
	}
}

func TestRunTests(t *testing.T) {
	a := newAgent(t, Options{AllowRun: true})
	a.enter(a.root)
	for _, target := range []string{"", " ", ".", "tests/..", a.root, "**"} {
		a.call("run_tests", string(encode(runInput{Target: target})), "error.code=bad-arguments")
	}
	a.call("run_tests", `{}`, "error.message~`target` is required")
	if a.read("pids") != "" {
		t.Fatal("a refused call started the server")
	}
	a.call("run_tests", `{"target": "tests/unit"}`, "passed=true", "checks.0.checked~1 of 1 case", "reports=tests/reports")
	a.edit("tests/unit/echo.yaml", "success", "error")
	a.call("run_tests", `{"target": "echo"}`, "passed=false", "findings.0.rule=run/case-failed", "findings.0.source~scenario: mute")

	a.edit(".auditrc.yaml", "run:", "mcp: {run-timeout: 200ms}\nrun:")
	a.call("run_tests", `{"target": "slow/hang.yaml"}`, "error.code=timeout")
	a.check(echo.CheckGone(filepath.Join(a.root, "pids")))

	a.edit(".auditrc.yaml", "200ms", "1m")
	a.edit(".auditrc.yaml", "calls]", "calls, -die, no desk], remedies: {unreachable: Switch on the desk.}")
	a.call("run_tests", `{"target": "echo"}`, "error.code=unreachable", "error.next=Switch on the desk.")
}

func TestCancellingARunTearsDownAndStopsTheServer(t *testing.T) {
	a := newAgent(t, Options{AllowRun: true})
	a.enter(a.root)
	await := func(text string) {
		for deadline := time.Now().Add(20 * time.Second); !strings.Contains(a.read("calls"), text); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the server never got %q", text)
			}
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		_, _ = a.session.CallTool(ctx, &mcp.CallToolParams{Name: "run_tests", Arguments: runInput{Target: "slow/hang.yaml"}})
	}()
	await("hang")
	a.call("run_tests", `{"target": "echo"}`, "error.code=busy")
	cancel()
	await("close")
	a.check(echo.CheckGone(filepath.Join(a.root, "pids")))
}

func TestResources(t *testing.T) {
	a := newAgent(t, Options{})
	for uri, want := range map[string]string{
		guideURI: "set_project_root", rulesURI: "run/case-failed", rulesURI + "/parity/action-missing": "never offered this action",
	} {
		result, err := a.session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		if err != nil || !strings.Contains(result.Contents[0].Text, want) {
			t.Errorf("%s gives %v, %v", uri, result, err)
		}
	}
}

func TestANewSuiteGoesWhereTheGlobLooks(t *testing.T) {
	for glob, want := range map[string]string{
		"tests/**/*.test.{mjs,ts}": "tests/mixer.test.mjs", "./tests/": "tests/mixer.yaml", "tests/**": "tests/mixer.yaml", "all.mjs": "all.mjs",
	} {
		if got := newSuiteFile(glob, "mixer"); got != want {
			t.Errorf("%s gives %s, want %s", glob, got, want)
		}
	}
}
