// Package models makes machines that know Python's built-ins, some of its standard library, and the libraries of MCP servers.
//
// Most models are written in Python, in the library folder, and are evaluated like a project's own code. That is why
// a project can extend their classes and reach into them. A file is named for the module that it stands for.
package models

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models/builtin"
	"audit/extract/internal/python/models/pydantic"
	"audit/extract/internal/python/models/sdk"
	"audit/internal/lang/pysource"
	"audit/internal/source"
)

//go:embed library
var library embed.FS

// sources holds the files of the library by module, so that each is parsed once in a process.
var sources = sync.OnceValue(func() map[string]func() *source.File {
	files := map[string]func() *source.File{}
	names, _ := fs.Glob(library, "library/*/*.py")
	for _, name := range names {
		files[strings.TrimSuffix(path.Base(name), ".py")] = sync.OnceValue(func() *source.File {
			data, _ := library.ReadFile(name)
			return &source.File{Path: name, Text: string(data)}
		})
	}
	return files
})

func sourceOf(module string) *source.File {
	if read := sources()[module]; read != nil {
		return read()
	}
	return nil
}

// newest holds the latest release of each library that the models know.
func newest(name string) pysource.Version {
	return map[string]pysource.Version{"mcp": {2, 0, 0}, "fastmcp": {3, 4, 4}, "pydantic": {2, 12, 5}}[name]
}

// NewMachine returns a machine for a project. The options need no Library.
func NewMachine(options interp.Options, host builtin.Host) (*interp.Machine, *sdk.Servers) {
	options.Library = sourceOf
	m := interp.New(options)
	versions := map[string]pysource.Version{}
	version := func(name string) pysource.Version {
		if _, known := versions[name]; !known {
			versions[name] = options.Project.Version(name, newest(name))
		}
		return versions[name]
	}
	builtin.Install(m, host)
	pydantic.Install(m, func() pysource.Version { return version("pydantic") })
	servers := sdk.Install(m)
	// release(name) is the version of a library, as a tuple.
	m.Put(m.Intrinsics, "release", interp.Func(func(c *interp.Call) value.Value {
		v := version(c.Text(0))
		return m.Tuple(m.Int(v[0]), m.Int(v[1]), m.Int(v[2]))
	}))
	// python_release() is the second and third number of each release of Python that the project may run on.
	m.Put(m.Intrinsics, "python_release", interp.Func(func(*interp.Call) (release value.Value) {
		unknown := m.Unknownf("it depends on the release of Python; narrow `requires-python`")
		for _, version := range options.Project.PythonReleases() {
			release = m.Heap.Either(release, m.Tuple(m.Int(version[1]), m.Int(version[2])), unknown)
		}
		return release
	}))
	m.Boot()
	return m, servers
}
