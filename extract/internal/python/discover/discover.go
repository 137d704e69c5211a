// Package discover finds the tools of a Python server by evaluating its start-up against models of the libraries.
package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/listing"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models/sdk"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/lang/pysource"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// Tools lists the tools that the servers in some files serve.
func Tools(req listing.Request) (listing.Result, error) {
	programs, err := Start(req, nil)
	if err != nil {
		return listing.Result{}, err
	}
	// The entry points of one server are alternatives. Different servers are served side by side.
	var lists []*jsontree.Node
	var findings []rules.Finding
	for _, p := range programs {
		if extras := p.models.Extras; extras != nil && findings == nil {
			finding := rules.New("extract/unresolved", "", extras.At.Position(),
				"the lifespan tries to add tools here whose names it learns at run time; they are in no source file, and are not checked")
			finding.Severity = rules.Warning
			findings = append(findings, finding)
		}
		if i := slices.IndexFunc(lists, func(list *jsontree.Node) bool { return list.At == p.Tools.At }); i >= 0 {
			lists[i] = sdk.Either(lists[i], p.Tools)
		} else {
			lists = append(lists, p.Tools)
		}
	}
	all := &jsontree.Node{Kind: jsontree.Array}
	for _, list := range lists {
		sdk.Unite(all, list)
	}
	return listing.Result{Tools: all, Findings: findings}, nil
}

// Start evaluates the start-up of each server in some files, and returns at least one program.
// Prepare, if set, sees each machine before it runs any of the project's code, and may set its hooks.
func Start(req listing.Request, prepare func(*interp.Machine)) ([]*Program, error) {
	files, err := parallel.Map(productFiles(req.Paths), req.Files.Read)
	if err != nil {
		return nil, err
	}
	var programs []*Program
	for _, p := range projectsOf(req, files) {
		p.prepare, p.skipsCalls = prepare, true
		started := p.start()
		if slices.ContainsFunc(started, func(program *Program) bool { return dependsOnSkippedCall(program.Tools) }) {
			p.skipsCalls = false
			started = p.start()
		}
		programs = append(programs, started...)
	}
	if len(programs) > 0 {
		return programs, nil
	}
	if name, file := unmodelledLibrary(req.Files, files); name != "" {
		return nil, fault.At(req.Place("files"), "%s is built on the package %s, which audit has no model of; "+
			"save its tools/list with `audit snapshot`, and use that as a json surface", file.Path, name)
	}
	return nil, fault.At(req.Place("files"), "found no server that serves tools in %s; list the files that make and start it",
		spell.Count(len(files), "Python file"))
}

// productFiles leaves out tests and virtual environments, unless there is nothing else.
func productFiles(paths []string) []string {
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !strings.HasSuffix(name, ".py") })
	if own := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return lang.RoleOf(name) >= lang.Test }); len(own) > 0 {
		return own
	}
	return paths
}

// UsesLibrary reports whether a file imports one of the libraries of servers that are modelled.
func UsesLibrary(file *source.File) bool {
	return strings.Contains(file.Text, "mcp") && slices.ContainsFunc(pysource.Imports(file), func(name string) bool {
		top, _, _ := strings.Cut(name, ".")
		return top == "mcp" || top == "fastmcp"
	})
}

// MakesServer reports whether a file seems to make a server, or a class of them.
func MakesServer(file *source.File) bool {
	return containsAny(file.Text, "FastMCP", "Server(", "Server[", "Server)", "Server as ") && UsesLibrary(file)
}

// unmodelledLibrary returns an installed package for MCP servers that one of some files imports, and that file.
func unmodelledLibrary(set *source.Set, files []*source.File) (string, *source.File) {
	for _, file := range files {
		for _, name := range pysource.Imports(file) {
			top, _, _ := strings.Cut(name, ".")
			if !strings.Contains(top, "mcp") || top == "mcp" || top == "fastmcp" {
				continue
			}
			resolver := newResolver(set, pysource.ProjectOf(set, file.Path), files)
			if _, isOwn := resolver.Find(resolver.Roots, top); !isOwn {
				return top, file
			}
		}
	}
	return "", nil
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func withGap(list *jsontree.Node, gap *jsontree.Gap) *jsontree.Node {
	list = cmp.Or(list, &jsontree.Node{Kind: jsontree.Array})
	list.Gap = cmp.Or(list.Gap, gap)
	return list
}
