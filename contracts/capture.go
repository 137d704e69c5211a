package contracts

import (
	"slices"
	"strings"

	"audit/contracts/internal/jsonpath"
	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/lang/mask"
	"audit/internal/source"
	"audit/internal/spell"
)

// A value is text that was captured from a file.
type value struct {
	text string
	at   source.Span
}

// identity is what equal values share.
func (c *contract) identity(text string) string {
	if c.Agree != nil && c.Agree.IgnoreStyle {
		return spell.Fold(text)
	}
	if c.IgnoreCase {
		return strings.ToLower(text)
	}
	return text
}

func valuesOf(matches []match) []value {
	values := make([]value, len(matches))
	for i, m := range matches {
		values[i] = m.value
	}
	return values
}

// capture returns the values in some scopes of a file.
func (v *visit) capture(doc *document, what *config.Capture, scopes []scope) ([]value, error) {
	if what.JSON == "" {
		return valuesOf(v.findIn(doc, &what.Pattern, scopes)), nil
	}
	values, err := jsonValues(doc.File, what)
	within := areaOf(scopes)
	return slices.DeleteFunc(values, func(found value) bool { return !within.holds(found.at) }), err
}

func jsonValues(file *source.File, capture *config.Capture) ([]value, error) {
	path, err := jsonpath.Parse(capture.JSON)
	if err != nil {
		return nil, fault.At(capture.At("json"), "%w", err)
	}
	parse := jsontree.Parse
	if mask.LanguageOf(file.Path) == mask.YAML {
		parse = jsontree.ParseYAML
	}
	root, err := parse(file)
	if err != nil {
		return nil, err
	}
	var values []value
	for _, node := range path.Select(root) {
		text := node.String()
		switch written := node.At.Text(); {
		case node.Is(jsontree.String):
			text = node.Text
		case node.Is(jsontree.Number) && !strings.ContainsAny(written, "&*! "):
			text = written // the version 1.10 is not 1.1
		}
		values = append(values, value{text, node.At})
	}
	return values, nil
}

// describe names a capture in a message.
func describe(capture *config.Capture) string {
	if capture.JSON != "" {
		return "the JSON path " + capture.JSON
	}
	if capture.Compiled == nil {
		return "`names: files`"
	}
	return capture.Compiled.String()
}
