package handlers

import (
	"cmp"
	"fmt"
	"slices"

	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// A report is what one visit has to say. Reports about the same thing become one finding.
type report struct {
	rule string
	// severity, subject and tool replace the defaults when they are set.
	severity      rules.Severity
	subject, tool string
	parameter     string
	// key tells findings with one subject apart.
	key string
	at  source.Span
	// message is given the words for the tool or command and its actions.
	message func(who string) string
	related []rules.Related
	// byPlace joins the reports of all tools at one place, and byCommand those about one command.
	byPlace, byCommand bool
}

// precedence orders the rules that can be said of one missing key. It is 0 for the others.
func (r report) precedence() int {
	precedence := 2 * (slices.Index([]string{"handlers/alias-undeclared", "handlers/parameter-undeclared", "handlers/required-unsent"}, r.rule) + 1)
	if precedence > 0 && r.severity != "" {
		precedence--
	}
	return precedence
}

type identity struct {
	rule, subject, key string
	at                 source.Span
}

// A group is the reports of one finding. The most severe gives the message.
type group struct {
	report
	command string
	// namedActions are the actions that the message is true of, among all the actions that are concerned.
	namedActions, actions, tools []string
}

type findingSet struct {
	groups []*group
	byID   map[identity]*group
}

// owner returns the tool, or the command if no tool sends it.
func (v *visit) owner() string { return cmp.Or(v.toolName(), v.command(), "sends") }

func (s *findingSet) add(v *visit, r report) {
	r.tool = cmp.Or(r.tool, v.toolName())
	if r.subject = cmp.Or(r.subject, v.owner()); r.parameter != "" {
		r.subject += "." + r.parameter
	}
	id := identity{rule: r.rule, subject: r.subject, key: r.key}
	if r.precedence() > 0 {
		id.rule = ""
	}
	switch {
	case r.byPlace:
		id.subject, id.at = r.parameter, r.at
	case r.byCommand && v.tool != nil:
		id.subject, r.key = v.command()+"."+r.parameter, v.command()
	}
	g := s.byID[id]
	switch {
	case g == nil:
		if s.byID == nil {
			s.byID = map[identity]*group{}
		}
		g = &group{report: r, command: v.command()}
		s.byID[id], s.groups = g, append(s.groups, g)
	case r.precedence() > g.precedence():
		if g.rule == "handlers/alias-undeclared" {
			g.actions = nil
		}
		g.report, g.command, g.namedActions = r, v.command(), nil
	case r.precedence() < g.precedence() && r.rule == "handlers/alias-undeclared":
		return
	}
	g.tools = addOnce(g.tools, r.tool)
	if r.tool == g.tool {
		g.actions = addOnce(g.actions, v.action)
		if r.precedence() == g.precedence() && v.command() == g.command {
			g.namedActions = addOnce(g.namedActions, v.action)
		}
	}
}

func addOnce(names []string, name string) []string {
	if name == "" || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func oneOrNone(name string) []string { return addOnce(nil, name) }

func (s *findingSet) list(wants func(tool string) bool) []rules.Finding {
	var findings []rules.Finding
	for _, g := range s.groups {
		if !wants("") && !slices.ContainsFunc(g.tools, wants) {
			continue
		}
		who := describeOwner(g.tool, g.command, g.namedActions)
		if others := len(g.tools) - 1; others > 0 && g.byPlace {
			who = fmt.Sprintf("the code that tool %q shares with %s", g.tool, spell.Count(others, "other"))
		}
		finding := rules.New(g.rule, g.subject, g.at.Position(), g.message(who))
		finding.Severity = cmp.Or(g.severity, finding.Severity)
		finding.Tool, finding.Command, finding.Actions, finding.Parameter = g.tool, g.command, g.actions, g.parameter
		finding.Related, finding.Key = g.related, g.key
		findings = append(findings, finding)
	}
	return findings
}

// describeOwner names a tool or command, and some of its actions.
func describeOwner(tool, command string, actions []string) string {
	var details []string
	who := fmt.Sprintf("tool %q", tool)
	switch {
	case command != "":
		if who = fmt.Sprintf("command %q", command); tool != "" && tool != command {
			details = append(details, "tool "+tool)
		}
	case tool == "":
		who = "a command"
	}
	const shown = 3
	if len(actions) == 1 && actions[0] != command {
		details = append(details, "action "+actions[0])
	} else if len(actions) > 1 {
		details = append(details, "actions "+spell.List(actions, shown))
	}
	switch len(details) {
	case 1:
		who += " (" + details[0] + ")"
	case 2:
		who += " (" + details[0] + ", " + details[1] + ")"
	}
	return who
}
