package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A RunReport is the record of one run of one suite.
type RunReport struct {
	GeneratedAt time.Time `json:"generatedAt"`
	// Suite is the suite's name; the key is the one that existing runners write.
	Suite   string   `json:"toolName"`
	Results []Result `json:"results"`

	At source.Span `json:"-"`
}

// The statuses of a result.
const (
	Passed  = "passed"
	Failed  = "failed"
	Skipped = "skipped"
)

// A Result is the outcome of one case.
type Result struct {
	Scenario        string         `json:"scenario"`
	Tool            string         `json:"toolName"`
	Arguments       *jsontree.Node `json:"arguments"`
	Expected        *jsontree.Node `json:"expected"`
	Status          string         `json:"status"`
	DurationMs      float64        `json:"durationMs"`
	Detail          string         `json:"detail,omitempty"`
	ResponseSuccess *bool          `json:"responseSuccess,omitempty"`
	ResponseIsError *bool          `json:"responseIsError,omitempty"`
	ResponseError   string         `json:"responseError,omitempty"`
	ResponseMessage string         `json:"responseMessage,omitempty"`

	// Node is the result as it stands in a report that was read.
	Node *jsontree.Node `json:"-"`
}

// reportPrefix starts the file names of a suite's reports. A suite's name is
// the user's text, and must not lead out of the folder.
func reportPrefix(suite string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, suite) + reportInfix
}

const reportInfix = "-test-results-"

// ReportsGlob matches the run reports in a folder, which often lies among the suites.
func ReportsGlob(folder string) string {
	return path.Join(source.Clean(folder), "*"+reportInfix+"*.json")
}

// FileName returns the report's name within the reports folder.
func (r *RunReport) FileName() string {
	return reportPrefix(r.Suite) + r.GeneratedAt.UTC().Format("2006-01-02T15-04-05.000Z") + ".json"
}

// LatestReports returns the newest report in a folder for each suite that has one.
// A report that cannot be read is an error, since it may be the newest.
func LatestReports(files *source.Set, folder string, suites []string) (map[string]*RunReport, error) {
	folder = path.Clean(source.Clean(folder))
	entries, err := fs.ReadDir(files.FS, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the run reports: %w; check `reports` in the config", err)
	}
	latest := map[string]*RunReport{}
	for _, suite := range suites {
		prefix := reportPrefix(suite)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), prefix) || !strings.HasSuffix(entry.Name(), ".json") {
				continue
			}
			report, err := readReport(files, path.Join(folder, entry.Name()))
			if err != nil {
				return nil, fmt.Errorf("%w\nmend or delete this run report", err)
			}
			if newest := latest[suite]; newest == nil || !report.GeneratedAt.Before(newest.GeneratedAt) {
				latest[suite] = report
			}
		}
	}
	return latest, nil
}

func readReport(files *source.Set, name string) (*RunReport, error) {
	// Not through the set's cache: a folder may hold years of reports, and few are kept.
	file, err := source.Load(files, name, name)
	if err != nil {
		return nil, err
	}
	node, err := jsontree.Parse(file)
	if err != nil {
		return nil, err
	}
	if !node.Get("results").Is(jsontree.Array) {
		return nil, fault.At(node.At.Position(), "a run report needs a list of `results`")
	}
	report := &RunReport{Suite: node.Get("toolName").Str(), At: node.At}
	if report.GeneratedAt, err = parseTime(node.Get("generatedAt").Str()); err != nil {
		stamp, _ := node.Member("generatedAt")
		return nil, fault.At(stamp.At.Or(node.At).Position(), "`generatedAt` must be a time such as 2026-01-31T12:00:00Z, to tell the newest report")
	}
	for _, item := range node.Get("results").Items {
		report.Results = append(report.Results, readResult(item))
	}
	return report, nil
}

func parseTime(text string) (stamp time.Time, err error) {
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.DateOnly} {
		if stamp, err = time.Parse(layout, text); err == nil {
			break
		}
	}
	return stamp, err
}

func readResult(node *jsontree.Node) Result {
	optional := func(key string) *bool {
		if value := node.Get(key); value.Is(jsontree.Bool) {
			return new(value.IsTrue())
		}
		return nil
	}
	duration, _ := node.Get("durationMs").Float()
	return Result{
		Node:            node,
		Scenario:        node.Get("scenario").Str(),
		Tool:            node.Get("toolName").Str(),
		Arguments:       node.Get("arguments"),
		Expected:        node.Get("expected"),
		Status:          node.Get("status").Str(),
		DurationMs:      duration,
		Detail:          node.Get("detail").Str(),
		ResponseSuccess: optional("responseSuccess"),
		ResponseIsError: optional("responseIsError"),
		ResponseError:   node.Get("responseError").Str(),
		ResponseMessage: node.Get("responseMessage").Str(),
	}
}
