// Package pattern finds many regexes in much text. Go's regexp is slow on long
// text, so one pass first finds the literals that the regexes require, and each
// regex then runs only on the few bytes around them. For a regex without rare
// literals, an automaton finds those places.
package pattern

import (
	"cmp"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"
)

// A Spec is a pattern as the user wrote it.
type Spec struct {
	Text       string
	IsRegex    bool
	IgnoreCase bool
	// A match does not count when one of these lies right after it, or right before it.
	NotFollowedBy, NotPrecededBy []*Pattern
}

// A Pattern is a compiled Spec. It is safe for concurrent use.
type Pattern struct {
	Spec

	expression string
	tree       *syntax.Regexp
	regex      *regexp.Regexp
	context    context
	// anchors are literals of which every match holds one. There may be none.
	anchors []anchor
	// backward bounds the parts of a match, from its end.
	backward  []reach
	automaton func() *automaton
	guards    *guards
}

// Compile prepares a pattern. In a regex, ^ and $ match at each line.
func Compile(spec Spec) (*Pattern, error) {
	p := &Pattern{Spec: spec, expression: spec.Text}
	flags, prefix := syntax.Perl&^syntax.OneLine, "(?m)"
	if !spec.IsRegex {
		p.expression = regexp.QuoteMeta(spec.Text)
	}
	if spec.IgnoreCase {
		flags, prefix = flags|syntax.FoldCase, "(?mi)"
	}
	var err error
	if p.tree, err = syntax.Parse(p.expression, flags); err != nil {
		return nil, explain(spec.Text, err)
	}
	p.expression = prefix + p.expression
	if p.regex, err = regexp.Compile(p.expression); err != nil {
		return nil, explain(spec.Text, err)
	}
	p.context = contextOf(p.tree)
	if anchors := anchorsOf(p.tree); cost(anchors) <= highestCost {
		p.anchors = anchors
	}
	p.backward = reachesOf(itemsOf(p.tree))
	slices.Reverse(p.backward)
	p.automaton = sync.OnceValue(func() *automaton { return newAutomaton(p.tree, p.context) })
	if len(spec.NotFollowedBy)+len(spec.NotPrecededBy) > 0 {
		p.guards, err = newGuards(p)
	}
	return p, err
}

// String shows the pattern in a message.
func (p *Pattern) String() string {
	if p.IsRegex {
		return "/" + p.Text + "/"
	}
	return strconv.Quote(p.Text)
}

// MatchesEverywhere reports whether any text at all holds the pattern.
func (p *Pattern) MatchesEverywhere() bool {
	return p.regex.MatchString("") && p.context == context{folds: p.context.folds}
}

// A Range is a run of bytes.
type Range struct {
	Start, End int
}

// A Match is where a pattern was found.
type Match struct {
	Range
	// Value is the first group that took part in the match, or else the whole match.
	Value Range
}

func (m Match) shifted(by int) Match {
	return Match{Range{m.Start + by, m.End + by}, Range{m.Value.Start + by, m.Value.End + by}}
}

// newMatch reads the offsets of a match and its groups, which count from base.
func newMatch(groups []int, base int) Match {
	whole := Range{base + groups[0], base + groups[1]}
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 {
			return Match{whole, Range{base + groups[i], base + groups[i+1]}}
		}
	}
	return Match{whole, whole}
}

// All returns the matches in a text, without the help of a Set.
func (p *Pattern) All(text string) []Match {
	return p.appendMatches(nil, text, Range{0, len(text)}, math.MaxInt)
}

// appendMatches adds the matches that lie in a window of the text, until there are `most`.
func (p *Pattern) appendMatches(matches []Match, text string, window Range, most int) []Match {
	if p.guards != nil {
		return p.guards.appendMatches(matches, text, window, most)
	}
	for _, groups := range p.regex.FindAllStringSubmatchIndex(text[window.Start:window.End], most-len(matches)) {
		matches = append(matches, newMatch(groups, window.Start))
	}
	return matches
}

// merge sorts windows and joins those that touch.
func merge(windows []Range) []Range {
	slices.SortFunc(windows, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	merged := windows[:0]
	for _, window := range windows {
		if last := len(merged) - 1; last >= 0 && window.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, window.End)
		} else {
			merged = append(merged, window)
		}
	}
	return merged
}

// A context says what a regex can see beyond the bytes that it matches.
type context struct {
	words, lineStarts, lineEnds, textEdges bool
	// folds says that some literal ignores case.
	folds bool
}

func contextOf(re *syntax.Regexp) (c context) {
	var visit func(*syntax.Regexp)
	visit = func(re *syntax.Regexp) {
		switch re.Op {
		case syntax.OpWordBoundary, syntax.OpNoWordBoundary:
			c.words = true
		case syntax.OpBeginLine:
			c.lineStarts = true
		case syntax.OpEndLine:
			c.lineEnds = true
		case syntax.OpBeginText, syntax.OpEndText:
			c.textEdges = true
		case syntax.OpLiteral:
			c.folds = c.folds || re.Flags&syntax.FoldCase != 0
		}
		for _, sub := range re.Sub {
			visit(sub)
		}
	}
	visit(re)
	return c
}

// widen grows a window until the regex cannot tell it from the whole text.
func (c context) widen(text string, w Range) Range {
	if c.textEdges {
		return Range{0, len(text)}
	}
	for w.Start > 0 && (w.Start < len(text) && !utf8.RuneStart(text[w.Start]) || c.sees(text[w.Start-1], c.lineStarts)) {
		w.Start--
	}
	for w.End < len(text) && (!utf8.RuneStart(text[w.End]) || c.sees(text[w.End], c.lineEnds)) {
		w.End++
	}
	return w
}

// sees reports whether the regex can tell a byte from the edge of the text.
func (c context) sees(outside byte, seesLines bool) bool {
	return seesLines && outside != '\n' || c.words && syntax.IsWordChar(rune(outside))
}
