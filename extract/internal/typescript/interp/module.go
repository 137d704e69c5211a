package interp

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A Module is a file that has run, or is running. As a value it is its namespace.
type Module struct {
	File *source.File
	// Err says why the file could not be read or parsed.
	Err error
	// Failure says why the module did not run to its end: it could not be read, or it surely throws.
	Failure *value.Unknown
	// CutShort says where a top-level statement spent its budget. The later ones still ran.
	CutShort *value.Unknown
	// Fatal says where the module throws on every path, or one that must run before it throws or exits.
	Fatal *value.Unknown
	// Exit says where the module exits with an error, if no path ends better.
	Exit *value.Unknown
	// IsDone is set once its top level has been evaluated.
	IsDone bool

	*program
	scope *scope
	// hasRun tells on each path whether that path has loaded the module.
	hasRun       *value.Cell
	destinations map[syntax.Node]*destination
	// commonJS is the value of "module", once the code has used it.
	commonJS *value.Object
	// exportsAtLoad is module.exports as it was when the module had run, and membersAtLoad what that held.
	exportsAtLoad Value
	membersAtLoad map[string]Value
}

var parsedJSON = source.Derive(jsontree.Parse)

// Span implements Value.
func (mod *Module) Span() source.Span { return mod.File.Span(0, 0) }

// Modules lists the modules that have been loaded.
func (m *Machine) Modules() []*Module { return m.loaded }

// Running returns the module whose top level is being evaluated, or nil.
func (m *Machine) Running() *Module { return m.running }

// Load runs a file of the project, unless it has run. What only another path loaded runs again, for its side effects on this one.
func (m *Machine) Load(name string) *Module {
	if mod := m.modules[name]; mod != nil && !value.Same(mod.hasRun.Get(), value.Bool{}) {
		return mod
	}
	mod := &Module{File: &source.File{Path: name}, program: &program{}, destinations: map[syntax.Node]*destination{}}
	m.Heap.BeforeSplits(func() { mod.hasRun = m.Heap.NewCell(value.Bool{}) })
	mod.hasRun.Set(m.Heap, value.Bool{True: true})
	mod.scope = &scope{frame: &frame{module: mod, this: value.Undefined{}}}
	m.modules[name] = mod
	m.loaded = append(m.loaded, mod)
	if mod.Failure = m.checkUnwritten(name); mod.Failure != nil {
		return mod
	}
	if mod.Err = m.parse(mod); mod.Err != nil {
		reason := mod.Err
		if inner, ok := errors.AsType[*fault.Error](reason); ok {
			reason = inner.Err
		}
		mod.Failure = value.Unknownf(mod.Span(), "%s", reason)
		m.skipped = append(m.skipped, Skip{Cause: mod.Failure, Code: []source.Span{mod.File.Span(0, len(mod.File.Text))}})
		return mod
	}
	outer := m.running
	m.running = mod
	m.Detached(func() { m.runModule(mod) })
	m.running, mod.IsDone = outer, true
	mod.noteExports(m)
	return mod
}

// checkUnwritten returns the write by which the program may have changed a module that it now loads, or nil.
func (m *Machine) checkUnwritten(name string) *value.Unknown {
	if m.WriteTo == nil {
		return nil
	}
	write := m.WriteTo(name)
	if lang.IsScript(name) {
		m.Unseen = cmp.Or(m.Unseen, write)
	}
	return write
}

func (m *Machine) parse(mod *Module) error {
	file, err := m.Files.Read(mod.File.Path)
	if err != nil {
		return err
	}
	if mod.File = file; path.Ext(file.Path) == ".json" {
		node, err := parsedJSON.Of(file)
		if err == nil {
			mod.setExports(m, m.FromJSON(node))
		}
		return err
	}
	parsed, err := programs.Of(file)
	if err == nil {
		mod.program = parsed
	}
	return err
}

func (m *Machine) runModule(mod *Module) {
	m.hoist(m.declarations.of(mod.root, true), mod.scope)
	if m.Heap.Budget.Spent() != nil {
		m.Heap.Budget.Renew()
	}
	m.linkImports(mod)
	statements := slices.Collect(mod.root.Named())
	if mod.root.Kind() == "ERROR" {
		statements = []syntax.Node{mod.root}
	}
	starts := 0
	for i, written := 0, len(statements); i < len(statements) && !m.Ended(); i++ {
		statement := statements[i]
		if start := startedBy(statement, mod.scope); start.Exists() && i < written-1 {
			if starts++; starts <= maxStarts && startsTooEarly(start, statements[i+1:written], mod.scope) {
				statements = append(statements, statement)
				continue
			}
		}
		m.exitAt, m.mayExitWell = source.Span{}, false
		thrown := m.Attempt(func() { m.exec(statement, mod.scope) })
		if spent := m.Heap.Budget.Spent(); spent != nil {
			m.ResumePath()
			mod.CutShort = cmp.Or(mod.CutShort, spent)
			m.skip(statement, mod.scope, spent)
		} else if thrown != nil && thrown.Certain {
			mod.Failure = m.failure(thrown)
			mod.Fatal = cmp.Or(mod.Fatal, mod.Failure)
		} else if m.Ended() && m.exitAt.File != nil && !m.mayExitWell {
			mod.Exit = value.Unknownf(m.exitAt, "the program exits here")
		}
		m.Heap.Budget.RenewAfter(len(statement.Text()))
	}
}

