// Package lint finds what in a tool list breaks the protocol, contradicts
// itself, is refused by a known client, or is too large.
package lint

import (
	"fmt"
	"slices"

	"audit/extract"
	"audit/internal/jsontree"
	"audit/internal/parallel"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// Options are the settings of a lint, as parity.Options document them.
type Options struct {
	Tools, Clients                      []string
	MaxTools, MaxTokens, MaxDescription int
}

// Surface checks the tools that the options select.
func Surface(surface *extract.Surface, options Options) []rules.Finding {
	tools := slices.DeleteFunc(slices.Clone(surface.Tools), func(tool *extract.Tool) bool {
		// A guess may be no tool at all, and is an error already.
		return tool.Guessed || len(options.Tools) > 0 && !slices.Contains(options.Tools, tool.Name)
	})
	byTool, _ := parallel.Map(tools, func(tool *extract.Tool) ([]candidate, error) {
		l := &linter{Options: options, tool: tool}
		l.definition()
		l.validity(tool.Definition.Get("inputSchema"), tool.Name, true)
		l.validity(tool.Definition.Get("outputSchema"), schema.OutputSubject(tool.Name), false)
		l.headers()
		l.portability()
		l.description()
		return l.candidates, nil
	})
	if len(options.Tools) == 0 {
		byTool = append(byTool, listSize(surface, options))
	}
	return options.findings(slices.Concat(byTool...))
}

// A candidate is a finding before the choice of clients is applied.
type candidate struct {
	rules.Finding
	// clients are those that refuse it. With none, it is wrong for all.
	clients []client
	// isAdvice is true when no client is known to refuse it as it is, so that it is never an error.
	isAdvice bool
	// cause, if set, is equal for candidates of one rule that one edit fixes.
	cause string
}

// findings applies the choice of clients, and reports each cause once.
func (o Options) findings(candidates []candidate) []rules.Finding {
	const maxRelated = 5
	var findings []rules.Finding
	first := map[[2]string]int{}
	for _, f := range candidates {
		if len(f.clients) > 0 && len(o.Clients) > 0 {
			if !o.names(f.clients...) {
				continue
			}
			if !f.isAdvice {
				f.Severity = rules.Error
			}
		}
		key := [2]string{f.Rule, f.cause}
		if i, repeated := first[key]; repeated {
			// The count is the finding's size, so that a baseline does not accept further uses.
			if findings[i].Size++; len(findings[i].Related) < maxRelated {
				findings[i].Related = append(findings[i].Related, rules.Related{Position: f.Position, Message: "also in " + schema.Describe(f.Tool, f.Subject)})
			}
			continue
		}
		if f.cause != "" {
			first[key], f.Size = len(findings), 1
		}
		findings = append(findings, f.Finding)
	}
	for _, i := range first {
		if others := findings[i].Size - 1; others > 0 {
			findings[i].Message += fmt.Sprintf(" (and in %s)", spell.Count(others, "more place"))
		}
	}
	return findings
}

type linter struct {
	Options
	tool       *extract.Tool
	candidates []candidate
}

// report adds a candidate whose message is the subject in words, and then the complaint.
func (l *linter) report(rule, subject string, at source.Span, complaint string, args ...any) *candidate {
	finding := rules.New(rule, subject, l.tool.At, schema.Describe(l.tool.Name, subject)+" "+fmt.Sprintf(complaint, args...))
	if at.File != nil {
		finding.Position = at.Position()
	}
	finding.Tool = l.tool.Name
	l.candidates = append(l.candidates, candidate{Finding: finding})
	return &l.candidates[len(l.candidates)-1]
}

// refused reports a shape that some clients refuse, and what to write instead.
func (l *linter) refused(rule, subject string, at source.Span, shape, remedy string, by ...client) *candidate {
	f := l.report(rule, subject, at, "%s, which %s; %s", shape, refusal(by), remedy)
	f.clients = by
	return f
}

func brief(value *jsontree.Node) string { return spell.Brief(value.String()) }
