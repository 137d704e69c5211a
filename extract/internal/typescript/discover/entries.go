package discover

import (
	"cmp"
	"path"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/internal/jsontree"
)

// programs runs each entry point by itself, as Node would, and returns those that start a server.
// If none does, the files are a library, and make one program.
func (d *discovery) programs() (started []*program, err error) {
	roots := d.graph.roots(d.Paths)
	var last, empty *program
	var mayServe []*program
	var fatal *value.Unknown
	for _, root := range d.entriesFirst(roots) {
		if len(started) > 0 && (started[0].m.OnlyDeclares(root) || slices.ContainsFunc(started, func(p *program) bool { return p.hasLoaded(root) })) {
			continue
		}
		last = d.newProgram()
		if err := last.start(root); err != nil {
			return nil, err
		}
		switch {
		case last.servers.Serves() || last.servers.Fault != nil || last.fatal != nil && last.servers.Connected():
			started = append(started, last)
		case last.fatal != nil && (last.servers.HasServer() || d.isCommand(last)), last.entry.CutShort != nil,
			last.servers.HasServer() && len(last.servers.Idle()) == 0:
			mayServe = append(mayServe, last) // it may serve in a way that was not followed, or fail to
		}
		if fatal = cmp.Or(fatal, last.fatal); last.servers.ConnectedEmpty().File != nil {
			empty = last
		}
	}
	if len(started) > 0 {
		return append(started, mayServe...), nil
	}
	if empty != nil && len(mayServe) == 0 {
		return []*program{empty}, nil
	}
	if last == nil || len(roots) > 1 {
		last = d.newProgram()
	}
	last.fatal = fatal
	return []*program{last}, last.openAsLibrary(roots)
}

// entriesFirst returns the roots that may start a server: first those that do something, and of those the largest.
func (d *discovery) entriesFirst(roots []string) []string {
	m, rank := d.newProgram().m, map[string]int{}
	roots = slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return !d.graph.starting[root] })
	for _, root := range roots {
		if len(roots) > 1 && !m.OnlyDeclares(root) {
			rank[root] = len(closure(d.graph.imports, root))
		}
	}
	slices.SortStableFunc(roots, func(a, b string) int { return rank[b] - rank[a] })
	return roots
}

// joinLists makes one list of those of several programs. Programs that share a tool are ways to start one server, so
// what only some of them serve is conditional, unless the package installs those as its commands.
func (d *discovery) joinLists(programs []*program) *jsontree.Node {
	lists := make([]*jsontree.Node, len(programs))
	for i, p := range programs {
		lists[i] = p.tools()
	}
	names := make([]map[listing.ToolKey]bool, len(lists))
	for i, list := range lists {
		names[i] = map[listing.ToolKey]bool{}
		for _, tool := range list.Items {
			names[i][listing.KeyOf(tool)] = true
		}
	}
	all := &jsontree.Node{Kind: jsontree.Array}
	for i, list := range lists {
		for j := range lists {
			isIn := func(tool *jsontree.Node) bool { return names[j][listing.KeyOf(tool)] }
			if i == j || !slices.ContainsFunc(list.Items, isIn) || d.isCommand(programs[i]) && !d.isCommand(programs[j]) {
				continue
			}
			for _, tool := range list.Items {
				tool.Conditional = tool.Conditional || !isIn(tool)
			}
		}
		listing.Unite(all, list)
	}
	return all
}

// isCommand reports whether a program's entry point is what its package installs.
func (d *discovery) isCommand(p *program) bool {
	entry := p.entry.File.Path
	for folder := path.Dir(entry); ; folder = path.Dir(folder) {
		if commands := d.resolver.Commands(folder); len(commands) > 0 || folder == "." {
			return slices.Contains(commands, entry)
		}
	}
}
