package project

import (
	"fmt"
	"slices"

	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/schema"
)

func sizeCells(size schema.Size) []string {
	return []string{countCell(size.Bytes, size.Unknown != nil), countCell(size.Tokens, size.Unknown != nil)}
}

// sizeChanges returns a table of the chosen tools whose size has changed, or none.
func sizeChanges(earlier, current *extract.Surface, chosen []string) []checkrun.Table {
	sizes := map[string][2]schema.Size{}
	var names []string
	for i, surface := range []*extract.Surface{earlier, current} {
		for _, tool := range surface.Tools {
			if len(chosen) == 0 || slices.Contains(chosen, tool.Name) {
				pair := sizes[tool.Name]
				pair[i] = schema.SizeOf(tool.Definition)
				sizes[tool.Name], names = pair, append(names, tool.Name)
			}
		}
	}
	row := func(name string, pair [2]schema.Size) []string {
		cells, suffix := sizeCells(pair[1]), ""
		if pair[0].Unknown != nil || pair[1].Unknown != nil {
			suffix = "?"
		}
		return []string{name, cells[0], fmt.Sprintf("%+d%s", pair[1].Bytes-pair[0].Bytes, suffix),
			cells[1], fmt.Sprintf("%+d%s", pair[1].Tokens-pair[0].Tokens, suffix)}
	}
	table := checkrun.Table{Header: []string{current.Name, "bytes", "change", "tokens", "change"}}
	var total [2]schema.Size
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		pair := sizes[name]
		if total = [2]schema.Size{total[0].Add(pair[0]), total[1].Add(pair[1])}; pair[0].Bytes != pair[1].Bytes {
			table.Rows = append(table.Rows, row(name, pair))
		}
	}
	if len(table.Rows) == 0 {
		return nil
	}
	table.Rows = append(table.Rows, row("all", total))
	return []checkrun.Table{table}
}
