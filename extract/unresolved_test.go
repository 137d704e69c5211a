package extract

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestOneCauseInCPPIsReportedOnce(t *testing.T) {
	surface, err := Read(fstest.MapFS{"tools.cpp": {Data: []byte(`
		json common() { return Engine::Fields(); }
		#define TOOL(id) struct id { auto GetName() { return #id; } json BuildInputSchema() { return common(); } };
		TOOL(mute) TOOL(solo) TOOL(pan)`)}}, Spec{Name: "native", Language: "cpp", Files: []string{"tools.cpp"}})
	if err != nil {
		t.Fatal(err)
	}
	if len(surface.Findings) != 1 || !strings.Contains(surface.Findings[0].Message, `"mute" and 2 other tools: Engine::Fields`) {
		t.Errorf("got %v", surface.Findings)
	}
	for _, tool := range surface.Tools {
		if len(tool.unresolved) == 0 {
			t.Errorf("%s is not marked", tool.Name)
		}
	}
}
