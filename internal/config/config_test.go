package config

import (
	"errors"
	"strings"
	"testing"

	"audit/internal/fault"
	"audit/internal/source"
	"audit/rules"
)

const twoSurfaces = "surfaces:\n  a: {language: json, files: a.json}\n  b: {language: cpp, files: [b], defines: {V: 1.10}}\n"

func parseText(text string) (*Config, error) { return Parse(&source.File{Path: "rc", Text: text}) }

func TestMistakesNameTheirPlaceAndRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"surface: {}":                                            `rc:1:1: unknown key "surface" in the config; did you mean "surfaces"?`,
		"version: 2\nfuture: true":                               `rc:1:10: this audit reads config version 1, not 2; upgrade audit`,
		"exclude: [a]\nexclude: [b]":                             `rc:2:1: key "exclude" is already set on line 1`,
		"exclude: [/abs]":                                        `rc:1:11: glob "/abs" leaves the root`,
		"exclude: {a: b}":                                        "rc:1:10: an entry of `exclude` must be text, but it is a mapping",
		"surfaces: {a: {files: [x]}}":                            "rc:1:15: a surface needs `language` and `files`",
		"surfaces: {a: {language: typscript, files: [x]}}":       "rc:1:26: `language` cannot be \"typscript\"; did you mean \"typescript\"?",
		"surfaces: {a: {language: cpp, files: [x], export: y}}":  "rc:1:51: `export` is for TypeScript",
		twoSurfaces + "parity: [{reference: a, against: c}]":     `rc:4:34: no surface is named "c"; expected one of "a", "b"`,
		twoSurfaces + "parity: [{reference: a, against: a}]":     `rc:4:34: "a" would be compared with itself`,
		twoSurfaces + "params: {suites: [x]}":                    "rc:4:1: `params` needs `surface`",
		twoSurfaces + "params: {suites: [x], strict: sometimes}": "rc:4:31: `strict` must be true or false",
		"ignore: [{rule: parity/tool-missing}]":                  "rc:1:10: an entry of `ignore` needs `reason`",
		"params: {suites: x, reports: runs/*.json}":              "rc:1:30: `reports` is one folder",
		"ignore: [{reason: x}]":                                  "rc:1:10: this entry would ignore everything",
		"severity: {parity/tool-mising: off}":                    `rc:1:12: no rule is named "parity/tool-mising"; did you mean "parity/tool-missing"?`,
	} {
		if _, err := parseText(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestValuesAreReadAsWritten(t *testing.T) {
	c, err := parseText(twoSurfaces + "severity: {parity/*: note, parity/tool-*: off}")
	if err != nil {
		t.Fatal(err)
	}
	if files, version := c.Surfaces["a"].Files, c.Surfaces["b"].Defines["V"]; len(files) != 1 || version != "1.10" {
		t.Errorf("got the files %v and the version %s", files, version)
	}
	for id, want := range map[string]rules.Severity{"parity/tool-extra": rules.Off, "parity/action-extra": rules.Note, "extract/duplicate": "", "parity/description-mismatch": ""} {
		if got, _ := c.SeverityOf(id); got != want {
			t.Errorf("%s has the severity %q, want %q", id, got, want)
		}
	}
}

func TestOnlyStarsAreSpecialInAnIgnore(t *testing.T) {
	for _, test := range []struct {
		pattern, subject string
		want             bool
	}{
		{"*.params", "mixer.params", true},
		{"*.params", "mixer.params.x", false},
		{"mixer.list[].*", "mixer.list[].a/b", true},
		{"a*b*b", "ab", false},
		{"mixer.?", "mixer.x", false},
	} {
		entry := Ignore{Subject: test.pattern}
		if got := entry.Matches(rules.Finding{Subject: test.subject}); got != test.want {
			t.Errorf("%s on %s: got %t", test.pattern, test.subject, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(twoSurfaces + "parity: [{reference: a, against: b}]\nparams: {surface: a, suites: x}\ndiff: main")
	f.Add("contracts:\n  - {id: a, files: &f [x], forbid: [{regex: 'a+'}], within: {function: f}}\n  - {id: b, files: *f, max-lines: 3}")
	f.Add("surfaces: {a: {command: [x], env: {A: b}}, b: }\nignore: [{rule: '*', reason: r}]")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := source.NewFile("rc", []byte(text))
		if err != nil {
			return
		}
		_, err = Parse(file)
		if placed, ok := errors.AsType[*fault.Error](err); err != nil && (!ok || placed.At.Line == 0) {
			t.Fatalf("the error has no place: %v", err)
		}
	})
}
