package tssource

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"audit/internal/jsontree"
	"audit/internal/source"
)

func (r *Resolver) findPackages() map[string][]string {
	folders := map[string][]string{}
	paths, _ := r.files.Paths() // whoever listed the importing file has reported any error
	for _, file := range paths {
		if path.Base(file) != "package.json" {
			continue
		}
		if name := r.json(file).Get("name").Str(); name != "" {
			folders[name] = append(folders[name], path.Dir(file))
		}
	}
	for _, dirs := range folders {
		slices.SortStableFunc(dirs, func(a, b string) int { return len(upward(a)) - len(upward(b)) })
	}
	return folders
}

// A link is what a package manager would put in node_modules under a name.
type link struct {
	// dir is a folder of the project, and empty for a package from a registry.
	dir        string
	isDeclared bool
	ambiguity  string
}

// link finds the package that code in a folder gets by a name.
func (r *Resolver) link(from, name string) link {
	if own := path.Dir(r.nearest(from, "package.json")); r.isSelf(own, name) {
		return link{dir: own, isDeclared: true}
	}
	wanted, owner := r.Dependency(from, name)
	protocol, rest, hasProtocol := strings.Cut(wanted, ":")
	switch {
	case protocol == "file", protocol == "link", protocol == "portal", protocol == "workspace" && IsRelative(rest):
		return link{dir: path.Join(owner, rest), isDeclared: true}
	case IsRelative(wanted):
		return link{dir: path.Join(owner, wanted), isDeclared: true}
	case protocol == "workspace" && strings.LastIndex(rest, "@") > 0:
		name = rest[:strings.LastIndex(rest, "@")]
	case hasProtocol && protocol != "workspace" && protocol != "catalog":
		return link{isDeclared: true}
	}
	found := link{isDeclared: wanted != ""}
	root, members := r.workspaceMembers(from, name)
	switch {
	case wanted != "" && protocol != "workspace":
		// A version is met by a member of the workspace, or else from the registry.
		if len(members) > 0 && allows(wanted, r.manifest(members[0]).Get("version").Str()) {
			found.dir = members[0]
		}
		if found.dir != "" && r.installsFromRegistry(root) {
			found.ambiguity = fmt.Sprintf("pnpm may install %s from the registry, and not link %s; depend on it with `workspace:`", name, found.dir)
		}
	case len(members) > 0:
		found.dir = members[0]
	case len(r.packages()[name]) > 0:
		// The workspace is declared above the project's root, or by another tool.
		dirs := r.packages()[name]
		if found.dir = dirs[0]; len(dirs) > 1 && len(upward(dirs[0])) == len(upward(dirs[1])) {
			found.ambiguity = fmt.Sprintf("both %s and %s are named %s", dirs[0], dirs[1], name)
		}
	}
	return found
}

// isSelf reports whether a package imports itself by a name, which takes "exports".
func (r *Resolver) isSelf(dir, name string) bool {
	return r.manifest(dir).Get("name").Str() == name && r.manifest(dir).Get("exports") != nil
}

// isPublished tells a library's own repository from a stand-in that borrows its name.
func (r *Resolver) isPublished(dir, name string) bool {
	return r.manifest(dir).Get("name").Str() == name && r.manifest(dir).Get("repository") != nil
}

// Dependency returns the version range that the nearest package.json gives a package, and that file's folder.
func (r *Resolver) Dependency(from, name string) (wanted, owner string) {
	for _, dir := range upward(from) {
		manifest := r.manifest(dir)
		for _, section := range []string{"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"} {
			if wanted := manifest.Get(section, name).Str(); wanted != "" {
				return wanted, dir
			}
		}
	}
	return "", "."
}

var parsedYAML = source.Derive(jsontree.ParseYAML)

func (r *Resolver) pnpmWorkspace(dir string) (settings *jsontree.Node) {
	if file := r.read(path.Join(dir, "pnpm-workspace.yaml")); file != nil {
		settings, _ = parsedYAML.Of(file)
	}
	return settings
}

// workspaceMembers returns the nearest workspace around a folder that has packages with a name, and their folders.
func (r *Resolver) workspaceMembers(from, name string) (root string, members []string) {
	for _, root := range upward(from) {
		workspaces := r.manifest(root).Get("workspaces")
		globs := texts(cmp.Or(r.pnpmWorkspace(root).Get("packages"), workspaces.Get("packages"), workspaces,
			r.json(path.Join(root, "lerna.json")).Get("packages")))
		if len(globs) == 0 {
			continue // which spares listing the whole project
		}
		for _, dir := range r.packages()[name] {
			isMember := false
			for _, glob := range globs {
				if pattern, isNegated := strings.CutPrefix(glob, "!"); doublestar.MatchUnvalidated(path.Join(root, pattern), dir) {
					isMember = !isNegated
				}
			}
			if isMember {
				members = append(members, dir)
			}
		}
		if len(members) > 0 {
			return root, members
		}
	}
	return "", nil
}

// installsFromRegistry reports whether a workspace is pnpm's, which since version 9 links a plain range only on request.
func (r *Resolver) installsFromRegistry(root string) bool {
	settings := r.pnpmWorkspace(root)
	if npmrc := r.read(path.Join(root, ".npmrc")); npmrc != nil && strings.Contains(npmrc.Text, "link-workspace-packages") {
		return strings.Contains(strings.ReplaceAll(npmrc.Text, " ", ""), "link-workspace-packages=false")
	}
	links := settings.Get("linkWorkspacePackages")
	return settings != nil && !links.IsTrue() && links.Str() != "deep"
}

// allows reports whether a version may be in a range. It rules out only by the forms 1.2.3, ~1.2.3 and ^1.2.3.
func allows(wanted, version string) bool {
	var low, has [3]int
	exact := strings.TrimLeft(wanted, "^~=")
	_, errLow := fmt.Sscanf(exact, "%d.%d.%d", &low[0], &low[1], &low[2])
	_, errHas := fmt.Sscanf(version, "%d.%d.%d", &has[0], &has[1], &has[2])
	if errLow != nil || errHas != nil || strings.Contains(wanted, " ") || strings.Contains(wanted, "||") {
		return true
	}
	fixed := len(low)
	switch {
	case wanted[0] == '^' && low[0] > 0:
		fixed = 1
	case wanted[0] == '^' && low[1] > 0, wanted[0] == '~':
		fixed = 2
	}
	return slices.Equal(low[:fixed], has[:fixed]) && slices.Compare(has[:], low[:]) >= 0
}

// Commands returns the programs that the package in a folder installs: the source of each if it is known, else its path.
func (r *Resolver) Commands(dir string) (paths []string) {
	bin := r.manifest(dir).Get("bin")
	targets := texts(bin)
	for _, command := range bin.Fields() {
		targets = append(targets, command.Value.Str())
	}
	for _, target := range targets {
		paths = append(paths, cmp.Or(r.Resolve(path.Join(dir, "package.json"), "./"+target, Static).Path, path.Join(dir, target)))
	}
	return paths
}
