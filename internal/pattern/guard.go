package pattern

import (
	"errors"
	"regexp"
	"slices"
	"unicode/utf8"
)

// oneRune makes a regex pass over a character. Go cannot start a search in the
// middle of a text, so this is how ^ and \b get to see their neighbour.
const oneRune = "(?s:.)"

// sight is how many bytes a guard sees, and the longest match that it excuses.
// Without a limit, `.*` would be quadratic on a generated line.
const sight = 1000

// guards stand in for the lookaround that Go's regexes lack.
type guards struct {
	first *regexp.Regexp
	// next finds the pattern after the text's first character.
	next     *regexp.Regexp
	followed []*regexp.Regexp
	preceded []lookbehind
}

type lookbehind struct {
	*Pattern
	// touching finds the pattern before the text's last character.
	touching *regexp.Regexp
}

func newGuards(p *Pattern) (*guards, error) {
	if canBeEmpty(p.tree) {
		return nil, errors.New("it can match no text at all, so nothing follows or precedes it; make it match at least one character")
	}
	var failure error
	compile := func(expression string) *regexp.Regexp {
		regex, err := regexp.Compile(expression)
		failure = errors.Join(failure, err)
		return regex
	}
	g := &guards{first: p.regex, next: compile(oneRune + "(" + p.expression + ")")}
	for _, guard := range p.NotFollowedBy {
		g.followed = append(g.followed, compile(`\A`+oneRune+"(?:"+guard.expression+")"))
	}
	for _, guard := range p.NotPrecededBy {
		g.preceded = append(g.preceded, lookbehind{guard, compile("(?:" + guard.expression + ")" + oneRune + `\z`)})
	}
	return g, failure
}

func (g *guards) appendMatches(matches []Match, text string, window Range, most int) []Match {
	from := window.Start
	groups := g.first.FindStringSubmatchIndex(text[from:window.End])
	for groups != nil && len(matches) < most {
		match := newMatch(groups, from)
		_, firstSize := utf8.DecodeRuneInString(text[match.Start:])
		_, lastSize := utf8.DecodeLastRuneInString(text[:match.End])
		// A match that does not count must not hide one that begins inside it.
		from = match.Start
		if match.End-match.Start > sight || !g.isFollowed(text[match.End-lastSize:]) && !g.isPreceded(text[:match.Start+firstSize], match.Start) {
			matches, from = append(matches, match), match.End-lastSize
		}
		if groups = g.next.FindStringSubmatchIndex(text[from:window.End]); groups != nil {
			groups = groups[2:]
		}
	}
	return matches
}

func (g *guards) isFollowed(rest string) bool {
	return slices.ContainsFunc(g.followed, func(guard *regexp.Regexp) bool { return guard.MatchString(rest[:min(len(rest), sight)]) })
}

func (g *guards) isPreceded(text string, start int) bool {
	unseen := max(start-sight, 0)
	text, start = text[unseen:], start-unseen
	return slices.ContainsFunc(g.preceded, func(guard lookbehind) bool {
		window := guard.context.widen(text, Range{reachBack(guard.backward, text, start), len(text)})
		return guard.touching.MatchString(text[window.Start:])
	})
}
