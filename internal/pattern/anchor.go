package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// Bounds on the literals of one regex.
const (
	maxSpellings = 64
	maxClassSize = 10
	maxRunLength = 16
	// highestCost is that of about two single characters. Commoner literals narrow nothing.
	highestCost = 0.5
)

// A literal is text to search for. One that folds matches in any ASCII case.
type literal struct {
	text  string
	folds bool
}

// An anchor is a literal in a match, with how far the match can go on each side.
// Both lists begin next to the literal.
type anchor struct {
	literal
	before, after []reach
}

// anchorsOf returns literals of which every match holds one, or nil.
func anchorsOf(re *syntax.Regexp) []anchor {
	items := itemsOf(re)
	spellings := make([][]literal, len(items))
	for i, item := range items {
		spellings[i] = spellingsOf(item)
	}
	var best []anchor
	var first, last int
	consider := func(anchors []anchor, i, j int) {
		if anchors != nil && (best == nil || cost(anchors) < cost(best)) {
			best, first, last = anchors, i, j
		}
	}
	for i, item := range items {
		run := []literal{{}}
		for j := i; j < min(len(items), i+maxRunLength) && run != nil; j++ {
			run = product(run, spellings[j])
			consider(asAnchors(run), i, j)
		}
		consider(innerAnchors(item), i, i)
	}
	before, after := reachesOf(items[:first]), reachesOf(items[last+1:])
	slices.Reverse(before)
	return surround(best, before, after)
}

// innerAnchors looks for anchors inside a choice or a repetition.
func innerAnchors(re *syntax.Regexp) []anchor {
	switch {
	case re.Op == syntax.OpAlternate:
		var all []anchor
		for _, sub := range re.Sub {
			anchors := anchorsOf(sub)
			if anchors == nil {
				return nil
			}
			all = append(all, anchors...)
		}
		return all
	case re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		others := []reach{reachOf(re)}
		return surround(anchorsOf(re.Sub[0]), others, others)
	}
	return nil
}

func surround(anchors []anchor, before, after []reach) []anchor {
	for i, a := range anchors {
		anchors[i].before, anchors[i].after = slices.Concat(a.before, before), slices.Concat(a.after, after)
	}
	return anchors
}

// asAnchors keeps the longest word of each spelling. A view has spaces where the
// file has none, and the search is made in the file.
func asAnchors(spellings []literal) []anchor {
	var anchors []anchor
	for _, spelling := range spellings {
		word := slices.MaxFunc(strings.Split(spelling.text, " "), func(a, b string) int { return len(a) - len(b) })
		if word == "" {
			return nil
		}
		before, after, _ := strings.Cut(spelling.text, word)
		anchors = append(anchors, anchor{literal{word, spelling.folds}, anyBytes(before, spelling.folds), anyBytes(after, spelling.folds)})
	}
	return anchors
}

func anyBytes(text string, folds bool) []reach {
	if text == "" {
		return nil
	}
	re := &syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune(text)}
	if folds {
		re.Flags = syntax.FoldCase
	}
	return []reach{reachOf(re)}
}

// cost estimates how often anchors occur in source.
func cost(anchors []anchor) (total float64) {
	for _, a := range anchors {
		chance := 1.0
		for _, c := range []byte(a.text) {
			switch {
			case c >= 'a' && c <= 'z', c == '\n', a.folds && c >= 'A' && c <= 'Z':
				chance *= 0.4
			default:
				chance *= 0.2
			}
		}
		total += chance
	}
	return total
}

// spellingsOf returns all the texts that a regex can match, or nil when they are many.
func spellingsOf(re *syntax.Regexp) []literal {
	var spellings []literal
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return []literal{{}}
	case syntax.OpLiteral:
		folds := re.Flags&syntax.FoldCase != 0
		if folds && slices.ContainsFunc(re.Rune, func(r rune) bool { return r > unicode.MaxASCII && unicode.SimpleFold(r) != r }) {
			return nil
		}
		return []literal{{string(re.Rune), folds}}
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			if len(spellings)+int(bounds[1]-bounds[0]) >= maxClassSize {
				return nil
			}
			for r := bounds[0]; r <= bounds[1]; r++ {
				spellings = append(spellings, literal{text: string(r)})
			}
		}
	case syntax.OpConcat, syntax.OpCapture:
		spellings = []literal{{}}
		for _, sub := range re.Sub {
			spellings = product(spellings, spellingsOf(sub))
		}
	case syntax.OpQuest, syntax.OpAlternate:
		if re.Op == syntax.OpQuest {
			spellings = []literal{{}}
		}
		for _, sub := range re.Sub {
			more := spellingsOf(sub)
			if more == nil || len(spellings)+len(more) > maxSpellings {
				return nil
			}
			spellings = append(spellings, more...)
		}
	}
	return spellings
}

func product(heads, tails []literal) []literal {
	if len(heads)*len(tails) > maxSpellings {
		return nil
	}
	var all []literal
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, literal{head.text + tail.text, head.folds || tail.folds})
		}
	}
	return all
}
