package discover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/lang/tssource"
	"audit/internal/parallel"
	"audit/internal/spell"
)

// A discovery finds tools by running the start-up of a surface's programs against models of the SDKs.
type discovery struct {
	listing.Request
	resolver *tssource.Resolver
	graph    *graph
	// skipsCalls says whether costly calls may be skipped.
	skipsCalls bool
}

func newDiscovery(req listing.Request) (*discovery, error) {
	paths := slices.DeleteFunc(slices.Clone(req.Paths), func(name string) bool { return !isProductCode(name) })
	if len(paths) == 0 { // whoever names only such files means them
		paths = slices.DeleteFunc(slices.Clone(req.Paths), func(name string) bool { return !lang.IsScript(name) })
	}
	if _, err := parallel.Map(paths, req.Files.Read); err != nil {
		return nil, err
	}
	req.Paths = paths
	d := &discovery{Request: req, resolver: tssource.NewResolver(req.Files), skipsCalls: true}
	d.graph = newGraph(d.newProgram().m, paths)
	return d, nil
}

func discoverTools(req listing.Request) (listing.Result, error) {
	d, err := newDiscovery(req)
	if err != nil {
		return listing.Result{}, err
	}
	result, err := d.result()
	if err == nil && (listing.DependsOnSkippedCall(result.Tools) || slices.ContainsFunc(result.Guesses, listing.DependsOnSkippedCall)) {
		d.skipsCalls = false
		// Without skipping, the budget may run out first.
		if exact, err := d.result(); err == nil && (exact.Tools.Unknown == nil || len(exact.Tools.Items) >= len(result.Tools.Items)) {
			result = exact
		}
	}
	if err == nil && len(result.Tools.Items)+len(result.Guesses) == 0 && result.Tools.Unknown == nil {
		err = d.noTools()
	}
	return result, err
}

func (d *discovery) result() (listing.Result, error) {
	programs, err := d.programs()
	if err != nil {
		return listing.Result{}, err
	}
	all := d.joinLists(programs)
	if all.Unknown == nil && len(all.Items) == 0 {
		all.Unknown = d.unmodelledLibrary()
	}
	guesses := d.guesses(all)
	all.Unknown = cmp.Or(all.Unknown, patchedSDK(d.Files))
	return listing.Result{Tools: all, Guesses: guesses}, nil
}

// packages returns an import of each installed package that the files use and that has no model.
func (d *discovery) packages() map[string]tssource.Import {
	m, found := d.newProgram().m, map[string]tssource.Import{}
	for _, name := range slices.Sorted(maps.Keys(d.graph.imports)) {
		file, err := d.Files.Read(name)
		if err != nil {
			continue
		}
		for _, i := range tssource.Imports(file) {
			pkg := interp.PackageName(i.Specifier)
			if _, known := found[pkg]; !known && !i.IsTypeOnly && m.Packages[pkg] == nil && !sdk.IsModelled(pkg) && !tssource.IsRelative(i.Specifier) &&
				!tssource.IsBuiltin(i.Specifier) && m.Resolver.Resolve(name, i.Specifier, i.Kind).Path == "" {
				found[pkg] = i
			}
		}
	}
	return found
}

// unmodelledLibrary returns the place where the files import an MCP library that has no model, or nil.
func (d *discovery) unmodelledLibrary() *jsontree.Unknown {
	packages := d.packages()
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		if i := packages[name]; strings.Contains(strings.ToLower(i.Specifier), "mcp") {
			return &jsontree.Unknown{At: i.At, Reason: "the server is built on the package \"" + name +
				"\", which is not modelled; name its tools with `export`, or save its tools/list answer and use that as a `json` surface"}
		}
	}
	return nil
}

func (d *discovery) noTools() error {
	remedy := "list the files that register them, or name the value that holds them with `export`"
	if packages := d.packages(); len(packages) > 0 && !slices.Contains(slices.Collect(maps.Values(d.graph.serverFiles)), true) {
		remedy = "they use no MCP library that audit models, but " + spell.List(slices.Sorted(maps.Keys(packages)), 8) +
			"; if the server is built on one of those, name its tools with `export`, or save its tools/list answer and use that as a `json` surface"
	}
	return fault.At(d.Place("files"), "found no tools in %s; %s", spell.Count(len(d.Paths), "script"), remedy)
}

// isProductCode reports whether a file is a script, and neither a test nor a declaration file.
func isProductCode(name string) bool {
	return lang.IsScript(name) && !lang.IsTest(name) && !tssource.IsDeclarationFile(name)
}