func (m *Machine) execExport(n syntax.Node, s *scope) {
	m.exec(n.Field("declaration"), s)
	if exported := n.Field("value"); exported.Exists() {
		m.declare(s, defaultVariable, m.eval(exported, s))
	} else if n.Child("=").Exists() {
		s.frame.module.setExports(m, m.eval(n.FirstNamed(), s))
	}
}

// Member implements Getter.
func (mod *Module) Member(m *Machine, key value.String) Value {
	if v := m.export(mod, key, nil); v != nil {
		return v
	}
	return cmp.Or[Value](Or(nil, mod.UnknownNames()), value.Undefined{At: key.At})
}

// UnknownNames says why the module may have names that are not known, or is nil.
func (mod *Module) UnknownNames() *value.Unknown {
	if mod.root.Kind() == "ERROR" {
		return syntaxError(mod.root)
	}
	return cmp.Or(mod.Failure, syntaxError(mod.root.Child("ERROR")))
}

// Or returns v, or else an unknown, or else nil.
func Or(v Value, unknown *value.Unknown) Value {
	if v == nil && unknown != nil {
		return unknown
	}
	return v
}

// export returns an exported value, or nil. seen holds the modules whose "export *" led here.
func (m *Machine) export(mod *Module, key value.String, seen []*Module) Value {
	spent := m.Heap.Budget.Enter(key.At)
	defer m.Heap.Budget.Leave()
	if spent != nil {
		return spent
	}
	if e, ok := mod.exports[key.Text]; ok {
		if e.from != nil {
			return m.follow(&link{m.resolve(mod, e.from.specifier), e.name}, key.At)
		}
		return mod.Variable(m, value.String{Text: e.name, At: key.At})
	}
	if mod.commonJS != nil && !mod.isModule {
		return m.commonExport(mod, key)
	}
	if key.Text == "default" || slices.Contains(seen, mod) {
		return nil
	}
	return m.starExport(mod, key, append(seen, mod))
}

// Variable returns the value of a top-level name, or nil when there is none.
func (mod *Module) Variable(m *Machine, name value.String) Value {
	cell := mod.scope.own(name.Text)
	if cell == nil {
		return nil
	}
	switch v := m.Heap.ReadCell(cell).(type) {
	case nil:
		return cmp.Or(mod.Failure, value.Unknownf(name.At, "%s is read before its declaration has run", name.Text))
	case *link:
		return m.follow(v, name.At)
	default:
		return v
	}
}

// Find returns an exported or top-level value, or nil.
func (mod *Module) Find(m *Machine, name value.String) Value {
	if v := m.export(mod, name, nil); v != nil {
		return v
	}
	return mod.Variable(m, name)
}

// Names lists the module's exported and top-level names, less those that it imports.
func (mod *Module) Names() []string {
	names := slices.Clone(mod.exportNames)
	for _, v := range mod.scope.variables {
		if _, imported := v.cell.Get().(*link); !imported && v.name != defaultVariable && !slices.Contains(names, v.name) {
			names = append(names, v.name)
		}
	}
	return names
}

// Entries implements Enumerable.
func (mod *Module) Entries(m *Machine) ([]value.Entry, *value.Unknown) {
	if mod.commonJS != nil && !mod.isModule {
		return m.Entries(mod.required(m))
	}
	all := m.Heap.NewObject(mod.Span())
	m.collectExports(mod, all, map[*Module]bool{})
	entries := slices.Clone(all.Entries())
	slices.SortFunc(entries, func(a, b value.Entry) int { return cmp.Compare(a.Key.Text, b.Key.Text) })
	return entries, all.Rest()
}

// passesOnType reports whether an export names a type of another module, as in "export {Gain} from './types'".
func (m *Machine) passesOnType(mod *Module, key value.String) bool {
	e := mod.exports[key.Text]
	if e.from == nil {
		return false
	}
	other, ours := m.open(m.resolve(mod, e.from.specifier), key.At).(*Module)
	return ours && source.ContainsAny(other.File.Text, "interface "+e.name, "type "+e.name) && other.UnknownNames() == nil &&
		m.export(other, value.String{Text: e.name, At: key.At}, nil) == nil
}

func (m *Machine) collectExports(mod *Module, into *value.Object, seen map[*Module]bool) {
	isFirst := len(seen) == 0
	seen[mod] = true
	if unknown := mod.UnknownNames(); unknown != nil {
		into.Open(m.Heap, unknown)
	}
	for _, name := range mod.exportNames {
		key := value.String{Text: name, At: mod.exports[name].at}
		if _, shadowed := into.Lookup(name); shadowed || !isFirst && name == "default" {
			continue
		}
		if v := m.export(mod, key, nil); v != nil && !m.passesOnType(mod, key) {
			into.Set(m.Heap, key, v)
		}
	}
	for _, r := range mod.requests {
		if !r.star {
			continue
		}
		other := m.open(m.resolve(mod, r.specifier), r.specifier.Span())
		if inner, ok := other.(*Module); !ok || inner.commonJS != nil {
			entries, rest := m.Entries(other)
			m.Assign(into, entries, rest)
		} else if !seen[inner] {
			m.collectExports(inner, into, seen)
		}
	}
}
