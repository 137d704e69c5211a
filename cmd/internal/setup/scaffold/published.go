package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"audit/cmd/internal/setup/detect"
	"audit/rules"
)

// published returns a contract for each published tool list or version that agrees with the source today.
func (d *drafter) published() (starters []starter) {
	// Twin servers share their README and their version, which one contract ties.
	tied := map[string]bool{}
	for _, server := range d.servers {
		suffix := ""
		if len(d.servers) > 1 {
			suffix = "-" + strings.Map(idRune, server.Name)
		}
		for _, name := range d.filesAround(server, "manifest.json", "server.json", "README.md", "readme.md") {
			id := strings.ToLower(strings.ReplaceAll(path.Base(name), ".", "-")) + "-lists-the-tools" + suffix
			list := fmt.Sprint(name, slices.Sorted(slices.Values(server.Surface.Names())))
			if tied[id] || tied[list] {
				continue
			}
			if s, ok := d.toolList(id, server, name); ok {
				tied[id], tied[list] = true, true
				starters = append(starters, s)
			}
		}
		if places := d.versions(server); len(places) > 1 && !tied[places[0]] {
			tied[places[0]] = true
			starters = append(starters, starter{id: "one-version" + suffix,
				rest: append([]string{"why: The published versions were equal, and must stay so.", "agree:"}, places...)})
		}
	}
	return starters
}

func idRune(r rune) rune {
	if r <= ' ' || strings.ContainsRune(`:,*#"'`, r) {
		return '-'
	}
	return r
}

// filesAround returns the files with some names in a server's folder and at the root.
func (d *drafter) filesAround(server detect.Server, names ...string) (found []string) {
	for _, folder := range slices.Compact([]string{server.Folder, "."}) {
		for _, name := range names {
			if name = path.Join(folder, name); d.project.Files.Has(name) {
				found = append(found, name)
			}
		}
	}
	return found
}

// toolList ties a file's list to a server: wholly if it has all the tools, or else so that it names none that is gone.
func (d *drafter) toolList(id string, server detect.Server, name string) (starter, bool) {
	captures := []string{`json: "tools[*].name"`}
	if path.Ext(name) == ".md" {
		captures = d.readmeCaptures(server, name)
	}
	if server.Surface.Partial {
		return starter{}, false
	}
	var stale []rules.Finding
	for _, relation := range []string{"same-set", "subset"} {
		for _, capture := range captures {
			s := starter{id: id, rest: []string{
				"agree:", "  relation: " + relation, "  places:",
				"    - file: " + scalar(detect.Escape(name)), "      " + strings.ReplaceAll(capture, "\n", "\n          "),
				fmt.Sprintf("    - {surface: %s}", scalar(server.Name)),
			}}
			broken, err := d.violations(s)
			if stale == nil && relation == "subset" && len(broken) > 0 {
				stale = broken
			}
			if err == nil && len(broken) == 0 {
				if relation == "subset" {
					d.missing("some tools of %s in %s; once it lists them all, set `relation: same-set`", server.Name, name)
				}
				return s, true
			}
		}
	}
	if len(stale) > 0 && (path.Dir(name) == server.Folder || len(d.servers) == 1) {
		d.missing("the tool %q, which %s lists; so that list is not tied to %s", stale[0].Subject, stale[0].Position, server.Name)
	}
	return starter{}, false
}

// versions returns a place of `agree` for the package's version, and for each published one that equals it.
func (d *drafter) versions(server detect.Server) (places []string) {
	place := func(name, capture string) string {
		return fmt.Sprintf("  - {file: %s, %s}", scalar(detect.Escape(name)), capture)
	}
	own := d.filesAround(server, "package.json", "pyproject.toml")
	switch {
	case len(own) == 0:
		return nil
	case path.Ext(own[0]) == ".toml":
		places = []string{place(own[0], `regex: '^\[(?:project|tool\.poetry)\]\n(?:[^\[\n].*\n|\n)*?version\s*=\s*"(.+?)"'`)}
	default:
		places = []string{place(own[0], "json: version")}
	}
	var candidates []string
	for _, name := range d.filesAround(server, "server.json", "manifest.json", "gemini-extension.json", ".claude-plugin/plugin.json") {
		// In a monorepo, an equal version at the root may be chance.
		if path.Dir(name) == path.Dir(own[0]) || len(d.servers) == 1 || path.Dir(own[0]) == "." {
			candidates = append(candidates, place(name, "json: version"), place(name, `json: "packages[*].version"`))
		}
	}
	for _, candidate := range candidates {
		if broken, err := d.violations(starter{id: "trial", rest: []string{"agree:", places[0], candidate}}); err == nil && len(broken) == 0 {
			places = append(places, candidate)
		}
	}
	return places
}
