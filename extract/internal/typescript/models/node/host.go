// Package node models Node's own modules. Nothing here writes a file or starts
// a program, and only the project's files are read.
package node

import (
	"os"
	"runtime"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/internal/source"
)

type (
	call    = interp.Call
	members = interp.Members
)

// A Host is the computer that the code believes it runs on.
type Host struct {
	// Real makes the environment and randomness real. Otherwise they are unknown.
	Real bool
	// Assume states the environment and the command line, where they are not real.
	Assume listing.Assumptions
	// ZodMajor, if set, is the major version of zod that is installed, whatever the project says.
	ZodMajor int
	// InRoot says that the working directory is the project's root.
	InRoot bool
	// OnOutput, if set, is told of each call of the original process.stdout.write.
	OnOutput func(c *interp.Call)
	// OnWrite, if set, is told of each change to a file that was left undone.
	OnWrite func(at source.Span, call string)

	// written holds the paths in the project that the program has written to. Started makes it.
	written map[string]*value.Unknown
}

// Started returns the host for one program, which has written nothing yet.
func (h Host) Started() Host {
	h.written = map[string]*value.Unknown{}
	return h
}

// Packages returns Node's modules, by their names without "node:".
func (h Host) Packages() map[string]interp.Package {
	plain := func(create func() *interp.Namespace) interp.Package {
		return func(*interp.Machine, interp.Import) value.Value { return create() }
	}
	return map[string]interp.Package{
		"fs":          h.fsPackage,
		"path":        plain(h.path),
		"url":         plain(urlModule),
		"os":          plain(h.os),
		"crypto":      plain(h.crypto),
		"process":     func(m *interp.Machine, _ interp.Import) value.Value { return m.Globals("process") },
		"module":      plain(moduleModule),
		"events":      plain(eventsModule),
		"stream":      streamPackage,
		"util":        plain(utilModule),
		"async_hooks": plain(asyncHooksModule),
	}
}

// Define adds Node's globals to a library.
func (h Host) Define(library *builtin.Library) {
	library.Define("process", h.newProcess())
	library.Define("crypto", h.crypto())
	library.Define("URL", urlClass())
	library.Define("Buffer", bufferClass())
	library.Define("window", value.Undefined{}) // code tests for it to tell a browser from Node
}

// fact returns something about the computer, which is known only on a real one.
func (h Host) fact(at source.Span, text func() string) value.Value {
	if !h.Real {
		return value.Unknownf(at, "it depends on the computer that the code runs on")
	}
	return value.String{Text: text(), At: at}
}

func (h Host) factFunc(text func() string) value.Value {
	return interp.Func(func(c *call) value.Value { return h.fact(c.At, text) })
}

func platform() string { return strings.Replace(runtime.GOOS, "windows", "win32", 1) }

func (h Host) cwd(c *call) value.Value {
	if !h.InRoot {
		return c.Unknownf("it depends on the working directory")
	}
	return c.String(c.M.Root)
}

func (h Host) os() *interp.Namespace {
	orEmpty := func(ask func() (string, error)) func() string {
		return func() string { text, _ := ask(); return text }
	}
	return interp.NewNamespace("os", members{
		"EOL":      value.String{Text: "\n"},
		"tmpdir":   h.factFunc(os.TempDir),
		"homedir":  h.factFunc(orEmpty(os.UserHomeDir)),
		"hostname": h.factFunc(orEmpty(os.Hostname)),
		"platform": h.factFunc(platform),
	})
}
