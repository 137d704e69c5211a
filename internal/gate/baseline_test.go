package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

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
	tree := fstest.MapFS{}
	for _, file := range files {
		tree[file] = &fstest.MapFile{}
	}
	return Run{Files: source.Wrap(tree), Checked: func(_, _, _ string) bool { return true }}
}

func reread(t *testing.T, b *Baseline) *Baseline {
	t.Helper()
	read, err := ParseBaseline(&source.File{Path: BaselineFile, Text: string(b.Encode())})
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
		"lines move":                 {findings{forbidden("a.cpp", 3)}, findings{forbidden("a.cpp", 9)}, "0 shown, 0 fixed"},
		"one more of a kind":         {findings{forbidden("a.cpp", 3)}, findings{forbidden("a.cpp", 1), forbidden("a.cpp", 4)}, "1 shown, 0 fixed: the same again, which may be the new one; the baseline has only 1"},
		"one fewer of a kind":        {findings{forbidden("a.cpp", 1), forbidden("a.cpp", 4)}, findings{forbidden("a.cpp", 3)}, "0 shown, 1 fixed"},
		"another file":               {findings{forbidden("a.cpp", 3)}, findings{forbidden("sub/a.cpp", 3)}, "1 shown, 1 fixed"},
		"a moved file":               {findings{forbidden("old/a.cpp", 3)}, findings{forbidden("sub/a.cpp", 3)}, "0 shown, 0 fixed"},
		"a replaced file":            {findings{tooLong("gone.cpp", 900)}, findings{tooLong("a.cpp", 300)}, "1 shown, 1 fixed"},
		"a file shrinks":             {findings{tooLong("a.cpp", 300)}, findings{tooLong("a.cpp", 299)}, "0 shown, 0 fixed"},
		"a file grows":               {findings{tooLong("a.cpp", 300)}, findings{tooLong("a.cpp", 301)}, "1 shown, 0 fixed: the baseline has 300 here, which may shrink but not grow"},
		"a note turns into an error": {findings{missingTool(rules.Note)}, findings{missingTool(rules.Error)}, "1 shown, 0 fixed"},
		"a stricter flag":            {findings{missingTool(rules.Warning)}, findings{missingTool(rules.Error)}, "0 shown, 0 fixed"},
		"two checks share it":        {nil, findings{forbidden("a.cpp", 3)}, "1 shown, 0 fixed"},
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
	run.Checked = func(_, _, _ string) bool { return false }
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

func parse(t *testing.T, text string) *Baseline {
	t.Helper()
	b, err := ResolveBaseline(&source.File{Path: BaselineFile, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func shown(b *Baseline, run Run, findings ...rules.Finding) int {
	r := &checkrun.Report{Checks: []checkrun.Check{{Findings: findings}}}
	b.Apply(r, run)
	return len(r.Findings())
}

func TestFormat1MatchesItsOwnKeysUntilItIsRewritten(t *testing.T) {
	extra := func(detail string) rules.Finding {
		finding := missingTool(rules.Error)
		finding.Key, finding.LegacyKey = "a b "+detail, "a b"
		return finding
	}
	old := parse(t, `{"version": 1, "entries": [{"rule": "parity/tool-missing", "subject": "mixer", "file": "a.ts", "key": "a b", "count": 1}]}`)
	run, nothing := fullRun("a.ts"), func(rules.Finding) bool { return false }
	blind := Run{Files: run.Files, Checked: func(_, _, _ string) bool { return false }}
	kept := reread(t, old.Update(nil, blind, nothing).Baseline)
	tightened := reread(t, old.Update([]rules.Finding{extra("optional")}, run, nothing).Baseline)
	got := []int{shown(old, run, extra("required")), shown(kept, run, extra("required")), shown(tightened, run, extra("optional")), shown(tightened, run, extra("required"))}
	if !slices.Equal(got, []int{0, 0, 0, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestAConflictAcceptsWhatEitherSideDoes(t *testing.T) {
	b := parse(t, `{"version": 2, "files": [{"file": "a.cpp", "entries": [
{"rule": "contract/shared", "count": 2},
<<<<<<< ours
{"rule": "contract/both", "count": 1}, {"rule": "contract/ours", "count": 1}
||||||| base
{"rule": "contract/base", "count": 1}
=======
{"rule": "contract/both", "count": 3}, {"rule": "contract/theirs", "count": 1}
>>>>>>> theirs
]}]}`)
	var got []string
	for _, e := range b.entries {
		got = append(got, fmt.Sprint(e.rule, " ", e.count))
	}
	if want := []string{"contract/both 3", "contract/ours 1", "contract/shared 2", "contract/theirs 1"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
