package coverage

import (
	"fmt"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/internal/suite"
	"audit/rules"
)

// warn reports a fault of one case. The complaint follows the case's title.
func (c *cover) warn(call *call, rule string, at source.Span, complaint string, args ...any) {
	c.report(call.finding(rule, call.subject(c.Discriminator), at, call.title()+" "+fmt.Sprintf(complaint, args...)))
}

func (c *cover) lintCase(testCase *suite.Case, call *call) {
	for _, member := range testCase.Node.Members {
		if !slices.Contains(suite.CaseKeys, member.Key) {
			c.warn(call, "suite/unknown-key", member.At, "has the unknown key %q; %s", member.Key, spell.Hint(member.Key, suite.CaseKeys))
		}
	}
	c.lintExpectation(testCase, call)
	for _, assertion := range testCase.Assertions {
		c.lintAssertion(assertion, call)
	}
}

func (c *cover) lintExpectation(testCase *suite.Case, call *call) {
	written, expected := testCase.Node.Get("expected"), testCase.Expected
	if written == nil || written.Is(jsontree.Null) {
		if testCase.Node.Unknown == nil {
			c.warn(call, "suite/expected-missing", call.at, "has no `expected`; say `success`, `error` or `timeout`")
		}
		return
	}
	if expected.Intent == "" && written.FirstUnknown() == nil {
		c.warn(call, "suite/unknown-intent", written.At, "expects %s, which does not start with success, error or timeout", spell.Brief(written.String()))
	}
	if expected.NamesSuccessAndError() {
		c.warn(call, "suite/success-and-error", written.At, "accepts both success and error, so it cannot fail; keep one, and name the acceptable failures")
	}
	if expected.HasLateTimeout() {
		c.warn(call, "suite/timeout-not-first", written.At, "accepts a timeout that is not its intent, so a hung server would pass; remove it")
	}
}

func (c *cover) lintAssertion(assertion suite.Assertion, call *call) {
	for _, stray := range assertion.Strays {
		c.warn(call, "suite/assertion-operator", stray.At, "asserts with the unknown operator %q; %s", stray.Key, spell.Hint(stray.Key, suite.Operators))
	}
	if len(assertion.Operators)+len(assertion.Strays) == 0 && assertion.Node.Unknown == nil {
		c.warn(call, "suite/assertion-operator", assertion.Node.At, "has an assertion with no operator; add one of %s",
			spell.List(suite.Operators, len(suite.Operators)))
	}
	if assertion.Tolerance < 0 {
		c.warn(call, "suite/negative-tolerance", assertion.Node.Get("tolerance").At,
			"has the tolerance %v, within which no value lies; use 0 or more", assertion.Tolerance)
	}
}

// lintArguments checks a call that should succeed against the tool's schema.
func (c *cover) lintArguments(input *schema.Schema, call *call) {
	tool := call.tool.Text
	for _, name := range input.RequiredNames() {
		sent := call.parameter(name.Text) != nil || name.Text == c.Envelope ||
			name.Text == c.Discriminator && (call.action != nil || call.actionUnknown != nil)
		if !sent && call.parametersUnknown == nil {
			finding := call.finding("suite/required-missing", tool+"."+name.Text, call.at,
				fmt.Sprintf("%s expects success, but omits the required %q", call.title(), name.Text))
			finding.Related = []rules.Related{{Position: name.At.Position(), Message: "the tool requires it here"}}
			c.report(finding)
		}
	}
	for _, parameter := range call.parameters {
		property := input.Properties().Get(parameter.Key)
		if property == nil {
			continue
		}
		if rejection := property.Schema().Reject(withoutPlaceholders(parameter.Value)); rejection != nil {
			path := parameter.Key + rejection.Path
			finding := call.finding("suite/value-rejected", tool+"."+path, rejection.Value.At,
				fmt.Sprintf("%s expects success, but %q %s", call.title(), path, rejection.Reason))
			finding.Related = []rules.Related{{Position: property.At.Position(), Message: "the tool declares it here"}}
			c.report(finding)
		}
	}
}

// withoutPlaceholders returns a value in which what a run will fill in is unknown.
func withoutPlaceholders(value *jsontree.Node) *jsontree.Node {
	found := false
	value.EachString(func(text *jsontree.Node) { found = found || isPlaceholder(text) })
	if found {
		value = value.Clone()
		value.EachString(func(text *jsontree.Node) {
			if isPlaceholder(text) {
				*text = *jsontree.NewUnknown(text.At, "it is captured from a response")
			}
		})
	}
	return value
}

func (c *cover) lintCaptures(s *suite.Suite, calls []*call) {
	var defined []string
	lastUse := map[string]int{}
	// Once a case could not be read, any key may have been captured.
	anyCaptured := s.Unknown != nil
	for i, testCase := range s.Cases {
		testCase.Arguments.EachString(func(text *jsontree.Node) {
			for use := range suite.Placeholders(text.Text) {
				lastUse[use.Key] = i
				if !anyCaptured && !slices.Contains(defined, use.Key) {
					c.warn(calls[i], "suite/capture-undefined", text.At, "uses %q, which no earlier case of its suite captures%s", use.Key, spell.DidYouMean(use.Key, defined))
				}
			}
		})
		anyCaptured = anyCaptured || testCase.Node.Unknown != nil || testCase.Node.Get("captureResult").FirstUnknown() != nil
		for _, capture := range testCase.Captures {
			defined = append(defined, capture.Key)
		}
	}
	for i, testCase := range s.Cases {
		for _, capture := range testCase.Captures {
			if capture.Key != "" && lastUse[capture.Key] <= i && s.Unknown == nil && !mayUse(s.Cases[i+1:], capture.Key) {
				c.warn(calls[i], "suite/capture-unused", capture.Node.Get("key").At, "captures %q, which no later case uses", capture.Key)
			}
		}
	}
}

// mayUse reports whether an unknown argument may hold a key's placeholder. Most
// suites have some, for their unique names, so the source must show a sign of it.
func mayUse(cases []*suite.Case, key string) bool {
	return slices.ContainsFunc(cases, func(testCase *suite.Case) bool {
		file := testCase.Node.At.File
		if file == nil || testCase.Node.Unknown == nil && testCase.Arguments.FirstUnknown() == nil {
			return false
		}
		for use := range suite.Placeholders(file.Text) {
			if use.Key == key || strings.ContainsAny(use.Key, "$'\"`") {
				return true
			}
		}
		return false
	})
}
