package pattern

import (
	"slices"
	"strings"
	"testing"
)

func TestMatches(t *testing.T) {
	regex := func(text string) []*Pattern { return []*Pattern{mustCompile(t, Spec{Text: text, IsRegex: true})} }
	for _, c := range []struct {
		name string
		spec Spec
		text string
		want []string
	}{
		{"a literal is no regex", Spec{Text: "a.b("}, "a.b( axb(", []string{"a.b("}},
		{"case", Spec{Text: "mute", IgnoreCase: true}, "MUTE Mute", []string{"MUTE", "Mute"}},
		{"across lines", Spec{Text: `Sleep\s*\(`, IsRegex: true}, "Sleep\n\n  (1)", []string{"Sleep\n\n  ("}},
		{"anchors are of lines", Spec{Text: `^mute$`, IsRegex: true}, "unmute\nmute\nmuted", []string{"mute"}},
		{"the group that took part", Spec{Text: `on\((\w+)\)|case (\w+):`, IsRegex: true}, "on(solo) case mute:", []string{"solo", "mute"}},
		{"not followed", Spec{Text: `Save\w`, IsRegex: true, NotFollowedBy: regex(`\s*safe`)}, "Save1 safe Save2(", []string{"Save2"}},
		{"not preceded", Spec{Text: `new \w`, IsRegex: true, NotPrecededBy: regex(`Shared\(\s*`)}, "Shared(\n new A) new B", []string{"new B"}},
		{"a guard sees the word it touches", Spec{Text: "mute", NotPrecededBy: regex(`\B`)}, "unmute mute", []string{"mute"}},
		{"a guard sees the line's start", Spec{Text: `x\d`, IsRegex: true, NotPrecededBy: regex(`^a`)}, "ax1\nbax2", []string{"x2"}},
		{"a huge match is not excused", Spec{Text: `(x).*`, IsRegex: true, NotFollowedBy: regex(`$`)}, strings.Repeat("x", 100_000), []string{"x"}},
		{"an excused match hides no other", Spec{Text: `Save.*`, IsRegex: true, NotPrecededBy: regex("Safe")}, "SafeSave(); Save();", []string{"Save();"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := mustCompile(t, c.spec)
			var got []string
			for _, m := range NewSet([]*Pattern{p}).Scan(c.text).Find(p, c.text, Range{0, len(c.text)}) {
				got = append(got, c.text[m.Value.Start:m.Value.End])
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestARegexThatCannotRunShowsAnotherWay(t *testing.T) {
	for regex, want := range map[string]string{
		`Save(?!\(true\))`:  `{regex: 'Save', not-followed-by: {regex: '\(true\)'}}`,
		`(?<!Safe)Save\(`:   `{regex: 'Save\(', not-preceded-by: {regex: 'Safe'}}`,
		`Save(?=\()`:        `{regex: 'Save(?:\()'}`,
		`(?<=\.)Save`:       `{regex: '(?:\.)Save'}`,
		`(?!Safe)\w+`:       "put `not-followed-by` or `not-preceded-by` beside `regex`",
		`(['"]).*\1`:        "backreferences are not supported; spell out each choice",
		`Save(`:             "missing closing )",
		`(?P<q>a)\k<q>`:     "backreferences",
		`it's(?![(]|(a|b))`: `{regex: 'it''s', not-followed-by: {regex: '[(]|(a|b)'}}`,
	} {
		if _, err := Compile(Spec{Text: regex, IsRegex: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", regex, err, want)
		}
	}
}
