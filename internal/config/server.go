package config

import (
	"strings"
	"time"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/spell"
)

// A Server says how to reach a running server.
type Server struct {
	Command         []string          `key:"command" doc:"The program that serves over stdio, with its arguments."`
	Env             map[string]string `key:"env" doc:"Variables to add to the program's environment. ${VAR} is read from audit's own."`
	Cwd             string            `key:"cwd" doc:"The folder that the program starts in. The default is the root."`
	URL             string            `key:"url" doc:"The address of a server that is already running: http://, https://, tcp:// or unix://."`
	Headers         map[string]string `key:"headers" doc:"HTTP headers to send. ${VAR} is read from the environment."`
	Framing         string            `key:"framing" enum:"auto,lines,content-length" doc:"How messages are delimited on stdio and sockets. The default, auto, sends lines and reads both."`
	Protocol        string            `key:"protocol" enum:"mcp,acp" doc:"The protocol: mcp (the default), or acp on a socket."`
	ProtocolVersion string            `key:"protocol-version" doc:"The MCP revision to ask for, such as 2025-11-25. The default is the newest that both sides speak."`
	Timeout         time.Duration     `key:"timeout" doc:"How long to wait for each answer. The default is 30s."`
	Wait            time.Duration     `key:"wait" doc:"How long to keep trying an address at which nothing listens yet. The default is 1s."`
	Expect          Identity          `key:"expect" doc:"How to tell that this is the right server."`
	Remedies        Remedies          `key:"remedies" doc:"What to tell someone who cannot use the server."`
	Probes          []Probe           `key:"probes" doc:"Read-only calls whose answers audit drift checks."`
}

// An Identity tells the expected server from others that may be at its address.
type Identity struct {
	Origin

	Name  string         `key:"name" doc:"The name that the server must give."`
	Probe *IdentityProbe `key:"probe" doc:"A read-only call whose answer tells which project the server has open."`
}

func (*Identity) shortKey() string { return "name" }

// An IdentityProbe is a call whose answer must hold a value.
type IdentityProbe struct {
	Origin
	Call

	Path     string         `key:"path" doc:"The dotted path of the value in the response. Without it, the response's text is the value."`
	Equals   *jsontree.Node `key:"equals" doc:"What the value must be."`
	Includes string         `key:"includes" doc:"Text that the value must contain."`
}

func (p *IdentityProbe) validate() error {
	if p.Equals == nil && p.Includes == "" {
		return fault.At(p.At(""), "this probe would accept any server; give it `equals` or `includes`")
	}
	return p.checkArguments()
}

// Remedies are the project's own words for each reason why a server cannot be used.
type Remedies struct {
	Unreachable string `key:"unreachable" doc:"What to do when the server is not reachable."`
	WrongServer string `key:"wrong-server" doc:"What to do when it is not the expected server or project."`
	Protocol    string `key:"protocol" doc:"What to do when it does not speak the protocol, or a supported version."`
}

// IsLive reports whether the surface is a running server, which static commands pass over.
func (s *Server) IsLive() bool { return len(s.Command) > 0 || s.URL != "" }

// IsACP reports whether the server speaks ACP, which has no tool listing.
func (s *Server) IsACP() bool { return s.Protocol == "acp" }

func (s *Surface) validateServer() error {
	if !s.IsLive() {
		return s.refuse("a running server, which has `command` or `url`",
			"env", "cwd", "headers", "framing", "protocol", "protocol-version", "timeout", "wait", "expect", "remedies", "probes")
	}
	if len(s.Command) > 0 && s.URL != "" {
		return fault.At(s.At("url"), "a surface has `command` or `url`, not both; remove one")
	}
	scheme, _, _ := strings.Cut(s.URL, "://")
	if s.IsACP() {
		if s.URL == "" || strings.HasPrefix(scheme, "http") {
			return fault.At(s.At("protocol"), "ACP runs over a socket; give a `url` such as tcp://127.0.0.1:8765 or unix:///run/mixer.sock")
		}
		if err := s.refuse("MCP", "framing", "protocol-version"); err != nil {
			return err
		}
	}
	switch {
	case s.URL == "":
		return s.refuse("a server with a `url`", "headers", "wait")
	case s.Has("env") || s.Has("cwd"):
		return s.refuse("a server with a `command`", "env", "cwd")
	case scheme == "http" || scheme == "https":
		return s.refuse("stdio and sockets", "framing")
	case scheme == "tcp" || scheme == "unix":
		return s.refuse("HTTP", "headers")
	case strings.HasPrefix(scheme, "${"):
		return nil
	}
	return fault.At(s.At("url"), "`url` must start with one of %s", spell.List([]string{"http://", "https://", "tcp://", "unix://"}, 4))
}

// refuse reports the first of some keys that is set, since they are only for another kind of surface.
func (s *Surface) refuse(kind string, keys ...string) error {
	for _, key := range keys {
		if s.Has(key) {
			return fault.At(s.At(key), "`%s` is for %s; remove it from this surface", key, kind)
		}
	}
	return nil
}

// LiveSurfaceNames returns the names of the running servers, sorted.
func (c *Config) LiveSurfaceNames() []string {
	var names []string
	for _, name := range c.SurfaceNames() {
		if c.Surfaces[name].IsLive() {
			names = append(names, name)
		}
	}
	return names
}
