package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Bounds on building an automaton. A regex beyond them does without.
const (
	maxStates = 2000
	maxWork   = 5_000_000
)

// matchedFlag, in a transition, says that a match may end before the byte that was read.
const matchedFlag = 1 << 15

// An automaton finds where matches may end, at one table lookup a byte. It
// serves a regex that has no telling literal. It takes all characters beyond
// ASCII for one, so it may find too many ends, but never too few.
type automaton struct {
	next        [][256]uint16
	matchesLast []bool
}

// A state is the instructions that wait for a character, with the character before.
type state struct {
	waiting  []uint32
	previous rune
}

type builder struct {
	program *syntax.Prog
	context context
	states  []state
	numbers map[string]uint16
	work    int
}

// newAutomaton returns nil for a regex that needs too many states.
func newAutomaton(re *syntax.Regexp, c context) *automaton {
	program, err := syntax.Compile(re.Simplify())
	if err != nil {
		return nil
	}
	b := &builder{program: program, context: c, numbers: map[string]uint16{}}
	b.number(state{previous: b.likeness(-1)})
	a, alike := &automaton{}, b.representatives()
	for len(a.next) < len(b.states) {
		n := len(a.next)
		if len(b.states) > maxStates || b.work > maxWork {
			return nil
		}
		var row [256]uint16
		for c := range row {
			switch {
			case !utf8.RuneStart(byte(c)):
				row[c] = uint16(n)
			case int(alike[c]) < c:
				row[c] = row[alike[c]]
			default:
				row[c] = b.transition(b.states[n], rune(c))
			}
		}
		_, matchesLast := b.closure(b.states[n], -1)
		a.next, a.matchesLast = append(a.next, row), append(a.matchesLast, matchesLast)
	}
	return a
}

// representatives gives, for each byte, the first that the regex treats just the same.
func (b *builder) representatives() (alike [256]byte) {
	first := map[string]byte{}
	for c := range alike {
		if !utf8.RuneStart(byte(c)) {
			continue
		}
		signature := []byte{byte(syntax.EmptyOpContext(rune(c), -1))}
		for i := range b.program.Inst {
			if accepts(&b.program.Inst[i], rune(c)) {
				signature = binary.AppendUvarint(signature, uint64(i))
			}
		}
		if _, known := first[string(signature)]; !known {
			first[string(signature)] = byte(c)
		}
		alike[c] = first[string(signature)]
	}
	return alike
}

// accepts reports whether an instruction takes a character; beyond ASCII, whether it takes any.
func accepts(inst *syntax.Inst, r rune) bool {
	switch inst.Op {
	case syntax.InstRuneAny, syntax.InstRuneAnyNotNL, syntax.InstRune, syntax.InstRune1:
		if r <= unicode.MaxASCII {
			return inst.MatchRune(r)
		}
		return slices.ContainsFunc(inst.Rune, func(bound rune) bool { return bound > unicode.MaxASCII }) ||
			inst.MatchRune('\u017F') || inst.MatchRune('\u212A')
	}
	return false
}

// likeness returns one character for all those that the regex's assertions cannot tell apart.
func (b *builder) likeness(r rune) rune {
	switch {
	case r < 0 && b.context.textEdges:
		return -1
	case (r < 0 || r == '\n') && b.context.lineStarts:
		return '\n'
	case syntax.IsWordChar(r) && b.context.words:
		return 'a'
	}
	return ' '
}

func (b *builder) transition(from state, r rune) uint16 {
	ready, matched := b.closure(from, r)
	to := state{previous: b.likeness(r)}
	for _, inst := range ready {
		if accepts(inst, r) {
			to.waiting = append(to.waiting, inst.Out)
		}
	}
	slices.Sort(to.waiting)
	if to.waiting = slices.Compact(to.waiting); matched {
		return b.number(to) | matchedFlag
	}
	return b.number(to)
}

// closure follows the instructions that take no character. A match may begin anywhere.
func (b *builder) closure(from state, next rune) (ready []*syntax.Inst, matched bool) {
	holds := syntax.EmptyOpContext(from.previous, next)
	seen := make([]bool, len(b.program.Inst))
	b.work += len(seen)
	for stack := append(slices.Clone(from.waiting), uint32(b.program.Start)); len(stack) > 0; {
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &b.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			matched = true
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				stack = append(stack, inst.Out)
			}
		default:
			ready = append(ready, inst)
		}
	}
	return ready, matched
}

func (b *builder) number(s state) uint16 {
	key := []byte{byte(s.previous)}
	for _, pc := range s.waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	n, known := b.numbers[string(key)]
	if !known {
		n = uint16(len(b.states))
		b.numbers[string(key)], b.states = n, append(b.states, s)
	}
	return n
}

// ends returns where matches may end. Neighbours are one range, from the first to the last.
func (a *automaton) ends(text string) (ends []Range) {
	add := func(offset int) {
		if last := len(ends) - 1; last >= 0 && offset-ends[last].End <= utf8.UTFMax {
			ends[last].End = offset
		} else {
			ends = append(ends, Range{offset, offset})
		}
	}
	current := uint16(0)
	for pos := 0; pos < len(text); pos++ {
		if pos, current = advance(a.next, current, text, pos); current&matchedFlag != 0 {
			add(pos)
			current &^= matchedFlag
		}
	}
	if a.matchesLast[current] {
		add(len(text))
	}
	return ends
}

// advance reads up to and including the byte before which a match ends.
func advance(next [][256]uint16, current uint16, text string, pos int) (int, uint16) {
	for ; pos < len(text); pos++ {
		if current = next[current][text[pos]]; current&matchedFlag != 0 {
			break
		}
	}
	return pos, current
}
