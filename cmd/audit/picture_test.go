package main

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"os"
	"strings"
	"testing"
	"unicode/utf8"
)

// The README's picture is drawn from a real run. UPDATE_SCRIPTS=1 draws it again.
func TestThePictureShowsRealOutput(t *testing.T) {
	const command, path = "parity --root examples/mixer --tool transport", "docs/terminal.svg"
	t.Chdir("../..")
	var printed bytes.Buffer
	run(t.Context(), append(strings.Fields(command), "--color", "always"), &printed, &printed)
	current := drawTerminal("$ audit " + command + "\n" + printed.String())
	stored, _ := os.ReadFile(path)
	if strings.ReplaceAll(string(stored), "\r\n", "\n") != current && (os.Getenv("UPDATE_SCRIPTS") == "" || os.WriteFile(path, []byte(current), 0o666) != nil) {
		t.Errorf("%s shows other output than audit prints; run the tests with UPDATE_SCRIPTS=1", path)
	}
}

// drawTerminal returns text with ANSI styles as an SVG, wrapped at a space where a line is too long.
func drawTerminal(output string) string {
	const columns, charWidth, lineHeight, margin = 100, 8.5, 19, 14
	colours := map[string]string{"1": "#ffffff", "2": "#8b949e", "1;31": "#ff7b72", "1;32": "#7ee787", "1;33": "#e3b341", "1;36": "#79c0ff"}
	var rows []string
	for line := range strings.Lines(output) {
		row, width := "", 0
		for i, part := range strings.Split(strings.TrimSuffix(line, "\n"), "\x1b[") {
			style, text := "", part
			if i > 0 {
				style, text, _ = strings.Cut(part, "m")
			}
			row += fmt.Sprintf(`<tspan fill="%s">`, cmp.Or(colours[style], "#c9d1d9"))
			for word := range strings.SplitAfterSeq(text, " ") {
				if width += utf8.RuneCountInString(word); width > columns {
					rows = append(rows, row+"</tspan>")
					row, width = row[strings.LastIndex(row, "<tspan"):], utf8.RuneCountInString(word)
					row = row[:strings.IndexByte(row, '>')+1]
				}
				row += html.EscapeString(word)
			}
			row += "</tspan>"
		}
		rows = append(rows, row)
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="Menlo, Consolas, monospace" font-size="14">`+"\n",
		int(columns*charWidth)+2*margin, len(rows)*lineHeight+2*margin)
	svg.WriteString(`<rect width="100%" height="100%" rx="6" fill="#161b22"/>` + "\n")
	for i, row := range rows {
		fmt.Fprintf(&svg, `<text x="%d" y="%d" xml:space="preserve" style="white-space:pre">%s</text>`+"\n", margin, margin+(i+1)*lineHeight-5, row)
	}
	return svg.String() + "</svg>\n"
}
