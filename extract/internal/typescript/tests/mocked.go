package tests

import (
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/discover"
	"audit/extract/internal/typescript/interp"
	"audit/internal/lang/tssource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A mockedModule stands for a module that a test file mocks.
type mockedModule struct {
	*spy
	// actual loads the real one, and keepsActual is set if the factory's source asks for that.
	actual      func() value.Value
	keepsActual bool
	// factory is known once the call that mocks the module has run, and made is what it returns.
	factory, made value.Value
}

// Member implements interp.Getter.
func (mod *mockedModule) Member(m *interp.Machine, key value.String) value.Value {
	if factory := mod.factory; factory != nil {
		mod.factory = nil
		original := interp.Func(func(*call) value.Value { return mod.actual() })
		m.BeforeSplits(func() { m.Detached(func() { mod.made = m.Await(m.Call(key.At, factory, nil, original), key.At) }) })
	}
	switch {
	case mod.made != nil:
		return m.Get(mod.made, key)
	case mod.keepsActual:
		return m.Get(mod.actual(), key)
	}
	return mod.spy.Member(m, key)
}

// installMockedModules reads the calls of vi.mock and its kin from the source, since the framework moves them above the imports.
func (r *run) installMockedModules() {
	r.mocked = map[string]*mockedModule{}
	if !source.ContainsAny(r.file.Text, ".mock(", ".doMock(", "mockModule(") {
		return
	}
	tree, err := tssource.Parse(r.file)
	if err != nil { // loading the file reports it
		return
	}
	tree.Root().Walk(func(n syntax.Node) bool {
		if n.Kind() != "call_expression" || !isModuleMock(n.First().Text()) {
			return true
		}
		specifier := strings.Trim(strings.TrimSuffix(strings.TrimPrefix(n.Field("arguments").FirstNamed().Text(), "import("), ")"), "'\"`")
		r.mocked[r.moduleKey(specifier)] = &mockedModule{
			spy:         r.newSpy(n.Span(), value.Undefined{}),
			actual:      func() value.Value { return r.loadActual(specifier, n.Span()) },
			keepsActual: source.ContainsAny(n.Text(), "importOriginal", "Actual", "spy: true"),
		}
		return false
	})
	r.m.ReplaceModule = func(file *source.File) value.Value {
		if mod := r.mocked[file.Path]; mod != nil {
			return mod
		}
		return discover.BundleStub(file)
	}
	for name, model := range r.m.Packages {
		r.m.Packages[name] = func(m *interp.Machine, from interp.Import) value.Value {
			if mod := r.mocked[r.moduleKey(name+from.Subpath)]; mod != nil && from.From != nil {
				return mod
			}
			return model(m, from)
		}
	}
}

func isModuleMock(callee string) bool {
	owner, method, _ := strings.Cut(callee, ".")
	return (owner == "vi" || owner == "jest") && (method == "mock" || method == "doMock" || method == "unstable_mockModule")
}

// moduleKey returns the path of the project's file that the test means by a specifier, or else the package's name.
func (r *run) moduleKey(specifier string) string {
	if path := r.m.Resolver.Resolve(r.file.Path, specifier, tssource.Static).Path; path != "" {
		return path
	}
	return strings.TrimSuffix(strings.TrimPrefix(specifier, "node:"), ".js")
}

func (r *run) loadActual(specifier string, at source.Span) (actual value.Value) {
	key := r.moduleKey(specifier)
	if r.Files.Has(key) {
		r.m.BeforeSplits(func() { actual = r.m.Load(key) })
		return actual
	}
	for name, model := range r.m.Packages {
		if subpath, ok := strings.CutPrefix(key, name); ok && (subpath == "" || subpath[0] == '/') && name != "zod" {
			actual = model(r.m, interp.Import{Subpath: subpath, At: at})
		}
	}
	return interp.Or(actual, value.Unknownf(at, "it comes from the package %q, which is not modelled", specifier))
}

func (r *run) mockModule(c *call) value.Value {
	if mod := r.mocked[r.moduleKey(c.Text(0))]; mod != nil && interp.TypeOf(c.Arg(1)) == "function" {
		mod.factory = c.Arg(1)
	}
	return c.Undefined()
}

func (r *run) actualModule(c *call) value.Value { return r.loadActual(c.Text(0), c.At) }
