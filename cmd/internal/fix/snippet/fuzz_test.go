package snippet

import (
	"strings"
	"testing"

	"audit/internal/source"
)

func FuzzUnits(f *testing.F) {
	f.Add(`S.Field(TEXT("a"), {1, 2}).Max<int>(3); // c`+"\n#define X(a) A(b) \\\n B(c)", uint8(0))
	f.Add("const o = { a: `x${1}`, b, /* c */ ...d }\no.e = [/]/]", uint8(1))
	f.Add("def f(a: int,\n  b=r'''x'''):\n  c: str = f'{a}'", uint8(2))
	f.Fuzz(func(t *testing.T, text string, language uint8) {
		file, err := source.NewFile([]string{"a.cpp", "a.ts", "a.py"}[language%3], []byte(text))
		if err != nil || len(text) > 300 {
			return
		}
		whole := file.Span(0, len(file.Text))
		for _, token := range TokensIn(whole) {
			Rename(token, "new name")
			for _, unit := range Enclosing(token.At) {
				if added := Apply(whole, []Edit{unit.After("\x00")}); strings.Count(added, "\x00") != 1 || len(added) <= len(file.Text) {
					t.Fatalf("adding behind %q gives %q", unit.Span().Text(), added)
				}
				Copy(unit.Span(), nil, "")
				Apply(whole, []Edit{unit.Removal()})
				unit.Declared()
				unit.IsLiteral()
			}
		}
	})
}
