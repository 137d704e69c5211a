package mask

import (
	"strings"
	"testing"
	"unicode/utf8"

	"audit/internal/source"
)

// In these samples «» surround a comment, and ‹› the text of a literal.
var samples = []struct{ name, text string }{
	{"a.cpp", "a(); «// one \"two\"»\nb(\"‹// no \\\" /*›\"); «/* '\n */» c('‹\"›');"},
	{"a.cpp", "n = 1'000'000 + 0xFF'FF; «// x»\nc = L'‹\\'›';"},
	{"a.cpp", "s = R\"x(‹ )\" // }\n›)x\"; t = u8R\"(‹\\›)\"; BAR\"‹(›\";"},
	{"a.h", "«// goes on \\\nhere»\n#error don't «// x»\nb = a / c;"},
	{"a.c", "«/* never closed\n\"»"},
	{"a.cs", "a = @\"‹c:\\›\"; b = @\"‹\"\"//\n›\"; c = $\"‹{{x ›{f(\"‹y›\")}‹ z›\"; d = \"\"\"‹ \" // ›\"\"\"; e = \"\"; «// x»"},
	{"A.java", "a = \"\"\"‹\n \" // \\\"\"\"\n›\"\"\"; «// x»"},
	{"a.go", "a := `‹\\›` + \"‹`›\" + '‹\"›' «// x»"},
	{"a.rs", "fn f<'a>(s: &'a str) { '‹\"›'; '‹é›'; '‹\\'›'; r#\"‹\" \\›\"#; \"‹a\nb›\"; «/* /* */ \" */» }"},
	{"a.ts", "a = /‹[\"/]\\/›/g; b = c / d / e; «// x»\nreturn /‹'›/.test(f!/2); if (a) /‹\"›/.exec(b); i++ / 2 / 3"},
	{"a.ts", "a = `‹x // ›${ f(`‹y›${ {k: '‹}›'}.k }`) «/* c */» }‹ \\` z›`; b = «/* c */» /‹`›/"},
	{"a.tsx", "<a b=\"‹c›\" d={e} />; <p>‹it's at https://x.y, isn't it›</p> «// x»"},
	{"a.jsx", "f(<><A.b c='‹\\›' {...d}>‹src/*.ts `›{e ? <i>‹//›</i> : '‹<›'}{«/* f */»}</A.b></>) «/* g */»"},
	{"a.tsx", "const f: <T>(a: T) => T = <T,>(a) => a < b && c > '‹d›'; g = <L<T> h=\"‹>›\">‹'›</L> «// x»"},
	{"a.py", "a = '‹#›' «# it's»\n\"\"\"‹doc \" #\n›\"\"\"\nb = f\"‹{{ ›{c[\"‹k›\"]:#x}\" + r'‹\\'›'"},
	{"a.sh", "echo $# ${#a} a#b «# it's»\necho '‹\\›' \"‹# ›$(f \"‹x›\")\" $'‹\\'›' \\' $((1 << 2))\n«# x»"},
	{"a.sh", "cat <<-'END' <<<x «# c»\n‹\tit's # text\n›\tEND\n«# x»"},
	{"run", "«#!/usr/bin/env bash»\nls «# x»"},
	{"a.yaml", "a: it's \"so «# x»\nb: '‹it''s # no›' «# x»\nc: [d#e, \"‹#›\"]\nf: &g \"‹ # ›\"\n- '‹#›'"},
	{"a.yml", "- run: | «# c»\n‹    # it's text\n\n    b›\n  «# x»\n  k: a > b «# y»"},
	{"a.md", "// # \"nothing\" /* is hidden */"},
}

var delimiters = strings.NewReplacer("«", "", "»", "", "‹", "", "›", "")

func TestRegions(t *testing.T) {
	for _, sample := range samples {
		file := &source.File{Path: sample.name, Text: delimiters.Replace(sample.text)}
		var got strings.Builder
		done := int32(0)
		for _, r := range Regions(file) {
			opener, closer := "‹", "›"
			if r.IsComment {
				opener, closer = "«", "»"
			}
			got.WriteString(file.Text[done:r.Start] + opener + file.Text[r.Start:r.End] + closer)
			done = r.End
		}
		if got.WriteString(file.Text[done:]); got.String() != sample.text {
			t.Errorf("%s:\n got %s\nwant %s", sample.name, &got, sample.text)
		}
	}
}

func TestViewsKeepOffsetsAndLines(t *testing.T) {
	file := &source.File{Path: "a.cpp", Text: "f(\"é\"); /* a\nb */ g();"}
	for view, want := range map[View]string{
		Raw:        file.Text,
		NoComments: "f(\"é\");     \n     g();",
		Code:       "f(\"  \");     \n     g();",
	} {
		if got := view.Of(file); got != want {
			t.Errorf("%s: got %q, want %q", view, got, want)
		}
	}
}

func FuzzRegions(f *testing.F) {
	for _, sample := range samples {
		f.Add(delimiters.Replace(sample.text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "é")
		for _, language := range []Language{C, CSharp, Java, Go, Rust, JavaScript, JSX, Python, Shell, YAML} {
			done := int32(0)
			for _, r := range scan(language, text) {
				if r.Start < done || r.End <= r.Start || int(r.End) > len(text) || !utf8.ValidString(text[r.Start:r.End]) {
					t.Fatalf("language %s: region %v after offset %d", language, r, done)
				}
				done = r.End
			}
		}
	})
}

func BenchmarkRegions(b *testing.B) {
	text := strings.Repeat("  // Mutes a track.\n  if (Mixer->Find(TEXT(\"track\"), Index)) { Mixer->Tracks[Index].Gain = Level / 2; }\n", 10_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		scan(C, text)
	}
}
