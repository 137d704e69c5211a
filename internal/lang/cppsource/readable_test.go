package cppsource

import (
	"slices"
	"strings"
	"testing"

	"audit/internal/source"
	"audit/internal/syntax"
)

func TestParseReadsWhatTheGrammarCannot(t *testing.T) {
	for name, test := range map[string]struct{ text, functions string }{
		"reflection": {`UCLASS(meta = (Name = "a)"))
			class MIXER_API UMixer : public UObject { GENERATED_BODY()
			UFUNCTION(BlueprintCallable) void Mute(UPARAM(ref) int& Track) {} };
			DECLARE_DELEGATE_OneParam(FOnMute, int);`, "Mute"},
		"slate":           {"class SFader { SLATE_BEGIN_ARGS(SFader) : _Gain(1) {} SLATE_ARGUMENT(int, Gain) SLATE_END_ARGS() void Draw() {} };", "Draw"},
		"dead code":       {"#if 0\nit's { void Old() {}\n#else\nvoid New() {}\n#endif", "New"},
		"both branches":   {"#if LOUD\nvoid Loud() {}\n#else\nvoid Quiet() {}\n#endif", "Loud Quiet"},
		"split brackets":  {"void Mix() {\n#if LOUD\nif (a) {\n#else\nif (b) {\n#endif\n} }", "Mix"},
		"joined texts":    {`void Say() { Log(TEXT("a") TEXT("b") TEXT("c"), TEXT("d")); }`, "Say"},
		"scope exit":      {"void Open() { ON_SCOPE_EXIT { Close(); }; }", "Open"},
		"empty default":   {"void Pan(FOptions O = {}, int N = {}) {}", "Pan"},
		"long directive":  {"#define A \\\n void No() {} /* \n */ }\nvoid Yes() {}", "Yes"},
		"hash in strings": {"auto s = R\"x(\n#if 0\n)x\"; int n = 1'000;\n/*\n#if 0\n*/ void Yes() {}", "Yes"},
	} {
		t.Run(name, func(t *testing.T) {
			file := &source.File{Path: "mixer.cpp", Text: test.text}
			tree, err := syntax.CPP.Parse(file, Readable(file))
			if err != nil {
				t.Fatal(err)
			}
			if bad := tree.Root().FirstError(); bad.Exists() {
				t.Fatalf("syntax error at %s in:\n%s", bad.Span().Position(), tree.Root().Text())
			}
			var functions []string
			tree.Root().Walk(func(n syntax.Node) bool {
				if n.Kind() == "function_definition" {
					functions = append(functions, n.Field("declarator").Field("declarator").Span().Text())
				}
				return true
			})
			if !slices.Equal(functions, strings.Fields(test.functions)) {
				t.Errorf("got functions %q, want %s", functions, test.functions)
			}
		})
	}
}

func TestCondition(t *testing.T) {
	for text, want := range map[string]Truth{
		"1": True, "0": False, "LOUD": Undecided, "0 && LOUD": False, "LOUD || 1": True, "! LOUD": Undecided,
		"( 5 * 100 + 3 ) >= 503L": True, "1 / 0": Undecided, "AT_LEAST ( 5 , ( 1 ) ) && 0": False, "": Undecided,
	} {
		if got := Condition(strings.Fields(text)); got != want {
			t.Errorf("#if %s: got %d, want %d", text, got, want)
		}
	}
}
