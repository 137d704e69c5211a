package discover

import (
	"fmt"
	"strings"
	"testing"

	"audit/extract/internal/listing"
)

func TestRunawayCodeIsNeverAValue(t *testing.T) {
	const quotes = "#define S(x) #x\n#define Q(x) S(x)\nauto result() { return "
	laughs := "#define L0 1,\n"
	for i := 1; i <= 40; i++ {
		laughs += fmt.Sprintf("#define L%d L%d L%d\n", i, i-1, i-1)
	}
	for name, test := range map[string]struct{ code, want string }{
		"an endless loop":      {"int result() { for (;;) {} return 1; }", "endless loop"},
		"endless recursion":    {"int result() { return result() + 1; }", "nested"},
		"unknown recursion":    {"int result() { return More() ? result() : result(); }", "recursion ends"},
		"a doubling string":    {`auto result() { std::string s = "x"; for (int i = 0; i < 60; i++) s += s; return s; }`, "MiB"},
		"a doubling list":      {`auto result() { json j = {1}; for (int i = 0; i < 60; i++) j = {j, j, j}; return j; }`, "limit"},
		"nested brackets":      {"int result() { return " + strings.Repeat("(", 200_000) + "1" + strings.Repeat(")", 200_000) + "; }", "nest too deeply"},
		"nested templates":     {"int result() { return " + strings.Repeat("a<", 100_000) + "; }", "nest too deeply"},
		"nested namespaces":    {strings.Repeat("namespace a {", 5000), "nest deeper"},
		"macros that double":   {laughs + "json result() { return {L40}; }", "macros expand"},
		"quotes that double":   {quotes + strings.Repeat("Q(", 60) + `"a"` + strings.Repeat(")", 60) + "; }", "macros expand"},
		"nested conditions":    {strings.Repeat("#if WIDE\n", 5000), "nest deeper"},
		"a class in itself":    {"struct A { A inner; int n = 1; }; int result() { return A().n; }", "nested"},
		"a constant in itself": {"extern const int b; const int a = b; const int b = a; int result() { return a; }", "in terms of itself"},
		"an alias of itself":   {"using A = B; using B = A; auto result() { return A(); }", "nested"},
		"a file in itself":     {"int result() { return 1 \n#include \"mixer.cpp\"\n; }", "includes itself"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := probe(test.code)
			message := "the value " + show(got)
			if err != nil {
				message = err.Error()
			} else if unknown := got.FirstUnknown(); unknown != nil {
				message = unknown.Reason
			}
			if !strings.Contains(message, test.want) {
				t.Errorf("got %.200q, want %q in it", message, test.want)
			}
		})
	}
}

func TestManyShortStatementsShareTheLimit(t *testing.T) {
	code := "void warm() { std::string s(60000, 'x'); }\nint main() {" + strings.Repeat("warm();", 10_000) + `add("mute", json::object()); }`
	if got := summary(read(map[string]string{"mixer.cpp": code}, listing.Request{Register: "add"})); !strings.Contains(got, "passed the limit") {
		t.Errorf("got %q", got)
	}
}

func TestLongChainIsOrdinary(t *testing.T) {
	result, err := read(generated(1, 1000), listing.Request{Register: "REGISTER_TOOL"})
	if err != nil {
		t.Fatal(err)
	}
	properties := result.Tools.Items[0].Get("inputSchema", "properties")
	if len(properties.Fields()) != 1001 || properties.FirstUnknown() != nil {
		t.Errorf("got %d properties and the unknown %v", len(properties.Fields()), properties.FirstUnknown())
	}
}

