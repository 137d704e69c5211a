package contracts_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"audit/contracts"
)

func TestUnitySafe(t *testing.T) {
	const contract = `files: ["**/*.cpp"], unity-safe: true`
	var examples []example
	for _, c := range []struct {
		a, b     string
		collides bool
	}{
		{"static int F(int A) { return A; }", "namespace { bool F(const int32 B = {}) { return B; } }", true},
		{"static void F(S const& A, int B[]) {}", "static void F(const S&, int* const C) {}", true},
		{"static void F(void) {}", "void F() {}", true},
		{"static void F(TMap<int, S> A) {}", "static void F(TMap<int, S>) {}", true},
		{"static void F(int A) {}", "static void F(const char* A) {}", false},
		{"static void F(S& A) {}", "static void F(const S& A) {}", false},
		{"static void F(unsigned) {}", "static void F(unsigned char) {}", false},
		{"static void F(int);", "static void F(int) {}", false},
		{"void F() {}", "void F() {}", false},
		{"namespace A { static void F() {} }", "namespace B { static void F() {} }", false},
		{"namespace A { namespace B { inline void F() {} } }", "namespace A::B { namespace { void F() {} } }", true},
		{"namespace A { static void F() {} } using namespace A;", "static void F() {}", true},
		{"template <class T> T F(T A) { return A; }", "template <class T> T F(T B) { return B; }", true},
		{"struct S { static void F() {} };", "struct T { static void F() {} };", false},
		{"void G() { static int N = 0; }", "void H() { static int N = 0; }", false},
		{"struct S { int A; };", "namespace { class DESK_API S final : public B {}; }", true},
		{"struct S;", "struct S {};", false},
		{"enum A { Off, On = 2 };", "enum B { On };", true},
		{"enum class A : uint8 { On };", "enum class B : uint8 { On };", false},
		{`static const FName Tag(TEXT("a"));`, "constexpr int Size = 1, Tag = 2;", true},
		{"static TArray<int> All{1};", "IMPLEMENT_MODULE(A, B)\nstatic int All[3];", true},
		{"extern const int N;", "const int N = 1;", false},
		{"int S::N = 1;", "static int N;", false},
		{"using Id = int32;", "typedef int Id;", false},
		{"using Id = int32;", "using Id = FName;", true},
		{"DEFINE_LOG_CATEGORY_STATIC(LogDesk, Log, All);", "DEFINE_LOG_CATEGORY_STATIC(LogDesk, Log, All)\nvoid G() {}", true},
		{"#if WITH_EDITOR\nvoid G() {\n#else\nvoid G() {\n#endif\n}\nstatic int N;", "static int N;", true},
		{"#if WITH_EDITOR\n#else\nstatic int N;\n#endif", "#if !WITH_EDITOR\nstatic int N;\n#endif", true},
		{"#if WITH_EDITOR\n#else\nstatic int N;\n#endif", "#if WITH_EDITOR && X\nstatic int N;\n#endif", false},
		{"#if PLATFORM_MAC\nstatic int N;\n#endif", "#if PLATFORM_LINUX\nstatic int N;\n#endif", false},
		{"#ifndef HAS_N\n#define HAS_N\nstatic int N;\n#endif", "#ifndef HAS_N\n#define HAS_N\nstatic int N;\n#endif", false},
		{"#if 0\nstatic int N;\n#endif\n// static int N;", "static int N;", false},
	} {
		e := example{c.a + " and " + c.b, contract, "-- a.cpp --\n" + c.a + "\n-- b.cpp --\n" + c.b, nil}
		if c.collides {
			e.want = []string{"b.cpp:"}
		}
		examples = append(examples, e)
	}
	runExamples(t, contracts.Options{}, append(examples,
		example{"two modules", contract, "-- A/A.Build.cs --\n-- A/Private/a.cpp --\nstatic int N;\n-- B/B.Build.cs --\n-- B/b.cpp --\nstatic int N;", nil}))
}

func TestUnitySafeTakesAnyTokens(t *testing.T) {
	words := strings.Fields(`static const int A B FOO_API enum class struct using namespace typedef template extern operator TEXT "s" 1 ( ) { } < > [ ] , ; : :: = * & #if #else #endif #define`)
	random := rand.New(rand.NewPCG(1, 2))
	project := fstest.MapFS{}
	for i := range 1500 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(words[random.IntN(len(words))] + []string{" ", " ", "\n"}[random.IntN(3)])
		}
		project[fmt.Sprintf("%d.cpp", i)] = &fstest.MapFile{Data: []byte(text.String())}
	}
	findings, err := check(`contracts: [{id: c, files: ["*.cpp"], unity-safe: true}]`, project, contracts.Options{})
	if err != nil || len(findings) == 0 {
		t.Errorf("got %d findings, %v", len(findings), err)
	}
}
