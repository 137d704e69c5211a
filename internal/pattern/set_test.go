package pattern

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func mustCompile(tb testing.TB, spec Spec) *Pattern {
	tb.Helper()
	p, err := Compile(spec)
	if err != nil {
		tb.Fatalf("%q: %v", spec.Text, err)
	}
	return p
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// words make regexes and texts that meet often. Some fold to letters beyond ASCII.
var words = []string{"mute", "Mute", "solo", "SOLO", "track", "kiss", "ab", "a", "s", "é", "É", "\u212Aiss", "\u017Folo", " ", "  ", "\n", "\t", "(", ")", "7", "_", "-", "mute track"}

func randomRegex(random *rand.Rand, depth int) string {
	if depth == 0 {
		if random.IntN(3) > 0 {
			return regexp.QuoteMeta(pick(random, words...))
		}
		return pick(random, `\s`, `\w`, `\d`, `.`, `(?s:.)`, `[^)]`, `[ab]`, `[ \t]`, `[^\x00-\x7F]`, `[k-t]`, `\b`, `\B`, `^`, `$`, `\s*`, `.*`, `\w+`, `\A`, `\z`)
	}
	part := func() string { return randomRegex(random, random.IntN(depth)) }
	switch random.IntN(8) {
	case 0:
		return "(?:" + part() + "|" + part() + ")"
	case 1:
		return "(" + part() + ")" + pick(random, "", "?", "*", "+", "+?", "*?", "{2}", "{0,2}", "{2,}")
	case 2:
		return "(?i:" + part() + ")"
	case 3:
		return part() + part() + part()
	}
	return part() + part()
}

// randomTexts returns a text and a view of it, in which some words are blank.
func randomTexts(random *rand.Rand) (text, view string) {
	plain := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return len(word) > 4 && word[0] > 0x7F })
	if random.IntN(8) == 0 {
		plain = words
	}
	for range random.IntN(60) {
		word := pick(random, plain...)
		if text += word; word != "\n" && random.IntN(8) == 0 {
			word = strings.Repeat(" ", len(word))
		}
		view += word
	}
	return text, view
}

func TestThePrefilterNeverChangesTheResult(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 9))
	matched := 0
	for range 200 {
		var patterns []*Pattern
		for range 8 {
			spec := Spec{Text: randomRegex(random, 4), IsRegex: true, IgnoreCase: random.IntN(6) == 0}
			if guard := []*Pattern{mustCompile(t, Spec{Text: randomRegex(random, 2), IsRegex: true})}; random.IntN(4) == 0 && !canBeEmpty(mustCompile(t, spec).tree) {
				if spec.NotFollowedBy = guard; random.IntN(2) == 0 {
					spec.NotFollowedBy, spec.NotPrecededBy = nil, guard
				}
			}
			patterns = append(patterns, mustCompile(t, spec))
		}
		set := NewSet(patterns)
		for range 20 {
			text, view := randomTexts(random)
			hits := set.Scan(text)
			part := context{}.widen(view, Range{random.IntN(len(view)/4 + 1), len(view) - random.IntN(len(view)/4+1)})
			for _, p := range patterns {
				want := p.All(view[part.Start:part.End])
				for i, m := range want {
					want[i] = m.shifted(part.Start)
				}
				if got := hits.Find(p, view, part); !slices.Equal(got, want) || len(want) > 0 && !hits.MayHold(p) {
					t.Fatalf("%s (ignore case: %t) in %q, part %v:\n got %v\nwant %v", p, p.IgnoreCase, view, part, got, want)
				}
				matched += min(len(want), 1)
			}
		}
	}
	if matched < 5000 {
		t.Errorf("only %d cases had a match, so the generator tests little", matched)
	}
}

func FuzzPrefilter(f *testing.F) {
	f.Add(`Sleep\s*\(`, "Sleep\n(1)")
	f.Add(`(?i)^\s*(todo|fixme)\b.*$`, "  Todo: x\nFIXME")
	f.Fuzz(func(t *testing.T, regex, text string) {
		p, err := Compile(Spec{Text: regex, IsRegex: true})
		if text = strings.ToValidUTF8(text, "é"); err != nil {
			return
		}
		if got, want := NewSet([]*Pattern{p}).Scan(text).Find(p, text, Range{0, len(text)}), p.All(text); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
