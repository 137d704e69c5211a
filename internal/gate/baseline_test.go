package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"audit/internal/checkrun"
	"audit/internal/source"
	"audit/rules"
)

func forbidden(file string, line int) rules.Finding {
	return rules.Finding{Rule: "contract/no-sleep", Severity: rules.Error, Subject: file, Key: "Sleep", Position: rules.Position{File: file, Line: line}}
}

func tooLong(file string, size int) rules.Finding {
	return rules.Finding{Rule: "contract/small", Severity: rules.Error, Subject: file, Size: size, Position: rules.Position{File: file, Line: 1}}
}

func missingTool(severity rules.Severity) rules.Finding {
	return rules.Finding{Rule: "parity/tool-missing", Severity: severity, Subject: "mixer", Tool: "mixer", Position: rules.Position{File: "a.ts", Line: 1}}
}

// fullRun is a run of every check on a project that has these files.
func fullRun(files ...string) Run {
	return Run{Settled: func(string) bool { return true }, Exists: func(path string) bool { return slices.Contains(files, path) }}
}

func reread(t *testing.T, b *Baseline) *Baseline {
	t.Helper()
	content, err := b.Encode()
	if err != nil {
		t.Fatal(err)
	}
	read, err := ParseBaseline(&source.File{Path: BaselineFile, Text: string(content)})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestWhatABaselineHides(t *testing.T) {
	type findings = []rules.Finding
	for name, c := range map[string]struct {
		then, now findings
		want      string
	}{
		"lines move":          {findings{forbidden("a.cpp", 3)}, findings{forbidden("a.cpp", 9)}, "0 shown, 0 fixed"},
		"one more of a kind":  {findings{forbidden("a.cpp", 3)}, findings{forbidden("a.cpp", 1), forbidden("a.cpp", 4)}, "1 shown, 0 fixed: the same again, which may be the new one; the baseline has only 1"},
		"one fewer of a kind": {findings{forbidden("a.cpp", 1), forbidden("a.cpp", 4)}, findings{forbidden("a.cpp", 3)}, "0 shown, 1 fixed"},
		"another file":        {findings{forbidden("a.cpp", 3)}, findings{forbidden("sub/a.cpp", 3)}, "1 shown, 1 fixed"},
		"a moved file":        {findings{forbidden("old/a.cpp", 3)}, findings{forbidden("sub/a.cpp", 3)}, "0 shown, 0 fixed"},
		"a replaced file":     {findings{tooLong("gone.cpp", 900)}, findings{tooLong("a.cpp", 300)}, "1 shown, 1 fixed"},
		"a file shrinks":      {findings{tooLong("a.cpp", 300)}, findings{tooLong("a.cpp", 299)}, "0 shown, 0 fixed"},
		"a file grows":        {findings{tooLong("a.cpp", 300)}, findings{tooLong("a.cpp", 301)}, "1 shown, 0 fixed: the baseline has 300 here, which may shrink but not grow"},
		"a note turns grave":  {findings{missingTool(rules.Note)}, findings{missingTool(rules.Error)}, "1 shown, 0 fixed"},
		"a stricter flag":     {findings{missingTool(rules.Warning)}, findings{missingTool(rules.Error)}, "0 shown, 0 fixed"},
		"two checks share it": {nil, findings{forbidden("a.cpp", 3)}, "1 shown, 0 fixed"},
	} {
		r := &checkrun.Report{Checks: []checkrun.Check{{Findings: c.now}, {Findings: c.now}}}
		reread(t, Accept(c.then)).Apply(r, fullRun("a.cpp", "sub/a.cpp"))
		got := fmt.Sprintf("%d shown, %d fixed", len(r.Findings()), len(r.Fixed))
		for _, finding := range r.Findings() {
			for _, related := range finding.Related {
				got += ": " + related.Message
			}
		}
		if got != c.want || r.Baselined+len(r.Findings()) != len(c.now) {
			t.Errorf("%s: got %q and %d hidden, want %q", name, got, r.Baselined, c.want)
		}
	}
}

func TestEntriesOfChecksThatDidNotRunAreNotFixed(t *testing.T) {
	run := fullRun()
	run.Settled = func(string) bool { return false }
	r := &checkrun.Report{}
	Accept([]rules.Finding{tooLong("a.cpp", 300)}).Apply(r, run)
	if len(r.Fixed) > 0 {
		t.Errorf("got %v", r.Fixed)
	}
}

func TestPruningOnlyTightens(t *testing.T) {
	then := Accept([]rules.Finding{tooLong("grown.cpp", 300), tooLong("shrunk.cpp", 300), tooLong("fixed.cpp", 300)})
	now := []rules.Finding{tooLong("grown.cpp", 310), tooLong("new.cpp", 260), tooLong("shrunk.cpp", 280)}
	update := then.Update(now, fullRun("fixed.cpp"), func(rules.Finding) bool { return false })
	want := Accept([]rules.Finding{tooLong("grown.cpp", 300), tooLong("shrunk.cpp", 280)})
	if !slices.Equal(update.entries, want.entries) || update.Dropped != 1 || len(update.Refused) != 2 {
		t.Errorf("got %+v, %+v", update.entries, update)
	}
}

func TestCorruptBaselines(t *testing.T) {
	for text, want := range map[string]string{
		``:                                  "corrupt",
		`[]`:                                `needs "version"`,
		`{"version": 1}`:                    `list of "entries"`,
		`{"entries": []}`:                   `needs "version"`,
		`{"version": 7}`:                    "upgrade audit",
		`{"version": 1, "entries": [null]}`: `needs a "rule"`,
		`{"version": 1, "entries": [{"rule": "a", "count": -1}]}`: `:1:42: an entry cannot have "count": -1`,
		`{"version": 1, "entries": [{"rule": "a", "line": 3}]}`:   `cannot have "line"`,
		"{\n<<<<<<< HEAD\n": ":2:1: the baseline has a merge conflict",
	} {
		if _, err := ParseBaseline(&source.File{Path: BaselineFile, Text: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
