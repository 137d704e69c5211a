//go:build cgo

package syntax

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"audit/internal/pattern"
	"audit/internal/spell"
)

// prepareQuery makes a query safe to join with others, and captures each of its
// patterns that has no capture, since a match is known only by its captures.
func prepareQuery(query string) (string, error) {
	var prepared strings.Builder
	depth, patterns, captured := 0, 0, true
	endPattern := func() {
		if !captured {
			prepared.WriteString(" @match ")
		}
	}
	for rest := query; rest != ""; {
		token := rest[:queryTokenLength(rest)]
		switch c := token[0]; {
		case depth == 0 && (c == '(' || c == '[' || c == '"'):
			if strings.HasPrefix(strings.TrimLeft(rest[1:], " \n"), "#") {
				return "", errors.New(`a predicate lies outside its pattern; put both in parentheses, as in ((identifier) @name (#eq? @name "x"))`)
			}
			endPattern()
			patterns, captured = patterns+1, false
		case c == '@':
			captured = true
		}
		switch token[0] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		const maxDepth = 100
		if depth < 0 || depth > maxDepth {
			break
		}
		if rest = rest[len(token):]; token[0] != ';' {
			prepared.WriteString(token)
		}
	}
	if depth != 0 || patterns == 0 {
		return "", errors.New("its brackets or quotes do not pair up; a query looks like (call_expression function: (identifier) @name)")
	}
	endPattern()
	return prepared.String() + "\n", nil
}

// queryTokenLength measures a string, a comment or one byte.
func queryTokenLength(text string) int {
	for i := 1; i < len(text) && (text[0] == '"' || text[0] == ';'); i++ {
		switch {
		case text[0] == ';' && text[i] == '\n':
			return i
		case text[0] == '"' && text[i] == '"':
			return i + 1
		case text[0] == '"' && text[i] == '\\':
			i++
		}
	}
	if text[0] == '"' || text[0] == ';' {
		return len(text)
	}
	return 1
}

// keywordOf returns the keyword of the node that a pattern begins with, if every grammar spells it so.
func keywordOf(pattern string) string {
	rest := strings.TrimLeft(pattern, "( \t\n")
	// In a group of siblings, the first may be optional.
	if joined := strings.Join(strings.Fields(pattern), ""); strings.HasPrefix(joined, "((") && (strings.Contains(joined, ")?") || strings.Contains(joined, ")*")) {
		return ""
	}
	switch kind := rest[:max(strings.IndexAny(rest, " \t\n()"), 0)]; kind {
	case "await_expression", "catch_clause", "debugger_statement", "defer_statement", "delete_expression", "do_statement",
		"goto_statement", "new_expression", "switch_statement", "throw_statement", "try_statement", "using_declaration",
		"while_statement", "with_statement":
		keyword, _, _ := strings.Cut(kind, "_")
		return keyword
	}
	return ""
}

// An argument is a word or a capture in a predicate.
type argument struct {
	text      string
	isCapture bool
	name      uint32
	// certain says that every match has the capture.
	certain bool
}

// A predicate is a condition on the text of a capture.
type predicate struct {
	subject argument
	// negated turns the test around; ofAny is content with one node of a repeated capture.
	negated, ofAny bool
	// The text must match regex, or else equal one of others.
	regex  *regexp.Regexp
	others []argument
	// words finds the literals that regex requires.
	words func(text string) bool
}

func newPredicate(arguments []argument) (predicate, error) {
	known := []string{"eq?", "not-eq?", "any-eq?", "any-not-eq?", "match?", "not-match?", "any-match?", "any-not-match?", "any-of?", "not-any-of?"}
	name := arguments[0].text
	if !slices.Contains(known, name) {
		return predicate{}, fmt.Errorf("there is no predicate %q; %s", name, spell.Hint(name, known))
	}
	isList, isRegex := strings.HasSuffix(name, "any-of?"), strings.HasSuffix(name, "match?")
	if len(arguments) < 3 || !arguments[1].isCapture || len(arguments) > 3 && !isList || isRegex && arguments[2].isCapture {
		return predicate{}, fmt.Errorf("#%s takes a capture and a text, as in (#%s @name \"x\")", name, name)
	}
	p := predicate{subject: arguments[1], others: arguments[2:], negated: strings.Contains(name, "not-"), ofAny: !isList && strings.HasPrefix(name, "any-")}
	if !isRegex {
		return p, nil
	}
	compiled, err := pattern.Compile(pattern.Spec{Text: arguments[2].text, IsRegex: true})
	if err != nil {
		return predicate{}, fmt.Errorf("cannot use the regex of #%s: %w", name, err)
	}
	set := pattern.NewSet([]*pattern.Pattern{compiled})
	p.words = func(text string) bool { return set.Scan(text).MayHold(compiled) }
	p.regex, err = regexp.Compile(arguments[2].text)
	return p, err
}

func (p predicate) holds(match []capture, text string) bool {
	for _, c := range match {
		if c.name == p.subject.name && p.passes(text[c.start:c.end], match, text) != p.negated == p.ofAny {
			return p.ofAny
		}
	}
	return !p.ofAny
}

func (p predicate) passes(subject string, match []capture, text string) bool {
	if p.regex != nil {
		return p.regex.MatchString(subject)
	}
	return slices.ContainsFunc(p.others, func(other argument) bool {
		if !other.isCapture {
			return subject == other.text
		}
		return slices.ContainsFunc(match, func(c capture) bool { return c.name == other.name && text[c.start:c.end] == subject })
	})
}

// mayHold reports whether the predicate can hold for some part of a text.
func (p predicate) mayHold(text string) bool {
	switch {
	case p.negated || !p.subject.certain:
		return true
	case p.regex != nil:
		return p.words(text)
	}
	return slices.ContainsFunc(p.others, func(other argument) bool { return strings.Contains(text, other.text) })
}
