package scaffold

import (
	"slices"
	"strings"

	"audit/cmd/internal/setup/detect"
	"audit/internal/schema"
	"audit/internal/spell"
)

// chooseDiscriminator takes another property than the default when most tools choose their action by that.
func (d *drafter) chooseDiscriminator() {
	tools, uses := 0, map[string]int{}
	others := []string{"operation", "command", "op", "method"}
	for _, server := range d.servers {
		for _, tool := range server.Surface.Tools {
			tools++
			for _, name := range append(others, d.discriminator) {
				if actions := schema.Input(tool.Definition).Actions(name); actions != nil && len(actions.Members) > 0 {
					uses[name]++
				}
			}
		}
	}
	best := slices.MaxFunc(others, func(a, b string) int { return uses[a] - uses[b] })
	if uses[best] > uses[d.discriminator] && 2*uses[best] > tools {
		d.discriminator = best
		d.line("discriminator: %s  # the property whose enum lists a tool's actions", best)
	}
}

func (d *drafter) surfaces() {
	if len(d.servers) == 0 {
		d.missing("an MCP server in TypeScript, JavaScript, Python or C++; if there is one, name its files under `surfaces`")
		d.line("\n# surfaces:\n#   server: {language: typescript, files: [\"src/**/*.ts\"]}")
		return
	}
	d.line("\n# Where the tools are declared. `audit tools NAME` lists them.\nsurfaces:")
	for _, server := range d.servers {
		s := server.Settings
		d.line("  %s:\n    language: %s\n    files:%s", scalar(server.Name), s.Language, list("    ", s.Files))
		if len(s.Exclude) > 0 {
			d.line("    exclude:%s", list("    ", s.Exclude))
		}
		for _, key := range []struct{ name, value, comment string }{
			{"export", s.Export, "the value that holds the tools"},
			{"register", s.Register, "a tool must be passed to this"},
			{"registry", s.Registry, "the names of the tools that are served"},
		} {
			if key.value != "" {
				d.line("    %s: %s  # %s", key.name, scalar(key.value), key.comment)
			}
		}
		if s.Tool.Name != "" || s.Tool.Schema != "" {
			d.line("    tool: {name: %s, schema: %s}  # the methods of a tool class", scalar(s.Tool.Name), scalar(s.Tool.Schema))
		}
		d.found("surface %s: %s in %s", server.Name, d.countTools(server), strings.Join(s.Files, ", "))
		if server.Untraced {
			d.missing("a server that sends %s; make sure that it is the list that is served", s.Export)
		} else if server.IsGuessed() {
			d.missing("the code that serves the tools of %s, so they are guessed, and every check of them fails", server.Name)
		}
		if server.Alternative != nil {
			d.alternative(server)
		}
		if n := server.Unresolved(); n > 0 {
			d.missing("the value of %s of %s; `audit tools %s` shows where", spell.Count(n, "part"), server.Name, server.Name)
		}
	}
}

// alternative suggests the list that may stand for a server. If a route starts from that list, it becomes a surface beside the server's.
func (d *drafter) alternative(server detect.Server) {
	s := server.Alternative.Settings
	if r := d.routes[server.Name]; r != nil && r.Surface != server.Name {
		d.line("  %s:  # the list as it is declared, for `handlers`; the server may change it", scalar(r.Surface))
		d.line("    language: %s\n    files: %s\n    export: %s", s.Language, flow(s.Files), scalar(s.Export))
		d.found("surface %s: %s in %s", r.Surface, d.countTools(*server.Alternative), s.Files[0])
		d.missing("proof that %s sends %s as it is; if it does, keep only the surface %s", server.Name, s.Export, r.Surface)
		return
	}
	d.line("    # If the server sends this list unchanged, read it instead:\n    # files: %s\n    # export: %s", flow(s.Files), scalar(s.Export))
	d.missing("proof that %s sends %s as it is; if it does, use the `export` that the config suggests", server.Name, s.Export)
}

// parity pairs each C++ server with the script server that has most of the same tools.
func (d *drafter) parity() {
	isNative := func(server detect.Server) bool { return server.Settings.Language == "cpp" }
	scripts := slices.DeleteFunc(slices.Clone(d.servers), isNative)
	paired := false
	for _, native := range d.servers {
		if !isNative(native) || len(scripts) == 0 {
			continue
		}
		shared := func(server detect.Server) int { return countKnown(server, native.Surface.Names()) }
		reference := slices.MaxFunc(scripts, func(a, b detect.Server) int { return shared(a) - shared(b) })
		if 2*shared(reference) < min(len(native.Surface.Tools), len(reference.Surface.Tools)) {
			d.missing("a second side for %s, since no other surface has half of its tools; add a pair under `parity` if there is one", native.Name)
			continue
		}
		if !paired {
			d.line("\n# Surfaces that must agree.\nparity:")
		}
		paired = true
		d.line("  - {reference: %s, against: %s}", scalar(reference.Name), scalar(native.Name))
		d.found("parity: %s and %s share %s", reference.Name, native.Name, spell.Count(shared(reference), "tool"))
	}
}

// countKnown counts the names that are tools of a server.
func countKnown(server detect.Server, names []string) int {
	return len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return server.Surface.Tool(name) == nil }))
}
