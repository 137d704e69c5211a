// Package runner runs test suites against a live server, one case at a time, and writes their run reports.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"audit/cmd/internal/live"
	"audit/internal/checkrun"
	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/internal/suite"
	"audit/rules"
)

// A Plan is what to run, and where.
type Plan struct {
	Target *live.Target
	Suites []*suite.Suite
	// Setup and Teardown are cases as the config has them. They expect success unless they say otherwise.
	Setup, Teardown []*jsontree.Node
	// Timeout is that of a case with none of its own; 0 is the target's.
	Timeout time.Duration
	// Outages, if not nil, replaces the phrases that mark an infrastructure failure.
	Outages []string
	// FakeSuccess, if not nil, replaces the phrases by which a success says that nothing was done.
	FakeSuccess []string
	// Reports is the folder on disk for the run reports.
	Reports string
	// Progress gets a line for each case.
	Progress io.Writer
	// Abort, once closed, ends the teardown too. It may be nil.
	Abort <-chan struct{}
}

type run struct {
	Plan
	judge
	// client is nil once the connection is lost.
	client *live.Client
	// tools is nil for a protocol without a tool list.
	tools map[string]*servedTool
	// warnings are about the server, and no one case.
	warnings []rules.Finding
	// stopped says why no further case may run.
	stopped     string
	done, total int
}

// Run runs the setup, the suites and the teardown, and returns a check for each.
// When the context ends, it still writes what it has and runs the teardown.
func Run(ctx context.Context, plan Plan) ([]checkrun.Check, error) {
	r := &run{Plan: plan, judge: judge{plan.Outages, plan.FakeSuccess, plan.Target.Secrets.Excerpt}, total: len(plan.Setup) + len(plan.Teardown)}
	for _, s := range plan.Suites {
		r.total += len(s.Cases)
	}
	if err := r.connect(ctx); err != nil {
		return nil, err
	}
	defer r.disconnect()

	var checks []checkrun.Check
	shared := captures{}
	if len(plan.Setup) > 0 {
		setup := fixture("setup", plan.Setup)
		checks = append(checks, r.check(setup, r.cases(ctx, setup, shared, true)))
	}
	var unwritten []error
	for _, group := range byName(plan.Suites) {
		var all []suite.Result
		for _, s := range group {
			results := r.cases(ctx, s, maps.Clone(shared), false)
			checks, all = append(checks, r.check(s, results)), append(all, results...)
		}
		unwritten = append(unwritten, r.writeReport(group[0].Name, all))
	}
	if len(plan.Teardown) > 0 {
		checks = append(checks, r.tearDown(ctx, shared))
	}
	r.disconnect()
	checks[0].Findings = append(checks[0].Findings, r.warnings...)
	return checks, errors.Join(unwritten...)
}

// byName groups the suites that share a name, and so a report.
func byName(suites []*suite.Suite) (groups [][]*suite.Suite) {
	for _, s := range suites {
		if i := slices.IndexFunc(groups, func(group []*suite.Suite) bool { return group[0].Name == s.Name }); i >= 0 {
			groups[i] = append(groups[i], s)
		} else {
			groups = append(groups, []*suite.Suite{s})
		}
	}
	return groups
}

func fixture(name string, nodes []*jsontree.Node) *suite.Suite {
	s := &suite.Suite{Name: name, At: nodes[0].At}
	for _, node := range nodes {
		if node.Get("expected") == nil {
			node = node.Clone()
			node.Set("expected", jsontree.NewString(string(suite.Success), source.Span{}))
		}
		s.Cases = append(s.Cases, suite.NewCase(node))
	}
	return s
}

func (r *run) connect(ctx context.Context) (err error) {
	if r.client, err = r.Target.Connect(ctx); err != nil || !r.Target.ListsTools() {
		return err
	}
	if err = r.listTools(ctx); err != nil {
		r.disconnect()
	}
	return err
}

func (r *run) disconnect() {
	if r.client != nil {
		r.warnings = append(r.warnings, r.client.StrayOutput("run/stray-output")...)
		r.client.Close()
		r.client = nil
	}
}

func (r *run) tearDown(ctx context.Context, shared captures) checkrun.Check {
	if ctx.Err() != nil {
		fmt.Fprintln(r.Progress, "running the teardown; interrupt again to skip it")
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	go func() {
		select {
		case <-r.Abort:
			cancel()
		case <-ctx.Done():
		}
	}()
	if r.stopped = ""; r.client == nil {
		if err := r.connect(ctx); err != nil {
			r.stopped = "the server could not be reached again: " + r.excerpt(causeOf(err))
		}
	}
	teardown := fixture("teardown", r.Teardown)
	r.done = r.total - len(teardown.Cases)
	return r.check(teardown, r.cases(ctx, teardown, shared, false))
}

// cases returns a result for each case of a suite. If they are required, one that fails stops the run.
func (r *run) cases(ctx context.Context, s *suite.Suite, kept captures, required bool) []suite.Result {
	results := make([]suite.Result, len(s.Cases))
	for i, c := range s.Cases {
		if r.stopped == "" && ctx.Err() != nil {
			r.stopped = "the run was interrupted"
		}
		result := &results[i]
		*result = suite.Result{Scenario: c.Scenario, Tool: c.Tool, Arguments: c.Arguments, Expected: c.Node.Get("expected"), Status: suite.Skipped, Detail: r.stopped}
		if r.stopped != "" {
			continue
		}
		result.Status = suite.Passed
		if result.Detail = r.attempt(ctx, c, kept, result); result.Detail != "" {
			result.Status = suite.Failed
			kept.lose(c)
			if required && r.stopped == "" {
				r.stopped = "a setup case failed"
			}
		}
		r.showProgress(s, result)
	}
	return results
}

// attempt makes a case's call, at most once, and fills in the result. It returns the complaint, if there is one.
func (r *run) attempt(ctx context.Context, c *suite.Case, kept captures, result *suite.Result) string {
	if complaint := r.validate(c); complaint != "" {
		return "not sent: " + complaint
	}
	c, err := kept.fillCase(c)
	if err != nil {
		return "not sent: " + err.Error()
	}
	tool, err := r.findTool(ctx, c.Tool)
	if err != nil {
		return "not sent: " + causeOf(err)
	}
	started := time.Now()
	response, err := r.client.Call(ctx, c.Tool, c.Arguments, cmp.Or(c.Timeout, r.Timeout))
	result.Arguments, result.DurationMs = c.Arguments, float64(time.Since(started).Microseconds())/1000
	switch {
	case errors.Is(err, live.ErrTimeout) && c.Expected.Intent == suite.Timeout:
		response = live.Refusal(err.Error())
	case errors.Is(err, live.ErrTimeout), errors.Is(err, live.ErrUnusable):
		return "infrastructure failure: " + err.Error()
	case err != nil && ctx.Err() != nil:
		r.stopped = "the run was interrupted"
		return "the run was interrupted during the call"
	case err != nil:
		r.stopped = "the connection was lost"
		r.disconnect()
		return "infrastructure failure: " + causeOf(err)
	}
	result.ResponseSuccess, result.ResponseIsError = new(!response.Failed()), new(response.Failed())
	result.ResponseError, result.ResponseMessage = response.ErrorText(), response.Note()
	complaint := cmp.Or(r.checkOutput(tool, response), r.verdict(c, response))
	if complaint == "" {
		kept.keep(c, response)
	}
	return complaint
}

func causeOf(err error) string {
	if serverErr, ok := errors.AsType[*live.ServerError](err); ok {
		return serverErr.Cause()
	}
	return err.Error()
}
