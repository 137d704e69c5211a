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
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A program is one run of Node.
type program struct {
	*discovery
	m       *interp.Machine
	servers *sdk.Library
	entry   *interp.Module
	// isLibrary is set when no entry point starts a server, so that any exported function may be called.
	isLibrary bool
	// isGuessing is set when the program runs only to make the objects that look like tools.
	isGuessing bool
	// fatal says where start-up throws or exits on every path.
	fatal *value.Unknown
	// unknownRest says why there may be tools that were not seen.
	unknownRest *value.Unknown
}

func (d *discovery) newProgram() *program {
	p := &program{discovery: d}
	onOutput := func(c *interp.Call) { p.servers.NoteOutput(c) }
	p.m, _ = models.NewMachine(d.Files, node.Host{Assume: d.Assume, ZodMajor: d.ZodMajor, OnOutput: onOutput})
	p.m.Resolver, p.m.ReplaceModule = d.resolver, BundleStub
	if p.servers = sdk.Install(p.m); d.skipsCalls {
		p.m.Skipping = &interp.Skipping{MaySkip: isUnrelated, MustRun: changesTools(), Servers: p.servers.Count}
	}
	return p
}

// start runs an entry point, and then the callbacks that it leaves behind.
func (p *program) start(entry string) error {
	m := p.m
	m.Prefetch([]string{entry})
	m.Strict = true // no callback has been skipped yet, so an undefined value is certain
	p.entry = m.Load(entry)
	m.Strict = false
	rejection := m.CertainRejection
	if p.servers.LateRegistration.File != nil && len(p.Paths) > 1 {
		p.unknownRest = value.Unknownf(p.servers.LateRegistration,
			"this runs only if %s is the entry point, and its import has started the server; name the entry point alone under `files`", entry)
	}
	// A host such as a worker runtime calls what the entry point exports by default.
	if exported := p.entry.Find(m, value.String{Text: "default"}); exported != nil {
		m.HandOut(exported)
	}
	p.afterStartUp()
	if len(m.ComputedImports()) > 0 && p.servers.Serves() {
		p.markLater()
		p.loadRest(func(name string) bool { return p.graph.serverFiles[name] })
	}
	p.callUncalled(sdk.Registers)
	p.afterStartUp()
	// A start-up that catches what it throws, or that exits, has failed if it never got to connect.
	if p.fatal = p.entry.Fatal; !p.servers.Connected() {
		p.fatal = cmp.Or(p.fatal, rejection, p.entry.Exit)
	} else if p.entry.Exit != nil {
		p.fatal = cmp.Or(p.fatal, rejection)
	}
	return p.unreadServerFile()
}

// openAsLibrary loads all that leads to a server, and calls the functions that a user of it would.
func (p *program) openAsLibrary(roots []string) error {
	p.isLibrary = true
	p.m.Prefetch(roots)
	p.loadRest(func(name string) bool { return p.graph.leading[name] && !p.servers.Serves() })
	p.afterStartUp()
	idle := p.servers.Idle()
	p.callUncalled(func(text string) bool {
		return sdk.Registers(text) || sdk.MakesServer(text) || len(idle) > 0 && sdk.Connects(text)
	})
	p.afterStartUp()
	if len(idle) > 0 && !p.servers.Connected() && p.failure() == nil && !p.exports(roots, idle) {
		p.unknownRest = listing.StartUpFails(idle[0].Span(), "this server is neither connected nor exported, so it serves nothing; connect it to a transport")
	}
	p.isLibrary = !p.servers.Serves()
	return p.unreadServerFile()
}

// exports reports whether a user of the root modules can get at one of some servers.
func (p *program) exports(roots []string, servers []value.Value) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		return p.m.Reaches(p.m.Load(root), func(v value.Value) bool { return slices.Contains(servers, v) })
	})
}

func (p *program) loadRest(wanted func(name string) bool) {
	for _, name := range p.graph.startersFirst(p.Paths) {
		if wanted(name) {
			p.m.Load(name)
		}
	}
}

func (p *program) hasLoaded(name string) bool {
	return slices.ContainsFunc(p.m.Modules(), func(mod *interp.Module) bool { return mod.File.Path == name })
}

