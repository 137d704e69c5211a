package source

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLegacyEncodings(t *testing.T) {
	for _, test := range []struct{ name, data, want string }{
		{"Shift-JIS", "// \x95\x5c\nf(\"\x83\x5c\\n\")", "// ?\nf(\"?\\n\")"},
		{"Shift-JIS after a word", "// a\x94\x5c\n", "// a?\n"},
		{"Shift-JIS with half-width kana", "\"\xb1\\n\x82\xa0\"", "\"?\\n?\""},
		{"Shift-JIS with a backtick", "`\x83\x60\x83\x7b`", "`??`"},
		{"Big5", "\"\xa6\xa8\xa5\x5c\" // \xb3\x5c\n", "\"??\" // ?\n"},
		{"GBK", "'\xd2\xf4\xc1\xbf\xd5\x5c'", "'???'"},
		{"GB18030", "'\x81\x30\x84\x36\xd2\xf4'", "'??'"},
		{"ISO-2022-JP", "\"\x1b$B$\"I=\x1b(B\"", "\"??\""},
		{"Windows-1251", "'\xe7\xe2\xf3\xea\xe8'", "'?????'"},
		{"Windows-1251 in pairs", "'\xe7\xe2\xf3\xea'", "'??'"},
		{"Windows-1252", "\"caf\xe9\\n\" // Gr\xf6\xdfe, \xdcber, don\x92t", "\"café\\n\" // Größe, Über, don’t"},
		{"Windows-1252 with signs", "// \xa9 \x93a\x94 \xb0C \x97\x97\x97\x97", "// © “a” °C ————"},
		{"Windows-1252 with one sign", "\"20 \xb0C\", \"5 \xb5s\"", "\"20 °C\", \"5 µs\""},
		{"UTF-8 with a stray byte", "音量 \xe9a", "音量 éa"},
	} {
		file, err := NewFile("a", []byte(test.data))
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Map(func(r rune) rune {
			if IsUndecoded(string(r)) {
				return '?'
			}
			return r
		}, file.Text)
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\nb\r", "\xff\xfea\x00\x3d\xd8", "\xef\xbb\xbfa", "caf\xe9", "\x83\x5c\"", "\x1b$B$\"\x1b(B"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := NewFile("a.cpp", bytes.Clone(data))
		if err != nil {
			return
		}
		if !utf8.ValidString(file.Text) || strings.Contains(file.Text, "\x00") {
			t.Errorf("%q is not UTF-8 text", file.Text)
		}
		end := file.Span(len(file.Text), len(file.Text)).Position()
		if offset := file.Offset(end.Line, end.Column); offset != len(file.Text) {
			t.Errorf("the end of %q is placed at offset %d", file.Text, offset)
		}
	})
}
