package lint

import (
	"slices"
	"strings"
)

// A client is a host or a model provider that is stricter than the protocol.
type client struct {
	// id names it in the config, and title in messages.
	id, title string
	// uses is the id of the provider that it sends its tools to, whose rules hold for it too.
	uses string
}

var (
	anthropic     = client{id: "anthropic", title: "the Anthropic API"}
	azureOpenAI   = client{id: "azure-openai", title: "Azure OpenAI", uses: "openai"}
	claudeCode    = client{id: "claude-code", title: "Claude Code", uses: "anthropic"}
	claudeDesktop = client{id: "claude-desktop", title: "Claude Desktop", uses: "anthropic"}
	cursor        = client{id: "cursor", title: "Cursor"}
	deepSeek      = client{id: "deepseek", title: "DeepSeek"}
	gemini        = client{id: "gemini", title: "Gemini"}
	langChain     = client{id: "langchain", title: "LangChain.js"}
	llamaCPP      = client{id: "llama-cpp", title: "llama.cpp"}
	moonshot      = client{id: "moonshot", title: "Moonshot (Kimi)"}
	openAI        = client{id: "openai", title: "OpenAI"}
	typeScriptSDK = client{id: "typescript-sdk", title: "the TypeScript SDK's client"}
	vsCode        = client{id: "vscode", title: "VS Code Copilot"}
)

func allClients() []client {
	return []client{
		anthropic, azureOpenAI, claudeCode, claudeDesktop, cursor, deepSeek, gemini,
		langChain, llamaCPP, moonshot, openAI, typeScriptSDK, vsCode,
	}
}

// ClientIDs returns the names that Options.Clients may hold.
func ClientIDs() (ids []string) {
	for _, c := range allClients() {
		ids = append(ids, c.id)
	}
	return ids
}

// names reports whether the options name one of some clients, or a client that uses it.
func (o Options) names(clients ...client) bool {
	return slices.ContainsFunc(allClients(), func(named client) bool {
		return slices.Contains(o.Clients, named.id) && slices.ContainsFunc(clients, func(c client) bool { return c.id == named.id || c.id == named.uses })
	})
}

// refusal words who refuses something, as in "OpenAI and Gemini refuse".
func refusal(clients []client) string {
	titles := make([]string, len(clients))
	for i, c := range clients {
		titles[i] = c.title
	}
	if last := len(titles) - 1; last > 0 {
		return strings.Join(titles[:last], ", ") + " and " + titles[last] + " refuse"
	}
	return titles[0] + " refuses"
}
