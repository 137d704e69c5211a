package contracts

import (
	"path"
	"slices"
	"strings"

	"audit/contracts/internal/imports"
	"audit/rules"
)

// An edge is an include that resolves.
type edge struct {
	imports.Import
	target string
}

// A graph gives the edges that leave each file.
type graph map[string][]edge

// checkCycles reports each strongly connected component once, by the shortest cycle through its first file.
func (c *contract) checkCycles() ([]rules.Finding, error) {
	if c.Includes == nil || !c.Includes.Cycles {
		return nil, nil
	}
	g := graph{}
	for _, v := range c.visits {
		g[v.path] = v.keep().edges
	}
	// Telling an import of types alone takes a parse, so it is done only for those that may close a cycle.
	for _, component := range g.components(c.paths) {
		for _, file := range component {
			g[file] = slices.DeleteFunc(g[file], func(e edge) bool {
				_, inside := slices.BinarySearch(component, e.target)
				return inside && c.run.resolver.IsErased(e.Import)
			})
		}
	}
	var findings []rules.Finding
	for _, component := range g.components(c.paths) {
		cycle := g.shortestCycle(component)
		if cycle == nil {
			continue
		}
		names := []string{path.Base(component[0])}
		var steps []rules.Related
		for _, e := range cycle {
			names = append(names, path.Base(e.target))
			steps = append(steps, related(e.At.Position(), "leads to %s", path.Base(e.target))...)
		}
		finding := c.finding(cycle[0].At.Position(), "cycle", "",
			"these files form a cycle: %s; move what they share to a file of its own", strings.Join(names, " -> "))
		finding.Related, finding.Size = steps[1:], g.edgesWithin(component)
		findings = append(findings, finding)
	}
	return findings, nil
}

// components returns the strongly connected components, each sorted, by Tarjan's algorithm.
func (g graph) components(files []string) (all [][]string) {
	const finished = 1 << 30
	low := map[string]int{}
	var stack []string
	var descend func(file string)
	descend = func(file string) {
		stack = append(stack, file)
		depth := len(stack)
		low[file] = depth
		for _, e := range g[file] {
			if low[e.target] == 0 {
				descend(e.target)
			}
			low[file] = min(low[file], low[e.target])
		}
		if low[file] == depth {
			component := slices.Sorted(slices.Values(stack[depth-1:]))
			for _, member := range component {
				low[member] = finished
			}
			all, stack = append(all, component), stack[:depth-1]
		}
	}
	for _, file := range files {
		if low[file] == 0 {
			descend(file)
		}
	}
	return all
}

func (g graph) shortestCycle(component []string) []edge {
	arrival := map[string]edge{}
	for queue := []string{component[0]}; len(queue) > 0; queue = queue[1:] {
		for _, e := range g[queue[0]] {
			_, inside := slices.BinarySearch(component, e.target)
			if _, seen := arrival[e.target]; inside && !seen {
				arrival[e.target], queue = e, append(queue, e.target)
			}
		}
	}
	var cycle []edge
	for e, ok := arrival[component[0]]; ok; e = arrival[e.At.File.Path] {
		cycle, ok = append(cycle, e), e.At.File.Path != component[0]
	}
	slices.Reverse(cycle)
	return cycle
}

func (g graph) edgesWithin(component []string) (count int) {
	for _, file := range component {
		for _, e := range g[file] {
			if _, inside := slices.BinarySearch(component, e.target); inside {
				count++
			}
		}
	}
	return count
}
