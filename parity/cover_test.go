package parity

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"audit/extract"
	"audit/rules"
)

const mixer = `[{'name': 'mixer', 'inputSchema': {'type': 'object', 'required': ['action', 'track'], 'properties': {
	'action': {'enum': ['mute']},
	'track': {'type': 'string'},
	'params': {'type': 'object'},
	'band': {'type': 'object', 'properties': {'hz': {'type': 'number'}, 'curve': {'enum': ['linear', 'log']}}}}}}]`

// fullCase covers all of the mixer.
const fullCase = `{scenario: 'all', toolName: 'mixer', arguments: {action: 'mute', track: 'a', band: {hz: 1}}, expected: 'success'}`

func coverOf(t *testing.T, tools string, files fstest.MapFS, options CoverOptions) ([]rules.Finding, *Coverage, error) {
	t.Helper()
	suites, err := extract.ReadSuites(files, extract.SuiteSpec{Files: []string{"tests"}})
	if err != nil {
		t.Fatal(err)
	}
	options.Envelope = "params"
	return Cover(surfaceOf(t, "server", tools), suites, options)
}

func scriptSuite(cases ...string) fstest.MapFS {
	text := "import { runToolTests } from '../runner.mjs';\nimport { outside } from 'package';\nrunToolTests('mix', [" + strings.Join(cases, ",\n") + "]);"
	return fstest.MapFS{"tests/mix.mjs": {Data: []byte(text)}}
}

func TestCover(t *testing.T) {
	sending := func(arguments string) string {
		return "{toolName: 'mixer', expected: 'success', arguments: {" + arguments + "}}"
	}
	const required = "action: 'mute', track: 'a'"
	for name, test := range map[string]struct {
		cases   []string
		options CoverOptions
		want    string
	}{
		"covered":              {[]string{fullCase}, CoverOptions{}, ""},
		"no cases":             {nil, CoverOptions{}, "params/action-untested mixer.action=mute; params/optional-untested mixer.band"},
		"optional, strictly":   {[]string{sending(required)}, CoverOptions{OptionalStrict: true}, "params/optional-untested mixer.band (error)"},
		"through the envelope": {[]string{sending("action: 'mute', params: {track: 'a', band: {}}")}, CoverOptions{}, ""},
		"undeclared": {
			[]string{fullCase, sending("action: 'mut', track: 'a', trak: 1")}, CoverOptions{Strict: true},
			"params/action-undeclared mixer.action=mut; params/parameter-undeclared mixer.trak (error)",
		},
		"unknown tool": {[]string{fullCase, "{toolName: 'mixxer', expected: 'error'}", "{expected: 'error'}"}, CoverOptions{}, "params/tool-unknown mix; params/tool-unknown mixxer"},
		"deep":         {[]string{fullCase}, CoverOptions{Deep: true}, "params/nested-untested mixer.band.curve"},
		"deep values": {
			[]string{fullCase, sending(required + ", band: {curve: 'log'}")}, CoverOptions{Deep: true}, "params/value-untested mixer.band.curve=linear",
		},
		"an unknown value is harmless": {[]string{sending("action: 'mute', track: outside(), band: Date.now()")}, CoverOptions{Deep: true}, ""},
		"unknown action":               {[]string{sending("action: outside, track: 'a', band: {}")}, CoverOptions{}, "extract/unresolved mixer"},
		"unknown keys":                 {[]string{sending("...outside, " + required)}, CoverOptions{}, "extract/unresolved mixer.action=mute"},
		"unknown tool name":            {[]string{strings.Replace(fullCase, "'mixer'", "outside", 1)}, CoverOptions{}, "extract/unresolved mix"},
		"a case behind a switch":       {[]string{"...(process.env.SLOW ? [" + fullCase + "] : [])"}, CoverOptions{}, "params/conditional-case mix"},
		"unknown cases":                {[]string{"...outside"}, CoverOptions{}, "extract/unresolved mix"},
	} {
		t.Run(name, func(t *testing.T) {
			findings, _, err := coverOf(t, mixer, scriptSuite(test.cases...), test.options)
			if err != nil {
				t.Fatal(err)
			}
			wantOutline(t, findings, test.want)
		})
	}
}

func TestToolWithoutActionsNeedsACase(t *testing.T) {
	findings, _, err := coverOf(t, "[{'name': 'ping'}, {'name': 'quit'}]", scriptSuite("{toolName: 'ping', expected: 'success'}"), CoverOptions{})
	if err != nil {
		t.Fatal(err)
	}
	wantOutline(t, findings, "params/tool-untested quit")
}

