package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"audit/cmd/internal/setup/detect"
)

// listForms are the ways in which a README lists names: a table's first or second column, an item, a heading, or just code.
var listForms = []string{
	"^\\|[ *\\[]*`([\\w.-]+)(?:\\(.*?\\))?`",
	"^\\|[^|\\n]*\\|[ *\\[]*`([\\w.-]+)(?:\\(.*?\\))?`",
	"^\\|[ *\\[]*([a-z][\\w.-]*)[ *\\]]*(?:\\(.*?\\) *)?\\|",
	"^(?:[-*]|\\d+\\.) +[*\\[]*`([\\w.-]+)(?:\\(.*?\\))?`",
	"^(?:[-*]|\\d+\\.) +\\*\\*([\\w.-]+)\\*\\*",
	"^ {1,4}[-*] +[*\\[]*`([\\w.-]+)(?:\\(.*?\\))?`",
	"^#{3,5} +(?:\\d+\\. +)?[*`]*([a-z][\\w.-]*)[*`]* *$",
	"`([\\w.-]+)`",
}

// A section is the parts of a README between two markers, which are regexes. Without markers it is the whole.
type section struct{ start, end string }

// readmeCaptures returns the keys of each place that captures mostly tools of a server from a README, those with most tools first.
func (d *drafter) readmeCaptures(server detect.Server, name string) []string {
	file, err := d.project.Files.Read(name)
	if err != nil {
		return nil
	}
	var captures []string
	counts, forms := map[string]int{}, make([]*regexp.Regexp, len(listForms))
	for i, form := range listForms {
		forms[i] = regexp.MustCompile("(?m)" + form)
	}
	for _, s := range sectionsOf(file.Text) {
		text := s.cut(file.Text)
		for i, form := range forms {
			var names []string
			for _, groups := range form.FindAllStringSubmatch(text, -1) {
				names = append(names, groups[1])
			}
			slices.Sort(names)
			names = slices.Compact(names)
			// A short list of some tools is an example, and not the list.
			if known := countKnown(server, names); 2*known > len(names) && 2*known >= len(server.Surface.Tools) {
				capture := "regex: " + singleQuoted(listForms[i])
				if s.start != "" {
					capture += fmt.Sprintf("\nwithin: {start: {regex: %s}, end: {regex: %s}}", singleQuoted(s.start), singleQuoted(s.end))
				}
				captures, counts[capture] = append(captures, capture), known
			}
		}
	}
	slices.SortStableFunc(captures, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return captures
}

// sectionsOf returns the tables by their header, then the sections whose heading speaks of tools, then the whole.
func sectionsOf(text string) (sections []section) {
	for _, groups := range regexp.MustCompile(`(?m)^\| *([^|\n]*?) *\|.*\n\|[ :]*-`).FindAllStringSubmatch(text, -1) {
		if s := (section{`^\| *` + regexp.QuoteMeta(groups[1]) + ` *\|.*\n\|[ :]*-`, `\n\n|\z`}); !slices.Contains(sections, s) {
			sections = append(sections, s)
		}
	}
	for _, groups := range regexp.MustCompile(`(?mi)^(#{1,4}) .*\btools?\b.*?$`).FindAllStringSubmatch(text, -1) {
		// A count in the heading changes with the list.
		heading := regexp.MustCompile(`\d+`).ReplaceAllLiteralString(regexp.QuoteMeta(groups[0]), `\d+`)
		sections = append(sections, section{"^" + heading + "$", fmt.Sprintf(`^#{%d,%d} |\z`, min(2, len(groups[1])), len(groups[1]))})
	}
	return append(sections, section{})
}

func (s section) cut(text string) string {
	if s.start == "" {
		return text
	}
	var parts []string
	end := regexp.MustCompile("(?m)" + s.end)
	for _, start := range regexp.MustCompile("(?m)"+s.start).FindAllStringIndex(text, -1) {
		rest := text[start[1]:]
		parts = append(parts, rest[:end.FindStringIndex(rest)[0]])
	}
	return strings.Join(parts, "\n")
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
