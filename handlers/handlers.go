// Package handlers checks that the code which serves a tool honours what the
// tool declares: every action is handled, every parameter is read, and nothing
// is needed that cannot arrive.
//
// A call takes up to two hops: from the schema into the server's handler, and
// from there over a bridge to a far end. Each hop is judged by itself, since
// names and keys change on the way.
package handlers

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/internal/parallel"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/rules"
)

// Options are the choices of one check. The zero value follows every tool into the server's own handlers.
type Options struct {
	// Discriminator is the property whose enum lists a tool's actions. The default is action.
	Discriminator string
	// Tools narrows the result to some tools, and asks for their Hops.
	Tools []string
	// Exclude holds globs of files that no part of the route lies in.
	Exclude []string
}

// A Route is an entry of `handlers` in a config. Its fields and methods are not public.
type Route = config.Handlers

// ParseRoutes reads the routes of a config. Its name is the one that positions and errors show.
func ParseRoutes(name string, content []byte) ([]*Route, error) {
	file, err := source.NewFile(name, content)
	if err != nil {
		return nil, err
	}
	settings, err := config.Parse(file)
	if err != nil {
		return nil, err
	}
	if len(settings.Handlers) == 0 {
		return nil, settings.Lacks("handlers", config.HandlersExample)
	}
	return settings.Handlers, nil
}

// A Result is the outcome of a check.
type Result struct {
	Findings []rules.Finding
	// Followed, Open and Unresolved count calls: each action, each tool without
	// actions, and each send outside the tools. An open one was followed, but its
	// payload went to unknown code.
	Followed, Open, Unresolved int
	// Hops describes the calls of Options.Tools.
	Hops []Hop
}

// A Hop is one hop of one call.
type Hop struct {
	Tool, Action string
	// Command is the name on the bridge, and empty for the first hop.
	Command string
	// Handler is zero when the call is not handled, or could not be followed.
	Handler rules.Position
	Reads   []string
	// Requires holds groups of keys. The call fails without one key of each.
	Requires [][]string
}

// Check follows a surface's tools into the server's own handlers. An error means that nothing could be checked.
func Check(fsys fs.FS, surface *extract.Surface, options Options) (*Result, error) {
	return CheckRoute(fsys, &Route{Surface: "server"}, func(string) (*extract.Surface, error) { return surface, nil }, options)
}

// CheckRoute is Check along a route, which may lead over a bridge. It asks for the route's surface by its name, if it has one.
func CheckRoute(fsys fs.FS, route *Route, surface func(name string) (*extract.Surface, error), options Options) (*Result, error) {
	options.Discriminator = cmp.Or(options.Discriminator, schema.DefaultDiscriminator)
	c := &check{Options: options, route: route}
	if err := c.followFirstHop(source.Wrap(fsys), surface); err != nil {
		return nil, err
	}
	return c.run()
}

// A check is one route, and what was seen on it.
type check struct {
	Options
	route   *Route
	surface *extract.Surface
	// first takes the tools' calls, and far the commands that are sent. Either may be nil.
	first, far *hop
	// allSends gives the sends of the files that the route names.
	allSends func() ([]send, error)

	tools []*tool
	// calls holds the visits of the first hop, and commands those of the second.
	calls, commands []*visit
	findings        findingSet
}

func (c *check) run() (*Result, error) {
	if err := c.followSends(); err != nil {
		return nil, err
	}
	var unlisted, unsent []candidate
	_ = parallel.Do( // a hop keeps its own error
		func() error { c.judgeAll(); return nil },
		func() error {
			unlisted, unsent = c.unreachable(c.first, c.calls), c.unreachable(c.far, c.commands)
			return nil
		},
	)
	for _, k := range slices.Concat(unlisted, unsent) {
		c.reportUnreachable(k)
	}
	result := c.count()
	result.Findings = c.findings.list(c.wants)
	if c.surface != nil {
		result.Findings = append(result.Findings, checkrun.FromSurface(c.surface.Findings, c.Tools, checkrun.OfServing)...)
	}
	rules.Sort(result.Findings)
	if len(c.Tools) > 0 {
		result.Hops = c.describe()
	}
	if err := cmp.Or(c.first.failure(), c.far.failure()); err != nil {
		return nil, err
	}
	if result.Followed+result.Open+result.Unresolved+len(result.Findings) == 0 {
		return nil, errors.New("no call was followed, so nothing was checked; correct `local`, or the names of the tools")
	}
	return result, nil
}

func (c *check) wants(tool string) bool { return len(c.Tools) == 0 || slices.Contains(c.Tools, tool) }

func (c *check) count() *Result {
	result := &Result{}
	for _, v := range slices.Concat(c.calls, c.commands) {
		if v.parent != nil || !c.wants(v.toolName()) {
			continue
		}
		switch hops := v.withChildren(); {
		case slices.ContainsFunc(hops, func(v *visit) bool { return v.trace.Unresolved != nil }):
			result.Unresolved++
		case slices.ContainsFunc(hops, func(v *visit) bool { return v.whyOpen() != nil }):
			result.Open++
		default:
			result.Followed++
		}
	}
	return result
}

func (c *check) describe() []Hop {
	var hops []Hop
	for _, call := range c.calls {
		if !c.wants(call.toolName()) {
			continue
		}
		for _, v := range call.withChildren() {
			row := Hop{Tool: v.toolName(), Action: v.action, Command: v.command()}
			if v.isJudged() {
				row.Handler, row.Reads = v.handlerPlace().Position(), v.keysRead()
				row.Requires = v.requirements()
			}
			if len(hops) == 0 || !sameHop(hops[len(hops)-1], row) {
				hops = append(hops, row)
			}
		}
	}
	return hops
}

func sameHop(a, b Hop) bool {
	return a.Tool == b.Tool && a.Action == b.Action && a.Command == b.Command && a.Handler == b.Handler && slices.Equal(a.Reads, b.Reads)
}
