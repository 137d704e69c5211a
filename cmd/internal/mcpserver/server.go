// Package mcpserver serves the audits to a coding agent over MCP. It is a thin
// layer over package project, and loads the project afresh for every call.
package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"audit/internal/config"
)

// The default limits of a call.
const (
	defaultTimeout    = time.Minute
	defaultRunTimeout = 10 * time.Minute
)

// maxWorkers bounds the calls at work. One that timed out counts until it has really ended.
const maxWorkers = 4

// Options are what the person who starts the server decides. No project can change them.
type Options struct {
	Version string
	// Allow lists the folders that a root may lie in. Without it, the preferences' list holds; without that, any folder may.
	Allow []string
	// AllowRun offers run_tests, the only tool that starts or contacts a server.
	AllowRun bool
	// Root, if set, is the project to begin with. ConfigFile, if set, is the config of every project.
	Root, ConfigFile string
	// Flags ranks above a project's settings, and Preferences below.
	Flags       config.MCP
	Preferences *config.Preferences
}

type server struct {
	Options
	// lifetime ends when the server is told to stop.
	lifetime context.Context
	allowed  []string
	workers  chan struct{}

	mu   sync.Mutex
	root string
}

// Serve answers one client until it disconnects or the context ends.
func Serve(ctx context.Context, transport mcp.Transport, options Options) error {
	s := &server{Options: options, lifetime: ctx, workers: make(chan struct{}, maxWorkers)}
	if err := s.resolveAllowed(); err != nil {
		return err
	}
	if options.Root != "" {
		var err error
		if s.root, err = s.admit(options.Root); err != nil {
			return err
		}
	}
	sdk := mcp.NewServer(&mcp.Implementation{Name: "audit", Version: options.Version}, &mcp.ServerOptions{
		Instructions: "Call set_project_root first. After editing a tool, its schema or its tests, call run_audit. The resource " + guideURI + " tells more.",
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
	})
	s.addTools(sdk)
	addResources(sdk)
	if err := sdk.Run(ctx, transport); err != nil && ctx.Err() == nil {
		return fmt.Errorf("the MCP session has ended: %w", err)
	}
	return nil
}

func (s *server) addTools(sdk *mcp.Server) {
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	addTool(sdk, &mcp.Tool{
		Name:        "set_project_root",
		Description: "Choose the repository to audit. Call it before any other tool, and again to move to another repository.",
		Annotations: reads,
	}, nil, s.setRoot)
	addTool(sdk, &mcp.Tool{
		Name: "run_audit",
		Description: "Check the project's files as they are now: that both sides declare the same tools (parity), that tests cover them " +
			"(params), that clients accept the schemas (lint), and the source contracts. Nothing is built or run. Call it after each edit to a tool.",
		Annotations: reads,
	}, s.requireRoot, onProject(s, runAudit))
	addTool(sdk, &mcp.Tool{
		Name:        "list_tools",
		Description: "List the tools that the project's source declares, and where. For one tool, list its actions and parameters too.",
		Annotations: reads,
	}, s.requireRoot, onProject(s, listTools))
	addTool(sdk, &mcp.Tool{
		Name:        "list_tests",
		Description: "List the project's test suites, with their case counts and the tools that they call.",
		Annotations: reads,
	}, s.requireRoot, onProject(s, listTests))
	addTool(sdk, &mcp.Tool{
		Name:        "analyze_coverage",
		Description: "Measure how many actions and optional parameters the test suites cover, and name the suite where a case for each gap belongs.",
		Annotations: reads,
	}, s.requireRoot, onProject(s, analyzeCoverage))
	addTool(sdk, &mcp.Tool{
		Name: "propose_fix",
		Description: "Get a diff that adds the missing actions, enum members and properties to the side that lacks them, in its own style. " +
			"Each edit is proved by evaluating the result. Nothing is written.",
		Annotations: reads,
	}, s.requireRoot, onProject(s, proposeFix))
	if s.AllowRun {
		addTool(sdk, &mcp.Tool{
			Name:        "run_tests",
			Description: "Run one test suite, or a folder of them, against the project's live server. Suites make real calls, which change things.",
			Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
		}, s.requireRoot, s.runTests)
	}
}

// settings ranks the flags, the project's config, the user's preferences and the defaults.
func (s *server) settings(project config.MCP) config.MCP {
	flags, user := s.Flags, s.Preferences.MCP
	return config.MCP{
		Format:     cmp.Or(flags.Format, project.Format, user.Format, formatAuto),
		Timeout:    cmp.Or(flags.Timeout, project.Timeout, user.Timeout, defaultTimeout),
		RunTimeout: cmp.Or(flags.RunTimeout, project.RunTimeout, user.RunTimeout, defaultRunTimeout),
	}
}
