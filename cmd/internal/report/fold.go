package report

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/schema"
	"audit/internal/spell"
	"audit/rules"
)

// How much of a folded group is named. Up to nameAllUpTo findings in a report, all are.
const (
	nameAllUpTo = 300
	foldedLines = 3
	foldedWidth = 110
)

// A cause is a place that gives several tools the same finding, as a shared property does.
type cause struct {
	rule, part string
	at         rules.Position
	severity   rules.Severity
}

func causeOf(finding rules.Finding) cause {
	return cause{finding.Rule, schema.Below(finding.Tool, finding.Subject), finding.Position, finding.Severity}
}

// hasOneCause reports whether the findings of a group are one finding, for several tools.
func hasOneCause(group []rules.Finding) bool {
	return !slices.ContainsFunc(group, func(f rules.Finding) bool { return f.Tool == "" || causeOf(f) != causeOf(group[0]) })
}

// fold gathers the findings with one cause, and when there are too many to read, those of one kind on one tool.
func fold(findings []rules.Finding, allowed bool) [][]rules.Finding {
	byCause := map[cause][]rules.Finding{}
	for _, finding := range findings {
		if allowed && finding.Tool != "" && finding.Line > 0 {
			byCause[causeOf(finding)] = append(byCause[causeOf(finding)], finding)
		}
	}
	type kind struct {
		rule, tool string
		severity   rules.Severity
	}
	var groups [][]rules.Finding
	index := map[kind]int{}
	for _, finding := range findings {
		if same := byCause[causeOf(finding)]; len(same) > 1 && finding.Tool != "" {
			if same[0].Subject == finding.Subject && same[0].Message == finding.Message {
				groups = append(groups, same)
			}
			continue
		}
		key := kind{finding.Rule, finding.Tool, finding.Severity}
		if !isPartOfTool(finding) {
			key.tool = ""
		}
		if i, ok := index[key]; ok && allowed && len(findings) >= foldFrom {
			groups[i] = append(groups[i], finding)
			continue
		}
		index[key] = len(groups)
		groups = append(groups, []rules.Finding{finding})
	}
	// The most severe come last, next to the verdict, where a terminal leaves the eye.
	slices.SortStableFunc(groups, func(a, b []rules.Finding) int { return severityRank(a[0]) - severityRank(b[0]) })
	return groups
}

// isPartOfTool tells a finding about an action or property from one about a whole tool, a case or a file.
func isPartOfTool(finding rules.Finding) bool {
	return finding.Tool != "" && finding.Subject != finding.Tool && !strings.HasPrefix(finding.Rule, "suite/")
}

func severityRank(finding rules.Finding) int {
	return slices.Index([]rules.Severity{rules.Note, rules.Warning, rules.Error}, finding.Severity)
}

// rest names the findings of a group after its first.
func (t textWriter) rest(group []rules.Finding, total int) {
	line, lines := fmt.Sprintf("  and %d more like it:", len(group)-1), 1
	names := shortNames(group)
	if hasOneCause(group) {
		line = fmt.Sprintf("  the same place gives this for %s:", spell.Count(len(group)-1, "more tool"))
		for i, finding := range group[1:] {
			names[i] = finding.Tool
		}
	}
	for i, name := range names {
		name = " " + spell.Plain(name)
		if i+1 < len(names) {
			name += ","
		}
		if i > 0 && len(line)+len(name) > foldedWidth {
			if lines++; lines > foldedLines && total > nameAllUpTo {
				line += " ..."
				break
			}
			fmt.Fprintln(t, line)
			line = "   "
		}
		line += name
	}
	fmt.Fprintln(t, line)
}

// shortNames tells each finding after the first from the one before it, in as few words as will do.
func shortNames(group []rules.Finding) []string {
	var names []string
	for i, finding := range group[1:] {
		place := strconv.Itoa(finding.Line)
		if previous := group[i]; finding.File != previous.File {
			place = path.Base(finding.File) + ":" + place
		} else if i == 0 {
			place = "line " + place
		}
		switch {
		case finding.Subject == finding.Tool:
			names = append(names, finding.Tool)
		case !isPartOfTool(finding):
			names = append(names, place)
		case strings.Contains(finding.Rule, "/action-"):
			names = append(names, schema.MemberOf(finding.Subject)+" ("+place+")")
		default:
			names = append(names, schema.PathIn(finding.Tool, finding.Subject)+" ("+place+")")
		}
	}
	return names
}

// overview counts a check's findings by tool and rule, or by rule alone when they concern no tools.
func overview(check checkrun.Check) []checkrun.Table {
	byTool, byRule := map[string]map[string]int{}, map[string]int{}
	columns := map[string]bool{}
	for _, finding := range check.Findings {
		if finding.Tool == "" {
			byRule[finding.Rule]++
		} else if finding.Severity != rules.Note {
			if byTool[finding.Tool] == nil {
				byTool[finding.Tool] = map[string]int{}
			}
			byTool[finding.Tool][finding.Rule]++
			columns[finding.Rule] = true
		}
	}
	var tables []checkrun.Table
	if len(byTool) > 0 {
		tables = append(tables, toolTable(byTool, slices.Sorted(maps.Keys(columns))))
	}
	if len(byRule) > 0 {
		table := checkrun.Table{Header: []string{"rule", "findings"}}
		for _, rule := range slices.Sorted(maps.Keys(byRule)) {
			table.Rows = append(table.Rows, []string{rule, strconv.Itoa(byRule[rule])})
		}
		tables = append(tables, table)
	}
	return tables
}

func toolTable(byTool map[string]map[string]int, ruleIDs []string) checkrun.Table {
	table := checkrun.Table{Header: []string{"tool"}}
	for _, rule := range ruleIDs {
		table.Header = append(table.Header, path.Base(rule))
	}
	for _, tool := range slices.Sorted(maps.Keys(byTool)) {
		row := []string{tool}
		for _, rule := range ruleIDs {
			cell := "-"
			if n := byTool[tool][rule]; n > 0 {
				cell = strconv.Itoa(n)
			}
			row = append(row, cell)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
