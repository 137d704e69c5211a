package scaffold

import (
	"fmt"
	"slices"
	"strings"

	"audit/cmd/internal/setup/detect"
	"audit/extract"
	"audit/handlers"
	"audit/internal/lang"
	"audit/internal/schema"
	"audit/internal/spell"
	"audit/rules"
)

// A route is an entry of `handlers` that is being tried.
type route struct {
	surface, through, sends string
	farEnd                  *farEnd
	copies                  string
}

func (r route) text() string {
	var lines []string
	add := func(key, value, comment string) {
		if comment != "" {
			comment = "  # " + comment
		}
		if value != "" {
			lines = append(lines, key+": "+value+comment)
		}
	}
	if r.surface != "" {
		add("surface", scalar(r.surface), "")
	}
	add("through", r.through, "where a call enters the server")
	add("sends", r.sends, "the call that crosses the bridge")
	if far := r.farEnd; far != nil {
		add("files", flow(far.globs), "the far end")
		add("exclude", flow(far.exclude), "")
		add("entries", far.entriesText(), "where commands enter it")
		add("any-case", flow(far.anyCase), "these also try a key's snake_case and camelCase")
	}
	add("copies", r.copies, "a guess: many handlers need this key, so the transport seems to set it")
	return "  - " + strings.Join(lines, "\n    ")
}

// flow spells a list on one line, and an empty one not at all.
func flow(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = scalar(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

const handlersHead = "\n# The code that serves the tools must honour what they declare.\nhandlers:"

// handlers writes a route for each server whose calls can be followed, over a bridge if it has one.
func (d *drafter) handlers() {
	farEnds := d.findFarEnds()
	var routes []string
	isBridged := false
	keep := func(r route, result *handlers.Result) {
		routes = append(routes, r.text())
		calls, target := spell.Count(result.Followed+result.Open, "send"), "their handlers"
		if r.surface != "" {
			calls = spell.Count(result.Followed+result.Open, "action") + " of " + r.surface
		}
		if r.farEnd != nil {
			target, isBridged = strings.Join(r.farEnd.globs, ", "), true
		}
		d.found("handlers: %s followed into %s", calls, target)
	}
	for _, server := range d.servers {
		if server.IsGuessed() {
			d.missing("the handlers of %s, since its tools were guessed", server.Name)
		} else if r, result := d.routeOf(server, farEnds); result != nil {
			keep(r, result)
		} else {
			d.missing("the handlers of %s; to check them, name their `through` or `entries` under `handlers`", server.Name)
		}
	}
	// A bridge can be checked even if its server's tools cannot be read.
	if len(farEnds) > 0 && !isBridged && !slices.ContainsFunc(d.servers, d.hasActions) {
		r := route{farEnd: farEnds[0]}
		for _, r.sends = range d.sendGuesses(d.sourceFiles(lang.TypeScript, lang.JavaScript, lang.Python), r.farEnd, true) {
			if result := d.try(r); result != nil {
				keep(r, result)
				break
			}
		}
	}
	if len(farEnds) > 0 && !isBridged {
		d.missing("the call that sends commands to %s; to check that bridge, name it with `sends` under `handlers`", strings.Join(farEnds[0].globs, ", "))
	}
	if len(routes) > 0 {
		d.line("%s\n%s", handlersHead, strings.Join(routes, "\n"))
	}
}

func (d *drafter) routeOf(server detect.Server, farEnds []*farEnd) (route, *handlers.Result) {
	if server.Settings.Language == lang.CPP.Name {
		return d.directRoute(server, farEnds)
	}
	own := d.serverFiles(server)
	throughs := []string{""}
	if server.Settings.Export != "" {
		throughs = d.throughGuesses(own)
	}
	for _, through := range throughs {
		var routes []route
		for _, far := range farEnds[:min(len(farEnds), 2)] {
			for _, sends := range d.sendGuesses(own, far, !d.hasActions(server)) {
				routes = append(routes, route{surface: server.Name, through: through, sends: sends, farEnd: far})
			}
		}
		for _, r := range append(routes, route{surface: server.Name, through: through}) {
			result := d.evaluate(r)
			if isCredible(result) && (r.farEnd != nil || result.Unresolved == 0) {
				return r, result
			}
			if result != nil && result.Unresolved > result.Followed {
				// The calls do not get as far as any bridge.
				break
			}
		}
	}
	return route{}, nil
}

// hasActions reports whether a server's tools have actions. Its commands then come from tables, which only a call of a tool can read.
func (d *drafter) hasActions(server detect.Server) bool {
	return slices.ContainsFunc(server.Surface.Tools, func(tool *extract.Tool) bool {
		return schema.Input(tool.Definition).Actions(d.discriminator) != nil
	})
}

// directRoute finds the dispatch that a C++ server gives its own tools' calls to.
func (d *drafter) directRoute(server detect.Server, farEnds []*farEnd) (route, *handlers.Result) {
	for _, far := range farEnds {
		if 2*countKnown(server, far.names) < len(server.Surface.Tools) {
			continue
		}
		r := route{surface: server.Name, farEnd: far}
		result := d.evaluate(r)
		if result == nil {
			continue
		}
		if key := d.copiedDiscriminator(result); key != "" {
			r.copies = fmt.Sprintf("{%s: %s}", scalar(key), scalar(d.discriminator))
			result = d.evaluate(r)
		}
		if isCredible(result) {
			return r, result
		}
	}
	return route{}, nil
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

// evaluate runs the check on a route. It returns nil if that cannot be done.
func (d *drafter) evaluate(r route) *handlers.Result {
	p, err := d.load(d.Text + handlersHead + "\n" + r.text() + "\n")
	if err != nil {
		return nil
	}
	result, err := p.FollowRoute(p.Config.Handlers[0], nil)
	if err != nil {
		return nil
	}
	return result
}

// try is evaluate, and also nil for a guess that seems wrong.
func (d *drafter) try(r route) *handlers.Result {
	if result := d.evaluate(r); isCredible(result) {
		return result
	}
	return nil
}

// isCredible reports whether most calls reach a handler. If they do not, the route is more likely wrong than the code.
func isCredible(result *handlers.Result) bool {
	if result == nil {
		return false
	}
	unhandled := len(slices.DeleteFunc(slices.Clone(result.Findings), func(f rules.Finding) bool { return f.Rule != "handlers/unhandled" }))
	return result.Followed > 0 && 2*(unhandled+result.Unresolved) <= result.Followed+result.Open+result.Unresolved
}

// sourceFiles returns the project's own files in some languages, without tests.
func (d *drafter) sourceFiles(languages ...*lang.Language) []string {
	all, _ := d.project.Files.Paths()
	own := detect.OwnFiles(d.project.Files, ".", detect.WithExtension(all, lang.Extensions(languages...)...))
	return slices.DeleteFunc(own, func(name string) bool { return lang.RoleOf(name) != lang.Product })
}

// serverFiles returns the source of a server's package.
func (d *drafter) serverFiles(server detect.Server) []string {
	languages := []*lang.Language{lang.TypeScript, lang.JavaScript}
	if server.Settings.Language == lang.Python.Name {
		languages = []*lang.Language{lang.Python}
	}
	return slices.DeleteFunc(d.sourceFiles(languages...), func(name string) bool {
		return server.Folder != "." && server.Folder != "" && !strings.HasPrefix(name, server.Folder+"/")
	})
}
