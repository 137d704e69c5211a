package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/internal/lang/mask"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/rules"
)

const suppressionWord = "audit-ignore"

// A suppression is one rule of a comment `audit-ignore RULE: reason`.
type suppression struct {
	at rules.Position
	// rule is "" when the comment lacks its rule or reason.
	rule string
	used bool
}

// ApplyComments drops the findings that a comment on their line, or the line
// before, excuses. It reports the comments that are malformed, and those that
// excuse nothing although their rule is settled.
func ApplyComments(r *checkrun.Report, files *source.Set, c *config.Config, settled func(rule string) bool) {
	if len(r.Checks) == 0 {
		return
	}
	// owners gives the check that a file's faulty comments count against.
	owners := map[string]int{}
	for i, check := range r.Checks {
		for _, finding := range check.Findings {
			owners[finding.File] = i
		}
	}
	for i, check := range r.Checks {
		for _, path := range check.Files {
			owners[path] = i
		}
	}
	paths := slices.Sorted(maps.Keys(owners))
	byFile, _ := parallel.Map(paths, func(path string) ([]suppression, error) { return suppressionsIn(files, path), nil })
	var ignored []rules.Finding
	for i, check := range r.Checks {
		r.Checks[i].Findings = slices.DeleteFunc(slices.Clone(check.Findings), func(finding rules.Finding) bool {
			index, _ := slices.BinarySearch(paths, finding.File)
			excused := excuse(byFile[index], finding)
			if excused {
				ignored = append(ignored, finding)
			}
			return excused
		})
	}
	r.Ignored += len(checkrun.Distinct(ignored))
	for _, s := range slices.Concat(byFile...) {
		if finding, faulty := s.judge(c, settled); faulty {
			check := &r.Checks[owners[s.at.File]]
			check.Findings = append(check.Findings, finding)
		}
	}
}

// excuse marks the suppressions, which are in the order of their lines, that apply to a finding.
func excuse(suppressions []suppression, finding rules.Finding) (excused bool) {
	first, _ := slices.BinarySearchFunc(suppressions, finding.Line-1, func(s suppression, line int) int { return s.at.Line - line })
	for i := first; i < len(suppressions) && suppressions[i].at.Line <= finding.Line; i++ {
		if suppressions[i].rule == finding.Rule {
			suppressions[i].used, excused = true, true
		}
	}
	return excused
}

func (s suppression) judge(c *config.Config, settled func(rule string) bool) (finding rules.Finding, faulty bool) {
	if s.rule == "" {
		return rules.New("comment/invalid-ignore", suppressionWord, s.at,
			"this comment needs a rule and a reason; write `audit-ignore RULE: reason`"), true
	}
	if s.used {
		return finding, false
	}
	if !slices.Contains(c.RuleIDs(), s.rule) {
		return rules.New("comment/unused-ignore", s.rule, s.at, c.NoSuchRule(s.rule)), true
	}
	message := fmt.Sprintf("this comment excuses no finding of %s on its line or the next; remove or move it", s.rule)
	return rules.New("comment/unused-ignore", s.rule, s.at, message), settled(s.rule) && !c.IsOff(s.rule)
}

// suppressionsIn returns none for a file that cannot be read, which can only leave findings standing.
func suppressionsIn(files *source.Set, path string) []suppression {
	if mask.LanguageOf(path) == mask.Other && strings.Contains(path[strings.LastIndexByte(path, '/')+1:], ".") || !files.Has(path) {
		return nil
	}
	file, err := files.Read(path)
	// The search is fastest for a rare first byte.
	if err != nil || !strings.Contains(file.Text, "-ignore") || !strings.Contains(file.Text, suppressionWord) {
		return nil
	}
	var all []suppression
	for _, region := range mask.Regions(file) {
		if !region.IsComment {
			continue
		}
		start := int(region.Start)
		for line := range strings.Lines(file.Text[region.Start:region.End]) {
			all = append(all, parseSuppression(file.Span(start, start+len(line)))...)
			start += len(line)
		}
	}
	return all
}

// parseSuppression reads a line of a comment. Prose that merely mentions the word does not count.
func parseSuppression(line source.Span) []suppression {
	before, rest, found := strings.Cut(line.Text(), suppressionWord)
	lead := strings.TrimRight(before, " \t")
	opensComment := strings.Trim(lead, " \t/*#!") == "" || strings.HasSuffix(lead, "//") || strings.HasSuffix(lead, "#")
	if !found || !opensComment || rest != "" && (mask.IsWordByte(rest[0]) || rest[0] == '-') {
		return nil
	}
	line.Start += int32(len(before))
	at := line.Position()
	ids, reason, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(rest), "*/"), ":")
	var all []suppression
	for id := range strings.SplitSeq(ids, ",") {
		if id = strings.TrimSpace(id); id == "" || strings.Contains(id, " ") || strings.TrimSpace(reason) == "" {
			return []suppression{{at: at}}
		}
		if !strings.Contains(id, "/") {
			id = "contract/" + id
		}
		all = append(all, suppression{at: at, rule: id})
	}
	return all
}
