package extract_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"audit/extract"
)

// In these servers $1, $2 and so on are identifiers, and ~ is a place where spacing does not matter.
// Each spreads its tools over helpers, classes and modules that act when they are loaded.
var renamedServers = []struct {
	spec  extract.Spec
	files string
}{
	{extract.Spec{Language: "typescript", Files: []string{"*.ts"}}, `
-- main.ts --
import~{~McpServer~}~from~'@modelcontextprotocol/sdk/server/mcp.js';~import~{~z~}~from~'zod';
import~{~$1,~$5~}~from~'./state';~import~{~$2~}~from~'./extra';
class $6~{~$7~=~[];~$8($9)~{~this.$7.push($9);~return this;~}~}
async function $10()~{
  const $11~=~new McpServer({~name:~'s',~version:~'1'~});
  for~(const $9 of new $6().$8('deck').$8($2).$7)~$11.tool($9,~{~action:~z.enum($1),~...$5~},~async~()~=>~({}));
  await $11.connect();
}
$10();
-- package.json --
{"dependencies": {"zod": "3.25.0", "@modelcontextprotocol/sdk": "1.20.0"}}
-- state.ts --
export const $1~=~['play'],~$5~=~{};~export function $3($4)~{~$1.push($4);~}
-- extra.ts --
import~{~z~}~from~'zod';~import~{~$3,~$5~}~from~'./state';
const $12~=~$3('record');~$5.gain~=~z.number();~export const $2~=~'mixer';
`},
	{extract.Spec{Language: "cpp", Files: []string{"*.cpp", "*.h"}, Register: "Serve"}, `
-- main.cpp --
#include "state.h"
void Serve(const std::string&~$9,~const nlohmann::json&~$13);
struct $6~{~std::vector<std::string>~$7;~$6&~$8(std::string $9)~{~$7.push_back($9);~return *this;~}~};
static void $10()~{
  $6 $11;~$11.$8("deck").$8("mixer");~$5 $12;~$3($12,~"record");
  for~(auto&~$9~:~$11.$7)~Serve($9,~$2($12));
}
int main()~{~$10();~}
-- state.h --
struct $5~{~std::vector<std::string>~$1~{"play"};~};
inline void $3($5&~$12,~const char*~$4)~{~$12.$1.push_back($4);~}
inline nlohmann::json $2(const $5&~$12)~{
  return~{{"type",~"object"},~{"properties",~{{"action",~{{"enum",~$12.$1}}},~{"gain",~{{"type",~"number"}}}}}};
}
`},
}

// suggestiveNames are those that a reader which goes by names would be tempted to treat specially.
var suggestiveNames = strings.Fields(`addMode offerMode registerAll setup init tools toolList registry schema handler
	logger log debug error track telemetry metrics cache helper run start write send on use get push concat then q Z9`)

func TestRenamingAndReformattingChangeNoTool(t *testing.T) {
	placeholder := regexp.MustCompile(`\$\d+|~`)
	for _, server := range renamedServers {
		for seed := range uint64(100) {
			random := rand.New(rand.NewPCG(seed, 0))
			names := slices.Clone(suggestiveNames)
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			spacing := [][]string{{""}, {" "}, {"", " ", "\t", " /* tool('ghost') */ "}}[seed%3]
			text := placeholder.ReplaceAllStringFunc(server.files, func(mark string) string {
				var index int
				if _, err := fmt.Sscanf(mark, "$%d", &index); err != nil {
					return spacing[random.IntN(len(spacing))]
				}
				return names[index]
			})
			files := fstest.MapFS{}
			for _, file := range txtar.Parse([]byte(text)).Files {
				files[file.Name] = &fstest.MapFile{Data: file.Data}
			}
			surface, err := extract.Read(files, server.spec)
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			if got, want := summarize(surface), `deck ["play","record"] gain; mixer ["play","record"] gain; `; got != want {
				t.Fatalf("got %s %v\n%s", got, surface.Findings, text)
			}
		}
	}
}

func summarize(surface *extract.Surface) string {
	var text strings.Builder
	for _, tool := range surface.Tools {
		properties := tool.Definition.Get("inputSchema", "properties")
		actions, _ := json.Marshal(properties.Get("action", "enum"))
		fmt.Fprintf(&text, "%s %s", tool.Name, actions)
		for _, property := range properties.Fields() {
			if property.Key != "action" {
				text.WriteString(" " + property.Key)
			}
		}
		if tool.Conditional || len(surface.Findings) > 0 {
			text.WriteString(" marked")
		}
		text.WriteString("; ")
	}
	return text.String()
}
