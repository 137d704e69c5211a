package pattern

import (
	"slices"
	"strings"
)

// The search looks up the gram, four bytes, at every second offset of the text.
const (
	gramSize  = 4
	tableBits = 15
	// caseBits make a gram the same in either case. That they also join some punctuation costs little.
	caseBits = 0x20202020
)

// A Set searches for the literals of many patterns at once. It is safe for concurrent use.
type Set struct {
	literals []literal
	// indexes gives, for each anchor of a pattern, the index of its literal.
	indexes map[*Pattern][]int
	// short lists the literals that have no gram.
	short []int
	// table holds, by a gram's hash, one more than the index of its last entry.
	table   [1 << tableBits]int32
	marked  [1 << tableBits]uint8
	entries []entry
}

// An entry says that a gram lies at an offset in a literal.
type entry struct {
	gram                  uint32
	literal, offset, next int32
}

// NewSet prepares the search for patterns.
func NewSet(patterns []*Pattern) *Set {
	s := &Set{indexes: map[*Pattern][]int{}}
	known := map[literal]int{}
	for _, p := range patterns {
		var indexes []int
		for _, a := range p.anchors {
			index, ok := known[a.literal]
			if !ok {
				index = s.add(a.literal)
				known[a.literal] = index
			}
			indexes = append(indexes, index)
		}
		s.indexes[p] = indexes
	}
	return s
}

func (s *Set) add(l literal) int {
	index := len(s.literals)
	s.literals = append(s.literals, l)
	enter := func(gram uint32, offset int) {
		slot := hash(gram)
		s.entries = append(s.entries, entry{gram, int32(index), int32(offset), s.table[slot]})
		s.table[slot], s.marked[slot] = int32(len(s.entries)), 1
	}
	switch {
	case len(l.text) < gramSize:
		s.short = append(s.short, index)
	case len(l.text) == gramSize:
		// At an odd offset the gram takes in the next byte, whatever that is.
		enter(gramAt(l.text, 0), 0)
		for next := range uint32(256) {
			if next&caseBits != 0 {
				enter(gramAt(l.text, 0)>>8|next<<24, 1)
			}
		}
	default:
		offset := rarestStretch(l.text, gramSize+1)
		enter(gramAt(l.text, offset), offset)
		enter(gramAt(l.text, offset+1), offset+1)
	}
	return index
}

func gramAt(text string, offset int) uint32 {
	text = text[offset : offset+gramSize]
	return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24 | caseBits
}

func hash(gram uint32) uint32 { return gram * 0x9E3779B1 >> (32 - tableBits) }

// rarestStretch returns the offset of the bytes of a text that source is least likely to hold.
func rarestStretch(text string, length int) (best int) {
	const commonestFirst = "etarnoislcd\n(p)um\"f,;g.h:>b=-_/yv{}x*wk&<"
	highest := 0
	for offset := range len(text) - length + 1 {
		rarity := 0
		for _, c := range []byte(text[offset : offset+length]) {
			if rank := strings.IndexByte(commonestFirst, c); rank >= 0 {
				rarity += rank
			} else {
				rarity += len(commonestFirst) / 2
			}
		}
		if rarity > highest {
			best, highest = offset, rarity
		}
	}
	return best
}

// isAt reports whether the literal lies at an offset of a text.
func (l literal) isAt(text string, offset int) bool {
	if offset < 0 || offset+len(l.text) > len(text) {
		return false
	}
	text = text[offset : offset+len(l.text)]
	return text == l.text || l.folds && strings.EqualFold(text, l.text)
}

// Hits are the places of a Set's literals in one text.
type Hits struct {
	set     *Set
	offsets [][]int32 // by literal, in order
	// oddCase says that the text has one of the two letters beyond ASCII that fold to one within it.
	oddCase bool
}

// Scan finds the set's literals in a text.
func (s *Set) Scan(text string) *Hits {
	h := &Hits{set: s, offsets: make([][]int32, len(s.literals))}
	h.oddCase = strings.Contains(text, "\u017F") || strings.Contains(text, "\u212A")
	for _, index := range s.short {
		h.offsets[index] = s.literals[index].offsetsIn(text)
	}
	if len(s.entries) == 0 {
		return h
	}
	for pos := 0; pos < len(text); {
		pos = skipUnmarked(&s.marked, text, pos)
		for end := min(pos+blockSize, len(text)); pos < end; pos += 2 {
			if pos+gramSize > len(text) {
				h.lookUp(gramAt(text[pos:]+"   ", 0), text, pos)
			} else if gram := gramAt(text, pos); s.marked[hash(gram)] != 0 {
				h.lookUp(gram, text, pos)
			}
		}
	}
	return h
}

// blockSize is the number of bytes that one step of skipUnmarked passes.
const blockSize = 8

// skipUnmarked passes over the blocks in which no literal's gram begins. Nearly all the time goes here.
func skipUnmarked(marked *[1 << tableBits]uint8, text string, pos int) int {
	for ; pos < len(text)-blockSize-2; pos += blockSize {
		block := text[pos : pos+blockSize+2]
		if marked[hash(gramAt(block, 0))]|marked[hash(gramAt(block, 2))]|marked[hash(gramAt(block, 4))]|marked[hash(gramAt(block, 6))] != 0 {
			break
		}
	}
	return pos
}

func (h *Hits) lookUp(gram uint32, text string, pos int) {
	for next := h.set.table[hash(gram)]; next > 0; {
		e := &h.set.entries[next-1]
		if start := pos - int(e.offset); e.gram == gram && h.set.literals[e.literal].isAt(text, start) {
			h.offsets[e.literal] = append(h.offsets[e.literal], int32(start))
		}
		next = e.next
	}
}

// offsetsIn finds a short literal by its rarest byte.
func (l literal) offsetsIn(text string) (offsets []int32) {
	key := rarestStretch(l.text, 1)
	keys := []byte{l.text[key]}
	if l.folds && keys[0]|0x20-'a' < 26 {
		keys = append(keys, keys[0]^0x20)
	}
	for _, c := range keys {
		for pos := 0; ; pos++ {
			length := strings.IndexByte(text[pos:], c)
			if length < 0 {
				break
			}
			if pos += length; l.isAt(text, pos-key) {
				offsets = append(offsets, int32(pos-key))
			}
		}
	}
	slices.Sort(offsets)
	return offsets
}