// generated returns a plugin with a builder and some tools.
func generated(tools, properties int) map[string]string {
	files := map[string]string{"Builder.h": `#pragma once
		class FBuilder {
			TSharedPtr<FJsonObject> Properties = MakeShared<FJsonObject>();
		public:
			FBuilder& Text(const FString& Key, const FString& About, const TArray<FString>& Members = {}) {
				auto Property = MakeShared<FJsonObject>();
				Property->SetStringField(TEXT("type"), TEXT("string"));
				if (!About.IsEmpty()) { Property->SetStringField(TEXT("description"), About); }
				TArray<TSharedPtr<FJsonValue>> Values;
				for (const FString& Member : Members) { Values.Add(MakeShared<FJsonValueString>(Member)); }
				if (Values.Num() > 0) { Property->SetArrayField(TEXT("enum"), Values); }
				Properties->SetObjectField(Key, Property);
				return *this;
			}
			auto Build() const { auto Schema = MakeShared<FJsonObject>(); Schema->SetObjectField(TEXT("properties"), Properties); return Schema; }
		};`}
	for tool := range tools {
		var chain strings.Builder
		chain.WriteString(`.Text(TEXT("action"), TEXT(""), {`)
		for action := range 40 {
			fmt.Fprintf(&chain, "TEXT(\"act_%d\"),\n", action)
		}
		chain.WriteString("})")
		for property := range properties {
			fmt.Fprintf(&chain, "\n.Text(TEXT(\"gain%d\"), TEXT(\"The gain of one channel, in decibels.\"))", property)
		}
		files[fmt.Sprintf("Tool%d.cpp", tool)] = fmt.Sprintf(`#include "Builder.h"
			class FTool%[1]d { public: FString GetName() const { return TEXT("tool_%[1]d"); }
			TSharedPtr<FJsonObject> BuildInputSchema() const { return FBuilder()%[2]s.Build(); } };
			REGISTER_TOOL(FTool%[1]d);`, tool, chain.String())
	}
	return files
}

func BenchmarkTools(b *testing.B) {
	for _, tools := range []int{25, 250, 2500} {
		files := generated(tools, 60)
		b.Run(fmt.Sprint(tools), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				result, err := read(files, listing.Request{Register: "REGISTER_TOOL"})
				if err != nil || len(result.Tools.Items) != tools || result.Tools.FirstUnknown() != nil {
					b.Fatal(err, result.Tools.FirstUnknown())
				}
			}
		})
	}
}

// FuzzTools checks that no text crashes the evaluator, and that it answers the same twice.
func FuzzTools(f *testing.F) {
	for _, name := range []string{"language", "standard", "subtle", "unreal", "engine", "unknown", "compiled", "projects", "startup", "list"} {
		for _, file := range archive(f, name) {
			f.Add(string(file.Data))
		}
	}
	f.Fuzz(func(t *testing.T, code string) {
		files := map[string]string{"mixer.cpp": code + "\nint main() { add(\"probe\", json{{\"v\", result()}}); }"}
		first := summary(read(files, listing.Request{Register: "add"}))
		if second := summary(read(files, listing.Request{Register: "add"})); first != second {
			t.Errorf("got %s and then %s", first, second)
		}
	})
}

// spread returns a server with a header and a source file for each tool, whose helpers all have one name.
func spread(tools int) map[string]string {
	files := map[string]string{"server.h": `#pragma once
		struct Server { json tools; void add(std::string name, json schema) { tools.push_back({{"name", name}, {"inputSchema", schema}}); } };`}
	var includes, calls strings.Builder
	for tool := range tools {
		files[fmt.Sprintf("tools/%d.h", tool)] = fmt.Sprintf("#pragma once\n#include \"../server.h\"\nnamespace tool%d { void setUp(Server& server); }", tool)
		files[fmt.Sprintf("tools/%d.cpp", tool)] = fmt.Sprintf(`#include "%[1]d.h"
			static json schema() { return {{"type", "object"}}; }
			static void enrol(Server& server) { server.add("tool_%[1]d", schema()); }
			void tool%[1]d::setUp(Server& server) { enrol(server); }`, tool)
		fmt.Fprintf(&includes, "#include \"tools/%d.h\"\n", tool)
		fmt.Fprintf(&calls, "tool%d::setUp(server);\n", tool)
	}
	files["main.cpp"] = includes.String() + "int main() { Server server;\n" + calls.String() + "Serve(server); }"
	return files
}

func BenchmarkFilePerTool(b *testing.B) {
	for _, tools := range []int{500, 1000, 2000, 4000} {
		files := spread(tools)
		b.Run(fmt.Sprint(tools), func(b *testing.B) {
			for b.Loop() {
				result, err := read(files, listing.Request{Register: "add"})
				if err != nil || len(result.Tools.Items) != tools || result.Tools.FirstUnknown() != nil {
					b.Fatal(err, result.Tools.FirstUnknown())
				}
			}
		})
	}
}
