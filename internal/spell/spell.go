// Package spell words messages: near misses, lists and counts.
package spell

import (
	"fmt"
	"strconv"
	"strings"
)

// maxNameLength bounds the quadratic edit distance.
const maxNameLength = 200

// Nearest returns the candidate that name is most likely a misspelling of.
// Of equally near ones it returns the first.
func Nearest(name string, candidates []string) (string, bool) {
	if len(name) > maxNameLength {
		return "", false
	}
	folded := Fold(name)
	best, bestDistance := "", min(1+len(folded)/8, 3)+1
	for _, candidate := range candidates {
		other := Fold(candidate)
		if candidate == name || max(len(other)-len(folded), len(folded)-len(other)) >= bestDistance {
			continue
		}
		// Any two very short names are an edit or two apart.
		if d := distance(folded, other); d < bestDistance && 2*d < len(folded) {
			best, bestDistance = candidate, d
		}
	}
	return best, best != ""
}

// A Budget bounds the search for near misses. With thousands of strays on both
// sides that is quadratic, and no hint is worth a wait. The zero Budget is full.
type Budget struct{ spent int }

// Nearest is the function of that name, and gives "" once the budget is spent.
func (b *Budget) Nearest(name string, candidates []string) string {
	const maxComparisons = 500_000
	if b.spent += len(candidates); b.spent > maxComparisons {
		return ""
	}
	near, _ := Nearest(name, candidates)
	return near
}

// Hint ends a message about a name that is not among the valid ones: with the
// nearest of them, or else with a list.
func Hint(name string, valid []string) string {
	if near, ok := Nearest(name, valid); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if len(valid) == 0 {
		return "there are none"
	}
	return "expected one of " + List(valid, 24)
}

// DidYouMean returns a clause to append to a message, or "" when no name is near.
func DidYouMean(name string, candidates []string) string {
	if near, ok := Nearest(name, candidates); ok {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}

// List quotes the first limit names, and counts the rest.
func List(names []string, limit int) string {
	quoted := make([]string, min(len(names), limit))
	for i := range quoted {
		quoted[i] = strconv.Quote(names[i])
	}
	text := strings.Join(quoted, ", ")
	if len(names) > limit {
		text += fmt.Sprintf(" and %d more", len(names)-limit)
	}
	return text
}

// Count gives a number with its noun, in the plural where that is due.
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ty"), strings.HasSuffix(noun, "ry"):
		noun = noun[:len(noun)-1] + "ies"
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Fold returns what set_gain, set-gain and SetGain share.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// distance counts insertions, deletions, changes and swaps of neighbours.
func distance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			change := previous[j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			row[j] = min(change, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
