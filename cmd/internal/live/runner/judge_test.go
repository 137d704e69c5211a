package runner

import (
	"strings"
	"testing"

	"audit/cmd/internal/live"
	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/internal/suite"
)

var plainJudge = judge{excerpt: func(text string) string { return text }}

func yaml(t *testing.T, text string) *jsontree.Node {
	t.Helper()
	node, err := jsontree.ParseYAML(&source.File{Path: "test.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func failure(message string) string {
	return `{isError: true, content: [{type: text, text: "` + message + `"}]}`
}

func TestExpectations(t *testing.T) {
	const success = `{structuredContent: {success: true, message: Track muted}}`
	for _, test := range []struct {
		expected, response string
		passes             bool
	}{
		{"success", success, true},
		{"success", `{content: []}`, true},
		{"success", failure("no"), false},
		{"success", `{isError: true, structuredContent: {success: true}}`, false},
		{"success", `{structuredContent: {success: true, result: {data: {isError: true}}}}`, false},
		{"success", `{structuredContent: {success: true, data: [{success: true}, {success: false}]}}`, false},
		{"success", `{content: [{type: text, text: '{"success": false}'}]}`, false},
		{"success", `{structuredContent: {success: true, lastBuild: {success: false}}}`, true},
		{"success", `{structuredContent: {success: true, result: {steps: [{mute: {success: false}}]}}}`, false},
		{"success|exists", failure("TrackAlreadyExists"), true},
		{"error|NotFound", failure("BusNotFound"), true},
		{"error|connection refused", failure("Connection refused by the desk"), true},
		{"success|already exists", `{structuredContent: {success: false, error: TRACK_ALREADY_EXISTS}}`, true},
		{"success or NOT_FOUND", failure("Bus not found"), true},
		{"success|not found", `{structuredContent: {success: false, reason: not found}}`, true},
		{"success|not found", `{structuredContent: {success: false, error: full, name: not found}}`, false},
		{"success|done", `{structuredContent: {success: true, message: done, result: {success: false, error: full}}}`, false},
		{"success|ok", failure("BAD_TOKEN"), false},
		{"success|error", failure("error"), false},
		{"success|failed", failure("failed to mute"), false},
		{"success|timeout", failure("timeout"), false},
		{"{condition: success, errorPattern: Busy}", failure("the bus is busy"), true},
		{"{successPattern: MUTED}", success, true},
		{"{successPattern: soloed}", success, false},
		{"{successPattern: muted}", failure("not muted"), false},
		{"error", failure("no"), true},
		{"error", success, false},
		{"BAD_TOKEN", success, false},
		{"BAD_TOKEN", failure("bad token"), true},
		{"BAD_TOKEN", failure("disk full"), false},
		{"not found|success", success, true},
		{"not found|success", failure("disk full"), false},
		{"error|success", success, false},
		{"error|invalid gain", failure("INVALID_GAIN: 99"), true},
		{"error|invalid gain", failure("disk full"), false},
		{"{errorPattern: gain}", failure("bad Gain"), true},
		{"{errorPattern: gain}", failure("disk full"), false},
		{"error", failure("Request timed out"), false},
		{"error|timeout", `{structuredContent: {success: false, error: {code: BRIDGE_TIMEOUT}}}`, false},
		{"error", failure("timeout must be positive"), true},
		{"error", failure("Unknown key; use timeoutMs"), true},
		{"error", failure("read ECONNRESET"), false},
		{"error", failure("Could not connect to the desk"), false},
		{"error|desk", `{structuredContent: {success: false, error: DESK_NOT_CONNECTED}}`, false},
		{"error|not connected", failure("The desk is not connected"), true},
		{"error|econnrefused", failure("connect ECONNREFUSED"), false},
		{"error", failure("The pin is not connected"), true},
		{"success", `{structuredContent: {success: true, message: Fades are not implemented}}`, false},
		{"success|not implemented", `{structuredContent: {success: true, message: NOT_IMPLEMENTED}}`, true},
		{"success|failed", `{structuredContent: {success: true, data: {message: The bounce failed}}}`, false},
		{"success", `{structuredContent: {message: "3 bounced, 0 failed"}}`, true},
		{"success", `{structuredContent: {message: "10 failed"}}`, false},
		{"success", `{structuredContent: {message: Listed, names: [stub, failed]}}`, true},
		{"success", `{content: [{type: text, text: "Error: no such track"}]}`, false},
		{"success", `{content: [{type: text, text: "Error count: 0"}]}`, true},
		{"success", `{content: [{type: text, text: "The desk is not running"}]}`, false},
		{"success", `{content: [{type: text, text: "take 1: fine\ntake 2: failed"}]}`, true},
		{"{successPattern: placeholder}", `{structuredContent: {message: Added a placeholder}}`, true},
		{"timeout", failure("Request timed out"), true},
		{"timeout|error", failure("no"), false},
		{"timeout|success", `{structuredContent: {message: finished before the timeout}}`, false},
	} {
		c := suite.NewCase(yaml(t, "expected: "+test.expected))
		if complaint := plainJudge.verdict(c, live.ResponseOf(yaml(t, test.response))); (complaint == "") != test.passes {
			t.Errorf("%s on %s: the complaint is %q", test.expected, test.response, complaint)
		}
	}
}

func TestAssertions(t *testing.T) {
	response := live.ResponseOf(yaml(t, `structuredContent: {name: drums, gain: 0.30000001, sends: [1, "2"], bus: null,
  clips: [{id: 1, fade: {in: 2, out: 3}, marks: [4, 5]}]}`))
	for assertion, passes := range map[string]bool{
		"name, equals: drums":                                true,
		"sends.1, equals: 2":                                 false,
		"sends, equals: [1, '2']":                            true,
		"gone, equals: null":                                 false,
		"name, includes: rum":                                true,
		"name, includes: rum, length: 4":                     false,
		"sends, includes: 1":                                 true,
		"name, notIncludes: bass":                            true,
		"name, notIncludes: rum":                             false,
		"gone, notIncludes: bass":                            false,
		"gain, approximately: 0.3":                           true,
		"gain, approximately: 0.3, tolerance: 0":             false,
		"gain, approximately: 0.3, tolerance: -1":            false,
		"name, approximately: 0":                             false,
		"sends.length, equals: 2":                            true,
		"sends, length: 2":                                   true,
		"gone, length: 0":                                    false,
		"name, minLength: 5":                                 true,
		"sends, minLength: 3":                                false,
		"clips.0.id, gte: 1":                                 true,
		"sends.1, gte: 1":                                    false,
		"bus, exists: true":                                  true,
		"clips.1, exists: false":                             true,
		"name, exists: false":                                false,
		"clips, includesObject: {fade: {in: 2}}":             true,
		"clips, includesObject: {id: 1, marks: {length: 2}}": true,
		"clips, includesObject: {id: 1, fade: {in: 3}}":      false,
		"name, equals: drums, startsWith: d":                 false,
		"name, label: nothing is asked":                      false,
	} {
		c := suite.NewCase(yaml(t, "{toolName: mixer, expected: success, assertions: [{path: structuredContent."+assertion+"}]}"))
		if complaint := plainJudge.validate(c) + plainJudge.verdict(c, response); (complaint == "") != passes {
			t.Errorf("%s: the complaint is %q", assertion, complaint)
		}
	}
}

func TestACaseThatCannotBeJudgedIsNotSent(t *testing.T) {
	for text, want := range map[string]string{
		"{toolName: mixer, expected: {condition: success, successPattern: 404}}":   "must be a string",
		"{toolName: mixer, expected: {condition: success, sucessPattern: muted}}":  `did you mean "successPattern"`,
		"{toolName: mixer, expected: success, captureResult: {key: id, from: id}}": "needs `key` and `fromField`",
		"{expected: success}": "no `toolName`",
		"{toolName: mixer}":   "needs `expected`",
		"{toolName: mixer, expected: success, arguments: 1}":  "not an object",
		"{toolName: mixer, expected: success, assertion: []}": `did you mean "assertions"`,
	} {
		if got := plainJudge.validate(suite.NewCase(yaml(t, text))); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	node := yaml(t, "{toolName: mixer, expected: success, arguments: {take: newestTake()}}")
	node.Get("arguments").Set("take", jsontree.NewUnknown(node.Get("arguments", "take").At, "it is not modelled"))
	if got := plainJudge.validate(suite.NewCase(node)); !strings.Contains(got, "`newestTake()` (test.yaml:1:56) is not known") {
		t.Errorf("got %q", got)
	}
}

func TestACaptureThatIsAbsentHidesAnOlderOne(t *testing.T) {
	kept := captures{}
	c := suite.NewCase(yaml(t, "captureResult: {key: id, fromField: clips, where: {path: name, includes: intro}, selectField: id}"))
	kept.keep(c, live.ResponseOf(yaml(t, "structuredContent: {clips: [{name: outro, id: 1}, {name: intro 2, id: 2}]}")))
	use := yaml(t, `["${captured:id}", "clip-${captured:id}"]`)
	if filled, err := kept.fill(use); err != nil || filled.String() != `[2,"clip-2"]` {
		t.Errorf("got %v, %v", filled, err)
	}
	kept.keep(c, live.ResponseOf(yaml(t, "structuredContent: {clips: []}")))
	if filled, err := kept.fill(use); err == nil {
		t.Errorf("got %v", filled)
	}
}

func TestACaseFromAHelperLiesAtItsScenario(t *testing.T) {
	node := yaml(t, "helper: {toolName: mixer}\nname: mutes")
	built := node.Get("helper")
	built.Set("scenario", node.Get("name"))
	if got := placeOf(suite.NewCase(built)).Position(); got.Line != 2 {
		t.Errorf("got %s", got)
	}
}

func TestAnAssertionCanUseACapture(t *testing.T) {
	kept := captures{"id": {value: yaml(t, "intro")}}
	c, err := kept.fillCase(suite.NewCase(yaml(t, `{expected: success, assertions: [{path: structuredContent.clips, notIncludes: "${captured:id}"}]}`)))
	if err != nil || plainJudge.verdict(c, live.ResponseOf(yaml(t, "structuredContent: {clips: [intro]}"))) == "" {
		t.Errorf("the case passes; the error is %v", err)
	}
}
