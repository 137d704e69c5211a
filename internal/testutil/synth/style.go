package synth

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// A Style varies how source is written, and never what it means. The zero Style is plain.
type Style struct {
	// Random, if set, reorders declarations, changes spacing and adds comments.
	Random *rand.Rand
}

// decoys look like declarations, to catch a reader that matches patterns.
var decoys = []string{
	"\n", " ", "\r\n\t\t", "\n\n",
	" /* 'ghost': { type: 'string' }, */ ",
	" // .Field(TEXT(\"ghost\"), TEXT(\"string\")) }\n",
}

// gap returns what stands between two declarations.
func (s Style) gap() string {
	if s.Random == nil {
		return "\n    "
	}
	return pick(s.Random, decoys)
}

func reordered[T any](s Style, all []T) []T {
	all = slices.Clone(all)
	if s.Random != nil {
		s.Random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	}
	return all
}

// list writes names between two quoting marks each, with commas.
func (s Style) list(names []string, before, after string) string {
	var text strings.Builder
	for i, name := range reordered(s, names) {
		if i > 0 {
			text.WriteString("," + s.gap())
		}
		text.WriteString(before + name + after)
	}
	return text.String()
}
