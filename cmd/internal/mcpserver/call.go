package mcpserver

import (
	"cmp"
	"context"
	"time"

	"audit/cmd/internal/project"
	"audit/internal/config"
)

// A call is one tool call's view of the project.
type call struct {
	*project.Project
	settings config.MCP
}

// open loads the project as it is now. The caller must close it.
func (s *server) open() (*call, error) {
	// The folder may have been replaced by a symlink since it was admitted.
	root, err := s.admit(s.currentRoot())
	if err != nil {
		return nil, err
	}
	p, err := project.Open(project.Location{Root: root, ConfigFile: s.ConfigFile})
	if err != nil {
		return nil, err
	}
	return &call{p, s.settings(p.Config.MCP)}, nil
}

// findServers lets a project whose config names no surface go on with those that are detected.
func (c *call) findServers() error {
	if len(c.Config.Surfaces) > 0 {
		return nil
	}
	found, _, err := c.Find(".")
	if err == nil {
		c.Project = found
	}
	return err
}

// findTests lets a project whose config has no `params` go on with the tests that are detected.
func (c *call) findTests() error {
	if c.Config.Params != nil {
		return nil
	}
	if err := c.findServers(); err != nil {
		return err
	}
	found, err := c.WithFoundTests(c.Config.StaticSurfaceNames())
	if err == nil {
		c.Project = found
	}
	return err
}

// limit ends a call's context after a timeout, and when the server stops. The key is the setting to raise.
func (s *server) limit(ctx context.Context, timeout time.Duration, key string) (context.Context, func()) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, problem(codeTimeout,
		"Ask for less, or have the limit raised: --"+key+" of `audit mcp`, or `"+key+"` under `mcp` in the config.",
		"the call timed out after %v", timeout))
	forget := context.AfterFunc(s.lifetime, cancel)
	return ctx, func() { forget(); cancel() }
}

// ended tells why a call's context has ended.
func ended(ctx context.Context) error {
	if timeout := problemOf(context.Cause(ctx)); timeout.Code == codeTimeout {
		return timeout
	}
	return problem(codeCancelled, "Call the tool again if you still need its answer.", "the call was cancelled")
}

// onProject makes a handler of work that only reads the project.
func onProject[In, Out any](s *server, work func(*call, In) (Out, error)) handler[In, Out] {
	type outcome struct {
		out Out
		err error
	}
	return func(ctx context.Context, in In) (none Out, err error) {
		c, err := s.open()
		if err != nil {
			return none, err
		}
		// Work that is left behind stops evaluating, and fails at its next read.
		defer c.Close()
		ctx, stop := s.limit(ctx, c.settings.Timeout, "timeout")
		defer stop()
		c.Files.Done = ctx.Done()
		select {
		case s.workers <- struct{}{}:
		case <-ctx.Done():
			return none, ended(ctx)
		}
		done := make(chan outcome, 1)
		go func() {
			var o outcome
			defer func() { <-s.workers; done <- o }()
			defer recoverInto(&o.err)
			o.out, o.err = work(c, in)
		}()
		select {
		case o := <-done:
			return o.out, o.err
		case <-ctx.Done():
			return none, ended(ctx)
		}
	}
}

// The formats of an answer.
const (
	formatAuto     = "auto"
	formatSummary  = "summary"
	formatDetailed = "detailed"
)

// format returns the format that a call asked for, or else the configured one.
func (c *call) format(asked string) string { return cmp.Or(asked, c.settings.Format) }
