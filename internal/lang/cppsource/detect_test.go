package cppsource

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"audit/internal/source"
)

func TestDetect(t *testing.T) {
	class := func(name, tool string) string {
		return "class " + name + ` : public FTool { FString GetName() const override { return TEXT("` + tool + `"); }
			TSharedPtr<FJsonObject> BuildInputSchema() const override; };
			REGISTER_MIXER_TOOL(` + name + ");"
	}
	for name, test := range map[string]struct {
		files map[string]string
		want  []Guess
	}{
		"classes, a macro and a list": {map[string]string{
			"Desk/Desk.uplugin":       "",
			"Desk/Mcp/Tools/Mute.cpp": class("FMute", "mute"),
			"Desk/Mcp/Tools/Solo.cpp": class("FSolo", "solo"),
			"Desk/Mcp/Tool.h":         "class FTool { virtual FString GetName() const = 0; virtual FJson BuildInputSchema() const = 0; };",
			"Desk/Mcp/Registry.cpp":   `void FRegistry::Register(FTool* T) { static const TSet<FString> Served = { TEXT("mute"), TEXT("solo") }; Served.Contains(T->GetName()); }`,
			"Desk/Mcp/Guard.cpp":      `bool IsCoreTool(FString N) { static const TSet<FString> Core = { TEXT("mute") }; return Core.Contains(N); }`,
		}, []Guess{{Name: "Desk", Files: []string{"Desk/Mcp/**/*.{cpp,h}"}, Register: "REGISTER_MIXER_TOOL", Registry: "Served"}}},
		"other method names": {map[string]string{
			"src/pan.hpp":  "struct PanTool { std::string name() const; json input_schema() const; };",
			"src/main.cpp": "int main() { mcp::Server s; s.addTool(std::make_unique<PanTool>()); }",
		}, []Guess{{Name: "src", Files: []string{"src/**/*.{cpp,hpp}"}, Register: "addTool", NameMethod: "name", SchemaMethod: "input_schema"}}},
		"a server in each main": {map[string]string{
			"apps/desk.cpp":  "int main() { mcp::server s; s.register_tool(mute, onMute); }",
			"apps/rack.cpp":  "int main() { mcp::server s; s.register_tool(echo, onEcho); }",
			"lib/server.cpp": "void server::register_tool(tool t) { register_tool(t, nullptr); }",
			"test/fake.cpp":  "int main() { s.register_tool(fake, onFake); }",
		}, []Guess{
			{Name: "desk", Files: []string{"apps/desk.cpp"}, Register: "register_tool"},
			{Name: "rack", Files: []string{"apps/rack.cpp"}, Register: "register_tool"},
		}},
		"a tool may move into a header": {map[string]string{"Mcp/Mute.cpp": class("FMute", "mute")},
			[]Guess{{Name: "Mcp", Files: []string{"Mcp/**/*.{cpp,h}"}, Register: "REGISTER_MIXER_TOOL"}}},
		"a method called tool": {map[string]string{"desk.cpp": `int main() { mcp::Server s; s.tool("mute", schema(), onMute); }`},
			[]Guess{{Name: "desk", Files: []string{"desk.cpp"}, Register: "tool"}}},
		"a toolbar is no server": {map[string]string{"ui.cpp": "int main() { toolbar->AddTool(1); }"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			fsys := fstest.MapFS{}
			for path, text := range test.files {
				fsys[path] = &fstest.MapFile{Data: []byte(text)}
			}
			files := source.Wrap(fsys)
			paths, _ := files.Paths()
			if got := Detect(files, paths); !reflect.DeepEqual(got, test.want) {
				t.Errorf("\n got %+v\nwant %+v", got, test.want)
			}
		})
	}
}

// FuzzScanners checks that no text crashes the scanners that read C++ without parsing it.
func FuzzScanners(f *testing.F) {
	f.Add("#if A && 1 / 0\nclass API FMute : FTool { FString GetName() { return TEXT(\"a\"); } FJson BuildInputSchema(); };\n#else\nADD_TOOL(FMute);\n#endif")
	f.Add("#include \"a.h\"\nint main() { server.add_tool(\"a\", R\"x({})x\", 1'0, [&] {}); }")
	f.Fuzz(func(t *testing.T, text string) {
		files := source.Wrap(fstest.MapFS{"a.cpp": {Data: []byte(text)}})
		file, err := files.Read("a.cpp")
		if err != nil {
			return
		}
		Detect(files, []string{"a.cpp"})
		Condition(strings.Fields(text))
		if readable := Readable(file); len(readable) != len(file.Text) {
			t.Errorf("%q has not kept the length of %q", readable, file.Text)
		}
	})
}
