package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/spell"
)

// exportedTools lists the tools in the value that req.Export names, in each file that has one.
func exportedTools(m *interp.Machine, req listing.Request) (listing.Result, error) {
	name, members, _ := strings.Cut(req.Export, ".")
	modules, err := loadHolders(m, req.Paths, name)
	if err != nil {
		return listing.Result{}, err
	}
	m.RunLater()
	mayRun := namedInProject(m.Files)
	compute := func() *jsontree.Node {
		return withUncalledWrites(m, mayRun, func() *jsontree.Node { return gatherExports(m, modules, name, members) })
	}
	list := compute()
	switch {
	case list == nil:
		return listing.Result{}, noSuchExport(m, req, name)
	case len(list.Items) == 0 && list.Unknown == nil:
		return listing.Result{}, fault.At(req.Place("export"),
			"%q holds no tools; name a list, record or Map of tools, one tool, or a function that returns them", req.Export)
	}
	list.Unknown = cmp.Or(list.Unknown, m.Unseen.Export())
	// A module that throws may have been about to change a definition.
	for _, mod := range m.Modules() {
		if list.Unknown == nil && mod.Failure != nil && mod.Err == nil {
			list.Unknown = mod.Failure.Export()
		}
	}
	if list.Unknown == nil {
		list.Unknown = changedFromOutside(m, modules, list, compute)
	}
	return listing.Result{Tools: list}, nil
}

// gatherExports returns the tools behind a name, or nil when no module has it.
func gatherExports(m *interp.Machine, modules []*interp.Module, name, members string) *jsontree.Node {
	var tools *value.Array
	var seen []value.Value
	found := newGatherer(m)
	for _, mod := range modules {
		v := m.Run(mod.Span(), func() value.Value { return mod.Find(m, value.String{Text: name, At: mod.Span()}) })
		if v == nil || slices.Contains(seen, v) {
			continue
		}
		if seen = append(seen, v); tools == nil {
			tools = m.Heap.NewArray(v.Span().Or(mod.Span()))
		}
		outcome := m.Run(v.Span(), func() value.Value {
			found.add(tools, descend(m, v, members))
			return tools
		})
		if unknown := cmp.Or(mod.Failure, mod.CutShort, value.UnknownOf(outcome)); unknown != nil {
			tools.Open(m.Heap, unknown)
		}
	}
	if tools == nil {
		return nil
	}
	return value.Export(tools)
}

// loadHolders runs the files that may have or change a name, and returns the former.
func loadHolders(m *interp.Machine, paths []string, name string) (holders []*interp.Module, err error) {
	var wanted, holding []string
	for _, path := range paths {
		file, err := m.Files.Read(path)
		if err != nil {
			return nil, err
		}
		if len(paths) == 1 || strings.Contains(file.Text, name) || strings.Contains(file.Text, "export *") {
			holding = append(holding, path)
		} else if m.OnlyDeclares(path) {
			continue
		}
		wanted = append(wanted, path)
	}
	m.Prefetch(wanted)
	for _, path := range wanted {
		mod := m.Load(path)
		if mod.Err != nil {
			return nil, mod.Err
		}
		if slices.Contains(holding, path) {
			holders = append(holders, mod)
		}
	}
	return holders, nil
}

// descend follows the dotted members of an export such as "registry.tools".
func descend(m *interp.Machine, v value.Value, members string) value.Value {
	for member := range strings.SplitSeq(members, ".") {
		if member == "" {
			break
		}
		owner, at := v, v.Span()
		if v = m.Get(owner, value.String{Text: member, At: at}); interp.TypeOf(v) == "function" {
			v = m.Call(at, v, owner)
		}
	}
	return v
}

func noSuchExport(m *interp.Machine, req listing.Request, name string) error {
	const maxFilesForHint = 50
	var names []string
	for _, path := range req.Paths[:min(len(req.Paths), maxFilesForHint)] {
		mod := m.Load(path)
		if unknown := mod.UnknownNames(); unknown != nil && strings.Contains(mod.File.Text, name) {
			return fault.At(unknown.At.Position(), "cannot find %q: %s", name, unknown.Reason)
		}
		names = append(names, mod.Names()...)
	}
	slices.Sort(names)
	return fault.At(req.Place("export"), "no value named %q is declared in %s; %s", name, spell.List(req.Paths, 3), spell.Hint(name, slices.Compact(names)))
}
