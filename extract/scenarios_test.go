package extract_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"audit/extract"
)

// scenarioPrograms has, for each language, the program that a scenario's body is set in.
var scenarioPrograms = []struct {
	spec    extract.Spec
	program string
}{
	{extract.Spec{Language: "typescript", Files: []string{"deck.ts"}, Export: "tools"}, `
import { flag, count, names, work } from 'host';
const actions = [], add = (name) => actions.push(name);
function fill() {
%s
}
fill();
export const tools = [{ name: 'deck', inputSchema: { type: 'object', properties: { action: { enum: actions } } } }];`},
	{extract.Spec{Language: "python", Files: []string{"deck.py"}}, `
import sys
from host import flag, count, names, work
from mcp.server import Server
from mcp.types import Tool
actions = []
def add(name): actions.append(name)
def fill():
%s
fill()
server = Server("deck")
@server.list_tools()
async def tools(): return [Tool(name="deck", inputSchema={"type": "object", "properties": {"action": {"enum": actions}}})]`},
	{extract.Spec{Language: "cpp", Files: []string{"deck.cpp"}}, `
#include <host.h>
struct Deck {
  std::vector<std::string> actions;
  void add(const std::string& name) { actions.push_back(name); }
  void fill() {
%s
  }
  std::string GetName() { return "deck"; }
  nlohmann::json BuildInputSchema() {
    fill();
    return {{"type", "object"}, {"properties", {{"action", {{"enum", actions}}}}}};
  }
};`},
}

func TestEveryLanguagePassesTheScenarios(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/scenarios.txtar")
	if err != nil {
		t.Fatal(err)
	}
	sections := map[string]string{}
	for _, file := range archive.Files {
		sections[file.Name] = strings.TrimSpace(string(file.Data))
	}
	for _, file := range archive.Files {
		scenario, isWant := strings.CutSuffix(file.Name, "/want")
		if !isWant {
			continue
		}
		for _, language := range scenarioPrograms {
			name := scenario + "/" + language.spec.Language
			t.Run(name, func(t *testing.T) {
				body, written := sections[name]
				if !written {
					t.Fatal("the scenario is not written in this language")
				}
				if language.spec.Language == "python" {
					body = " " + strings.ReplaceAll(body, "\n", "\n ")
				}
				files := fstest.MapFS{language.spec.Files[0]: {Data: fmt.Appendf(nil, language.program, body)}}
				surface, err := extract.Read(files, language.spec)
				if err != nil {
					t.Fatal(err)
				}
				if got, want := actionsOf(surface), sections[file.Name]; got != want {
					t.Errorf("%s\n got %s\nwant %s\n%v", body, got, want, surface.Findings)
				}
			})
		}
	}
}

// actionsOf spells the actions of a surface's first tool as a scenario's "want" does.
func actionsOf(surface *extract.Surface) string {
	enum := surface.Tools[0].Definition.Get("inputSchema", "properties", "action", "enum")
	var actions []string
	for _, action := range enum.Elements() {
		switch {
		case action.FirstUnknown() != nil:
		case action.Conditional:
			actions = append(actions, action.Text+"?")
		default:
			actions = append(actions, action.Text)
		}
	}
	if slices.Sort(actions); enum == nil || enum.FirstUnknown() != nil {
		actions = append(actions, "?")
	}
	return strings.Join(slices.Compact(actions), " ")
}
