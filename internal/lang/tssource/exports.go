package tssource

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/lang"
)

// splitSpecifier splits a bare specifier into the name of a package and a subpath such as "./tools".
func splitSpecifier(specifier string) (name, subpath string) {
	parts := strings.Split(specifier, "/")
	length := 1
	if strings.HasPrefix(specifier, "@") {
		length = min(2, len(parts))
	}
	name = strings.Join(parts[:length], "/")
	return name, "." + specifier[len(name):]
}

// inPackage resolves a bare specifier that names a package within the project.
func (r *Resolver) inPackage(q request, specifier string) Resolution {
	name, subpath := splitSpecifier(specifier)
	linked := r.link(path.Dir(q.from), name)
	if linked.dir == "" {
		return Resolution{}
	}
	found := r.entryPoint(q, linked.dir, subpath)
	if found.Path != "" {
		found.Ambiguity, found.IsPublished = cmp.Or(linked.ambiguity, found.Ambiguity), r.isPublished(linked.dir, name)
	}
	return found
}

func (r *Resolver) entryPoint(q request, dir, subpath string) Resolution {
	manifest := r.manifest(dir)
	exports := manifest.Get("exports")
	switch {
	case len(exports.Fields()) > 0 && strings.HasPrefix(exports.Members[0].Key, "."):
		target, star := bestPattern(exports, subpath)
		return r.conditional(q, dir, target, star, false)
	case exports != nil && !exports.Is(jsontree.Null):
		if subpath != "." {
			return Resolution{}
		}
		return r.conditional(q, dir, exports, "", false)
	}
	// After those that Node tries come the targets of bundlers, and of packages that are published from their build.
	targets := []string{subpath, path.Join("dist", subpath)}
	if subpath == "." {
		targets = []string{manifest.Get("main").Str(), "index", manifest.Get("module").Str(), "dist/index"}
	}
	for _, target := range targets {
		if found := r.built(dir, target); found.Path != "" {
			return found
		}
	}
	return Resolution{}
}

func (r *Resolver) packageImport(q request, specifier string) Resolution {
	manifest := r.nearest(path.Dir(q.from), "package.json")
	target, star := bestPattern(r.json(manifest).Get("imports"), specifier)
	return r.conditional(q, path.Dir(manifest), target, star, true)
}

// conditional resolves a value of "exports" or "imports" under each set of conditions that may be in force.
func (r *Resolver) conditional(q request, dir string, value *jsontree.Node, star string, mayNamePackage bool) Resolution {
	var found Resolution
	for _, format := range r.formats(q) {
		under := func(extra ...string) (Resolution, bool) {
			target, _ := chooseTarget(value, append(extra, format, "node", "node-addons", "module-sync", "default"))
			target = strings.ReplaceAll(target, "*", star)
			switch {
			case strings.HasPrefix(target, "./"):
				return r.built(dir, target), true
			case target != "" && mayNamePackage:
				return r.inPackage(q, target), true
			}
			return Resolution{}, false
		}
		node, isExported := under()
		if custom := texts(r.configOf(path.Dir(q.from)).option("customConditions")); custom != nil {
			tsc, _ := under(custom...)
			node = either(tsc, node, "whether Node is given the `customConditions` of tsconfig.json")
		}
		if node.Path == "" && isExported {
			// The build is missing, and these often name its source.
			node, _ = under("source", "types")
		}
		found = either(found, node, "whether this file is compiled to ESM or to CommonJS; set `module` in tsconfig.json")
	}
	return found
}

// formats returns the condition, "import" or "require", that an import meets at run time; both, if the build is not known.
func (r *Resolver) formats(q request) []string {
	esm, commonJS := []string{"import"}, []string{"require"}
	dir := path.Dir(q.from)
	module := strings.ToLower(r.configOf(dir).option("module").Str())
	isModulePackage := r.json(r.nearest(dir, "package.json")).Get("type").Str() == "module"
	switch extension := path.Ext(q.from); {
	case q.kind == Require:
		return commonJS
	case lang.Of(q.from) != lang.TypeScript, extension == ".mts":
		return esm
	case module == "commonjs":
		return commonJS
	case q.kind == Dynamic && module != "":
		return esm
	case extension == ".cts", strings.HasPrefix(module, "node") && !isModulePackage:
		return commonJS
	case isModulePackage:
		return esm
	}
	return []string{"import", "require"}
}

// chooseTarget returns the first target whose conditions hold. A null target is decided, but empty.
func chooseTarget(value *jsontree.Node, conditions []string) (target string, isDecided bool) {
	if value.Is(jsontree.String) || value.Is(jsontree.Null) {
		return value.Str(), true
	}
	for _, item := range value.Elements() {
		// An array falls back over invalid targets, and not over missing files.
		if target, _ = chooseTarget(item, conditions); strings.HasPrefix(target, "./") {
			return target, true
		}
	}
	for _, member := range value.Fields() {
		if slices.Contains(conditions, member.Key) {
			if target, isDecided = chooseTarget(member.Value, conditions); isDecided {
				return target, true
			}
		}
	}
	return "", value.Is(jsontree.Array)
}

// bestPattern picks the key of an "exports", "imports" or "paths" table that fits
// name most closely, and returns its value and what its * stands for.
func bestPattern(table *jsontree.Node, name string) (value *jsontree.Node, star string) {
	maxPrefixLength, maxKeyLength := -1, -1
	for _, member := range table.Fields() {
		if member.Key == name {
			return member.Value, ""
		}
		prefix, suffix, isWild := strings.Cut(member.Key, "*")
		rest, hasPrefix := strings.CutPrefix(name, prefix)
		isCloser := cmp.Or(len(prefix)-maxPrefixLength, len(member.Key)-maxKeyLength) > 0
		if middle, hasSuffix := strings.CutSuffix(rest, suffix); isWild && hasPrefix && hasSuffix && middle != "" && isCloser {
			value, star, maxPrefixLength, maxKeyLength = member.Value, middle, len(prefix), len(member.Key)
		}
	}
	return value, star
}
