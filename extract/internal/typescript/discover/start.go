package discover

import (
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models"
	"audit/extract/internal/typescript/models/node"
	"audit/extract/internal/typescript/models/sdk"
)

// A Started is a program whose start-up has run, so that calls can be made.
type Started struct {
	Machine *interp.Machine
	Servers *sdk.Library
}

// Start runs the programs that Tools runs for a request without an export.
func Start(req listing.Request) ([]Started, error) {
	d, err := newDiscovery(req)
	if err != nil {
		return nil, err
	}
	programs, err := d.programs()
	started := make([]Started, len(programs))
	for i, p := range programs {
		p.m.Skipping, started[i] = nil, Started{p.m, p.servers}
	}
	return started, err
}

// StartExport loads the files of a request with an export, and returns the project's own objects for its tools, by name.
func StartExport(req listing.Request) (Started, map[string]*value.Object, error) {
	m, _ := models.NewMachine(req.Files, node.Host{Assume: req.Assume})
	started := Started{m, sdk.Install(m)}
	name, members, _ := strings.Cut(req.Export, ".")
	modules, err := loadHolders(m, req.Paths, name)
	found := newGatherer(m)
	for _, mod := range modules {
		m.Run(mod.Span(), func() value.Value {
			tools := m.Heap.NewArray(mod.Span())
			if v := mod.Find(m, value.String{Text: name, At: mod.Span()}); v != nil {
				found.add(tools, descend(m, v, members))
			}
			return tools
		})
	}
	objects := map[string]*value.Object{}
	for object, definition := range found.definitions {
		name, _ := definition.Lookup("name")
		if text, ok := name.Value.(value.String); ok && (objects[text.Text] == nil || objects[text.Text].At.Start < object.At.Start) {
			objects[text.Text] = object
		}
	}
	return started, objects, err
}
