package live

import (
	"slices"
	"strings"
	"unicode"

	"audit/internal/jsontree"
)

// Says reports whether a phrase occurs in the response's message, without case and with _ for a space.
func (r *Response) Says(phrase string) bool {
	phrase = Normalise(phrase)
	return phrase != "" && strings.Contains(Normalise(r.said()), phrase)
}

// said returns the message, or every string of a failure that has none.
func (r *Response) said() string {
	if message := r.Message(); message != "" || !r.Failed() {
		return message
	}
	return strings.Join(stringsIn(r.Body()), "\n")
}

// Contains reports whether a pattern occurs anywhere in the response's text or data, without case.
func (r *Response) Contains(pattern string) bool {
	structured := r.Root.Get("structuredContent")
	parts := slices.Concat(r.texts(), stringsIn(structured))
	if structured != nil {
		written, _ := structured.MarshalJSON()
		parts = append(parts, string(written))
	}
	return strings.Contains(strings.ToLower(strings.Join(parts, "\n")), strings.ToLower(pattern))
}

// SaysTimedOut reports whether the response tells of a timeout. A complaint about an argument named timeout does not.
func (r *Response) SaysTimedOut() bool {
	if r.Says("timed out") || r.Says("etimedout") || r.Says("timeouterror") || r.Says("deadline exceeded") {
		return true
	}
	words := strings.FieldsFunc(Normalise(r.said()), func(r rune) bool { return !unicode.IsLetter(r) })
	aboutArgument := func(word string) bool {
		return slices.Contains([]string{"invalid", "valid", "must", "required", "missing", "argument",
			"arguments", "parameter", "parameters", "params", "property"}, word)
	}
	return r.Failed() && slices.Contains(words, "timeout") && !slices.ContainsFunc(words, aboutArgument)
}

// Normalise makes a phrase comparable: lower case, with single spaces, also for _.
func Normalise(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(text, "_", " "))), " ")
}

func stringsIn(node *jsontree.Node) []string {
	var all []string
	node.EachString(func(text *jsontree.Node) { all = append(all, text.Text) })
	return all
}
