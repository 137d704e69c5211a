package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"audit/cmd/internal/setup/detect"
	"audit/extract"
	"audit/handlers"
	"audit/internal/config"
	"audit/internal/lang"
	"audit/internal/schema"
	"audit/internal/spell"
	"audit/rules"
)

// A route is an entry of `handlers`, and what checking it gave.
type route struct {
	config.Handlers
	result *handlers.Result
}

// into returns the entry that leads from a surface, which may be "", to a far end.
func into(surface string, far *detect.FarEnd) config.Handlers {
	return config.Handlers{Surface: surface, Files: far.Files, Exclude: far.Exclude, Entries: far.Entries, AnyCase: far.AnyCase}
}

// findRoutes finds one for each server whose calls can be followed, over a bridge if it has one.
func (d *drafter) findRoutes() {
	d.farEnds, d.routes = detect.FarEnds(d.project.Files), map[string]*route{}
	for _, server := range d.servers {
		if !server.IsGuessed() {
			d.routes[server.Name] = d.routeOf(server)
		}
		if server.Alternative == nil || d.routes[server.Name] != nil {
			continue
		}
		// The handlers of the declared tools can be checked even if the served list is not known.
		list := *server.Alternative
		list.Name, list.Folder = d.unusedName(server.Name+"-declared"), server.Folder
		d.routes[server.Name] = d.routeOf(list)
	}
}

func (d *drafter) unusedName(name string) string {
	for slices.ContainsFunc(d.servers, func(server detect.Server) bool { return server.Name == name }) {
		name += "-list"
	}
	return name
}

// handlers writes the routes.
func (d *drafter) handlers() {
	var routes []*route
	for _, server := range d.servers {
		if r := d.routes[server.Name]; r != nil {
			routes = append(routes, r)
		} else if server.IsGuessed() {
			d.missing("the handlers of %s, since its tools were guessed", server.Name)
		} else {
			d.missing("the handlers of %s; to check them, name their `through` or `entries` under `handlers`", server.Name)
		}
	}
	if len(d.farEnds) > 0 && !slices.ContainsFunc(routes, func(r *route) bool { return len(r.Files) > 0 }) {
		if r := d.bridgeAlone(d.farEnds[0]); r != nil {
			routes = append(routes, r)
		} else {
			d.missing("the call that sends commands to %s; to check that bridge, name it with `sends` under `handlers`", d.farEnds[0].Files[0])
		}
	}
	if len(routes) > 0 {
		d.line("\n# The code that serves the tools must honour what they declare.\nhandlers:")
	}
	for _, r := range routes {
		d.line("%s", routeYAML(&r.Handlers))
		calls := spell.Count(r.result.Followed+r.result.Open, "send")
		if r.Surface != "" {
			calls = spell.Count(r.result.Followed+r.result.Open, "action") + " of " + r.Surface
		}
		d.found("handlers: %s followed into %s", calls, cmp.Or(strings.Join(r.Files, ", "), "their handlers"))
	}
}

// bridgeAlone finds a route without a surface, for a bridge whose server's tools cannot be read.
func (d *drafter) bridgeAlone(far *detect.FarEnd) *route {
	if slices.ContainsFunc(d.servers, d.hasActions) {
		return nil
	}
	for _, send := range detect.Sends(d.project.Files, detect.Scripts(d.project.Files), far) {
		entry := into("", far)
		entry.Sends = []config.Send{send}
		if r := d.evaluate(entry, nil); r.isCredible() {
			return r
		}
	}
	return nil
}

func (d *drafter) routeOf(server detect.Server) *route {
	if server.Settings.Language == lang.CPP.Name {
		return d.directRoute(server)
	}
	own := d.serverFiles(server)
	var entries []config.Handlers
	for _, far := range d.farEnds[:min(len(d.farEnds), 2)] {
		for _, send := range detect.Sends(d.project.Files, own, far) {
			if d.hasActions(server) {
				send.Files = nil
			}
			entry := into(server.Name, far)
			entry.Sends = []config.Send{send}
			entries = append(entries, entry)
		}
	}
	entries = append(entries, config.Handlers{Surface: server.Name})
	throughs := []*config.Through{nil}
	if server.Settings.Export != "" {
		throughs = detect.Throughs(d.project.Files, own)
	}
	for _, through := range throughs {
		for _, entry := range entries {
			entry.Through = through
			r := d.evaluate(entry, server.Surface)
			if r.isCredible() && (len(r.Files) > 0 || r.result.Unresolved == 0) {
				return r
			}
			if r != nil && r.result.Unresolved > r.result.Followed {
				break // the calls do not get as far as any bridge
			}
		}
	}
	return nil
}

// hasActions reports whether a server's tools have actions. Its commands then come from tables, which only a call of a tool can read.
func (d *drafter) hasActions(server detect.Server) bool {
	return slices.ContainsFunc(server.Surface.Tools, func(tool *extract.Tool) bool {
		return schema.Input(tool.Definition).Actions(d.discriminator) != nil
	})
}

// directRoute finds the dispatch that a C++ server gives its own tools' calls to.
func (d *drafter) directRoute(server detect.Server) *route {
	for _, far := range d.farEnds {
		if 2*countKnown(server, far.Commands) < len(server.Surface.Tools) {
			continue
		}
		r := d.evaluate(into(server.Name, far), server.Surface)
		if r == nil {
			continue
		}
		if key := d.copiedDiscriminator(r.result); key != "" {
			r.Copies = map[string]string{key: d.discriminator}
			r = d.evaluate(r.Handlers, server.Surface)
		}
		if r.isCredible() {
			return r
		}
	}
	return nil
}

// copiedDiscriminator returns a second name of the discriminator without which many actions would fail.
func (d *drafter) copiedDiscriminator(result *handlers.Result) string {
	const many = 10
	for _, f := range result.Findings {
		if f.Rule == "handlers/required-unsent" && len(f.Actions) >= many && strings.Contains(strings.ToLower(f.Parameter), strings.ToLower(d.discriminator)) {
			return f.Parameter
		}
	}
	return ""
}

// evaluate runs the check on an entry and its surface. It returns nil if that cannot be done.
func (d *drafter) evaluate(entry config.Handlers, surface *extract.Surface) *route {
	read := func(string) (*extract.Surface, error) { return surface, nil }
	result, err := handlers.CheckRoute(d.project.Files, &entry, read, handlers.Options{Discriminator: d.discriminator})
	if err != nil {
		return nil
	}
	return &route{entry, result}
}

// isCredible reports whether most calls reach a handler. If they do not, the route is more likely wrong than the code. It may be nil.
func (r *route) isCredible() bool {
	if r == nil {
		return false
	}
	result := r.result
	unhandled := len(slices.DeleteFunc(slices.Clone(result.Findings), func(f rules.Finding) bool { return f.Rule != "handlers/unhandled" }))
	return result.Followed > 0 && 2*(unhandled+result.Unresolved) <= result.Followed+result.Open+result.Unresolved
}

// serverFiles returns the source of a server's package.
func (d *drafter) serverFiles(server detect.Server) []string {
	languages := []*lang.Language{lang.TypeScript, lang.JavaScript}
	if server.Settings.Language == lang.Python.Name {
		languages = []*lang.Language{lang.Python}
	}
	return slices.DeleteFunc(detect.SourceFiles(d.project.Files, languages...), func(name string) bool {
		return server.Folder != "." && server.Folder != "" && !strings.HasPrefix(name, server.Folder+"/")
	})
}
