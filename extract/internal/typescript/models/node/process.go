package node

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/internal/source"
)

// A process is Node's process object. One machine has one, whether it is imported or global.
type process struct {
	*interp.Namespace
	host Host
	// env and argv are made on first use.
	env  *environment
	argv value.Value
}

func (h Host) newProcess() *process {
	// Signals and crashes come after all that matters, so only an emit runs these.
	listen := interp.Func(func(c *call) value.Value {
		c.M.Listen(c, c.Unknownf("whether this listener runs is not known"))
		return c.This
	})
	write := interp.Func(func(c *call) value.Value {
		if h.OnOutput != nil {
			h.OnOutput(c)
		}
		return c.Undefined()
	})
	return &process{host: h, Namespace: interp.NewNamespace("process", members{
		"cwd":    interp.Func(h.cwd),
		"exit":   interp.Func(func(c *call) value.Value { return c.M.ExitProcess(c.At, interp.IsTruthy(c.Arg(0))) }),
		"on":     listen,
		"once":   listen,
		"stdout": interp.NewNamespace("process.stdout", members{"write": write, "on": listen}),
		"stderr": interp.NewNamespace("process.stderr", members{"write": builtin.Nothing(), "on": listen}),
	})}
}

// Member implements interp.Getter.
func (p *process) Member(m *interp.Machine, key value.String) value.Value {
	switch {
	case key.Text == "default":
		return p
	case key.Text == "env":
		if p.env == nil {
			m.Heap.BeforeSplits(func() { p.env = p.host.newEnvironment(m) })
		}
		return p.env
	case key.Text == "argv" && p.host.Assume.Args == nil:
		return setting(key.At, "it depends on the command line")
	case key.Text == "argv":
		if p.argv == nil {
			m.Heap.BeforeSplits(func() { p.argv = p.host.commandLine(m, key.At) })
		}
		return p.argv
	case key.Text == "platform":
		return p.host.fact(key.At, platform)
	case key.Text == "pid" && p.host.Real:
		return value.Number{Float: float64(os.Getpid()), At: key.At}
	}
	return p.Namespace.Member(m, key)
}

func setting(at source.Span, reason string) *value.Unknown {
	return &value.Unknown{At: at, Reason: reason, IsSetting: true}
}

// commandLine returns process.argv. The script is the module that was loaded first.
func (h Host) commandLine(m *interp.Machine, at source.Span) value.Value {
	argv := m.Heap.NewArray(at)
	for _, text := range slices.Concat([]string{"/usr/bin/node", path.Join(m.Root, m.Modules()[0].File.Path)}, h.Assume.Args) {
		argv.Append(m.Heap, value.Item{Value: value.String{Text: text, At: at}})
	}
	return argv
}

// An environment is process.env.
type environment struct {
	// variables holds the known ones, and those that the program sets.
	variables *value.Object
	// isWhole says that all others are unset, and not unknown.
	isWhole bool
}

func (h Host) newEnvironment(m *interp.Machine) *environment {
	known := h.Assume.Env
	if h.Real {
		known = map[string]string{}
		for _, pair := range os.Environ() {
			name, text, _ := strings.Cut(pair, "=")
			known[name] = text
		}
	}
	e := &environment{variables: m.Heap.NewObject(source.Span{}), isWhole: known != nil}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		e.variables.Set(m.Heap, value.String{Text: name}, value.String{Text: known[name]})
	}
	return e
}

func (*environment) Span() source.Span { return source.Span{} }

// Member implements interp.Getter.
func (e *environment) Member(m *interp.Machine, name value.String) value.Value {
	var unset value.Value = value.Undefined{At: name.At}
	if !e.isWhole {
		unset = setting(name.At, "it depends on the environment variable "+name.Text)
	}
	entry, isSet := e.variables.Lookup(name.Text)
	if text, ok := entry.Value.(value.String); ok {
		entry.Value = value.String{Text: text.Text, At: text.At.Or(name.At)}
	}
	if isSet && entry.If == nil {
		return entry.Value
	}
	return m.Heap.Either(entry.Value, unset, entry.If)
}

// SetMember implements interp.Setter.
func (e *environment) SetMember(m *interp.Machine, name value.String, v value.Value) {
	e.variables.Set(m.Heap, name, m.Call(name.At, m.Globals("String"), nil, v))
}

// Entries implements interp.Enumerable.
func (e *environment) Entries(*interp.Machine) ([]value.Entry, *value.Unknown) {
	if e.isWhole {
		return e.variables.Entries(), nil
	}
	return nil, setting(source.Span{}, "it depends on the environment")
}
