package project

import (
	"cmp"
	"fmt"
	"strconv"

	"audit/internal/checkrun"
	"audit/parity"
)

// coverageTables gives a row per tool and, in detail, a table of each tool's actions.
func coverageTables(coverage *parity.Coverage, detail bool) []checkrun.Table {
	summary := checkrun.Table{Header: []string{"tool", "cases", "actions", "", "optional", "", "suite"}}
	var details []checkrun.Table
	for _, tool := range coverage.Tools {
		summary.Rows = append(summary.Rows, coverageRow(tool.Tool, tool.CoverageCounts, len(tool.ExtraActions), tool.Suite))
		if detail && len(tool.Actions) > 0 {
			details = append(details, actionTable(tool))
		}
	}
	if len(coverage.Tools) > 1 {
		summary.Rows = append(summary.Rows, coverageRow("all", coverage.Totals.CoverageCounts, coverage.Totals.ExtraActions, ""))
	}
	return append([]checkrun.Table{summary}, details...)
}

func coverageRow(name string, counts parity.CoverageCounts, extraActions int, suite string) []string {
	row := []string{name, strconv.Itoa(counts.StaticTestCases)}
	row = append(row, shareCells(counts.TestedActions-extraActions, counts.DeclaredActions)...)
	row = append(row, shareCells(counts.CoveredOptionalParameters, counts.OptionalParameters)...)
	return append(row, suite)
}

// shareCells rounds down, so that only full coverage shows as 100%.
func shareCells(covered, total int) []string {
	if total == 0 {
		return []string{"-", ""}
	}
	return []string{fmt.Sprintf("%d/%d", covered, total), fmt.Sprintf("%d%%", 100*covered/total)}
}

func actionTable(tool parity.ToolCoverage) checkrun.Table {
	table := checkrun.Table{Header: []string{"action of " + tool.Tool, "cases", "parameter combinations"}}
	for _, action := range tool.Actions {
		row := []string{action.Action, strconv.Itoa(action.CaseCount), ""}
		if action.CaseCount == 0 {
			table.Rows = append(table.Rows, row)
		}
		for _, combination := range action.ParameterCombinations {
			table.Rows = append(table.Rows, []string{row[0], row[1], cmp.Or(combination, "(none)")})
			row[0], row[1] = "", ""
		}
	}
	return table
}
