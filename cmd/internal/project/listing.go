package project

import (
	"fmt"
	"slices"
	"strconv"

	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/schema"
	"audit/internal/spell"
)

// Listing returns a surface as a table of its tools, with the findings of reading it.
func (p *Project) Listing(surface *extract.Surface) checkrun.Check {
	table := checkrun.Table{Header: []string{surface.Name, "actions", "parameters", "bytes", "tokens", "declared at", ""}}
	total, totalSize := 0, schema.Size{}
	for _, tool := range surface.Tools {
		input := schema.Input(tool.Definition)
		actionCell, properties := "-", input.Properties()
		parameters := len(properties.List)
		if actions := input.Actions(p.Config.Discriminator); actions != nil {
			total += len(actions.Members)
			actionCell = countCell(len(actions.Members), actions.Open)
			if properties.Get(p.Config.Discriminator) != nil {
				parameters--
			}
		}
		place, remark := "", ""
		if tool.At.Line > 0 {
			place = fmt.Sprintf("%s:%d", tool.At.File, tool.At.Line)
		}
		if tool.Conditional {
			remark = "conditional"
		}
		size := schema.SizeOf(tool.Definition)
		totalSize = totalSize.Add(size)
		table.Rows = append(table.Rows,
			slices.Concat([]string{tool.Name, actionCell, countCell(parameters, properties.Open)}, sizeCells(size), []string{place, remark}))
	}
	if len(surface.Tools) > 1 {
		table.Rows = append(table.Rows, slices.Concat([]string{"all", "", ""}, sizeCells(totalSize), []string{"", ""}))
	}
	check := checkrun.Check{
		Name:     surface.Name,
		Checked:  spell.Count(len(surface.Tools), "tool"),
		Tables:   []checkrun.Table{table},
		Narrowed: true,
	}
	if total > 0 {
		check.Checked += ", " + spell.Count(total, "action")
	}
	check.Findings = checkrun.FromSurface(surface.Findings, nil, checkrun.OfServing)
	return check
}

// countCell marks a count to which unread parts may add.
func countCell(n int, open bool) string {
	if open {
		return strconv.Itoa(n) + "+?"
	}
	return strconv.Itoa(n)
}
