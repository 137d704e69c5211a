package pattern

import (
	"math"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

const unbounded = math.MaxInt32

// A byteSet has a bit for each byte.
type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c>>6]&(1<<(c&63)) != 0 }

// addRunes adds every byte that a range of characters may be written with.
func (s *byteSet) addRunes(low, high rune) {
	for r := low; r <= min(high, unicode.MaxASCII); r++ {
		s[r>>6] |= 1 << (r & 63)
	}
	if high > unicode.MaxASCII {
		s[2], s[3] = math.MaxUint64, math.MaxUint64
	}
}

// A reach bounds what a part of a regex can match: so many bytes, from such a set.
type reach struct {
	bytes byteSet
	most  int
}

func reachOf(re *syntax.Regexp) (r reach) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, letter := range re.Rune {
			r.bytes.addRunes(letter, letter)
			size := len(string(letter))
			for other := unicode.SimpleFold(letter); re.Flags&syntax.FoldCase != 0 && other != letter; other = unicode.SimpleFold(other) {
				r.bytes.addRunes(other, other)
				size = max(size, len(string(other)))
			}
			r.most += size
		}
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			r.bytes.addRunes(bounds[0], bounds[1])
			if r.most = 1; bounds[1] > unicode.MaxASCII {
				r.most = utf8.UTFMax
			}
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		r.bytes.addRunes(0, unicode.MaxRune)
		if r.most = utf8.UTFMax; re.Op == syntax.OpAnyCharNotNL {
			r.bytes[0] &^= 1 << '\n'
		}
	}
	for _, sub := range re.Sub {
		part := reachOf(sub)
		for i, bits := range part.bytes {
			r.bytes[i] |= bits
		}
		if re.Op == syntax.OpAlternate {
			r.most = max(r.most, part.most)
		} else {
			r.most = int(min(int64(r.most)+int64(part.most), unbounded))
		}
	}
	switch {
	case re.Op == syntax.OpStar, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Max < 0:
		r.most = unbounded
	case re.Op == syntax.OpRepeat:
		r.most = int(min(int64(r.most)*int64(re.Max), unbounded))
	}
	return r
}

func reachesOf(items []*syntax.Regexp) []reach {
	var reaches []reach
	for _, item := range items {
		if r := reachOf(item); r.most > 0 {
			reaches = append(reaches, r)
		}
	}
	return reaches
}

// reachBack returns the earliest offset from which parts, the last one first, can match up to pos.
func reachBack(parts []reach, text string, pos int) int {
	for i := range parts {
		for limit := max(pos-parts[i].most, 0); pos > limit && parts[i].bytes.has(text[pos-1]); {
			pos--
		}
	}
	return pos
}

// reachOn returns the latest offset up to which parts can match from pos.
func reachOn(parts []reach, text string, pos int) int {
	for i := range parts {
		for limit := pos + min(parts[i].most, len(text)-pos); pos < limit && parts[i].bytes.has(text[pos]); {
			pos++
		}
	}
	return pos
}

// itemsOf returns the parts that a regex matches one after another.
func itemsOf(re *syntax.Regexp) []*syntax.Regexp {
	if re.Op != syntax.OpConcat && re.Op != syntax.OpCapture {
		return []*syntax.Regexp{re}
	}
	var items []*syntax.Regexp
	for _, sub := range re.Sub {
		items = append(items, itemsOf(sub)...)
	}
	return items
}

func canBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, canBeEmpty)
	case syntax.OpStar, syntax.OpQuest:
		return true
	}
	return re.Op == syntax.OpRepeat && re.Min == 0 ||
		!slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !canBeEmpty(sub) })
}
