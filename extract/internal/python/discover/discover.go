// Package discover finds the tools of a Python server by evaluating its start-up against models of the libraries.
package discover

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"audit/extract/internal/listing"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/lang/pysource"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// Tools lists the tools that some programs of Start serve.
func Tools(programs []*Program) listing.Result {
	// The entry points of one server are alternatives. Different servers are served side by side.
	var lists []*jsontree.Node
	var findings, notes []rules.Finding
	for _, p := range programs {
		if p.Servers != nil && p.Tools.Unknown == nil && notes == nil {
			notes = p.syntaxErrors()
		}
		if p.Servers != nil && p.models.RuntimeTools != nil && findings == nil {
			finding := rules.New("extract/unresolved", "", p.models.RuntimeTools.At.Position(),
				"the lifespan tries to add tools here whose names it learns at run time; they are in no source file, and are not checked")
			finding.Severity = rules.Warning
			findings = append(findings, finding)
		}
		if i := slices.IndexFunc(lists, func(list *jsontree.Node) bool { return list.At == p.Tools.At }); i >= 0 {
			lists[i] = listing.Either(lists[i], p.Tools, p.Tools.At)
		} else {
			lists = append(lists, p.Tools)
		}
	}
	all := &jsontree.Node{Kind: jsontree.Array}
	for _, list := range lists {
		listing.Unite(all, list)
	}
	functions := sync.OnceValue(func() []listing.Function { return functionsOf(programs) })
	return listing.Result{Tools: all, Findings: append(findings, notes...), Functions: functions}
}

// Start evaluates the start-up of each server in some files, and returns at least one program. One whose Servers is nil may have no machine.
func Start(req listing.Request) ([]*Program, error) {
	files, err := parallel.Map(productFiles(req.Paths), req.Files.Read)
	if err != nil {
		return nil, err
	}
	var programs []*Program
	for _, p := range projectsOf(req, files) {
		p.skipsCalls = true
		started := p.start()
		if slices.ContainsFunc(started, func(program *Program) bool { return listing.DependsOnSkippedCall(program.Tools) }) {
			p.skipsCalls = false
			started = p.start()
		}
		programs = append(programs, started...)
	}
	if len(programs) > 0 {
		return programs, nil
	}
	if name, file := unmodelledLibrary(req.Files, files); name != "" {
		start := max(strings.Index(file.Text, "from "+name), strings.Index(file.Text, "import "+name), 0)
		reason := fmt.Sprintf("the server is built on the package %q, which is not modelled; "+
			"save its answer to tools/list as JSON, and use that as the surface", name)
		return []*Program{{Tools: withUnknown(nil, &jsontree.Unknown{At: file.Span(start, start+len("from ")+len(name)), Reason: reason})}}, nil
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

// usesLibrary reports whether a file imports one of the libraries of servers that are modelled.
func usesLibrary(file *source.File) bool {
	return pysource.LibraryOf(file, func(string) bool { return true }) != ""
}

// makesServer reports whether a file seems to make a server, or a class of them.
func makesServer(file *source.File) bool {
	return source.ContainsAny(file.Text, "FastMCP", "Server(", "Server[", "Server)", "Server as ") && usesLibrary(file)
}

// unmodelledLibrary returns an installed package for MCP servers that one of some files imports, and that file.
func unmodelledLibrary(set *source.Set, files []*source.File) (string, *source.File) {
	for _, file := range files {
		if name := pysource.LibraryOf(file, func(module string) bool {
			resolver := newResolver(set, pysource.ProjectOf(set, file.Path), files)
			_, isOwn := resolver.Find(append(resolver.Roots, path.Dir(file.Path)), module)
			return isOwn
		}); name != "" && !usesLibrary(file) {
			return name, file
		}
	}
	return "", nil
}

func withUnknown(list *jsontree.Node, unknown *jsontree.Unknown) *jsontree.Node {
	list = cmp.Or(list, &jsontree.Node{Kind: jsontree.Array})
	list.Unknown = cmp.Or(list.Unknown, unknown)
	return list
}
