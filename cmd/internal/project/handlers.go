package project

import (
	"fmt"
	"slices"
	"strings"

	"audit/handlers"
	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/internal/spell"
)

func handlersCheck() staticCheck {
	return staticCheck{
		name:       "handlers",
		families:   []string{"handlers/", "extract/"},
		configured: func(p *Project) bool { return len(p.Config.Handlers) > 0 },
		run:        func(p *Project) (checkrun.Check, error) { return p.Handlers(nil, nil) },
	}
}

// routes returns the configured routes of some surfaces, or all of them. A surface without one is checked up to its own handlers.
func (p *Project) routes(surfaces []string) []*config.Handlers {
	if len(surfaces) == 0 {
		return p.Config.Handlers
	}
	var routes []*config.Handlers
	for _, name := range surfaces {
		own := slices.DeleteFunc(slices.Clone(p.Config.Handlers), func(route *config.Handlers) bool { return route.Surface != name })
		if len(own) == 0 {
			own = []*config.Handlers{{Surface: name}}
		}
		routes = append(routes, own...)
	}
	return routes
}

// Handlers follows the tools of some surfaces, or of all configured routes, into the code that serves them.
func (p *Project) Handlers(names, tools []string) (checkrun.Check, error) {
	routes := p.routes(names)
	if len(routes) == 0 {
		return checkrun.Check{}, p.Config.Lacks("handlers", config.HandlersExample)
	}
	if err := p.checkToolsOf(routes, tools); err != nil {
		return checkrun.Check{}, err
	}
	check := checkrun.Check{Name: "handlers", Narrowed: len(tools) > 0 || !slices.Equal(routes, p.Config.Handlers)}
	var checked []string
	for _, route := range routes {
		if len(tools) > 0 && !p.servesAny(route, tools) {
			continue
		}
		result, err := p.FollowRoute(route, tools)
		if err != nil {
			return checkrun.Check{}, err
		}
		check.Findings = append(check.Findings, result.Findings...)
		check.Tables = append(check.Tables, actionTables(result.Hops)...)
		checked = append(checked, describeHandlers(route, result))
	}
	check.Checked = strings.Join(checked, "; ")
	return check, nil
}

// checkToolsOf refuses a name that no route's surface has.
func (p *Project) checkToolsOf(routes []*config.Handlers, tools []string) error {
	if len(tools) == 0 {
		return nil
	}
	var named []string
	for _, route := range routes {
		if route.Surface != "" {
			named = append(named, route.Surface)
		}
	}
	surfaces, err := p.Surfaces(named...)
	if err != nil {
		return err
	}
	return CheckToolNames(tools, surfaces...)
}

func (p *Project) servesAny(route *config.Handlers, tools []string) bool {
	if route.Surface == "" {
		return false
	}
	surface, err := p.Surface(route.Surface)
	return err != nil || slices.ContainsFunc(tools, func(name string) bool { return surface.Tool(name) != nil })
}

// FollowRoute checks one route, for some tools or for all.
func (p *Project) FollowRoute(route *config.Handlers, tools []string) (*handlers.Result, error) {
	return handlers.CheckRoute(p.Files, route, p.Surface, handlers.Options{Discriminator: p.Config.Discriminator, Tools: tools, Exclude: p.Config.Exclude})
}

func describeHandlers(route *config.Handlers, result *handlers.Result) string {
	total := result.Followed + result.Open + result.Unresolved
	what := spell.Count(total, "send")
	if route.Surface != "" {
		what = spell.Count(total, "action") + " of " + route.Surface
	}
	return fmt.Sprintf("%s: %d followed, %d open, %d unresolved", what, result.Followed, result.Open, result.Unresolved)
}

// actionTables gives each tool a table, in which a command follows the action that sends it.
func actionTables(hops []handlers.Hop) []checkrun.Table {
	var tables []checkrun.Table
	for _, hop := range hops {
		if len(tables) == 0 || tables[len(tables)-1].Title != hop.Tool {
			tables = append(tables, checkrun.Table{Title: hop.Tool, Header: []string{"action", "handler", "requires", "reads"}})
		}
		var required []string
		for _, group := range hop.Requires {
			required = append(required, strings.Join(group, "|"))
		}
		row := []string{hop.Action, hop.Handler.File, strings.Join(required, ", "), strings.Join(hop.Reads, ", ")}
		if hop.Command != "" {
			row[0] = "-> " + hop.Command
		}
		if hop.Handler.File != "" {
			row[1] = fmt.Sprintf("%s:%d", hop.Handler.File, hop.Handler.Line)
		}
		for i, cell := range row {
			if cell == "" {
				row[i] = "-"
			}
		}
		table := &tables[len(tables)-1]
		table.Rows = append(table.Rows, row)
	}
	return tables
}
