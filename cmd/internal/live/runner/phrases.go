package runner

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"audit/cmd/internal/live"
	"audit/internal/jsontree"
	"audit/internal/suite"
)

// outages are the phrases by which a server says that it cannot reach its backend.
var outages = []string{
	"connection lost", "lost connection", "connection closed", "connection reset", "econnreset", "econnrefused", "socket hang up",
	"bridge not connected", "bridge is not connected", "bridge disconnected",
}

// likelyOutages can also be a tool's own failure, so a case may expect one by name.
var likelyOutages = []string{
	"not connected", "no connection", "connection refused", "connection failed", "connection error", "could not connect", "cannot connect",
	"unable to connect", "failed to connect", "not running", "unreachable", "not reachable", "service unavailable",
}

// moreFakeWords join suite.DefaultFakeWords, which judge reports that other runners wrote.
var moreFakeWords = []string{
	"not yet implemented", "unimplemented", "not supported", "unavailable", "not available", "failed", "nothing was done",
	"unknown action", "unknown subaction", "unknown command", "unknown tool", "does not match prefix",
}

func (j judge) saysOutage(e suite.Expectation, response *live.Response) bool {
	if j.outages != nil {
		return slices.ContainsFunc(j.outages, response.Says)
	}
	isAboutGraph := suite.FakeWord([]string{"pin", "pins", "node", "nodes"}, live.Normalise(response.Message())) != ""
	return slices.ContainsFunc(outages, response.Says) ||
		!isAboutGraph && slices.ContainsFunc(likelyOutages, func(phrase string) bool { return response.Says(phrase) && !expects(e, phrase) })
}

// expects reports whether an expectation names a phrase.
func expects(e suite.Expectation, phrase string) bool {
	return slices.ContainsFunc(append(alternatives(e), e.SuccessPattern, e.ErrorPattern), func(named string) bool {
		return strings.Contains(live.Normalise(named), live.Normalise(phrase))
	})
}

var zeroFailures = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(0|no|none|zero|nothing)( \w+)? failed|\bfailed ?[:=] ?(0|none|false)\b`)
})

// emptySuccess returns the complaint about a success whose message says that nothing was done.
func (j judge) emptySuccess(e suite.Expectation, response *live.Response) string {
	const maxStatusLength = 200
	message := strings.TrimSpace(response.Message())
	if !response.Body().Is(jsontree.Object) && (len(message) > maxStatusLength || strings.Contains(message, "\n")) {
		return "" // Such text is the tool's data.
	}
	if j.saysOutage(e, response) {
		return "infrastructure failure: the server cannot reach its backend: " + j.excerpt(message)
	}
	phrases := j.fakeSuccess
	if phrases == nil {
		phrases = slices.Concat(suite.DefaultFakeWords, moreFakeWords)
		if strings.HasPrefix(strings.ToLower(message), "error:") {
			phrases = append(phrases, "error")
		}
	}
	for _, phrase := range phrases {
		if !expects(e, phrase) && suite.FakeWord([]string{phrase}, zeroFailures().ReplaceAllString(message, ""), live.Normalise(response.ErrorText())) != "" {
			return fmt.Sprintf("the call succeeded, but its message says %q, as if nothing was done: %s; if that is meant, name it in `successPattern`",
				phrase, j.excerpt(message))
		}
	}
	return ""
}
