package config

import "audit/internal/fault"

// Lint holds the settings of `audit lint`.
type Lint struct {
	Origin

	Clients []string `key:"clients" enum:"anthropic,azure-openai,claude-code,claude-desktop,cursor,deepseek,gemini,langchain,llama-cpp,moonshot,openai,typescript-sdk,vscode" doc:"The clients that must accept the tools. What they refuse is an error, and what only others refuse is dropped."`
	Budget  Budget   `key:"budget" doc:"Limits on the size of each tool list."`
}

// A Budget limits the size of a tool list. Zero stands for a key that is not set.
type Budget struct {
	Origin

	Tools       int `key:"tools" doc:"The most tools in a list."`
	Tokens      int `key:"tokens" doc:"The most estimated tokens of a whole list."`
	Description int `key:"description" doc:"The most characters in a tool's description."`
}

func (b *Budget) validate() error {
	for i, limit := range []int{b.Tools, b.Tokens, b.Description} {
		if key := []string{"tools", "tokens", "description"}[i]; limit == 0 && b.Has(key) {
			return fault.At(b.At(key), "a budget of 0 allows nothing; raise `%s`, or leave it out", key)
		}
	}
	return nil
}
