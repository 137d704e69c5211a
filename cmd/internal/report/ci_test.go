package report

import (
	"encoding/json"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"audit/internal/checkrun"
	"audit/internal/spell"
	"audit/rules"
)

func render(t *testing.T, format string, r *checkrun.Report) string {
	t.Helper()
	write, err := FormatNamed(format)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := write(&out, r, Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func reportOf(name string, findings ...rules.Finding) *checkrun.Report {
	return &checkrun.Report{Checks: []checkrun.Check{{Name: name, Checked: "1 tool", Findings: findings}}, FailOn: rules.Error}
}

func findingAt(file string, line int, severity rules.Severity, message string) rules.Finding {
	finding := rules.New("parity/action-missing", "mixer.action=mute", rules.Position{File: file, Line: line, Column: 3, Width: 4}, message)
	finding.Severity = severity
	return finding
}

func wantAll(t *testing.T, output string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("the output lacks %q:\n%s", part, output)
		}
	}
}

func TestSourceTextStaysText(t *testing.T) {
	const hostile = "50%\r\n::error::x ##[error] \x1b[2J <b>]]> [a](http://b) @all | {0} `"
	finding := findingAt("a,b: ü#.ts", 1, rules.Error, hostile)
	finding.Subject, finding.Why = hostile, hostile
	finding.Related = []rules.Related{{Position: finding.Position, Message: hostile}}
	r := reportOf("parity", finding)
	r.Fixed, r.Remarks = []checkrun.Fixed{{Subject: hostile, Count: 1}}, []string{hostile}
	for _, format := range FormatNames() {
		if output := render(t, format, r); strings.ContainsAny(output, "\x1b\r") || strings.Contains(output, "\n::error::") {
			t.Errorf("%s lets control through:\n%q", format, output)
		}
	}
	wantAll(t, render(t, "github", r), "::error file=a%2Cb%3A ü#.ts,line=1,col=3,endColumn=6,title=parity/action-missing::50%25", `##\[error]`, "%0Awhy: ")
	wantAll(t, render(t, "sarif", r), `"uri": "a,b%3A%20%C3%BC%23.ts"`, `\\[a\\](http://b)`, "{{0}}")
	wantAll(t, render(t, "markdown", r), `\<b\>\]\]\> \[a\](http\:&#8288;//b) \@&#8288;all \| {0} \`+"`")
	var parsed junitReport
	if err := xml.Unmarshal([]byte(render(t, "junit", r)), &parsed); err != nil || parsed.Suites[0].Cases[0].Failure.Message != spell.Plain(hostile) {
		t.Errorf("got %+v, %v", parsed, err)
	}
}

func TestEqualFindingsStayDistinctWhenLinesMove(t *testing.T) {
	prints := func(first int) (ids []string) {
		var issues []gitLabIssue
		output := render(t, "gitlab", reportOf("parity", findingAt("a.ts", first, rules.Error, "m"), findingAt("a.ts", first+1, rules.Error, "m")))
		if err := json.Unmarshal([]byte(output), &issues); err != nil {
			t.Fatal(err)
		}
		return []string{issues[0].Fingerprint, issues[1].Fingerprint}
	}
	if before, after := prints(1), prints(20); before[0] == before[1] || !slices.Equal(before, after) {
		t.Errorf("got %v, then %v", before, after)
	}
	r := reportOf("parity", findingAt("a.ts", 1, rules.Error, "m"), findingAt("a.ts", 2, rules.Warning, "m"))
	wantAll(t, render(t, "junit", r), `tests="2" failures="1"`, `name="mixer.action=mute"`, `name="mixer.action=mute (2)"`)
}

func TestCleanReports(t *testing.T) {
	r := reportOf("parity")
	r.Checks[0].Unchecked = 1
	wantAll(t, render(t, "sarif", r), `"results": []`, `"rules": []`, `"columnKind": "unicodeCodePoints"`)
	wantAll(t, render(t, "gitlab", r), "[]\n")
	wantAll(t, render(t, "junit", r), `tests="1" failures="0"`)
	for _, format := range []string{"text", "sarif", "github", "junit", "markdown"} {
		wantAll(t, render(t, format, r), "1 tool; 1 unresolved part accepted and NOT checked")
	}
}

func TestLongReportsKeepTheErrors(t *testing.T) {
	var findings []rules.Finding
	for line := range sarifResultLimit {
		findings = append(findings, findingAt("a.ts", line+1, rules.Warning, "mild"))
	}
	r := reportOf("parity", append(findings, findingAt("z.ts", 1, rules.Error, "grave"))...)
	if github := render(t, "github", r); !strings.HasPrefix(github, "::error ") || !strings.Contains(github, "\nTotal: 1 error, 25000 warnings.") {
		t.Error("the annotations do not start with the error and end with a total")
	}
	if sarif := render(t, "sarif", r); strings.Count(sarif, `"ruleId"`) != sarifResultLimit || !strings.Contains(sarif, `"text": "grave"`) {
		t.Error("SARIF is not cut to the most severe results")
	}
	wantAll(t, render(t, "markdown", r), "`z.ts:1:3` grave", "24975 more findings are left out")
}

func TestFindingWithoutAPlaceGetsOne(t *testing.T) {
	for _, file := range []string{"", "../elsewhere.yaml"} {
		wantAll(t, render(t, "sarif", reportOf("parity", findingAt(file, 0, rules.Error, "m"))), `"uri": ".auditrc.yaml"`, `"startLine": 1`)
	}
}

func TestAFoldersFindingLiesOnAFileInIt(t *testing.T) {
	finding := findingAt("src/dsp", 1, rules.Error, "the folder is crowded")
	finding.Related = []rules.Related{{Position: rules.Position{File: "src/dsp/gain.ts", Line: 1, Column: 1}, Message: "the first file in src/dsp"}}
	wantAll(t, render(t, "github", reportOf("contracts", finding)), "file=src/dsp/gain.ts,")
	wantAll(t, render(t, "gitlab", reportOf("contracts", finding)), `"path": "src/dsp/gain.ts"`)
}

func TestDiffReadsAsReleaseNotes(t *testing.T) {
	change := func(rule string, severity rules.Severity, subject, message string) rules.Finding {
		return rules.Finding{Rule: rule, Severity: severity, Subject: subject, Tool: subject, Message: message}
	}
	got := render(t, "markdown", reportOf("diff",
		change("diff/tool-added", rules.Note, "eq", "it is new"),
		change("extract/unresolved", rules.Error, "fader", "it is unknown"),
		change("diff/tool-removed", rules.Error, "mixer", "it is gone")))
	wantAll(t, got, "### Breaking changes\n\n- `mixer`: it is gone\n\n### Unclear changes\n\n- `fader`: it is unknown\n\n### Other changes\n\n- `eq`: it is new\n")
}
