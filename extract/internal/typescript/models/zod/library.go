package zod

import (
	"cmp"
	"path"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

type call = interp.Call

// A library is zod within one machine.
type library struct {
	m    *interp.Machine
	heap *value.Heap
	// registry is set in the library that makes schemas, which pass it on.
	registry *registry
}

func libraryOf(m *interp.Machine) *library { return &library{m: m, heap: m.Heap} }

// Packages returns the models of zod and zod-to-json-schema, for one
// machine. A major version other than 0 replaces that of the project's zod.
func Packages(major int) map[string]interp.Package {
	var releases Releases
	var global *registry
	return map[string]interp.Package{
		"zod": func(m *interp.Machine, from interp.Import) value.Value {
			l := libraryOf(m)
			if global == nil {
				global = l.newRegistry()
			}
			l.registry = global
			switch major {
			case 3:
				return l.module(from, zod3)
			case 4:
				return l.module(from, newest)
			}
			return l.module(from, releases.versionOf(m.Files, path.Dir(from.From.Path), "zod"))
		},
		"zod-to-json-schema": func(m *interp.Machine, from interp.Import) value.Value {
			release := releases.versionOf(m.Files, path.Dir(from.From.Path), "zod-to-json-schema")
			convert := interp.Func(func(c *call) value.Value { return libraryOf(m).zodToJSONSchema(c, release) })
			return &interp.Namespace{Name: "zod-to-json-schema", Call: convert, Members: interp.Members{"zodToJsonSchema": convert}}
		},
	}
}

func (l *library) module(from interp.Import, installed version) value.Value {
	release := installed
	if installed == anyVersion || installed == zod4+anyMinor {
		release = newest
	}
	switch strings.TrimSuffix(strings.TrimSuffix(from.Subpath, ".js"), "/index") {
	case "":
		if installed == 0 {
			return value.Unknownf(from.At, "no lock file or package.json says whether this is zod 3 or 4; add zod to the dependencies")
		}
	case "/v3":
		release = zod3
	case "/v4", "/mini", "/v4-mini", "/v4/mini", "/v4/core":
		release = max(cmp.Or(release, newest), zod4)
	default:
		return nil
	}
	return l.namespace(release, "")
}

// namespace returns z, or with a prefix a part of it such as z.coerce.
func (l *library) namespace(release version, prefix string) value.Value {
	z := &interp.Namespace{Name: "z"}
	z.Other = func(key value.String) value.Value {
		switch name := key.Text; {
		case name == "z" || name == "core":
			return z
		case name == "__esModule":
			return value.Bool{True: true, At: key.At}
		case name == "coerce" || name == "iso":
			return l.namespace(release, name+".")
		case name == "ZodFirstPartyTypeKind":
			return l.typeKinds(key.At)
		case strings.HasPrefix(name, "Zod"), name == "Schema":
			return class(name)
		case name == "globalRegistry" && release >= zod4:
			return l.registry
		case name == "registry":
			return interp.Func(func(*call) value.Value { return &interp.Namespace{Name: "a registry of zod"} })
		case name == "" || name[0] < '_', name == "globalRegistry", name == "regexes", name == "util":
			return nil
		}
		return interp.Func(func(c *call) value.Value {
			return l.construct(&Schema{release: release, registry: l.registry, at: c.At}, prefix+key.Text, c)
		})
	}
	return z
}

// try calls one of the project's functions as zod would. It returns nil when that throws.
func (l *library) try(function value.Value, at source.Span, args ...value.Value) (result value.Value) {
	// The real call comes later, if ever, so it must not end the path or change anything for certain.
	l.m.Async(at, func() value.Value {
		l.m.When(value.Unknownf(at, "zod may call this function"), func() {
			if result = l.m.Call(at, function, nil, args...); l.m.Stopped() {
				result = nil
			}
		})
		return value.Undefined{}
	})
	if spent := l.heap.Budget.Spent(); spent != nil {
		return spent
	}
	return result
}

func isFunction(v value.Value) bool { return interp.TypeOf(v) == "function" }

// distribute runs a call once for each value that an argument may be.
func (l *library) distribute(c *call, i int, run func(value.Value) value.Value) value.Value {
	return l.either(c.Arg(i), run)
}

// option returns one setting of an options object: nil when it is not given, or else perhaps an unknown.
func option(options value.Value, key string) value.Value {
	switch options := options.(type) {
	case *value.Choice:
		for _, v := range options.Options {
			if option(v, key) != nil {
				return options.Cause
			}
		}
	case *value.Object:
		entry, ok := options.Lookup(key)
		switch {
		case options.Escaped() != nil, !ok && options.Rest() != nil:
			return options.Rest()
		case entry.If != nil:
			return entry.If
		case !isUndefined(entry.Value):
			return entry.Value
		}
	}
	return nil
}

// fields returns the entries of an object schema's shape, and runs its getters.
func (l *library) fields(s *Schema) []value.Entry {
	fields := make([]value.Entry, 0, len(s.shape.Entries()))
	for _, entry := range s.shape.Entries() {
		if getter, ok := entry.Value.(value.Exporter); ok {
			entry.Value = getter.JSON()
		}
		fields = append(fields, entry)
	}
	return fields
}

func (l *library) newShape(at source.Span, entries []value.Entry, rest *value.Unknown) *value.Object {
	shape := l.heap.NewObject(at)
	for _, entry := range entries {
		shape.Put(l.heap, entry)
	}
	if rest != nil {
		shape.Open(l.heap, rest)
	}
	return shape
}

// resolve returns what a default or a lazy schema stands for, calling it if it is a function.
func (l *library) resolve(s *Schema) value.Value {
	if !isFunction(s.argument) {
		return s.argument
	}
	if v := l.try(s.argument, s.at); v != nil {
		return v
	}
	return value.Unknownf(s.at, "this function throws")
}
