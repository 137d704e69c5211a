package runner

import (
	"cmp"
	"fmt"
	"slices"

	"audit/cmd/internal/live"
	"audit/internal/spell"
	"audit/internal/suite"
)

// A judge decides whether a response is what a case wants. Its verdicts are complaints: "" is a pass.
type judge struct {
	// outages and fakeSuccess are nil unless the config replaces the default phrases.
	outages, fakeSuccess []string
	// excerpt makes a server's words fit to be quoted.
	excerpt func(string) string
}

func (j judge) verdict(c *suite.Case, response *live.Response) string {
	if complaint := j.expectation(withIntent(c.Expected), response); complaint != "" {
		return complaint
	}
	for _, assertion := range c.Assertions {
		if complaint := j.assertion(assertion, response); complaint != "" {
			return complaint
		}
	}
	return ""
}

// withIntent gives an intent to a mask that starts with a failure's name: "not found"
// is "error|not found", and "not found|success" is "success|not found".
func withIntent(e suite.Expectation) suite.Expectation {
	if e.Intent == "" && len(e.Tokens) > 0 {
		if e.Intent = suite.Error; slices.Contains(e.Tokens, string(suite.Success)) && !e.NamesSuccessAndError() {
			e.Intent = suite.Success
		}
		e.Tokens = slices.Concat([]string{string(e.Intent)}, e.Tokens)
	}
	return e
}

func (j judge) expectation(e suite.Expectation, response *live.Response) string {
	said := j.excerpt(cmp.Or(response.Message(), response.Text()))
	switch {
	case e.Intent == suite.Timeout && response.SaysTimedOut():
		return ""
	case e.Intent == suite.Timeout:
		return "expected a timeout, but the server answered: " + said
	case !response.Failed() && e.Intent == suite.Error:
		return "expected an error, but the call succeeded: " + said
	case !response.Failed() && !response.Contains(e.SuccessPattern):
		return fmt.Sprintf("the response lacks %q: %s", e.SuccessPattern, j.excerpt(response.Text()))
	case !response.Failed():
		return j.emptySuccess(e, response)
	case response.SaysTimedOut():
		return "infrastructure failure: the server timed out: " + said
	case j.saysOutage(e, response):
		return "infrastructure failure: the server cannot reach its backend: " + said
	}
	accepted := alternatives(e)
	if e.ErrorPattern != "" {
		accepted = append(accepted, e.ErrorPattern)
	}
	switch {
	case slices.ContainsFunc(accepted, response.Says):
		return ""
	case e.Intent == suite.Success && e.ErrorPattern != "" && containsFold(response.Message(), e.ErrorPattern):
		return ""
	case e.Intent == suite.Success:
		return "expected success, but the call failed: " + said
	case len(accepted) == 0, e.ErrorPattern != "" && response.Contains(e.ErrorPattern):
		return ""
	}
	return fmt.Sprintf("the call failed, but not with %s: %s", spell.List(accepted, 6), said)
}

func alternatives(e suite.Expectation) []string {
	if e.Intent != suite.Success {
		return e.Alternatives()
	}
	// These are too broad: nearly every failure says "failed", and BAD_TOKEN holds "ok".
	return slices.DeleteFunc(e.Alternatives(), func(word string) bool { return slices.Contains([]string{"fail", "failed", "failure", "ok"}, word) })
}
