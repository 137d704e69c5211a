package lint

import (
	"fmt"
	"unicode/utf8"

	"audit/extract"
	"audit/internal/schema"
	"audit/rules"
)

// The limits of clients.
const (
	azureDescription      = 1024
	claudeCodeDescription = 2048
	cursorTools           = 40
	vsCodeTools           = 128
)

// clientLimitsApply reports whether a budget leaves the clients' own limits in force. Naming clients always does.
func (o Options) clientLimitsApply(budget int) bool { return budget == 0 || len(o.Clients) > 0 }

func (l *linter) description() {
	name, description := l.tool.Name, l.tool.Definition.Get("description")
	length := utf8.RuneCountInString(description.Str())
	switch unknown := description.FirstUnknown(); {
	case l.MaxDescription == 0:
	case unknown != nil:
		l.report("extract/unresolved", name, unknown.At, "has a description whose length is not known, so its budget is not checked: %s",
			unknown.Reason).Severity = rules.Warning
	case length > l.MaxDescription:
		f := l.report("schema/over-budget", name, description.At, "has a description of %d characters, over the budget of %d; shorten it", length, l.MaxDescription)
		f.Key, f.Size = "description", length
	}
	if length <= azureDescription || !l.clientLimitsApply(l.MaxDescription) {
		return
	}
	f := l.report("schema/long-description", name, description.At,
		"has a description of %d characters; Azure OpenAI refuses more than %d", length, azureDescription)
	if f.clients, f.Size = []client{azureOpenAI}, length; length > claudeCodeDescription {
		f.Message += fmt.Sprintf(", and Claude Code cuts it at %d", claudeCodeDescription)
		f.clients = append(f.clients, claudeCode)
	}
	f.Message += "; shorten it"
}

// listSize checks the whole list. A budget counts every tool that may be served, and a client's limit those that always are.
func listSize(surface *extract.Surface, o Options) (candidates []candidate) {
	report := func(rule, key string, size int, clients []client, complaint string, args ...any) *candidate {
		finding := rules.New(rule, surface.Name, surface.At, surface.Name+" "+fmt.Sprintf(complaint, args...))
		finding.Key, finding.Size = key, size
		candidates = append(candidates, candidate{Finding: finding, clients: clients})
		return &candidates[len(candidates)-1]
	}
	count, certain := len(surface.Tools), 0
	for _, tool := range surface.Tools {
		if !tool.Conditional && !tool.Guessed {
			certain++
		}
	}
	if o.MaxTools > 0 && count > o.MaxTools {
		report("schema/over-budget", "tools", count, nil, "has %d tools, over the budget of %d; merge or remove some", count, o.MaxTools)
	}
	const remedy = "merge some, or let users choose groups of them"
	switch {
	case !o.clientLimitsApply(o.MaxTools):
	case certain > vsCodeTools:
		report("schema/too-many-tools", "", count, []client{vsCode, cursor},
			"has %d tools, and VS Code Copilot refuses a request with more than %d; %s", count, vsCodeTools, remedy)
	case count > vsCodeTools:
		report("schema/many-tools", "", count, []client{vsCode, cursor},
			"has up to %d tools, and VS Code Copilot refuses a request with more than %d; %s", count, vsCodeTools, remedy)
	case certain > cursorTools:
		report("schema/many-tools", "", count, []client{cursor}, "has %d tools, and Cursor has sent only the first %d to the model; %s", count, cursorTools, remedy)
	}
	if o.MaxTokens == 0 {
		return candidates
	}
	var total, largest schema.Size
	var maxNameSize string
	for _, tool := range surface.Tools {
		size := schema.SizeOf(tool.Definition)
		if total = total.Add(size); size.Tokens > largest.Tokens {
			largest, maxNameSize = size, tool.Name
		}
	}
	if total.Tokens > o.MaxTokens {
		report("schema/over-budget", "tokens", total.Tokens, nil, "takes about %d tokens, over the budget of %d; its largest tool is %q, with %d",
			total.Tokens, o.MaxTokens, maxNameSize, largest.Tokens)
	} else if unknown := total.Unknown; unknown != nil {
		f := report("extract/unresolved", "tokens", 0, nil, "takes at least %d tokens, and may be over its budget: %s", total.Tokens, unknown.Reason)
		if f.Severity = rules.Warning; unknown.At.File != nil {
			f.Position = unknown.At.Position()
		}
	}
	return candidates
}
