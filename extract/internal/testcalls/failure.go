package testcalls

import (
	"regexp"
	"strings"
	"sync"

	"audit/internal/lang/mask"
	"audit/internal/source"
)

// failurePatterns match text in lower case.
type failurePatterns struct{ title, code, denial *regexp.Regexp }

var failureSigns = sync.OnceValue(func() failurePatterns {
	const words = `reject|error|exception|\bfail|invalid|missing|unknown|refus|not found`
	return failurePatterns{
		title: regexp.MustCompile(words + `|throw|raise`),
		// A bare catch or throw is no sign: it may only clean up, or pass the failure on.
		code: regexp.MustCompile(`\.rejects|tothrow|\.throws?\b|raises|\bfail\(|\.catch\(|\b(catch|except)\b[^}]*(expect|assert)|` +
			`(expect|assert|should|\.to)[^;\n]*(` + words + `)`),
		denial: regexp.MustCompile(`not [\w.]*is_?error|![\w.]*iserror|not\.tothrow|(:|as|<|,) ?unknown\b|` +
			`(is_?error|\.error)(\)\.(tobefalsy|tobe\(false|tobeundefined|not\.|to\.be\.(false|undefined))| is (false|none)|, (false|undefined))`),
	}
})

// ExpectsFailure reports whether a test may want its calls to fail. Assertions come in too many forms to tell
// for each call, so any sign in the test counts. That only spares its calls the lint: they are coverage either way.
func (t *Test) ExpectsFailure() bool {
	if t.expectsFailure == nil {
		signs := failureSigns()
		t.expectsFailure = new(t.Fails || signs.title.MatchString(strings.ToLower(t.Title)) || showsFailure(t.Code))
	}
	return *t.expectsFailure
}

func showsFailure(code source.Span) bool {
	if code.File == nil {
		return false
	}
	text, signs := strings.ToLower(mask.NoComments.Of(&source.File{Path: code.File.Path, Text: code.Text()})), failureSigns()
	// The regex is slow, and most tests have none of its words.
	hasWord := source.ContainsAny(text, "reject", "throw", "raise", "fail", "catch", "except", "error", "invalid", "missing", "unknown", "refus", "found")
	return hasWord && signs.code.MatchString(signs.denial.ReplaceAllString(text, ""))
}
