package project

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"audit/cmd/internal/live"
	"audit/extract"
	"audit/internal/fault"
	"audit/internal/spell"
	"audit/rules"
)

// Timeouts say how long a server may take to answer. The config's values rank between the two.
type Timeouts struct {
	// Forced comes from a flag, and Preferred from the user's preferences. Either may be 0.
	Forced, Preferred time.Duration
}

// target prepares to reach the running server with a name.
func (p *Project) target(name string, timeouts Timeouts) (*live.Target, error) {
	settings, err := p.Config.FindSurface(name, rules.Position{})
	if err != nil {
		return nil, err
	}
	return live.NewTarget(name, settings, p.Root, cmp.Or(timeouts.Forced, settings.Timeout, timeouts.Preferred))
}

// onlyServer returns the name of the project's one running server, for a command that was given none.
func (p *Project) onlyServer() (string, error) {
	switch names := p.Config.LiveSurfaceNames(); len(names) {
	case 0:
		return "", p.Config.Lacks("surfaces", "a running server: `running: {command: [node, dist/index.js]}`")
	case 1:
		return names[0], nil
	default:
		return "", fmt.Errorf("there are several running servers; name one of %s with --against, or as `against` in the config", spell.List(names, 8))
	}
}

// LiveSurface connects to the running server with a name, and lists its tools. They have no positions.
func (p *Project) LiveSurface(ctx context.Context, name string, timeouts Timeouts) (*extract.Surface, error) {
	target, err := p.target(name, timeouts)
	if err != nil {
		return nil, err
	}
	client, err := target.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	surface, err := servedSurface(ctx, client, target)
	if err != nil {
		return nil, err
	}
	if len(surface.Tools) == 0 && !surface.Partial {
		return nil, fault.At(target.Position(), "server %q lists no tools, so nothing would be checked; is it the right server, and has it finished starting?", name)
	}
	surface.Findings = append(surface.Findings, client.StrayOutput("drift/stray-output")...)
	return surface, nil
}

func servedSurface(ctx context.Context, client *live.Client, target *live.Target) (*extract.Surface, error) {
	listing, err := client.Tools(ctx)
	if err != nil {
		return nil, err
	}
	surface, err := extract.Decode(target.Name, listing)
	if err != nil {
		return nil, err
	}
	surface.At = target.Position()
	for _, tool := range surface.Tools {
		tool.At = rules.Position{}
	}
	moveToConfig(surface.Findings, target)
	return surface, nil
}

// moveToConfig gives findings in a server's answer, which is no file, the place of the server in the config.
func moveToConfig(findings []rules.Finding, target *live.Target) {
	move := func(at *rules.Position) {
		if at.File == target.Name || at.File == "" {
			*at = target.Position()
		}
	}
	for i := range findings {
		move(&findings[i].Position)
		for j := range findings[i].Related {
			move(&findings[i].Related[j].Position)
		}
	}
}