func TestLintCases(t *testing.T) {
	for change, want := range map[string]string{
		"expected: 'success or already exists'":                      "",
		"expected: 'error|BAD_TOKEN|timeout_exceeded'":               "",
		"expected: {errorPattern: 'no'}, arguments: {}":              "",
		"expected: outside":                                          "",
		"expected: 'SUCCESS | error'":                                "suite/success-and-error",
		"expected: {condition: 'error|timeout'}":                     "suite/timeout-not-first",
		"expected: 'not found|success'":                              "suite/unknown-intent",
		"expected: undefined":                                        "suite/expected-missing",
		"assertion: []":                                              "suite/unknown-key",
		"assertions: [{path: 'a'}]":                                  "suite/assertion-operator",
		"assertions: [{path: 'a', equal: 1}]":                        "suite/assertion-operator",
		"assertions: [{path: 'a', approximately: 1, tolerance: -1}]": "suite/negative-tolerance",
		"captureResult: {key: 'id', fromField: 'id'}":                "suite/capture-unused",
		"arguments: {action: 'mute', track: '${captured:id}'}":       "suite/capture-undefined",
		"arguments: {action: 'mute'}":                                "suite/required-missing",
		"arguments: {action: 'mute', track: 'a', band: {hz: 'x'}}":   "suite/value-rejected",
		"captureResult: {key: 'hz', fromField: 'hz'}}, {...all, arguments: {...all.arguments, band: {hz: '${captured:hz}'}}":      "",
		"captureResult: {key: 'id', fromField: 'id'}}, {...all, arguments: {...all.arguments, track: outside + '${captured:id}'}": "",
	} {
		files := scriptSuite("all", "{...all, "+change+"}")
		files["tests/mix.mjs"].Data = append([]byte("const all = "+fullCase+";\n"), files["tests/mix.mjs"].Data...)
		findings, _, err := coverOf(t, mixer, files, CoverOptions{})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, finding := range findings {
			got = append(got, finding.Rule)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %q", change, got, want)
		}
	}
}

func runReport(day int, results ...string) *fstest.MapFile {
	text := fmt.Sprintf("{'generatedAt': '2026-01-%02dT00:00:00Z', 'toolName': 'mix', 'results': [%s]}", day, strings.Join(results, ", "))
	return &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "'", `"`))}
}

func result(outcome string) string {
	return "{'scenario': 'all', 'toolName': 'mixer', 'arguments': {'action': 'mute', 'track': 'b', 'band': {}}, " + outcome + "}"
}

func TestCoverLive(t *testing.T) {
	const (
		success    = "'status': 'passed', 'responseSuccess': true"
		unproven   = "params/action-untested mixer.action=mute; "
		failed     = unproven + "params/case-failed mixer.action=mute; params/optional-untested mixer.band"
		actionOnly = "params/optional-untested mixer.band"
	)
	for name, test := range map[string]struct {
		results []string
		want    string
		// counts are the failed cases, handled failures and failure-only parameters.
		counts [3]int
	}{
		"success":    {[]string{result(success + ", 'responseIsError': null")}, "", [3]int{}},
		"failed":     {[]string{result("'status': 'failed', 'responseSuccess': true")}, failed, [3]int{1, 0, 0}},
		"skipped":    {[]string{result("'status': 'skipped'")}, failed, [3]int{1, 0, 0}},
		"no outcome": {[]string{result("'status': 'passed', 'responseSuccess': null")}, failed, [3]int{1, 0, 0}},
		"refused":    {[]string{result("'status': 'passed', 'responseSuccess': false")}, actionOnly, [3]int{0, 1, 1}},
		"is error":   {[]string{result(success + ", 'responseIsError': true")}, actionOnly, [3]int{0, 1, 1}},
		"fake": {
			[]string{result(success + ", 'responseMessage': 'Mute is NOT_IMPLEMENTED'")},
			unproven + "params/fake-success mixer.action=mute; params/optional-untested mixer.band", [3]int{1, 0, 0},
		},
		"innocent words": {[]string{result(success + `, 'detail': 'a stubborn track {\'placeholder\': false}'`)}, "", [3]int{}},
		"stale, and a dropped case still counts": {
			[]string{strings.Replace(result(success), "'all'", "'older'", 1)}, "params/report-stale mix", [3]int{},
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := scriptSuite(fullCase)
			// The newest is told by generatedAt, not by the name.
			files["runs/mix-test-results-a.json"] = runReport(2, test.results...)
			files["runs/mix-test-results-b.json"] = runReport(1, result("'status': 'failed'"))
			findings, coverage, err := coverOf(t, mixer, files, CoverOptions{Reports: files, ReportsFolder: "runs"})
			if err != nil {
				t.Fatal(err)
			}
			wantOutline(t, findings, test.want)
			totals := coverage.Totals
			if got := [3]int{*totals.FailedLiveCases, *totals.HandledFailureLiveCases, totals.FailureOnlyOptionalParameters}; got != test.counts {
				t.Errorf("counts are %v, want %v", got, test.counts)
			}
		})
	}
}

func TestCoverLiveNeedsReadableReports(t *testing.T) {
	files := scriptSuite(fullCase)
	options := CoverOptions{Reports: files, ReportsFolder: "runs"}
	findings, coverage, err := coverOf(t, mixer, files, options)
	if err != nil || *coverage.Totals.MissingLiveReports != 1 {
		t.Fatalf("got %v, want one missing report", err)
	}
	wantOutline(t, findings, "params/action-untested mixer.action=mute; params/optional-untested mixer.band; params/report-missing mix")

	files["runs/mix-test-results-1.json"] = runReport(1, result("'status': 'passed', 'responseSuccess': true"))
	files["runs/mix-test-results-2.json"] = &fstest.MapFile{Data: []byte(`{"generatedAt": "2026-`)}
	if _, _, err := coverOf(t, mixer, files, options); err == nil || !strings.HasPrefix(err.Error(), "runs/mix-test-results-2.json:1:") {
		t.Errorf("got %v, want an error at the cut report", err)
	}
}
