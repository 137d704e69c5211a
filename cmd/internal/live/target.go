package live

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/spell"
	"audit/rules"
)

// A Target is a configured server, with the environment's values filled in.
type Target struct {
	Name string
	// Secrets must be hidden in whatever is shown of the server's words.
	Secrets *Secrets

	settings *config.Surface
	timeout  time.Duration
	// discoverTimeout, unless 0, replaces defaultDiscoverTimeout.
	discoverTimeout time.Duration

	command, env []string
	dir          string

	// network is http, tcp or unix; for a command it is "".
	network, address string
	headers          map[string]string
}

// NewTarget prepares to reach a surface, and connects to nothing. Relative paths start at the root.
func NewTarget(name string, settings *config.Surface, root string, timeout time.Duration) (*Target, error) {
	if !settings.IsLive() {
		return nil, fault.At(settings.At(""), "surface %q is not a running server; name one that has `command` or `url`", name)
	}
	if version, known := settings.ProtocolVersion, mcp.SupportedProtocolVersions(); version != "" && !slices.Contains(known, version) {
		return nil, fault.At(settings.At("protocol-version"), "audit does not speak MCP %s; use one of %s", version, spell.List(known, len(known)))
	}
	t := &Target{Name: name, Secrets: environmentSecrets(), settings: settings, timeout: cmp.Or(timeout, defaultTimeout)}
	e := &expander{settings: settings, secrets: t.Secrets}
	for _, word := range settings.Command {
		t.command = append(t.command, e.expand("command", word))
	}
	t.dir = within(root, e.expand("cwd", settings.Cwd))
	t.env = slices.DeleteFunc(os.Environ(), isGitVariable)
	for _, key := range slices.Sorted(maps.Keys(settings.Env)) {
		t.env = append(t.env, key+"="+e.named("env", key, settings.Env[key]))
	}
	t.headers = map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(settings.Headers)) {
		t.headers[key] = strings.TrimSpace(e.named("headers", key, settings.Headers[key]))
	}
	address := e.expand("url", settings.URL)
	if e.err != nil || settings.URL == "" {
		return t, e.err
	}
	return t, t.setAddress(address, root)
}

func (t *Target) setAddress(address, root string) error {
	if path, ok := strings.CutPrefix(address, "unix://"); ok && path != "" {
		t.network, t.address = "unix", within(root, path)
		return nil
	}
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Host == "":
	case parsed.Scheme == "tcp" && parsed.Port() != "":
		t.network, t.address = "tcp", parsed.Host
		return nil
	case (parsed.Scheme == "http" || parsed.Scheme == "https") && !t.settings.IsACP():
		t.network, t.address = "http", address
		t.Secrets.addURL(parsed)
		return nil
	}
	return fault.At(t.settings.At("url"),
		"`url` is not an address to connect to; write it like http://127.0.0.1:3000/mcp, tcp://127.0.0.1:8765 or unix:///run/mixer.sock")
}

// ListsTools reports whether the server's protocol has a tool list.
func (t *Target) ListsTools() bool { return !t.settings.IsACP() }

// Position returns the surface's place in the config. It leaves out the source line, which may hold a secret.
func (t *Target) Position() rules.Position {
	at := t.settings.At("")
	at.SourceLine = ""
	return at
}

// String names the server for messages, as the config spells it.
func (t *Target) String() string {
	return t.Secrets.Hide(cmp.Or(t.settings.URL, strings.Join(t.settings.Command, " ")))
}

func within(root, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, path)
}

// isGitVariable tells the variables with which git points a hook at its
// repository. A server that runs git elsewhere would be misled by them.
func isGitVariable(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return slices.Contains([]string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_IMPLICIT_WORK_TREE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_CONFIG_PARAMETERS",
	}, name)
}

// An expander fills in ${VAR} and ${VAR:-default}, and keeps the first error.
type expander struct {
	settings *config.Surface
	secrets  *Secrets
	err      error
}

// expand fills in text, which is a value under a key of the surface.
func (e *expander) expand(key, text string) string {
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		reference, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return out.String() + text
		}
		name, fallback, hasFallback := strings.Cut(reference, ":-")
		value, set := os.LookupEnv(name)
		e.secrets.add(value, "${"+name+"}", key == "headers" || namesSecret(name))
		if !set && !hasFallback && e.err == nil {
			e.err = fault.At(e.settings.At(key), "`%s` needs the environment variable %s, which is not set; set it, or give a default as ${%s:-value}", key, name, name)
		}
		out.WriteString(before + cmp.Or(value, fallback))
		text = after
	}
}

// named expands the value of a header or variable, whose name may say that it is a secret.
func (e *expander) named(key, name, text string) string {
	value := e.expand(key, text)
	if namesSecret(name) {
		// Of "Bearer abc", a server may repeat only the last word.
		e.secrets.add(value[strings.LastIndex(value, " ")+1:], hidden, true)
		e.secrets.add(value, hidden, true)
	}
	return value
}
