package suite

import (
	"slices"
	"strings"

	"audit/internal/jsontree"
)

// An Intent is the outcome that a case is after.
type Intent string

// The intents.
const (
	Success Intent = "success"
	Error   Intent = "error"
	Timeout Intent = "timeout"
)

// An Expectation is a case's `expected`.
type Expectation struct {
	// Intent is empty when `expected` is absent or unknown, or starts with no intent.
	Intent Intent
	// Tokens are the parts of the mask, in lower case.
	Tokens []string
	// The patterns are substrings of the response, compared without case.
	SuccessPattern, ErrorPattern string
}

func newExpectation(node *jsontree.Node) Expectation {
	e := Expectation{SuccessPattern: node.Get("successPattern").Str(), ErrorPattern: node.Get("errorPattern").Str()}
	mask := node
	if node.Is(jsontree.Object) {
		mask = node.Get("condition")
		switch {
		case mask != nil && !mask.Is(jsontree.Null), node.FirstUnknown() != nil:
		case e.SuccessPattern != "":
			e.Intent = Success
		default:
			e.Intent = Error
		}
	}
	for token := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(mask.Str()), " or ", "|"), "|") {
		if token = strings.TrimSpace(token); token != "" {
			e.Tokens = append(e.Tokens, token)
		}
	}
	if len(e.Tokens) > 0 && isIntent(e.Tokens[0]) {
		e.Intent = Intent(e.Tokens[0])
	}
	return e
}

func isIntent(token string) bool {
	return slices.Contains([]Intent{Success, Error, Timeout}, Intent(token))
}

// Alternatives returns the narrow alternatives of the mask, such as "already
// exists". An intent after the first place does not count: it would pass anything.
func (e Expectation) Alternatives() []string {
	return slices.DeleteFunc(slices.Clone(e.Tokens[min(1, len(e.Tokens)):]), isIntent)
}

// NamesSuccessAndError reports whether the mask names both outcomes.
func (e Expectation) NamesSuccessAndError() bool {
	return slices.Contains(e.Tokens, string(Success)) && slices.Contains(e.Tokens, string(Error))
}

// HasLateTimeout reports whether the mask names a timeout that is not its intent.
func (e Expectation) HasLateTimeout() bool { return slices.Index(e.Tokens, string(Timeout)) > 0 }
