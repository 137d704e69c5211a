package parity

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"audit/extract"
	"audit/rules"
)

func TestNothingCheckedIsNoPass(t *testing.T) {
	good := surfaceOf(t, "server", mixer)
	suites, err := extract.ReadSuites(scriptSuite(fullCase), extract.SuiteSpec{Files: []string{"tests"}})
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		surface *extract.Surface
		tools   []string
		says    string
	}{
		"misspelt tool": {good, []string{"mixer", "mixxer"}, `did you mean "mixer"?`},
		"no tools":      {surfaceOf(t, "server", "[]"), nil, "no tools"},
		"no surface":    {nil, nil, "no surface"},
		"made by hand":  {&extract.Surface{Tools: []*extract.Tool{{Name: "mixer"}}}, nil, "without a definition"},
	} {
		t.Run(name, func(t *testing.T) {
			s, options := test.surface, Options{Tools: test.tools}
			for _, findings := range [][]rules.Finding{Compare(s, s, options), Diff(s, s, options), Lint(s, options)} {
				if len(findings) != 1 || findings[0].Severity != rules.Error || !strings.Contains(findings[0].Message, test.says) {
					t.Errorf("got %v, want one error that says %q", findings, test.says)
				}
			}
			if _, _, err := Cover(s, suites, CoverOptions{Tools: test.tools}); err == nil || !strings.Contains(err.Error(), test.says) {
				t.Errorf("Cover: got %v, want an error that says %q", err, test.says)
			}
		})
	}
	for _, none := range []*extract.Suites{nil, {}} {
		if _, _, err := Cover(good, none, CoverOptions{}); err == nil {
			t.Error("Cover passed without suites")
		}
	}
	if _, err := extract.ReadSuites(fstest.MapFS{}, extract.SuiteSpec{}); err == nil {
		t.Error("ReadSuites passed without globs")
	}
}

func TestMarshalledSurfaceReadsBack(t *testing.T) {
	type stored struct{ Surface extract.Surface }
	original := surfaceOf(t, "server", strings.Replace(mixer, "{'name'", "{'_meta': {'audit/unresolved': ['mixer.track']}, 'name'", 1))
	data, err := json.Marshal(stored{*original})
	if err != nil {
		t.Fatal(err)
	}
	var back stored
	if err := json.Unmarshal(data, &back); err != nil {
		t.Fatal(err)
	}
	wantOutline(t, Compare(surfaceOf(t, "server", mixer), &back.Surface, Options{}), "extract/unresolved mixer.track")

	err = json.Unmarshal([]byte(`{"Name": "server", "Tools": [{"Name": "mixer"}]}`), &back.Surface)
	if placed, ok := errors.AsType[*rules.PositionError](err); !ok || placed.At.Line != 1 {
		t.Errorf("got %v, want an error with a position", err)
	}
}

func TestPrintedFindingShowsItsMessage(t *testing.T) {
	finding := Compare(surfaceOf(t, "server", "[{'name': 'a'}]"), surfaceOf(t, "native", "[]"), Options{})[0]
	const want = `server:1:11: error: tool "a" is missing from native [parity/tool-missing] [native:1:1: native lists its tools here]`
	if got := fmt.Sprint(finding, finding.Related); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
