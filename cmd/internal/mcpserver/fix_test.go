package mcpserver

import (
	"fmt"
	"path/filepath"
	"testing"

	"audit/cmd/internal/project"
	"audit/rules"
)

func TestWorkingOffTheBaseline(t *testing.T) {
	a := newAgent(t, Options{})
	a.write(".auditrc.yaml", "surfaces:\n  server: {language: typescript, files: [src/tools.ts], export: tools}\n"+
		"  copy: {language: typescript, files: [copy.ts], export: tools}\nparity: [{reference: server, against: copy}]\n")
	const tools = "export const tools = [{name: 'mixer', inputSchema: {type: 'object', properties: {action: {type: 'string', enum: ['mute'%s]}}}}];\n"
	a.write("src/tools.ts", fmt.Sprintf(tools, ", 'solo'"))
	a.write("copy.ts", fmt.Sprintf(tools, ""))
	p, err := project.Open(project.Location{Root: a.root})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if _, err := p.UpdateBaseline(func(rules.Finding) bool { return true }); err != nil {
		t.Fatal(err)
	}
	a.enter(a.root)
	a.call("run_audit", `{"target": "mixer"}`, "passed=true", "remarks.0~The baseline accepts 1 finding")
	a.call("run_audit", `{"baselined": true, "rules": ["action-missing"]}`, "passed=false", "findings.0.subject=mixer.action=solo", "findings.0.fixable=true")
	a.call("propose_fix", `{}`, "fixed=1", "left.errors=0", "diff~['mute', 'solo']")
	if a.read("copy.ts") != fmt.Sprintf(tools, "") {
		t.Error("propose_fix wrote a file")
	}
}

func TestNoConfigIsNeededToListAndLint(t *testing.T) {
	a := newAgent(t, Options{})
	a.write("plain/package.json", "{}")
	a.write("plain/server.js", `import {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
const server = new McpServer({name: 's', version: '1'});
server.tool('mute', 'Mutes.', async () => ({content: []}));
await server.connect();`)
	a.enter(filepath.Join(a.root, "plain"), "warning~detected")
	a.call("list_tools", `{}`, "tools.0.name=mute")
	a.call("run_audit", `{"target": "mute"}`, "passed=true", "checks.0.name=lint")
	a.call("run_audit", `{"checks": ["parity"]}`, "error.code=cannot-check", "error.message~audit init")
}
