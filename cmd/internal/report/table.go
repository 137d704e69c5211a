package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/spell"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// WriteTable prints a table without borders. Columns of numbers are aligned right.
func WriteTable(w io.Writer, t checkrun.Table) error {
	var rendered bytes.Buffer
	alignment := tw.CellAlignment{PerColumn: alignments(t)}
	cells := tw.CellConfig{
		Alignment:  alignment,
		Formatting: tw.CellFormatting{AutoFormat: tw.Off, AutoWrap: tw.WrapNone},
		Padding:    tw.CellPadding{Global: tw.Padding{Right: "  ", Overwrite: true}},
	}
	table := tablewriter.NewTable(&rendered,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithHeaderConfig(cells),
		tablewriter.WithRowConfig(cells),
	)
	table.Header(plainCells(t.Header))
	for _, row := range t.Rows {
		if err := table.Append(plainCells(row)); err != nil {
			return err
		}
	}
	if err := table.Render(); err != nil {
		return err
	}
	var out strings.Builder
	if t.Title != "" {
		fmt.Fprintln(&out, spell.Plain(t.Title))
	}
	for line := range strings.Lines(rendered.String()) {
		fmt.Fprintln(&out, strings.TrimRight(line, " \n"))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func alignments(t checkrun.Table) []tw.Align {
	alignments := make([]tw.Align, len(t.Header))
	for column := range alignments {
		alignments[column] = tw.AlignRight
		for _, row := range t.Rows {
			if strings.Trim(row[column], "0123456789/%.-+? ") != "" {
				alignments[column] = tw.AlignLeft
			}
		}
	}
	return alignments
}

func plainCells(cells []string) []string {
	plain := make([]string, len(cells))
	for i, cell := range cells {
		plain[i] = spell.Plain(cell)
	}
	return plain
}
