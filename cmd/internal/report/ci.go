package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"audit/internal/spell"
	"audit/rules"
)

// located returns a position as CI systems need it: with a line, and a path from the top of the repository.
// A place outside the root, such as a config given by --config, gets the path of the root's config.
func (o Options) located(at rules.Position) rules.Position {
	if !filepath.IsLocal(at.File) {
		at = rules.Position{File: ".auditrc.yaml"}
	}
	at.File = path.Join(o.Prefix, at.File)
	at.Line, at.Column = max(at.Line, 1), max(at.Column, 1)
	return at
}

// placeOf returns where a CI system shows a finding. It cannot show a folder, so a file in it stands for one.
func (o Options) placeOf(f rules.Finding) rules.Position {
	if len(f.Related) > 0 && strings.HasPrefix(f.Related[0].File, f.File+"/") {
		return o.located(f.Related[0].Position)
	}
	return o.located(f.Position)
}

// bySeverity orders findings for readers that show only the first few.
func bySeverity(findings []rules.Finding) []rules.Finding {
	slices.SortStableFunc(findings, func(a, b rules.Finding) int { return severityRank(b) - severityRank(a) })
	return findings
}

// fingerprints returns for each finding an id that is distinct, and stays when lines move.
func fingerprints(findings []rules.Finding) []string {
	ids := make([]string, len(findings))
	seen := map[string]int{}
	for i, f := range findings {
		identity := strings.Join([]string{f.Rule, f.Subject, f.File, cmp.Or(f.LegacyKey, f.Key)}, "\x00")
		seen[identity]++
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, seen[identity]))
		ids[i] = fmt.Sprintf("%x", sum[:16])
	}
	return ids
}

// details returns the lines that follow a finding's message, as safe text.
func details(f rules.Finding) []string {
	var lines []string
	for _, related := range f.Related {
		if related.File == "" {
			lines = append(lines, spell.Plain(related.Message))
		} else {
			lines = append(lines, spell.Plain(related.Position.String()+": "+related.Message))
		}
	}
	if f.Why != "" {
		lines = append(lines, "why: "+spell.Plain(strings.Join(strings.Fields(f.Why), " ")))
	}
	return lines
}

// fullMessage returns a finding's message and details, a line each.
func fullMessage(f rules.Finding) string {
	return strings.Join(append([]string{spell.Plain(f.Message)}, details(f)...), "\n")
}
