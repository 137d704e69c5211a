package report

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"audit/rules"
)

// How much of a folded group is named. Up to nameAllUpTo findings in a report, all are.
const (
	nameAllUpTo = 300
	foldedLines = 3
	foldedWidth = 110
)

// fold gathers the findings of one kind on one tool, when there are too many to read.
func fold(findings []rules.Finding, allowed bool) [][]rules.Finding {
	type kind struct {
		rule, tool string
		severity   rules.Severity
	}
	var groups [][]rules.Finding
	index := map[kind]int{}
	for _, finding := range findings {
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
	// The gravest come last, next to the verdict, where a terminal leaves the eye.
	slices.SortStableFunc(groups, func(a, b []rules.Finding) int { return gravity(a[0]) - gravity(b[0]) })
	return groups
}

// isPartOfTool tells a finding about an action or property from one about a whole tool, a case or a file.
func isPartOfTool(finding rules.Finding) bool {
	return finding.Tool != "" && finding.Subject != finding.Tool && !strings.HasPrefix(finding.Rule, "suite/")
}

func gravity(finding rules.Finding) int {
	return slices.Index([]rules.Severity{rules.Note, rules.Warning, rules.Error}, finding.Severity)
}

// rest names the findings of a group after its first.
func (t textWriter) rest(group []rules.Finding, total int) {
	line, lines := fmt.Sprintf("  and %d more like it:", len(group)-1), 1
	for i, finding := range group[1:] {
		name := " " + Plain(shortName(finding, group[0]))
		if i+2 < len(group) {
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

// shortName tells a finding from the first of its group.
func shortName(finding, first rules.Finding) string {
	if finding.Subject == finding.Tool {
		return finding.Tool
	}
	if !isPartOfTool(finding) {
		if finding.File == first.File {
			return fmt.Sprintf("line %d", finding.Line)
		}
		return fmt.Sprintf("%s:%d", path.Base(finding.File), finding.Line)
	}
	name := finding.Subject
	if _, member, ok := strings.Cut(name, "="); ok && strings.HasPrefix(finding.Rule[strings.Index(finding.Rule, "/")+1:], "action-") {
		name = member
	}
	name = strings.TrimPrefix(name, finding.Tool+".")
	if finding.File == first.File {
		return fmt.Sprintf("%s:%d", name, finding.Line)
	}
	return name
}

// overview counts a check's findings by tool and rule, or by rule alone when they concern no tools.
func overview(check Check) []Table {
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
	var tables []Table
	if len(byTool) > 0 {
		tables = append(tables, toolTable(byTool, slices.Sorted(maps.Keys(columns))))
	}
	if len(byRule) > 0 {
		table := Table{Header: []string{"rule", "findings"}}
		for _, rule := range slices.Sorted(maps.Keys(byRule)) {
			table.Rows = append(table.Rows, []string{rule, strconv.Itoa(byRule[rule])})
		}
		tables = append(tables, table)
	}
	return tables
}

func toolTable(byTool map[string]map[string]int, ruleIDs []string) Table {
	table := Table{Header: []string{"tool"}}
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
