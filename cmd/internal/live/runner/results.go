package runner

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"audit/cmd/internal/atomicfile"
	"audit/cmd/internal/live"
	"audit/cmd/internal/report"
	"audit/internal/checkrun"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/internal/suite"
	"audit/rules"
)

// maxMessageLength is how many bytes of a response's words a report keeps.
const maxMessageLength = 4 << 10

func (r *run) showProgress(s *suite.Suite, result *suite.Result) {
	r.done++
	word := "ok  "
	if result.Status != suite.Passed {
		word = "FAIL"
	}
	name := spell.Plain(r.excerpt(s.Name + ": " + cmp.Or(result.Scenario, result.Tool)))
	fmt.Fprintf(r.Progress, "[%*d/%d] %s %s (%.0f ms)\n", len(strconv.Itoa(r.total)), r.done, r.total, word, name, result.DurationMs)
}

// check turns the results of a suite into findings.
func (r *run) check(s *suite.Suite, results []suite.Result) checkrun.Check {
	hide := r.Target.Secrets.Hide
	check := checkrun.Check{Name: hide(s.Name), Narrowed: true}
	add := func(rule, subject string, at rules.Position, message string) *rules.Finding {
		check.Findings = append(check.Findings, rules.New(rule, hide(subject), at, message))
		return &check.Findings[len(check.Findings)-1]
	}
	for i, result := range results {
		c := s.Cases[i]
		name, at := s.Name+": "+cmp.Or(c.Scenario, c.Tool), placeOf(c).Or(s.At).Position()
		if result.Status == suite.Skipped {
			add("run/incomplete", s.Name, at,
				fmt.Sprintf("%d of the %s of %q did not run, since %s", len(results)-i, spell.Count(len(results), "case"), s.Name, result.Detail))
			break
		}
		if result.Status == suite.Passed {
			check.Passed = append(check.Passed, checkrun.Passed{Name: hide(name), At: at, Seconds: result.DurationMs / 1000})
			continue
		}
		// The further lines are what a crashed server printed.
		lines := strings.Split(result.Detail, "\n")
		finding := add("run/case-failed", name, at, title(c)+": "+lines[0])
		finding.Tool = c.Tool
		for _, line := range lines[1:] {
			finding.Related = append(finding.Related, rules.Related{Position: r.Target.Position(), Message: strings.TrimSpace(line)})
		}
	}
	if s.Unknown != nil {
		add("extract/unresolved", s.Name, s.Unknown.At.Or(s.At).Position(),
			fmt.Sprintf("cannot tell all the cases of %q, so some may not have run: %s", s.Name, s.Unknown.Reason))
	}
	for _, write := range s.SkippedWrites {
		add("run/write-skipped", s.Name, write.At.Position(),
			fmt.Sprintf("this call of %s was not done, since loading a suite changes no files; cases that need it may fail", write.Call))
	}
	r.Target.Secrets.HideInFindings(check.Findings)
	check.Checked = fmt.Sprintf("%d of %s passed against %s", len(check.Passed), spell.Count(len(results), "case"), r.Target.Name)
	return check
}

// placeOf returns where a case was written. Cases that one helper builds differ in where their scenario is.
func placeOf(c *suite.Case) source.Span {
	whole := c.Node.At
	if scenario := c.Node.Get("scenario"); scenario != nil && scenario.At.File != nil {
		if at := scenario.At; at.File != whole.File || at.Start < whole.Start || at.Start > whole.End {
			return at
		}
	}
	return whole
}

// writeReport records a suite's results. A suite that never started leaves its earlier report as the newest.
func (r *run) writeReport(name string, results []suite.Result) error {
	if !slices.ContainsFunc(results, func(result suite.Result) bool { return result.Status != suite.Skipped }) {
		return nil
	}
	secrets := r.Target.Secrets
	for i := range results {
		result := &results[i]
		result.Arguments, result.Expected = secrets.HideIn(result.Arguments), secrets.HideIn(result.Expected)
		for _, text := range []*string{&result.Scenario, &result.Detail, &result.ResponseError, &result.ResponseMessage} {
			*text = live.Clip(secrets.Hide(*text), maxMessageLength)
		}
	}
	record := suite.RunReport{GeneratedAt: time.Now().UTC().Truncate(time.Millisecond), Suite: name, Results: results}
	// Two names can differ only in what a file's name cannot hold.
	for exists(filepath.Join(r.Reports, record.FileName())) {
		record.GeneratedAt = record.GeneratedAt.Add(time.Millisecond)
	}
	var content bytes.Buffer
	if err := report.WriteJSON(&content, record); err != nil {
		return err
	}
	path := filepath.Join(r.Reports, record.FileName())
	if err := atomicfile.Write(path, content.Bytes(), 0o666); err != nil {
		return err
	}
	fmt.Fprintln(r.Progress, "wrote", spell.Plain(path))
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
