package pattern

import "slices"

// narrows reports whether every match of a pattern lies at one of its hits.
func (h *Hits) narrows(p *Pattern) bool {
	return len(h.set.indexes[p]) > 0 && (!h.oddCase || !p.context.folds)
}

// MayHold reports whether the scanned text, or a view of it, can match a pattern.
func (h *Hits) MayHold(p *Pattern) bool {
	return !h.narrows(p) || slices.ContainsFunc(h.set.indexes[p], func(index int) bool { return len(h.offsets[index]) > 0 })
}

// MostMatches is the number of matches in one text that can be checked.
const MostMatches = 200_000

// Find returns the matches of a pattern in a part of a view: the scanned text,
// perhaps with spaces in place of some characters. It finds just what All would,
// but stops at the first match over MostMatches.
func (h *Hits) Find(p *Pattern, view string, part Range) []Match {
	text := view[part.Start:part.End]
	var matches []Match
	for _, window := range h.windows(p, text, part.Start) {
		matches = p.appendMatches(matches, text, window, MostMatches+1)
	}
	for i, m := range matches {
		matches[i] = m.shifted(part.Start)
	}
	return matches
}

// windows returns the parts of a text in which matches can lie. The text begins at base in the scanned one.
func (h *Hits) windows(p *Pattern, text string, base int) []Range {
	if h.narrows(p) {
		if windows, ok := h.aroundAnchors(p, text, base); ok {
			return windows
		}
	}
	if windows, ok := p.beforeEnds(text); ok {
		return windows
	}
	return []Range{{0, len(text)}}
}

// A windowList gives up when its windows overlap so much that measuring them would take quadratic time.
type windowList struct {
	windows []Range
	length  int
}

func (l *windowList) add(p *Pattern, text string, window Range) (ok bool) {
	window = p.context.widen(text, window)
	l.windows, l.length = append(l.windows, window), l.length+window.End-window.Start
	return l.length <= 4*len(text)
}

func (h *Hits) aroundAnchors(p *Pattern, text string, base int) ([]Range, bool) {
	// Running a regex once costs as much as the automaton takes for some hundred bytes.
	const bytesPerWindow, few = 200, 8
	var list windowList
	for i, index := range h.set.indexes[p] {
		a, offsets := &p.anchors[i], h.offsets[index]
		first, _ := slices.BinarySearch(offsets, int32(base))
		last, _ := slices.BinarySearch(offsets, int32(base+len(text)))
		if len(list.windows)+last-first > few+len(text)/bytesPerWindow {
			return nil, false
		}
		for _, offset := range offsets[first:last] {
			start := int(offset) - base
			if a.isAt(text, start) && !list.add(p, text, Range{reachBack(a.before, text, start), reachOn(a.after, text, start+len(a.text))}) {
				return nil, false
			}
		}
	}
	return merge(list.windows), true
}

func (p *Pattern) beforeEnds(text string) ([]Range, bool) {
	if p.automaton() == nil {
		return nil, false
	}
	var list windowList
	for _, ends := range p.automaton().ends(text) {
		if !list.add(p, text, Range{reachBack(p.backward, text, ends.Start), ends.End}) {
			return nil, false
		}
	}
	return merge(list.windows), true
}
