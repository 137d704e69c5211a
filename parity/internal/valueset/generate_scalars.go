package valueset

import (
	"iter"
	"math"
	"regexp/syntax"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
)

// edges returns the bounds that the hints put on the site's kind, and the numbers that they list.
func (s site) edges() (edges []float64) {
	for _, node := range s.hints {
		for _, keyword := range node.Members {
			if bound, ok := keyword.Value.Float(); ok && boundedKind(keyword.Key)&s.kind != 0 && schema.IsConstraint(keyword) {
				edges = append(edges, bound)
			}
		}
	}
	for _, member := range s.listed() {
		if number, ok := member.Float(); ok && s.kind&schema.Number != 0 {
			edges = append(edges, number)
		}
	}
	return edges
}

func (s site) listed() (members []*jsontree.Node) {
	for _, node := range s.hints {
		listed, _ := listedValues([]*jsontree.Node{node})
		members = append(members, listed...)
	}
	return slices.DeleteFunc(members, func(member *jsontree.Node) bool { return member.FirstUnknown() != nil })
}

// lengths returns the sizes that are worth trying, from the smallest.
func (s site) lengths() []int {
	sizes := []float64{s.size.low, s.size.low + 1, s.size.low + 2}
	for _, edge := range s.edges() {
		sizes = append(sizes, edge-1, edge, edge+1)
	}
	var lengths []int
	for _, size := range sizes {
		if s.inexact = s.inexact || size > maxLength; size <= maxLength && s.size.contains(interval{size, size}) {
			lengths = append(lengths, int(size))
		}
	}
	slices.Sort(lengths)
	return slices.Compact(lengths)
}

func (s site) numbers() iter.Seq[*jsontree.Node] {
	edges := append([]float64{1}, s.edges()...)
	var numbers []float64
	for _, edge := range edges {
		for _, offset := range []float64{0, 1, -1, 0.5, -0.5, 2, -2, 0.25, -0.25, 0.001, -0.001} {
			numbers = append(numbers, edge+offset)
		}
		for _, node := range s.hints {
			if factor, _ := node.Get("multipleOf").Float(); factor > 0 {
				for _, offset := range []float64{0, 1, -1, 2, -2, 3} {
					numbers = append(numbers, (math.Round(edge/factor)+offset)*factor)
				}
			}
		}
	}
	slices.Sort(edges)
	for i := 1; i < len(edges); i++ {
		numbers = append(numbers, (edges[i-1]+edges[i])/2)
	}
	return func(yield func(*jsontree.Node) bool) {
		for _, number := range numbers {
			if !yield(jsontree.NewNumber(number, source.Span{})) {
				return
			}
		}
	}
}

func (s site) strings() iter.Seq[*jsontree.Node] {
	texts := []string{"a"}
	lengths := s.lengths()
	for _, node := range s.hints {
		if sample := formatSample(node.Get("format").Str()); sample != "" {
			texts = append(texts, sample)
		}
		if pattern := node.Get("pattern"); pattern.Is(jsontree.String) {
			texts = append(texts, patternSamples(pattern.Text, lengths)...)
		}
	}
	for _, member := range s.listed() {
		if member.Is(jsontree.String) {
			texts = append(texts, member.Text)
		}
	}
	for _, letter := range []string{"a", "A", "0", "-", " ", "b", "~"} {
		for _, length := range lengths {
			texts = append(texts, strings.Repeat(letter, length))
		}
	}
	return func(yield func(*jsontree.Node) bool) {
		for _, text := range texts {
			if !yield(jsontree.NewString(text, source.Span{})) {
				return
			}
		}
	}
}

// patternSamples returns strings that a pattern probably matches, near some lengths.
func patternSamples(pattern string, lengths []int) (samples []string) {
	tree := schema.ParsePattern(pattern).Tree
	if tree == nil {
		return nil
	}
	shortest := int(min(matchLengths(tree).low, maxLength))
	for variant := range 4 {
		for _, length := range append([]int{shortest, shortest + 1}, lengths...) {
			w := &sampler{variant: variant, spare: length - shortest}
			w.write(tree)
			// What the repeats did not take goes around a match that is not anchored.
			padding := strings.Repeat("~", max(w.spare, 0))
			samples = append(samples, string(w.text)+padding, padding+string(w.text))
		}
	}
	return slices.Compact(samples)
}

// A sampler writes one match of a pattern. The variant picks among choices, and repeats grow by spare characters.
type sampler struct {
	text           []rune
	variant, spare int
}

func (w *sampler) write(tree *syntax.Regexp) {
	switch tree.Op {
	case syntax.OpLiteral:
		w.text = append(w.text, tree.Rune...)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.text = append(w.text, w.pick([]rune{' ', '~'}))
	case syntax.OpCharClass:
		w.text = append(w.text, w.pick(tree.Rune))
	case syntax.OpAlternate:
		w.write(tree.Sub[w.variant%len(tree.Sub)])
	default:
		least, most := repeats(tree)
		for i := 0; len(w.text) <= maxLength && (i < least || w.spare > 0 && i != most); i++ {
			before := len(w.text)
			if i >= least {
				w.spare--
			}
			for _, sub := range tree.Sub {
				w.write(sub)
			}
			if i >= least {
				w.spare -= max(len(w.text)-before-1, 0)
			}
		}
	}
}

// pick takes a readable character from ranges, which are pairs of bounds.
func (w *sampler) pick(ranges []rune) rune {
	var found []rune
	for _, r := range "aA0-_z.9Z /" {
		for bounds := range slices.Chunk(ranges, 2) {
			if bounds[0] <= r && r <= bounds[1] {
				found = append(found, r)
			}
		}
	}
	if len(ranges) > 0 && len(found) < 4 {
		found = append(found, ranges[0], ranges[len(ranges)-1])
	}
	return append(found, 'a')[w.variant%max(len(found), 1)]
}
