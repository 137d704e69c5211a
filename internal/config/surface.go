package config

import (
	"maps"
	"slices"

	"audit/internal/fault"
	"audit/internal/lang"
	"audit/internal/spell"
	"audit/rules"
)

// A Surface says where one list of tools comes from.
type Surface struct {
	Origin
	Server

	Language string            `key:"language" enum:"typescript,javascript,python,cpp,json" doc:"The language of the files."`
	Files    []string          `key:"files" format:"glob" doc:"Globs of the files to look for tools in."`
	Exclude  []string          `key:"exclude" format:"glob" doc:"Globs of files to leave out."`
	Export   string            `key:"export" doc:"TypeScript: the value that holds the tools. Without it they are discovered."`
	Register string            `key:"register" doc:"C++: the macro or function that a tool must be passed to."`
	Registry string            `key:"registry" doc:"C++: a list of the names of the tools that are served."`
	Tool     ToolMethods       `key:"tool" doc:"C++: the methods that make a class a tool."`
	Defines  map[string]string `key:"defines" doc:"C++: the macros that decide #if, with their values."`
	Assume   Assumptions       `key:"assume" doc:"The environment and the command line to read the server under."`
}

// Assumptions say how a server is started.
type Assumptions struct {
	Env  map[string]string `key:"env" doc:"The whole environment: a variable that is not listed is unset. Without this key, every variable is unknown."`
	Args []string          `key:"args" doc:"The arguments after the program's name. Without this key, they are unknown."`
}

// ToolMethods names the methods of a C++ tool class.
type ToolMethods struct {
	Name   string `key:"name" doc:"The method that returns the tool's name. The default is GetName."`
	Schema string `key:"schema" doc:"The method that returns its input schema. The default is BuildInputSchema."`
}

func (s *Surface) validate() error {
	if s.IsLive() {
		for _, key := range []string{"language", "files", "exclude", "export", "register", "registry", "tool", "defines", "assume"} {
			if s.Has(key) {
				return fault.At(s.At(key), "a surface is either source or a running server; move `%s` to a surface of its own", key)
			}
		}
		return s.validateServer()
	}
	if s.Language == "" || len(s.Files) == 0 {
		return fault.At(s.At(""), "a surface needs `language` and `files`; or, for a running server, `command` or `url`")
	}
	if s.Has("assume") && s.Language == "json" {
		return fault.At(s.At("assume"), "`assume` is for source code; remove it from this json surface")
	}
	if s.Has("export") && lang.FamilyOf(s.Language) != lang.TypeScript.Name {
		return fault.At(s.At("export"), "`export` is for TypeScript and JavaScript; remove it from this %s surface", s.Language)
	}
	for _, key := range []string{"register", "registry", "tool", "defines"} {
		if s.Has(key) && s.Language != "cpp" {
			return fault.At(s.At(key), "`%s` is for C++; remove it from this %s surface", key, s.Language)
		}
	}
	return s.validateServer()
}

// SurfaceNames returns the names of all surfaces, sorted.
func (c *Config) SurfaceNames() []string { return slices.Sorted(maps.Keys(c.Surfaces)) }

// StaticSurfaceNames returns the names of the surfaces that are read from files, sorted.
func (c *Config) StaticSurfaceNames() []string {
	return slices.DeleteFunc(c.SurfaceNames(), func(name string) bool { return c.Surfaces[name].IsLive() })
}

// FindSurface returns the surface with a name, which was written at a place.
func (c *Config) FindSurface(name string, at rules.Position) (*Surface, error) {
	if surface, ok := c.Surfaces[name]; ok {
		return surface, nil
	}
	return nil, fault.At(at, "no surface is named %q; %s", name, spell.Hint(name, c.SurfaceNames()))
}
