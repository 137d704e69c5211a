package discover

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models"
	"audit/extract/internal/typescript/models/node"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/internal/spell"
)

// A discovery finds tools by running a program's start-up against models of the SDKs.
type discovery struct {
	m       *interp.Machine
	servers *sdk.Library
	// seeds are the files that register tools or make servers.
	seeds []string
	// definers are the imported files that seem to define tools, and so will be needed.
	definers []string
	// doubt says why there may be tools that were not seen.
	doubt *value.Unknown
}

func newDiscovery(req listing.Request) *discovery {
	m, _ := models.NewMachine(req.Files, node.Host{Assume: req.Assume})
	m.ReplaceModule = bundleStub
	return &discovery{m: m, servers: sdk.Install(m)}
}

func isSeed(text string) bool { return sdk.Registers(text) || sdk.MakesServer(text) }

func discoverTools(req listing.Request) (listing.Result, error) {
	paths := slices.DeleteFunc(slices.Clone(req.Paths), func(name string) bool { return !isProductCode(name) })
	if len(paths) == 0 { // whoever names only such files means them
		paths = slices.DeleteFunc(slices.Clone(req.Paths), func(name string) bool { return !lang.IsScript(name) })
	}
	files, err := parallel.Map(paths, req.Files.Read)
	if err != nil {
		return listing.Result{}, err
	}
	hasty := newDiscovery(req)
	hasty.m.Incidental = isIncidental
	list, err := hasty.tools(files)
	if err == nil && sufferedFromHaste(list) {
		list, err = newDiscovery(req).tools(files)
	}
	if err != nil {
		return listing.Result{}, err
	}
	result := withGuesses(list, req, files)
	if len(result.Tools.Items)+len(result.Guesses) == 0 && result.Tools.Gap == nil {
		return listing.Result{}, fault.At(req.Place("files"),
			"found no tools in %s; list the files that register them, or name the value that holds them with `export`",
			spell.Count(len(paths), "script"))
	}
	return result, nil
}

func (d *discovery) tools(files []*source.File) (*jsontree.Node, error) {
	if err := d.run(files); err != nil {
		return nil, err
	}
	list := settled(d.m, func() *jsontree.Node { return d.servers.Tools(d.m) })
	list.Gap = cmp.Or(list.Gap, d.doubt.Gap())
	return list, nil
}

func (d *discovery) run(files []*source.File) error {
	m := d.m
	entries, others := d.plan(files)
	m.Prefetch(slices.Concat(entries, d.seeds, d.definers))
	for _, name := range entries {
		m.Load(name)
	}
	d.afterStartUp()
	// What start-up did not reach may be dead, if start-up led to a server.
	if d.servers.Serves() {
		d.servers.Unsure = value.Unknownf(source.Span{}, "nothing in view runs this code")
	}
	if d.servers.Unsure != nil {
		others = slices.DeleteFunc(others, func(name string) bool { return !slices.Contains(d.seeds, name) })
	}
	m.Prefetch(others)
	for _, name := range others {
		m.Load(name)
	}
	d.enterUncalled(sdk.Registers)
	d.afterStartUp()
	for _, mod := range m.Modules() {
		seed := slices.Contains(d.seeds, mod.File.Path)
		if seed && mod.Err != nil {
			return mod.Err
		}
		if seed || slices.Contains(entries, mod.File.Path) {
			d.doubt = cmp.Or(d.doubt, mod.Failure, mod.CutShort)
		}
	}
	for _, skip := range m.Skipped() {
		if slices.ContainsFunc(skip.Code, func(code source.Span) bool { return sdk.Registers(code.Text()) }) {
			d.doubt = cmp.Or(d.doubt, skip.Cause)
		}
	}
	for _, rejection := range m.Rejections() {
		if d.servers.Unsure == nil && rejection.At.File != nil && slices.Contains(d.seeds, rejection.At.File.Path) {
			d.doubt = cmp.Or(d.doubt, rejection)
		}
	}
	return nil
}

func (d *discovery) afterStartUp() {
	// A request handler may make a server, and a server's callback may set a timer.
	for range 2 {
		d.servers.Initialize(d.m)
		d.m.RunLater()
	}
	d.servers.Initialize(d.m)
}
