package discover

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"audit/extract/internal/listing"

	"audit/internal/jsontree"
)

// summary lists the tools with their schemas, the findings, and any error.
func summary(result listing.Result, err error) string {
	if err != nil {
		return err.Error() + "\n"
	}
	var out strings.Builder
	for _, tool := range result.Tools.Items {
		if tool.Conditional {
			out.WriteString("~")
		}
		if tool.Unknown != nil {
			fmt.Fprintf(&out, "? %s: %s\n", tool.Unknown.At.Position(), tool.Unknown.Reason)
			continue
		}
		fmt.Fprintln(&out, tool.Get("name").Str(), show(tool.Get("inputSchema")))
		for _, earlier := range replaced(tool.Get("inputSchema")) {
			fmt.Fprintf(&out, "  replaced %s at %s\n", earlier.Key, earlier.At.Position())
		}
	}
	if unknown := result.Tools.Unknown; unknown != nil {
		fmt.Fprintf(&out, "... %s: %s\n", unknown.At.Position(), unknown.Reason)
	}
	for _, finding := range result.Findings {
		fmt.Fprintf(&out, "%s: %s [%s]\n", finding.Position, finding.Message, finding.Rule)
	}
	return out.String()
}

func replaced(n *jsontree.Node) []jsontree.Member {
	if n == nil {
		return nil
	}
	all := n.Replaced
	for _, member := range n.Members {
		all = append(all, replaced(member.Value)...)
	}
	return all
}

// In projects.txtar, the files of a project come before "NAME | REGISTER | REGISTRY", which holds what is found.
func TestProjects(t *testing.T) {
	checkProjects(t, archive(t, "projects"), nil)
}

func TestStartUp(t *testing.T) {
	files := archive(t, "startup")
	checkProjects(t, files[1:], map[string]string{files[0].Name: string(files[0].Data)})
}

func TestListing(t *testing.T) {
	files := archive(t, "list")
	checkProjects(t, files[1:], map[string]string{files[0].Name: string(files[0].Data)})
}

func TestAssumptionsDecideConditions(t *testing.T) {
	files := map[string]string{"main.cpp": `int main(int argc, char** argv) {
		add("mute", json::object());
		if (std::getenv("PRO")) add("pro", json::object());
		if (!FPlatformMisc::GetEnvironmentVariable(TEXT("FX")).IsEmpty()) add("fx", json::object());
		for (int i = 1; i < argc; i++) if (std::string(argv[i]) == "--debug") add("debug", json::object());
		std::vector<std::string> args(argv + 1, argv + argc);
		if (std::find(args.begin(), args.end(), "--wide") != args.end()) add("wide", json::object());
	}`}
	for want, assume := range map[string]listing.Assumptions{
		"mute ~pro ~fx ~debug ~wide": {},
		"mute":                       {Env: map[string]string{}, Args: []string{}},
		"mute pro ~debug ~wide":      {Env: map[string]string{"PRO": "1"}},
		"mute fx debug wide":         {Env: map[string]string{"FX": "on"}, Args: []string{"--wide", "--debug"}},
	} {
		got := summary(read(files, listing.Request{Register: "add", Assume: assume}))
		if got = strings.TrimSpace(strings.ReplaceAll(got, " {}\n", " ")); got != want {
			t.Errorf("with %v got %q, want %q", assume, got, want)
		}
	}
}

func checkProjects(t *testing.T, archived []txtar.File, shared map[string]string) {
	files := map[string]string{}
	for _, file := range archived {
		settings := strings.Split(file.Name, "|")
		if len(settings) == 1 {
			files[file.Name] = string(file.Data)
			continue
		}
		maps.Copy(files, shared)
		t.Run(strings.TrimSpace(settings[0]), func(t *testing.T) {
			got := summary(read(files, listing.Request{Register: strings.TrimSpace(settings[1]), Registry: strings.TrimSpace(settings[2])}))
			if got != string(file.Data) {
				t.Errorf("got:\n%swant:\n%s", got, file.Data)
			}
		})
		files = map[string]string{}
	}
}

func TestPlacesAreInTheToolsFile(t *testing.T) {
	result, err := read(generated(1, 1), listing.Request{Register: "REGISTER_TOOL"})
	if err != nil {
		t.Fatal(err)
	}
	schema := result.Tools.Items[0].Get("inputSchema")
	action, _ := schema.Get("properties").Member("action")
	for what, test := range map[string]struct {
		at   span
		want string
	}{
		"key":        {action.At, `"action"`},
		"member":     {action.Value.Get("enum").Items[1].At, `"act_1"`},
		"enum":       {action.Value.Get("enum").At, `"act_0"`},
		"type":       {action.Value.Get("type").At, `"action"`},
		"properties": {schema.Get("properties").At, `"action"`},
	} {
		if test.at.Text() != test.want || test.at.File.Path != "Tool0.cpp" {
			t.Errorf("the %s is at %s, on %s; want it on %s", what, test.at.Position(), test.at.Text(), test.want)
		}
	}
}

func TestKeysInParsedTextKeepTheirPlace(t *testing.T) {
	for _, literal := range []string{`R"({"properties": {"a": 1,` + "\n" + `"gain": 2}})"`, `"{\"properties\": {\"a\": 1,"` + "\n" + `"\"gain\": 2}}"`} {
		got, err := probe("json result() { return json::parse(" + literal + "); }")
		if err != nil {
			t.Fatal(err)
		}
		if member, _ := got.Get("properties").Member("gain"); member.At.Position().Line != 2 || !strings.Contains(member.At.Text(), "gain") {
			t.Errorf("in %s the key is at %s", literal, member.At.Position())
		}
	}
}