// markLater makes whatever is registered from now on conditional.
func (p *program) markLater() {
	p.servers.Later = cmp.Or(p.servers.Later, value.Unknownf(source.Span{}, "this code runs after start-up, if at all"))
}

func (p *program) afterStartUp() {
	// A request handler may make a server, and a server's callback may set a timer.
	for range 2 {
		p.servers.Initialize(p.m)
		p.m.RunLater()
	}
	p.servers.Initialize(p.m)
}

func (p *program) unreadServerFile() error {
	for _, mod := range p.m.Modules() {
		if mod.Err != nil && p.graph.serverFiles[mod.File.Path] {
			return mod.Err
		}
	}
	return nil
}

// failure returns the fault that certainly keeps the program from serving, or nil.
func (p *program) failure() *value.Unknown {
	end := p.fatal
	for _, mod := range p.m.Modules() {
		if p.entry == nil && p.graph.serverFiles[mod.File.Path] {
			end = cmp.Or(end, mod.Fatal)
		}
	}
	if end == nil {
		return p.servers.Fault
	}
	remedy := "correct the code"
	if p.Assume.Env != nil || p.Assume.Args != nil {
		remedy = "correct the code, or `assume`"
	}
	return cmp.Or(p.servers.Fault, listing.StartUpFails(end.At, "the server never starts, since "+end.Reason+"; "+remedy))
}

// tools returns the program's list, with an unknown if code that bears on it did not run to its end.
func (p *program) tools() *jsontree.Node {
	m, unknown := p.m, cmp.Or(p.unknownRest, p.m.Unseen)
	for _, mod := range m.Modules() {
		if p.graph.serverFiles[mod.File.Path] || mod == p.entry {
			unknown = cmp.Or(unknown, mod.Failure, mod.CutShort)
		}
	}
	for _, skip := range m.Skipped() {
		if slices.ContainsFunc(skip.Code, func(code source.Span) bool { return sdk.Registers(code.Text()) }) {
			unknown = cmp.Or(unknown, skip.Cause)
		}
	}
	for _, rejection := range m.Rejections() {
		if !p.servers.Serves() && rejection.At.File != nil && p.graph.serverFiles[rejection.At.File.Path] {
			unknown = cmp.Or(unknown, rejection)
		}
	}
	list := p.list()
	list.Unknown = cmp.Or(p.failure().Export(), list.Unknown, unknown.Export(), changedByBundle(m))
	if at := p.servers.ConnectedEmpty(); at.File != nil && list.Unknown == nil {
		list.Unknown = listing.StartUpFails(at, "this server is connected without any tool; call the code that registers them").Export()
	}
	return list
}

// list asks the servers for their tools. Where a request handler adds to the list, running it may tell what it adds.
func (p *program) list() *jsontree.Node {
	m := p.m
	compute := func() *jsontree.Node { return p.servers.Tools(m) }
	if p.isLibrary {
		return withUncalledWrites(m, namedInProject(m.Files), compute)
	}
	live := newCallGraph(m).live()
	mayRun := func(fn *interp.Function) bool { return live[fn] }
	list := withUncalledWrites(m, mayRun, compute)
	if list.Unknown == nil {
		return list
	}
	writer := slices.IndexFunc(m.Functions(), func(fn *interp.Function) bool {
		code, at := fn.Span(), list.Unknown.At
		return live[fn] && !m.Entered(fn) && code.Contains(at)
	})
	if writer < 0 {
		return list
	}
	p.markLater()
	if p.call(m.Functions()[writer]); m.Heap.Budget.Spent() == nil {
		if better := withUncalledWrites(m, mayRun, compute); better.Unknown == nil && unknownTools(better) <= unknownTools(list) {
			return better
		}
	}
	return list
}

// unknownTools counts the tools whose name or input is not wholly known.
func unknownTools(list *jsontree.Node) int {
	return len(slices.DeleteFunc(slices.Clone(list.Items), func(tool *jsontree.Node) bool {
		return listing.KeyOf(tool).Name != "" && tool.Get("inputSchema").FirstUnknown() == nil
	}))
}
