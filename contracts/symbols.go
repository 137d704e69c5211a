package contracts

import (
	"maps"
	"slices"
	"strings"

	"audit/contracts/internal/imports"
	"audit/internal/lang/mask"
)

// checkSymbols finds what compiles only because a unity build puts another file's includes before it.
func (v *visit) checkSymbols(doc *document) error {
	if len(v.Includes.Symbols) == 0 || mask.LanguageOf(doc.Path) != mask.C {
		return nil
	}
	var reached []string
	for _, symbol := range slices.Sorted(maps.Keys(v.Includes.Symbols)) {
		if !strings.Contains(doc.Text, symbol) {
			continue
		}
		offset, used := firstUse(doc.view(mask.Code), symbol)
		if !used {
			continue
		}
		if reached == nil {
			var err error
			if reached, err = v.reachedFrom(doc.Path); err != nil {
				return err
			}
		}
		header := v.Includes.Symbols[symbol]
		if !slices.ContainsFunc(reached, func(name string) bool { return imports.EndsWith(name, header) }) {
			v.report(v.finding(doc.Span(offset, offset+len(symbol)).Position(), symbol, header,
				"%s is used, but none of this file's includes leads to %q; include it", symbol, header))
		}
	}
	return nil
}

// firstUse finds a symbol as a whole word. A file that declares the class ahead needs no header.
func firstUse(code, symbol string) (offset int, used bool) {
	for ; ; offset += len(symbol) {
		length := strings.Index(code[offset:], symbol)
		if length < 0 {
			return 0, false
		}
		offset += length
		before, after := code[:offset], code[offset+len(symbol):]
		if before != "" && mask.IsWordByte(before[len(before)-1]) || after != "" && mask.IsWordByte(after[0]) {
			continue
		}
		before = strings.TrimRight(before, " \t\n")
		isAhead := strings.HasSuffix(before, "class") || strings.HasSuffix(before, "struct")
		isInclude := strings.HasPrefix(after, ".h")
		if !isInclude {
			return offset, !isAhead || !strings.HasPrefix(strings.TrimLeft(after, " "), ";")
		}
	}
}

// reachedFrom returns a file and all that it includes: the project's files by their paths, others as written.
func (c *contract) reachedFrom(start string) ([]string, error) {
	var outside []string
	queue, seen := []string{start}, map[string]bool{start: true}
	for next := 0; next < len(queue); next++ {
		file, err := c.run.files.Read(queue[next])
		if err != nil {
			return nil, err
		}
		all, err := imports.Of(file)
		if err != nil {
			return nil, err
		}
		for _, i := range all {
			if target, ok := c.run.resolver.Resolve(i, c.includeRoots); !ok {
				outside = append(outside, i.Path)
			} else if !seen[target] {
				queue, seen[target] = append(queue, target), true
			}
		}
	}
	return append(queue, outside...), nil
}
